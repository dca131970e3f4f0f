import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saved, zip } from "../files/saved-files.js";
import { database, scratchFolder } from "../support/databases.js";
import { jobFile, login } from "../support/job-files.js";
import { command } from "../support/jobs.js";

const TABLE = "CREATE TABLE t (id int PRIMARY KEY, name text)";
const PEOPLE = `${TABLE}; INSERT INTO t VALUES (1, 'A,"n'), (2, NULL)`;
const SCHEMA = "schema.fields { id = int, name = string }";

const local = (path, options = "") => `LocalFile { path = ${JSON.stringify(path)}\n${options} }`;
const from = (db) => `Jdbc { ${login(db)}, table_path = t }`;
const into = (db, options = "generate_sink_sql = true, table = t") => `Jdbc { ${login(db)}, ${options} }`;
const job = (source, sink) => jobFile(`source { ${source} }\nsink { ${sink} }`);

async function succeed(...args) {
  const { status, stderr } = await command(args);
  expect(status, stderr).toBe(0);
  return stderr;
}

function file(name, text) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

test.each(["csv", "text", "json", "parquet"])("%s is written, verified, added to and read back", async (format) => {
  const [source, back, out] = [await database("sqlite", PEOPLE), await database("sqlite"), scratchFolder()];
  const writing = job(from(source), local(out, `file_format_type = ${format}`));
  await succeed("run", writing);
  await succeed("verify", writing);
  await source.query("UPDATE t SET id = id + 2");
  await succeed("run", writing);
  await succeed("run", job(local(out, `file_format_type = ${format}, ${SCHEMA}`), into(back)));
  expect((await back.rows("t")).map(String)).toEqual(['1,A,"n', "2,", '3,A,"n', "4,"]);
});

test("a sink is CSV with no header unless the job or the extension says otherwise", async () => {
  const [source, out] = [await database("sqlite", PEOPLE), scratchFolder()];
  const sinks = [
    local(join(out, "bare.csv"), 'row_delimiter = "\\n"'),
    local(join(out, "headed.csv"), 'enable_header_write = true, field_delimiter = ";", sink_columns = [name, id]'),
    local(join(out, "t.jsonl")),
    local(join(out, "v1.2")),
  ];
  expect(await succeed("run", job(from(source), sinks.join("\n")))).toContain("row_delimiter has no effect");
  expect(["bare.csv", "headed.csv", "t.jsonl"].map((name) => readFileSync(join(out, name), "utf8"))).toEqual([
    '1,"A,""n"\r\n2,\r\n',
    'name;id\r\n"A,""n";1\r\n;2\r\n',
    '{"id":1,"name":"A,\\"n"}\n{"id":2,"name":null}\n',
  ]);
  expect(readdirSync(join(out, "v1.2", "t")).sort()).toEqual(["_tableferry.json", expect.stringMatching(/\.csv$/)]);
});

test.each([
  ["a.csv", "1,Ann\n2,Bob\n", SCHEMA],
  ["a.csv", "key,who\n1,Ann\n2,Bob\n", "skip_header_row_number = 1"],
  ["a.txt", "name;more;id\nAnn;x;1\nBob;y;2\n", `file_format_type = csv, csv_use_header_line = true, ${SCHEMA}`],
  ["a.json", '{"name":"Ann","more":0,"id":1}\n{"name":"Bob","id":2}\n', `file_format_type = json, ${SCHEMA}`],
])("%s holding %j gives its columns in the job's order", async (name, text, options) => {
  const target = await database("sqlite", TABLE);
  await succeed("run", job(local(file(name, text), options), into(target, 'query = "insert into t values (?, ?)"')));
  expect((await target.rows("t")).map(String)).toEqual(["1,Ann", "2,Bob"]);
});

test("partition_by makes folders, and a source adds their columns after its schema's", async () => {
  const [source, back, out] = [await database("sqlite", PEOPLE), await database("sqlite"), scratchFolder()];
  const text = 'file_format_type = text, field_delimiter = "|"';
  const folders = 'partition_by = [id], partition_dir_expression = "${k0}=${v0}"';
  await succeed("run", job(from(source), local(out, `${text}, ${folders}`)));
  const [part] = readdirSync(join(out, "t", "id=1"));
  expect(readFileSync(join(out, "t", "id=1", part), "utf8")).toBe('A,"n\n');

  const { path } = saved(
    { "year=2024/in/k=a/1.txt": "1|Ann\n", "year=2024/in/k=b/x/2.txt": "2|Bob\n" },
    {},
    "year=2024/in",
  );
  const reading = `file_format_type = text, delimiter = "\\\\|", ${SCHEMA}, read_columns = [name]`;
  await succeed("run", job(local(path, reading), into(back)));
  expect((await back.rows("t")).map(String)).toEqual(["Ann,2024,a", "Bob,2024,b"]);
  const { stdout } = await command([
    "run",
    job(local(path, `${reading}, parse_partition_from_path = false`), "Console {}"),
  ]);
  expect(stdout).toContain('"input":{"name":"Ann"}');
});

