import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { fromJSONSchema } from "zod";
import { addCopyFlags, addOutputFlags, addReadFlags } from "../dist/flags.js";
import { jobSchema } from "../dist/job-file/options/json-schema.js";
import { readJob, readJobFile } from "../dist/job-file/read-job-file.js";
import { SourceText } from "../dist/job-file/source-text.js";

const JOB = `# Nightly
env { parallelism = 4, read_limit { rows_per_second = "500" } }
source {
  jdbc {
    url = jdbc:mysql://db:3306/shop?useSSL=true // the replica
    user = reader
    password = \${PASSWORD}
    driver = "com.mysql.cj.jdbc.Driver"
    table-list = [
      { table_path = 'shop.größe-1' },
      { table_path = "shop.orders", query = """select "a"
from orders""", partition_column = id, split.size: \${SIZE:100}, },
    ]
  }
}
transform {}
sink {
  Jdbc { url = "jdbc:postgresql://\${HOST}/dw", table = "raw.\${table_name}", tablePrefix = x_, data_save_mode = drop_DATA }
}
`;
const VARIABLES = { PASSWORD: '$abc" } ${HOST}', HOST: "dw.example" };
const OBJECT = {
  $schema: "node_modules/@tableferry/cli/job.schema.json",
  env: { parallelism: 4, "read_limit.rows_per_second": "500" },
  source: [
    {
      plugin_name: "jdbc",
      url: "jdbc:mysql://db:3306/shop?useSSL=true",
      user: "reader",
      password: "${PASSWORD}",
      driver: "com.mysql.cj.jdbc.Driver",
      table_list: [
        { table_path: "shop.größe-1" },
        {
          table_path: "shop.orders",
          query: 'select "a"\nfrom orders',
          partition_column: "id",
          "split.size": "${SIZE:100}",
        },
      ],
    },
  ],
  transform: [],
  sink: [
    {
      plugin_name: "Jdbc",
      url: "jdbc:postgresql://${HOST}/dw",
      table: "raw.${table_name}",
      tablePrefix: "x_",
      data_save_mode: "drop_DATA",
    },
  ],
};
const FORMS = { "job.conf": JOB, "job.json": JSON.stringify(OBJECT, null, 2), "job.yaml": stringify(OBJECT) };
const read = (text, warn = () => {}, name = "job.conf") => readJob(new SourceText(name, text), VARIABLES, warn);
const readYaml = (text) => read(text, expect.unreachable, "job.yaml");
const cdc = (options, sink = "") =>
  `source { MySQL-CDC {\n  base-url = "x:y"\n  ${options}\n} }\nsink { Jdbc { url = "z:", ${sink} } }`;
const inSink = (plugin, options) => `source { Jdbc { url = "x:y" } }\nsink { ${plugin} {\n  ${options}\n} }`;
const inSource = (options) => `source { Jdbc {\n  url = "x:y"\n  ${options}\n} }`;

test("a job is read, and a variable's value is only text", () => {
  expect(read(JOB, expect.unreachable)).toMatchObject({
    settings: { parallelism: 4, rowsPerSecond: 500 },
    copies: [
      {
        source: {
          url: "jdbc:mysql://db:3306/shop?useSSL=true",
          password: VARIABLES.PASSWORD,
          tables: [
            { path: "shop.größe-1" },
            { query: 'select "a"\nfrom orders', partitionColumn: "id", splitSize: 100 },
          ],
        },
        target: { url: "jdbc:postgresql://dw.example/dw", into: "raw.x_${table_name}", mode: "truncate" },
      },
    ],
  });
});

test("a repeated plugin block is a list, wired by plugin_input", () => {
  const job = read(`source { Jdbc { url = "a:", plugin_output = one }\n Jdbc { url = "b:", result_table_name = two } }
    sink { Jdbc { url = "c:", plugin_input = two }\n Jdbc { url = "d:" } }`);
  expect(job.copies.map(({ source, target }) => source.url + target.url)).toEqual(["b:c:", "a:d:", "b:d:"]);
});

