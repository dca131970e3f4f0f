import { read, readJsonLines } from "@tableferry/core";
import { expect, test } from "vitest";
import { assertRows } from "../dist/assert/assert-rows.js";
import { readJob } from "../dist/job-file/read-job-file.js";
import { SourceText } from "../dist/job-file/source-text.js";

const listed = (rows) => rows.map((fields) => `{ fields = ${JSON.stringify(fields)} }`).join(", ");
const tableOf = (name, fields, rows) => `schema { table = "${name}", fields { ${fields} } }, rows = [${listed(rows)}]`;
const BOATS = tableOf("port.boats", "id = int, name = string, seats = int", [
  [1, "Sea Otter II", 12],
  [2, "Wren", 40],
  [3, null, 7],
]);
const PORT = `tables_configs = [{ ${BOATS} }, { ${tableOf("port.crew", "id = int, name = string", [[1, "Ida"]])} },
  { ${tableOf("port.docks", "id = int, name = string", [[5, "North"]])} }]`;
const CHANGES = `schema { fields { id = int, name = string }, primaryKey { name = pk, columnNames = [id] } }, rows = [
  { kind = INSERT, fields = [1, a] }, { kind = UPDATE_BEFORE, fields = [1, a] }, { kind = UPDATE_AFTER, fields = [1, b] }
  { kind = DELETE, fields = [1, b] }]`;

/** The transforms are on the second line. */
function jobOf(transforms, source = BOATS, sinks = "Console {}", warn = expect.unreachable) {
  const text = `transform {\n${transforms}\n}\nsource { FakeSource { plugin_output = fleet, ${source} } }\nsink { ${sinks} }`;
  return readJob(new SourceText("job.conf", text), {}, warn);
}

async function printed(source) {
  let lines = "";
  for await (const more of readJsonLines({ source })) lines += more;
  return lines.split("\n").filter(Boolean).map(JSON.parse);
}
const recordsOf = (...job) => printed(jobOf(...job).printed[0]);
const rowsOf = async (...job) => (await recordsOf(...job)).map(({ input }) => input);
const valuesOf = async (name, ...job) => (await rowsOf(...job)).map((row) => row[name]);
/** With the columns' order. */
const firstRow = async (...job) => Object.entries((await rowsOf(...job))[0]).map((pair) => pair.join("="));

test("Sql computes, names and filters", async () => {
  const query = "select id, concat(f.name, '!') as name, seats + 1 seats, seats * 2 from fleet f where seats > 10";
  expect(await rowsOf(`Sql { query = "${query}" }`)).toEqual([
    { id: 1, name: "Sea Otter II!", seats: 13, "seats * 2": 24 },
    { id: 2, name: "Wren!", seats: 41, "seats * 2": 80 },
  ]);
  expect(await firstRow('sql { query = "select seats as n, * from dual" }')).toEqual([
    "n=12",
    "id=1",
    "name=Sea Otter II",
    "seats=12",
  ]);
});

const NESTED = tableOf(
  "t",
  'hull { size { feet = int, built = date }, tags = "map<string, int>", paint = string }, doc = string',
  [[[[31, "2001-02-03"], { a: 1 }, "red"], '{"x": {"y": 4}}']],
);

test("Sql reads the fields of rows and maps with their types, also after other transforms", async () => {
  const query =
    "select shell.size.feet + 1 as feet, year(fleet.shell.size.built) y, shell.tags.a, shell.tags.b, shell.size, doc.x.y z from fleet";
  const transforms = `FieldMapper { field_mapper { hull = shell, doc = doc }, plugin_output = fleet }
    Sql { query = "${query}" }`;
  expect(await rowsOf(transforms, NESTED)).toEqual([
    { feet: 32, y: 2001, a: 1, b: null, size: { feet: 31, built: "2001-02-03" }, z: "4" },
  ]);
  expect(() => jobOf('Sql { query = "select hull.siez from fleet" }', NESTED)).toThrow("2:15: there is no field siez");
});

test("Filter, FieldMapper and Copy choose, order and repeat columns", async () => {
  expect(await firstRow("Filter { include_fields = [seats, id] }")).toEqual(["seats=12", "id=1"]);
  expect(await firstRow("Filter { exclude_fields = [name] }")).toEqual(["id=1", "seats=12"]);
  expect(await firstRow("FieldMapper { field_mapper { seats = id, id = Berth } }")).toEqual(["id=12", "Berth=1"]);
  const copies =
    "Filter { fields = [id, seats] }, Copy { fields { a = id, b = id } }, Copy { src_field = seats, dest_field = a }";
  expect(await firstRow(copies)).toEqual(["id=1", "seats=12", "a=12", "b=1"]);
});

