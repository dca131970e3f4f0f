// CSV, JSON and Hive's text as other programs write them.
import { describe, expect, test } from "vitest";
import { database, testEach } from "../support/databases.js";
import { command, copy, readRows } from "../support/jobs.js";
import { contents, refusal, saved } from "./saved-files.js";

const csv = (text, options) => saved({ "t.csv": text }, options);
const tsv = (text, options) => saved({ "t.tsv": text }, options);

describe("CSV", () => {
  test("a UTF-8 line is refused however far it is below one in Windows-1252", async () => {
    const lines = (last) => Buffer.from(`name\ncaf\xe9 \x80\n${"plain\n".repeat(40_000)}${last}\n`, "latin1");
    expect(await refusal(readRows(csv(lines("Zo\xc3\xab"))))).toMatch(/line 40003: the line is UTF-8.*encoding=/);
    const rows = await readRows(csv(lines("Zo\xeb \x9c")));
    expect([rows[0], rows.at(-1)]).toEqual([{ name: "café €" }, { name: "Zoë œ" }]);
    expect(await readRows(csv(Buffer.from("a\n\x80", "latin1"), { encoding: "cp1252" }))).toEqual([{ a: "€" }]);
  });

  test.each(["# one\n# two, three, four\nid,name\nx,Ann\n", "# exported 2024-01-31, by shop\nid;name\nx;Ann\n"])(
    "the comment in %j is skipped, with a warning",
    async (text) => {
      const { tables, warnings } = await contents(csv(text));
      expect(tables.t).toEqual([{ id: "x", name: "Ann" }]);
      expect(warnings).toMatch(/what is above it is skipped.*skip_rows/);
    },
  );

  test("a header may start with #, and gets a warning if the next line could be one too", async () => {
    expect(await contents(csv("# id,name\n1,Ann\n"))).toEqual({
      tables: { t: [{ "# id": "1", name: "Ann" }] },
      warnings: "",
    });
    const { tables, warnings } = await contents(csv("#from,to\nOslo,Rome\nRome,Bern\n"));
    expect(tables.t).toHaveLength(2);
    expect(warnings).toMatch(/line 1 starts with #.*skip_rows=1/);
  });

  test("a # line as wide as the rows is the header, unless skip_rows says otherwise", async () => {
    expect(await readRows(csv("# date, city\n2024-01-01,Oslo\n2024-01-02,Bergen\n"))).toHaveLength(2);
    const noted = "# exported 2024-01-31, by shop\nid,name\nx,Ann\n";
    expect((await contents(csv(noted))).warnings).toMatch(/line 1 starts with #.*skip_rows=1/);
    expect(await readRows(csv(noted, { skip_rows: 1 }))).toEqual([{ id: "x", name: "Ann" }]);
  });

  test("rows of units and of totals are read, with a warning", async () => {
    const { tables, warnings } = await contents(csv("what,weight\n,kg\na,1\nb,2\nTotal,3\n\n"));
    expect(tables.t).toHaveLength(4);
    expect(warnings).toMatch(/line 2 looks like a row of units.*\n.*line 5 looks like a row of totals/);
    expect((await contents(csv("what,weight\nTotal,1\nShell,2\n"))).warnings).toBe("");
  });

  test("names are made up for columns that have none of their own", async () => {
    const { tables, warnings } = await contents(csv('"",a,a,a_2,column_1\n1,2,3,4,5\n'));
    expect(tables.t).toEqual([{ column_1_2: "1", a: "2", a_3: "3", a_2: "4", column_1: "5" }]);
    expect(warnings).toMatch(/column 1 has no name.*column 3 repeats the name "a", and is read as a_3/);
    expect(await readRows(csv(",a\n0,x\n"))).toEqual([{ column_1: "0", a: "x" }]);
  });

  test("a database's dump gets warnings until its options are given", async () => {
    const dump = 'a\tb\n\\N\t\n"x" y\\tz\\n\t\\\\N\\\n\n\\\\N\t1\n';
    const plain = await contents(tsv(dump.slice(0, 8)));
    expect(plain.tables.t).toEqual([{ a: "\\N", b: null }]);
    expect(plain.warnings).toContain("line 2: a holds \\N, which is read as text. If it means NULL, add ?null=\\N");
    expect((await contents(tsv("a\nx\\ty\n", { null: "\\N" }))).warnings).toContain("quote=none&escape=\\");
    expect(await contents(tsv(dump, { null: "\\N", quote: "none", escape: "\\" }))).toEqual({
      tables: {
        t: [
          { a: null, b: "" },
          { a: '"x" y\tz\n', b: "\\N\n" },
          { a: "\\N", b: "1" },
        ],
      },
      warnings: "",
    });
  });

  test.each([
    [tsv, 'a\tb\n"Weird Al" Yankovic\t1\n', { quote: "none" }, '"Weird Al" Yankovic'],
    [csv, 'a,b\n"say \\"hi\\" in C:\\new\\\\",1\n', { escape: "\\" }, 'say "hi" in C:\\new\\'],
  ])("quotes that RFC 4180 forbids name their option (%#)", async (file, text, options, a) => {
    expect(await refusal(readRows(file(text)))).toMatch(/line 2: .*\?escape=\\.*\?quote=none/);
    expect(await readRows(file(text, options))).toEqual([{ a, b: "1" }]);
  });

  test("another quote, and several spellings of NULL", async () => {
    const options = { quote: "'", null: '["NA",""]' };
    expect(await readRows(csv("a,b,c,d\n'x,''y',NA,,'NA'\n", options))).toEqual([
      { a: "x,'y", b: null, c: null, d: "NA" },
    ]);
  });

  testEach(["postgres", "mysql", "sqlite"], "NA in a declared column is NULL, or a bad value", async (engine) => {
    const text = "id,n,day,u\n1,NA,NA,\n2,5,2024-01-31,\n";
    const schema = { id: "int", n: "int", day: "date", u: "uuid" };
    const rows = [
      ["1", null, null, null],
      ["2", "5", "2024-01-31", null],
    ];
    const to = await database(engine);
    expect(await refusal(copy(csv(text, { schema }), to))).toMatch(/line 2: the value "NA" of n .*the option null/);
    await copy(csv(text, { schema, null: "NA" }), to, { into: "a" });
    expect(await to.rows("a")).toEqual(rows);
    const { tables } = await copy(csv(text, { schema }), to, { into: "b", onBadValue: "null", job: { verify: true } });
    expect(tables[0].alteredValues.map(({ column }) => column)).toEqual(["n", "day"]);
    expect(await to.rows("b")).toEqual(rows);
  });

  test("a bad value is never written into a target's text", async () => {
    const to = await database("sqlite", "CREATE TABLE t (n text)");
    const from = csv("n\nNA\n", { schema: { n: "int" } });
    expect(await refusal(copy(from, to, { onBadValue: "null" }))).toMatch(/"NA" of n is not a number/);
  });

  test("a year of two digits asks for its century", async () => {
    const text = "d\n1/21/77\n3-Feb-49\n";
    const schema = { d: "date" };
    expect(await refusal(readRows(csv(text, { schema })))).toMatch(/line 2: .*two digits.*century_start=1950/);
    expect(await readRows(csv(text, { schema, century_start: 1950 }))).toEqual([
      { d: "1977-01-21" },
      { d: "2049-02-03" },
    ]);
    const unclear = (options) => readRows(csv("d\n24-01-31\n", { schema, century_start: 2000, ...options }));
    expect(await refusal(unclear())).toMatch(/its day or its year first/);
    expect(await unclear({ date_order: "ymd" })).toEqual([{ d: "2024-01-31" }]);
  });

  test("infer_types looks at every row, and leaves codes as text", async () => {
    const columns = {
      n: ["bigint", "1", "-9007199254740993"],
      zip: ["text", "12345", "007"],
      phone: ["text", "1", "+47"],
      code: ["text", "1", "12e3"],
      price: ["numeric", "1", "0.10"],
      huge: ["numeric", "1", "99999999999999999999"],
      tiny: ["double precision", "0.5", "1e-07"],
      ok: ["boolean", "true", ""],
      day: ["date", "2024-01-31", "2024-02-29"],
      never: ["text", "2024-01-31", "2023-02-29"],
      unclear: ["text", "", "01/02/2024"],
      at: ["timestamp without time zone", "2024-01-31", "2024-01-31 10:00:00.5"],
      utc: ["timestamp with time zone", "2024-01-31T10:00:00Z", ""],
      none: ["text", "", ""],
    };
    const line = (at) => `${Object.values(columns).map((column) => column[at])}\n`;
    const from = csv(`${Object.keys(columns)}\n${line(1).repeat(20_000)}${line(2)}`, { infer_types: true });
    const to = await database("postgres");
    const { warnings } = await copy(from, to, { job: { verify: true } });
    const types =
      "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0";
    expect((await to.query(`${types} ORDER BY attnum`)).flat()).toEqual(Object.values(columns).map(([type]) => type));
    expect(await to.query("SELECT n, zip, price, huge, at FROM t WHERE n < 0")).toEqual([
      ["-9007199254740993", "007", "0.10", "99999999999999999999", "2024-01-31 10:00:00.5"],
    ]);
    expect(warnings.join("\n")).toMatch(/unclear stays text.*date_order.*\nThe column zip is text.*"12345" and "007"/);
  });

  test("a path without a scheme gets the URL that works", async () => {
    expect((await command(["read", "orders.csv"])).stderr).toContain("Write it as file:orders.csv");
  });
});

describe("JSON", () => {
  const OBJECTS = [
    { id: 1, s: 'a "}\\', j: { k: [1] } },
    { id: 2, s: null, j: null },
  ];

  test.each([
    ["t.json", JSON.stringify(OBJECTS)],
    ["t.json", JSON.stringify(OBJECTS, undefined, 2).replaceAll("\n", "\r\n")],
    ["t.json", OBJECTS.map((object) => JSON.stringify(object, undefined, 1)).join("\n")],
    ["t.jsonl", `\n${JSON.stringify(OBJECTS)}`],
  ])("%s gives a row for each object (%#)", async (name, text) => {
    const rows = await readRows(saved({ [name]: text }));
    expect(rows.map(({ id, s, j }) => ({ id: Number(id), s, j: JSON.parse(j) }))).toEqual(OBJECTS);
  });

  test.each([
    ['[\n{"a":1},\n{"a":\n x}]', /line 4: "x}" at byte 2/],
    ['[{"a":1},\n2]', /line 2: "2]" is where an object should start/],
    ['[{"a":1},\n{"a":2}', /line 2: the array never closes/],
    ['[{"a":1},\n{"a":2\n', /line 2: an object opens and never closes/],
  ])("%j is refused with its line", async (text, message) => {
    expect(await refusal(readRows(saved({ "t.json": text })))).toMatch(message);
  });

  test("an object around the rows gets a warning", async () => {
    expect((await contents(saved({ "t.json": '{"data":[{"a":1}]}' }))).warnings).toMatch(/one row.*its key data/);
  });

  test("Python's NaN is a float among numbers, and NULL among strings", async () => {
    const text = '{"f":NaN,"s":"NaN","j":[NaN,"NaN"]}\n{"f":-Infinity,"s":NaN,"j":{}}\n{"f":1}\n';
    const { tables, warnings } = await contents(saved({ "t.jsonl": text }));
    expect(tables.t).toEqual([
      { f: Number.NaN, s: "NaN", j: '["NaN","NaN"]' },
      { f: -Infinity, s: null, j: "{}" },
      { f: 1, s: null, j: null },
    ]);
    expect(warnings).toMatch(/j has NaN.*\n.*s holds NaN/);
  });
});

describe("Hive's text", () => {
  const text = (content, options) => saved({ "t.txt": content }, { format: "text", ...options });

  test.each([
    ['1|"a"\n', '"a"', /line 1 has a field in quotes.*as csv/],
    ["1| a\n", " a", /spaces after its delimiters.*as csv/],
    ['1|"a" b\n', '"a" b', /^$/],
  ])("keeps %j as it is, with a warning if it looks like CSV", async (content, s, warning) => {
    const { tables, warnings } = await contents(text(content, { delimiter: "|", schema: { n: "int", s: "string" } }));
    expect(tables.t).toEqual([{ n: 1, s }]);
    expect(warnings).toMatch(warning);
  });

  test("has no quotes, and a separator for each level of nesting", async () => {
    const schema = {
      s: "string",
      raw: "bytes",
      list: "array<int>",
      map: "map<int, decimal(5, 2)>",
      row: '{"a b":array<string>,"m":map<string,date>,"ok":boolean}',
    };
    const line = '"a", b\x01abcd\x011\x02\x023\x011\x031.50\x022\x01x\x03y\x02k\x042024-01-31\x02true\n';
    expect(await readRows(text(`${line}\x01\x01\x01\x01\n`, { schema }))).toEqual([
      {
        s: '"a", b',
        raw: Buffer.from("abcd"),
        list: "[1,null,3]",
        map: '{"1":"1.50","2":null}',
        row: '{"a b":["x","y"],"m":{"k":"2024-01-31"},"ok":true}',
      },
      { s: null, raw: null, list: null, map: null, row: null },
    ]);
    expect(await refusal(readRows(text(line.replace("\x02true", ""), { schema })))).toMatch(
      /line 1: .* of row doesn't have 3/,
    );
    expect(await refusal(readRows(text("a,b\n", { schema })))).toMatch(/line 1: the row has 1 fields.*delimiter/);
  });

  test("without a schema, a line is one value", async () => {
    expect(await readRows(text('a,"b\x01c\n'))).toEqual([{ content: 'a,"b\x01c' }]);
  });
});
