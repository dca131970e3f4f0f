import {
  type ForeignKey,
  groupBy,
  type KeyRow,
  keysFromRows,
  type SqlCatalog,
  type TableId,
  type TableSchema,
  tableKey,
} from "@tableferry/sdk";
import { correctDefaults } from "./catalog/defaults.js";
import { actionsIn, createStatement, hiddenColumns } from "./catalog/grants.js";
import { describeQuery } from "./catalog/query-columns.js";
import type { MysqlClient } from "./client.js";
import { type ColumnRow, toColumn } from "./columns.js";
import { quote } from "./syntax.js";
import { denies, lacksOnDatabase } from "./target/rights.js";

/** The columns that name a catalog row's table. */
interface OfTable {
  db: string;
  tbl: string;
}
const idOf = (row: OfTable): TableId => ({ database: row.db, name: row.tbl });
const keyOf = (row: OfTable) => tableKey(idOf(row));

export function oneOf(column: string, values: readonly (string | undefined)[]): string {
  if (values.length === 0) return "FALSE";
  const names = [...new Set(values)].map((value) => value ?? "");
  const folded = [...new Set(names.map((name) => name.toLowerCase()))];
  // MariaDB treats names that differ only by case as one, and then looks for a file of exactly that name.
  if (folded.length < names.length) return oneOf(`LOWER(${column})`, folded);
  const literals = names.map(quote.literal);
  return literals.length === 1 ? `${column} = ${literals[0]}` : `${column} IN (${literals.join(", ")})`;
}

/** Reads a catalog view for these tables, grouped by table. It ignores case, so it may return other tables too. */
export async function rowsByTable<Row>(
  client: MysqlClient,
  ids: readonly TableId[],
  columns: string,
  view: string,
  [db, tbl] = ["table_schema", "table_name"],
): Promise<Map<string, (Row & OfTable)[]>> {
  const wanted = `${oneOf(
    db,
    ids.map((id) => id.database),
  )} AND ${oneOf(
    tbl,
    ids.map((id) => id.name),
  )}`;
  const sql = `SELECT ${db} AS db, ${tbl} AS tbl, ${columns} FROM information_schema.${view} WHERE ${wanted}`;
  return groupBy(await client.query<Row & OfTable>(sql), keyOf);
}

type Positioned = { name: string; position: string };
const byPosition = (a: Positioned, b: Positioned) => Number(a.position) - Number(b.position);
type IndexRow = Positioned & {
  col: string | null;
  repeats: string;
  prefix: string | null;
  method: string;
  order: string;
};

