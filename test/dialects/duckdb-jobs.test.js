import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import duckdb from "@tableferry/duckdb";
import { expect, onTestFinished, test } from "vitest";
import { renameIn } from "../../dialects/duckdb/dist/catalog/printed-statements.js";
import { checkFile } from "../../dialects/duckdb/dist/file.js";
import { database, scratchFolder, testEach, testOn } from "../support/databases.js";
import { openDuckdb } from "../support/duckdb.js";
import { catchUp, expectEqual, soon, startFollowing } from "../support/following.js";
import { command, copy, failure, killAt, plan, readRows } from "../support/jobs.js";
import { chinook, expectSameRows, hasSamples } from "../support/samples.js";

/** The command doesn't come with the dialect. */
const DIALECT = ["--dialect", fileURLToPath(new URL("../../dialects/duckdb/dist/index.js", import.meta.url))];

testOn("postgres").skipIf(!hasSamples)("Chinook goes in and out, without its foreign keys", async () => {
  const source = await chinook("postgres");
  const duck = await database("duckdb");
  const back = await database("postgres");
  const options = { source: { splitSize: 4000 } };

  const result = await copy(source, duck, options);
  expect(JSON.stringify(result)).toContain(
    "foreign key album_artist_id_fkey, because the target can't add one to a table",
  );
  expect(await expectSameRows(source, duck, await source.tables())).toBe(15_607);
  expect(await duck.primaryKey("playlist_track")).toEqual(["playlist_id", "track_id"]);
  expect(await duck.indexes("album")).toEqual(["album_artist_id_idx"]);

  expect((await copy(duck, back, options)).snapshot).toBe("held");
  expect(await expectSameRows(source, back, await source.tables())).toBe(15_607);
});

test("a copy that is killed resumes with each row once", async () => {
  const source = await database(
    "duckdb",
    "CREATE TABLE t AS SELECT i AS id, md5(i::VARCHAR) AS v FROM range(6000) r(i); ALTER TABLE t ADD PRIMARY KEY (id)",
  );
  const target = await database("duckdb");
  await source.close();
  await killAt(
    ["copy", source.url, target.url, "--split-size", "1000", "--parallelism", "1", ...DIALECT],
    "after-split",
    2,
  );
  expect(await target.count("t")).toBe(2000);

  const { tables } = await copy(source, target, { source: { splitSize: 1000 } });
  expect(tables).toMatchObject([{ resumedRows: 2000 }]);
  await expectEqual(source, target, ["t"]);
  expect(await target.primaryKey("t")).toEqual(["id"]);
  expect(await target.tables()).toEqual(["t"]);
});

