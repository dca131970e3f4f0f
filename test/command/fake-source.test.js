import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { database, scratchFolder, sparing, testEach } from "../support/databases.js";
import { jobFile, login } from "../support/job-files.js";
import { command, killAt } from "../support/jobs.js";

const ENGINES = sparing("mariadb", ["postgres", "mariadb", "mysql", "sqlite"]);
const into = (db, source, options = "") =>
  jobFile(`env.parallelism = 2\nsource { ${source} }\nsink { Jdbc { ${login(db)}, ${options} } }`);

async function succeed(...args) {
  const ended = await command(args);
  expect(ended.status, ended.stderr).toBe(0);
  return ended;
}

const EVERY_TYPE = `FakeSource {
  row.num = 500, split.num = 4
  schema {
    table = shop.things
    fields {
      id = int, code = string, ok = boolean, tiny = tinyint, big = bigint, single = float, wide = double
      price = "decimal(30, 8)", raw = bytes, day = date, clock = time, at = timestamp, nothing = "null"
      list = "array<int>", tags = "map<string, array<string>>", nested { at = timestamp, raw = bytes }
    }
    primaryKey.columnNames = [id]
    constraintKeys = [{ constraintName = one_code, constraintType = UNIQUE_KEY, constraintColumns = [{ columnName = code }] }]
  }
}`;

testEach(ENGINES, "FakeSource's rows arrive once through a kill, and verify agrees", async (engine) => {
  const db = await database(engine);
  const path = into(db, EVERY_TYPE);
  await killAt(["run", path], "after-commit", 3);
  expect((await succeed("run", path)).stderr).toContain("by earlier runs");
  const counts = await db.query("SELECT count(*), count(DISTINCT code), min(id), max(id) FROM things");
  expect(counts[0].map(Number)).toEqual([1000, 1000, 0, 999]);
  await succeed("verify", path);
  await db.query("UPDATE things SET code = '0' WHERE id = 700");
  expect((await command(["verify", path])).status).toBe(3);
});

const CHANGES = `FakeSource {
  schema { table = scores, fields { id = int, name = string } }
  rows = [
    { kind = INSERT, fields = [1, a] }, { kind = INSERT, fields = [2, b] }, { kind = INSERT, fields = [3, c] }
    { kind = UPDATE_BEFORE, fields = [1, a] }, { kind = UPDATE_AFTER, fields = [1, z] }
    { kind = DELETE, fields = [2, b] }
  ]
}`;

testEach(ENGINES, "FakeSource's updates and deletes are applied in order", async (engine) => {
  const db = await database(engine);
  await succeed("run", into(db, CHANGES, "primary_keys = [id]"));
  expect((await db.rows("scores")).map(String)).toEqual(["1,z", "3,c"]);
  const edited = await command(["run", into(db, CHANGES.replace("z", "y"), "primary_keys = [id]")]);
  expect(edited.stderr).toContain("had other rows");
  await succeed("run", into(db, CHANGES.replace("z", "y"), "primary_keys = [id]"), "--restart");
  expect((await db.rows("scores")).map(String)).toEqual(["1,y", "3,c"]);
});

test("Console, Assert and files get every listed row of several lists of changes", async () => {
  const folder = scratchFolder();
  const rules = "rules.row_rules = [{ rule_type = MIN_ROW, rule_value = 12 }]";
  const sinks = `Console {}, Assert { ${rules} }, LocalFile { path = ${JSON.stringify(folder)} }`;
  const { stdout, stderr } = await succeed("run", jobFile(`source { ${CHANGES}, ${CHANGES} }, sink { ${sinks} }`));
  expect(stdout.match(/"DELETE"/g)).toHaveLength(2);
  expect(stderr).toContain("whatever its kind");
  const names = readdirSync(join(folder, "scores")).filter((name) => name.endsWith(".csv"));
  const text = names.map((name) => readFileSync(join(folder, "scores", name), "utf8")).join("");
  expect(text).toBe("1,a\r\n2,b\r\n3,c\r\n1,a\r\n1,z\r\n2,b\r\n".repeat(2));
});

test.each([
  [CHANGES, 'query = "insert into t values (?, ?)"', "a sink's query can't take rows that update"],
  [`${CHANGES}, FakeSource { schema.fields.id = int }`, "", "both a changelog and other sources"],
])("validate refuses what changes can't do, case %$", async (source, options, message) => {
  const { status, stderr } = await command(["validate", into(await database("sqlite"), source, options)]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("a listed row replaces an earlier one with its primary key", async () => {
  const db = await database("sqlite");
  const schema = "schema { table = t, fields { id = int, name = string }, primaryKey.columnNames = [id] }";
  await succeed("run", into(db, `FakeSource { ${schema}, rows = [{ fields = [1, a] }, { fields = [1, b] }] }`));
  expect((await db.rows("t")).map(String)).toEqual(["1,b"]);
});

test("two FakeSources of one name fill one table with rows of their own", async () => {
  const db = await database("sqlite");
  const source = "FakeSource { plugin_output = people, schema.fields.name = string }\n";
  await succeed("run", into(db, source + source));
  expect(Number(await db.value("SELECT count(DISTINCT name) FROM people"))).toBe(20);
});

test.each(["DROP_DATA", "ERROR_WHEN_DATA_EXISTS"])("two sources share a table under %s", async (mode) => {
  const from = await database("sqlite", "CREATE TABLE a (id int); CREATE TABLE b (id int)");
  await from.query("INSERT INTO a VALUES (1)");
  await from.query("INSERT INTO b VALUES (2)");
  const to = await database("sqlite");
  const sources = ["a", "b"].map((name) => `Jdbc { ${login(from)}, table_path = ${name} }`);
  const path = into(to, sources.join("\n"), `table = merged, data_save_mode = ${mode}`);
  await succeed("run", path);
  expect((await command(["run", path])).status).toBe(mode === "DROP_DATA" ? 0 : 1);
  expect((await to.rows("merged")).map(String)).toEqual(["1", "2"]);
});

test("a source that would empty a shared table along with one of its own is refused", async () => {
  const to = await database("sqlite");
  const table = (name) => `{ schema { table = ${name}, fields.id = int } }`;
  const sources = `FakeSource ${table("a")}, FakeSource { tables_configs = [${table("a")}, ${table("b")}] }`;
  const { stderr } = await command(["run", into(to, sources, "data_save_mode = DROP_DATA")]);
  expect(stderr).toContain("two sources fill a, and the second would remove the rows of the first");
  await succeed("run", into(to, sources));
  expect([await to.count("a"), await to.count("b")]).toEqual([20, 10]);
});

test("a query is (query) in a summary, and keeps SeaTunnel's name in JSON", async () => {
  const [from, to] = [await database("sqlite", "CREATE TABLE t (id int)"), await database("sqlite")];
  const path = into(to, `Jdbc { ${login(from)}, query = "select 1 as id" }`);
  for (const name of ["plan", "run", "verify"]) {
    const { stdout, stderr } = await succeed(name, path);
    expect(stdout + stderr).toContain("(query)");
    expect(stdout + stderr).not.toContain("null.null");
  }
  expect(JSON.parse((await succeed("verify", path, "--json")).stdout).tables[0].source).toBe("null.null.default");
});