test("every way of saving a file gives the same job", () => {
  const folder = mkdtempSync(join(tmpdir(), "tableferry-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const utf16 = () => Buffer.from(`\ufeff${JOB}`, "utf16le");
  const path = join(folder, "job.conf");
  for (const bytes of [
    `\ufeff${JOB}`,
    JOB.replaceAll("\n", "\r\n"),
    JOB.replaceAll("  ", "\t"),
    utf16(),
    utf16().swap16(),
    utf16().subarray(2),
  ]) {
    writeFileSync(path, bytes);
    expect(readJobFile(path, VARIABLES, expect.unreachable)).toEqual(read(JOB));
  }
  writeFileSync(path, Buffer.from(JOB, "latin1"));
  expect(() => readJobFile(path, VARIABLES)).toThrow(/:10:30: this is not valid UTF-8/);
  writeFileSync(path, " ".repeat(17 << 20));
  expect(() => readJobFile(path, VARIABLES)).toThrow("16 MiB");
});

test.each([
  ["source {\n Jdbc {", "2:7: this { is never closed"],
  ["source { } }", "1:12: this } closes nothing"],
  ['include "other.conf"', "1:1: include is not supported"],
  ["sorce {}", "1:1: a job has no section sorce"],
  ["source { Pulsar {} }", "1:10: the source plugin Pulsar is not supported"],
  ["transform { LLM {} }", "1:13: the transform plugin LLM is not supported"],
  ["source { Jdbc { user = a } }", "1:10: this block has no url"],
  [inSource("user = a password = b"), "3:21: a comma or a new line is missing"],
  [inSource("user =\n password = b"), "3:9: user has no value"],
  [inSource("password = ${NOPE}"), "3:14: the variable NOPE is not set"],
  [inSource("partition_num = many"), "3:19: partition_num must be a whole number"],
  [inSource("where_conditon = x"), "3:3: a Jdbc source has no option where_conditon"],
  [inSource('query = "\\d"'), "3:12: this backslash starts no escape"],
  ["[1]", "1:1: this is not a job"],
  ['{ "source": [{ "url": "x:" }] }', "1:14: this source has no plugin_name"],
  ['{ "transform": [{ "plugin_name": "Sql" }] }', "1:17: this block has no query"],
  ["env { shade.identifier = base64 }", "1:7: the option shade.identifier is not supported"],
  [`env { parallelism = 5000 }\n${inSource("")}`, "1:7: parallelism: Number must be less than or equal to 1024"],
  [inSource('mask = ["a.b=hash", "a.c=emial"]'), "3:23: in mask 'a.c=emial': there is no rule emial"],
  [inSource("mask { a.b = null }"), "3:16: this rule of mask has no value"],
  [inSource('filter = "id>=5"'), "3:12: filter 'id>=5' doesn't have the form TABLE=CONDITION"],
  [inSource('set = "a.b=uper(b)"'), "3:9: uper isn't known"],
  [inSource("mask-key = secret"), "3:3: the option mask-key is not supported"],
  [inSink("Jdbc", 'mask { "*.a" = hash }'), "3:10: a Jdbc sink has no option mask.*.a"],
  [cdc("startup.mode = timestamp"), "3:3: startup.mode = timestamp is not supported"],
  [cdc("startup.mode = initial, changes-only = true"), "1:10: this source's changes-only contradicts its startup.mode"],
  [cdc("stop.mode = specific"), "3:3: stop.mode = specific is not supported"],
  [cdc("debezium { column.mask.with.9.chars = a }"), "3:14: the option debezium.column.mask.with.9.chars is not"],
  [cdc("server-id = 9-3"), "1:10: server-id must be a number"],
  [cdc('table-pattern = "("'), "1:10: source.tables.0.match.table: must be a regular expression"],
  [cdc("schema-changes.enabled = true, incremental.parallelism = 2"), "1:10: incremental.parallelism above 1 is not"],
  [cdc("incremental.parallelism = 2", "schema.change.behavior = LENIENT"), "1:10: incremental.parallelism above 1"],
  [cdc("", 'query = "insert into t values (?)"'), "5:8: a sink's query doesn't go with following changes"],
  [`${inSource("")}\n${cdc("")}`, "1:10: this source is read once, and another source of the job follows changes"],
  [inSink("Jdbc", "url = z, generate_sink_sql = false"), "2:8: this sink has no query"],
  [inSink("Jdbc", "url = z, data_save_mode = CUSTOM_PROCESSING"), "2:8: this block has no custom_sql"],
  [inSink("Jdbc", "table_options { engine = x }"), "3:3: the option table_options is not supported"],
  [inSink("LocalFile", "file_format_type = orc"), "3:3: file_format_type = orc is not supported"],
  [inSink("Assert", "rules { catalog_table_rule {} }"), "3:30: this catalog_table_rule is empty"],
  [inSink("Assert", "rules { count_rules = [] }"), "3:11: an Assert sink has no option rules.count_rules"],
  [`a = [${"1,".repeat(1_000_001)}]`, "1:2000004: the job is past the limit of 1,000,000 values"],
  [`a = ${"[".repeat(100_000)}`, "1:69: the job nests deeper than the limit of 64"],
])("error %$ has its place and cause", (text, message) => {
  expect(() => read(text)).toThrow(`job.conf:${message}`);
});

test("an unknown option that is near none gets a warning", () => {
  const warnings = [];
  read(inSource("colour = red"), (message) => warnings.push(message));
  expect(warnings).toEqual([expect.stringContaining("job.conf:3:3: a Jdbc source has no option colour")]);
});

test.each(Object.entries(FORMS))("a damaged %s gives a job or an error with a place", (name, whole) => {
  const edit = fc.tuple(
    fc.nat(whole.length),
    fc.nat(8),
    fc.constantFrom("", ..."{}[]\"'=:,#$\\/\n", '"""', "${", "null", ..."&*!|>-?\t%", "<<: ", "---\n"),
  );
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), (edits) => {
      const text = edits.reduce((job, [at, length, put]) => job.slice(0, at) + put + job.slice(at + length), whole);
      try {
        expect(read(text, () => {}, name).copies).toBeInstanceOf(Array);
      } catch (error) {
        expect(error).toMatchObject({
          name: "TableferryError",
          message: expect.stringMatching(/^job\.\w+:\d+:\d+: /),
        });
      }
    }),
    { seed: 1, numRuns: name === "job.yaml" ? 400 : 1500 },
  );
});

