import { setTimeout as sleep } from "node:timers/promises";
import { connect, startProxy, startServer } from "@tableferry/testkit";
import { describe, expect, onTestFinished, vi } from "vitest";
import { database, server, testOn } from "../support/databases.js";
import { idsOf, openSource, retained, story } from "../support/postgres-log.js";
import { TYPE_CASES, TYPE_SETUP } from "../support/type-cases.js";

const test = testOn("postgres");
const SIMPLE = "CREATE TABLE t (id int PRIMARY KEY, v text)";
const leftOn = async (db) =>
  (
    await db.query(`SELECT 'slot' FROM pg_replication_slots WHERE database = current_database()
    UNION ALL SELECT 'publication' FROM pg_publication`)
  ).flat();

describe("rows", () => {
  test("come in transactions, with what the log has of old rows and large values", async () => {
    const db = await database(
      "postgres",
      `CREATE TABLE keyed (id int PRIMARY KEY, n int, big text, twice int GENERATED ALWAYS AS (n * 2) STORED);
       CREATE TABLE whole (id int NOT NULL UNIQUE, n int, big text); ALTER TABLE whole REPLICA IDENTITY FULL;
       ALTER TABLE keyed ALTER big SET STORAGE EXTERNAL; ALTER TABLE whole ALTER big SET STORAGE EXTERNAL;
       CREATE TABLE child () INHERITS (whole);
       CREATE TABLE parted (id int PRIMARY KEY, v text) PARTITION BY RANGE (id);
       CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (10);
       CREATE TABLE high (v text, id int NOT NULL); ALTER TABLE parted ATTACH PARTITION high DEFAULT`,
    );
    const log = await retained(db, ["keyed", "whole", "parted"]);
    expect(log.tables.map(({ table }) => table.key)).toEqual([["id"], ["id"], ["id"]]);
    const big = "x".repeat(3000);
    await db.query(`INSERT INTO keyed VALUES (1, NULL, '${big}'); INSERT INTO whole VALUES (1, NULL, '${big}')`);
    await db.query(
      "BEGIN; INSERT INTO keyed VALUES (9); ROLLBACK; INSERT INTO child VALUES (5); UPDATE child SET n = 1",
    );
    await db.query(`SET LOCAL synchronous_commit = off; UPDATE keyed SET n = 1; UPDATE keyed SET id = 2; DELETE FROM keyed;
      UPDATE whole SET n = 1; INSERT INTO parted VALUES (1, 'a'); UPDATE parted SET id = 11`);

    const events = await log.drain(await log.open());
    expect(story(events)).toEqual({
      keyed: [
        `INSERT id=1 n=null big=${big}`,
        "UPDATE_AFTER id=1 n=1 big?",
        "UPDATE_BEFORE id=1 n? big?",
        "UPDATE_AFTER id=2 n=1 big?",
        "DELETE id=2 n? big?",
      ],
      whole: [
        `INSERT id=1 n=null big=${big}`,
        `UPDATE_BEFORE id=1 n=null big=${big}`,
        `UPDATE_AFTER id=1 n=1 big=${big}`,
      ],
      parted: ["INSERT id=1 v=a", "DELETE id=1 v?", "INSERT id=11 v=a"],
    });
    const marks = events.filter((event) => event.position);
    expect(marks.map(({ type }) => type).join(" ")).toMatch(/^begin commit begin commit( settled)+$/);
    expect(marks.map(({ position }) => position)).toEqual(marks.map(({ position }) => position).sort());
    expect(Math.abs(marks[0].time - Date.now())).toBeLessThan(600_000);
    expect(events.filter(({ type }) => type === "schema")).toEqual([]);
  });

  test("that were there at the start are settled, without a wait for those that came since", async () => {
    const db = await database("postgres", SIMPLE);
    const log = await retained(db, ["t"]);
    await db.query("INSERT INTO t VALUES (1)");
    const stream = (await log.open())[Symbol.asyncIterator]();
    const events = (await stream.next()).value;
    await db.query("INSERT INTO t VALUES (2)");
    const settledAt = () => events.findIndex(({ type }) => type === "settled");
    while (settledAt() < 0) events.push(...(await stream.next()).value);
    expect(story(events.slice(0, settledAt()))).toEqual({ t: ["INSERT id=1 v=null"] });
  });

  test("of a table that is published and not followed are passed over", async () => {
    const db = await database("postgres", `${SIMPLE}; CREATE TABLE other (id int PRIMARY KEY)`);
    const log = await retained(db, ["t", "other"]);
    await db.query("INSERT INTO other VALUES (1); TRUNCATE t, other; INSERT INTO t VALUES (1)");
    expect(story(await log.drain(await log.open([log.tables[0]])))).toEqual({ t: ["truncate", "INSERT id=1 v=null"] });
  });

  test("hold the same cells as a read, and so does an added column's fill", async () => {
    const cases = TYPE_CASES.postgres.map(([type, , ...values], at) => ({
      name: `t${at}`,
      type,
      literals: [...values.map((value) => [value].flat()[0]), "NULL"],
    }));
    const each = (statement) => cases.map(statement).join(";");
    const db = await database("postgres", TYPE_SETUP.postgres);
    await db.query(each(({ name, type }) => `CREATE TABLE ${name} (id serial PRIMARY KEY, v ${type})`));
    const log = await retained(
      db,
      cases.map(({ name }) => name),
    );
    await db.query(
      each(({ name, literals }) => literals.map((v) => `INSERT INTO ${name} (v) VALUES (${v})`).join(";")),
    );
    await db.query(each(({ name, type, literals }) => `ALTER TABLE ${name} ADD w ${type} DEFAULT ${literals[0]}`));
    const events = await log.drain(await log.open());

    const cells = (batch, first, count, column) =>
      Array.from({ length: count }, (_, at) => batch.cell(first + at, column)?.toString("hex"));
    for (const [at, table] of (await log.source.describeTables(log.ids)).entries()) {
      const { name, type } = cases[at];
      const logged = events.filter((event) => event.batch?.schema.table.name === name);
      const added = events.find((event) => event.changes?.length && event.table.id.name === name)?.changes[0];
      const [read, filled] = [[], []];
      for await (const batch of log.source.read({ table: table.id, columns: table.columns }, { kind: "all" })) {
        read.push(...cells(batch, 0, batch.rowCount, 1));
        filled.push(batch.cell(0, 2).toString(type === "bytea" ? "hex" : "utf8"));
      }
      // A domain's check makes the server rewrite the table.
      if (type === "positive") {
        expect(story(events)[name].at(-1)).toMatch(/^recopy/);
        continue;
      }
      expect
        .soft(
          logged.flatMap(({ batch, first, count }) => cells(batch, first, count, 1)),
          type,
        )
        .toEqual(read);
      expect.soft(added?.fill, type).toBe(filled[0]);
    }
  });

  test("take over from each table's own snapshot, with no gap and no double", async () => {
    const db = await database(
      "postgres",
      "CREATE TABLE a (id serial PRIMARY KEY); CREATE TABLE b (id serial PRIMARY KEY)",
    );
    const log = await retained(db, ["a", "b"]);
    let writing = true;
    const writer = (async () => {
      while (writing) await db.query("INSERT INTO a DEFAULT VALUES; INSERT INTO b DEFAULT VALUES");
    })();
    const [followed, copied] = [[], { a: [], b: [] }];
    for (const { table } of log.tables) {
      const [opener, reader] = [await openSource(db), await openSource(db)];
      const { token, position } = await opener.snapshot.open([], 1, { positioned: true });
      expect(await opener.changes.describe([table.id])).toEqual([table]);
      await reader.snapshot.join(token);
      for await (const batch of reader.read({ table: table.id, columns: table.columns }, { kind: "all" })) {
        for (const { id } of batch.rows()) copied[table.id.name].push(`INSERT id=${id}`);
      }
      followed.push({ table, position });
    }
    writing = false;
    await writer;
    expect(await leftOn(db)).toEqual(["slot", "publication"]);
    const logged = story(await log.drain(await log.open(followed)));
    for (const name of ["a", "b"]) {
      expect([...copied[name], ...logged[name]]).toEqual(
        await db.column(`SELECT 'INSERT id=' || id FROM ${name} ORDER BY id`),
      );
    }
  });

  test("wait on the server while nobody takes them", async () => {
    const db = await database("postgres", SIMPLE);
    const log = await retained(db, ["t"], { silenceSeconds: 0.3 });
    await db.query("INSERT INTO t SELECT n, repeat('x', 1000) FROM generate_series(1, 40000) n");
    const stream = await log.open();
    const sender = `FROM pg_replication_slots JOIN pg_stat_activity ON pid = active_pid WHERE slot_name = '${db.name}'`;
    const blocked = async () => expect(await db.value(`SELECT wait_event ${sender}`)).toMatch(/WriteData/);
    await vi.waitFor(blocked, { timeout: 20_000 });
    await sleep(700);
    await vi.waitFor(blocked);
    const rows = (await log.drain(stream)).filter(({ type }) => type === "rows");
    expect(rows.reduce((sum, { count }) => sum + count, 0)).toBe(40_000);
    expect(Math.max(...rows.map(({ batch }) => batch.byteLength))).toBeLessThan(2 << 20);
  });
});