test("FieldRename matches the old name, and keeps the case of what it puts in", async () => {
  const namesOf = async (options) => Object.keys((await rowsOf(`FieldRename { ${options} }`))[0]);
  const replacing = (...rules) => `replacements_with_regex = [${rules.map((rule) => `{ ${rule} }`)}]`;
  expect(
    await namesOf(`convert_case = UPPER, prefix = b_, suffix = _x, ${replacing("replace_from = s, replace_to = z")}`),
  ).toEqual(["b_ID_x", "b_NAME_x", "b_zEATz_x"]);
  const rules = replacing(
    "replace_from = e, replace_to = 3",
    "replace_from = am, replace_to = AM",
    "replace_from = i, replace_to = x, is_regex = false",
  );
  expect(await namesOf(rules)).toEqual(["id", "nAMe", "s3ats"]);
  expect(await namesOf("prefix = b_, specific = [{ field_name = id, target_name = key }]")).toEqual([
    "key",
    "b_name",
    "b_seats",
  ]);
});

test("later transforms, Console and Assert see a table's new name", async () => {
  const transforms = `TableRename { table_match_regex = "port\\\\.(boats|crew)", convert_case = UPPER, prefix = old_
      replacements_with_regex = [{ replace_from = oat, replace_to = arge }] }
    Metadata { table_match_regex = "PORT.old_B.*", metadata_fields { Database = db, Table = t } }`;
  const records = await recordsOf(transforms, PORT);
  expect([...new Set(records.map(({ table }) => table))]).toEqual(["PORT.old_BargeS", "PORT.old_CREW", "port.docks"]);
  expect(records[0].input).toMatchObject({ db: "PORT", t: "old_BargeS" });
  const rules = `table-names = [PORT.old_BargeS, PORT.old_CREW, port.docks]
    tables_configs = [{ table_path = PORT.old_CREW, row_rules = [{ rule_type = MIN_ROW, rule_value = 2 }] }]`;
  await expect(asserted(transforms, PORT, rules)).rejects.toThrow("PORT.old_CREW breaks the rule MIN_ROW 2: it has 1");
});

test.each([
  ['pattern = ".", replacement = "-"', ["Sea Otter II", "Wren", null]],
  ['pattern = " ", replacement = "\'$1"', ["Sea'$1Otter'$1II", "Wren", null]],
  ['pattern = "([A-Z])", replacement = "<$1>", is_regex = true', ["<S>ea <O>tter <I><I>", "<W>ren", null]],
  ['pattern = "[et]+", replacement = "", is_regex = true, replace_first = true', ["Sa Otter II", "Wrn", null]],
])("Replace with %s", async (options, names) => {
  expect(await valuesOf("name", `Replace { replace_field = name, ${options} }`)).toEqual(names);
});

test("Split leaves the rest in the last part, and NULL in those that are missing", async () => {
  const rows = await rowsOf('Split { split_field = name, separator = "\\\\s", output_fields = [first, rest] }');
  expect(rows.map(({ name, first, rest }) => [name, first, rest])).toEqual([
    ["Sea Otter II", "Sea", "Otter II"],
    ["Wren", "Wren", null],
    [null, null, null],
  ]);
  expect(await valuesOf("b", "Split { split_field = seats, separator = 1, output_fields = [a, b] }")).toEqual([
    "2",
    null,
    null,
  ]);
});

const documents = (...texts) =>
  tableOf(
    "t",
    "id = int, doc = string",
    texts.map((text, at) => [at + 1, text]),
  );

test("JsonPath gives each type", async () => {
  const cases = {
    string: ['"tide"', "tide"],
    boolean: ["true", true],
    int: ["42", 42],
    bigint: ['"9007199254740993"', 9007199254740993n],
    float: ["0.5", 0.5],
    double: ["3.14", 3.14],
    "decimal(4, 2)": ["10.5", "10.50"],
    date: ['"2024-02-29"', "2024-02-29"],
    time: ['"16:12:43.459"', "16:12:43.459"],
    bytes: ['"AQI="', Buffer.from([1, 2])],
    "array<string>": ['["a", "b"]', '["a","b"]'],
  };
  const entries = Object.entries(cases);
  const doc = `{"all": [${entries.map(([, [json]]) => json)}]}`;
  const columns = entries.map(
    ([type], at) => `{ src_field = doc, path = "$.all[${at}]", dest_field = "${type}", dest_type = "${type}" }`,
  );
  const job = jobOf(`JsonPath { columns = [${columns}] }`, documents(doc));
  const rows = [];
  for await (const { input } of read({ source: job.printed[0] })) rows.push(input);
  expect(rows).toEqual([{ id: 1, doc, ...Object.fromEntries(entries.map(([type, [, value]]) => [type, value])) }]);
});

