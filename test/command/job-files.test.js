import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { readJobFile } from "../../packages/cli/dist/job-file/read-job-file.js";
import { database, scratchFolder, series, testOn } from "../support/databases.js";
import { expectEqual } from "../support/following.js";
import { jobFile, login, nameOf } from "../support/job-files.js";
import { command } from "../support/jobs.js";

const SAMPLES =
  process.env.TABLEFERRY_TEST_JOB_FILES ?? fileURLToPath(new URL("../../../shared/job-files", import.meta.url));
const PEOPLE = `CREATE TABLE people (id int PRIMARY KEY, name varchar(20)); INSERT INTO people VALUES (1, 'Ann'), (2, NULL)`;

const jdbc = (db, options = "") => `Jdbc { ${login(db)}, driver = any.Driver\n${options} }`;
const job = (source, sink, env = "") => jobFile(`env { ${env} }\nsource { ${source} }\nsink { ${sink} }`);
const records = ({ stdout }) => stdout.trim().split("\n").filter(Boolean).map(JSON.parse);

async function run(...args) {
  const ended = await command(["run", ...args]);
  expect(ended.status, ended.stderr).toBe(0);
  return ended;
}

test.skipIf(!existsSync(SAMPLES))("SeaTunnel's own jobs are read with no warning", () => {
  const names = readdirSync(SAMPLES).filter((name) => name.endsWith(".conf"));
  expect(names).toHaveLength(19);
  for (const name of names) expect(readJobFile(join(SAMPLES, name), {}, expect.unreachable).copies).toHaveLength(1);
});

test("validate opens nothing, and exits with 2 for a bad file", async () => {
  const missing = join(scratchFolder(), "missing.db");
  const path = jobFile('source: [{ plugin_name: Jdbc, url: "${URL}", colour: red }]', "job.yml");
  const [good, unset, foreign] = await Promise.all(
    [`URL=sqlite:${missing}`, "OTHER=1", "URL=jdbc:nosuch:x"].map((pair) =>
      command(["validate", path, "--json", "-i", pair]),
    ),
  );
  expect([good.status, unset.status, foreign.status, existsSync(missing)]).toEqual([0, 2, 2, false]);
  expect(JSON.parse(good.stdout)).toMatchObject({ ok: true, warnings: [expect.stringContaining("no option colour")] });
  expect(JSON.parse(unset.stdout).error.message).toContain("job.yml:1:36: the variable URL is not set");
  expect(JSON.parse(foreign.stdout).error.code).toBe("DIALECT_NOT_FOUND");
});

test.each([
  ["mine.js", "For the file, write ./mine.js"],
  ["./missing.js", "Check the path"],
  ["missing", "Run: npm install missing"],
])("the dialect %s isn't found, with a way out", async (name, hint) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "mine.js"), "");
  const { status, stderr } = await command(["tables", "mine:db", "--dialect", name], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(hint)]);
});

for (const engine of ["mysql", "postgres"]) {
  testOn(engine)(`${engine}: bounded partitions of a query go into an insert, and into a generated table`, async () => {
    const db = await database(
      engine,
      `CREATE TABLE source (id bigint, v decimal(30,10)); CREATE TABLE sink (a bigint, b decimal(30,10));
      INSERT INTO source SELECT 2844674407371055000 + n, n + 0.0000000001 FROM ${series(50)}`,
    );
    const bounds = "partition_lower_bound = 2844674407371055011, partition_upper_bound = 2844674407371055040";
    const table = engine === "postgres" ? "public.made" : "made";
    await run(
      job(
        jdbc(db, `query = "select * from source;", partition_column = id, partition_num = 3, ${bounds}`),
        `${jdbc(db, 'query = """insert into sink (a, b)\nvalues (?, ?);""", is_exactly_once = "true", max_retries = 0')}
         ${jdbc(db, `generate_sink_sql = true, database = "${nameOf(db)}", table = ${table}, primary_keys = ["id"]`)}`,
        'parallelism = 3, job.mode = "BATCH"',
      ),
    );
    const wanted = (await db.rows("source")).slice(10, 40);
    expect([await db.rows("sink"), await db.rows("made"), await db.primaryKey("made")]).toEqual([
      wanted,
      wanted,
      ["id"],
    ]);
  });
}

