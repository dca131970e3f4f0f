// Lists what a job's tables and their database define, and says what a basic copy leaves of that.

import {
  type Ddl,
  type Definition,
  type Dialect,
  type Expressions,
  groupBy,
  type Source,
  spellOption,
  tableKey,
} from "@tableferry/sdk";
import type { SourceConfig } from "../../job/job.js";
import { itemOfNote, type LeftBehindItem, leftBehind } from "../../job/left-behind.js";
import { type Shape, shapedName } from "../../job/shape/format.js";
import type { OpenedSource } from "../source/select-tables.js";
import type { SourceTable } from "../source/source-table.js";

/** What decides whether a definition can be carried. `ddl` and `dialect` are the target's. */
interface Ends {
  from: OpenedSource;
  ddl: Ddl;
  dialect: Dialect;
  sameDialect: boolean;
}

export interface DefinitionList {
  ofTable(table: SourceTable): Definition[];
  /** Empty unless the job is for the whole database. */
  ofDatabase: Definition[];
}

export const isWholeDatabase = ({ tables, query }: SourceConfig) => tables === undefined && query === undefined;

export async function listDefinitions(
  source: Source,
  tables: readonly SourceTable[],
  whole: boolean,
): Promise<DefinitionList> {
  const { definitions } = source;
  const schemas = tables.flatMap((table) => table.whole ?? []);
  const own = schemas.length > 0 ? ((await definitions?.ofTables(schemas)) ?? []) : [];
  const byTable = groupBy(own, ({ table }) => (table ? tableKey(table) : ""));
  const shapes = new Map(tables.map(({ schema, shape }) => [tableKey(schema.id), shape]));
  const renamed = (definition: Definition) => withNewNames(definition, shapes);
  return {
    ofTable: ({ whole }) => (whole && byTable.get(tableKey(whole.id)))?.map(renamed) ?? [],
    ofDatabase: whole ? ((await definitions?.ofDatabase())?.map(renamed) ?? []) : [],
  };
}

/** Follows renamed columns where a rule names them. Its expressions stay in the source's own words. */
function withNewNames(definition: Definition, shapes: ReadonlyMap<string, Shape | undefined>): Definition {
  const { rule, table } = definition;
  const renamed = <Part extends { column: string }>(part: Part, id = table) => {
    const column = id && shapedName(shapes.get(tableKey(id)), part.column);
    return { ...part, column: column ?? part.column };
  };
  if (rule?.form === "sequence")
    return { ...definition, rule: { ...rule, columns: rule.columns.map((each) => renamed(each, each.table)) } };
  if (rule?.form === "index")
    return {
      ...definition,
      rule: { ...rule, parts: rule.parts.map((part) => ("column" in part ? renamed(part) : part)) },
    };
  return rule && "column" in rule ? { ...definition, rule: renamed(rule) } : definition;
}

/** The notes about a table that no definition stands for: all of them, for a dialect that lists none. */
export function unlistedNotes({ schema, whole }: SourceTable, source: Source): string[] {
  const { extras = [], triggers = [], columns } = schema;
  if (source.definitions && whole) return extras.filter((extra) => !whole.extras?.includes(extra));
  return [
    ...extras,
    ...triggers.map((name) => `trigger ${name}`),
    ...columns.flatMap(({ name, type, default: given, generated }) => {
      if (generated) return `the expression of ${name}, which arrives as plain values`;
      if (given?.kind === "now" && given.utc && type.kind !== "instant" && !source.definitions)
        return `default of ${name}: it gives the time in UTC, and the target's may give local time`;
      return given?.kind === "expression" ? `default of ${name}: ${given.sql}` : [];
    }),
  ];
}

/** What a copy of only the basic definitions leaves behind. */
export function basicItems(definitions: readonly Definition[], ends: Ends): LeftBehindItem[] {
  const isNative = ends.sameDialect && ends.from.source.definitions?.native !== undefined;
  const whyFullLeavesIt = (definition: Definition) =>
    isNative ? whyNeverCarried(definition) : whyNotTranslated(definition, ends);
  return definitions
    .filter((each) => !comesWithTable(each, ends))
    .map((each) => leftBehind(each, whyFullLeavesIt(each) ?? `only ${spellOption("definitions", "full")} carries it`));
}

export const comesWithTable = ({ keptByDialect }: Definition, { sameDialect }: Ends) => keptByDialect && sameDialect;

export const ONLY_NATIVE = "it is copied only within one engine, and never translated";

export const nothingTranslated = (target: Dialect) => `nothing is translated from this source into ${target.name}`;

/** Why no translation of the definition is even tried. */
export function whyNotTranslated(definition: Definition, { from, ddl, dialect }: Ends): string | undefined {
  const never = whyNeverCarried(definition);
  if (never) return never;
  if (!definition.rule) return ONLY_NATIVE;
  return canTranslate(from.source, ddl.definitions) ? undefined : nothingTranslated(dialect);
}

export const canTranslate = (source: Source, target: Expressions | undefined) =>
  source.definitions?.reading !== undefined && target?.printing !== undefined;

export function whyNeverCarried({ neverCarried }: Definition): string | undefined {
  return neverCarried === true ? "Tableferry can't copy it" : neverCarried || undefined;
}

/** Stands for all that a database may have besides its tables, where that can't be listed. */
export const unlisted = (why: string): Definition => ({
  kind: "any",
  name: "views, routines and sequences",
  affects: "behaviour",
  neverCarried: why,
});

/** Stands for what the tables may have and their dialect doesn't see. Empty if the dialect sees everything. */
export function unseen({ source, dialect }: OpenedSource, tables: readonly SourceTable[]): Definition[] {
  const seesAll = source.definitions || source.describesFully || source.hasOnlyTables;
  const areAllQueries = tables.every((table) => !table.whole);
  if (seesAll || areAllQueries) return [];
  const why = `the ${dialect.name} dialect can't tell whether the tables have any`;
  return [{ ...unlisted(why), name: "unseen defaults, checks, identities and triggers" }];
}

/** Stands for what the database may have besides its tables. Empty if the dialect can list that. */
export function unseenInDatabase({ source, dialect }: OpenedSource): Definition[] {
  return source.definitions || source.hasOnlyTables ? [] : [unlisted(`the ${dialect.name} dialect can't list them`)];
}

export const itemsOfNotes = (notes: readonly string[]) => [...new Set(notes)].map(itemOfNote);
