import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { forget, run, status } from "@tableferry/core";
import { expect, vi } from "vitest";
import { database, ENGINES, SERVERS, series, sparing, testEach, testOn } from "../support/databases.js";
import {
  command,
  copy,
  crashing,
  dialects,
  failure,
  interrupt,
  killAt,
  plan,
  startCommand,
  tryCopy,
} from "../support/jobs.js";

const TABLE = "CREATE TABLE t (id int PRIMARY KEY, v varchar(10))";
const numbers = (more = "") =>
  database("postgres", `${TABLE}; INSERT INTO t SELECT n, 'new' FROM ${series(400)}; ${more}`);
const inSplits = { source: { splitSize: 100 } };
const jobs = (target) => status({ target: { url: target.url } }, { dialects });
const rowsOf = ({ tables }) =>
  Object.fromEntries(tables.map((table) => [table.source, [table.rows, table.resumedRows]]));

testEach(
  sparing("mysql", ENGINES),
  "an interrupted copy says that it resumes, skips what is done, and leaves no ledger",
  async (engine) => {
    const [source, target] = [await numbers(), await database(engine)];
    await interrupt(source, target, inSplits, 250);
    const [job] = await jobs(target);
    expect(job).toMatchObject({ state: "interrupted", tables: [{ source: "public.t", done: false, splits: 4 }] });
    expect((await command(["status", target.url])).stdout).toMatch(/interrupted.*public\.t +rows +[23] of 4/s);
    expect((await plan(source, target, inSplits)).pipelines[0].job).toEqual({ id: job.id, resumes: true });

    await source.query("UPDATE t SET v = 'later'");
    const { status, stderr } = await command(["copy", source.url, target.url, "--parallelism", "3"]);
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/Resuming the job \w+\. Done so far: [23] of 4 splits.*another point in time/s),
    ]);
    expect(await target.column("SELECT v FROM t WHERE id IN (1, 400) ORDER BY id")).toEqual(["new", "later"]);
    expect([await target.count("t"), await target.tables()]).toEqual([400, ["t"]]);
  },
);

testOn("postgres")("killed between the rows and the indexes, it builds them and loads nothing again", async () => {
  const [source, target] = [await numbers("CREATE INDEX t_v ON t (v)"), await database("postgres")];
  const early =
    "after-claim,after-plan,before-create,after-create,after-statement,before-split,after-batch,before-commit,after-commit,after-split";
  expect((await crashing(["copy", source.url, target.url], { CRASH_SKIP: early })).killedAt).toBe("before-key");
  expect(rowsOf(await copy(source, target))).toEqual({ "public.t": [400, 400] });
  expect([await target.primaryKey("t"), await target.indexes("t")]).toEqual([["id"], ["t_v"]]);
});

testEach(
  sparing("mysql", ENGINES),
  "after a bad value, --on-bad-value goes on without loading finished tables again",
  async (engine) => {
    const source = await database(
      "sqlite",
      `CREATE TABLE good (id INTEGER PRIMARY KEY); INSERT INTO good VALUES (1), (2);
     CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT NOT NULL, good INT REFERENCES good); INSERT INTO t SELECT n, 'v', 1 FROM ${series(400)};
     CREATE TABLE later (id INTEGER PRIMARY KEY, t INT REFERENCES t); INSERT INTO later VALUES (1, 1);
     UPDATE t SET v = CAST(x'ff' AS TEXT) WHERE id = 350`,
    );
    const target = await database(engine);
    expect((await tryCopy(source, target, inSplits)).tables.find((table) => table.source === "t").error.code).toBe(
      "BAD_VALUE",
    );
    expect((await jobs(target))[0].state).toBe("failed");
    const result = await copy(source, target, { ...inSplits, onBadValue: { "t.v": "null" } });
    expect(rowsOf(result)).toEqual({ good: [2, 2], later: [1, 1], t: [400, 0] });
    expect(await target.column("SELECT id FROM t WHERE v IS NULL")).toEqual(["350"]);
    expect([await target.count("t"), await target.foreignKeys()]).toEqual([400, ["later t", "t good"]]);
  },
);

