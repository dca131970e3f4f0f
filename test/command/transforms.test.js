import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { database, scratchFolder, testEach } from "../support/databases.js";
import { jobFile, login, nameOf } from "../support/job-files.js";
import { command } from "../support/jobs.js";

const jdbc = (db, options = "") => `Jdbc { ${login(db)}\n${options} }`;
const job = (source, transforms, sinks) =>
  jobFile(`source { ${source} }\ntransform { ${transforms} }\nsink { ${sinks} }`);

async function succeeds(args, options) {
  const ended = await command(args, options);
  expect(ended.status, ended.stderr).toBe(0);
  return ended;
}

test("renamed tables keep their keys, merge, and fill in a sink's placeholders", async () => {
  const from = await database(
    "sqlite",
    `CREATE TABLE boats (id int PRIMARY KEY, owner text); INSERT INTO boats VALUES (1, 'Ida Moss');
    CREATE TABLE trips_1 (id int PRIMARY KEY, boat int REFERENCES boats (id)); INSERT INTO trips_1 VALUES (1, 1);
    CREATE TABLE trips_2 (id int PRIMARY KEY, boat int REFERENCES boats (id)); INSERT INTO trips_2 VALUES (2, 1)`,
  );
  const plain = await database("sqlite");
  const named = await database("sqlite", "CREATE TABLE seen (name text)");
  const script = "data_save_mode = CUSTOM_PROCESSING, custom_sql = \"insert into seen values ('${table_name}')\"";
  const path = job(
    jdbc(from),
    `TableRename { suffix = _now, replacements_with_regex = [{ replace_from = "_\\\\d$", replace_to = "" }] }
    Split { table_match_regex = boats_now, split_field = owner, separator = " ", output_fields = [first, last] }
    FieldRename { prefix = c_ }`,
    `${jdbc(plain)}\n${jdbc(named, `table = "raw_\${table_name}", ${script}`)}`,
  );
  await succeeds(["run", path, "--verify"]);
  await succeeds(["verify", path]);
  expect(await plain.rows("boats_now")).toEqual([["1", "Ida Moss", "Ida", "Moss"]]);
  expect(await plain.primaryKey("trips_now")).toEqual(["c_id"]);
  expect(await plain.column(`SELECT "table" || '.' || "to" FROM pragma_foreign_key_list('trips_now')`)).toEqual([
    "boats_now.c_id",
  ]);
  expect(await named.column("SELECT c_id FROM raw_trips_now ORDER BY 1")).toHaveLength(2);
  expect(await named.column("SELECT name FROM seen ORDER BY 1")).toEqual(["boats_now", "trips_now"]);
});

test("files get each table's new name and columns, and a source's mask covers a transform's copy", async () => {
  const from = await database(
    "sqlite",
    `CREATE TABLE crew (id int PRIMARY KEY, mail text); INSERT INTO crew VALUES (1, 'ida@sea.example'), (2, 'x');
    CREATE TABLE docks (id int); INSERT INTO docks VALUES (7)`,
  );
  const folder = scratchFolder();
  const path = job(
    jdbc(from, 'filter = "crew=id in (1, 3)", mask { crew.mail = email }'),
    `Copy { fields.again = id, table_transform = [{ table_path = crew, fields.again = mail }] }
    TableRename { prefix = new_ }`,
    `LocalFile { path = "${folder}/\${table_name}.jsonl", sink_columns = [again, id] }`,
  );
  await succeeds(["run", path], { env: { TABLEFERRY_MASK_KEY: "a key of more than sixteen bytes" } });
  const read = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  expect(read("new_crew.jsonl")).toEqual({ again: expect.stringMatching(/@example\.com$/), id: 1 });
  expect(read("new_docks.jsonl")).toEqual({ again: 7, id: 7 });
});

test("a FakeSource's changes reach a table with their kinds", async () => {
  const to = await database("sqlite");
  const source = `FakeSource { schema { table = log, fields { id = int }, primaryKey { name = pk, columnNames = [id] } }
    rows = [{ kind = INSERT, fields = [1] }, { kind = DELETE, fields = [1] }] }`;
  await succeeds(["run", job(source, "RowKindExtractor {}", jdbc(to))]);
  expect(await to.rows("log")).toEqual([
    ["1", "+I"],
    ["1", "-D"],
  ]);
});

testEach(["mysql", "postgres"], "transforms follow a CDC source", async (engine) => {
  const from = await database(
    engine,
    `CREATE TABLE boats (id int PRIMARY KEY, name varchar(20), seats int);
    INSERT INTO boats VALUES (1, 'Wren', 40), (2, 'Otter', 5), (3, 'Tern', 30)
    ${engine === "postgres" ? "; ALTER TABLE boats REPLICA IDENTITY FULL" : ""}`,
  );
  const to = await database(engine);
  const plugin = engine === "postgres" ? "Postgres-CDC" : "MySQL-CDC";
  const path = job(
    `${plugin} { ${login(from, ["base-url", "username"])}, plugin_output = log }`,
    `Sql { query = "select id as berth, upper(name) as name from log where seats > 10" }
    TableRename { prefix = large_, plugin_output = large }
    FilterRowKind { plugin_input = log, exclude_kinds = [DELETE] }
    TableRename { prefix = ever_, plugin_output = ever }
    Metadata { plugin_input = log, metadata_fields { Database = db, SourceTimestamp = at } }
    RowKindExtractor {}
    TableRename { suffix = _log, plugin_output = history }`,
    `${jdbc(to, "plugin_input = [large, ever, history]")}\nConsole { plugin_input = large }`,
  );
  onTestFinished(() => command(["forget", path]));
  const { stdout } = await succeeds(["run", path, "--until-caught-up"]);
  expect(JSON.parse(stdout.split("\n")[0])).toEqual({
    table: expect.stringMatching(/\.large_boats$/),
    cdcOperation: "INSERT",
    input: { berth: 1, name: "WREN" },
  });
  await from.query("UPDATE boats SET seats = 45 - seats WHERE id < 3; DELETE FROM boats WHERE id = 3");
  await succeeds(["run", path, "--until-caught-up"]);
  expect([await to.rows("large_boats"), await to.primaryKey("large_boats")]).toEqual([[["2", "OTTER"]], ["berth"]]);
  expect(await to.rows("ever_boats")).toEqual([
    ["1", "Wren", "5"],
    ["2", "Otter", "40"],
    ["3", "Tern", "30"],
  ]);
  const history = await to.column(
    `SELECT concat(id, row_kind, seats) FROM boats_log WHERE db = '${nameOf(from)}' AND (at IS NULL) = (row_kind = '+I')`,
  );
  expect(history.sort()).toEqual(["1+I40", "1+U5", "1-U40", "2+I5", "2+U40", "2-U5", "3+I30", "3-D30"]);
});
