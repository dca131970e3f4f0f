import { connect } from "@tableferry/testkit";
import { expect, onTestFinished, vi } from "vitest";
import { database, SERVERS, testEach, testOn } from "../support/databases.js";
import { dialectOf, failure } from "../support/jobs.js";
import { withRights } from "../support/logins.js";

const MYSQLS = ["mariadb", "mysql"];
const table = (name, id = 1) => `CREATE TABLE ${name} (id int PRIMARY KEY); INSERT INTO ${name} VALUES (${id})`;
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 50 });

async function open(engine, { url }) {
  const source = await dialectOf(engine).openSource({ url }, { signal: new AbortController().signal, warn() {} });
  onTestFinished(() => source.close());
  return source;
}

async function otherClient(db) {
  const other = await connect(db.url);
  onTestFinished(() => other.close());
  return other;
}

/** Opens a snapshot of every table for two readers, and has one join. `read` gives the ids in a table. */
async function begin(engine, db) {
  const [opener, reader] = [await open(engine, db), await open(engine, db)];
  const schemas = await opener.describeTables((await opener.listTables([])).map(({ id }) => id));
  const requests = schemas.map(({ id, columns, options }) => ({ table: id, columns, options }));
  const snapshot = await opener.snapshot.open(requests, 2);
  await reader.snapshot.join(snapshot.token);
  async function read(name) {
    const [ids, request] = [[], requests.find((each) => each.table.name === name)];
    for await (const batch of reader.read(request, { kind: "all" }))
      for (const { id } of batch.rows()) ids.push(Number(id));
    return ids.sort();
  }
  return { opener, snapshot, read };
}

async function sealed(engine, db) {
  const begun = await begin(engine, db);
  await begun.snapshot.seal();
  return begun;
}

const PARTED = `CREATE TABLE t (id int) PARTITION BY LIST (id); CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1);
  CREATE TABLE t2 PARTITION OF t FOR VALUES IN (2); INSERT INTO t VALUES (1), (2); CREATE TABLE loose AS SELECT 3 AS id`;

for (const [setup, change, message] of [
  [PARTED, "TRUNCATE t2", "public.t2 was truncated"],
  [PARTED, "DROP TABLE t2", "public.t lost a partition"],
  [PARTED, "ALTER TABLE t DETACH PARTITION t2", "public.t lost a partition"],
  [PARTED, "ALTER TABLE t ATTACH PARTITION loose FOR VALUES IN (3)", "public.loose was attached"],
  [table("t"), `DROP TABLE t; ${table("t")}`, "public.t was created or replaced"],
  [`${table("u")}; CREATE VIEW t AS SELECT * FROM u`, "TRUNCATE u", "public.u was truncated"],
]) {
  testOn("postgres")(`postgres: a read after ${change} says that ${message}`, async () => {
    const db = await database("postgres", setup);
    const { read } = await sealed("postgres", db);
    expect(await read("t")).toContain(1);
    await db.query(change);
    expect(await failure(read("t"))).toMatchObject({
      code: "SOURCE_CHANGED",
      message: expect.stringContaining(message),
    });
  });
}

testOn("postgres")(
  "postgres: index changes and vacuums are no change, and a closed opener is NO_SNAPSHOT",
  async () => {
    const db = await database("postgres", table('"T x"'));
    const { read, opener } = await sealed("postgres", db);
    for (const sql of ['REINDEX TABLE "T x"', 'CREATE INDEX ON "T x" (id)', 'DELETE FROM "T x"', "VACUUM"])
      await db.query(sql);
    expect(await read("T x")).toEqual([1]);
    await opener.close();
    await eventually(async () => expect((await failure(read("T x"))).code).toBe("NO_SNAPSHOT"));
  },
);

testEach(SERVERS, "a table that has been read is free for DDL, and waits for locks are bounded", async (engine) => {
  const db = await database(engine, `${table("a")}; ${table("b")}`);
  const { read } = await sealed(engine, db);
  expect(await read("a")).toEqual([1]);
  await db.query("DROP TABLE a; INSERT INTO b VALUES (2)");
  expect((await failure(read("a"))).code).toBe("TABLE_NOT_FOUND");
  expect(await read("b")).toEqual([1]);

  const source = await open(engine, db);
  const query = `select ${engine === "postgres" ? "current_setting('lock_timeout')" : "@@lock_wait_timeout"} as v`;
  const request = { table: { name: "q" }, query, columns: await source.describeQuery(query) };
  const limits = [];
  for await (const batch of source.read(request, { kind: "all" })) limits.push(batch.text(0, 0));
  expect(limits).toEqual([engine === "postgres" ? "1min" : "60"]);
});

