// Each faster way of moving a value must give what the plain way gives.

import { hash } from "node:crypto";
import { EventEmitter } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BatchBuilder } from "@tableferry/sdk";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { BinaryEncoder } from "../../dialects/postgres/dist/copy/binary-encoder.js";
import { CopyOut } from "../../dialects/postgres/dist/copy/copy-out.js";
import { findByteByByte, findCells } from "../../dialects/postgres/dist/copy/find-cells.js";
import { readingWasm } from "../../dialects/postgres/dist/copy/wasm.js";
import { database, scratchFolder, testEach, testOn } from "../support/databases.js";
import { command, copy, dialectOf } from "../support/jobs.js";

const digits = (min, max) => fc.stringMatching(new RegExp(`^[0-9]{${min},${max}}$`), { size: "max" });
const whole = (bits) =>
  fc
    .oneof(
      fc.bigInt({ min: -(2n ** (bits - 1n)), max: 2n ** (bits - 1n) - 1n }),
      fc.bigInt({ min: -9999n, max: 9999n }),
    )
    .map(String);
const moment = fc
  .integer({ min: -62135596800, max: 253402300799 })
  .map((seconds) => new Date(seconds * 1000).toISOString());
const withFraction = (head) =>
  fc.tuple(head, digits(0, 6)).map(([text, fraction]) => text + (fraction && `.${fraction}`));
const stamp = withFraction(moment.map((text) => text.slice(0, 19).replace("T", " ")));
const decimal = (before, after) =>
  fc
    .tuple(fc.constantFrom("", "-"), digits(1, before), digits(0, after))
    .map(([sign, a, b]) => `${sign}${a}${b && `.${b}`}`);
const text = fc
  .oneof(
    fc.string({ unit: "binary", maxLength: 200, size: "max" }),
    fc.string({ unit: fc.constantFrom(..."\\\t\n\r\b\f\vN.a \"'") }),
  )
  .map((each) => each.replaceAll("\0", ""));
const finite = { noNaN: true, noDefaultInfinity: true };

/** Canonical values for every type that has a binary form. */
const VALUES = {
  smallint: whole(16n),
  integer: whole(32n),
  bigint: whole(64n),
  numeric: decimal(30, 30),
  "numeric(12,4)": decimal(8, 4),
  real: fc
    .float({ min: Math.fround(-1e38), max: Math.fround(1e38), ...finite })
    .filter((value) => Math.abs(value) > 1e-37)
    .map((value) => value.toPrecision(9)),
  "double precision": fc.double(finite).map(String),
  date: moment.map((each) => each.slice(0, 10)),
  timestamp: stamp,
  timestamptz: stamp,
  time: withFraction(moment.map((each) => each.slice(11, 19))),
  boolean: fc.constantFrom("0", "1"),
  uuid: fc.uuid(),
  text,
  "varchar(300)": text,
  "char(5)": fc.string({ maxLength: 5 }),
  json: text.map((each) => JSON.stringify({ a: [each, 1.5] })),
  jsonb: text.map((each) => JSON.stringify({ b: 1, a: each })),
  bytea: fc.uint8Array({ maxLength: 300, size: "max" }),
  mood: fc.constantFrom("sad", "größe"),
};
const TYPES = Object.keys(VALUES);
const COLUMNS = `n int PRIMARY KEY, ${TYPES.map((type, at) => `c${at} ${type}`)}`;
const MOOD = "CREATE TYPE mood AS ENUM ('sad', 'größe')";
const ALL = `n, ${TYPES.map((_, at) => `c${at}`)}`;
const randomRows = () =>
  fc
    .sample(fc.tuple(...Object.values(VALUES).map((value) => fc.option(value, { freq: 20 }))), {
      seed: 1,
      numRuns: 1500,
    })
    .map((row, n) => [String(n), ...row]);

/** Writes each list of rows as a batch. Gives which of them had a binary form. */
async function load(db, table, ...batches) {
  const sink = await dialectOf("postgres").openSink(
    { url: db.url },
    { signal: new AbortController().signal, warn() {} },
  );
  onTestFinished(() => sink.close());
  const [{ id, columns }] = await sink.ddl.describeTables([{ database: db.name, schema: "public", name: table }]);
  const [transaction, schema] = [await sink.begin({ checkReferences: true }), { table: id, columns }];
  const binary = [];
  for (const rows of batches) {
    const builder = new BatchBuilder(schema);
    for (const row of rows) {
      for (const at of columns.keys()) builder.add(row[at] ?? null);
      builder.endRow();
    }
    const batch = builder.take();
    binary.push(BinaryEncoder.for(columns)?.encode(batch) !== undefined);
    await transaction.write(batch);
  }
  await transaction.commit();
  return binary;
}

