import { startProxy } from "@tableferry/testkit";
import { expect, onTestFinished } from "vitest";
import { database, ENGINES, SERVERS, series, sparing, testEach, testOn } from "../support/databases.js";
import { catchUp, expectEqual, soon, startFollowing } from "../support/following.js";
import { command, failure, startCommand } from "../support/jobs.js";

const whole = (engine, table) => (engine === "postgres" ? `ALTER TABLE ${table} REPLICA IDENTITY FULL;` : "");
const LONG = {
  postgres: "(SELECT string_agg(md5(i::text), '') FROM generate_series(1, 3200) i)",
  other: "repeat('x', 100000)",
};
const T = "CREATE TABLE t (id int PRIMARY KEY, v varchar(10)); INSERT INTO t VALUES (1, 'a')";

for (const [from, to] of [
  ...sparing("mysql", ENGINES).map((to) => ["postgres", to]),
  ["mysql", "postgres"],
  ["mariadb", "mysql"],
  ["mariadb", "sqlite"],
]) {
  testOn(from, to)(`${from} to ${to}: the hard cases of changes end as in the source`, async () => {
    const source = await database(
      from,
      `CREATE TABLE docs (id int PRIMARY KEY, n int NOT NULL, body ${from === "postgres" ? "text" : "longtext"} NOT NULL);
       CREATE TABLE parent (id int PRIMARY KEY, code varchar(9) NOT NULL UNIQUE);
       CREATE TABLE child (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE);
       CREATE TABLE log (n int, note varchar(9)); ${whole(from, "log")}
       INSERT INTO docs SELECT n, 0, ${LONG[from] ?? LONG.other} FROM ${series(4)};
       INSERT INTO parent VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd');
       INSERT INTO child VALUES (1, 1), (2, 2), (3, 3), (4, 4), (5, 4);
       INSERT INTO log VALUES (1, 'x'), (1, 'x'), (1, 'X'), (1, 'x'), (NULL, NULL), (NULL, NULL)`,
    );
    const target = await database(to);
    await catchUp(source, target);
    const one =
      from === "postgres"
        ? (where) => `WHERE ctid = (SELECT ctid FROM log WHERE ${where} LIMIT 1)`
        : (where) => `WHERE ${where} LIMIT 1`;
    for (const sql of [
      "UPDATE docs SET n = 1 WHERE id < 3",
      "UPDATE docs SET id = 9 WHERE id = 1",
      "DELETE FROM docs WHERE id = 4",
      "UPDATE parent SET code = 'tmp' WHERE id = 1; UPDATE parent SET code = 'a' WHERE id = 2; UPDATE parent SET code = 'b' WHERE id = 1",
      "UPDATE parent SET id = 30 WHERE id = 3",
      "UPDATE child SET parent = 1 WHERE id = 5; DELETE FROM parent WHERE id = 4; INSERT INTO parent VALUES (4, 'd')",
      `DELETE FROM log ${one("n IS NULL")}; UPDATE log SET n = 2 ${one("ascii(note) = 120")}; INSERT INTO log VALUES (1, 'x ')`,
    ]) {
      await source.query(sql);
    }
    const result = await catchUp(source, target, { job: { verify: true } });
    await expectEqual(source, target, ["docs", "parent", "child", "log"]);
    expect([result.rows, result.warnings, await target.count("child")]).toEqual([0, [], 4]);
  });
}

testEach(
  sparing("mysql", SERVERS),
  "as a service it reports its lag, outlasts cut connections, and stops on SIGTERM with 0",
  async (engine) => {
    const [source, target] = [await database(engine, T), await database("postgres")];
    const proxies = [await startProxy(source.url), await startProxy(target.url)];
    onTestFinished(() => Promise.all(proxies.map((proxy) => proxy.close())));
    const args = [...proxies.map(({ url }) => url), "--name", "shop"];
    const service = startCommand(["copy", ...args, "--follow"]);
    onTestFinished(() => service.child.kill("SIGKILL"));
    for (const [at, proxy] of proxies.entries()) {
      await soon(async () => expect(await target.count("t")).toBe(at + 1));
      await soon(async () =>
        expect(JSON.parse((await command(["status", target.url, "--json"])).stdout).position).toBeDefined(),
      );
      proxy.cut();
      await source.query(`INSERT INTO t VALUES (${at + 2}, 'b')`);
    }
    await soon(() => expectEqual(source, target, ["t"]));
    await soon(async () =>
      expect(JSON.parse((await command(["status", target.url, "--json"])).stdout)).toMatchObject({
        state: "running",
        lastHeartbeat: expect.stringMatching(/^\d{4}-/),
        lagSeconds: expect.any(Number),
        retainedBytes: expect.any(Number),
        tables: [{ changes: 2 }],
      }),
    );
    service.child.kill("SIGTERM");
    expect(await service.ended).toMatchObject({ status: 0, stderr: expect.stringMatching(/Stopped, with 2 changes/) });

    const env = { TABLEFERRY_SOURCE_PASSWORD: new URL(source.url).password };
    expect((await command(["copy", ...args, "--mode", "replace"])).stderr).toMatch(
      /follows changes, and this run doesn't/,
    );
    expect((await command(["forget", target.url, "shop"], { env })).status).toBe(0);
    expect(await target.tables()).toEqual(["t"]);
    if (engine !== "postgres") return;
    const left =
      "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() UNION SELECT pubname FROM pg_publication";
    expect(await source.query(left)).toEqual([]);
  },
);

