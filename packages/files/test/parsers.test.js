import { withDeclaredTypes } from "@tableferry/changelog/internal";
import { TableferryError } from "@tableferry/sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeChangelog } from "../dist/changelog/describe.js";
import { changesOf, positionAfter } from "../dist/changelog/stream.js";
import { readCsv } from "../dist/csv/read.js";
import { detectLayout } from "../dist/csv/read-layout.js";
import { describeJsonLines, readJsonLines } from "../dist/jsonl/read.js";
import { asUtf8 } from "../dist/source/decode-text.js";

const table = { name: "t" };
const holds = (numRuns, ...property) => fc.assert(fc.asyncProperty(...property), { seed: 20_240_131, numRuns });
const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 8 });

/** The bytes as a file that comes in chunks of these sizes, in turn. */
function reading(bytes, options = {}, cuts = [1 << 16]) {
  function* chunks() {
    for (let at = 0, turn = 0; at < bytes.length; turn++) {
      const end = at + cuts[turn % cuts.length];
      yield bytes.subarray(at, end);
      at = end;
    }
  }
  return {
    file: { label: "t", path: "t" },
    options,
    warn() {},
    text: () => asUtf8(chunks(), options.encoding, () => {}),
  };
}

async function cellsOf(batches) {
  const rows = [];
  for await (const batch of batches)
    for (let row = 0; row < batch.rowCount; row++) rows.push(batch.schema.columns.map((_, at) => batch.text(row, at)));
  return rows;
}

const textColumns = (names) => names.map((name) => ({ name, type: { kind: "text" }, nullable: true }));
async function csv(file, schema) {
  const { names } = await detectLayout(file);
  return cellsOf(readCsv(file, { table, columns: withDeclaredTypes(textColumns(names), schema, "t") }));
}
async function jsonl(file, schema) {
  const columns = withDeclaredTypes(await describeJsonLines([file]), schema, "t");
  return cellsOf(readJsonLines(file, { table, columns }));
}
async function changelog(input, schema) {
  const file = { ...input, options: { ...input.options, format: "debezium-json" } };
  const columns = withDeclaredTypes((await describeChangelog([file])).columns, schema, "t");
  const followed = { table: { id: table, columns }, position: positionAfter(0, 0) };
  const rows = [];
  for await (const events of changesOf([file], followed, columns, "t"))
    rows.push(...(await cellsOf(new Set(events.flatMap(({ batch }) => batch ?? [])))));
  return rows;
}

const text = fc.string({ unit: fc.constantFrom(..."a0 ,;|\t\r\n\"'\\é€😀\0\ufeff"), maxLength: 8 });
const lineEnd = fc.constantFrom("\n", "\r\n", "\r");
const encode = fc.constantFrom(
  (whole) => Buffer.from(whole),
  (whole) => Buffer.from(`\ufeff${whole}`),
  (whole) => Buffer.from(`\ufeff${whole}`, "utf16le"),
  (whole) => Buffer.from(`\ufeff${whole}`, "utf16le").swap16(),
);

test("any rows of CSV read back the same, however they are cut", () =>
  holds(
    600,
    fc
      .integer({ min: 2, max: 4 })
      .chain((width) => fc.array(fc.array(fc.option(text), { minLength: width, maxLength: width }), { minLength: 1 })),
    fc.constantFrom(",", ";", "|", "\t"),
    fc.tuple(lineEnd, fc.boolean(), encode, sizes),
    async (rows, delimiter, [end, ended, bytesOf, cuts]) => {
      const needsQuotes = (value) => value.trim() === "" || /["\r\n]/.test(value) || value.includes(delimiter);
      const field = (value) => (value === null ? "" : needsQuotes(value) ? `"${value.replaceAll('"', '""')}"` : value);
      const lines = [rows[0].map((_, at) => `name${at}`), ...rows].map((row) => row.map(field).join(delimiter));
      const bytes = bytesOf(lines.join(end) + (ended ? end : ""));
      expect(await csv(reading(bytes, { keepEmptyRows: true }, cuts))).toEqual(rows);
    },
  ));

test("any rows with backslashes for escapes read back the same, however they are cut", () =>
  holds(300, fc.array(fc.tuple(text, text), { minLength: 1 }), fc.boolean(), sizes, async (rows, quoted, cuts) => {
    const escaped = (value) => value.replace(quoted ? /["\\]/g : /[,\\\r\n]/g, "\\$&");
    const field = (value) => (quoted ? `"${escaped(value)}"` : `<${escaped(value)}`);
    const bytes = Buffer.from(`a,b\n${rows.map((row) => row.map(field)).join("\n")}`);
    const options = { delimiter: ",", escape: "\\", quote: quoted ? '"' : "" };
    expect(await csv(reading(bytes, options, cuts))).toEqual(
      rows.map((row) => row.map((each) => (quoted ? each : `<${each}`))),
    );
  }));

test("any array of objects reads back the same, however it is cut", () =>
  holds(
    200,
    fc.array(fc.record({ a: text, b: fc.array(fc.jsonValue()) }), { minLength: 1 }),
    lineEnd,
    sizes,
    async (objects, end, cuts) => {
      const bytes = Buffer.from(JSON.stringify(objects, undefined, 1).replaceAll("\n", end));
      const rows = await jsonl(reading(bytes, {}, cuts));
      expect(JSON.stringify(rows.map(([a, b]) => ({ a, b: JSON.parse(b) })))).toBe(JSON.stringify(objects));
    },
  ));

test("any rows of JSON Lines read back the same, however they are cut", () =>
  holds(
    200,
    fc.array(fc.tuple(fc.option(text), fc.bigInt(), fc.array(fc.jsonValue(), { maxLength: 2 })), { minLength: 1 }),
    fc.tuple(lineEnd, encode, sizes),
    async (rows, [end, bytesOf, cuts]) => {
      const lines = rows.map(([a, b, c]) => `{"a":${JSON.stringify(a)}, "b":${b},"c":${JSON.stringify(c)}}`);
      const expected = rows.map(([a, b, c]) => [a, String(b), JSON.stringify(c)]);
      expect(await jsonl(reading(bytesOf(lines.join(end)), {}, cuts))).toEqual(expected);
    },
  ));

/** The sample with some of its bytes replaced. */
const damaged = (sample) =>
  fc
    .array(
      fc.tuple(
        fc.nat(),
        fc.nat(3),
        fc.constantFrom("", "null", "\xff", "\xc3", "\0", "e999", ...'"\\,;:{}[]\r\n -.09u'),
      ),
      { minLength: 1, maxLength: 4 },
    )
    .map((edits) => {
      const edit = (whole, [at, length, piece]) =>
        whole.slice(0, at % whole.length) + piece + whole.slice((at % whole.length) + length);
      return Buffer.from(edits.reduce(edit, sample), "latin1");
    });

async function outcome(work) {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof TableferryError) || error.code === "INTERNAL") throw error;
    expect(error.message).toMatch(/^t, line \d+: |^t is empty|^the schema names/);
    return undefined;
  }
}

