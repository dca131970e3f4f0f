import { plan, read } from "@tableferry/core";
import { expect, test } from "vitest";
import { assertRows } from "../dist/assert/assert-rows.js";
import { readJob } from "../dist/job-file/read-job-file.js";
import { SourceText } from "../dist/job-file/source-text.js";

const jobOf = (options, rest = "") =>
  readJob(new SourceText("job.conf", `source { FakeSource { ${options} } }\n${rest}`), {}, expect.unreachable);

async function recordsOf(options, rest) {
  const records = [];
  for await (const record of read({ source: jobOf(options, rest).printed[0] })) records.push(record);
  return records;
}
const rowsOf = async (options, rest) => (await recordsOf(options, rest)).map(({ input }) => input);
const valuesOf = (rows, name) => [...new Set(rows.map((row) => row[name]))].sort();
const PEOPLE = "schema.fields { name = string, age = int }";

test("row.num is for each reader, and a source's parallelism wins over the job's", async () => {
  expect(await rowsOf(PEOPLE)).toHaveLength(5);
  expect(await rowsOf(`${PEOPLE}, row.num = 0`)).toEqual([]);
  expect(await rowsOf(`${PEOPLE}, row.num = 16`, "env.parallelism = 2")).toHaveLength(32);
  expect(await rowsOf(`${PEOPLE}, row.num = 16, parallelism = 3`, "env.parallelism = 2")).toHaveLength(48);
  expect(await rowsOf(`${PEOPLE}, rows = [{ fields = [a, 1] }], split.num = 2, parallelism = 3`)).toHaveLength(6);
});

test("a row depends on the seed and its number, and not on splits or on other columns", async () => {
  const rows = await rowsOf(`${PEOPLE}, row.num = 100`);
  expect(valuesOf(rows, "name")).toHaveLength(100);
  const split = `${PEOPLE}, row.num = 50, parallelism = 2, split.num = 7`;
  expect(await rowsOf(split)).toEqual(rows);
  const { tables } = await plan({ source: jobOf(split).printed[0], target: { begin: expect.unreachable } });
  expect(tables[0].splits).toHaveLength(14);
  expect(await rowsOf("schema.fields.age = int, row.num = 100")).toEqual(rows.map(({ age }) => ({ age })));
  expect(await rowsOf(`${PEOPLE}, row.num = 100, seed = 1`)).not.toContainEqual(rows[0]);
});

test("ranges, templates, sizes and a column's details bound the values", async () => {
  const rows = await rowsOf(`row.num = 300, int.min = -1, int.max = 1, double.min = 1, double.max = 1.2
    bigint.min = 9223372036854775806, tinyint.fake.mode = template, tinyint.template = [7, 9], string.length = 2
    array.size = 3, map.size = 1, bytes.length = 4
    date.year.template = [2024], date.month.template = [2], date.day.template = [29], time.hour.template = [0]
    schema.columns = [
      { name = i, type = int }, { name = b, type = bigint }, { name = t, type = tinyint }, { name = n, type = "null" }
      { name = d, type = double, columnScale = 1 }, { name = s, type = string, columnLength = 9 }
      { name = c, type = "decimal(4, 2)", defaultValue = 1.5 }, { name = at, type = timestamp }
      { name = y, type = bytes }, { name = m, type = "map<string, {a = \\"array<int>\\"}>" }
    ]`);
  expect(["i", "b", "t", "n", "d", "c"].map((name) => valuesOf(rows, name))).toEqual([
    [-1, 0, 1],
    [9223372036854775806n, 9223372036854775807n],
    [7, 9],
    [null],
    [1, 1.1, 1.2],
    ["1.50"],
  ]);
  for (const { s, at, y, m } of rows) {
    expect(`${s} ${at} ${y}`).toMatch(/^[a-z]{9} 2024-02-29T00:[0-5]\d:[0-5]\d [a-z]{4}$/i);
    expect(m).toMatch(/^\{"[a-z]{2}":\{"a":\[(-?[01],){2}-?[01]\]\}\}$/i);
  }
});

