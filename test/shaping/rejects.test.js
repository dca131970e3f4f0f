import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { database, scratchFolder, series, testEach, testOn } from "../support/databases.js";
import { openDuckdb } from "../support/duckdb.js";
import { catchUp } from "../support/following.js";
import { command, copy, crashing, failure, verify } from "../support/jobs.js";

const SKIP = { onBadValue: "skip" };
const rejects = (db) => db.query("SELECT row_key, column_name FROM _tableferry_rejects ORDER BY row_key");
const withZeroDates = (rows, every) =>
  database(
    "mariadb",
    `SET sql_mode = ''; CREATE TABLE t (id int PRIMARY KEY, day date NOT NULL);
     INSERT INTO t SELECT n, IF(n % ${every} = 0, '0000-00-00', '2024-01-02') FROM ${series(rows)}`,
  );
/** Every tenth row has a number that the computed column can't hold. */
const OVERFLOWING = ["--set", "t.small=CAST(id + CASE WHEN id % 10 = 0 THEN 40000 ELSE 0 END AS smallint)"];

testOn("mariadb", "postgres")("two zero dates among 1,000 rows leave 998, and are on record", async () => {
  const source = await withZeroDates(1000, 500);
  const target = await database("postgres");
  const args = ["copy", source.url, target.url, "--on-bad-value", "skip"];
  const { status, stderr } = await command([...args, "--verify"]);
  expect(stderr).toMatch(/Rejected, and kept in the target's _tableferry_rejects:\n {2}\S+t: 2 rows/);
  expect(stderr).toMatch(/Verified, with no differences apart from 2 rejected rows/);
  expect(status).toBe(0);
  expect(await target.count("t")).toBe(998);
  expect((await target.columns("t")).day.nullable).toBe(false);
  const [row] = await target.query(
    "SELECT target_table, reason, row_data FROM _tableferry_rejects WHERE row_key = '{\"id\":500}'",
  );
  expect(row).toEqual(["public.t", expect.stringMatching(/^the value "0000-00-00" /), '{"id":500,"day":"0000-00-00"}']);
  expect((await verify(source, target, SKIP)).tables).toMatchObject([{ status: "same", rejected: 2, missing: 0 }]);

  await source.query("UPDATE t SET day = '2020-01-01' WHERE id = 500");
  for (const mode of ["replace", "truncate", "upsert"]) {
    expect((await command([...args, "--mode", mode, "--strict"])).status).toBe(4);
    expect(await rejects(target)).toEqual([['{"id":1000}', "day"]]);
  }
});

testOn("mariadb", "postgres")(
  "past the limit the table fails, in one split or over many, until the limit is raised",
  async () => {
    const source = await withZeroDates(100, 10);
    for (const splitSize of [10, 1000]) {
      const target = await database("postgres");
      const options = { ...SKIP, source: { splitSize } };
      expect((await failure(copy(source, target, { ...options, maxRejects: 4 }))).message).toMatch(
        /more than 4 rows were rejected/,
      );
      expect((await copy(source, target, { ...options, maxRejects: 10 })).tables).toMatchObject([
        { rows: 90, rejected: 10 },
      ]);
      expect(await target.count("_tableferry_rejects")).toBe(10);
    }
  },
);

testEach(
  ["postgres", "mariadb", "sqlite", "duckdb"],
  "after kills each rejected row is there once, and no row is lost",
  async (engine) => {
    const source = await database(
      "sqlite",
      `CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT n FROM ${series(400)}`,
    );
    const own = engine === "duckdb" ? { url: `duckdb:${join(scratchFolder(), "t.duckdb")}` } : await database(engine);
    const dialect =
      engine === "duckdb"
        ? ["--dialect", new URL("../../dialects/duckdb/dist/index.js", import.meta.url).pathname]
        : [];
    const args = [
      "copy",
      source.url,
      own.url,
      ...dialect,
      ...OVERFLOWING,
      "--on-bad-value",
      "skip",
      "--split-size",
      "25",
    ];
    for (const name of ["before-commit", "after-commit", "after-batch"]) {
      const { killedAt, stderr } = await crashing([...args, "--parallelism", "1"], {
        CRASH_NAME: name,
        CRASH_NUMBER: 2,
        CRASH_DELAY: "none",
      });
      expect(killedAt, stderr).toBe(name);
    }
    const { stdout, stderr } = await command([...args, "--json"]);
    expect(JSON.parse(stdout).tables, stderr).toMatchObject([{ rows: 360, rejected: 40 }]);
    const target = engine === "duckdb" ? openDuckdb(own.url.slice("duckdb:".length)) : own;
    const rejected = (await target.query("SELECT row_key FROM _tableferry_rejects")).map(([key]) => JSON.parse(key).id);
    const ids = [...rejected, ...(await target.query("SELECT id FROM t")).map(Number)];
    if (engine === "duckdb") await target.close();
    expect(ids.sort((a, b) => a - b)).toEqual(Array.from({ length: 400 }, (_, at) => at + 1));
  },
);

test("a folder gets the rejected rows as a file, and a single file is refused", async () => {
  const source = await database(
    "sqlite",
    `CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT n FROM ${series(20)}`,
  );
  const folder = scratchFolder();
  const args = (path) => [
    "copy",
    source.url,
    `file:${path}`,
    "--format",
    "csv",
    ...OVERFLOWING,
    "--on-bad-value",
    "skip",
  ];
  const rejectsFolder = join(folder, "_tableferry_rejects_t");
  for (const more of [["--verify"], ["--mode", "replace"]]) {
    const { status, stderr } = await command([...args(folder), ...more]);
    expect(status, stderr).toBe(0);
    const parts = readdirSync(rejectsFolder).filter((name) => name.endsWith(".csv"));
    const lines = parts.flatMap((name) => readFileSync(join(rejectsFolder, name), "utf8").trim().split("\n").slice(1));
    expect(lines).toEqual([expect.stringContaining('""id"":10'), expect.stringContaining('""id"":20')]);
  }
  expect((await command(args(join(scratchFolder(), "one.csv")))).stderr).toMatch(/is one file, and has no room/);
});

testOn("mariadb", "postgres")(
  "while following, the rejects hold each row's latest version for as long as it is bad",
  async () => {
    const source = await withZeroDates(4, 2);
    await source.query(
      "CREATE TABLE bare (day date); INSERT INTO bare VALUES ('0000-00-00'), ('0000-00-00'), ('2020-01-01')",
    );
    const target = await database("postgres");
    const follow = () => catchUp(source, target, { ...SKIP, schemaChanges: "evolve", job: { verify: true } });
    await follow();
    await source.query(`
    UPDATE t SET day = '2021-01-01' WHERE id = 2; UPDATE t SET day = '0000-00-00' WHERE id = 1;
    UPDATE t SET id = 40 WHERE id = 4; INSERT INTO t VALUES (5, '0000-00-00'), (6, '0000-00-00'); DELETE FROM t WHERE id = 6;
    UPDATE bare SET day = '2022-01-01' WHERE day < '1000-01-01' LIMIT 1`);
    const { tables } = await follow();
    expect(tables.map(({ rejected }) => rejected).sort()).toEqual([1, 3]);
    expect(await target.column("SELECT id FROM t ORDER BY id")).toEqual(["2", "3"]);
    expect((await rejects(target)).map(([key]) => key)).toEqual(['{"id":1}', '{"id":40}', '{"id":5}', null]);

    await source.query("UPDATE t SET id = 41, day = '2023-01-01' WHERE id = 40; TRUNCATE bare");
    await follow();
    expect(await target.column("SELECT id FROM t ORDER BY id")).toEqual(["2", "3", "41"]);
    expect(await target.count("_tableferry_rejects")).toBe(2);
  },
);

testOn("mariadb", "postgres")(
  "a followed job that a bad value has stopped goes on with skip, and copies nothing again",
  async () => {
    const source = await withZeroDates(1, 2);
    const target = await database("postgres");
    await catchUp(source, target);
    await source.query("INSERT INTO t VALUES (2, '0000-00-00'), (3, '2020-01-01')");
    expect((await failure(catchUp(source, target))).hint).toMatch(/"skip"` sets such rows aside/);
    expect((await catchUp(source, target, SKIP)).tables).toMatchObject([{ rows: 0, rejected: 1 }]);
    expect(await target.column("SELECT id FROM t ORDER BY id")).toEqual(["1", "3"]);
  },
);