testOn("postgres")("it follows PostgreSQL's rows and schema changes", async () => {
  const source = await database(
    "postgres",
    `CREATE TABLE p (id int PRIMARY KEY, code text UNIQUE, price numeric(8,2));
     CREATE TABLE c (id int PRIMARY KEY, p int REFERENCES p ON DELETE CASCADE ON UPDATE CASCADE, note text);
     CREATE TABLE loose (a text, d date); ALTER TABLE loose REPLICA IDENTITY FULL;
     INSERT INTO p VALUES (1, 'a', 1.5), (2, 'b', NULL), (3, 'c', 3);
     INSERT INTO c VALUES (1, 1, 'x'), (2, 2, 'y'), (3, 3, 'z');
     INSERT INTO loose VALUES ('twin', '2020-01-01'), ('twin', '2020-01-01')`,
  );
  const target = await database("duckdb");
  const tables = ["p", "c", "loose"];
  const options = { schemaChanges: "evolve" };

  const { stop } = await startFollowing(source, target, options);
  await source.query(`
    UPDATE p SET code = 'swap' WHERE id = 1; UPDATE p SET code = 'a' WHERE id = 2; UPDATE p SET code = 'b' WHERE id = 1;
    UPDATE p SET id = 20 WHERE id = 2; DELETE FROM p WHERE id = 3; INSERT INTO p VALUES (3, 'größe', -0.01);
    DELETE FROM loose WHERE ctid = (SELECT min(ctid) FROM loose); INSERT INTO loose VALUES (NULL, 'infinity')`);
  await soon(() => expectEqual(source, target, tables));
  await stop();
  await target.query("CREATE UNIQUE INDEX any_case ON p (upper(code))");

  await source.query(`
    ALTER TABLE p ADD stock int NOT NULL DEFAULT 7; INSERT INTO p VALUES (4, 'd', 4, 8);
    ALTER TABLE p ALTER price TYPE numeric(30,2); INSERT INTO p VALUES (6, 'e', 9007199254740993.01, 9);
    ALTER TABLE p RENAME code TO label; UPDATE p SET label = 'f' WHERE id = 4;
    ALTER TABLE c DROP note; INSERT INTO c VALUES (4, 4);
    TRUNCATE loose; INSERT INTO loose VALUES ('new', NULL)`);
  const { warnings } = await catchUp(source, target, options);
  expect(warnings.filter((warning) => /^(Copying|Skipped)/.test(warning))).toEqual([]);
  await expectEqual(source, target, tables);
  expect(await target.primaryKey("p")).toEqual(["id"]);
  await expect(target.query("INSERT INTO p VALUES (5, 'f', 0, 0)")).rejects.toThrow(/Duplicate key "label: f"/);
  await expect(target.query("INSERT INTO p VALUES (5, 'F', 0, 0)")).rejects.toThrow(/Duplicate key "upper/);
});

const FAMILY = `CREATE TABLE p (id int PRIMARY KEY, name varchar(9));
  CREATE TABLE c (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE);
  CREATE TABLE g (id int PRIMARY KEY, c int, FOREIGN KEY (c) REFERENCES c (id) ON DELETE SET NULL);
  INSERT INTO p VALUES (1, 'a'), (2, 'b'), (3, 'c');
  INSERT INTO c VALUES (10, 1), (20, 2), (30, 3);
  INSERT INTO g VALUES (100, 10), (300, 30)`;

testEach(["mysql", "mariadb"], "it repeats the cascades that the log leaves out", async (engine) => {
  const source = await database(engine, FAMILY);
  const target = await database("duckdb");
  await catchUp(source, target);
  await source.query("DELETE FROM p WHERE id = 1; UPDATE p SET id = 22 WHERE id = 2; COMMIT");
  const { warnings } = await catchUp(source, target);

  expect(warnings).toEqual([]);
  expect(await target.column("SELECT id FROM p ORDER BY id")).toEqual(["3", "22"]);
  expect(await target.column("SELECT id || '>' || p FROM c ORDER BY id")).toEqual(["20>22", "30>3"]);
  expect(await target.column("SELECT c FROM g ORDER BY id")).toEqual([null, "30"]);
});

testOn("mysql")("a target's own foreign keys stay in force, and a change that they refuse stops the job", async () => {
  const source = await database("mysql", FAMILY);
  const target = await database(
    "duckdb",
    "CREATE TABLE p (id INTEGER PRIMARY KEY, name VARCHAR); CREATE TABLE c (id INTEGER PRIMARY KEY, p INTEGER REFERENCES p (id))",
  );
  const options = { mode: "append", source: { tables: ["c", "p"] } };
  await catchUp(source, target, options);
  await source.query(
    "UPDATE p SET name = 'new' WHERE id = 1; INSERT INTO p VALUES (4, 'd'); INSERT INTO c VALUES (40, 4); COMMIT",
  );
  const { warnings } = await catchUp(source, target, options);
  expect(warnings).toContainEqual(expect.stringMatching(/^Foreign keys that refer to \S*p stay in force/));
  await expectEqual(source, target, ["p", "c"]);

  await source.query("DELETE FROM p WHERE id = 2; COMMIT");
  expect((await failure(catchUp(source, target, options))).code).toBe("CONSTRAINT_VIOLATION");
  expect([await target.count("p"), await target.count("c")]).toEqual([4, 4]);
});

test("a large load leaves a program's threads as they were, even if it fails", async () => {
  const source = await database("duckdb", "CHECKPOINT");
  const target = await database("duckdb", "SET GLOBAL threads = 3");
  const threads = () => target.value("SELECT current_setting('threads')");
  const query = `SELECT CASE WHEN i < 199999 THEN md5(i::VARCHAR) ELSE 'last' END AS v FROM range(200000) r(i)`;

  await copy(source, target, { source: { query }, into: "t" });
  expect([await target.count("t"), await threads()]).toEqual([200_000, "3"]);

  await target.query("CREATE TABLE u (v VARCHAR NOT NULL CHECK (v <> 'last'))");
  await failure(copy(source, target, { source: { query }, into: "u", mode: "append" }));
  expect([await target.count("u"), await threads()]).toEqual([0, "3"]);
});

test("a table that is rebuilt to widen a column keeps all that it had", async () => {
  const source = await database(
    "duckdb",
    "CREATE TABLE t (id INTEGER NOT NULL, code VARCHAR, n BIGINT); INSERT INTO t VALUES (2, 'B', 9007199254740993)",
  );
  const target = await database(
    "duckdb",
    `CREATE TABLE t (id INTEGER PRIMARY KEY, code VARCHAR COLLATE nocase UNIQUE, n INTEGER, CHECK (id > 0),
       twice INTEGER AS (id * 2), note VARCHAR DEFAULT 'a' || 'b');
     CREATE INDEX plain ON t (n); CREATE INDEX computed ON t ((n + 1)); COMMENT ON COLUMN t.n IS 'it''s';
     INSERT INTO t VALUES (1, 'a', 1, 'old')`,
  );
  await copy(source, target, { mode: "append", expand: "expand" });

  expect(await target.rows("t")).toEqual([
    ["1", "a", "1", "2", "old"],
    ["2", "B", "9007199254740993", "4", "ab"],
  ]);
  expect(await target.value("SELECT id FROM t WHERE code = 'b'")).toBe("2");
  expect(await target.primaryKey("t")).toEqual(["id"]);
  expect(await target.indexes("t")).toEqual(["computed", "plain"]);
  expect(await target.column("SELECT comment FROM duckdb_columns() WHERE comment NOTNULL")).toEqual(["it's"]);
  await expect(target.query("INSERT INTO t VALUES (0, 'c', 1, '')")).rejects.toThrow(/CHECK constraint/);
  await expect(target.query("INSERT INTO t VALUES (3, 'a', 1, '')")).rejects.toThrow(/Duplicate key "code: a"/);
});

test("an upsert tells keys apart that a collation takes for equal", async () => {
  const create = "CREATE TABLE t (k VARCHAR COLLATE nocase PRIMARY KEY, v INTEGER)";
  const source = await database("duckdb", `${create}; INSERT INTO t VALUES ('A', 2), ('b', 3)`);
  const target = await database("duckdb", `${create}; INSERT INTO t VALUES ('a', 1), ('b', 1)`);
  await copy(source, target, { mode: "upsert" });
  expect(await target.column("SELECT k || v FROM t ORDER BY v")).toEqual(["a1", "A2", "b3"]);
});

test("a column gets the type that is chosen for it, under DuckDB's name for that", async () => {
  const source = await database("sqlite", "CREATE TABLE t (v JSON); INSERT INTO t VALUES ('[1, null]')");
  const target = await database("duckdb");
  await copy(source, target, { types: { "t.v": "int[]" } });
  expect((await target.columns("t")).v.type).toBe("integer[]");
  expect(await target.rows("t")).toEqual([["[1, NULL]"]]);
});

test("tables that have foreign keys are replaced together", async () => {
  const create = "CREATE TABLE a (id INTEGER PRIMARY KEY); CREATE TABLE b (id INTEGER REFERENCES a (id))";
  const holding = (id) => database("duckdb", `${create}; INSERT INTO a VALUES (${id}); INSERT INTO b VALUES (${id})`);
  const source = await holding(2);
  const target = await holding(1);
  await copy(source, target, { mode: "replace" });
  await expectEqual(source, target, ["a", "b"]);
});

test("a snapshot is refused if somebody commits between the starts of its readers", async () => {
  const source = await database("duckdb", "CREATE TABLE t (n INTEGER)");
  const connect = async () => {
    const connection = await duckdb.openSource(source, { signal: new AbortController().signal, warn() {} });
    onTestFinished(() => connection.close());
    return connection.snapshot;
  };
  const [opener, first, second] = await Promise.all([connect(), connect(), connect()]);
  const { token, seal } = await opener.open([], 2);
  await first.join(token);
  await source.query("INSERT INTO t VALUES (1)");
  await second.join(token);
  await expect(seal()).rejects.toMatchObject({ code: "NO_SNAPSHOT" });
});

test("a byte order mark stays in a name, and in the bound of a split", async () => {
  const source = await database(
    "duckdb",
    `CREATE TABLE t ("\ufeffk" VARCHAR PRIMARY KEY); INSERT INTO t VALUES ('a'), ('m'), ('z'), ('\ufeffb'), ('\ufeffc')`,
  );
  const rows = await readRows(source, { splitSize: 1 });
  expect(rows.map((row) => row["\ufeffk"]).sort()).toEqual(["a", "m", "z", "\ufeffb", "\ufeffc"]);
});

test.each(["test", "temp"])("a schema that is named like the catalog %s is read and written", async (schema) => {
  const table = `test.${schema}.t`;
  const source = await database(
    "duckdb",
    `CREATE SCHEMA test.${schema}; CREATE TABLE ${table} (id INTEGER PRIMARY KEY, n INTEGER);
     CREATE INDEX by_n ON ${table} (n); COMMENT ON COLUMN ${table}.n IS 'it'; INSERT INTO ${table} VALUES (1, 7)`,
  );
  const target = await database("duckdb");
  const options = { source: { tables: [`${schema}.t`] } };
  for (const mode of [undefined, "replace", "truncate"]) await copy(source, target, { ...options, mode });
  await target.query(`CREATE INDEX computed ON ${table} ((n + 1))`);

  await source.query(
    `DROP INDEX test.${schema}.by_n; ALTER TABLE ${table} ALTER n TYPE BIGINT; UPDATE ${table} SET n = 1e10`,
  );
  await copy(source, target, { ...options, mode: "upsert", expand: "expand" });
  expect(await target.query(`SELECT * FROM ${table}`)).toEqual([["1", "10000000000"]]);
  expect(await target.column("SELECT index_name FROM duckdb_indexes() ORDER BY 1")).toEqual(["by_n", "computed"]);
});

test("a query that fails after its first rows fails the read", async () => {
  const query = "SELECT CASE WHEN i < 299999 THEN '' ELSE error('late') END AS v FROM range(300000) r(i)";
  const source = await database("duckdb", "SET GLOBAL threads = 1");
  const error = await failure(copy(source, await database("duckdb"), { source: { query }, into: "t" }));
  expect(error.message).toContain("late");
});

test("a file that is missing, of another kind, or open in another process is refused with the reason", async () => {
  const source = await database("duckdb", "CREATE TABLE t AS SELECT 1 AS n");
  const missing = join(scratchFolder(), "missing.duckdb");
  expect((await failure(readRows({ url: `duckdb:${missing}` }))).code).toBe("DATABASE_NOT_FOUND");
  await plan(source, { url: `duckdb:${missing}` });
  expect(existsSync(missing)).toBe(false);

  const csv = join(scratchFolder(), "rows.csv");
  writeFileSync(csv, "a,b\n1,2\n");
  expect((await failure(copy(source, { url: `duckdb:${csv}` }))).message).toContain("it isn't a DuckDB file");

  const { stderr } = await command(["tables", source.url, ...DIALECT]);
  expect(stderr).toContain("Only one process can have a DuckDB file open");
});

test("a URL can ask for a read-only file, and for DuckDB's settings", async () => {
  const source = await database("duckdb", "CREATE TABLE t AS SELECT 1 AS n");
  await source.close();
  const url = `${source.url}?access_mode=read_only&memory_limit=100MiB`;
  const query = "SELECT current_setting('access_mode') AS mode, current_setting('memory_limit') AS memory";
  expect(await readRows({ url }, { query })).toEqual([{ mode: "read_only", memory: "100.0 MiB" }]);
});

// It stops short of the driver, which would go to the network if the check let the file through.
test("a SQLite file is refused before DuckDB opens it", async () => {
  const { url } = await database("sqlite", "CREATE TABLE t (n INTEGER)");
  const path = url.replace(/^sqlite:/, "");
  await expect(checkFile({ path }, "source", `duckdb:${path}`)).rejects.toMatchObject({
    code: "CONNECTION_FAILED",
    message: expect.stringContaining("it is a SQLite file"),
    hint: `Write its URL as sqlite:${path}.`,
  });
});

test("a job installs no extensions, keeps the file's lock, and lets a program join later", async () => {
  const source = await database("duckdb", "CREATE TABLE t AS SELECT 1 AS n");
  await readRows(source);
  const later = openDuckdb(source.path);
  onTestFinished(() => later.close());
  expect(await later.query("SELECT current_setting('autoinstall_known_extensions')")).toEqual([["false"]]);
  const { stderr } = await command(["tables", source.url, ...DIALECT]);
  expect(stderr).toContain("Only one process can have a DuckDB file open");
});

test.each([
  ["memory_limit", "lots", "1GB"],
  ["threads", "many", "whole number"],
])("a URL's %s=%s is refused by name", async (name, value, hint) => {
  const source = await database("duckdb", "CREATE TABLE t (n INTEGER)");
  expect(await failure(readRows({ url: `${source.url}?${name}=${value}` }))).toMatchObject({
    code: "INVALID_URL",
    message: `the URL parameter ${name} can't be "${value}"`,
    hint: expect.stringContaining(hint),
  });
});

test("a schema that is named like an attached database is read and written", async () => {
  const attach = "ATTACH ':memory:' AS sales";
  const source = await database("duckdb", `CREATE SCHEMA sales; CREATE TABLE sales.t AS SELECT 1 AS n; ${attach}`);
  const target = await database("duckdb", attach);
  await copy(source, target, { source: { tables: ["sales.t"] } });
  expect(await target.query("SELECT n FROM test.sales.t")).toEqual([["1"]]);
});

test("an index's types, fields and collations aren't taken for a column of the same name", () => {
  const others = 'CAST(ts AS DATE), (s)."date", v COLLATE date';
  expect(renameIn(`(${others}, date + 1)`, ["date", "day"])).toBe(`(${others}, "day" + 1)`);
});

testOn("postgres")("full definitions aren't suggested for what they wouldn't carry", async () => {
  const duck = await database("duckdb", "CREATE TABLE t (n UINTEGER)");
  const server = await database("postgres", "CREATE TABLE c (n integer CHECK (n > 0))");
  const reasons = async (source, target) => {
    const { tables } = await plan(source, target);
    return tables.flatMap(({ leftBehindItems = [] }) => leftBehindItems.map(({ reason }) => reason));
  };
  expect(await reasons(duck, server)).toEqual(["nothing is translated from this source into postgres"]);
  expect(await reasons(server, duck)).toEqual(["nothing is translated from this source into duckdb"]);
});