describe("a stream", () => {
  test("tells the source only what is acknowledged, and refuses a position that has gone", async () => {
    const db = await database("postgres", SIMPLE);
    const log = await retained(db, ["t"]);
    await db.query("INSERT INTO t VALUES (1)");
    await db.query("INSERT INTO t VALUES (2)");
    const first = await log.open();
    const { position } = (await log.drain(first)).find(({ type }) => type === "commit");
    expect(await log.changes.acknowledged(log.name)).toBeUndefined();
    first.ack(position);
    await first.close();
    await log.changes.retain(log.name, log.ids);
    expect(await log.changes.acknowledged(log.name)).toBe(position);
    expect(await log.changes.retainedBytes(log.name, position)).toBeGreaterThan(0);

    const lost = { code: "POSITION_LOST", hint: expect.stringContaining("`restart: true`") };
    await expect(log.open()).rejects.toMatchObject(lost);
    const rest = [{ table: log.tables[0].table, position }];
    const older = await log.open(rest);
    expect(story(await log.drain(await log.open(rest)))).toEqual({ t: ["INSERT id=2 v=null"] });
    await expect(log.drain(older)).rejects.toMatchObject({ code: "CONNECTION_LOST" });

    expect([await log.changes.release(log.name), await log.changes.release(log.name)]).toEqual([true, false]);
    expect(await leftOn(db)).toEqual([]);
    await expect(log.open(rest)).rejects.toMatchObject(lost);
  });

  test("that is temporary leaves nothing behind, even if it is aborted or killed", async () => {
    const db = await database("postgres", SIMPLE);
    const proxy = await startProxy(db.url);
    const killed = await openSource(proxy);
    await killed.changes.retain({ name: `${db.name}_killed`, temporary: true }, idsOf(db, ["t"]));
    await proxy.close();
    await vi.waitFor(async () => expect(await leftOn(db)).toEqual(["publication"]));

    const log = await retained(db, ["t"], { temporary: true });
    await db.query("INSERT INTO t VALUES (1)");
    const stream = await log.open();
    expect(story(await log.drain(stream))).toEqual({ t: ["INSERT id=1 v=null"] });
    await stream.close();
    expect(await leftOn(db)).toEqual([]);

    const abort = new AbortController();
    const aborted = await openSource(db, abort);
    await aborted.changes.retain(log.name, log.ids);
    abort.abort();
    await aborted.close();
    expect(await leftOn(db)).toEqual([]);
  });

  test("ends when its server goes silent", async () => {
    const db = await database("postgres", SIMPLE);
    const proxy = await startProxy(db.url);
    onTestFinished(() => proxy.close());
    const log = await retained(db, ["t"], { url: proxy.url, silenceSeconds: 0.3 });
    const stream = await log.open();
    await log.drain(stream);
    proxy.freeze();
    await expect(async () => {
      for await (const _ of stream);
    }).rejects.toMatchObject({ code: "CONNECTION_LOST", message: expect.stringContaining("silent") });
  });
});

