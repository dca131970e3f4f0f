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
import { closestByCase, columnMatcher, hasWildcard, parseColumnPattern, specificity } from "../../job/patterns.js";
import type { MaskRule } from "../../job/shape/options.js";
import { roomOf } from "./check-mask.js";

export interface ChosenMask {
  rule: MaskRule;
  /** For linked columns: the room of the narrowest, so that all get the same results. */
  room?: number;
  /** The option's pattern, which may be that of a linked column. */
  pattern: string;
  /** The pattern has no `*` in the column's name. Only such a `keep` lets through what may come from a masked column. */
  namesColumn: boolean;
}

export const hides = (chosen: ChosenMask | undefined) => chosen !== undefined && chosen.rule !== "keep";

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
  /** The weakest first. */
  readonly patterns: (ChosenMask & { matches(table: TableId, column: string): boolean })[];
  /** The columns that the tables had when they were linked. */
  readonly #known = new Set<string>();
  readonly #linked = new Map<string, ChosenMask>();
  /** Each generated column's expression, where the source tells it. */
  readonly #expressions = new Map<string, string>();

  constructor(dialect: Dialect, mask: Readonly<Record<string, MaskRule>> = {}) {
    const all = Object.entries(mask).map(([pattern, rule]) => {
      const { column } = parseColumnPattern(dialect, pattern);
      const namesColumn = !hasWildcard(column);
      // The column's part counts first, so that `users.*=keep` gives way to `*.email=email`.
      const rank = [Number(namesColumn), specificity(column.text), specificity(pattern), Number(rule !== "keep")];
      return { pattern, rule, namesColumn, rank, matches: columnMatcher(dialect, pattern) };
    });
    this.patterns = all.sort((a, b) => a.rank.map((each, at) => each - (b.rank[at] as number)).find(Boolean) ?? 0);
  }

  of(table: TableId, column: string): ChosenMask | undefined {
    return this.#linked.get(placeOf(table, column)) ?? this.own(table, column);
  }

  /** The rule that the options give the column itself. */
  own(table: TableId, column: string): ChosenMask | undefined {
    const { matches, ...chosen } = this.patterns.findLast((each) => each.matches(table, column)) ?? {};
    return matches && (chosen as ChosenMask);
  }

  isMasked(table: TableId, column: string): boolean {
    return hides(this.of(table, column));
  }

  /** Whether a masked column's values may come under this name: it is masked too, or its `keep` names it. */
  mayTakeMasked(table: TableId, column: string): boolean {
    return this.isMasked(table, column) || this.own(table, column)?.namesColumn === true;
  }

  /** Whether the column came after the tables were linked, and so may be a reference that isn't known. */
  isNew(table: TableId, column: string): boolean {
    return this.patterns.some(hides) && !this.#known.has(placeOf(table, column));
  }

  /** Gives the columns that foreign keys connect one rule, so that they still join. */
  link(tables: readonly TableSchema[], others: readonly Reference[]): void {
    for (const { id, columns } of tables) for (const { name } of columns) this.#known.add(placeOf(id, name));
    for (const group of linkedColumns(tables, [...tables.flatMap((table) => table.foreignKeys ?? []), ...others])) {
      const chosen = this.#sharedRule(group);
      if (!chosen) continue;
      const room = least(group.map(({ column }) => column && roomOf(column.type)));
      for (const end of group)
        if (!this.#isCleared(end)) this.#linked.set(placeOf(end.table, end.name), { ...chosen, room });
    }
  }

  /**
   * The log may still have rows with a column that the catalog no longer shows, and so links with nothing. This gives
   * it the mask that it had as a reference. `inherited` has the pattern for each such column.
   */
  keepInherited({ id, columns }: Pick<TableSchema, "id" | "columns">, inherited: Record<string, string> = {}): void {
    for (const { name, type } of columns) {
      if (!Object.hasOwn(inherited, name) || !this.isNew(id, name)) continue;
      const chosen = [...this.#linked.values(), ...this.patterns].find(({ pattern }) => pattern === inherited[name]);
      if (!chosen) continue;
      const { rule, pattern, namesColumn } = chosen;
      const room = least([chosen.room, roomOf(type)]);
      this.#linked.set(placeOf(id, name), { pattern, rule, namesColumn, room });
    }
  }

  noteExpression(table: TableId, column: string, expression: string): void {
    this.#expressions.set(placeOf(table, column), expression.toLowerCase());
  }

  /** The generated columns that may come from a masked one. One whose expression isn't known may come from any. */
  derivedColumns({ id, columns }: Pick<TableSchema, "id" | "columns">): Set<string> {
    const secret = new Set(columns.map(({ name }) => name).filter((name) => this.isMasked(id, name)));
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

  /** A rule that names its column wins over a pattern, a mask over a pattern's `keep`, and a key's over its references'. */
  #sharedRule(group: readonly KeyColumn[]): ChosenMask | undefined {
    const ends = group.filter((end) => !this.#isCleared(end));
    ends.sort((a, b) => Number(b.isReferenced) - Number(a.isReferenced));
    const own = ends.flatMap(({ table, name }) => this.own(table, name) ?? []);
    const masks = own.filter(hides);
    const chosen = masks.find(({ namesColumn }) => namesColumn) ?? masks[0];
    const rival = chosen && own.find(({ rule, namesColumn }) => namesColumn && rule !== chosen.rule);
    if (!chosen || !rival) return chosen ?? own[0];
    const [one, other] = [chosen, rival].map(({ pattern, rule }) => spellOption("mask", { [pattern]: rule }));
    const hint = "Give both columns the same rule, or they would no longer join.";
    throw invalidJob(`${one} and ${other} differ, and a foreign key links their columns`, hint);
  }
}

function least(rooms: readonly (number | undefined)[]): number | undefined {
  const known = rooms.filter((room) => room !== undefined);
  return known.length > 0 ? Math.min(...known) : undefined;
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
