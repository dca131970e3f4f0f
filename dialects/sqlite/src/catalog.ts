import {
  type Column,
  type ForeignKey,
  groupBy,
  isToken,
  type KeyRow,
  keysFromRows,
  parseDefault,
  type SqlCatalog,
  type TableSchema,
  tokenize,
} from "@tableferry/sdk";
import { checkModules, hidesRowid, moduleOf, rowidColumn, virtualExtras } from "./catalog/virtual-tables.js";
import type { SqliteClient } from "./client.js";
import { columnClauses } from "./create-statement.js";
import { inspect } from "./inspect/inspect.js";
import { countRows } from "./splits.js";
import { quote, syntax } from "./syntax.js";
import { declaredHint } from "./types.js";

export interface SchemaObject {
  type: string;
  name: string;
  owner: string;
  sql: string | null;
}

export function schemaObjects(client: SqliteClient): Promise<SchemaObject[]> {
  return client.query("SELECT type, name, tbl_name AS owner, sql FROM sqlite_schema");
}

export const catalog: SqlCatalog<SqliteClient> = {
  async listTables(client) {
    // Shadow tables store a virtual table's data. Like views, they are read only when named.
    const rows = await client.query<{ name: string; type: string }>(
      "SELECT name, type FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY name",
    );
    return rows.map(({ name, type }) => ({
      id: { name },
      kind: type === "table" || type === "virtual" ? "table" : "view",
    }));
  },

  async describeTables(client, ids) {
    const objects = groupBy(await schemaObjects(client), (object) => object.owner.toLowerCase());
    const counters = objects.has("sqlite_sequence") ? await client.query("SELECT name, seq FROM sqlite_sequence") : [];
    await checkModules(
      client,
      ids.flatMap((id) => objects.get(id.name.toLowerCase()) ?? []),
    );
    const tables: TableSchema[] = [];
    for (const id of ids) {
      const own = objects.get(id.name.toLowerCase()) ?? [];
      const table = own.find((object) => object.type === "table" || object.type === "view");
      if (table) tables.push(await describe(client, table, own, counters.find((row) => row.name === table.name)?.seq));
    }
    return tables;
  },

  async describeQuery(client, sql) {
    // The subquery only checks the SQL. The columns come from the bare query, since a subquery would rename duplicates.
    const columns = client.attempt(
      () => client.db.prepare(`SELECT * FROM (${sql})`) && client.db.prepare(sql).columns(),
    );
    return columns.map(({ name, type }) => toColumn(name, type ?? ""));
  },

  async estimate(client, ids) {
    // There are no statistics, and counting a whole table is quick.
    const [{ bytes } = {}] = await client.query(
      "SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size",
    );
    const counts: number[] = [];
    for (const id of ids) {
      const name = quote.literal(id.name);
      const [stored] = await client.query(`SELECT 1 FROM pragma_table_list(${name}) WHERE type = 'table'`);
      counts.push(stored ? await countRows(client, id) : 0);
    }
    const rowBytes = Math.min(
      200,
      Number(bytes) /
        Math.max(
          1,
          counts.reduce((sum, count) => sum + count, 0),
        ),
    );
    return counts.map((rows) => ({ rows, bytes: rows * rowBytes }));
  },

  inspect,
};

function toColumn(name: string, nativeType: string): Column {
  return { name, nativeType, type: declaredHint(nativeType) ?? { kind: "text" }, nullable: true, unchecked: true };
}

type ColumnRow = Record<"name" | "type" | "notnull" | "pk" | "hidden", string> & { dflt_value: string | null };
type IndexRow = Record<"name" | "unique" | "origin" | "partial" | "desc" | "coll", string> & { col: string | null };