testOn("mariadb", "postgres")("a query alone, a path in single quotes, and a table-list", async () => {
  const tables = [1, 2].map(
    (n) =>
      `CREATE TABLE \`test-${n}\` (id int PRIMARY KEY, yes tinyint(1)); INSERT INTO \`test-${n}\` VALUES (${n}, 1), (7, 0)`,
  );
  const [from, to] = [await database("mariadb", tables.join(";")), await database("postgres")];
  const entry = (name) => `{ table_path = '${name}'\n\n query = "select * from ${name}"\n partition_column = "id" }`;
  await run(
    job(
      `${jdbc(from, 'plugin_output = a, query = "select * from `test-1`", partition_column = "id", partition_num = 10')}
       ${jdbc(from, `plugin_output = b, table_path = '${nameOf(from)}.test-1', int_type_narrowing = true`)}
       ${jdbc(from, `plugin_output = c, table-list = [${entry("test-1")}, ${entry("test-2")}]`)}`,
      `${jdbc(to, "plugin_input = [a, c]")}, ${jdbc(to, 'plugin_input = b, tableSuffix = _b, primary_keys = [yes, "${primary_key}"]')}`,
    ),
  );
  await expectEqual(from, to, ["test-1", "test-2"]);
  expect(await to.rows("default")).toEqual(await from.rows("test-1"));
  expect([(await to.columns("test-1_b")).yes.type, await to.primaryKey("test-1_b")]).toEqual([
    "boolean",
    ["yes", "id"],
  ]);
});

test("a placeholder in a sink's URL gives each table its own target", async () => {
  const from = await database("sqlite", `${PEOPLE}; CREATE TABLE pets (id int)`);
  const folder = scratchFolder();
  await run(job(jdbc(from), `Jdbc { url = "sqlite:${folder}/\${table_name}.db" }`));
  for (const name of ["people", "pets"])
    expect(
      JSON.parse((await command(["tables", `sqlite:${folder}/${name}.db`, "--json"])).stdout).tables,
    ).toMatchObject([{ source: name }]);
});

test("Console and Assert run beside a database, which a broken rule keeps empty", async () => {
  const [from, to] = [await database("sqlite", PEOPLE), await database("sqlite")];
  const field = (name, rule) => `field_rules = [{ field_name = ${name}, field_value = [{ ${rule} }] }]`;
  const withRules = (rules) => job(jdbc(from), `Console {}\n${jdbc(to)}\nAssert { rules { ${rules} } }`);
  const broken = {
    "people breaks the rule MIN_ROW 3: it has 2": "row_rules = [{ rule_type = MIN_ROW, rule_value = 3 }]",
    "MAX_ROW 1": "tables_configs = [{ table_path = people, row_rules = [{ rule_type = MAX_ROW, rule_value = 1 }] }]",
    "people.name breaks the rule NOT_NULL": field("name", "rule_type = NOT_NULL"),
    "MAX 1.99999999999999999999: a row has 2": field("id", "rule_type = MAX, rule_value = 1.99999999999999999999"),
    "equals_to 1: a row has 2": field("id", "equals_to = 1"),
    "field_type date: it is string": "field_rules = [{ field_name = name, field_type = date }]",
    "table-names: it also has people": "table-names = []",
  };
  const ends = await Promise.all(Object.values(broken).map((rules) => command(["run", withRules(rules)])));
  expect(ends).toMatchObject(
    Object.keys(broken).map((message) => ({ status: 1, stderr: expect.stringContaining(message) })),
  );
  expect(await to.tables()).toEqual([]);

  const ended = await run(
    withRules(`table-names = [people], ${field("name", "rule_type = MIN_LENGTH, rule_value = 3")}`),
  );
  expect(records(ended)).toEqual(
    [
      { id: 1, name: "Ann" },
      { id: 2, name: null },
    ].map((input) => ({ table: "people", input })),
  );
  await expectEqual(from, to, ["people"]);
});

