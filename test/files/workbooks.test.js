import { expect, test } from "vitest";
import { database, testEach } from "../support/databases.js";
import { copy, readRows } from "../support/jobs.js";
import { contents, refusal, saved, zip } from "./saved-files.js";

/** The styles after the default one, by their index. */
const STYLES = { date: 1, timestamp: 2, time: 3, duration: 4, zip: 5, money: 6 };
const FORMATS = `<styleSheet><numFmts>
  <numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd hh:mm"/><numFmt numFmtId="165" formatCode="00000"/>
  <numFmt numFmtId="166" formatCode="[Red]0.00 &quot;days&quot;"/></numFmts>
  <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
  <cellXfs>${[0, 14, 164, 21, 46, 165, 166].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`;

const styled = (style, value) => ({ xml: `s="${STYLES[style]}"><v>${value}</v>` });
const stored = (value, type = "n") => ({ xml: `t="${type}"><v>${value}</v>` });

function sheetXml(rows, after = "") {
  const cell = (value, column, row) => {
    if (value === null) return "";
    const xml = value.xml ?? (typeof value === "string" ? `t="inlineStr"><is><t>${value}</t></is>` : stored(value).xml);
    return `<c r="${"ABCDEFGHIJKL"[column]}${row + 1}" ${xml}</c>`;
  };
  const lines = rows.map(
    (cells, row) => `<row r="${row + 1}">${cells.map((each, at) => cell(each, at, row)).join("")}</row>`,
  );
  return `<?xml version="1.0"?>\n<worksheet><sheetData>${lines.join("\n")}</sheetData>${after}</worksheet>`;
}