testEach(
  sparing("mariadb", SERVERS),
  "a table joins a named job, one that is removed is left alone, and --restart copies again",
  async (engine) => {
    const source = await database(engine, `${T}; ${T.replaceAll(" t ", " u ")}`);
    const target = await database("postgres");
    const job = (tables, more) => ({ source: { tables }, job: { name: "shop", ...more } });
    const insert = (id) => source.query(`INSERT INTO t VALUES (${id}, 'b'); INSERT INTO u VALUES (${id}, 'b')`);
    await catchUp(source, target, job(["t"]));
    await insert(2);
    expect((await catchUp(source, target, job(["t", "u"]))).rows).toBe(2);
    await insert(3);
    await catchUp(source, target, job(["t", "u"]));
    await expectEqual(source, target, ["t", "u"]);
    await insert(4);
    await catchUp(source, target, job(["u"]));
    expect([await target.count("t"), await target.count("u")]).toEqual([3, 4]);
    await target.query("DELETE FROM u WHERE id = 1");
    expect((await catchUp(source, target, job(["u"], { restart: true }))).rows).toBe(4);
    await expectEqual(source, target, ["u"]);
  },
);

testOn("postgres")("a table that fails stops the job, says what that pins, and nothing is lost", async () => {
  const [source, target] = [
    await database("postgres", T),
    await database("postgres", "CREATE TABLE t (id int PRIMARY KEY, v varchar(3))"),
  ];
  await catchUp(source, target);
  await source.query("INSERT INTO t VALUES (2, 'too long'), (3, 'ok')");
  const error = await failure(catchUp(source, target));
  expect(error).toMatchObject({
    code: "BAD_VALUE",
    column: "v",
    hint: expect.stringMatching(/MiB of the source's log.*tableferry forget/),
  });
  expect([error.message, await target.count("t")]).toEqual([expect.stringContaining("id = 2"), 1]);
  const { tables } = await catchUp(source, target, { onBadValue: "nearest" });
  expect([await target.column("SELECT v FROM t ORDER BY id"), tables[0].alteredValues[0].count]).toEqual([
    ["a", "too", "ok"],
    1,
  ]);
});

testOn("postgres")(
  "a slot that has gone, or is ahead of the ledger, is an error that names the restart option",
  async () => {
    for (const spoil of [
      "pg_drop_replication_slot(slot_name)",
      "pg_replication_slot_advance(slot_name, pg_current_wal_lsn())",
    ]) {
      const [source, target] = [await database("postgres", T), await database("postgres")];
      await catchUp(source, target);
      await source.query("INSERT INTO t VALUES (2, 'b')");
      await soon(() => source.query(`SELECT ${spoil} FROM pg_replication_slots WHERE database = current_database()`));
      expect(await failure(catchUp(source, target))).toMatchObject({
        code: "POSITION_LOST",
        hint: expect.stringContaining("`restart: true`"),
      });
      await catchUp(source, target, { job: { restart: true } });
      await expectEqual(source, target, ["t"]);
    }
  },
);

testOn("postgres")("the slot moves on while the tables are idle, and never past what the target has", async () => {
  const [source, target] = [await database("postgres", `${T}; CREATE TABLE busy (n int)`), await database("postgres")];
  await startFollowing(source, target, { source: { tables: ["t"] } });
  const passed = (lsn) =>
    source.value(
      `SELECT confirmed_flush_lsn >= '${lsn}' FROM pg_replication_slots WHERE database = current_database()`,
    );
  const write = async (sql) => {
    await source.query(sql);
    return source.value("SELECT pg_current_wal_lsn()");
  };
  const idle = await write("INSERT INTO busy VALUES (1)");
  await soon(async () => expect(await passed(idle)).toBe("t"));

  await target.query("BEGIN; LOCK TABLE t");
  const held = await write("INSERT INTO t VALUES (2, 'b')");
  const before = await target.value("SELECT content FROM _tableferry_entries WHERE entry = 'stream'");
  await soon(async () =>
    expect(
      JSON.parse(await target.value("SELECT content FROM _tableferry_entries WHERE entry = 'stream'")).at,
    ).toBeGreaterThan(JSON.parse(before).at + 2000),
  );
  expect(await passed(held)).toBe("f");
  await target.query("COMMIT");
  await soon(async () => expect(await passed(held)).toBe("t"));
});

testEach(["postgres", "mariadb"], "listed columns keep their order and their values", async (engine) => {
  const source = await database(engine, "CREATE TABLE t (id int PRIMARY KEY, a int, b int, c int, d int)");
  const target = await database("sqlite");
  const options = { source: { tables: ["t"], columns: ["c", "id", "d", "a"], excludeColumns: ["t.d"] } };
  await source.query("INSERT INTO t VALUES (1, 2, 3, 4, 5)");
  await catchUp(source, target, options);
  await source.query("INSERT INTO t VALUES (6, 7, 8, 9, 10); ALTER TABLE t ADD e int; UPDATE t SET a = 0 WHERE id = 1");
  await catchUp(source, target, { ...options, job: { verify: true } });
  expect((await target.rows("t")).map(String)).toEqual(["4,1,0", "9,6,7"]);
});

testOn("postgres")("an insert into a partition arrives under its parent's name", async () => {
  const source = await database(
    "postgres",
    `CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id);
     CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10); CREATE TABLE high PARTITION OF t DEFAULT`,
  );
  const target = await database("sqlite");
  await catchUp(source, target);
  await source.query("INSERT INTO low VALUES (1), (2); UPDATE t SET id = 20 WHERE id = 2");
  await catchUp(source, target);
  expect(await target.rows("t")).toEqual([["1"], ["20"]]);
});

testOn("postgres")("a large transaction commits whole, also when it alters the table between its inserts", async () => {
  const [source, target] = [await database("postgres", T), await database("postgres")];
  await startFollowing(source, target);
  await source.query(`BEGIN; INSERT INTO t VALUES (2, 'b'); ALTER TABLE t ADD more text;
    INSERT INTO t SELECT n, 'c', repeat('x', 400) FROM generate_series(3, 120000) n; COMMIT`);
  const seen = new Set();
  await soon(async () => expect([...seen.add(await target.count("t"))]).toContain(120_000));
  expect([...seen].filter((count) => count !== 1)).toEqual([120_000]);
});

testOn("postgres")("what can't be followed is refused, and leaves nothing on either side", async () => {
  const source = await database("postgres", `${T}; CREATE TABLE keyless (n int)`);
  const [target, file] = [await database("postgres"), await database("sqlite", T)];
  const only = (...tables) => ({ source: { tables } });
  for (const [from, options, expected] of [
    [file, {}, /`cursor: /],
    [source, only("keyless"), /REPLICA IDENTITY FULL/],
    [source, { source: { tables: ["t"], where: "id > 0" } }, /`where` doesn't go with `follow`/],
    [source, { source: { tables: ["t"], excludeColumns: ["t.id"] } }, /names its rows by id/],
    [source, { ...only("t"), job: { snapshot: "none" } }, /needs one/],
  ]) {
    const { message, hint } = await failure(catchUp(from, target, options));
    expect(`${message} ${hint}`).toMatch(expected);
  }
  await source.query("UPDATE keyless SET n = 1");
  expect([await target.tables(), await source.query("SELECT pubname FROM pg_publication")]).toEqual([[], []]);
});

testOn("postgres")("a mistyped type stops a followed job before any table is marked to be copied again", async () => {
  const source = await database("postgres", T);
  const target = await database("sqlite");
  await catchUp(source, target, { types: { "t.v": "varchar(20)" } });
  const mistyped = await failure(catchUp(source, target, { types: { "t.v": "varchar(20);" } }));
  expect(mistyped.code).toBe("UNSUPPORTED_TYPE");
  const { tables } = await catchUp(source, target, { types: { "t.v": "varchar(20)" } });
  expect(tables.map(({ rows }) => rows)).toEqual([0]);
});
