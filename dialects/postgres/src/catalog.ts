import {
  type Column,
  type ColumnDefault,
  type ForeignKey,
  type Index,
  type ListedTable,
  type LogicalType,
  parseDefault,
  type SqlCatalog,
  type TableId,
  type TableSchema,
} from "@tableferry/sdk";
import { arrayToJson } from "./arrays.js";
import { dependentsOf, extensionOf } from "./catalog/depends.js";
import { fromTables } from "./catalog/from-tables.js";
import { commentOn, ofColumnType } from "./catalog/lookups.js";
import { readableColumns } from "./catalog/readable-columns.js";
import { LAST_VALUE, listSequences, namedSequence, namesSequence } from "./catalog/sequences.js";
import { estimate } from "./catalog/sizes.js";
import { TypeCatalog } from "./catalog/user-types.js";
import type { PostgresClient } from "./client.js";
import { collationName } from "./syntax.js";

const columnNames = (table: string, numbers: string) =>
  `ARRAY(SELECT (SELECT attname FROM pg_attribute WHERE attrelid = ${table} AND attnum = number)
    FROM unnest(${numbers}) WITH ORDINALITY k (number, at) ORDER BY at)`;
const idOf = (oid: string) =>
  `(SELECT json_build_object('database', current_database(), 'schema', nspname, 'name', relname)
    FROM pg_class r JOIN pg_namespace s ON s.oid = r.relnamespace WHERE r.oid = ${oid})`;
const action = (code: string) =>
  `CASE ${code} WHEN 'r' THEN 'RESTRICT' WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' END`;

/** A JSON array of the foreign keys `k` that meet the condition. */
export const foreignKeysWhere = (condition: string) => `(SELECT coalesce(json_agg(json_build_object(
  'name', conname, 'table', ${idOf("conrelid")}, 'columns', ${columnNames("conrelid", "conkey")},
  'references', ${idOf("confrelid")}, 'referencedColumns', ${columnNames("confrelid", "confkey")},
  'onDelete', ${action("confdeltype")}, 'onUpdate', ${action("confupdtype")},
  'options', json_build_object('definition', pg_get_constraintdef(k.oid), 'comment', ${commentOn("pg_constraint", "k.oid")},
    'timing', CASE WHEN condeferred THEN 'DEFERRABLE INITIALLY DEFERRED' WHEN condeferrable THEN 'DEFERRABLE' END,
    'owned', pg_has_role(r.relowner, 'USAGE')::text, 'kind', r.relkind)) ORDER BY conname), '[]')
  FROM pg_constraint k JOIN pg_class r ON r.oid = conrelid WHERE contype = 'f' AND conparentid = 0 AND ${condition})`;

/** The numbers of the columns of `c` that are `NOT NULL ... NOT VALID`: they take no new NULL, but may have old ones. */
export const UNCHECKED_NOT_NULL =
  "ARRAY(SELECT conkey[1] FROM pg_constraint WHERE conrelid = c.oid AND contype = 'n' AND NOT convalidated)";

