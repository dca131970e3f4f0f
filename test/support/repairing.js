// Watches a target through its own driver, to show which rows a repair has written.
import { database, isMysql } from "./databases.js";
import { verify } from "./jobs.js";

export const TARGETS = ["postgres", "mariadb", "mysql", "sqlite", "duckdb", "mssql"];

export const repair = (from, to, options, more) => verify(from, to, options, { repair: true, ...more });

export const sortedRows = async (db, table) =>
  (await db.query(`SELECT * FROM ${table}`)).map((row) => JSON.stringify(row)).sort();

/** The rows of each table, by name. */
export async function contents(db, tables) {
  const all = {};
  for (const table of tables) all[table] = await sortedRows(db, table);
  return all;
}

const literal = (value) => (typeof value === "string" ? `'${value}'` : String(value ?? "NULL"));

export const inserting = (table, rows) =>
  rows.length > 0 ? `INSERT INTO ${table} VALUES ${rows.map((row) => `(${row.map(literal)})`)};` : "";

/** A source, and a target of any engine, with the same tables. */
export async function twins(engine, schema, ours, theirs = ours, from = "postgres") {
  return [await database(from, schema + ours), await database(engine, schema + theirs)];
}

/**
 * Starts watching. The result gives the first column of each row that has been inserted or updated since. PostgreSQL
 * tells by `xmin`, and the others by triggers. DuckDB has neither, and shows only the rows that got a new `rowid`.
 */
export async function watchWrites(db, tables) {
  const { engine } = db;
  const first = {};
  for (const table of tables) [first[table]] = Object.keys(await db.columns(table));
  const each = async (query) => {
    const found = {};
    for (const table of tables) found[table] = (await db.column(await query(table))).sort();
    return found;
  };
  if (engine === "postgres") {
    const since = await db.value("SELECT txid_current() % 4294967296");
    return () => each((table) => `SELECT ${first[table]} FROM ${table} WHERE xmin::text::bigint > ${since}`);
  }
  if (engine === "duckdb") {
    const last = await each((table) => `SELECT coalesce(max(rowid), -1) FROM ${table}`);
    return () => each((table) => `SELECT ${first[table]} FROM ${table} WHERE rowid > ${last[table]}`);
  }
  await db.query("CREATE TABLE writes (name varchar(30), id varchar(30))");
  for (const table of tables) {
    for (const event of ["INSERT", "UPDATE"]) {
      const name = `${table}_${event}`;
      const record = `INSERT INTO writes VALUES ('${table}', NEW.${first[table]})`;
      const body = isMysql(engine) ? record : `BEGIN ${record}; END`;
      await db.query(
        engine === "mssql"
          ? `CREATE TRIGGER ${name} ON ${table} AFTER ${event} AS BEGIN SET NOCOUNT ON;
             INSERT INTO writes SELECT '${table}', ${first[table]} FROM inserted END`
          : `CREATE TRIGGER ${name} AFTER ${event} ON ${table} FOR EACH ROW ${body}`,
      );
    }
  }
  return () => each((table) => `SELECT id FROM writes WHERE name = '${table}'`);
}