test("HOCON, JSON and YAML give the same job", () => {
  for (const [name, text] of Object.entries(FORMS)) expect(read(text, expect.unreachable, name)).toEqual(read(JOB));
  expect(read(FORMS["job.yaml"], expect.unreachable, "/dev/stdin")).toEqual(read(JOB));
  expect(read(FORMS["job.json"].replace(": 4", ":\n4.0"))).toEqual(read(JOB));
});

test("YAML keeps values as typed, and merges blocks", () => {
  const { copies } = readYaml(`x-login: &login { user: no, password: 007, url: "a:" }
source:
  Jdbc: { <<: *login }
sink:
  - Jdbc: { url: "b:", <<: *login }`);
  const login = { user: "no", password: "007" };
  expect(copies).toMatchObject([{ source: { ...login, url: "a:" }, target: { ...login, url: "b:" } }]);
});

const doubling = (wrap) =>
  Array.from({ length: 70 }, (_, at) => `x-${at + 1}: &a${at + 1} [${wrap(`*a${at}`)}]`).join("\n");
test.each([
  [
    `x-0: &a0 x\n${doubling((alias) => `${alias}, ${alias}`)}`,
    "with its aliases, the job is larger than the limit of 16 MiB",
  ],
  [`x-0: &a0 x\n${doubling((alias) => alias)}`, "nests deeper than the limit of 64"],
  [`a: ${"[".repeat(1 << 20)}`, "nests deeper than the limit of 64"],
  ["- ".repeat(1 << 20), "nests deeper than the limit of 64"],
  ["a: &a [*a]", "1:8: this * names no anchor"],
  ["a: !secret", "1:4: this is not valid YAML: Unresolved tag"],
  ["a: 1\n---\nb: 2", "2:1: a second YAML document"],
])("YAML error %$ has its cause", (text, message) => {
  expect(() => readYaml(text)).toThrow(message);
  expect(() => readYaml(text)).not.toThrow("secret");
});

test("variables can't take a job past the size limit", () => {
  const source = new SourceText("job.conf", inSource(`query = "${"${BIG}".repeat(100_000)}"`));
  expect(() => readJob(source, { BIG: "x".repeat(100_000) })).toThrow("with its variables, the job is larger");
});

