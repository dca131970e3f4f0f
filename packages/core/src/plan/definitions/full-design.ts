// What full definitions change in a table as it is created in another engine. The rest comes after the rows.

import {
  type Column,
  type Definition,
  groupBy,
  type Source,
  type TableId,
  type TableSchema,
  type TargetDefinitions,
  tableKey,
} from "@tableferry/sdk";
import { type LeftBehindItem, leftBehind } from "../../job/left-behind.js";
import { outputsOf } from "../../job/shape/format.js";
import type { TargetNames } from "../../mapping/target-names.js";
import { wideEnough } from "../../mapping/types/wide-enough.js";
import type { SourceTable } from "../source/source-table.js";
import { ignoresCase, keyColumns } from "./letter-case.js";
import { isRefused, type Translator } from "./translator.js";

export interface Designing {
  source: Source;
  target: TargetDefinitions;
  translator: Translator;
  names: TargetNames;
  /** The columns whose type the user chose. */
  isChosen(table: SourceTable, column: Column): boolean;
  warn(message: string): void;
}

/** The types that an application expects, by table and source column. A key's two ends get the same one. */
export async function applicationTypes(source: Source, tables: readonly SourceTable[]) {
  const types = new Map<string, Map<string, Column["type"]>>();
  for (const { whole, shape } of tables) {
    const found = (whole && (await source.definitions?.applicationTypes?.(whole))) ?? [];
    const outputs = groupBy(shape ? outputsOf(shape) : [], ({ origin }) => origin);
    // They were found from the source's values, and say nothing of others.
    const kept = found.flatMap(({ column, type }) => {
      const output = outputs.get(column)?.[0];
      return output?.isChanged || shape?.transform !== undefined
        ? []
        : [[output?.column.name ?? column, type] as const];
    });
    if (whole) types.set(tableKey(whole.id), new Map(kept));
  }
  const ends = tables.flatMap(({ schema }) =>
    (schema.foreignKeys ?? []).flatMap((key) =>
      key.columns.map((name, at) => ({
        child: { types: types.get(tableKey(key.table)), name },
        parent: { types: types.get(tableKey(key.references)), name: key.referencedColumns[at] ?? name },
      })),
    ),
  );
  const has = (end: (typeof ends)[number]["child"]) => end.types?.has(end.name) === true;
  for (;;) {
    const uneven = ends.filter(({ child, parent }) => parent.types && has(child) !== has(parent));
    if (uneven.length === 0) break;
    for (const end of uneven.flatMap(({ child, parent }) => [child, parent])) end.types?.delete(end.name);
  }
  widenReferences(tables, types);
  return (table: SourceTable, column: string) => types.get(tableKey(table.schema.id))?.get(column);
}

/** Some databases refuse a foreign key from a narrower integer than its parent's. */
function widenReferences(tables: readonly SourceTable[], types: Map<string, Map<string, Column["type"]>>): void {
  const schemas = new Map(tables.map(({ schema }) => [tableKey(schema.id), schema]));
  const typeOf = (table: TableId, name: string | undefined) =>
    schemas.get(tableKey(table))?.columns.find((column) => column.name === name)?.type;
  for (const key of tables.flatMap(({ schema }) => schema.foreignKeys ?? [])) {
    for (const [at, name] of key.columns.entries()) {
      const child = typeOf(key.table, name);
      const parent = typeOf(key.references, key.referencedColumns[at]);
      if (
        child?.kind === "integer" &&
        parent?.kind === "integer" &&
        child.bits < parent.bits &&
        wideEnough(parent, child)
      )
        types.get(tableKey(key.table))?.set(name, parent);
    }
  }
}

/**
 * Gives the table its collations, spatial types and generated columns. A sequence will number the columns in
 * `numberedElsewhere`. Returns the generated columns that must stay plain.
 */
export async function designInFull(
  table: SourceTable,
  designed: TableSchema,
  definitions: readonly Definition[],
  numberedElsewhere: ReadonlySet<string>,
  designing: Designing,
): Promise<{ final: TableSchema; items: LeftBehindItem[] }> {
  const { source, target, names, isChosen } = designing;
  const final = { ...designed, columns: designed.columns.map((column) => ({ ...column })) };
  const columnOf = (name: string) => names.find(final.columns, name);
  const keyed = keyColumns(table.schema, definitions);
  for (const from of table.schema.columns) {
    const to = columnOf(from.name);
    if (!to) continue;
    if (numberedElsewhere.has(from.name)) to.identity = undefined;
    if (from.type.kind === "spatial" && !isChosen(table, from)) Object.assign(to, await target.spatialType?.());
    if (keyed.has(from.name) && !isChosen(table, from)) Object.assign(to, target.asKey?.(to));
    const folds = ignoresCase(from, source.definitions);
    // A column with no collation may get one from its table, which ignores case.
    const isNamed = to.collation !== undefined && folds === ignoresCase(to, target);
    if (from.type.kind !== "text" || isNamed || isChosen(table, from)) continue;
    const retyped = await target.withCase(to, folds);
    const keepsType = retyped?.nativeType === to.nativeType;
    if (retyped && (keepsType || keyed.has(from.name))) Object.assign(to, { options: undefined }, retyped);
  }

  const items: LeftBehindItem[] = [];
  for (const definition of definitions) {
    const { rule } = definition;
    const from = rule?.form === "generated" && table.schema.columns.find(({ name }) => name === rule.column);
    // A rule may have given the column values of its own.
    if (!from || (table.shape && !from.generated)) continue;
    const refusal = await generate(from, rule.expression, { table, final }, designing);
    if (refusal) items.push(leftBehind(definition, `${refusal.reason}. Its values arrive in a plain column`));
  }
  return { final, items };
}

async function generate(
  from: Column,
  expression: string,
  { table, final }: { table: SourceTable; final: TableSchema },
  { translator, target, names, warn }: Designing,
): Promise<{ reason: string } | undefined> {
  const columnOf = (name: string) => names.find(final.columns, name);
  const to = columnOf(from.name) as Column;
  const result = await translator.translate(expression, { source: table, columnOf }, { as: from });
  if (isRefused(result)) return result;
  if (result.isVolatile) return { reason: "its value changes with the time" };
  const other = (table.unshaped ?? table.schema).columns.find(
    ({ name, generated }) => generated && result.columns.includes(name),
  );
  if (other) return { reason: `it uses ${other.name}, which is generated too` };
  if (translator.typeOf(to) !== result.type) return { reason: `its type becomes ${to.nativeType}` };
  const reason = target.refuseGenerated({ ...to, computedAs: result.sql }, final);
  if (reason) return { reason };
  for (const caveat of result.caveats) warn(`${table.label}.${from.name} is translated, but ${caveat}.`);
  Object.assign(to, { generated: true, computedAs: result.sql, default: undefined });
  return undefined;
}