test.each(["smallint", "string", "bytes", "uuid", '"decimal(3,1)"', "date", "time", "timestamp"])(
  "a key of the type %s is unique, also where case is ignored",
  async (type) => {
    const rows = await rowsOf(`row.num = 600, string.length = 2, bytes.length = 2
      schema { fields.id = ${type}, primaryKey.columnNames = [id] }`);
    expect(new Set(rows.map(({ id }) => String(id).toLowerCase())).size).toBe(600);
  },
);

test("a key of several small columns uses all their combinations", async () => {
  const rows = await rowsOf(
    `row.num = 256, schema { fields { a = boolean, b = tinyint }, primaryKey.columns = [a, b] }`,
  );
  expect(new Set(rows.map(({ a, b }) => `${a} ${b}`)).size).toBe(256);
});

const NESTED = `schema.fields {
    big = bigint, exact = "decimal(30, 8)", raw = bytes, at = timestamp_tz, list = "array<float>"
    days = "map<date, bigint>", inner { at = timestamp, ok = boolean }
  }
  rows = [{ fields = [
    9007199254740993, 99999.99999999, "AP8=", "2024-01-31T00:30:00+01:00", [0.1, null]
    { "2024-01-26" = 9007199254740993, "2024-01-27" = 1 }, ["2012-12-21 12:34:56.50", false]
  ] }]`;

test("listed values arrive exactly", async () => {
  expect(await rowsOf(NESTED)).toEqual([
    {
      big: 9007199254740993n,
      exact: "99999.99999999",
      raw: Buffer.from([0, 255]),
      at: "2024-01-30T23:30:00Z",
      list: "[0.1,null]",
      days: '{"2024-01-26":9007199254740993,"2024-01-27":1}',
      inner: '{"at":"2012-12-21T12:34:56.5","ok":false}',
    },
  ]);
  expect(await rowsOf(`${PEOPLE}, rows = [{ fields { age = 3 } }]`)).toEqual([{ name: null, age: 3 }]);
});

test("rows keep their kinds", async () => {
  const kinds = ["INSERT", "UPDATE_BEFORE", "UPDATE_AFTER", "DELETE"];
  const records = await recordsOf(
    `${PEOPLE}, rows = [${kinds.map((kind, at) => `{ kind = ${kind}, fields = [a, ${at}] }`)}]`,
  );
  expect(records.map(({ cdcOperation, input }) => [cdcOperation, input.age])).toEqual(
    kinds.map((kind, at) => [kind, at]),
  );
});

test("each of tables_configs is a table, with the block's options as its defaults", async () => {
  const records = await recordsOf(`plugin_output = own, row.num = 2, tables_configs = [
    { schema { table = a.b.c, fields.id = int } }, { schema { table = d.e, fields.id = int }, row.num = 1 }
    { schema.fields.id = int, row.num = 1 }]`);
  expect(records.map(({ table }) => table).sort()).toEqual(["a.b.c", "a.b.c", "d.e", "own"]);
});

const listed = (type, value) => `schema.fields.a = "${type}", rows = [{ fields = [${value}] }]`;

test.each([
  ["row.num = 1", "this block has no schema"],
  ["schema.fields.a = float_vector", "the type float_vector is not supported"],
  ['schema.fields.a = "map<int>"', "the type map<int> can't be read"],
  ["schema { fields.a = int, primaryKey.columnNames = [b] }", "this key names b"],
  ["row.num = 129, schema { fields.a = tinyint, primaryKey.columnNames = [a] }", "unique for 128 of the 129 rows"],
  [`${PEOPLE}, int.min = 2, int.max = 1`, "are no range"],
  [`${PEOPLE}, int.fake.mode = template`, "and there is none"],
  [`${PEOPLE}, int.fake.mode = range, int.template = [1]`, "int.template is set"],
  [`${PEOPLE}, tinyint.max = 128`, 'tinyint.max has "128"'],
  [`${PEOPLE}, date.day.template = [30]`, "2020-02-30, which is no day"],
  [`${PEOPLE}, string.length = 99999999`, "larger than the limit"],
  [`${PEOPLE}, row.num = 9999999999`, "the limit is 4294967296"],
  [`${PEOPLE}, rows = [{ fields = [a] }]`, "1 values for 2 fields"],
  [`${PEOPLE}, rows = [{ kind = UPDATE_BEFORE, fields = [a, 1] }]`, "one half of an update"],
  [`tables_configs = [{ ${PEOPLE} }, { ${PEOPLE} }]`, "two tables named default"],
  ["schema.columns = [{ name = a, type = int, nullable = false }], rows = [{ fields = [null] }]", "a can't be NULL"],
  [listed("tinyint", 128), "not a value of the type tinyint"],
  [listed("decimal(3,1)", 1.25), "not a value of the type decimal(3,1)"],
  [listed("float", "1e39"), "not a value of the type float"],
  [listed("bytes", '"a b"'), "not a value of the type bytes"],
  [listed("date", "2023-02-29"), "not a value of the type date"],
  [listed("timestamp", '"2024-01-01T00:00:00+01:00"'), "not a value of the type timestamp"],
  [listed("time", '"00:00:00.1234567"'), "not a value of the type time"],
])("%s is refused", (options, message) => {
  expect(() => jobOf(options)).toThrow(message);
});