test("JsonPath counts a row's fields, and takes lists of paths", async () => {
  const column = `src_field = hull, path = ["$[2]", "$[0].feet", tags], dest_field = [a, b, c]
    dest_type = [string, int, "map<string, int>"]`;
  expect(await rowsOf(`JsonPath { columns = [{ ${column} }] }`, NESTED)).toMatchObject([
    { a: "red", b: 31, c: { a: 1 } },
  ]);
});

test("JsonPath fails, gives NULL or skips the row where a path leads nowhere", async () => {
  const source = documents('{"a": 1, "b": 2}', '{"a": 3}', "not JSON", null, '{"a": null, "b": null}');
  const found = async (ofRow, ofA, ofB) => {
    const column = (name, way) =>
      `{ src_field = doc, path = "$.${name}", dest_field = ${name}, column_error_handle_way = ${way} }`;
    const columns = [column("a", ofA), column("b", ofB)];
    const rows = await rowsOf(`JsonPath { row_error_handle_way = ${ofRow}, columns = [${columns}] }`, source);
    return rows.map(({ id, a, b }) => `${id} ${a} ${b}`);
  };
  await expect(found(null, "SKIP", null)).rejects.toThrow("the rule for b finds nothing");
  await expect(found("SKIP", "SKIP", "FAIL")).rejects.toThrow("the rule for b finds nothing");
  expect(await found("SKIP", null, null)).toEqual(["1 1 2", "4 null null", "5 null null"]);
  expect(await found("FAIL", "SKIP_ROW", "SKIP")).toEqual(["1 1 2", "2 3 null", "4 null null", "5 null null"]);
  expect(await found("SKIP", "SKIP", "SKIP")).toHaveLength(5);
});

test("FilterRowKind keeps some kinds, and RowKindExtractor makes inserts of all", async () => {
  const changesOf = async (transforms) =>
    (await recordsOf(transforms, CHANGES)).map(({ cdcOperation, input }) =>
      [cdcOperation, ...Object.values(input)].join(),
    );
  expect(await rowsOf("FilterRowKind { exclude_kinds = [INSERT] }")).toEqual([]);
  expect(await rowsOf("FilterRowKind { include_kinds = [insert] }")).toHaveLength(3);
  expect(await changesOf("FilterRowKind { exclude_kinds = [UPDATE_BEFORE, DELETE] }")).toEqual([
    "INSERT,1,a",
    "UPDATE_AFTER,1,b",
  ]);
  const short = ["INSERT,1,a,+I", "INSERT,1,a,-U", "INSERT,1,b,+U", "INSERT,1,b,-D"];
  expect(await changesOf("RowKindExtractor {}")).toEqual(short);
  expect(await changesOf("RowKindExtractor {}, FilterRowKind { include_kinds = [INSERT] }")).toEqual(short);
  const full =
    "FilterRowKind { exclude_kinds = [INSERT] }, RowKindExtractor { custom_field_name = op, transform_type = FULL }";
  expect(await valuesOf("op", full, CHANGES)).toEqual(["UPDATE_BEFORE", "UPDATE_AFTER", "DELETE"]);
});

test("Metadata adds a row's table, kind and times", async () => {
  const metadata =
    "Metadata { metadata_fields { RowKind = kind, EventTime = at, SourceTimestamp = committed, Delay = lag } }";
  const started = Date.now();
  const [copied] = await rowsOf(metadata);
  const changes = await rowsOf(metadata, CHANGES);
  expect(copied).toMatchObject({ kind: "+I", committed: null, lag: null });
  expect(changes.map(({ kind }) => kind)).toEqual(["+I", "-U", "+U", "-D"]);
  for (const { at } of [copied, ...changes]) expect(at >= started && at <= Date.now()).toBe(true);
  for (const { at, committed, lag } of changes) expect([committed, lag >= 0]).toEqual([at, true]);
});

test("a table gets its entry of table_transform, or else the block's own options, or else passes", async () => {
  const columnsOf = async (options) => {
    const records = await recordsOf(`Copy { ${options} }`, PORT);
    return Object.fromEntries(records.map(({ table, input }) => [table, Object.keys(input).at(-1)]));
  };
  const entry = "table_transform = [{ table_path = port.crew, fields { own = id } }]";
  expect(await columnsOf(entry)).toEqual({ "port.boats": "seats", "port.crew": "own", "port.docks": "name" });
  expect(await columnsOf(`${entry}, table_match_regex = ".*c.*", fields { shared = id }`)).toEqual({
    "port.boats": "seats",
    "port.crew": "own",
    "port.docks": "shared",
  });
  const renamed = await recordsOf(
    "TableRename { prefix = a_, table_transform = [{ table_path = port.crew, prefix = b_ }] }",
    PORT,
  );
  expect([...new Set(renamed.map(({ table }) => table))]).toEqual(["port.a_boats", "port.b_crew", "port.a_docks"]);
});

