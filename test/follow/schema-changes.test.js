import { execFileSync } from "node:child_process";
import { connect } from "@tableferry/testkit";
import { findProgram } from "@tableferry/testkit/internal";
import { expect, onTestFinished } from "vitest";
import { database, SERVERS, server, sparing, testEach, testOn } from "../support/databases.js";
import { catchUp, expectEqual, soon, startFollowing } from "../support/following.js";
import { copy, failure } from "../support/jobs.js";

const T =
  "CREATE TABLE t (id int PRIMARY KEY, a varchar(5) NOT NULL, b int NOT NULL); INSERT INTO t VALUES (1, 'one', 1)";
const retype = (engine, column, type) =>
  engine === "postgres"
    ? `ALTER TABLE t ALTER ${column} TYPE ${type} USING ${column}::${type}`
    : `ALTER TABLE t MODIFY ${column} ${type} NOT NULL`;
const rowsOf = (db, columns) => db.query(`SELECT ${columns} FROM t ORDER BY id`);

/** A job that has made its copy. `step` changes the source while it is stopped, and catches up. */
async function followed(from, to, options, sql = T) {
  const [source, target] = [await database(from, sql), await database(to)];
  await catchUp(source, target, options);
  const step = async (change, more) => {
    await source.query(change);
    return catchUp(source, target, { ...options, ...more });
  };
  return { source, target, step };
}

for (const [from, to] of [
  ["postgres", "mysql"],
  ["postgres", "sqlite"],
  ["mysql", "postgres"],
  ["mariadb", "mariadb"],
]) {
  testOn(from, to)(`${from} to ${to}: evolve mirrors every change`, async () => {
    const { source, target, step } = await followed(
      from,
      to,
      { schemaChanges: "evolve" },
      `${T}; CREATE TABLE gone (id int PRIMARY KEY)`,
    );
    const exact = await step(`ALTER TABLE t ADD c int NOT NULL DEFAULT 7; INSERT INTO t VALUES (2, 'two', 2, 8);
      ALTER TABLE t RENAME COLUMN b TO renamed; UPDATE t SET renamed = 5 WHERE id = 1; DROP TABLE gone`);
    await expectEqual(source, target, ["t"]);
    expect(exact.rows).toBe(0);
    await step(`ALTER TABLE t DROP COLUMN c; ${retype(from, "a", "varchar(20)")}; INSERT INTO t VALUES (3, 'a longer value', 3);
      CREATE TABLE fresh (id int PRIMARY KEY); INSERT INTO fresh VALUES (1)`);
    await expectEqual(source, target, ["t", "fresh"]);
    await step(
      `${retype(from, "renamed", "varchar(9)")}; INSERT INTO t VALUES (4, 'four', 'text'); TRUNCATE fresh; INSERT INTO fresh VALUES (2)`,
    );
    await expectEqual(source, target, ["t", "fresh"]);
    expect((await target.tables()).filter((name) => !name.startsWith("_tableferry"))).toEqual(["fresh", "t"]);
  });
}

testEach(sparing("mysql", SERVERS), "lenient loses nothing, and lists what it skipped", async (engine) => {
  const { target, step } = await followed(
    engine,
    "postgres",
    {},
    `${T}; CREATE TABLE gone (id int PRIMARY KEY); INSERT INTO gone VALUES (1)`,
  );
  await step(
    `ALTER TABLE t ADD c int NOT NULL DEFAULT 7; ${retype(engine, "b", "bigint")}; INSERT INTO t VALUES (2, 'two', 5000000000, 8)`,
  );
  await step(retype(engine, "a", "varchar(3)"));
  await step("ALTER TABLE t RENAME COLUMN c TO d; INSERT INTO t VALUES (3, 'x', 3, 9)");
  await step("ALTER TABLE t DROP COLUMN b; INSERT INTO t VALUES (4, 'y', 10)");
  const { tables } = await step("TRUNCATE t; INSERT INTO t VALUES (4, 'z', 11); DROP TABLE gone");
  expect(await rowsOf(target, "id, a, b, d")).toEqual([
    ["1", "one", "1", "7"],
    ["2", "two", "5000000000", "8"],
    ["3", "x", "3", "9"],
    ["4", "z", null, "11"],
  ]);
  expect(await target.columns("t")).toMatchObject({
    a: { type: "character varying(5)" },
    b: { type: "bigint", nullable: true },
    c: { nullable: true },
  });
  expect(tables.flatMap((table) => table.skipped)).toEqual(
    expect.arrayContaining(["the table was truncated", "the table was dropped"]),
  );
  expect(await target.count("gone")).toBe(1);
});