testOn("postgres")("binary COPY gives the values that text gives, in and between servers", async () => {
  // An interval has no binary form here, and so keeps its table to text.
  const source = await database(
    "postgres",
    `${MOOD}; CREATE TABLE fast (${COLUMNS}); CREATE TABLE plain (${COLUMNS}, slow interval)`,
  );
  const rows = randomRows();
  expect([await load(source, "fast", rows), await load(source, "plain", rows)]).toEqual([[true], [false]]);
  const expected = await source.query(`SELECT ${ALL} FROM plain ORDER BY n`);
  expect(expected).toHaveLength(1500);
  expect(await source.rows("fast")).toEqual(expected);
  const target = await database("postgres");
  await copy(source, target);
  for (const table of ["fast", "plain"])
    expect(await target.query(`SELECT ${ALL} FROM ${table} ORDER BY n`)).toEqual(expected);
});

testOn("postgres")("a value with no quick binary form goes as text, among others that don't", async () => {
  const odd = [
    ["date", "0001-01-01 BC"],
    ["date", "12345-01-01"],
    ["timestamp", "infinity"],
    ["time", "24:00:00"],
    ["numeric", "NaN"],
    ["real", "1.000000059604644775390625000001"],
    ["real", "1e-45"],
    ["double precision", "-Infinity"],
  ];
  const db = await database("postgres", odd.map(([type], at) => `CREATE TABLE t${at} (n int, v ${type})`).join(";"));
  for (const [at, [type, value]] of odd.entries()) {
    expect(await load(db, `t${at}`, [["1"]], [["2", value]], [["3"]])).toEqual([true, false, true]);
    expect(await db.query(`SELECT n, v = '${value}'::${type} FROM t${at} ORDER BY n`)).toEqual([
      ["1", null],
      ["2", "t"],
      ["3", null],
    ]);
  }
  for (const [at, value] of [
    [0, "2023-02-29"],
    [0, "1900-02-29"],
    [0, "2023-00-10"],
    [0, "2023-13-01"],
    [0, "2023-04-31"],
    [0, "2023-01-0:"],
    [0, "0000-01-01"],
    [2, "2023-01-01 12:60:00"],
    [2, "2023-01-01 12:00:00.1:"],
    [3, "25:00:00"],
    [3, "12:00:61"],
    [4, "1x"],
    [5, "1e39"],
  ])
    await expect(load(db, `t${at}`, [["4", value]])).rejects.toMatchObject({ code: "BAD_VALUE" });
});

/** The bytes of a one-row batch with these columns' types, or undefined if it must go as text. */
function encoded(types, cells) {
  const columns = types.map((nativeType) => ({ name: "v", nativeType, type: { kind: "other" } }));
  const builder = new BatchBuilder({ columns });
  for (const cell of cells) builder.add(cell);
  builder.endRow();
  const pieces = BinaryEncoder.for(columns).encode(builder.take());
  return pieces && Buffer.concat(pieces);
}

test.each([
  ["smallint", 16n],
  ["integer", 32n],
  ["bigint", 64n],
])("a %s is written up to its limits, and nothing else is", (type, bits) => {
  const limit = 2n ** (bits - 1n);
  for (const value of [-limit, -1n, 0n, limit - 1n]) {
    const hex = encoded([type], [String(value)]).toString("hex", 6);
    expect(BigInt.asIntN(Number(bits), BigInt(`0x${hex}`))).toBe(value);
  }
  const others = [-limit - 1n, limit, 2n ** 64n + 1n, 10n ** 19n - 1n, "", "-", "1.0", "+1", "1:"].map(String);
  expect(others.filter((value) => encoded([type], [value]))).toEqual([]);
});

test.each([
  ["uuid", ["0000000g-0000-0000-0000-000000000000", "000000000-000-0000-0000-000000000000", "0".repeat(32)]],
  ["boolean", ["", "2", "t", "10"]],
  ["time without time zone", ["", "1:00:00", "01:00:00.", "01:00:00,5", "01:00:00.1234567", "01-00-00", "0a:00:00"]],
  ["timestamp without time zone", ["2020-01-01T00:00:00", "2020-01-01 ", "2020/01/01", "20x0-01-01", "x020-01-01"]],
  ["numeric", ["", "-", ".5", "1.2.3", "1e5", "9".repeat(1001), "9".repeat(70_000)]],
])("text that isn't a plain %s is left to the server", (type, values) => {
  expect(values.filter((value) => encoded([type], [value]))).toEqual([]);
});