export const catalog: SqlCatalog<MysqlClient> = {
  async listTables(client, otherDatabases) {
    const { database } = client.location;
    // The name that the user typed may differ by case, and MariaDB would look for a folder of exactly that name.
    const others = otherDatabases.filter((name) => name !== database).map((name) => name.toLowerCase());
    const wanted = others.length > 0 ? ` OR ${oneOf("LOWER(table_schema)", others)}` : "";
    const rows = await client.query<OfTable & { kind: string }>(`
      SELECT table_schema AS db, table_name AS tbl, table_type AS kind FROM information_schema.tables
      WHERE ${oneOf("table_schema", [database])}${wanted} ORDER BY 1, 2`);
    return rows.map((row) => ({ id: idOf(row), kind: /BASE TABLE|VERSIONED/.test(row.kind) ? "table" : "view" }));
  },

  async listDatabases(client) {
    const names = (await client.query<{ Database: string }>("SHOW DATABASES")).map((row) => row.Database);
    return names.filter((name) => !/^(mysql|sys|(information|performance)_schema)$/.test(name));
  },

  async describeTables(client, ids) {
    const { mariadb, version } = client.facts;
    const tables = await rowsByTable<Record<"kind" | "engine" | "comment" | "nextId" | "created", string | null>>(
      client,
      ids,
      "table_type AS kind, engine AS engine, table_comment AS comment, auto_increment AS nextId, create_options AS created",
      "tables",
    );
    if (tables.size === 0) return [];
    const columns = await rowsByTable<ColumnRow & Positioned>(
      client,
      ids,
      `column_name AS name, ordinal_position AS position, column_type AS nativeType, is_nullable AS nullable,
       collation_name AS collation, column_default AS defaultValue, extra AS extra, column_comment AS comment,
       ${mariadb || version < 80_000 ? "NULL" : "srs_id"} AS srid`,
      "columns",
    );
    const indexes = await rowsByTable<IndexRow>(
      client,
      ids,
      "index_name AS name, seq_in_index AS position, column_name AS col, non_unique AS repeats, sub_part AS prefix, index_type AS method, collation AS `order`",
      "statistics",
    );
    const checks = mariadb
      ? await rowsByTable<{ name: string; clause: string }>(
          client,
          ids,
          "constraint_name AS name, check_clause AS clause",
          "check_constraints",
          ["constraint_schema", "table_name"],
        )
      : await rowsByTable<{ name: string; clause: string }>(
          client,
          ids,
          "constraint_name AS name, constraint_type AS clause",
          "table_constraints",
        );
    const triggers = await rowsByTable<{ name: string }>(client, ids, "trigger_name AS name", "triggers", [
      "event_object_schema",
      "event_object_table",
    ]);
    const keys = await foreignKeys(
      client,
      oneOf(
        "table_schema",
        ids.map((id) => id.database),
      ),
    );
    const keysByTable = groupBy(keys, (key) => tableKey(key.table));

    const schemas = [...tables.values()].flat().map((table): TableSchema => {
      const key = keyOf(table);
      const ownChecks = (checks.get(key) ?? []).filter((check) => mariadb || check.clause === "CHECK");
      // MariaDB's JSON is a LONGTEXT with this check. Its quotes depend on the session's `sql_mode`.
      const bare = (sql: string) => sql.replace(/["`]/g, "");
      const jsonCheck = (name: string) => ownChecks.find((check) => bare(check.clause) === bare(`json_valid(${name})`));
      const described = (columns.get(key) ?? []).sort(byPosition).map((row) => {
        const json = row.nativeType === "longtext" && jsonCheck(row.name);
        const column = toColumn(json ? { ...row, nativeType: "json" } : row, table.nextId ?? undefined, client.facts);
        return json ? { ...column, collation: undefined } : column;
      });
      const jsonChecks = described
        .filter((column) => column.type.kind === "json")
        .map((column) => jsonCheck(column.name));
      const { extras, ...keyed } = keysFromRows(idOf(table), indexes.get(key)?.sort(byPosition).map(toKeyRow));
      const keyHasPrefix = indexes.get(key)?.some(({ name, prefix }) => name === "PRIMARY" && prefix !== null);
      return {
        id: idOf(table),
        columns: described,
        ...keyed,
        foreignKeys: keysByTable.get(key),
        comment: (table.engine && table.comment) || undefined,
        triggers: triggers.get(key)?.map((trigger) => trigger.name),
        extras: [
          ...extras,
          ...ownChecks.filter((check) => !jsonChecks.includes(check)).map((check) => `check ${check.name}`),
          ...described.filter((column) => column.options?.onUpdate).map((column) => `ON UPDATE of ${column.name}`),
          ...(table.created?.includes("partitioned") ? ["partitioning"] : []),
          ...(table.kind?.includes("VERSIONED") ? ["the history of its rows"] : []),
        ],
        options: { engine: table.engine ?? "", ...(keyHasPrefix && { keyHasPrefix: "true" }) },
      };
    });
    for (const { id, columns: described } of schemas.filter(({ options }) => options?.engine)) {
      // MySQL prints its expressions whole, and DEFAULT() doesn't take them.
      const computed = columns.get(tableKey(id))?.filter(({ extra }) => extra.includes("DEFAULT_GENERATED"));
      const stored = described.filter(({ name }) => !computed?.some((row) => row.name === name));
      await correctDefaults(client, id, stored);
    }
    await noteHidden(client, schemas);
    return schemas;
  },

  async tablesNamed(client, ids) {
    return [...(await rowsByTable(client, ids, "1", "tables")).values()].flat().map((row) => row.tbl);
  },

  describeQuery,

  async inspect(_client, { table, query, options, columns }) {
    if (query === undefined && options?.hidesColumns) throw hiddenColumns(table);
    return [...columns];
  },

  async estimate(client, ids) {
    const sizes = await rowsByTable<{ n: string; bytes: string }>(
      client,
      ids,
      "table_rows AS n, data_length AS bytes",
      "tables",
    );
    return ids.map(
      (id) => sizes.get(tableKey(id))?.map((row) => ({ rows: Number(row.n), bytes: Number(row.bytes) }))[0],
    );
  },
};

/** Notes on each table what the login's rights keep it from seeing. */
async function noteHidden(client: MysqlClient, tables: readonly TableSchema[]): Promise<void> {
  for (const [database, inDatabase] of groupBy(tables, ({ id }) => id.database ?? "")) {
    if (!(await lacksOnDatabase(client, "select", database))) continue;
    for (const table of inDatabase) {
      if (await denies(client, "select", table.id)) table.options = { ...table.options, hidesColumns: "true" };
      else if (table.options?.engine && (await createStatement(client, table.id)) === undefined) {
        const hidden = client.facts.mariadb ? "the actions of any foreign keys" : "any invisible columns";
        table.extras = [...(table.extras ?? []), `${hidden}, which a login with grants on columns can't see`];
        table.options = { ...table.options, columnGrants: "true" };
      }
    }
  }
}

function toKeyRow({ name, col, repeats, prefix, method, order }: IndexRow): KeyRow {
  const kind = repeats === "0" ? "UNIQUE" : "INDEX";
  const partial = col === null || prefix !== null || !/BTREE|HASH/.test(method);
  return {
    name,
    kind: name === "PRIMARY" ? "PRIMARY KEY" : kind,
    column: col ?? "",
    descending: order === "D",
    partial,
  };
}

/**
 * The foreign keys that meet a condition on `key_column_usage`. The server joins catalog views slowly, so they are
 * joined here.
 */
export async function foreignKeys(client: MysqlClient, condition: string): Promise<ForeignKey[]> {
  const parts = await client.query<OfTable & Positioned & Record<"col" | "toDb" | "toTable" | "toColumn", string>>(`
    SELECT table_schema AS db, table_name AS tbl, constraint_name AS name, ordinal_position AS position, column_name AS col,
      referenced_table_schema AS toDb, referenced_table_name AS toTable, referenced_column_name AS toColumn
    FROM information_schema.key_column_usage WHERE ${condition} AND referenced_table_name IS NOT NULL`);
  if (parts.length === 0) return [];
  const rules = await rowsByTable<Record<"name" | "onDelete" | "onUpdate", string>>(
    client,
    parts.map(idOf),
    "constraint_name AS name, delete_rule AS onDelete, update_rule AS onUpdate",
    "referential_constraints",
    ["constraint_schema", "table_name"],
  );
  // MariaDB shows no rules to a login that may only read the table.
  const statements = new Map<string, string | undefined>();
  for (const [key, [part]] of groupBy(parts, keyOf)) {
    if (!rules.has(key)) statements.set(key, await createStatement(client, idOf(part)));
  }
  const action = (rule?: string) => (rule === "NO ACTION" ? undefined : rule);
  return [...groupBy(parts.sort(byPosition), (part) => keyOf(part) + part.name).values()].map((group) => {
    const [first] = group;
    const listed = rules.get(keyOf(first))?.find((each) => each.name === first.name);
    const rule = listed ?? actionsIn(statements.get(keyOf(first)) ?? "", first.name);
    return {
      name: first.name,
      table: idOf(first),
      columns: group.map((part) => part.col),
      references: { database: first.toDb, name: first.toTable },
      referencedColumns: group.map((part) => part.toColumn),
      onDelete: action(rule?.onDelete),
      onUpdate: action(rule?.onUpdate),
    };
  });
}
