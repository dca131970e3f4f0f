import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startProxy } from "@tableferry/testkit";
import { freePort } from "@tableferry/testkit/internal";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  database,
  ENGINES,
  LONG,
  SERVERS,
  scratchFolder,
  series,
  sparing,
  testEach,
  testOn,
} from "../support/databases.js";
import { command, copy, countThreads, failure, startCommand, tryCopy } from "../support/jobs.js";
import { withRights } from "../support/logins.js";

const ONE_ROW = "CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)";
const changed = (url, parts) => Object.assign(new URL(url), parts).href;
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 50 });

/** One message and its hint, with no stack trace and no password. */
function expectClear({ status, stdout, stderr }, expected, pattern, ...passwords) {
  expect(stderr).toMatch(pattern);
  expect(stderr).toMatch(/^error: .*\n {2}\S.*\n$/);
  expect([status, stdout]).toEqual([expected, ""]);
  for (const password of passwords) expect(stderr).not.toContain(password);
}

async function proxy(db, options) {
  const started = await startProxy(db.url, options);
  onTestFinished(() => started.close());
  return started;
}

/** Large enough to be copied on threads, which between two servers also takes three lanes. */
const bigTable = (engine) =>
  database(
    engine,
    `CREATE TABLE big (id int PRIMARY KEY, v text); INSERT INTO big SELECT n, repeat(md5(concat(n)), 30) FROM ${series(30_000)}`,
  );

testEach(
  sparing("mariadb", SERVERS),
  "a wrong password, a closed port and a misspelt table each get one clear message",
  async (engine) => {
    const db = await database(engine, ONE_ROW);
    const file = join(scratchFolder(), "out.db");
    const wrong = changed(db.url, { password: "hunter2" });
    expectClear(await command(["copy", wrong, `sqlite:${file}`]), 1, /can't log in.*AUTHENTICATION_FAILED/, "hunter2");
    expectClear(await command(["copy", db.url, wrong]), 1, /can't log in/, "hunter2", new URL(db.url).password);
    expectClear(
      await command(["copy", changed(wrong, { port: await freePort() }), `sqlite:${file}`]),
      1,
      /can't connect.*ECONNREFUSED/,
      "hunter2",
    );
    expectClear(
      await command(["copy", changed(db.url, { pathname: "/nowhere" }), `sqlite:${file}`]),
      1,
      /nowhere.*DATABASE_NOT_FOUND/,
    );
    expectClear(
      await command(["copy", db.url, `sqlite:${file}`, "orders", "ordrs"]),
      1,
      /no table ordrs.*\n.*Did you mean orders\?/,
      new URL(db.url).password,
    );
    expect(existsSync(file)).toBe(false);
  },
);

testEach(
  sparing("mariadb", ENGINES),
  "a target that has rows is refused before anything is written",
  async (engine) => {
    const source = await database("sqlite", `${ONE_ROW}; CREATE TABLE other (id int)`);
    const target = await database(engine, "CREATE TABLE orders (id int); INSERT INTO orders VALUES (9)");
    expectClear(await command(["copy", source.url, target.url]), 1, /orders already has rows.*\n.*--mode/);
    expect([await target.tables(), await target.rows("orders")]).toEqual([["orders"], [["9"]]]);
  },
);

test("a broken job file gets its line and column", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "job.conf"), 'source {\n  Jdbc {\n    password = "hunter2\n  }\n}\n');
  expectClear(
    await command(["run", "job.conf"], { cwd: folder }),
    2,
    /job\.conf:3:16: this " is never closed/,
    "hunter2",
  );
});

test("a SQLite source that is missing or isn't a database is an error", async () => {
  const folder = scratchFolder();
  expectClear(
    await command(["copy", "sqlite:a.db", "sqlite:b.db"], { cwd: folder }),
    1,
    /a\.db: the file doesn't exist/,
  );
  expect(existsSync(join(folder, "a.db")) || existsSync(join(folder, "b.db"))).toBe(false);
  writeFileSync(join(folder, "a.db"), "id,name\n".repeat(100));
  expectClear(await command(["tables", "sqlite:a.db"], { cwd: folder }), 1, /not a database/);
});

