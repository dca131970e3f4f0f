import {
  type ForeignKey,
  groupBy,
  type Index,
  type SqlCatalog,
  type TableId,
  type TableSchema,
  tableKey,
} from "@tableferry/sdk";
import { type ColumnRow, columnOf } from "./catalog/columns.js";
import { collationsIn, indexedColumns, indexKeys } from "./catalog/printed-statements.js";
import type { TableDetails } from "./catalog/table-details.js";
import type { DuckdbClient } from "./client.js";
import { quote } from "./syntax.js";

interface Owned {
  schema_name: string;
  table_name: string;
}
type RelationRow = Owned & { kind: "table" | "view"; comment: string | null; sql: string; size: string | null };
type ConstraintRow = Owned & Record<"name" | "type" | "sql" | "columns" | "parent" | "parent_columns", string>;
type IndexRow = Owned & Record<"name" | "is_unique" | "sql", string>;

const IN_FILE = "database_name = current_database()";
const RELATIONS = `(
  SELECT database_name, schema_name, table_name, 'table' AS kind, comment, sql, estimated_size AS size FROM duckdb_tables()
  UNION ALL
  SELECT database_name, schema_name, view_name, 'view', comment, '', NULL FROM duckdb_views() WHERE NOT internal
)`;

const idOf = (row: Owned): TableId => ({ schema: row.schema_name, name: row.table_name });
/** DuckDB ignores the case of ASCII letters in names. */
const foldedKey = ({ schema = "main", name }: TableId) =>
  tableKey({ schema, name }).replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** Queries one of the catalog's functions for all tables at once. Gives a function that has the rows of one table. */
async function byTable<Row>(client: DuckdbClient, ids: readonly TableId[], columns: string, from: string, order = "") {
  if (ids.length === 0 || client.missingDatabase) return (): (Row & Owned)[] => [];
  const names = ids.map(({ name }) => `lower(${quote.literal(name)})`);
  const rows = await client.query<Row & Owned>(
    `SELECT schema_name, table_name, ${columns} FROM ${from} WHERE ${IN_FILE} AND lower(table_name) IN (${names}) ${order}`,
  );
  const groups = groupBy(rows, (row) => foldedKey(idOf(row)));
  return (id: TableId) => groups.get(foldedKey(id)) ?? [];
}

/** Every foreign key in the file. Both ends of one are always in the same schema. */
export async function foreignKeys(client: DuckdbClient): Promise<ForeignKey[]> {
  const rows = await client.query<ConstraintRow>(
    `SELECT schema_name, table_name, constraint_name AS name, to_json(constraint_column_names) AS columns,
       referenced_table AS parent, to_json(referenced_column_names) AS parent_columns
     FROM duckdb_constraints() WHERE ${IN_FILE} AND constraint_type = 'FOREIGN KEY'`,
  );
  if (rows.length === 0) return [];
  // The catalog spells a parent as its child's statement did.
  const listed = await catalog.listTables(client, []);
  const exactIds = new Map(listed.map(({ id }) => [foldedKey(id), id]));
  return rows.map((row) => {
    const parent = { schema: row.schema_name, name: row.parent };
    return {
      name: row.name,
      table: idOf(row),
      columns: JSON.parse(row.columns),
      references: exactIds.get(foldedKey(parent)) ?? parent,
      referencedColumns: JSON.parse(row.parent_columns),
    };
  });
}

/** The names of all tables, views and indexes, each with the table that owns it. */
export async function takenNames(client: DuckdbClient): Promise<{ table: TableId; name: string }[]> {
  if (client.missingDatabase) return [];
  const rows = await client.query<Owned & { name: string }>(
    `SELECT schema_name, table_name, table_name AS name FROM ${RELATIONS} WHERE ${IN_FILE}
     UNION ALL SELECT schema_name, table_name, index_name FROM duckdb_indexes() WHERE ${IN_FILE}`,
  );
  return rows.map((row) => ({ table: idOf(row), name: row.name }));
}