describe("check", () => {
  test("names each table that can't be followed, and retain publishes none of them", async () => {
    const db = await database(
      "postgres",
      `${SIMPLE}; CREATE TABLE bare (v int); CREATE VIEW seen AS SELECT 1; CREATE UNLOGGED TABLE quick (id int PRIMARY KEY);
       CREATE TABLE late (id int PRIMARY KEY DEFERRABLE);
       CREATE TABLE parted (v int) PARTITION BY LIST (v); ALTER TABLE parted REPLICA IDENTITY FULL;
       CREATE TABLE part PARTITION OF parted DEFAULT`,
    );
    const { changes } = await openSource(db);
    const hints = async (names, wholeRows) =>
      (await changes.check(idsOf(db, names), { wholeRows })).map(({ code, table, hint }) => `${code} ${table} ${hint}`);
    expect(await hints(["t", "bare", "seen", "quick", "late", "parted"], false)).toEqual(
      [
        /^LOG_UNAVAILABLE public.bare .*ALTER TABLE "public"."bare" REPLICA IDENTITY FULL;/,
        /public.seen Follow the tables/,
        /ALTER TABLE "public"."quick" SET LOGGED;/,
        /"late" REPLICA IDENTITY FULL;/,
        /public.parted .*"part" REPLICA IDENTITY FULL;/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(await hints(["t"], true)).toEqual([expect.stringContaining('"t" REPLICA IDENTITY FULL;')]);
    await expect(changes.retain(db, idsOf(db, ["t", "bare"]))).rejects.toMatchObject({ code: "LOG_UNAVAILABLE" });
    expect(await leftOn(db)).toEqual([]);
  });

  test("gives the statements that a login lacks, and they are enough", async () => {
    const admin = await connect(server("postgres").url);
    const user = `tf_login_${process.pid}_${Date.now()}`;
    await admin.query(`CREATE ROLE ${user} LOGIN PASSWORD 'pw'; CREATE ROLE ${user}_owner`);
    onTestFinished(() => admin.query(`DROP ROLE ${user}, ${user}_owner`).finally(() => admin.close()));
    const db = await database("postgres", `${SIMPLE}; ALTER TABLE t OWNER TO ${user}_owner, ENABLE ROW LEVEL SECURITY`);
    const { changes } = await openSource({ url: db.url, user, password: "pw" });
    const problems = await changes.check(idsOf(db, ["t"]), { wholeRows: false });
    expect(problems).toHaveLength(4);
    for (const { hint } of problems) await db.query(/^Run (.*?;)/.exec(hint)[1]);

    const log = await retained(db, ["t"], { user, password: "pw" });
    expect(await log.changes.check(log.ids, { wholeRows: false })).toEqual([]);
    await db.query("INSERT INTO t VALUES (1)");
    expect(story(await log.drain(await log.open()))).toEqual({ t: ["INSERT id=1 v=null"] });
    expect(await log.changes.release(log.name)).toBe(true);
  });

  test("names the server's settings, and a retain that fails leaves nothing", async () => {
    const own = await startServer("postgres", {
      own: true,
      settings: { wal_level: "replica", max_replication_slots: 0 },
    });
    onTestFinished(() => own.stop());
    const db = await connect(own.url);
    await db.query(SIMPLE);
    const { changes } = await openSource({ url: own.url });
    const ids = idsOf({ name: "postgres" }, ["t"]);
    expect((await changes.check(ids, { wholeRows: false })).map(({ hint }) => hint)).toEqual([
      expect.stringMatching(/wal_level = logical.*rds.logical_replication.*cloudsql.logical_decoding.*Azure/),
      expect.stringContaining("max_replication_slots"),
    ]);
    await expect(changes.retain({ name: "job" }, ids)).rejects.toThrow(/replication slots/);
    expect(await leftOn(db)).toEqual([]);
    await db.close();
  });
});

/** By table: its statements, each a transaction, and what the stream must tell. `@` is the table. */
const row = (id, rest = "") => `INSERT INTO @ VALUES (${id}${rest})`;
const recopy = (why) => expect.stringMatching(new RegExp(`^recopy: .*${why}`));
const EXACT = {
  added: [
    [
      "ALTER TABLE @ ADD a int",
      row(1),
      "ALTER TABLE @ ADD b boolean DEFAULT true",
      "ALTER TABLE @ ALTER b DROP DEFAULT",
    ],
    ["add a integer = null", "INSERT id=1 v=null a=null", "add b boolean = 1"],
  ],
  dropped: [
    [row(1), "ALTER TABLE @ DROP v", row(2)],
    ["INSERT id=1 v=null", "drop v", "INSERT id=2"],
  ],
  renamed: [
    ["ALTER TABLE @ RENAME v TO w", row(1), "ALTER TABLE @ RENAME w TO x", "ALTER TABLE @ RENAME id TO k", row(2)],
    ["rename v w", "INSERT id=1 w=null", "rename id k", "rename w x", "INSERT k=2 x=null"],
  ],
  replaced: [
    [row(1), "ALTER TABLE @ DROP v, ADD w varchar(5)", row(2)],
    ["INSERT id=1 v=null", "drop v", "add w character varying(5) = null", "INSERT id=2 w=null"],
  ],
  exchanged: [
    [`ALTER TABLE @ DROP v, ADD w int; ${row(1, ", 5")}`],
    ["drop v", "add w integer = null", "INSERT id=1 w=5"],
  ],
  widened: [
    ["ALTER TABLE @ ALTER v TYPE varchar(9)", row(1), "ALTER TABLE @ ALTER v TYPE text"],
    ["retype v character varying(9)", "INSERT id=1 v=null", "retype v text"],
  ],
  between: [
    [`${row(1)}; ALTER TABLE @ ADD a int DEFAULT 7; ${row(2)}; ALTER TABLE @ RENAME v TO w; ${row(3)}`],
    ["INSERT id=1 v=null", "add a integer = 7", "INSERT id=2 v=null a=7", "rename v w", "INSERT id=3 w=null a=7"],
  ],
  truncated: [
    ["ALTER TABLE @ RENAME v TO w", row(1), "TRUNCATE @", "ALTER TABLE @ ADD a int", row(2)],
    ["rename v w", "INSERT id=1 w=null", "truncate", "add a integer = null", "INSERT id=2 w=null a=null"],
  ],
  emptied: [
    [`${row(1)}; ALTER TABLE @ ADD a int; TRUNCATE @; ${row(2)}`],
    ["INSERT id=1 v=null", "add a integer = null", "truncate", "INSERT id=2 v=null a=null"],
    "CREATE TABLE @ (id int PRIMARY KEY, v text)",
  ],
  vacuumed: [["VACUUM FULL @", "CREATE INDEX ON @ (v)", "ANALYZE @", row(1)], ["INSERT id=1 v=null"]],
  loosened: [
    ["ALTER TABLE @ ALTER v DROP NOT NULL", row(1), "ALTER TABLE @ ALTER w DROP NOT NULL"],
    ["retype v integer", "INSERT id=1 v=null w=0", "retype w integer"],
    "CREATE TABLE @ (id int PRIMARY KEY, v int NOT NULL, w int NOT NULL DEFAULT 0)",
  ],
  labelled: [
    [row(1, ", 'a'"), "ALTER TYPE @_e ADD VALUE 'b'", row(2, ", 'b'")],
    expect.arrayContaining(["INSERT id=1 v=a", "retype v public.labelled_e", "INSERT id=2 v=b"]),
    "CREATE TYPE @_e AS ENUM ('a'); CREATE TABLE @ (id int PRIMARY KEY, v @_e)",
  ],
  gone: [
    [row(1), "DROP TABLE @"],
    ["INSERT id=1 v=null", "dropped"],
  ],
};
const PARTED = `CREATE TABLE @ (id int PRIMARY KEY, v text) PARTITION BY LIST (id);
  CREATE TABLE @_1 PARTITION OF @ FOR VALUES IN (1); CREATE TABLE @_2 PARTITION OF @ FOR VALUES IN (2)`;
const THIRD = "CREATE TABLE @_3 PARTITION OF @ FOR VALUES IN (3)";
EXACT.grown = [
  ["TRUNCATE @", "ALTER TABLE @ ADD a int DEFAULT 7", THIRD, row(3)],
  ["truncate", "add a integer = 7", "INSERT id=3 v=null a=7"],
  PARTED,
];
const UNKNOWABLE = {
  recast: [["ALTER TABLE @ ALTER v TYPE varchar(5) USING upper(v)", row(1)], [recopy("rewritten")]],
  hidden: [["ALTER TABLE @ ALTER v TYPE varchar(5) USING upper(v)", "VACUUM FULL @"], [recopy("rewritten")]],
  refilled: [
    ["TRUNCATE @", row(1), "ALTER TABLE @ ALTER id TYPE int USING id + 1"],
    expect.arrayContaining([recopy("rewritten")]),
  ],
  volatile: [["ALTER TABLE @ ADD a float DEFAULT random()", row(1)], [recopy("rewritten")]],
  rekeyed: [["ALTER TABLE @ DROP CONSTRAINT @_pkey, ADD PRIMARY KEY (id, v)"], [recopy("key")]],
  swapped: [
    ["CREATE TABLE @_new (LIKE @ INCLUDING ALL); ALTER TABLE @ RENAME TO @_old; ALTER TABLE @_new RENAME TO @"],
    [recopy("name")],
  ],
  moved: [["ALTER TABLE @ RENAME TO @_old"], [recopy("renamed to public.moved_old")]],
  unpublished: [
    [`ALTER PUBLICATION # DROP TABLE @; ${row(1)}; ALTER PUBLICATION # ADD TABLE @`],
    [recopy("publication")],
  ],
  fleeting: [[`ALTER TABLE @ ADD a int DEFAULT 1; ${row(1)}; ALTER TABLE @ DROP a`], [recopy("several times")]],
  reused: [[`ALTER TABLE @ DROP v, ADD v varchar(5); ${row(1, ", 'a'")}`], [recopy("several times")]],
  succeeded: [
    [`ALTER TABLE @ RENAME v TO w; ${row(1, ", 'a'")}; ALTER TABLE @ DROP w, ADD w varchar(5)`],
    [recopy("several times")],
  ],
  relabelled: [["ALTER TYPE @_e RENAME VALUE 'a' TO 'b'"], [recopy("label")], EXACT.labelled[2]],
  attached: [
    [`CREATE TABLE @_3 (LIKE @); INSERT INTO @_3 VALUES (3); ALTER TABLE @ ATTACH PARTITION @_3 DEFAULT`],
    [recopy("attached")],
    PARTED,
  ],
  detached: [["ALTER TABLE @ DETACH PARTITION @_1"], [recopy("detached")], PARTED],
  cleared: [["TRUNCATE @_1"], [recopy("truncated")], PARTED],
  passing: [[`${THIRD}; ${row(3)}; DROP TABLE @_3`], [recopy("dropped")], PARTED],
};

describe("schema changes", () => {
  const cases = Object.entries({ ...EXACT, ...UNKNOWABLE });
  const expected = Object.fromEntries(cases.map(([name, [, lines]]) => [name, lines]));

  async function prepare() {
    const plain = "CREATE TABLE @ (id int PRIMARY KEY, v varchar(5))";
    const db = await database(
      "postgres",
      cases.map(([name, [, , create = plain]]) => create.replaceAll("@", name)).join(";"),
    );
    const run = async (step) => {
      for (const [name, [statements]] of cases) {
        if (statements[step]) await db.query(statements[step].replaceAll("@", name).replaceAll("#", db.name));
      }
    };
    return { run, log: await retained(db, Object.keys(expected)) };
  }

  test("made while the job is stopped are exact, or ask for another copy, and aren't told twice", async () => {
    const { run, log } = await prepare();
    for (let step = 0; step < 5; step++) await run(step);
    const stream = await log.open();
    const events = await log.drain(stream);
    expect(story(events)).toEqual(expected);
    await stream.close();

    // Resuming from any commit gives the rest of the story.
    const commits = events.flatMap((event, at) => (event.type === "commit" ? at : []));
    for (const cut of [commits[commits.length >> 1], commits.at(-1)]) {
      const past = events.slice(0, cut);
      const followed = log.tables
        .filter(({ table }) => !past.some((event) => event.table?.name === table.id.name))
        .map(({ table }) => past.findLast((event) => event.table?.id?.name === table.id.name)?.table ?? table)
        .map((table) => ({ table: JSON.parse(JSON.stringify(table)), position: events[cut].position }));
      const resumed = await log.open(followed);
      expect(story([...past, ...(await log.drain(resumed))])).toEqual(expected);
      await resumed.close();
    }
  });

  test.for(["", "DROP TABLE t"])(
    "a table that was away for a time gives no rows from after the gap: %s",
    async (end) => {
      const db = await database("postgres", `${SIMPLE}; CREATE TABLE other (id int PRIMARY KEY)`);
      const log = await retained(db, ["t", "other"]);
      await db.query("INSERT INTO t VALUES (1); ALTER TABLE t RENAME TO away");
      await log.changes.retain(log.name, log.ids);
      await db.query("DELETE FROM away; ALTER TABLE away RENAME TO t");
      await log.changes.retain(log.name, log.ids);
      await db.query(`INSERT INTO t VALUES (1); ${end}`);
      await log.changes.retain(log.name, log.ids);
      expect(story(await log.drain(await log.open()))).toEqual({ t: ["INSERT id=1 v=null", recopy("publication")] });
    },
  );

  test("a table that is also followed under a later name asks for another copy before any commit", async () => {
    const db = await database("postgres", SIMPLE);
    const log = await retained(db, ["t"]);
    await db.query("ALTER TABLE t RENAME TO away");
    const later = await retained(db, ["away"]);
    await db.query("INSERT INTO away VALUES (1); ALTER TABLE away RENAME TO t");
    const events = await log.drain(await log.open([...log.tables, ...later.tables]));
    const first = events.slice(
      0,
      events.findIndex(({ type }) => type === "commit"),
    );
    expect(story(first).t).toEqual([recopy("another name")]);
  });

  test("made while it runs are told the same way", async () => {
    const { run, log } = await prepare();
    const stream = await log.open();
    const events = await log.drain(stream);
    for (let step = 0; step < 5; step++) {
      await run(step);
      events.push(...(await log.drain(stream)));
    }
    expect(story(events)).toEqual({
      ...expected,
      renamed: ["rename v w", "INSERT id=1 w=null", "rename w x", "rename id k", "INSERT k=2 x=null"],
    });
  });
});