const TABLE = `json_strip_nulls(json_build_object(
  'id', json_build_object('database', current_database(), 'schema', n.nspname, 'name', c.relname),
  'kind', c.relkind, 'comment', ${commentOn("pg_class", "c.oid")},
  'columns', (SELECT coalesce(json_agg(json_build_object(
      'name', attname, 'nativeType', format_type(atttypid, atttypmod),
      'nullable', NOT attnotnull OR attnum = ANY (${UNCHECKED_NOT_NULL}),
      'collation', CASE WHEN attcollation <> 0 AND attcollation <> ${ofColumnType("typcollation")}
        THEN ${collationName("attcollation")} END,
      'comment', ${commentOn("pg_class", "attrelid", "attnum")}, 'generated', attgenerated <> '', 'always', attidentity = 'a',
      'defaultSql', pg_get_expr(adbin, adrelid), 'sequence', seqrelid::regclass::text, 'step', seqincrement::text,
      'last', ${LAST_VALUE}
    ) ORDER BY attnum), '[]')
    FROM pg_attribute a
    LEFT JOIN pg_attrdef d ON adrelid = attrelid AND adnum = attnum
    LEFT JOIN pg_sequence ON seqrelid = CASE
      WHEN attidentity <> '' THEN (SELECT objid FROM ${dependentsOf("attrelid")}
        WHERE refobjsubid = attnum AND deptype = 'i' AND classid = 'pg_class'::regclass LIMIT 1)
      WHEN pg_get_expr(adbin, adrelid) ~ '^(nextval[(].*::regclass[)]|[(]nextval[(][^()]*[)][)]::(smallint|integer|numeric))$'
        THEN (SELECT refobjid FROM pg_depend
        WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND deptype = 'n' AND refobjsubid = 0 LIMIT 1) END
    WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
  'indexes', (SELECT coalesce(json_agg(json_build_object(
      'name', x.relname, 'primary', indisprimary, 'unique', indisunique, 'order', indoption::int2[],
      'deferrable', NULLIF(NOT indimmediate, false),
      'columns', ${columnNames("indrelid", "(indkey::int2[])[0:indnkeyatts - 1]")},
      'plain', indisvalid AND indpred IS NULL AND indexprs IS NULL AND NOT indisexclusion AND amname = 'btree'
    ) ORDER BY x.relname), '[]')
    FROM pg_index JOIN pg_class x ON x.oid = indexrelid JOIN pg_am ON pg_am.oid = x.relam WHERE indrelid = c.oid),
  'foreignKeys', ${foreignKeysWhere("conrelid = c.oid")},
  'triggers', ARRAY(SELECT DISTINCT tgname FROM pg_trigger WHERE NOT tgisinternal AND tgrelid = ANY (
    CASE c.relkind WHEN 'p' THEN ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid)) ELSE ARRAY[c.oid] END) ORDER BY 1),
  'extras', ARRAY(
    SELECT 'check ' || conname FROM pg_constraint WHERE conrelid = c.oid AND contype = 'c'
    UNION ALL SELECT 'not-null constraint ' || conname || ', which is NOT VALID' FROM pg_constraint
      WHERE conrelid = c.oid AND contype = 'n' AND NOT convalidated
    UNION ALL SELECT 'policy ' || polname FROM pg_policy WHERE polrelid = c.oid
    UNION ALL SELECT 'partitioning, and the keys and indexes of single partitions' WHERE c.relkind = 'p'
    UNION ALL SELECT 'inheritance from ' || inhparent::regclass FROM pg_inherits WHERE inhrelid = c.oid)))`;

interface ColumnRow extends Pick<Column, "name" | "nativeType" | "nullable" | "collation" | "comment" | "generated"> {
  always: boolean;
  defaultSql?: string;
  sequence?: string;
  step?: string;
  last?: string;
}

interface TableRow {
  id: TableId;
  kind: string;
  comment?: string;
  columns: ColumnRow[];
  indexes: (Index & { primary: boolean; plain: boolean; order: number[] })[];
  foreignKeys: ForeignKey[];
  triggers: string[];
  extras: string[];
}

export const catalog: SqlCatalog<PostgresClient> = {
  async listTables(client) {
    const rows = await client.catalog<{ schema: string; name: string; kind: ListedTable["kind"] }>(`
      SELECT nspname AS schema, relname AS name, CASE WHEN relispartition THEN 'partition'
        WHEN relkind NOT IN ('r', 'p') OR ${extensionOf("pg_class", "c.oid")} IS NOT NULL THEN 'view' ELSE 'table' END AS kind
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema' ORDER BY 1, 2`);
    return rows.map(({ schema, name, kind }) => ({ id: { database: client.location.database, schema, name }, kind }));
  },

  async describeTables(client, ids) {
    const types = await TypeCatalog.of(client);
    const rows = await client.catalog<{ json: string }>(`SELECT ${TABLE} AS json ${fromTables(ids)}`);
    const tables = rows.map((row): TableRow => JSON.parse(row.json));
    await addNamedSequences(client, tables);
    return tables.map((table) => toSchema(table, types));
  },

  async tablesNamed(client, ids) {
    return (await client.catalog<{ name: string }>(`SELECT c.relname AS name ${fromTables(ids)}`)).map(
      (row) => row.name,
    );
  },

  async partitionKeys(client, ids) {
    const root = (oid: string) => `coalesce(pg_partition_root(${oid}), ${oid})`;
    const rows = await client.catalog<{ json: string }>(`SELECT json_build_object(
        'name', conname, 'table', ${idOf(root("conrelid"))}, 'columns', ${columnNames("conrelid", "conkey")},
        'references', ${idOf(root("confrelid"))}, 'referencedColumns', ${columnNames("confrelid", "confkey")}) AS json
      ${fromTables(ids)} JOIN pg_constraint ON contype = 'f' AND conparentid = 0 AND ${root("conrelid")} = c.oid
      WHERE conrelid <> c.oid OR confrelid <> ${root("confrelid")} ORDER BY conname`);
    return rows.map((row) => JSON.parse(row.json));
  },

  async describeQuery(client, sql) {
    const { fields } = await client.result(`SELECT * FROM (${sql}) AS q LIMIT 0`);
    const types = await TypeCatalog.of(client);
    const formats = fields.map((field) => `format_type(${field.dataTypeID}, ${field.dataTypeModifier})`);
    const names = await client.catalog<{ name: string }>(`SELECT unnest(ARRAY[${formats}]::text[]) AS name`);
    return fields.map(({ name }, at) => ({ name, nullable: true, ...types.describe(names[at]?.name ?? "") }));
  },

  readableColumns,
  estimate,
};

