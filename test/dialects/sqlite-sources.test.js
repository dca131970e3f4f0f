import { copyFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { database, scratchFolder, series, testEach } from "../support/databases.js";
import { copy, failure, verify } from "../support/jobs.js";

const SEARCH = `
  CREATE VIRTUAL TABLE five USING fts5(body);
  CREATE VIRTUAL TABLE four USING fts4(body);`;

const searchTables = () =>
  database(
    "sqlite",
    `${SEARCH}
     INSERT INTO five (rowid, body) VALUES (7, 'red fox'), (9, 'blue jay');
     INSERT INTO four (docid, body) VALUES (7, 'red fox'), (9, 'blue jay')`,
  );

testEach(["sqlite", "postgres"], "a full-text table's rowids arrive as a key", async (engine) => {
  const source = await searchTables();
  const target = await database(engine);
  const { tables } = await copy(source, target, { source: { splitSize: 1 }, job: { verify: true } });
  expect(tables[0].leftBehind).toEqual([expect.stringContaining("the module fts")]);
  for (const table of ["five", "four"]) {
    expect(await target.primaryKey(table)).toEqual(["rowid"]);
    expect(await target.rows(table)).toEqual([
      ["7", "red fox"],
      ["9", "blue jay"],
    ]);
  }
});

test("a full-text table's rowids arrive in another full-text table, and are verified", async () => {
  const source = await searchTables();
  const target = await database("sqlite", SEARCH);
  await copy(source, target);
  await source.query("UPDATE five SET body = 'red hen' WHERE rowid = 9");
  await copy(source, target, { mode: "upsert" });
  expect(await target.column("SELECT rowid FROM five WHERE five MATCH 'red'")).toEqual(["7", "9"]);
  expect(await target.column("SELECT docid FROM four WHERE four MATCH 'red'")).toEqual(["7"]);
  expect((await verify(source, target)).ok).toBe(true);
  await target.query("UPDATE five SET rowid = 1 WHERE rowid = 7");
  expect((await verify(source, target)).tables[0]).toMatchObject({ missing: 1, extra: 1 });
});

/** Rewrites the stored schema, as if an application with its own collations or modules had made the file. */
function respell({ path }, from, to) {
  const db = new Database(path).unsafeMode();
  db.exec(`PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, '${from}', '${to}')`);
  db.close();
}

test("a virtual table whose module is missing is named, and the rest is copied without it", async () => {
  const source = await database(
    "sqlite",
    "CREATE VIRTUAL TABLE vectors USING fts4(v); CREATE TABLE t (n int); INSERT INTO t VALUES (1)",
  );
  respell(source, "fts4", "vec0");
  const target = await database("sqlite");
  expect(await failure(copy(source, target))).toMatchObject({
    code: "NOT_SUPPORTED",
    message: expect.stringContaining("the virtual table vectors needs the module vec0"),
    hint: expect.stringContaining('`exclude: ["vectors"]`'),
  });
  await copy(source, target, { source: { exclude: ["vectors"] }, job: { verify: true } });
  expect(await target.rows("t")).toEqual([["1"]]);
});

testEach(["sqlite", "postgres"], "columns with the application's own collation are copied", async (engine) => {
  const source = await database(
    "sqlite",
    `CREATE TABLE indexed (id INTEGER PRIMARY KEY, v text COLLATE NOCASE);
     CREATE INDEX by_v ON indexed (v);
     INSERT INTO indexed VALUES (1, 'b'), (2, 'A'), (3, NULL);
     CREATE TABLE keyed (v text COLLATE NOCASE PRIMARY KEY, n int);
     INSERT INTO keyed VALUES ('b', 1), ('A', 2), ('c', 3)`,
  );
  respell(source, "NOCASE", "LOCALIZED");
  const target = await database(engine);
  await copy(source, target, { source: { splitSize: 1 }, job: { verify: true } });
  expect(await target.column("SELECT v FROM indexed ORDER BY id")).toEqual(["b", "A", null]);
  expect(await target.column("SELECT v FROM keyed ORDER BY n")).toEqual(["b", "A", "c"]);
});

test("what can't be read without the application's collation is refused with a way out", async () => {
  const source = await database(
    "sqlite",
    `CREATE TABLE clustered (v text COLLATE NOCASE PRIMARY KEY) WITHOUT ROWID;
     CREATE TABLE t (v text COLLATE NOCASE); INSERT INTO t VALUES ('a')`,
  );
  respell(source, "NOCASE", "LOCALIZED");
  const target = await database("sqlite");
  expect(await failure(copy(source, target))).toMatchObject({
    table: "clustered",
    hint: expect.stringContaining("WITHOUT ROWID"),
  });
  const byQuery = (query) => copy(source, target, { source: { query }, into: "t" });
  expect((await failure(byQuery("SELECT v FROM t"))).hint).toContain("COLLATE BINARY");
  await byQuery("SELECT v COLLATE BINARY AS v FROM t");
  expect(await target.rows("t")).toEqual([["a"]]);
});

test("a target that has no column for the rowids is still loaded and verified, with a warning", async () => {
  const source = await database("sqlite", "CREATE VIRTUAL TABLE docs USING fts5(body); INSERT INTO docs VALUES ('a')");
  const target = await database("sqlite", "CREATE TABLE docs (body)");
  const options = { source: { tables: ["docs"] }, mode: "truncate" };
  expect((await copy(source, target, options)).warnings).toEqual([
    "docs has no column rowid, so docs.rowid isn't copied.",
  ]);
  expect(await target.rows("docs")).toEqual([["a"]]);
  expect((await verify(source, target, options)).ok).toBe(true);
});

/** A database as a writer leaves it that is killed in a large transaction: half written, with its journal. */
async function halfWritten() {
  const live = await database(
    "sqlite",
    "CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT); INSERT INTO t VALUES (0, 'kept')",
  );
  await live.query(`PRAGMA cache_size = 1; BEGIN; INSERT INTO t SELECT n, hex(randomblob(500)) FROM ${series(500)}`);
  const path = join(scratchFolder(), "killed.db");
  for (const suffix of ["", "-journal"]) copyFileSync(live.path + suffix, path + suffix);
  return { url: `sqlite:${path}` };
}

test("a target whose writer was killed is rolled back, and such a source is refused with the way out", async () => {
  const source = await database(
    "sqlite",
    "CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT); INSERT INTO t VALUES (0, 'kept')",
  );
  expect((await verify(source, await halfWritten())).ok).toBe(true);
  expect((await copy(source, await halfWritten(), { mode: "upsert", job: { verify: true } })).ok).toBe(true);
  expect(await failure(copy(await halfWritten(), await database("sqlite")))).toMatchObject({
    code: "CONNECTION_FAILED",
    hint: expect.stringContaining("Open it once with sqlite3"),
  });
});