test("a folder with = in the path adds a column only on request", async () => {
  const { path } = saved({ "label=linux/orders.csv": "n\n1\n" });
  const plain = await command(["run", job(local(path), "Console {}")]);
  expect(plain.stdout).toContain('"input":{"n":"1"}');
  expect(plain.stderr).toMatch(/label=linux.*adds no column.*parse_partition_from_path/);
  const asked = await command(["run", job(local(path, "parse_partition_from_path = true"), "Console {}")]);
  expect(asked.stdout).toContain('"input":{"n":"1","label":"linux"}');
  const folder = await command(["run", job(local(join(path, "..")), "Console {}")]);
  expect(folder.stdout).toContain('"table":"label=linux","input":{"n":"1"}');
  expect(folder.stderr).toMatch(/label=linux.*adds no column/);
});

test.each([
  ["", 'MySQL-CDC { url = "jdbc:mysql://127.0.0.1/shop", table-names = ["shop.t"] }'],
  ["", 'Postgres-CDC { url = "jdbc:postgresql://127.0.0.1/shop", table-names = ["shop.public.t"] }'],
  ["follow = true", 'Jdbc { url = "jdbc:postgresql://127.0.0.1/shop", table_path = t }'],
  ["", local("log.json", "file_format_type = debezium_json")],
])("changes can't go to files: %s %s", async (env, source) => {
  const path = jobFile(`env { ${env} }\nsource { ${source} }\nsink { ${local("out")} }`);
  expect((await command(["validate", path])).stderr).toContain("a source of changes can't be written to files");
});

test("a schema's table is split, and each detail that is dropped gets a warning", async () => {
  const schema = `schema { table = "db.orders", columns = [
    { name = a, type = string, nullable = true, columnLength = 5 }
    { name = b, type = int, nullable = false }
  ] }`;
  const { stdout, stderr } = await command(["run", job(local(file("a.csv", "x,1\n"), schema), "Console {}")]);
  expect(stdout).toContain('"table":"orders"');
  expect(stderr).toContain("db.orders is named orders");
  expect(stderr.match(/\w+(?= has no effect)/g)).toEqual(["columnLength", "nullable"]);
});

test("tables_configs gives a table for each entry", async () => {
  const { path } = saved(
    {
      "a/keep.txt": "1\x01x\x022\n",
      "a/other.txt": "junk\n",
      "b/b.zip": zip({ "1.json": '{"n":3}', "2.json": '{"n":4}' }),
    },
    {},
    ".",
  );
  const source = `LocalFile { tables_configs = [
    { path = "${path}/a", file_format_type = text, file_filter_pattern = "ke.*"
      schema { table = one, fields { id = int, inner { s = string, n = int } } } }
    { path = "${path}/b", file_format_type = json, archive_compress_codec = zip, schema.table = two }
  ] }`;
  const target = await database("sqlite");
  await succeed("run", job(source, into(target, 'generate_sink_sql = true, table = "${table_name}"')));
  expect(await target.rows("one")).toEqual([["1", '{"s":"x","n":2}']]);
  expect(await target.rows("two")).toEqual([["3"], ["4"]]);
});

test.each([
  ['partition_by = [id], partition_dir_expression = "${v0}"', "partition_dir_expression = ${v0} is not supported"],
  ["partition_by = [id], have_partition = false", "contradict each other"],
  ["encoding = gbk", "encoding = gbk is not supported"],
  ["compress_codec = lzo", "compress_codec = lzo is not supported"],
])("a sink with %s is refused", async (options, message) => {
  const { stderr } = await command(["validate", job(local("in.csv"), local("out", options))]);
  expect(stderr).toContain(message);
});

test("a changelog is applied, and a second run goes on from its last line", async () => {
  const line = (op, before, after) => `${JSON.stringify({ op, before, after })}\n`;
  const [ann, bob] = ["Ann", "Bob"].map((name, at) => ({ id: at + 1, name, more: 0 }));
  const [target, log] = [await database("sqlite"), file("log.json", line("c", null, ann) + line("c", null, bob))];
  const path = job(
    local(log, `file_format_type = debezium_json, ${SCHEMA}`),
    into(target, "generate_sink_sql = true, table = t, primary_keys = [id]"),
  );
  await succeed("run", path);
  appendFileSync(log, line("d", ann, null) + line("u", bob, { ...bob, name: "Rob" }));
  await succeed("run", path);
  expect(await target.rows("t")).toEqual([["2", "Rob"]]);
});
