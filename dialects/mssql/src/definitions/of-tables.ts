// Everything that a table has besides what its `TableSchema` describes.

import {
  type Column,
  columnDefinitions,
  type Definition,
  groupBy,
  type Index,
  sequenceDefinition,
  type TableSchema,
  tableKey,
  usedSequences,
} from "@tableferry/sdk";
import { indexFilter } from "../babelfish/catalog.js";
import { isPlainIndex, rowsOf } from "../catalog.js";
import type { MssqlClient } from "../client.js";
import { quote } from "../syntax.js";
import { sequenceIn, sequenceRules } from "./sequences.js";

const UNREADABLE = "this login needs VIEW DEFINITION to read it";

type CheckRow = Record<"name" | "is_disabled", string> & { definition: string | null };
type ComputedRow = { name: string; definition: string | null };
type IndexRow = Record<"name" | "type" | "type_desc" | "is_unique" | "is_disabled" | "has_filter", string> &
  Record<"filter_definition" | "col" | "descending" | "included", string | null>;

export async function tableDefinitions(client: MssqlClient, tables: readonly TableSchema[]): Promise<Definition[]> {
  const ids = tables.map(({ id }) => id);
  const checks = await rowsOf<CheckRow>(
    client,
    ids,
    "k.name, k.definition, k.is_disabled",
    "JOIN sys.check_constraints k ON k.parent_object_id = o.object_id",
    "k.name",
  );
  const computed = await rowsOf<ComputedRow>(
    client,
    ids,
    "x.name, x.definition",
    "JOIN sys.computed_columns x ON x.object_id = o.object_id",
  );
  const filter = indexFilter(client);
  // The tables' schemas already have the key columns of plain indexes.
  const indexes = await rowsOf<IndexRow>(
    client,
    ids,
    `x.name, x.type, x.type_desc, x.is_unique, x.is_disabled, c.name AS col, ${filter.isSet} AS has_filter,
     ${filter.text} AS filter_definition, k.is_descending_key AS descending, k.is_included_column AS included`,
    `JOIN sys.indexes x ON x.object_id = o.object_id AND x.type > 0 AND x.is_primary_key = 0
     LEFT JOIN sys.index_columns k ON k.object_id = x.object_id AND k.index_id = x.index_id
       AND (k.is_included_column = 1 OR (k.key_ordinal > 0 AND NOT (${isPlainIndex(client)})))
     LEFT JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id`,
    "x.name, k.key_ordinal",
  );
  const fullText = await rowsOf(client, ids, "1 AS one", "JOIN sys.fulltext_indexes f ON f.object_id = o.object_id");
  const sequences = await sequencesOf(client, tables);
  const numbered = new Set(
    sequences.flatMap(({ columns }) => columns.map(({ table, column }) => tableKey(table) + column)),
  );

  const own = tables.flatMap((table) => {
    const key = tableKey(table.id);
    const plain = table.columns.filter(({ name }) => !numbered.has(key + name));
    const found: Definition[] = [
      ...ofColumns({ ...table, columns: plain }, computed.get(key) ?? []),
      ...(checks.get(key) ?? []).map(ofCheck),
      ...[...groupBy(indexes.get(key) ?? [], ({ name }) => name).values()].flatMap((rows) => ofIndex(table, rows)),
      ...(table.indexes ?? []).flatMap((index) => ofNulls(table, index)),
      ...(table.triggers ?? []).map((name) => ({ kind: "trigger", name, affects: "behaviour" as const })),
    ];
    if (fullText.has(key)) found.push({ kind: "full-text index", name: table.id.name, affects: "behaviour" });
    return found.map((definition) => ({ ...definition, table: table.id }));
  });
  return [...own, ...sequences.map(sequenceDefinition)];
}

/** The sequences that number columns of these tables, with those columns. */
async function sequencesOf(client: MssqlClient, tables: readonly TableSchema[]) {
  const used = usedSequences(tables, (column) => sequenceIn(client, column.default));
  const ids = used.map(({ sequence }) => sequence);
  const rules = await sequenceRules(client, ids);
  return used.flatMap(({ sequence, columns }) => {
    const rule = rules.get(tableKey(sequence));
    return rule ? { ...rule, columns } : [];
  });
}

function ofColumns(table: TableSchema, rows: readonly ComputedRow[]): Definition[] {
  const computed = new Map(rows.map((row) => [row.name, row.definition ?? undefined]));
  const found = columnDefinitions(table, (each) => (each.generated ? computed.get(each.name) : each.default?.sql));
  for (const { name, options: { step, unreadableDefault } = {} } of table.columns) {
    if (step) found.push({ kind: "increment of an identity", name, affects: "behaviour", sql: `INCREMENT ${step}` });
    if (unreadableDefault) found.push({ kind: "default", name, affects: "behaviour", neverCarried: UNREADABLE });
  }
  return found;
}

function ofCheck({ name, definition, is_disabled }: CheckRow): Definition {
  if (definition === null) return { kind: "check", name, affects: "behaviour", neverCarried: UNREADABLE };
  const sql = `CHECK ${definition}`;
  if (is_disabled === "1") return { kind: "disabled check", name, affects: "speed", sql };
  return { kind: "check", name, affects: "behaviour", sql, rule: { form: "check", condition: definition } };
}

function ofIndex(table: TableSchema, rows: readonly IndexRow[]): Definition[] {
  const { name, type, type_desc, is_unique, is_disabled, has_filter, filter_definition } = rows[0] as IndexRow;
  if (is_disabled === "1") return [{ kind: "disabled index", name, affects: "speed" }];
  const isTree = type === "1" || type === "2";
  const unique = is_unique === "1";
  if (!isTree) return [{ kind: `${type_desc.toLowerCase()} index`, name, affects: unique ? "behaviour" : "speed" }];

  const hasIncluded = rows.some(({ included }) => included === "1");
  const found: Definition[] = hasIncluded ? [{ kind: "INCLUDE of an index", name, affects: "speed" }] : [];
  if (has_filter !== "1") return found;

  const index = { kind: unique ? "unique index" : "index", name, affects: unique ? "behaviour" : "speed" } as const;
  if (filter_definition === null) return [...found, { ...index, neverCarried: UNREADABLE }];
  const keys = rows.filter(({ included }) => included !== "1");
  const parts = keys.map(({ col, descending }) => ({ column: col ?? "", descending: descending === "1" }));
  const columns = parts.map(({ column }) => column);
  const sql = `(${columns.join(", ")}) WHERE ${filter_definition}`;
  return [
    ...found,
    { ...index, sql, rule: { form: "index", unique, parts, where: filter_definition } },
    ...ofNulls(table, { name, unique, columns }, filter_definition),
  ];
}

/** Here two NULLs clash in a unique key, and in the key that a target gets they don't. */
function ofNulls(table: TableSchema, { name, unique, columns }: Index, filter = ""): Definition[] {
  const takesNull = (column: Column) =>
    column.nullable && columns.includes(column.name) && !filter.includes(`${quote.name(column.name)} IS NOT NULL`);
  return unique && table.columns.some(takesNull) ? [{ kind: "NULLS NOT DISTINCT", name, affects: "behaviour" }] : [];
}