const cdc = (db, options) =>
  `${db.engine === "postgres" ? "Postgres" : "MySQL"}-CDC { ${login(db, ["base-url", "username"])}\n${options} }`;
function streaming(source, sink) {
  const path = job(source, sink, 'job.mode = "STREAMING", checkpoint.interval = 500');
  onTestFinished(() => command(["forget", path]));
  return () => run(path, "--until-caught-up");
}

testOn("mysql")("MySQL-CDC follows the tables of a pattern, and their schema", async () => {
  const from = await database(
    "mysql",
    `${PEOPLE}; CREATE TABLE pets (id int NOT NULL, n int); CREATE TABLE other (id int)`,
  );
  const to = await database("mysql");
  const name = nameOf(from);
  const catchUp = streaming(
    cdc(
      from,
      `server-id = 5652-5660, database-pattern = "${name}", table-pattern = ".*\\\\.pe.*", debezium = { include.schema.changes = true }
      table-names-config = [{ table = "${name}.pets", primaryKeys = ["id"] }]`,
    ),
    jdbc(
      to,
      `database = "${nameOf(to)}", table = "\${table_name}", primary_keys = ["\${primary_key}"], generate_sink_sql = true`,
    ),
  );
  await catchUp();
  await from.query(`ALTER TABLE people ADD age int; UPDATE people SET age = 9; DELETE FROM people WHERE id = 1;
    INSERT INTO pets VALUES (1, 1), (2, 2); UPDATE pets SET n = 5`);
  await catchUp();
  await expectEqual(from, to, ["people", "pets"]);
  expect([await to.primaryKey("pets"), (await to.tables()).includes("other")]).toEqual([["id"], false]);
});

testOn("postgres")("Postgres-CDC follows into its own database, beside a Console", async () => {
  const db = await database(
    "postgres",
    `CREATE SCHEMA shop; SET search_path = shop; ${PEOPLE}; ALTER TABLE people REPLICA IDENTITY FULL`,
  );
  const name = nameOf(db);
  const catchUp = streaming(
    cdc(
      db,
      `database-names = ["${name}"], schema-names = [shop], table-names = ["${name}.shop.people"], slot.name = "${name}"`,
    ),
    `Console {}\n${jdbc(db, `database = "${name}", schema = shop, tablePrefix = sink_, primary_keys = [id]`)}`,
  );
  expect(records(await catchUp()).map(({ cdcOperation, input }) => [cdcOperation, input.id])).toEqual([
    ["INSERT", 1],
    ["INSERT", 2],
  ]);
  await db.query("UPDATE people SET id = 3 WHERE id = 1");
  await catchUp();
  expect(await db.rows("sink_people")).toEqual([
    ["2", null],
    ["3", "Ann"],
  ]);
  expect(await db.column("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()")).toEqual([
    name,
  ]);
});

for (const engine of ["mariadb", "postgres"]) {
  testOn(engine)(`${engine}: startup.mode = latest copies no rows, and upserts the changes`, async () => {
    const from = await database(
      engine,
      `${PEOPLE}; INSERT INTO people VALUES (3, 'c'), (4, 'd'); CREATE TABLE pets (id int PRIMARY KEY); INSERT INTO pets VALUES (1)`,
    );
    const to = await database(
      "sqlite",
      "CREATE TABLE people (id int PRIMARY KEY, name text, own text); INSERT INTO people VALUES (5, 'old', 'kept')",
    );
    const catchUp = streaming(cdc(from, "startup.mode = latest"), jdbc(to));
    await catchUp();
    await from.query(`INSERT INTO people VALUES (5, 'new'); UPDATE people SET name = 'b' WHERE id = 2; DELETE FROM people WHERE id = 3;
      UPDATE people SET id = 6 WHERE id = 4; INSERT INTO pets VALUES (2); CREATE TABLE later (id int PRIMARY KEY); INSERT INTO later VALUES (8)`);
    await catchUp();
    expect(await to.rows("people")).toEqual([
      ["2", "b", null],
      ["5", "new", "kept"],
      ["6", "d", null],
    ]);
    expect([await to.rows("pets"), await to.rows("later")]).toEqual([[["2"]], [["8"]]]);
  });
}