testOn("postgres")(
  "an append that met a bad value goes on once the column is wider, or the value may change",
  async () => {
    for (const widen of [true, false]) {
      const source = await numbers("UPDATE t SET v = 'too long' WHERE id = 350");
      const target = await database(
        "postgres",
        "CREATE TABLE t (id int, v varchar(3)); INSERT INTO t VALUES (0, 'old')",
      );
      const options = { ...inSplits, mode: "append", job: { parallelism: 1 } };
      await tryCopy(source, target, options);
      if (widen) await target.query("ALTER TABLE t ALTER v TYPE text");
      expect(rowsOf(await copy(source, target, { ...options, onBadValue: widen ? undefined : "nearest" }))).toEqual({
        "public.t": [400, 300],
      });
      expect([await target.count("t"), await target.value("SELECT v FROM t WHERE id = 350")]).toEqual([
        401,
        widen ? "too long" : "too",
      ]);
    }
  },
);

testEach(
  sparing("mysql", ENGINES),
  "a refresh in which one table keeps failing still refreshes the others",
  async (engine) => {
    for (const mode of ["replace", "truncate", "upsert"]) {
      const source = await database(
        "sqlite",
        `${TABLE}; INSERT INTO t VALUES (1, 'x'); CREATE TABLE bad (id INTEGER PRIMARY KEY, v TEXT); INSERT INTO bad VALUES (1, CAST(x'ff' AS TEXT))`,
      );
      const target = await database(engine);
      for (const night of ["monday", "tuesday"]) {
        await source.query(`UPDATE t SET v = '${night}'`);
        expect((await tryCopy(source, target, { mode })).ok).toBe(false);
        expect(await target.rows("t")).toEqual([["1", night]]);
      }
      await source.query("UPDATE bad SET v = 'fine'");
      await copy(source, target, { mode });
      expect([await target.tables(), await target.primaryKey("bad")]).toEqual([["bad", "t"], ["id"]]);
    }
  },
);

testOn("postgres")("a refresh resumes for twelve hours, and then reads everything again", async () => {
  for (const [hours, first] of [
    [11, "new"],
    [13, "later"],
  ]) {
    const [source, target] = [await numbers(), await database("postgres", `${TABLE}; INSERT INTO t VALUES (0, 'old')`)];
    await interrupt(source, target, { ...inSplits, mode: "replace" }, 250);
    expect(await target.rows("t")).toEqual([["0", "old"]]);
    await source.query("UPDATE t SET v = 'later'");
    vi.setSystemTime(Date.now() + hours * 3_600_000);
    await copy(source, target, { mode: "replace" }).finally(() => vi.useRealTimers());
    expect([
      await target.value("SELECT v FROM t WHERE id = 1"),
      await target.count("t"),
      await target.tables(),
    ]).toEqual([first, 400, ["t"]]);
  }
});

testEach(
  sparing("mysql", ENGINES),
  "--restart removes what was written where it can, and refuses where it can't",
  async (engine) => {
    const source = await numbers();
    const restart = { ...inSplits, job: { restart: true } };
    for (const before of [undefined, TABLE]) {
      const target = await database(engine, before);
      await interrupt(source, target, inSplits, 250);
      expect(rowsOf(await copy(source, target, restart))).toEqual({ "public.t": [400, 0] });
      expect(await target.count("t")).toBe(400);
    }
    const target = await database(engine, `${TABLE}; INSERT INTO t VALUES (0, 'old')`);
    await interrupt(source, target, { ...inSplits, mode: "append" }, 250);
    const rows = await target.count("t");
    expect(await failure(copy(source, target, { ...restart, mode: "append" }))).toMatchObject({
      code: "CANNOT_RESTART",
    });
    expect(await target.count("t")).toBe(rows);
    await copy(source, target, { mode: "append" });
    expect(await target.count("t")).toBe(401);
  },
);

testOn("postgres")(
  "a changed option or schema starts only its table over, and so does a table that was emptied",
  async () => {
    const others = ["altered", "emptied", "dropped", "same"];
    const source = await numbers(others.map((name) => `CREATE TABLE ${name} AS SELECT 1 AS id`).join(";"));
    const target = await database("postgres");
    await source.query("UPDATE t SET v = 'too long' WHERE id = 350");
    await tryCopy(source, target, { types: { "t.v": "varchar(3)" }, ...inSplits });
    await source.query("ALTER TABLE altered ADD more int DEFAULT 7");
    await target.query("TRUNCATE emptied; DROP TABLE dropped");
    const result = await copy(source, target);
    expect(rowsOf(result)).toEqual({
      "public.t": [400, 0],
      "public.altered": [1, 0],
      "public.emptied": [1, 0],
      "public.dropped": [1, 0],
      "public.same": [1, 1],
    });
    expect(result.warnings.join()).toMatch(
      /Starting over with public\.emptied, because the rows that it was given are gone/,
    );
    for (const table of ["t", ...others]) expect(await target.rows(table)).toEqual(await source.rows(table));
  },
);