function check(options, rules) {
  const [{ sources, assertions }] = jobOf(options, `sink { Assert { rules { ${rules} } } }`).asserted;
  return assertRows({}, sources, assertions, {});
}

/** Each rule is written with `?` in one place, and given a value that passes there and one that doesn't. */
async function expectVerdicts(options, rule, good, bad) {
  await check(options, rule.replace("?", good));
  await expect(check(options, rule.replace("?", bad))).rejects.toMatchObject({ code: "ASSERTION_FAILED" });
}

test.each([
  ["list, field_type = ?", '"array<float>"', '"array<double>"'],
  ["days, field_type = ?", '"map<date, bigint>"', "string"],
  ["inner, field_type { at = timestamp, ok = ? }", "boolean", "int"],
  ["list, field_value = [{ equals_to = ? }]", "[0.10, null]", "[0.1]"],
  ['days, field_value = [{ equals_to { "2024-01-27" = 1, "2024-01-26" = ? } }]', 2n ** 53n + 1n, 2n ** 53n],
  ['inner, field_value = [{ equals_to = ["2012-12-21T12:34:56.5", ?] }]', false, true],
])("Assert checks %s", (rule, good, bad) =>
  expectVerdicts(NESTED, `field_rules = [{ field_name = ${rule} }]`, good, bad),
);

test.each([
  ["field_type = ?", '"map<string, array<int>>"', '"map<string, array<date>>"'],
  ["field_value = [{ equals_to { a = [?] } }]", 1, 2],
])("Assert checks %s in each value of a JSON column", (rule, good, bad) =>
  expectVerdicts(listed("json", `'{"a": [1.0]}'`), `field_rules = [{ field_name = a, ${rule} }]`, good, bad),
);

const KEYED = `schema {
  table = shop.people
  columns = [{ name = id, type = int }, { name = name, type = string, columnLength = 9, comment = full }]
  primaryKey { name = main, columnNames = [id] }
  constraintKeys = [{ constraintName = by_name, constraintColumns = [{ columnName = name, sortType = DESC }] }]
}`;
const columnRule = (detail) => `column_rule = [{ name = name, type = string, ${detail} }, { name = id, type = int }]`;

test.each([
  ["table_identifier_rule { catalog_name = FakeSource, table = ? }", "shop.people", "other.people"],
  ["table_identifier_rule { catalog_name = ? }", "FakeSource", "Kafka"],
  ["primary_key_rule { primary_key_name = ? }", "main", "other"],
  ["primary_key_rule { primary_key_columns = [?] }", "id", "id, name"],
  [
    `constraint_key_rule = [{ constraint_key_name = by_name, constraint_key_type = INDEX_KEY
      constraint_key_columns = [{ constraint_key_column_name = name, constraint_key_sort_type = ? }] }]`,
    "DESC",
    "ASC",
  ],
  [columnRule("type = ?"), "string", "int"],
  [columnRule("name = ?"), "name", "other"],
  [columnRule("nullable = ?"), true, false],
  [columnRule("column_length = ?"), 9, 8],
  [columnRule("comment = ?"), "full", "short"],
  [columnRule("default_value = ?"), "null", "x"],
])("Assert checks the catalog by rule %$", (rule, good, bad) =>
  expectVerdicts(KEYED, `catalog_table_rule { ${rule} }`, good, bad),
);
