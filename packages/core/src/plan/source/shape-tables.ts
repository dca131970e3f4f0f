// Applies a job's rules to its source tables, so that the rest of the plan sees the tables that result.
import { type Column, spellOption, type TableId, type TableSchema, tableKey } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import { invalidJob } from "../../job/errors.js";
import { findColumn } from "../../job/patterns.js";
import { Problems } from "../../job/problems.js";
import { isAppendOnly, maskedSources, outputsOf, type Shape, shapedName } from "../../job/shape/format.js";
import { isRandomKey, MASK_KEY_VARIABLE } from "../../job/shape/mask-key.js";
import { hasShapeRules } from "../../job/shape/options.js";
import type { ShapeRules } from "../../mapping/shape/shape-rules.js";
import { keepColumns, renameColumns } from "./restrict-schema.js";
import { type OpenedSource, selectTables } from "./select-tables.js";
import type { SourceTable } from "./source-table.js";
import { declaredLinks, placed, placeOfLink } from "./subset/rules.js";

const SHORT_KEY_LENGTH = 16;

/** The job's rules, if it has any. `known` has all of the job's tables, if the caller has described them. */
export async function loadShapeRules(from: OpenedSource, context: Context, known?: readonly TableSchema[]) {
  const { dialect, config, source } = from;
  if (!hasShapeRules(config)) return undefined;
  const { ShapeRules } = await import("../../mapping/shape/shape-rules.js");
  const rules = await ShapeRules.of(dialect, config);
  if (rules.masks.patterns.length === 0) return rules;
  warnOfKey(from, context);
  const tables = await withParents(from, known ?? (await allTables(from, context)));
  rules.masks.link(tables, await otherReferences(from, tables));
  const generating = tables.filter((table) => table.columns.some(({ generated }) => generated));
  for (const { table, rule } of generating.length > 0 ? ((await source.definitions?.ofTables(generating)) ?? []) : [])
    if (table && rule?.form === "generated") rules.masks.noteExpression(table, rule.column, rule.expression);
  return rules;
}

function warnOfKey({ config }: OpenedSource, { warn }: Context): void {
  if (isRandomKey(config)) {
    const cost = "They won't match another run's, so masked tables can't be resumed, upserted or verified later";
    warn(`${MASK_KEY_VARIABLE} isn't set, so the masks use a random key. ${cost}.`);
  } else if (config.maskKey !== undefined && config.maskKey.length < SHORT_KEY_LENGTH)
    warn("The mask key is short. Whoever guesses it can check guesses at the originals, so use a long random one.");
}

async function allTables(from: OpenedSource, context: Context): Promise<TableSchema[]> {
  const { selected } = await selectTables({ ...from, wanted: () => true }, context, new Problems());
  const described = await from.source.describeTables(selected.flatMap(({ id, exists }) => (exists ? id : [])));
  return described.filter((table) => table !== undefined);
}

/** Adds the tables that these refer to, since a mask on a key outside the job passes to its references too. */
async function withParents({ source }: OpenedSource, tables: readonly TableSchema[]): Promise<TableSchema[]> {
  const all = [...tables];
  const seen = new Set(all.map(({ id }) => tableKey(id)));
  for (let added = tables; added.length > 0; all.push(...added)) {
    const parents = added.flatMap(({ foreignKeys = [] }) => foreignKeys.map(({ references }) => references));
    const unseen = parents.filter((id) => !seen.has(tableKey(id)) && seen.add(tableKey(id)));
    added = unseen.length > 0 ? (await source.describeTables(unseen)).filter((table) => table !== undefined) : [];
  }
  return all;
}

/** The references that aren't among the tables' own foreign keys: those of partitions, and those that the job declares. */
async function otherReferences({ source, config, dialect }: OpenedSource, tables: readonly TableSchema[]) {
  const ofPartitions = (await source.subsets?.partitionKeys(tables.map(({ id }) => id))) ?? [];
  const nodes = tables.map((schema) => ({ schema, source: { label: dialect.formatTablePath(schema.id) } }));
  const declared = (config.links ?? []).flatMap((rule) => {
    try {
      return declaredLinks(rule, nodes, dialect);
    } catch (error) {
      throw placed(placeOfLink(rule), error);
    }
  });
  return [
    ...ofPartitions,
    ...declared.map(({ child, parent, ...ends }) => ({
      ...ends,
      table: child.schema.id,
      references: parent.schema.id,
    })),
  ];
}

/** Gives the table its shape, if a rule changes it. `whole` has the excluded columns too, which rules may read. */
export function shapeTable(table: SourceTable, whole: TableSchema, rules: ShapeRules): void {
  const { label, entry, schema, request } = table;
  const columns = whole.columns.map((column) => schema.columns.find(({ name }) => name === column.name) ?? column);
  const shape = rules.shapeOf({ label, entry, schema: { ...schema, columns } }, schema.columns);
  if (!shape) return;
  const masked = maskedSources(shape);
  for (const option of ["cursor", "partitionColumn"] as const) {
    const name = entry[option] && findColumn(whole, entry[option]).name;
    if (!name || !masked.includes(name)) continue;
    const message = `${name} is masked, and ${spellOption(option)} would store its values in the target's ledger`;
    throw invalidJob(message, "Use a column that isn't masked.");
  }
  table.shape = shape;
  table.unshaped = schema;
  table.schema = shapedSchema(schema, shape);
  table.request = { ...request, columns: shape.inputs };
  // The bounds of splits are stored and shown.
  table.splittable = keepColumns(table.splittable, ({ name }) => !masked.includes(name));
}

export function shapedSchema(schema: TableSchema, shape: Shape): TableSchema {
  const columns = outputsOf(shape).map(({ column }) => column);
  const renamed = { ...renameColumns(schema, (name) => shapedName(shape, name)), columns };
  if (!isAppendOnly(shape)) return renamed;
  return {
    ...renamed,
    primaryKey: undefined,
    indexes: renamed.indexes?.filter(({ unique }) => !unique),
    foreignKeys: [],
  };
}

/** Follows renamed columns in the foreign keys that refer to them. */
export function renameReferences(tables: readonly SourceTable[]): void {
  const shapes = new Map(tables.map(({ schema, shape }) => [tableKey(schema.id), shape]));
  const inParent = (parent: TableId, name: string) => shapedName(shapes.get(tableKey(parent)), name) ?? name;
  for (const table of tables) {
    const foreignKeys = table.schema.foreignKeys?.map((key) => ({
      ...key,
      referencedColumns: key.referencedColumns.map((name) => inParent(key.references, name)),
    }));
    table.schema = { ...table.schema, foreignKeys };
  }
}

/** For what the source has written in its own SQL: the columns that it names, and where each has gone. */
export function asDeclared<Found>(table: SourceTable, columnOf: (name: string) => Found | undefined) {
  const columns: Column[] = (table.unshaped ?? table.schema).columns;
  return {
    columns,
    columnOf(declared: string): Found | undefined {
      const name = shapedName(table.shape, declared);
      return name === undefined ? undefined : columnOf(name);
    },
  };
}