testEach(sparing("mariadb", SERVERS), "another family stops a lenient job, and evolve then goes on", async (engine) => {
  const { source, target, step } = await followed(engine, "postgres");
  const error = await failure(step(`${retype(engine, "b", "varchar(9)")}; INSERT INTO t VALUES (2, 'two', 'text')`));
  expect([error.code, error.message, await target.count("t")]).toEqual([
    "SCHEMA_CHANGED",
    expect.stringMatching(/\.t: .*another family/),
    1,
  ]);
  await catchUp(source, target, { schemaChanges: "evolve" });
  await expectEqual(source, target, ["t"]);
});

const KEEPS_T = {
  postgres: "CREATE VIEW v AS SELECT id FROM t",
  mariadb: "CREATE TRIGGER kept BEFORE DELETE ON t FOR EACH ROW SET @deleted = 1",
  sqlite: "CREATE TRIGGER kept AFTER DELETE ON t BEGIN SELECT 1; END",
};

for (const [engine, sql] of Object.entries(KEEPS_T)) {
  testOn("postgres", engine)(
    `${engine}: evolve changes a column's family in a table that can't be swapped`,
    async () => {
      const { source, target, step } = await followed("postgres", engine, { schemaChanges: "evolve" });
      await target.query(sql);
      await step(`${retype("postgres", "b", "varchar(9)")}; INSERT INTO t VALUES (2, 'two', '007'), (3, 'x', 'text')`);
      await expectEqual(source, target, ["t"]);
      await step("ALTER TABLE t ADD c int");
      await step("ALTER TABLE t ALTER c TYPE text USING 'filled', ALTER c SET NOT NULL");
      await expectEqual(source, target, ["t"]);
      await step("ALTER TABLE t ALTER c TYPE varchar(6) USING 'again'; ALTER TABLE t DROP a");
      expect(Object.keys(await target.columns("t"))).toEqual(["id", "b", "c"]);
    },
  );
}

testOn("postgres")("a service keeps trying a copy that DDL interrupts, whatever its retries", async () => {
  const [source, target] = [await database("postgres", T), await database("postgres")];
  const stop = new AbortController();
  const psql = findProgram("psql", [server("postgres").programs ?? ""]);
  let plans = 0;
  const onEvent = ({ type }) => {
    if (type === "following") stop.abort();
    // Synchronous, so that it falls between the plan and its snapshot.
    if (type === "planned" && ++plans <= 3) execFileSync(psql, [source.url, "-c", `ALTER TABLE t ADD c${plans} int`]);
  };
  await copy(source, target, { job: { follow: true, retries: 1 } }, { signal: stop.signal, onEvent });
  expect(Object.keys(await target.columns("t"))).toEqual(["id", "a", "b", "c1", "c2", "c3"]);
});

testOn("postgres")(
  "a target that refuses another family stops evolve until its column is changed by hand",
  async () => {
    const { source, target, step } = await followed("postgres", "postgres", { schemaChanges: "evolve" });
    await target.query("CREATE VIEW v AS SELECT b FROM t");
    const change = retype("postgres", "b", "varchar(9)");
    expect(await failure(step(`${change}; INSERT INTO t VALUES (2, 'two', 'text')`))).toMatchObject({
      code: "SCHEMA_CHANGED",
      message: expect.stringMatching(/b became character varying\(9\) NOT NULL, and the target refused/),
      hint: expect.stringContaining("Make the change in public.t yourself"),
    });
    expect(await rowsOf(target, "b")).toEqual([["1"]]);
    await target.query(`DROP VIEW v; ${retype("postgres", "b", "text")}; CREATE VIEW v AS SELECT b FROM t`);
    await step("SELECT 1");
    await expectEqual(source, target, ["t"]);
    expect((await target.columns("t")).b.type).toBe("text");
  },
);

testOn("postgres")("a refill keeps the target's key when the source has renamed its column", async () => {
  const { source, target, step } = await followed("postgres", "postgres", { schemaChanges: "evolve" });
  await target.query(`${KEEPS_T.postgres.replace("id", "a")}; CREATE TABLE outside (t int REFERENCES t)`);
  await source.query("ALTER TABLE t RENAME id TO code");
  const restarted = { schemaChanges: "evolve", job: { follow: true, untilCaughtUp: true, restart: true } };
  expect(await failure(copy(source, target, restarted))).toMatchObject({
    code: "SCHEMA_CHANGED",
    hint: expect.stringContaining("Make the change in public.t yourself"),
  });
  expect([await target.primaryKey("t"), await target.foreignKeys()]).toEqual([["id"], ["outside t"]]);
  await target.query("ALTER TABLE t DROP code; ALTER TABLE t RENAME id TO code");
  await step("SELECT 1");
  await expectEqual(source, target, ["t"]);
});

const ADD = "INSERT INTO t VALUES (2, 'two', 2); ALTER TABLE t ADD c int; INSERT INTO t VALUES (3, 'x', 3, 3)";

