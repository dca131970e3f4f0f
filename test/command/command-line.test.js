import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { database, scratchFolder, series, testEach, testOn } from "../support/databases.js";
import { command, startCommand } from "../support/jobs.js";

const SHOP = `CREATE TABLE customers (id int PRIMARY KEY, name varchar(20)); INSERT INTO customers VALUES (1, 'Alice'), (2, 'Bob');
  CREATE TABLE orders (id int PRIMARY KEY, total int); INSERT INTO orders VALUES (1, 0), (2, 5), (3, 7)`;

test("the demo runs from any folder", async () => {
  const folder = scratchFolder();
  const { status, stdout, stderr } = await command(["demo"], { cwd: folder, env: { TMPDIR: folder } });
  expect([status, stdout, stderr]).toEqual([
    0,
    expect.stringContaining("CREATE TABLE"),
    expect.stringMatching(/Copied 3 tables and 52,200 rows.*No differences in 3 tables/s),
  ]);
});

test("plan, copy and tables print one JSON object each", async () => {
  const [source, target] = [await database("sqlite", SHOP), await database("sqlite")];
  const json = async (...args) => JSON.parse((await command([...args, "--json"])).stdout);
  const planned = await json("copy", source.url, target.url, "orders", "--split-size", "2", "--dry-run");
  expect(planned).toMatchObject({
    version: 1,
    tables: [{ source: "orders", target: "orders", ddl: [expect.stringContaining("CREATE TABLE")], splits: [{}, {}] }],
  });
  expect(await target.tables()).toEqual([]);
  expect(await json("copy", source.url, target.url, "cust*")).toMatchObject({
    version: 1,
    tables: [{ source: "customers", target: "customers", rows: 2 }],
  });
  expect(await json("tables", source.url, "orders")).toEqual({
    version: 1,
    tables: [{ source: "orders", primaryKey: ["id"], estimatedRows: 3, splitBy: ["id"] }],
  });
  expect(await json("copy", source.url, target.url, "nope")).toMatchObject({
    ok: false,
    error: { code: "TABLE_NOT_FOUND" },
  });
  expect(await command(["copy", source.url, target.url, "orders", "--quiet"])).toEqual({
    status: 0,
    stdout: "",
    stderr: "",
  });
});

testOn("postgres")("read prints every digit, and nothing that steers a terminal", async () => {
  const db = await database(
    "postgres",
    `CREATE TABLE t AS SELECT 9007199254740993 AS i, 1.10 AS d, '\\xff00'::bytea AS b, true AS yes, 'NaN'::float8 AS f, NULL::int AS n,
      timestamp '2020-01-02 03:04:05.000006' AS wall, timestamptz '2020-01-02 03:04:05+01' AS at, interval '1 day 2 hours' AS span,
      E'{"a":\\n 9007199254740995}'::json AS j, ARRAY[1, NULL] AS a, E'\\x1b[2J' || chr(155) AS s`,
  );
  expect((await command(["read", db.url])).stdout).toBe(
    '{"table":"public.t","input":{"i":9007199254740993,"d":"1.10","b":"/wA=","yes":true,"f":"NaN","n":null,' +
      '"wall":"2020-01-02T03:04:05.000006","at":"2020-01-02T02:04:05Z","span":"P1DT2H","j":{"a":  9007199254740995},"a":[1,null],"s":"\\u001b[2J\\u009b"}}\n',
  );
});

test("control characters in names are escaped", async () => {
  const [source, target] = [
    await database("sqlite", 'CREATE TABLE "a\x1b[2J" ("b\x07" int)'),
    await database("sqlite"),
  ];
  for (const args of [
    ["tables", source.url],
    ["plan", source.url, target.url],
    ["copy", source.url, target.url],
  ]) {
    const { stdout, stderr } = await command(args);
    expect(stdout + stderr).toContain("a\\u001b[2J");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  }
});

testEach(["sqlite", "postgres", "mariadb"], "a closed pipe ends read quietly", async (engine) => {
  const db = await database(engine, `CREATE TABLE t AS SELECT n FROM ${series(300_000)}`);
  const { child, ended } = startCommand(["read", db.url]);
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});

