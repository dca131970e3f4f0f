import { readFileSync } from "node:fs";
import { createDatabase } from "@tableferry/testkit";
import { findProgram } from "@tableferry/testkit/internal";
import { expect, vi } from "vitest";
import { database, scratchFolder } from "../support/databases.js";
import { catchUp } from "../support/following.js";
import { copy, failure, tryCopy, verify } from "../support/jobs.js";
import { dump, itemsOf, migrate } from "../support/migrating.js";
import { postgresVersion, testVersions } from "../support/postgres-versions.js";

testVersions("PostgreSQL 12 is copied from and to, and following it is refused by version", async () => {
  const old = await postgresVersion(
    12,
    `CREATE TABLE t (id serial PRIMARY KEY, v text COLLATE "POSIX");
     INSERT INTO t (v) SELECT 'v' || n FROM generate_series(1, 100) n;
     CREATE TABLE keyless AS SELECT 1 AS n`,
  );
  const target = await database("postgres");
  await copy(old, target, { source: { splitSize: 30 }, job: { verify: true } });
  expect(await target.query("INSERT INTO t (v) VALUES ('x') RETURNING id, pg_collation_for(v)")).toEqual([
    ["101", '"POSIX"'],
  ]);
  await copy(target, old, { mode: "replace", job: { verify: true } });
  expect(await old.query("SELECT count(*) FROM t")).toEqual([["101"]]);
  expect(await failure(catchUp(old, await database("postgres")))).toMatchObject({
    code: "LOG_UNAVAILABLE",
    message: expect.stringMatching(/PostgreSQL 12.* 13 or later/),
  });
});

testVersions("PostgreSQL 11 is refused by version, at either end", async () => {
  const old = await postgresVersion(11, "CREATE TABLE t (n int)");
  const current = await database("postgres", "CREATE TABLE t (n int)");
  const refusal = { code: "NOT_SUPPORTED", message: expect.stringMatching(/PostgreSQL 11.* 12 or later/) };
  expect(await failure(copy(old, current))).toMatchObject(refusal);
  expect(await failure(copy(current, old))).toMatchObject(refusal);
});

testVersions("an infinite interval or numeric is a bad value for a server that has none", async () => {
  const source = await postgresVersion(
    18,
    `CREATE DOMAIN wait AS interval;
     CREATE TABLE plain (id int PRIMARY KEY, v interval);
     INSERT INTO plain VALUES (7, 'infinity'), (8, '-1 mons 2 days -00:00:03.5'), (9, '1 day');
     CREATE TABLE named (id int PRIMARY KEY, v wait);
     INSERT INTO named VALUES (7, '-infinity');
     CREATE TABLE listed (id int PRIMARY KEY, v interval[]);
     INSERT INTO listed VALUES (7, '{1 day,infinity}');
     CREATE TABLE number (id int PRIMARY KEY, v numeric);
     INSERT INTO number VALUES (7, 'Infinity')`,
  );
  const old = await postgresVersion(12);
  const bad = { error: { code: "BAD_VALUE", column: "v", message: expect.stringContaining("id = 7") } };
  expect((await tryCopy(source, old)).tables).toMatchObject([bad, bad, bad, bad]);

  await copy(source, old, { onBadValue: "null" });
  expect(await old.query("SELECT v FROM plain ORDER BY id")).toEqual([
    [null],
    ["-1 mons +2 days -00:00:03.5"],
    ["1 day"],
  ]);
  expect((await verify(source, old, { onBadValue: "null" })).ok).toBe(true);

  const same = await createDatabase(source.url);
  await copy(source, same, { job: { verify: true } });
  expect(await same.query("SELECT v FROM named")).toEqual([["-infinity"]]);

  const folder = { url: `file:${scratchFolder()}?format=csv` };
  await copy(source, folder, { source: { tables: ["plain"] } });
  await copy(folder, same, { into: "from_csv" });
  expect(await same.query("SELECT v FROM from_csv WHERE id = 7")).toEqual([["infinity"]]);
});

testVersions("a column that is NOT NULL NOT VALID gives its old NULLs, and takes no new ones", async () => {
  const source = await postgresVersion(
    18,
    `CREATE TABLE t (id int PRIMARY KEY, v int UNIQUE);
     INSERT INTO t VALUES (1, NULL), (2, 2), (3, 3);
     ALTER TABLE t ADD CONSTRAINT given NOT NULL v NOT VALID`,
  );
  const target = await database("postgres");
  const { tables } = await copy(source, target, { source: { partitionColumn: "v", splitSize: 1 } });
  expect(tables[0].leftBehind).toEqual(["not-null constraint given, which is NOT VALID"]);
  expect(await target.column("SELECT v FROM t ORDER BY id")).toEqual([null, "2", "3"]);

  const back = await tryCopy(target, source, { mode: "upsert" });
  expect(back.tables[0].error).toMatchObject({ code: "BAD_VALUE", message: expect.stringContaining("id = 1") });
});

for (const version of [13, 18]) {
  testVersions(`PostgreSQL ${version} is migrated through its own pg_dump, and the dumps are the same`, async () => {
    const features = readFileSync(new URL("../migrate/schemas/postgres.sql", import.meta.url), "utf8");
    const plain = "CREATE TABLE t (id serial PRIMARY KEY CHECK (id > 0)); CREATE VIEW v AS TABLE t";
    const source = await postgresVersion(version, version >= 15 ? features : plain);
    const target = await postgresVersion(version);
    vi.stubEnv("TABLEFERRY_PG_DUMP", findProgram("pg_dump", [source.programs]));
    const result = await migrate(source, target).finally(vi.unstubAllEnvs);
    expect([result.ok, result.warnings, itemsOf(result)]).toEqual([true, [], []]);
    expect(await dump(target)).toBe(await dump(source));
  });
}