testEach(
  sparing("mysql", SERVERS),
  "with no retries, a cut connection fails the job, on either side",
  async (engine) => {
    const source = await bigTable(engine);
    if (engine !== "postgres") await source.query("ANALYZE TABLE big");
    for (const side of ["source", "target"]) {
      const target = await database(engine);
      const urls = { source: source.url, target: target.url };
      urls[side] = (await proxy({ url: urls[side] }, { cutAfterBytes: 3_000_000 })).url;
      const { status, stderr } = await command([
        "copy",
        urls.source,
        urls.target,
        "--split-size",
        "10000",
        "--parallelism",
        "3",
        "--retries",
        "0",
      ]);
      expect([status, stderr]).toEqual([1, expect.stringMatching(/big: lost the connection.*CONNECTION_LOST/)]);
      expect(await target.count("big")).toBeLessThan(10_000);
    }
  },
);

testEach(SERVERS, "many tables need at most parallelism + 2 connections on each side", async (engine) => {
  const names = Array.from({ length: LONG ? 500 : 40 }, (_, at) => `t${at}`);
  const source = await database(
    engine,
    names.map((name, at) => `CREATE TABLE ${name} (id int PRIMARY KEY); INSERT INTO ${name} VALUES (${at})`).join(";"),
  );
  const target = await database(engine);
  const sides = [await proxy(source), await proxy(target)];
  await copy(...sides, { job: { parallelism: 3 } });
  expect(
    await target.column(
      `SELECT id FROM (${names.map((name) => `SELECT id FROM ${name}`).join(" UNION ALL ")}) t ORDER BY id`,
    ),
  ).toEqual(names.map((_, at) => String(at)));
  for (const { connections } of sides) {
    expect(connections.most).toBeLessThanOrEqual(5);
    await eventually(() => expect(connections.open).toBe(0));
  }
});

testOn("postgres")("many tables arrive in a target that allows fewer connections than the parallelism", async () => {
  const source = await database(
    "sqlite",
    Array.from({ length: 60 }, (_, at) => `CREATE TABLE t${at} AS SELECT 1 AS id`).join(";"),
  );
  const target = await database("postgres");
  const role = `${target.name}_few`;
  await target.query(
    `CREATE ROLE ${role} LOGIN PASSWORD 'pw' CONNECTION LIMIT 20; GRANT CREATE ON SCHEMA public TO ${role}`,
  );
  try {
    const result = await copy(source, target, { user: role, password: "pw", job: { parallelism: 24 } });
    expect([result.rows, (await target.tables()).length]).toEqual([60, 60]);
    expect(result.warnings.join()).toContain("no more connections");
  } finally {
    await target.query(`DROP OWNED BY ${role}; DROP ROLE ${role}`);
  }
});

testOn("mariadb", "postgres")("a source that allows few connections gives one to the snapshot", async () => {
  const source = await database("mariadb", `CREATE TABLE t (id int PRIMARY KEY) SELECT n AS id FROM ${series(60)}`);
  const target = await database("postgres");
  const login = await withRights(source, "SELECT, LOCK TABLES");
  await source.query(`ALTER USER ${source.name}_few WITH MAX_USER_CONNECTIONS 3`);
  const result = await copy(login, target, {
    source: { splitSize: 10 },
    job: { parallelism: 6, snapshot: "required" },
  });
  expect([result.snapshot, await target.value("SELECT count(*) FROM t")]).toEqual(["held", "60"]);
  expect(result.warnings.join()).toContain("no more connections");
});