test.each([
  [["copy", "sqlite:a.db"], /missing required argument 'target'/],
  [["copy", "sqlite:a.db", "sqlite:b.db", "--paralelism", "2"], /Did you mean --parallelism/],
  [["copy", "sqlite:a.db", "sqlite:b.db", "--mode", "merge"], /create, replace/],
  [["copy", "a.db", "sqlite:b.db"], /must start with its scheme/],
  [
    ["copy", "oracle://u:hunter2@h/d", "sqlite:b.db"],
    /no dialect is installed for oracle.*\n.*tableferry-dialect-oracle/,
  ],
  [["postgres://u:hunter2@h/d"], /unknown command/],
  [["plan", "job.conf", "--no-indexes"], /--no-indexes has no effect on a job file/],
  [["plan", "sqlite:a.db", "sqlite:b.db", "-i", "a=b"], /--variable has no effect without a job file/],
  [["copy", "sqlite:a.db", "sqlite:b.db", "--exclude-schema-changes", "drop"], /no effect without --follow/],
  [["read", "sqlite:a.db", "--retries", "0"], /--retries has no effect on a read without --follow/],
  [["status", "sqlite:b.db", "--into", "t"], /--into has no effect with only a target/],
  [["forget", "sqlite:b.db", "shop", "--restart"], /--restart has no effect with only a target/],
  [["run", "absent.conf"], /no such file/],
  [["plan", "postgres://u:hunter2@h/d"], /where a job file should be/],
])("bad usage exits 2: %j", async (args, message) => {
  const { status, stderr } = await command(args, { cwd: scratchFolder() });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toContain("hunter2");
});

testOn("mysql", "postgres")(
  "a job file copies a table list, with passwords that are used as they are and never shown",
  async () => {
    const [source, target] = [await database("mysql", SHOP), await database("postgres")];
    const [from, to] = [new URL(source.url), new URL(target.url)];
    // Text that ignores case would be worth a warning.
    await source.query("ALTER TABLE customers MODIFY name varchar(20) COLLATE utf8mb4_0900_bin");
    await source.query(
      `CREATE USER ${source.name} IDENTIFIED BY '$abc'; GRANT SELECT ON ${source.name}.* TO ${source.name}`,
    );
    const file = join(scratchFolder(), "job.conf");
    writeFileSync(
      file,
      `env { parallelism = 4 }
     source { Jdbc {
       url = "jdbc:mysql://${from.host}/\${DB}?serverTimezone=GMT%2b8"
       user = \${DB}
       password = \${SHOP_PASSWORD}
       table-list = [
         { table_path = '${source.name}.customers' },
         { table_path = "\${DB}.orders", query = "select * from orders where total > 0", partition_column = id }
       ]
     } }
     sink { Jdbc { url = "jdbc:postgresql://${to.host}${to.pathname}", user = ${to.username}, generate_sink_sql = true, table = "public.\${table_name}" } }`,
    );
    const env = { SHOP_PASSWORD: "$abc", TABLEFERRY_TARGET_PASSWORD: to.password };
    try {
      // A job file's default is to upsert, so a second run changes nothing.
      for (const name of ["plan", "run", "run"]) {
        const { status, stdout, stderr } = await command(
          [name, file, "-i", `DB=${source.name}`, "--json", "--verbose"],
          { env },
        );
        expect([status, stderr]).toEqual([0, expect.not.stringContaining("warning")]);
        for (const password of Object.values(env)) expect(stdout + stderr).not.toContain(password);
      }
    } finally {
      await source.query(`DROP USER ${source.name}`);
    }
    expect([await target.count("customers"), await target.rows("orders"), await target.primaryKey("orders")]).toEqual([
      2,
      [
        ["2", "5"],
        ["3", "7"],
      ],
      ["id"],
    ]);
  },
);

const flagsOf = async (name) => (await command([name, "--help"])).stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);

test("a command lists only the flags that mean something for it", async () => {
  for (const [name, own] of [
    ["status", " --check --max-lag"],
    ["forget", ""],
  ])
    expect((await flagsOf(name)).join(" ")).toBe(
      `--name --into --format --variable${own} --dialect --knexfile --json --log-format --quiet --verbose --help`,
    );
  const verify = await flagsOf("verify");
  expect(["--mode", "--follow", "--names"].filter((flag) => verify.includes(flag))).toEqual(["--names"]);
});

test("plan, verify and status take a copy's arguments as they are", async () => {
  const [source, target] = [await database("sqlite", SHOP), await database("sqlite")];
  const args = [source.url, target.url, "--names", "upper", "--mode", "replace", "--no-indexes", "--verify"];
  for (const name of ["plan", "copy", "verify", "status"]) expect((await command([name, ...args])).status).toBe(0);
  expect(await target.tables()).toEqual(["CUSTOMERS", "ORDERS"]);
});

testOn("mysql")("the GRANT that a refused target is told of is enough for the copy", async () => {
  const [source, target] = [await database("sqlite", SHOP), await database("mysql")];
  const url = Object.assign(new URL(target.url), { username: target.name, password: "pw" }).href;
  await target.query(
    `CREATE USER ${target.name} IDENTIFIED BY 'pw'; GRANT SHOW VIEW ON ${target.name}.* TO ${target.name}`,
  );
  try {
    const [grant] = /GRANT .* TO /.exec((await command(["copy", source.url, url])).stderr);
    await target.query(grant + target.name);
    expect(await command(["copy", source.url, url, "--quiet"])).toMatchObject({ status: 0, stderr: "" });
    expect(await target.tables()).toEqual(["customers", "orders"]);
  } finally {
    await target.query(`DROP USER ${target.name}`);
  }
});