/** Fills in the sequence of each column whose default names it in a string, which leaves no dependency. */
async function addNamedSequences(client: PostgresClient, tables: readonly TableRow[]): Promise<void> {
  const naming = tables.flatMap(({ id, columns }) =>
    columns.filter((column) => namesSequence(column.defaultSql)).map((column) => ({ id, column })),
  );
  const sequences = naming.length > 0 ? await listSequences(client) : [];
  for (const { id, column } of naming) {
    const found = namedSequence(column.defaultSql ?? "", sequences, [...(client.location.searchPath ?? []), id.schema]);
    column.sequence = found?.sequence;
    column.step = found?.step;
    column.last = found?.last ?? undefined;
  }
}

function toSchema({ kind, columns, indexes, extras, ...table }: TableRow, types: TypeCatalog): TableSchema {
  const primary = indexes.find((index) => index.primary);
  const others = indexes.filter((index) => !index.primary);
  const stepped = columns.filter((column) => column.step !== undefined && column.step !== "1");
  return Object.assign(table, {
    columns: columns.map((column) => toColumn(column, types)),
    primaryKey: primary?.columns,
    primaryKeyName: primary?.name,
    indexes: others
      .filter((index) => index.plain)
      .map(({ name, columns, unique, order, deferrable }) => ({
        name,
        columns,
        unique,
        descending: columns.filter((_, at) => (order[at] ?? 0) & 1),
        ...(deferrable && { deferrable }),
      })),
    extras: [
      ...others.filter((index) => !index.plain).map((index) => `index ${index.name}`),
      ...stepped.map((column) => `the step of ${column.step} in the identity of ${column.name}`),
      ...extras,
    ],
    options: { kind },
  });
}

function toColumn({ always, defaultSql, sequence, step, last, ...column }: ColumnRow, types: TypeCatalog): Column {
  const described = types.describe(column.nativeType);
  if (sequence === undefined) {
    const hasDefault = defaultSql !== undefined && !column.generated;
    return Object.assign(column, described, {
      default: hasDefault ? toDefault(defaultSql, described.type) : undefined,
    });
  }
  const rising = !step?.startsWith("-");
  return Object.assign(column, described, {
    identity: { next: last && rising ? String(BigInt(last) + 1n) : undefined },
    options: {
      ...described.options,
      numberedBy: sequence,
      sequence: rising ? sequence : "",
      always: always ? "true" : "",
    },
  });
}

function toDefault(sql: string, type: LogicalType): ColumnDefault | undefined {
  // Older servers stored `current_date` and its like as a cast of the word.
  if (/^\('now'::text\)::|^transaction_timestamp\(\)$/.test(sql)) return { kind: "now", sql };
  const bare = /^('(?:[^']|'')*'|NULL)::(?:[\w .[\]]|"[^"]*"|\([\d,]+\))+$/s.exec(sql)?.[1] ?? sql;
  const read = parseDefault(bare, { kind: "other" });
  if (read?.kind !== "literal") return read && { ...read, sql };
  if (type.kind === "array") return { kind: "literal", value: arrayToJson(read.value, type.element), sql };
  return { kind: "literal", value: type.kind === "bytes" ? read.value.slice(2) : read.value, sql };
}