test("chains go by names, in any order, and a sink with no input takes their ends", async () => {
  const transforms = `Filter { plugin_input = twice, plugin_output = narrow, include_fields = [n] }
    Sql { source_table_name = fleet, result_table_name = twice, query = "select id, seats * 2 as n from fleet" }
    Filter { plugin_input = twice, include_fields = [id] }`;
  const firstRows = async (sinks) =>
    (await Promise.all(jobOf(transforms, BOATS, sinks, () => {}).printed.map(printed))).map(([{ input }]) => input);
  expect(await firstRows("Console {}")).toEqual([{ n: 24 }, { id: 1 }]);
  expect(await firstRows("Console { plugin_input = [fleet, twice] }")).toEqual([
    { id: 1, name: "Sea Otter II", seats: 12 },
    { id: 1, n: 24 },
  ]);
});

test("each chain of a CDC source has a server id and a slot of its own", () => {
  const text = `source { MySQL-CDC { base-url = "x:y", server-id = 7-9, slot.name = s, plugin_output = log } }
    transform { RowKindExtractor { plugin_output = history } }
    sink { Jdbc { url = "a:", plugin_input = log }, Jdbc { url = "b:", plugin_input = history } }`;
  const { copies } = readJob(new SourceText("job.conf", text), {}, expect.unreachable);
  expect(copies.map(({ source }) => [source.serverId, source.slotName, source.stages?.length])).toEqual([
    [7, "s", undefined],
    [8, "s_2", 1],
  ]);
});

function asserted(transforms, source, rules) {
  const [{ sources, assertions }] = jobOf(transforms, source, `Assert { rules { ${rules} } }`).asserted;
  return assertRows({}, sources, assertions, {});
}

test("Assert sees the columns, keys and rows that a transform gives", async () => {
  const source = `schema { fields { id = int, name = string, gone = int }, primaryKey { name = pk, columnNames = [id] }
    constraintKeys = [{ constraintName = by_name, constraintType = INDEX_KEY, constraintColumns = [{ columnName = name }] }] }`;
  const sql = "Sql { query = \"select id as key, name as title, null as none from dual where name <> ''\" }";
  const rules = `field_rules = [{ field_name = key, field_type = int }, { field_name = none, field_type = "null" }]
    catalog_table_rule { primary_key_rule { primary_key_name = pk, primary_key_columns = [key] }
      constraint_key_rule = [{ constraint_key_name = by_name, constraint_key_type = INDEX_KEY
        constraint_key_columns = [{ constraint_key_column_name = title }] }] }`;
  expect(await asserted(sql, source, rules)).toEqual([{ source: "fleet", rows: 5 }]);
  await expect(asserted(sql, source, "field_rules = [{ field_name = gone }]")).rejects.toThrow("no such column");
  const notNull = 'field_rules = [{ field_name = title, field_type = "null" }]';
  await expect(asserted(sql, source, notNull)).rejects.toThrow("breaks the rule field_type null");
});