const SCHEMA = Object.entries({ n: "decimal", f: "float", at: "timestamp_tz", t: "time" });
const field = (name, type, parameters) => ({ field: name, type: "bytes", name: `io.debezium.${type}`, parameters });
const FIELDS = [
  field("n", "Decimal", { scale: "2" }),
  field("at", "MicroTimestamp"),
  field("d", "Date"),
  field("b", "Bits", { length: "9" }),
  field("v", "VariableScaleDecimal"),
];
const ROW = { n: "AeI=", at: 1714557620123456, d: 19844, b: "AQE=", v: { scale: 1, value: "AQ==" } };
const BARE = { ...ROW, n: 4.82, b: "1" };
const SAMPLES = {
  csv: [
    csv,
    'Title\n\nn,f,at,t,s\n1.5,2e3,2024-01-31 10:00:00+02,1:02 pm,"a,""b"""\r\n-2,,13/01/2024,10:00:00.5,"x\ny"\n',
    SCHEMA,
  ],
  jsonl: [
    jsonl,
    '{"n":1.5,"f":2e3,"at":"2024-01-31T10:00:00Z","t":"10:00","s":{"a":[1,"\\u00e9",null]}}\n{"n":"2","s":true}\n',
    SCHEMA,
  ],
  "debezium-json": [
    changelog,
    `${JSON.stringify({ schema: { fields: [{ field: "after", fields: FIELDS }] }, payload: { op: "c", after: ROW } })}\n${JSON.stringify({ op: "u", before: BARE, after: BARE })}\nnull\n`,
  ],
};

for (const [name, [parse, sample, schema]] of Object.entries(SAMPLES)) {
  test(`damaged ${name} gives rows or an error with its line`, async () => {
    expect(await parse(reading(Buffer.from(sample)), schema)).not.toEqual([]);
    const bytes = fc.oneof({ arbitrary: damaged(sample), weight: 5 }, fc.uint8Array().map(Buffer.from));
    await holds(
      1500,
      bytes,
      sizes,
      async (given, cuts) => void (await outcome(parse(reading(given, {}, cuts), schema))),
    );
  });
}

test("a line is taken exactly if JSON.parse takes it", () =>
  holds(3000, damaged('{"a":[{"b":-1.5e3,"c":[]},{},"\\u00e9\\n\\"",true,null]}'), async (bytes) => {
    const line = bytes.toString("latin1");
    fc.pre(/^\{"a":\[[ -~]*$/.test(line) && !/\]\s*,\s*"a"/.test(line));
    const valid = await Promise.resolve(line)
      .then(JSON.parse)
      .then(Boolean, () => false);
    expect((await outcome(jsonl(reading(bytes)))) !== undefined).toBe(valid);
  }));

test("a quote that never closes is refused at 256 MiB", async () => {
  const file = reading(Buffer.alloc(0));
  file.text = async function* () {
    yield Buffer.from('a,b\n1,2\n3,"open');
    for (const filler = Buffer.alloc(1 << 16, "x"); ; ) yield filler;
  };
  await expect(csv(file)).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
    message: expect.stringContaining("t, line 3"),
  });
});