async function describe(
  client: SqliteClient,
  table: SchemaObject,
  own: SchemaObject[],
  counter?: string | null,
): Promise<TableSchema> {
  const name = quote.literal(table.name);
  const [{ wr, strict, type: kind } = {}] = await client.query(`SELECT * FROM pragma_table_list(${name})`);
  const rows = await client.query<ColumnRow>(`SELECT * FROM pragma_table_xinfo(${name}) WHERE hidden <> 1`);
  const indexRows = await client.query<IndexRow>(`
    SELECT l.name, l."unique", l.origin, l.partial, x.name AS col, x."desc", x.coll
    FROM pragma_index_list(${name}) l, pragma_index_xinfo(l.name) x WHERE x.key ORDER BY l.name, x.seqno`);
  const statement = kind === "table" ? (table.sql ?? "") : "";
  const clauses = columnClauses(statement);

  const primaryKey = rows
    .filter((row) => row.pk !== "0")
    .sort((a, b) => Number(a.pk) - Number(b.pk))
    .map((row) => row.name);
  // An INTEGER PRIMARY KEY is the rowid itself, and so has no index.
  const isRowid = kind === "table" && primaryKey.length === 1 && !indexRows.some((row) => row.origin === "pk");
  const columns = rows.map((row): Column => {
    // ANY means no affinity only in a STRICT table.
    const column = toColumn(row.name, strict === "1" && /^any$/i.test(row.type) ? "" : row.type);
    const counts = isRowid && row.pk !== "0";
    return {
      ...column,
      nullable: row.notnull === "0" && !counts,
      collation: clauses.get(row.name)?.collation,
      default: row.dflt_value === null ? undefined : parseDefault(asStandard(row.dflt_value), column.type),
      identity: counts ? { next: counter ? String(BigInt(counter) + 1n) : undefined } : undefined,
      generated: row.hidden !== "0",
      options: { inPrimaryKey: row.pk === "0" ? "" : "true" },
    };
  });

  const hiddenKey = hidesRowid(moduleOf(table.sql)) ? rowidName(rows) : undefined;
  if (hiddenKey) {
    columns.unshift(rowidColumn(hiddenKey));
    primaryKey.push(hiddenKey);
  }

  const keyRows = indexRows
    .filter((row) => row.origin !== "pk")
    .map((row) => toKeyRow(row, clauses.get(row.col ?? "")?.collation));
  const keys = keysFromRows({ name: table.name }, keyRows);
  // SQLite keeps the names that it gives to `UNIQUE` constraints for itself.
  const indexes = keys.indexes.map((index) =>
    index.name.startsWith("sqlite_") ? { ...index, name: `${table.name}_${index.columns.join("_")}_key` } : index,
  );
  const extras = [...virtualExtras(table.sql), ...keys.extras];
  if (statement && tokenize(syntax, statement).some((token) => isToken(token, "check"))) extras.push("checks");

  return {
    id: { name: table.name },
    columns,
    primaryKey: primaryKey.length > 0 ? primaryKey : undefined,
    indexes,
    foreignKeys: await foreignKeys(client, table.name),
    triggers: own.filter((object) => object.type === "trigger").map((object) => object.name),
    extras,
    options: {
      kind: kind ?? "",
      rowid: kind === "table" && wr === "0" ? (rowidName(rows) ?? "") : "",
      statement,
      attached: JSON.stringify(own.filter((object) => object !== table).flatMap((object) => object.sql ?? [])),
    },
  };
}

function toKeyRow({ name, unique, col, desc, coll, partial }: IndexRow, collation = "BINARY"): KeyRow {
  const isPlain = partial === "0" && col !== null && coll.toUpperCase() === collation;
  const kind = unique === "1" ? "UNIQUE" : "INDEX";
  return { name, kind, column: col ?? "", descending: desc === "1", partial: !isPlain };
}

/** A name of the rowid that no column has taken. */
export function rowidName(columns: readonly { name: string }[]): string | undefined {
  return ["rowid", "_rowid_", "oid"].find((word) => columns.every(({ name }) => name.toLowerCase() !== word));
}

function asStandard(sql: string): string {
  if (/^datetime\('now'\)$|^CURRENT_TIMESTAMP \|\| '\+00:00'$/i.test(sql)) return "CURRENT_TIMESTAMP";
  // A default in double quotes is a string.
  return /^".*"$/s.test(sql) ? quote.literal(sql.slice(1, -1).replaceAll('""', '"')) : sql;
}

/** The foreign keys of one table, or of all. */
export async function foreignKeys(client: SqliteClient, table?: string): Promise<ForeignKey[]> {
  // `sqlite_schema` has no index, so looking one table up in it would read them all.
  const tables =
    table === undefined
      ? "SELECT name FROM sqlite_schema WHERE type = 'table'"
      : `SELECT ${quote.literal(table)} AS name`;
  // A key may spell its parent in another case, and may leave out the parent's columns.
  const parts = await client.query<
    Record<"child" | "id" | "parent" | "col" | "target" | "on_delete" | "on_update", string>
  >(`
    SELECT t.name AS child, k.id, k."from" AS col, k.on_delete, k.on_update,
      coalesce((SELECT name FROM pragma_table_list(k."table")), k."table") AS parent,
      coalesce((SELECT name FROM pragma_table_xinfo(k."table") WHERE name = k."to" COLLATE NOCASE OR k."to" IS NULL AND pk = k.seq + 1), k."to", '') AS target
    FROM (${tables}) t, pragma_foreign_key_list(t.name) k ORDER BY t.name, k.id DESC, k.seq`);
  const action = (rule: string) => (rule === "NO ACTION" ? undefined : rule);
  return [...groupBy(parts, (part) => `${part.id} ${part.child}`).values()].map((group) => {
    const [first] = group;
    return {
      name: `${first.child}_${group.map((part) => part.col).join("_")}_fkey`,
      table: { name: first.child },
      columns: group.map((part) => part.col),
      references: { name: first.parent },
      referencedColumns: group.map((part) => part.target),
      onDelete: action(first.on_delete),
      onUpdate: action(first.on_update),
    };
  });
}
