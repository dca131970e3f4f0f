import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { read, readJsonLines } from "@tableferry/core";
import { describe, expect, test } from "vitest";
import { database, ENGINES, scratchFolder, testEach, testOn } from "../support/databases.js";
import { command, copy, crashing, failure, readRows, verify } from "../support/jobs.js";
import { TYPE_CASES, TYPE_SETUP } from "../support/type-cases.js";
import { refusal, saved } from "./saved-files.js";

const resolveFrom = import.meta.url;

async function printed({ url }) {
  let text = "";
  for await (const lines of readJsonLines({ source: { url } }, { resolveFrom })) text += lines;
  return text.trimEnd().split("\n");
}

describe("CSV", () => {
  const CLEAN = 'id,name,note\n007,Zoë €,\n2,"a, ""b""",""\n';
  const ROWS = [
    { id: "007", name: "Zoë €", note: null },
    { id: "2", name: 'a, "b"', note: "" },
  ];
  const separated = (delimiter) => CLEAN.replace(/,(?! )/g, delimiter);

  test("a .tsv with another delimiter isn't taken for one column", async () => {
    const contents = { "t.tsv": "a;b\n1;2\n" };
    expect(await refusal(printed(saved(contents)))).toMatch(/line 1: the header has no tab, and has ;.*delimiter=;/);
    expect(await printed(saved(contents, { delimiter: "tab" }))).toEqual(['{"table":"t","input":{"a;b":"1;2"}}']);
  });

  test("without a header, a schema names columns in its own order, also those of an empty file", async () => {
    const { path } = saved({ "t/1.csv": "Ann,7\n", "t/2.csv": "" }, {}, "t");
    expect(await printed({ url: `file:${path}?header=false&schema={"who":"string","2024":"int"}` })).toEqual([
      '{"table":"t","input":{"who":"Ann","2024":7}}',
    ]);
  });

  test.each(
    Object.entries({
      clean: CLEAN,
      semicolons: separated(";"),
      bars: separated("|"),
      tabs: separated("\t"),
      "spaces after commas": separated(", "),
      "a byte-order mark": `\ufeff${CLEAN}`,
      "UTF-16": Buffer.from(`\ufeff${separated("\t")}`, "utf16le"),
      "UTF-16 with no mark": Buffer.from(CLEAN, "utf16le").swap16(),
      "Windows-1252": Buffer.from(CLEAN.replace("€", "\x80"), "latin1"),
      "old Mac line ends": CLEAN.replaceAll("\n", "\r"),
      "blank lines": `\n${CLEAN.replaceAll("\n", "\r\n \r\n")},,\n`,
      "a title": `Customers\n${CLEAN}`,
      "a padded title": `Customers;;\n;;\n${separated(";")}`,
      "a title with a comma": `Customers, 2024\n\n${separated(";")}`,
      "details of the export": `Exported,2024-01-31\nBy,Ann\n\n${CLEAN}`,
      "Excel's sep line": `sep=;\n${separated(";")}`,
      "a delimiter after each row": CLEAN.replaceAll("\n", ",\n"),
    }),
  )("as saved with %s gives the same rows", async (_, content) => {
    expect(await readRows(saved({ "t.csv": content }))).toEqual(ROWS);
  });

  test("a folder of like files is a table, without its temporary files", async () => {
    const files = {
      "t/2.csv": "a,b\n1,2\n",
      "t/10.csv.gz": gzipSync("b;a\n4;3\n"),
      "t/.3.csv": "x",
      "t/4.csv.tmp": "x",
    };
    const [from, to] = [saved(files, {}, "t"), await database("sqlite")];
    const result = await copy(from, to, { job: { verify: true } });
    expect(await to.rows("t")).toEqual([
      ["1", "2"],
      ["3", "4"],
    ]);
    expect(result).toMatchObject({ warnings: [], snapshot: "held" });
    expect(await refusal(readRows(saved({ ...files, "t/5.csv": "a,c\n" }, {}, "t")))).toMatch(/5\.csv aren't alike/);
  });

  test.each([
    ["a,b\n1,2\n\n1,2,3\n", {}, /t\.csv, line 4: the row has 3 fields.*delimiter.*skip_rows/],
    ['a,b\n"x\r\ny",2\n1\n', {}, /line 4: the row has 1 field,/],
    ['a,b\n1,"x\n2,y\n', {}, /line 2: a quote opens and never closes/],
    ['a,b\n1,"x"y\n', {}, /line 2: text follows a closing quote/],
    ["a;b,c\nx;1,5\n", {}, /line 1: the fields may be separated by , or by ;.*delimiter=/],
    ["price\n1,5\n2,5\n", {}, /line 2: the header .* looks like a row of values/],
    ["1,x\n2,y\n", {}, /line 1: .*header=false/],
    ["Who,,What\na,b,c\nx,y,z\n", {}, /line 1: .*skip_rows=1/],
    [Buffer.from("a\nZo\xc3\xab\nZo\xeb\n", "latin1"), {}, /line 3: .*isn't UTF-8.*encoding=/],
    ["d\n25/01/2024\n01/02/2024\n", { d: "date" }, /line 3: .*"01\/02\/2024" of d.*date_order=dmy/],
    ["n;x\n1,5;y\n", { n: "double" }, /line 2: .*"1,5" of n.*decimal_separator=,/],
    ["n;x\n1.234;y\n", { n: "decimal" }, /line 2: .*between thousands.*decimal_separator/],
    ["n\n16777217\n", { n: "float" }, /line 2: .*more digits than a float/],
    ["t\n2024-01-31 10:00+02:00\n", { t: "timestamp" }, /line 2: .*time zone.*timestamp_tz/],
    ["n\n1\n", { m: "int" }, /the schema names m/],
    ["", {}, /t\.csv is empty/],
  ])("%j is refused, with the way out", async (content, schema, message) => {
    const options = Object.keys(schema).length > 0 ? { schema } : {};
    expect(await refusal(readRows(saved({ "t.csv": content }, options)))).toMatch(message);
  });

  test("options settle what is ambiguous", async () => {
    const schema = { n: "decimal(10,2)", d: "date", at: "timestamp_tz", ok: "boolean", i: "int" };
    const options = { schema, header: false, skip_rows: 1, date_order: "dmy", decimal_separator: "," };
    const file = saved({ "t.csv": 'junk "\n-1.234,5;01.02.2024;1 Mar 2024 1:30 AM +02:00;TRUE;007\n' }, options);
    expect(await readRows(file)).toEqual([
      { n: "-1234.5", d: "2024-02-01", at: "2024-02-29T23:30:00Z", ok: true, i: 7 },
    ]);
  });

  testEach(["postgres", "mysql", "sqlite"], "takes the types of the table that exists", async (engine) => {
    const to = await database(
      engine,
      "CREATE TABLE t (id int PRIMARY KEY, code varchar(9), price decimal(8,2), day date)",
    );
    const from = saved(
      { "t.csv": "id;code;price;day\n007;007;1,25;01/02/2024\n8;x;n/a;\n" },
      { date_order: "mdy", decimal_separator: "," },
    );
    expect(await refusal(copy(from, to))).toMatch(/t\.csv, line 3: the value "n\/a" of price is not a number/);
    const { tables } = await copy(from, to, { onBadValue: "null", job: { verify: true } });
    expect(tables[0].alteredValues).toMatchObject([{ column: "price", count: 1 }]);
    expect(await to.rows("t")).toEqual([
      ["7", "007", "1.25", "2024-01-02"],
      ["8", "x", null, null],
    ]);
  });

  test("SQL is refused", async () => {
    const file = saved({ "t.csv": CLEAN });
    expect(await refusal(readRows(file, { where: "id = 1" }))).toMatch(/`where` is SQL, which files can't run/);
    expect(await refusal(readRows(file, { query: "SELECT 1" }))).toMatch(/`query` is SQL, which files can't run/);
  });

  const numbered = (from, count) => `n,s\n${Array.from({ length: count }, (_, at) => `${from + at},x\n`).join("")}`;

  test("a file that changes during the read fails it", async () => {
    const file = saved({ "t.csv": numbered(0, 200_000) });
    const records = read({ source: { url: file.url } }, { resolveFrom });
    await records.next();
    appendFileSync(file.path, "1,y\n");
    const rest = async () => {
      for await (const { input } of records) if (input.s !== "x") return;
    };
    expect(await failure(rest())).toMatchObject({ code: "SOURCE_CHANGED" });
  });

  test.each([false, true])("a killed copy goes on, or starts over if a file has changed (%s)", async (changes) => {
    const from = saved({ "t/1.csv": numbered(0, 10), "t/2.csv": numbered(10, 10) }, {}, "t");
    const to = await database("sqlite");
    const kill = { CRASH_NAME: "after-commit", CRASH_NUMBER: "1", CRASH_DELAY: "none" };
    expect((await crashing(["copy", from.url, to.url], kill)).killedAt).toBe("after-commit");
    if (changes) for (const name of ["1.csv", "2.csv"]) appendFileSync(join(from.path, name), "99,y\n");
    const { tables, warnings } = await copy(from, to);
    expect(await to.count("t")).toBe(changes ? 22 : 20);
    expect(tables[0].resumedRows).toBe(changes ? 0 : 10);
    expect(warnings).toEqual(changes ? ["Starting over with t, because its source or its options have changed."] : []);
  });
});

describe("JSON Lines", () => {
  test("values keep their JSON types and all their digits", async () => {
    const first = '"i":9223372036854775807,"f":1.5,"s":"007","b":true,"j":{"n": 1.10},"mixed":1';
    const file = saved({ "t.jsonl": `{${first},"d":0.12345678901234567890123}\n\n{"late":"x","mixed":"1","f":2e3}` });
    expect(await printed(file)).toEqual([
      `{"table":"t","input":{${first},"d":"0.12345678901234567890123","late":null}}`,
      '{"table":"t","input":{"i":null,"f":2000,"s":null,"b":null,"j":null,"mixed":"1","d":null,"late":"x"}}',
    ]);
  });

  test.each([
    ['{"a":1}\n{"a":2},\n', /t\.jsonl, line 2: "," at byte 8/],
    ['{"a":1}\n[{"a":1}]', /line 2: the line starts an array/],
    ['{"a":1,"a":2}', /line 1: the key "a" is there twice/],
    ['{"a":"\\ud800"}', /line 1: .*half a surrogate pair/],
  ])("%s is refused", async (content, message) => {
    expect(await refusal(readRows(saved({ "t.jsonl": content })))).toMatch(message);
  });

  testEach(["postgres", "sqlite"], "a key of mixed values goes into text without quotes", async (engine) => {
    const to = await database(engine, "CREATE TABLE t (zip text)");
    await copy(saved({ "t.jsonl": '{"zip":"007"}\n{"zip":123}' }), to, { job: { verify: true } });
    expect(await to.rows("t")).toEqual([["007"], ["123"]]);
  });

  testEach(ENGINES, "is copied and verified", async (engine) => {
    const from = saved({
      "t.jsonl": '{"id":1,"f":0.1,"b":true,"j":[1],"d":1.00000000000000000001}\n{"id":2,"j":"x"}\n',
    });
    const to = await database(engine);
    await copy(from, to);
    expect((await verify(from, to)).tables).toMatchObject([{ status: "same" }]);
    expect(await to.query("SELECT f, j, d FROM t ORDER BY id")).toEqual([
      ["0.1", "[1]", "1.00000000000000000001"],
      [null, '"x"', null],
    ]);
  });
});

describe("what Tableferry wrote", () => {
  testEach(["postgres", "mariadb"], "reads back with every type and value", async (engine) => {
    const source = await database(engine, TYPE_SETUP[engine]);
    const statements = TYPE_CASES[engine].flatMap(([type, , ...values], at) => [
      `CREATE TABLE t${at} (v ${type} NULL)`,
      ...[...values, "NULL"].map((value) => `INSERT INTO t${at} VALUES (${[value].flat()[0]})`),
    ]);
    await source.query(statements.join(";"));
    const linesOf = async (from) =>
      (await printed(from)).map((line) => line.replace(/^\{"table":"\w+\./, '{"table":"')).sort();
    const expected = await linesOf(source);
    for (const form of ["format=csv&spreadsheet_safe=true", "format=jsonl&compression=zstd"]) {
      const folder = scratchFolder();
      await copy(source, { url: `file:${folder}?${form}` });
      expect(await linesOf({ url: `file:${folder}` })).toEqual(expected);
    }
  });

  test("loses the guards of spreadsheet_safe, and its manifest once it is replaced", async () => {
    const source = await database(
      "sqlite",
      `CREATE TABLE t ("=v" TEXT, n INT); INSERT INTO t VALUES ('=1', -1), ('''+x', NULL), ('''y', 2)`,
    );
    const path = join(scratchFolder(), "out.csv");
    await copy(source, { url: `file:${path}?spreadsheet_safe=true` });
    expect(await readRows({ url: `file:${path}` })).toEqual([
      { "=v": "=1", n: -1n },
      { "=v": "'+x", n: null },
      { "=v": "'y", n: 2n },
    ]);
    expect((await verify({ url: `file:${path}` }, source)).tables).toMatchObject([{ status: "same" }]);
    writeFileSync(path, "a;b\n1;2\n");
    expect(await readRows({ url: `file:${path}` })).toEqual([{ a: "1", b: "2" }]);
  });
});

describe("debezium-json", () => {
  const change = (op, before, after) => ({ before, after, op, source: { table: "t", ts_ms: 1714557620000 } });
  const linesOf = (changes) => changes.map((each) => `${JSON.stringify(each)}\n`).join("");
  const log = (changes, options) => saved({ "t.jsonl": linesOf(changes) }, { format: "debezium-json", ...options });
  const [ALICE, BOB, CY] = [
    { id: 1, name: "Alice" },
    { id: 1, name: "Bob" },
    { id: 2, name: "Cy" },
  ];

  test("gives the records of a log", async () => {
    const changes = [change("r", null, ALICE), { payload: change("u", ALICE, BOB) }, change("d", BOB, null), null];
    expect(await printed(log([...changes, { schema: null, payload: null }, change("t")]))).toEqual([
      '{"table":"t","cdcOperation":"INSERT","input":{"id":1,"name":"Alice"}}',
      '{"table":"t","cdcOperation":"UPDATE_BEFORE","input":{"id":1,"name":"Alice"}}',
      '{"table":"t","cdcOperation":"UPDATE_AFTER","input":{"id":1,"name":"Bob"}}',
      '{"table":"t","cdcOperation":"DELETE","input":{"id":1,"name":"Bob"}}',
      '{"table":"t","cdcOperation":"TRUNCATE"}',
    ]);
    expect(await refusal(printed(log([change("u", null, BOB)])))).toMatch(/line 1: the update has no old row/);
    expect(await refusal(printed(log([null, ALICE])))).toMatch(/line 2: the line has no op/);
    const other = { ...change("c", null, CY), source: { table: "u" } };
    expect(await refusal(printed(log([changes[0], other])))).toMatch(/line 2: the change is to u/);
  });

  const ENCODED = { id: 1, price: "/h4=", day: 19_844, at: 1714557620123456, t: 36020000001, doc: '{"a": 1}' };

  test("decodes what its schema declares", async () => {
    const fields = [
      { field: "id", type: "int32" },
      { field: "price", type: "bytes", name: "org.apache.kafka.connect.data.Decimal", parameters: { scale: "2" } },
      { field: "day", type: "int32", name: "io.debezium.time.Date" },
      { field: "at", type: "int64", name: "io.debezium.time.MicroTimestamp" },
      { field: "t", type: "int64", name: "io.debezium.time.MicroTime" },
      { field: "doc", type: "string", name: "io.debezium.data.Json" },
      { field: "old", type: "int64", name: "io.debezium.time.Timestamp" },
      { field: "n", type: "struct", name: "io.debezium.data.VariableScaleDecimal" },
    ];
    const payload = change("c", null, { ...ENCODED, old: -1, n: { scale: 3, value: "AQ==" } });
    const [line] = await printed(log([{ schema: { fields: [{ field: "after", fields }] }, payload }]));
    expect(JSON.parse(line).input).toEqual({
      ...{ id: 1, price: "-4.82", day: "2024-05-01", at: "2024-05-01T10:00:20.123456", t: "10:00:20.000001" },
      ...{ doc: { a: 1 }, old: "1969-12-31T23:59:59.999", n: "0.001" },
    });
  });

  testOn("postgres")("decodes by the target's types, and asks where they leave doubt", async () => {
    const to = await database(
      "postgres",
      "CREATE TABLE t (id int PRIMARY KEY, price numeric(8,2), day date, at timestamp, t time, doc jsonb)",
    );
    await copy(log([change("c", null, ENCODED)]), to);
    expect(await to.rows("t")).toEqual([
      ["1", "-4.82", "2024-05-01", "2024-05-01 10:00:20.123456", "10:00:20.000001", '{"a": 1}'],
    ]);
    const apply = (row, options) => copy(log([change("c", null, { id: 1, ...row })], options), to, { mode: "append" });
    expect(await refusal(apply({ at: 1714557620123 }))).toMatch(/line 1: .*time_unit=ms/);
    expect(await refusal(apply({ price: "1234" }))).toMatch(/line 1: .*decimal_encoding=string/);
    await apply({ at: 1714557620123, price: "1234" }, { time_unit: "ms", decimal_encoding: "string" });
    expect(await to.query("SELECT price, at FROM t")).toEqual([["1234.00", "2024-05-01 10:00:20.123"]]);
  });

  testEach(
    ["postgres", "mysql", "sqlite"],
    "is applied by the target's key, and goes on when it has grown",
    async (engine) => {
      const to = await database(
        engine,
        "CREATE TABLE t (id int PRIMARY KEY, name varchar(40)); INSERT INTO t VALUES (9, 'old'), (8, 'gone')",
      );
      const moved = change("u", { id: 2, name: null }, { id: 3, name: "__debezium_unavailable_value" });
      const repeated = change("c", null, CY);
      const from = log([
        change("c", null, ALICE),
        repeated,
        repeated,
        change("u", null, BOB),
        moved,
        change("d", { id: 8, name: "" }),
      ]);
      await copy(from, to, { mode: "append" });
      expect(await to.rows("t")).toEqual([
        ["1", "Bob"],
        ["3", "Cy"],
        ["9", "old"],
      ]);

      appendFileSync(from.path, linesOf([change("t"), change("c", null, { ...CY, age: 40 })]));
      await copy(from, to, { mode: "append" });
      expect(await to.rows("t")).toEqual([["2", "Cy", "40"]]);
      writeFileSync(from.path, linesOf(Array(9).fill(repeated)));
      expect(await failure(copy(from, to, { mode: "append" }))).toMatchObject({ code: "POSITION_LOST" });
    },
  );

  test.each(["before-checkpoint", "after-checkpoint"])("is applied exactly once across a kill %s", async (name) => {
    const count = 60_000;
    const inserts = Array.from({ length: count }, (_, id) => ({ op: "c", after: { id } }));
    const [from, to] = [log([...inserts, change("d", { id: 5 })]), await database("sqlite")];
    const kill = { CRASH_NAME: name, CRASH_NUMBER: name === "after-checkpoint" ? "1" : "2", CRASH_DELAY: "none" };
    expect((await crashing(["copy", from.url, to.url], kill)).killedAt).toBe(name);
    expect(await to.count("t")).toSatisfy((rows) => rows > 0 && rows < count - 1);
    expect((await command(["copy", from.url, to.url])).status).toBe(0);
    expect(await to.query("SELECT count(*), count(DISTINCT id) FROM t")).toEqual([[`${count - 1}`, `${count - 1}`]]);
  });
});