function workbookParts(sheets, { strings = [], properties = "" } = {}) {
  const relations = (targets) =>
    `<Relationships>${targets.map(([type, path], at) => `<Relationship Id="r${at}" Type="x/${type}" Target="${path}"/>`).join("")}</Relationships>`;
  const names = Object.keys(sheets);
  const parts = Object.values(sheets).map((rows, at) => [`xl/s${at}.xml`, Array.isArray(rows) ? sheetXml(rows) : rows]);
  const listed = names.map((name, at) => `<x:sheet name="${name}" r:id="r${at}"/>`).join("");
  return {
    "_rels/.rels": relations([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<x:workbook><x:workbookPr ${properties}/><x:sheets>${listed}</x:sheets></x:workbook>`,
    "xl/_rels/workbook.xml.rels": relations([
      ...names.map((_, at) => ["worksheet", `/xl/s${at}.xml`]),
      ["styles", "styles.xml"],
      ["sharedStrings", "strings.xml"],
    ]),
    "xl/styles.xml": FORMATS,
    "xl/strings.xml": `<sst>${strings.map((xml) => `<si>${xml}</si>`).join("")}</sst>`,
    ...Object.fromEntries(parts),
  };
}

const workbook = (sheets, more) => zip(workbookParts(sheets, more));
const oneSheet = (rows, options, more) => saved({ "b.xlsx": workbook({ t: rows }, more) }, options);
const column = async (cells, more) =>
  (await readRows(oneSheet([["v"], ...cells.map((cell) => [cell])], {}, more))).map(({ v }) => v);

test("each sheet that has a value is a table", async () => {
  const files = { "b.xlsx": workbook({ "R&amp;D": [["a"], [1]], Blank: [], Two: [["b"], ["x"]] }) };
  const { tables, warnings } = await contents(saved(files));
  expect(tables).toEqual({ "R&D": [{ a: 1n }], Two: [{ b: "x" }] });
  expect(warnings).toMatch(/the sheet Blank is empty/);
  for (const sheet of ["two", "[3]"]) expect(await readRows(saved(files, { sheet }))).toEqual([{ b: "x" }]);
  expect(await refusal(readRows(saved(files, { sheet: "Twp" })))).toMatch(/has no sheet Twp.*Two/);
});

test("a folder of workbooks with one sheet each is one table", async () => {
  const files = {
    "t/1.xlsx": workbook({ Jan: [["a"], [1]] }),
    "t/2.xlsx": workbook({ Feb: [["a"], [2.5]] }),
    "t/~$1.xlsx": "",
  };
  expect((await contents(saved(files, {}, "t"))).tables).toEqual({ t: [{ a: 1 }, { a: 2.5 }] });
});

test.each([
  ["floats", [stored("0.10000000000000001"), stored("1E-7"), styled("money", 2)], [0.1, 1e-7, 2]],
  ["long integers", [stored("9007199254740993")], [9007199254740993n]],
  ["booleans", [stored(1, "b"), stored(0, "b")], [true, false]],
  [
    "dates",
    [1, 59, 61, 45_322].map((day) => styled("date", day)),
    ["1900-01-01", "1900-02-28", "1900-03-01", "2024-01-31"],
  ],
  ["times that a date's format hides", [styled("date", 45_322.5)], ["2024-01-31T12:00:00"]],
  [
    "timestamps",
    [styled("timestamp", "45322.573726851849"), stored("2024-01-31", "d")],
    ["2024-01-31T13:46:10", "2024-01-31T00:00:00"],
  ],
  ["times", [styled("time", "0.5000057870370370")], ["12:00:00.5"]],
  ["durations", [styled("duration", 1.25)], ["30:00:00"]],
  ["padded codes", [styled("zip", 501)], ["00501"]],
  ["numbers among text", [1.5, "007", styled("date", 45_322)], ["1.5", "007", "2024-01-31"]],
  ["results of formulas", [{ xml: 't="str"><f>A1</f><v>x</v>' }, { xml: "><f>1+1</f><v>2</v>" }], ["x", "2"]],
])("%s keep their values", async (_, cells, values) => {
  expect(await column(cells)).toEqual(values);
});

test("days may count from 1904", async () => {
  expect(await column([styled("date", 43_860)], { properties: 'date1904="1"' })).toEqual(["2024-01-31"]);
});

test("shared strings have their runs joined and their escapes undone", async () => {
  const strings = [
    "<r><t>a </t></r>\n<r><rPr><b/></rPr><t>&lt;&#128512;</t></r><rPh><t>hint</t></rPh>",
    '<t xml:space="preserve"> </t>',
    "<t>x_x000D_\r\n_x005F_x000D_</t>",
  ];
  const rows = [["n", "v"], ...strings.map((_, at) => [at, stored(at, "s")])];
  expect((await readRows(oneSheet(rows, {}, { strings }))).map(({ v }) => v)).toEqual(["a <😀", " ", "x\r\n_x000D_"]);
});

test("a table may lie below a title and to the right, with gaps", async () => {
  const rows = [["Report"], [], [null, null, "a", "b"], [null, null, 1, null], [], [null, null, null, "x"]];
  const { tables, warnings } = await contents(oneSheet(rows));
  expect(tables.t).toEqual([
    { a: 1n, b: null },
    { a: null, b: "x" },
  ]);
  expect(warnings).toMatch(/sheet t: the header is taken to be on row 3/);
  expect(warnings).toMatch(/the empty row on row 5 is skipped.*keep_empty_rows/);
  expect(await readRows(oneSheet(rows, { keep_empty_rows: true }))).toHaveLength(3);
});

test("errors and merged cells get a warning", async () => {
  const sheet = sheetXml(
    [
      ["a", "b"],
      [1, stored("#N/A", "e")],
      [null, 2],
    ],
    '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>',
  );
  const { tables, warnings } = await contents(oneSheet(sheet));
  expect(tables.t.map(({ b }) => b)).toEqual(["#N/A", "2"]);
  expect(warnings).toMatch(/B2 holds the error #N\/A.*null=#N\/A.*\n.*A2:A3 is merged.*\n.*b is text.*"#N\/A" and "2"/);
  expect((await readRows(oneSheet(sheet, { null: "#N/A" }))).map(({ b }) => b)).toEqual([null, 2n]);
});

test.each([
  [
    "a formula without a result",
    workbook({ t: [["a"], [{ xml: "><f>1+1</f><v></v>" }]] }),
    /row 2: the formula in A2 has no/,
  ],
  [
    "a stray cell",
    workbook({ t: [["a"], ...Array(300).fill([1]), [1, null, 2]] }),
    /row 302: the cell C302 is outside/,
  ],
  ["a sheet that is cut short", workbook({ t: sheetXml([["a"], [1]]).slice(0, -30) }), /can't be read as a workbook/],
  ["an old or locked workbook", Buffer.from("d0cf11e0a1b11ae1", "hex"), /password.*\.xls/],
  ["a zip of something else", zip({ "a.txt": "" }), /no list of sheets/],
  ["a workbook that unpacks to too much", zip(workbookParts({ t: [] }), 50 << 20), /over 100 times its size/],
])("%s is refused", async (_, bytes, message) => {
  expect(await refusal(readRows(saved({ "b.xlsx": bytes })))).toMatch(message);
});

testEach(["postgres", "mysql", "sqlite"], "a sheet is copied and verified", async (engine) => {
  const rows = [
    ["id", "price", "day", "note"],
    [1, 1.25, styled("date", 45_322), "x"],
    [2, "2,5", "01.02.2024", 7],
  ];
  const to = await database(
    engine,
    "CREATE TABLE t (id int PRIMARY KEY, price decimal(6,2), day date, note varchar(9))",
  );
  await copy(oneSheet(rows, { decimal_separator: ",", date_order: "dmy" }), to, { job: { verify: true } });
  expect((await to.rows("t")).map(([id, price, ...rest]) => [id, Number(price), ...rest])).toEqual([
    ["1", 1.25, "2024-01-31", "x"],
    ["2", 2.5, "2024-02-01", "7"],
  ]);
});