testEach(
  ["postgres", "mysql"],
  "ignore and a filter write the columns that the target has, and exception stops",
  async (engine) => {
    for (const options of [
      { schemaChanges: "ignore" },
      { schemaChanges: "evolve", includeSchemaChanges: ["column"], excludeSchemaChanges: ["add.column"] },
    ]) {
      const { target, step } = await followed(engine, "postgres", options);
      const { tables } = await step(`${ADD}; CREATE TABLE fresh (id int PRIMARY KEY)`);
      expect([await rowsOf(target, "*"), tables.flatMap((table) => table.skipped)]).toEqual([
        [
          ["1", "one", "1"],
          ["2", "two", "2"],
          ["3", "x", "3"],
        ],
        ["the column c was added"],
      ]);
      expect((await target.tables()).includes("fresh")).toBe(options.schemaChanges === "ignore");
    }
    const { source, target, step } = await followed(engine, "postgres", { schemaChanges: "exception" });
    await source.query("INSERT INTO t VALUES (0, 'first', 0)");
    expect(await failure(step("ALTER TABLE t ADD c int; INSERT INTO t VALUES (3, 'x', 3, 3)"))).toMatchObject({
      code: "SCHEMA_CHANGED",
      message: expect.stringContaining("c was added"),
    });
    expect(await target.count("t")).toBe(2);
  },
);

testOn("postgres")("a change that the target refuses stops evolve, and try_evolve goes on while rows fit", async () => {
  const { target, step } = await followed("postgres", "postgres", { schemaChanges: "evolve" });
  await target.query("CREATE VIEW v AS SELECT a FROM t");
  const widen = "ALTER TABLE t ALTER a TYPE varchar(20); INSERT INTO t VALUES (2, 'two', 2)";
  expect(await failure(step(widen))).toMatchObject({
    code: "SCHEMA_CHANGED",
    message: expect.stringContaining("the target refused"),
  });
  const trying = { schemaChanges: "try_evolve" };
  expect([(await step("SELECT 1", trying)).warnings.join(), await target.count("t")]).toEqual([
    expect.stringContaining("the target refused"),
    2,
  ]);
  expect((await failure(step("INSERT INTO t VALUES (3, 'no longer fits', 3)", trying))).code).toBe("BAD_VALUE");
});

testEach(
  sparing("mysql", SERVERS),
  "a table that is swapped by renaming is copied again, or the job stops and names it",
  async (engine) => {
    const swap = (old) => `CREATE TABLE next (id int PRIMARY KEY, a varchar(5) NOT NULL, b int NOT NULL, more int);
    INSERT INTO next VALUES (7, 'new', 7, 7); ALTER TABLE t RENAME TO ${old}; ALTER TABLE next RENAME TO t`;
    const { source, target, step } = await followed(engine, "postgres", { source: { tables: ["t"] } });
    expect((await step(swap("old"))).warnings.join()).toMatch(/Copying \w+\.t again/);
    await expectEqual(source, target, ["t"]);
    await step("TRUNCATE t");
    expect(await failure(step(`DROP TABLE old; ${swap("older")}`))).toMatchObject({
      code: "SCHEMA_CHANGED",
      table: expect.stringMatching(/\.t$/),
    });
    expect(await target.count("t")).toBe(1);
  },
);

testOn("postgres")("a table that waits on a slow DDL doesn't stop another writer's tables", async () => {
  const source = await database("postgres", `${T}; CREATE TABLE other (id int PRIMARY KEY)`);
  const target = await database("postgres");
  await startFollowing(source, target, { schemaChanges: "evolve" });
  const reader = await connect(target.url);
  onTestFinished(() => reader.close());
  await reader.query("BEGIN; SELECT * FROM t");
  await source.query(ADD);
  await soon(async () =>
    expect(await target.query("SELECT 1 FROM pg_locks WHERE relation = 't'::regclass AND NOT granted")).toHaveLength(1),
  );
  await source.query("INSERT INTO other VALUES (1)");
  await soon(async () => expect(await target.count("other")).toBe(1));
  await reader.query("COMMIT");
  await soon(() => expectEqual(source, target, ["t"]));
});

testOn("postgres")("a type that the release described in another way hasn't changed", async () => {
  const source = await database(
    "postgres",
    "CREATE EXTENSION citext; CREATE TABLE t (id int PRIMARY KEY, email citext)",
  );
  const target = await database("sqlite");
  await catchUp(source, target);
  const checkpoint = "entry LIKE 'checkpoint:%'";
  const asReleased = `json_set(content, '$.table.columns[1].type', json('{"kind":"other"}'))`;
  await target.query(`UPDATE _tableferry_entries SET content = ${asReleased} WHERE ${checkpoint}`);
  expect(await target.value(`SELECT content FROM _tableferry_entries WHERE ${checkpoint}`)).toContain('"other"');

  await source.query("INSERT INTO t VALUES (1, 'A@x')");
  await catchUp(source, target, { schemaChanges: "exception" });
  expect(await target.rows("t")).toEqual([["1", "A@x"]]);
});
