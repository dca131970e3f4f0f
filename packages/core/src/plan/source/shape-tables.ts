// Applies a job's rules to its source tables, so that the rest of the plan sees the tables that result.
import { type Column, spellOption, type TableId, type TableSchema, tableKey } from "@tableferry/sdk";
import { invalidJob } from "../../job/errors.js";
import { findColumn } from "../../job/patterns.js";
import { isAppendOnly, maskedSources, outputsOf, type Shape, shapedName } from "../../job/shape/format.js";
import type { ShapeRules } from "../../mapping/shape/shape-rules.js";
import { keepColumns, renameColumns } from "./restrict-schema.js";
import type { SourceTable } from "./source-table.js";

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