testEach(sparing("mysql", ENGINES), "a parent starts over, though a finished table refers to it", async (engine) => {
  for (const [change, keys] of [
    ["ALTER TABLE parent RENAME id TO code", ["child parent"]],
    ["ALTER TABLE parent ADD more int; ALTER TABLE child DROP CONSTRAINT link", []],
    ["ALTER TABLE parent RENAME id TO code; DROP TABLE child", []],
  ]) {
    const source = await numbers(`UPDATE t SET v = 'too long' WHERE id = 350;
      CREATE TABLE parent (id int PRIMARY KEY); INSERT INTO parent VALUES (1);
      CREATE TABLE child (id int PRIMARY KEY, parent int CONSTRAINT link REFERENCES parent); INSERT INTO child VALUES (1, 1)`);
    const target = await database(engine);
    const job = { name: "family" };
    expect((await tryCopy(source, target, { job, types: { "t.v": "smallint" } })).ok).toBe(false);
    await source.query(change);
    await copy(source, target, { job });
    expect(await target.rows("parent")).toEqual(await source.rows("parent"));
    expect(await target.rows("child")).toEqual([["1", "1"]]);
    expect(await target.foreignKeys(), change).toEqual(keys);
    if (engine === "sqlite") expect(await target.query("PRAGMA foreign_key_check"), change).toEqual([]);
  }
});

testOn("postgres", "mariadb")(
  "a swap that is killed halfway leaves no table behind, though it starts over",
  async () => {
    const [source, target] = [await numbers(), await database("mariadb", TABLE)];
    const args = ["copy", source.url, target.url, "--mode", "replace"];
    // Two statements make the ledger, two the staging table, and the swap renames in its second.
    await killAt(args, "after-statement", 6);
    expect(await target.tables()).toContainEqual(expect.stringMatching(/_old$/));
    await copy(source, target, { mode: "truncate" });
    expect([await target.count("t"), await target.tables()]).toEqual([400, ["t"]]);
  },
);

testOn("postgres")("a named job takes in new tables, leaves removed ones alone, and is forgotten by name", async () => {
  const source = await numbers("CREATE TABLE added AS SELECT 1 AS id");
  const target = await database("postgres");
  const named = (...tables) => ({ job: { name: "nightly" }, source: { tables, splitSize: 100 } });
  await interrupt(source, target, named("t"), 250);
  expect(rowsOf(await copy(source, target, named("t", "added")))["public.t"][1]).toBeGreaterThan(0);
  expect([await target.count("t"), await target.count("added")]).toEqual([400, 1]);

  await target.query("DROP TABLE t, added");
  await interrupt(source, target, named("t"), 250);
  const rows = await target.count("t");
  expect((await command(["forget", target.url, "nightyl"])).stderr).toMatch(/Did you mean nightly.*/);
  expect(JSON.parse((await command(["status", target.url, "--json"])).stdout).jobs).toMatchObject([
    { name: "nightly" },
  ]);
  expect((await command(["forget", target.url, "nightly"])).status).toBe(0);
  expect([await target.tables(), await target.count("t")]).toEqual([["t"], rows]);
});

testEach(
  sparing("mariadb", ENGINES),
  "a second run of a job is refused while the first lives, and another job isn't",
  async (engine) => {
    const [source, target] = [await numbers("CREATE TABLE other AS SELECT 1 AS id"), await database(engine)];
    const args = ["copy", source.url, target.url, "t", "--split-size", "10"];
    const first = startCommand([...args, "--rows-per-second", "40"]);
    await vi.waitFor(async () => expect((await jobs(target))[0]?.tables[0]?.rows).toBeGreaterThan(0), {
      timeout: 30_000,
      interval: 200,
    });
    expect((await jobs(target))[0].state).toBe("running");
    expect(await command(args)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/is running already.*JOB_RUNNING/),
    });
    if (engine !== "sqlite") await copy(source, target, { source: { tables: ["other"] } });
    first.child.kill("SIGKILL");
    await first.ended;
    expect((await command(args)).status).toBe(0);
    expect(await target.count("t")).toBe(400);
  },
);