test("a CDC source sets what its sinks don't", () => {
  const target = (...blocks) => read(cdc(...blocks), expect.unreachable).copies[0].target;
  expect(target("incremental.parallelism = 2").schemaChanges).toBe("ignore");
  expect(target("debezium = { include.schema.changes = true }").schemaChanges).toBe("evolve");
  expect(target("schema-changes.enabled = true", "schema.change.behavior = try-evolve").schemaChanges).toBe(
    "try_evolve",
  );
  expect(target("schema-changes { enabled = on, exclude = [modify.column] }").excludeSchemaChanges).toEqual([
    "alter.column.type",
  ]);
  expect(read(cdc("startup.mode = snapshot-only", "max_retries = 2")).settings).toEqual({ retries: 2 });
  expect(read(cdc("changes-only = true")).copies).toEqual(read(cdc("startup.mode = latest")).copies);

  const { settings, copies } = read(`env { checkpoint.interval = 200 }\n${cdc("server-id = 70-71, slot.name = s")}
    sink { Jdbc { url = "b:" }, Jdbc { url = "c:" } }`);
  expect(settings).toEqual({ follow: true, checkpointInterval: 200 });
  expect(copies.map(({ source }) => [source.serverId, source.slotName])).toEqual([
    [70, "s"],
    [71, "s_2"],
    [undefined, "s_3"],
  ]);
});

test("LocalFile is a file: URL with properties", () => {
  const { copies } = read(
    `source { LocalFile {
      path = "file:///in/a.csv", file_format_type = CSV, field_delimiter = ";", skip_header_row_number = 1
      date_format = "dd.MM.yyyy", schema { fields { b = int, 2024 = "decimal(9, 2)" } }
    } }
    sink { LocalFile { path = "/out/\${table_name}", file_format_type = json, file_name_expression = "\${now}" } }`,
    expect.unreachable,
  );
  const schema = '{"b":"int","2024":"decimal(9, 2)"}';
  expect(copies).toEqual([
    {
      source: {
        url: "file:/in/a.csv",
        properties: { format: "csv", delimiter: ";", header: "false", skip_rows: "1", date_order: "dmy", schema },
        columns: ["b", "2024"],
      },
      target: { url: "file:/out", properties: { format: "jsonl" }, mode: "append", createTables: true },
    },
  ]);
});

test("the schema takes a good job and not a bad one", () => {
  const schema = fromJSONSchema(jobSchema());
  const withSink = (options) => schema.safeParse({ ...OBJECT, sink: [{ ...OBJECT.sink[0], ...options }] }).success;
  expect(withSink({})).toBe(true);
  for (const bad of [
    { plugin_name: "Pulsar" },
    { data_save_mode: "x" },
    { max_retries: "many" },
    { table_options: {} },
  ])
    expect(withSink(bad), JSON.stringify(bad)).toBe(false);
});

test("rules for rows are written as after their flags, in a list or as a block", () => {
  const { copies } = read(
    `source { Jdbc {
      url = "x:y", mask-all = true, rename.users.mail = email
      filter = "orders=state in ('a', 'b')"
      set = ["users.a=coalesce(b, c)", "users.d=1"]
      mask { "*.email" = email, users { name = "null" } }
      subset = "users=id in (1, 2)", link = ["orders.user_id=users.id"]
    } }
    sink { Jdbc { url = "z:", on-bad-value = skip, max-rejects = 0 }, LocalFile { path = out, max-rejects = 7 } }`,
    expect.unreachable,
  );
  expect(copies[0].source).toMatchObject({
    maskAll: true,
    rename: { "users.mail": "email" },
    filter: { orders: ["state in ('a', 'b')"] },
    set: { "users.a": "coalesce(b, c)", "users.d": "1" },
    mask: { "*.email": "email", "users.name": "null" },
    subset: [{ table: "users", where: "id in (1, 2)" }],
    links: [{ from: "orders.user_id", to: "users.id" }],
  });
  expect(copies.map(({ target }) => target.maxRejects)).toEqual([0, 7]);
  expect(read(cdc('mask = "*.a=hash"')).copies[0].source.mask).toEqual({ "*.a": "hash" });
});

test("every flag is an option under its own name", () => {
  const schema = JSON.stringify(jobSchema());
  const flags = [addCopyFlags, addReadFlags, addOutputFlags].flatMap((add) => add(new Command()).options);
  expect(flags.map(({ long }) => long.slice(2)).filter((name) => !schema.includes(`"${name}":`))).toEqual([]);
});