function keysOf(constraints: readonly ConstraintRow[], indexRows: readonly IndexRow[]) {
  const ofType = (type: string) =>
    constraints
      .filter((row) => row.type === type)
      .map(({ name, sql, columns }) => ({ name, sql, columns: JSON.parse(columns) as string[] }));
  const uniques = ofType("UNIQUE");
  const indexes: Index[] = uniques.map(({ name, columns }) => ({ name, columns, unique: true }));
  const expressionIndexes: TableDetails["expressionIndexes"] = [];
  for (const { name, is_unique, sql } of indexRows) {
    const unique = is_unique === "true";
    const columns = indexedColumns(sql);
    if (columns) indexes.push({ name, columns, unique });
    else expressionIndexes.push({ name, unique, keys: indexKeys(sql) });
  }
  return {
    primaryKey: ofType("PRIMARY KEY")[0]?.columns,
    uniques,
    indexes,
    expressionIndexes,
    checks: ofType("CHECK"),
  };
}

async function describeTables(client: DuckdbClient, ids: readonly TableId[]): Promise<TableSchema[]> {
  const relationsOf = await byTable<RelationRow>(client, ids, "kind, comment, sql", RELATIONS);
  const relations = ids.flatMap(relationsOf);
  if (relations.length === 0) return [];
  const columnsOf = await byTable<ColumnRow>(
    client,
    ids,
    `column_name AS name, data_type AS type, is_nullable AS nullable, column_default AS default_sql,
     is_generated AS generated, comment`,
    "duckdb_columns()",
    "ORDER BY column_index",
  );
  const constraintsOf = await byTable<ConstraintRow>(
    client,
    ids,
    "constraint_name AS name, constraint_type AS type, constraint_text AS sql, to_json(constraint_column_names) AS columns",
    "duckdb_constraints()",
  );
  const indexesOf = await byTable<IndexRow>(client, ids, "index_name AS name, is_unique, sql", "duckdb_indexes()");
  const triggersOf = await byTable<{ name: string }>(client, ids, "trigger_name AS name", "duckdb_triggers()");
  const links = await foreignKeys(client);

  return relations.map((relation) => {
    const id = idOf(relation);
    const isThis = (other: TableId) => tableKey(other) === tableKey(id);
    const collations = collationsIn(relation.sql);
    const { primaryKey, uniques, indexes, expressionIndexes, checks } = keysOf(constraintsOf(id), indexesOf(id));
    const details: TableDetails = {
      checks,
      uniqueConstraints: uniques.map(({ name }) => name),
      expressionIndexes,
      referenced: links.some((key) => isThis(key.references)),
    };
    return {
      id,
      columns: columnsOf(id).map((row) => columnOf(row, collations.get(row.name))),
      primaryKey,
      indexes,
      foreignKeys: links.filter((key) => isThis(key.table)),
      comment: relation.comment ?? undefined,
      extras: [...checks.map(({ name }) => `check ${name}`), ...expressionIndexes.map(({ name }) => `index ${name}`)],
      triggers: triggersOf(id).map(({ name }) => name),
      options: { kind: relation.kind, details: JSON.stringify(details) },
    };
  });
}

export const catalog: SqlCatalog<DuckdbClient> = {
  describesFully: true,
  async listTables(client) {
    const rows = await client.query<RelationRow>(
      `SELECT schema_name, table_name, kind FROM ${RELATIONS} WHERE ${IN_FILE} ORDER BY ALL`,
    );
    return rows.map((row) => ({ id: idOf(row), kind: row.kind }));
  },

  describeTables,

  async tablesNamed(client, ids) {
    const tablesOf = await byTable(client, ids, "1", "duckdb_tables()");
    return ids.flatMap(tablesOf).map((row) => row.table_name);
  },

  async describeQuery(client, sql) {
    const rows = await client.query<Record<"column_name" | "column_type", string>>(`DESCRIBE SELECT * FROM (${sql})`);
    // A bare NULL has a type that no column can have.
    const typeOf = (name: string) => (name === '"NULL"' ? "VARCHAR" : name);
    return rows.map((row) => columnOf({ name: row.column_name, type: typeOf(row.column_type), nullable: "true" }));
  },

  async estimate(client, ids) {
    const tablesOf = await byTable<RelationRow>(client, ids, "estimated_size AS size", "duckdb_tables()");
    return ids.map((id) => tablesOf(id).map(({ size }) => ({ rows: Number(size) }))[0]);
  },
};
