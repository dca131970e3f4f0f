// Decides which mask each of a job's columns gets.
import {
  type Column,
  type Dialect,
  type ForeignKey,
  spellOption,
  type TableId,
  type TableSchema,
  tableKey,
} from "@tableferry/sdk";
import { invalidJob } from "../../job/errors.js";
import { closestByCase, columnMatcher, specificity } from "../../job/patterns.js";
import type { MaskRule } from "../../job/shape/options.js";
import { roomOf } from "./check-mask.js";

export interface ChosenMask {
  rule: MaskRule;
  /** For linked columns: the room of the narrowest, so that all get the same results. */
  room?: number;
  /** The option's pattern, which may be that of a linked column. */
  pattern: string;
}

type Reference = Pick<ForeignKey, "table" | "columns" | "references" | "referencedColumns">;

/** One end of a foreign key. */
interface KeyColumn {
  table: TableId;
  name: string;
  column?: Column;
  isReferenced: boolean;
  /** All the columns that foreign keys connect with it. */
  linked: Set<KeyColumn>;
}

const placeOf = (table: TableId, column: string) => JSON.stringify([tableKey(table), column]);

export class MaskRules {
  readonly patterns: { pattern: string; rule: MaskRule; matches(table: TableId, column: string): boolean }[];
  readonly #linked = new Map<string, ChosenMask>();
  /** Each generated column's expression, where the source tells it. */
  readonly #expressions = new Map<string, string>();

  constructor(dialect: Dialect, mask: Readonly<Record<string, MaskRule>> = {}) {
    const all = Object.entries(mask).map(([pattern, rule]) => ({
      pattern,
      rule,
      matches: columnMatcher(dialect, pattern),
    }));
    this.patterns = all.sort((a, b) => specificity(a.pattern) - specificity(b.pattern));
  }

  of(table: TableId, column: string): ChosenMask | undefined {
    return this.#linked.get(placeOf(table, column)) ?? this.own(table, column);
  }

  /** The rule that the options give the column itself. */
  own(table: TableId, column: string): ChosenMask | undefined {
    const { rule, pattern = "" } = this.patterns.findLast(({ matches }) => matches(table, column)) ?? {};
    return rule && { rule, pattern };
  }

  /** Gives the columns that foreign keys connect one rule, so that they still join. */
  link(tables: readonly TableSchema[], others: readonly Reference[]): void {
    for (const group of linkedColumns(tables, [...tables.flatMap((table) => table.foreignKeys ?? []), ...others])) {
      const chosen = this.#sharedRule(group);
      if (!chosen) continue;
      const rooms = group.flatMap(({ column }) => (column && roomOf(column.type)) ?? []);
      const room = rooms.length > 0 ? Math.min(...rooms) : undefined;
      for (const end of group)
        if (!this.#isCleared(end)) this.#linked.set(placeOf(end.table, end.name), { ...chosen, room });
    }
  }

  noteExpression(table: TableId, column: string, expression: string): void {
    this.#expressions.set(placeOf(table, column), expression.toLowerCase());
  }

  /** The generated columns that may come from a masked one. One whose expression isn't known may come from any. */
  derivedColumns({ id, columns }: Pick<TableSchema, "id" | "columns">): Set<string> {
    const isMasked = ({ name }: Column) => (this.of(id, name)?.rule ?? "keep") !== "keep";
    const secret = new Set(columns.filter(isMasked).map(({ name }) => name));
    const derived = new Set<string>();
    for (const used of secret) {
      for (const { name } of columns.filter((column) => column.generated && column.name !== used)) {
        const expression = this.#expressions.get(placeOf(id, name));
        if (expression !== undefined && !mentions(expression, used)) continue;
        derived.add(name);
        secret.add(name);
      }
    }
    return derived;
  }

  /** A reference may be set to NULL by itself, since that breaks no key. */
  #isCleared({ table, name, isReferenced }: KeyColumn): boolean {
    return !isReferenced && this.own(table, name)?.rule === "null";
  }

  /** A rule that names its column wins over a pattern, and a key's rule over those of its references. */
  #sharedRule(group: readonly KeyColumn[]): ChosenMask | undefined {
    const ends = group.filter((end) => !this.#isCleared(end));
    ends.sort((a, b) => Number(b.isReferenced) - Number(a.isReferenced));
    const own = ends.flatMap(({ table, name }) => this.own(table, name) ?? []);
    const [named, ...others] = own.filter(({ pattern }) => pattern.includes(".") && !pattern.includes("*"));
    const rival = others.find(({ rule }) => rule !== named?.rule);
    if (!named || !rival) return named ?? own[0];
    const [one, other] = [named, rival].map(({ pattern, rule }) => spellOption("mask", { [pattern]: rule }));
    throw invalidJob(`${one} and ${other} differ, and a foreign key links their columns`, "Leave out one of the two.");
  }
}

/** Whether the SQL has the name as a whole word. One with odd characters may be escaped there, so it always counts. */
function mentions(expression: string, name: string): boolean {
  const words = (text: string) => text.toLowerCase().split(/[^\p{L}\p{N}_$]+/u);
  return words(name).length > 1 || words(expression).includes(name.toLowerCase());
}

function linkedColumns(tables: readonly TableSchema[], keys: readonly Reference[]): KeyColumn[][] {
  const byId = new Map(tables.map((table) => [tableKey(table.id), table]));
  const ends = new Map<string, KeyColumn>();
  function endOf(table: TableId, given: string): KeyColumn {
    const [column] = closestByCase(byId.get(tableKey(table))?.columns ?? [], ({ name }) => name, given);
    const name = column?.name ?? given;
    const end = ends.get(placeOf(table, name)) ?? { table, name, column, isReferenced: false, linked: new Set() };
    ends.set(placeOf(table, name), end);
    end.linked.add(end);
    return end;
  }
  for (const key of keys) {
    for (const [at, name] of key.columns.entries()) {
      const parent = endOf(key.references, key.referencedColumns[at] ?? name);
      parent.isReferenced = true;
      for (const end of [...endOf(key.table, name).linked]) {
        parent.linked.add(end);
        end.linked = parent.linked;
      }
    }
  }
  return [...new Set([...ends.values()].map(({ linked }) => linked))].map((group) => [...group]);
}