testOn("postgres")("long values arrive among short ones, in batches of any size", async () => {
  const db = await database("postgres", "CREATE TABLE t (n int, a text, b jsonb, c bytea, d numeric)");
  const row = (size, n) => [String(n), "a".repeat(size), `"${"b".repeat(size)}"`, Buffer.alloc(size, 99), "1.5"];
  const sizes = [[1, 65_534, 65_535, 65_536, 65_537, 2], [3, 3 << 20, 129, 65_536], [4, 6 << 20, 5], [6]];
  let count = 0;
  const batches = sizes.map((list) => list.map((size) => row(size, count++)));
  expect(await load(db, "t", ...batches)).toEqual([true, true, true, true]);
  const same = `a = repeat('a', length(a)) AND b = to_jsonb(repeat('b', length(a)))
    AND c = repeat('c', length(a))::bytea AND d = 1.5`;
  expect(await db.query(`SELECT length(a), ${same} FROM t ORDER BY n`)).toEqual(
    sizes.flat().map((size) => [String(size), "t"]),
  );
});

test("columns that share their bytes go as text once they outgrow the encoder's memory", () => {
  const encode = (width) => {
    const columns = Array.from({ length: width }, () => ({ name: "v", nativeType: "text", type: { kind: "text" } }));
    const builder = new BatchBuilder({ columns });
    builder.add("x".repeat(60_000));
    for (let column = 1; column < width; column++) builder.mark(0, 60_000);
    builder.endRow();
    return BinaryEncoder.for(columns).encode(builder.take())?.[0].length;
  };
  expect([encode(100), encode(1000)]).toEqual([2 + 100 * 60_004, undefined]);
});

testOn("postgres")("a copy needs no WebAssembly", async () => {
  const from = await database("sqlite", "CREATE TABLE t (n int, d date); INSERT INTO t VALUES (7, '2020-02-29')");
  const to = await database("postgres");
  const { status } = await command(["copy", from.url, to.url], { env: { NODE_OPTIONS: "--jitless" } });
  expect([status, await to.rows("t")]).toEqual([0, [["7", "2020-02-29"]]]);
});

testOn("postgres")("PostgreSQL's rows give the same files with and without WebAssembly", async () => {
  const from = await database("postgres", "CREATE TABLE t (n int, v text); CREATE TABLE odd (v text, b bool, x bytea)");
  const values = fc.sample(fc.option(text), { seed: 3, numRuns: 2000 });
  // The last is too long for the WebAssembly's memory.
  await load(
    from,
    "t",
    [...values, "a\t\\b".repeat(1_500_000)].map((value, n) => [String(n), value]),
  );
  await from.query("INSERT INTO odd SELECT v, nullif(n % 3, 0) = 1, convert_to(v, 'UTF8') FROM t WHERE n < 2000");
  async function written(format, NODE_OPTIONS) {
    const folder = scratchFolder();
    const { status, stderr } = await command(["copy", from.url, `file:${folder}/?format=${format}`], {
      env: { NODE_OPTIONS },
    });
    expect(status, stderr).toBe(0);
    const parts = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(`.${format}`));
    expect(parts).toHaveLength(2);
    return parts.sort().map((name) => hash("sha256", readFileSync(join(folder, name))));
  }
  for (const format of ["csv", "jsonl"]) expect(await written(format, "")).toEqual(await written(format, "--jitless"));
});

testEach(["mariadb"], "PostgreSQL's text goes into LOAD DATA as it came, with the same values", async (engine) => {
  const source = await database(
    "postgres",
    "CREATE TABLE t (n int PRIMARY KEY, v text); CREATE TABLE tame (n int PRIMARY KEY, v text)",
  );
  const rows = fc.sample(fc.option(text), { seed: 2, numRuns: 1000 }).map((value, n) => [String(n), value]);
  const tame = rows.map(([n, value]) => [n, value?.replace(/[\f\v]/g, "") ?? null]);
  await load(source, "t", rows);
  await load(source, "tame", tame);
  const target = await database(engine);
  await copy(source, target);
  expect([await target.rows("t"), await target.rows("tame")]).toEqual([rows, tame]);
});