testEach(sparing("mariadb", SERVERS), "an interrupt stops the query on the server and exits 130", async (engine) => {
  const [source, target] = [await database(engine, ONE_ROW), await database("sqlite")];
  const running = () =>
    source.value(
      engine === "postgres"
        ? "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"
        : "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep'",
    );
  const query = `select ${engine === "postgres" ? "pg_sleep(100)::text" : "sleep(100)"} as slept from orders`;
  for (const [signal, args] of [
    ["SIGINT", ["copy", source.url, target.url]],
    ["SIGTERM", ["read", source.url]],
  ]) {
    const { child, ended } = startCommand([...args, "--query", query]);
    await eventually(async () => expect(await running()).toBe("1"));
    child.kill(signal);
    expect((await ended).status).toBe(130);
    await eventually(async () => expect(await running()).toBe("0"));
  }
});

testOn("postgres")("an abort reaches worker threads, and rolls their splits back", async () => {
  const [source, target] = [await bigTable("postgres"), await database("postgres")];
  const controller = new AbortController();
  const onEvent = (event) => event.type === "progress" && event.rows > 0 && controller.abort();
  const options = { source: { splitSize: 10_000 }, job: { parallelism: 3, rowsPerSecond: 1000 } };
  const threads = countThreads();
  const error = await failure(copy(source, target, options, { signal: controller.signal, onEvent }));
  expect([error.code, await target.count("big"), threads()]).toEqual(["ABORTED", 0, 3]);
});

testOn("postgres")("a table that fails doesn't stop the others", async () => {
  const source = await database(
    "sqlite",
    `${ONE_ROW}; CREATE TABLE bad (id int PRIMARY KEY, v text); INSERT INTO bad VALUES (1, 'a'), (2, char(0))`,
  );
  const target = await database("postgres");
  const { status, stdout, stderr } = await command(["copy", source.url, target.url, "--json"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/bad: column v .*id = 2.*NUL.*\n.*--on-bad-value bad\.v=/);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    tables: [
      { source: "bad", status: "failed", error: { code: "BAD_VALUE" } },
      { source: "orders", rows: 1 },
    ],
  });
  expect(await target.count("orders")).toBe(1);
});

testOn("postgres")("a query that fails halfway fails its table", async () => {
  const [source, target] = [await database("postgres"), await database("sqlite")];
  const result = await tryCopy(source, target, {
    into: "t",
    source: { query: "select 1 / (n - 500000) as v from generate_series(1, 600000) n" },
  });
  expect([result.tables[0].error.message, await target.count("t")]).toEqual([
    expect.stringContaining("division by zero"),
    0,
  ]);
});

testOn("postgres")("asking for TLS never ends in plain text", async () => {
  const db = await database("postgres", ONE_ROW);
  const hasTls = (await db.value("SHOW ssl")) === "on";
  for (const parameter of ["sslmode=verify-full", "ssl=true", ...(hasTls ? [] : ["sslmode=require"])]) {
    expectClear(await command(["tables", `${db.url}?${parameter}`]), 1, /can't connect/);
  }
  expectClear(await command(["tables", `${db.url}?sslmod=require`]), 2, /sslmod.*\n.*Did you mean sslmode/);
});

testEach(["mariadb", "mysql"], "asking for TLS never ends in plain text", async (engine) => {
  const db = await database(engine, ONE_ROW);
  const hasTls = (await db.query("SHOW VARIABLES LIKE 'ssl_cert'"))[0][1];
  const query = `select variable_value as cipher from ${engine === "mysql" ? "performance_schema" : "information_schema"}.session_status where variable_name = 'Ssl_cipher'`;
  for (const parameter of ["useSSL=true", "sslMode=REQUIRED"]) {
    const result = await command(["read", `jdbc:${db.url}?${parameter}`, "--query", query]);
    if (hasTls) expect(result.stdout).toMatch(/"cipher":"\w+/);
    else expectClear(result, 1, /can't connect/);
  }
  expectClear(await command(["tables", `${db.url}?sslMode=VERIFY_CA`]), 1, /can't connect/);
});
