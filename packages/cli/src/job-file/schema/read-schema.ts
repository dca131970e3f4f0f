import type { Index, TableId } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import { CONSTRAINT, CONSTRAINT_COLUMN, PRIMARY_KEY, SCHEMA, SCHEMA_COLUMN } from "../options/schema.js";
import { type OptionsOf, type ParseContext, readOptions, required } from "../read-options.js";
import type { Node } from "../tree.js";
import type { FieldType } from "./field-type.js";
import { readFields, readFieldType } from "./parse-field-type.js";

export interface DeclaredColumn extends Omit<OptionsOf<typeof SCHEMA_COLUMN>, "name" | "type"> {
  at: number;
  name: string;
  type: FieldType;
}

/** What a `schema` block says. A source must honour or refuse each part that is set. */
export interface DeclaredSchema {
  at: number;
  id?: TableId;
  comment?: string;
  columns: DeclaredColumn[];
  primaryKey?: string[];
  primaryKeyName?: string;
  indexes: Index[];
}

/** Reads the value of an option that is listed as `["block", "schema"]`, with `SCHEMA` as its inner table. */
export function readSchema(node: Node, context: ParseContext): DeclaredSchema {
  const { at } = node;
  const options = readOptions(node, SCHEMA, context);
  const columns = readColumns(options, at, context);
  const names = columns.map(({ name }) => name);
  const key = options.primaryKey && readOptions(options.primaryKey, PRIMARY_KEY, context);
  return {
    at,
    id: options.table ? readTableId(options.table, at, context, options.schemaFirst) : undefined,
    comment: options.comment,
    columns,
    primaryKey: key && keyColumns(key.columns, "columnNames", names, options.primaryKey?.at ?? at, context),
    primaryKeyName: key?.name,
    indexes: (options.constraints ?? []).map((each) => readConstraint(each, names, context)),
  };
}

/** Reads `table`, `database.table` or `database.schema.table`. With `schemaFirst`, two parts are `schema.table`. */
export function readTableId(path: string, at: number, { source }: ParseContext, schemaFirst = false): TableId {
  const parts = path.split(".");
  if (parts.length > 3 || parts.includes(""))
    throw source.error(at, `${path.slice(0, 100)} is no table's name`, "Write table, db.table or db.schema.table.");
  const name = parts.pop() as string;
  const [database, schema] = schemaFirst && parts.length === 1 ? [undefined, ...parts] : parts;
  return { database, schema, name };
}

function readColumns(options: OptionsOf<typeof SCHEMA>, at: number, context: ParseContext): DeclaredColumn[] {
  const { source } = context;
  const { fields, columns = [] } = options;
  if (fields && columns.length > 0)
    throw source.error(at, "this schema has both fields and columns", "Keep one of them.");
  if (fields) return readFields(fields, context).map(([name, type]) => ({ at: fields.at, name, type }));
  if (columns.length === 0) throw source.error(at, "this schema has no fields", "Add fields { id = int }.");
  const seen = new Set<string>();
  return columns.map((node) => {
    const column = readColumn(node, context);
    if (seen.has(column.name))
      throw source.error(node.at, `the schema has two columns named ${column.name}`, "Rename one of them.");
    seen.add(column.name);
    return column;
  });
}

export function readColumn(node: Node, context: ParseContext): DeclaredColumn {
  const { at } = node;
  const { name, type, ...details } = readOptions(node, SCHEMA_COLUMN, context);
  return {
    at,
    name: required(name, "name", at, context),
    type: readFieldType(required(type, "type", at, context), context),
    ...details,
  };
}

function keyColumns(given: string[] | undefined, option: string, names: string[], at: number, context: ParseContext) {
  const columns = required(given?.length ? given : undefined, option, at, context);
  const unknown = columns.find((name) => !names.includes(name));
  if (unknown === undefined) return [...new Set(columns)];
  const hint = didYouMean(unknown.slice(0, 100), names, `Its columns are ${names.join(", ")}.`);
  throw context.source.error(at, `this key names ${unknown}, and the schema has no such column`, hint);
}

function readConstraint(node: Node, names: string[], context: ParseContext): Index {
  const { name, type, columns = [] } = readOptions(node, CONSTRAINT, context);
  const parts = columns.map((column) => {
    const part = readOptions(column, CONSTRAINT_COLUMN, context);
    return { ...part, name: required(part.name, "columnName", column.at, context) };
  });
  const listed = parts.map((part) => part.name);
  const descending = parts.filter(({ order }) => order === "desc").map((part) => part.name);
  return {
    name: required(name, "constraintName", node.at, context),
    columns: keyColumns(listed, "constraintColumns", names, node.at, context),
    unique: type === "unique_key",
    descending: descending.length > 0 ? descending : undefined,
  };
}