const jsonPath = (options) => `JsonPath { columns = [{ src_field = a, dest_field = b, ${options} }] }`;
test.each([
  ["DynamicCompile {}", "2:1: the transform plugin DynamicCompile is not supported"],
  ['Sql { query = "select id, from dual" }', "2:15: a value is expected"],
  ['Sql { query = "select uper(name) from dual" }', "2:15: uper isn't known"],
  ['Sql { query = "select id from dual group by id" }', "2:15: a transform's query can't have GROUP BY"],
  ['Sql { query = "select 1 from dual", engine = flink }', "2:37: engine = flink is not supported"],
  ['Copy { fields.a = id }, Sql { query = "select 1 from fleet" }', "2:25: this query is from fleet, which isn't"],
  ["Filter {}", "2:1: this block has neither include_fields nor exclude_fields"],
  ["Filter { include_fields = [a], exclude_fields = [b] }", "2:1: this block has both"],
  ["Filter { include_fields = [] }", "2:27: include_fields is empty"],
  ["Filter { include_fields = [a], colour = red }", "2:32: a Filter transform has no option colour"],
  ["FieldRename {}", "2:1: this block changes no name"],
  ['TableRename { prefix = a, table_match_regex = "(" }', "2:47: invalid regular expression"],
  ["Copy { table_transform = [{ fields.a = b }] }", "2:27: this block has no table_path"],
  ["FilterRowKind { include_kinds = [UPSERT] }", "2:33: there is no kind of row UPSERT"],
  ["Metadata { metadata_fields { Partition = p } }", "2:28: the metadata Partition is not supported"],
  ['Replace { replace_field = a, pattern = "(", replacement = b, is_regex = true }', "2:40: "],
  ['Split { split_field = a, separator = "[", output_fields = [b] }', "2:38: "],
  [jsonPath('path = "$.a[?(@.b)]"'), "2:63: a JSON path can't have [?(@.b)]"],
  [jsonPath('path = "$.a", dest_type = nmber'), "2:82: the type nmber"],
  ["Copy { fields.a = id, plugin_input = fleat }", "2:1: no source or transform has the plugin_output fleat"],
  [
    "Copy { fields.a = id, plugin_input = [fleet, b] }, Copy { fields.c = id, plugin_output = b }",
    "2:1: this transform gets",
  ],
  ["RowKindExtractor {}\n".repeat(201), "202:1: the job has more than 200 transforms"],
])("error %$ is found offline, with its place", (transforms, message) => {
  expect(() => jobOf(transforms)).toThrow(`job.conf:${message}`);
});

test("an error at planning names the transform", async () => {
  const second = (transform) => rowsOf(`Filter { exclude_fields = [seats] }\n${transform}`);
  await expect(second('Sql { query = "select seats from dual" }')).rejects.toThrow(
    "in the Sql transform at job.conf:3:1: there is no column seats",
  );
  await expect(second("Metadata { metadata_fields.Table = name }")).rejects.toThrow("two columns would be called name");
  await expect(second("Copy { fields.a = id, table_match_regex = ships }")).rejects.toThrow(
    "the Copy transform at job.conf:3:1 is for ships, which matches no table",
  );
});

test("what would have no effect gets a warning", () => {
  const warnings = [];
  const transforms = `Sql { query = "select * from boats", plugin_output = a }
Replace { replace_field = name, pattern = a, replacement = b, replace_first = true }`;
  jobOf(transforms, BOATS, "Console { plugin_input = a }", (message) => warnings.push(message));
  expect(warnings).toEqual([
    expect.stringContaining("3:79: replace_first needs is_regex"),
    expect.stringContaining("2:1: boats isn't this transform's input"),
    expect.stringContaining("3:1: no sink takes this transform"),
  ]);
});

test("FieldRename's specific matches exactly, then in any case, and must match in some table", async () => {
  const rename = (name) => `FieldRename { specific = [{ field_name = ${name}, target_name = x }] }`;
  expect(await firstRow(rename("SEATS"), PORT)).toEqual(["id=1", "name=Sea Otter II", "x=12"]);
  const both = "FieldMapper { field_mapper { id = a, seats = A } }";
  expect(await firstRow(`${both}, ${rename("A")}`)).toEqual(["a=1", "x=12"]);
  await expect(rowsOf(rename("saets"), PORT)).rejects.toMatchObject({
    message: expect.stringContaining("job.conf:2:1 renames saets, which none of its tables has"),
    hint: expect.stringContaining("seats"),
  });
});

test("an output's name may be repeated only further down its chain", async () => {
  const copy = (name, input) => `Copy { fields.${name} = id, plugin_input = ${input}, plugin_output = o }`;
  expect(() => jobOf(`${copy("a", "fleet")}\n${copy("b", "fleet")}`)).toThrow(
    "job.conf:3:1: the block at job.conf:2:1 has the plugin_output o too",
  );
  const chain = `${copy("a", "fleet")}, Filter { fields = [id, a], plugin_output = between }, ${copy("b", "between")}`;
  expect(await firstRow(chain, BOATS, "Console { plugin_input = o }")).toEqual(["id=1", "a=1", "b=1"]);
});

test.each([
  'Split { split_field = doc, separator = ",", output_fields = [b, "2", "1"] }',
  'Copy { fields { b = id, "2" = id, "1" = id } }',
  'JsonPath { columns = [{ src_field = doc, path = ["$[0]", "$[1]", "$[2]"], dest_field = [b, "2", "1"] }] }',
])("new columns whose names are numbers keep their order: %s", async (transform) => {
  const [source] = jobOf(transform, documents("[7,8,9]")).printed;
  let lines = "";
  for await (const more of readJsonLines({ source })) lines += more;
  expect(lines).toMatch(/"b":.*"2":.*"1":/);
});