testEach(MYSQLS, "a login that can't see InnoDB's ids notices a swap by the time of creation", async (engine) => {
  const db = await database(engine, `${table("a")}; ${table("c")}; DO sleep(1.1); ${table("b", 2)}`);
  const { read } = await sealed(engine, await withRights(db, "SELECT, LOCK TABLES"));
  await db.query("RENAME TABLE a TO old, b TO a");
  expect((await failure(read("a"))).code).toBe("SOURCE_CHANGED");
  expect(await read("c")).toEqual([1]);
});

testEach(MYSQLS, "LOCK TABLES waits for a transaction that has written, and gives up", async (engine) => {
  const db = await database(engine, table("a"));
  const login = await withRights(db, "SELECT, LOCK TABLES");
  await (await otherClient(db)).query("BEGIN; INSERT INTO a VALUES (2)");
  expect(await failure(begin(engine, login))).toMatchObject({
    code: "NO_SNAPSHOT",
    message: expect.stringContaining("LOCK TABLES failed"),
    hint: expect.stringContaining("no long statement or transaction"),
  });
  await db.query("INSERT INTO a VALUES (3)");
});

testOn("mysql")("LOCK TABLES is tried again when the server picks it to end a deadlock", async () => {
  const db = await database("mysql", ["a", "b", "c"].map((name) => table(name)).join(";"));
  const login = await withRights(db, "SELECT, LOCK TABLES");
  const [blocker, writer] = [await otherClient(db), await otherClient(db)];
  const waiting = "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE '%lock%'";
  await writer.query("ALTER TABLE c ADD CONSTRAINT up FOREIGN KEY (id) REFERENCES a (id)");
  await blocker.query("LOCK TABLES b WRITE");
  // It gets `a` and waits for `b`. The ALTER then takes `c` and waits for `a`, and last the lock waits for `c`.
  const begun = begin("mysql", login);
  await eventually(async () => expect(await db.value(waiting)).toBe("1"));
  const written = writer.query("ALTER TABLE c DROP FOREIGN KEY up");
  await eventually(async () => expect(await db.value(waiting)).toBe("2"));
  await blocker.query("UNLOCK TABLES");
  const { snapshot, read } = await begun;
  // The second try may overtake the ALTER, which then waits for the seal.
  await Promise.all([snapshot.seal(), written]);
  // Not `c`: it was inspected before its ALTER, and counts as rewritten if that gave it a later creation time.
  expect([await read("a"), await read("b")]).toEqual([[1], [1]]);
});

testEach(MYSQLS, "the lock holds writers until the opener seals, closes or stalls", async (engine) => {
  const db = await database(engine, table("a"));
  const [login, writer] = [await withRights(db, "SELECT, LOCK TABLES"), await otherClient(db)];
  const waiting =
    "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE '%lock%' AND info LIKE 'INSERT%'";
  for (const [id, end] of [
    [2, ({ snapshot }) => snapshot.seal()],
    [3, ({ opener }) => opener.close()],
    [
      4,
      async ({ snapshot }, written) => {
        await written;
        expect((await failure(snapshot.seal())).code).toBe("NO_SNAPSHOT");
      },
    ],
  ]) {
    const begun = await begin(engine, login);
    const written = writer.query(`INSERT INTO a VALUES (${id})`);
    await eventually(async () => expect(await db.value(waiting)).toBe("1"));
    await Promise.all([written, end(begun, written)]);
    expect(await begun.read("a")).not.toContain(id);
  }
});

testEach(MYSQLS, "a table without transactions is the gap", async (engine) => {
  const db = await database(engine, `${table("a")}; CREATE TABLE log (id int) ENGINE = MyISAM`);
  expect((await sealed(engine, db)).snapshot.gap).toBe(`the MyISAM table ${db.name}.log`);
});

testOn("sqlite")(
  "sqlite: a commit while the readers begin asks for one reader, and a journal blocks writers",
  async () => {
    const db = await database("sqlite", `PRAGMA journal_mode = WAL; ${table("a")}`);
    const { snapshot } = await begin("sqlite", db);
    await db.query("INSERT INTO a VALUES (2)");
    expect(await failure(snapshot.seal())).toMatchObject({ code: "NO_SNAPSHOT" });
    expect(snapshot.fallsBackToOneReader).toBe(true);
    const { read } = await sealed("sqlite", db);
    await db.query("DROP TABLE a");
    expect(await read("a")).toEqual([1, 2]);

    const journaled = await database("sqlite", `PRAGMA busy_timeout = 0; ${table("a")}`);
    expect((await sealed("sqlite", journaled)).snapshot.blocksWriters).toBe(true);
    await expect(journaled.query("INSERT INTO a VALUES (2)")).rejects.toThrow("locked");
  },
);