testEach(SERVERS, "a run that has been taken over writes nothing more", async (engine) => {
  const [source, target] = [await numbers(), await database(engine)];
  const slow = tryCopy(source, target, { source: { splitSize: 10 }, job: { rowsPerSecond: 100, parallelism: 1 } });
  await vi.waitFor(async () => expect(await target.count("t")).toBeGreaterThan(0), { timeout: 30_000 });
  await target.query("UPDATE _tableferry_jobs SET run = 'another'");
  const rows = await target.count("t");
  expect((await slow).tables[0].error.code).toBe("JOB_RUNNING");
  expect(await target.count("t")).toBe(rows);
});

testEach(sparing("mariadb", ENGINES), "a ledger of a newer format is refused untouched", async (engine) => {
  const [source, target] = [await numbers(), await database(engine)];
  await interrupt(source, target, inSplits, 250);
  await target.query("UPDATE _tableferry_jobs SET format_version = 99");
  const before = [
    await target.rows("_tableferry_jobs"),
    await target.count("_tableferry_entries"),
    await target.count("t"),
  ];
  const reference = { source: { url: source.url }, target: { url: target.url } };
  for (const call of [copy(source, target), jobs(target), forget(reference, { dialects })].map(failure)) {
    expect((await call).code).toBe("LEDGER_TOO_NEW");
  }
  expect([
    await target.rows("_tableferry_jobs"),
    await target.count("_tableferry_entries"),
    await target.count("t"),
  ]).toEqual(before);
});

testOn("postgres", "mariadb")("without a ledger or transactions, a copy warns once and runs", async () => {
  const source = await numbers();
  const target = await database("postgres", TABLE);
  const role = `${target.name}_loader`;
  await target.query(
    `CREATE ROLE ${role} LOGIN PASSWORD 'pw'; GRANT SELECT, INSERT ON t TO ${role}; REVOKE CREATE ON SCHEMA public FROM PUBLIC`,
  );
  const url = Object.assign(new URL(target.url), { username: role, password: "pw" }).href;
  const loose = await database("mariadb", `${TABLE} ENGINE MyISAM`);
  for (const [to, db, why] of [
    [{ url }, target, /ledger can't be created/],
    [loose, loose, /has no transactions/],
  ]) {
    expect((await copy(source, to, inSplits)).warnings).toEqual([expect.stringMatching(why)]);
    expect([await db.count("t"), await db.tables()]).toEqual([400, ["t"]]);
  }
});

testOn("postgres")("the same append after a finished one appends again", async () => {
  const [source, target] = [await numbers(), await database("postgres", "CREATE TABLE t (id int, v text)")];
  for (const rows of [400, 800]) {
    await copy(source, target, { mode: "append" });
    expect(await target.count("t")).toBe(rows);
  }
});

testOn("postgres")("a job of two pipelines that is killed as it finishes appends nothing twice", async () => {
  const source = await numbers();
  const targets = [
    await database("postgres", "CREATE TABLE t (id int, v text)"),
    await database("sqlite", "CREATE TABLE t (id int, v text)"),
  ];
  const job = {
    pipelines: targets.map(({ url }) => ({ source: { url: source.url }, target: { url, mode: "append" } })),
  };
  const controller = new AbortController();
  const stop = (name) => name === "after-leaving" && controller.abort();
  subscribe("tableferry:moment", stop);
  await failure(run(job, { dialects, signal: controller.signal })).finally(() =>
    unsubscribe("tableferry:moment", stop),
  );
  await run(job, { dialects });
  for (const target of targets) expect([await target.count("t"), await target.tables()]).toEqual([400, ["t"]]);
});

testEach(
  sparing("mysql", SERVERS),
  "--verify reads the copy's own snapshot, and exits 3 when the target differs",
  async (engine) => {
    const source = await database(engine, `${TABLE}; INSERT INTO t SELECT n, 'new' FROM ${series(400)}`);
    const target = await database("postgres");
    let changed;
    const onEvent = (event) => {
      if (event.type === "progress") changed ??= source.query("UPDATE t SET v = 'later'");
    };
    const result = await copy(source, target, { ...inSplits, job: { verify: true, rowsPerSecond: 800 } }, { onEvent });
    await changed;
    expect(result).toMatchObject({ ok: true, snapshot: "held", verified: [{ status: "same", sourceRows: 400 }] });

    await target.query(`CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.v := ''spoilt''; RETURN NEW; END';
    CREATE TRIGGER spoil BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.id = 7) EXECUTE FUNCTION spoil()`);
    const ended = await command(["copy", source.url, target.url, "--mode", "truncate", "--verify"]);
    expect([ended.status, ended.stdout, await target.tables()]).toEqual([
      3,
      expect.stringMatching(/id = 7.*spoilt/s),
      ["t"],
    ]);
  },
);