testOn("postgres")("a column whose type changes after planning fails, and isn't misread", async () => {
  const [source, target] = [
    await database("postgres", "CREATE TABLE t AS SELECT 7 AS n"),
    await database("postgres", "CREATE TABLE t (n int)"),
  ];
  const dialect = dialectOf("postgres");
  const openSink = async (...args) => {
    const sink = await dialect.openSink(...args);
    return {
      ...sink,
      begin: (options) => target.query("ALTER TABLE t ALTER n TYPE real").then(() => sink.begin(options)),
    };
  };
  const error = await copy(source, target, { dialect: { ...dialect, openSink } }).catch((thrown) => thrown);
  expect([error.problems[0].code, await target.count("t")]).toEqual(["SCHEMA_MISMATCH", 0]);
});

test("a COPY's rows are found wherever the socket cuts them", () => {
  const frame = (type, body) => {
    const head = Buffer.from([type.charCodeAt(0), 0, 0, 0, 0]);
    head.writeUInt32BE(body.length + 4, 1);
    return Buffer.concat([head, body]);
  };
  const hex = (parts) => Buffer.concat(parts).toString("hex");
  const rows = fc.array(fc.uint8Array({ minLength: 1, maxLength: 20 }).map((bytes) => Buffer.from(bytes)));
  fc.assert(
    fc.property(
      rows,
      fc.boolean(),
      fc.array(fc.oneof(fc.integer({ min: 1, max: 30 }), fc.constantFrom(200, 200_000)), { minLength: 1 }),
      fc.constantFrom(1, 1, 1, 3000),
      (texts, binary, lengths, repeats) => {
        // A binary row is longer than the trailer.
        const bodies = texts.map((bytes) => Buffer.alloc(bytes.length * repeats + (binary ? 5 : 0), bytes));
        const cuts = lengths.map((cut) => (repeats > 1 ? 1000 * cut : cut));
        const messages = binary
          ? [...bodies, Buffer.from([255, 255])].map((body, at) =>
              at === 0 ? Buffer.concat([Buffer.alloc(19), body]) : body,
            )
          : bodies;
        const others = [
          frame("H", Buffer.from("abc")),
          frame("N", Buffer.from("note")),
          frame("c", Buffer.alloc(0)),
          frame("Z", Buffer.from("T")),
        ];
        const data = messages.map((body) => frame("d", body));
        const wire = Buffer.concat([others[0], ...data.slice(0, 1), others[1], ...data.slice(1), ...others.slice(2)]);
        const [got, passed, stream] = [[], [], Object.assign(new EventEmitter(), { resume() {} })];
        let count = 0;
        stream.on("data", (chunk) => passed.push(chunk));
        new CopyOut("", binary, (bytes, whole, ended) => {
          count += ended;
          if (ended > 0) expect(hex([...got, bytes.subarray(0, whole)])).toBe(hex(bodies.slice(0, count)));
          got.push(Buffer.from(bytes));
        }).submit({ stream, query() {} });
        for (let at = 0, turn = 0; at < wire.length; at += cuts[turn++ % cuts.length])
          stream.emit("data", Buffer.from(wire.subarray(at, at + cuts[turn % cuts.length])));
        expect([hex(got), count, Buffer.concat(passed)]).toEqual([hex(bodies), bodies.length, Buffer.concat(others)]);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("WebAssembly finds the cells of a text COPY that a plain loop finds", () => {
  expect(readingWasm()).toBeDefined();
  const compare = (data, start) => {
    const hashed = ({ cells, escaped, rows }) => [hash("md5", cells), hash("md5", escaped), rows];
    expect(hashed(findCells(data, start, data.length))).toEqual(hashed(findByteByByte(data, start, data.length)));
  };
  const text = fc.string({ unit: fc.constantFrom(..."\t\n\\Naaaé"), maxLength: 300, size: "max" });
  fc.assert(
    fc.property(text, text, (before, rows) => compare(Buffer.from(`${before}${rows}\n`), Buffer.byteLength(before))),
    { seed: 1, numRuns: 500 },
  );
  // The most cells, and the most escapes, that fit its memory.
  for (const row of ["\n", "\\\n"]) compare(Buffer.alloc(2 << 20, row), 0);
  // Cells that span the parts in which longer text is read, with escapes in some parts or in all.
  for (const filler of ["a", "a\\a", `${"a".repeat(999_999)}\t`]) {
    const long = Buffer.alloc(5 << 20, filler);
    compare(Buffer.concat([Buffer.from("x\n\\N\t"), long, Buffer.from("\t"), long, Buffer.from("\\t\n")]), 2);
  }
});
