import { BatchBuilder } from "@tableferry/sdk";
import { expect, onTestFinished, test } from "vitest";
import sqlite from "../dist/index.js";
import { heldType } from "../dist/types.js";
import { openFile, upTo } from "./open-file.js";

async function readTexts(source, request) {
  const rows = [];
  for await (const batch of source.read(request, { kind: "all" })) {
    for (let row = 0; row < batch.rowCount; row++) rows.push(request.columns.map((_, at) => batch.text(row, at)));
  }
  return rows;
}

/** Each value with its canonical cell, and its verbatim one. */
const CELLS = [
  [null, null, null],
  ...[0n, 9n, 10n, -1n, 2n ** 31n - 1n, 2n ** 31n].map((value) => [value, `${value}`, `${value}`]),
  ...[2n ** 53n - 1n, 2n ** 53n + 1n, -(2n ** 53n) - 1n, -(2n ** 63n)].map((value) => [value, `${value}`, `${value}`]),
  [5, "5", "5.0"],
  [-0, "-0", "-0.0"],
  [0.1 + 0.2, "0.30000000000000004", "0.30000000000000004"],
  [2 ** 63, "9223372036854776000", "9223372036854776000.0"],
  [5e-324, "5e-324", "5e-324"],
  [-Infinity, "-Infinity", "-Infinity"],
  ...["", "a\0b", "\x7f", "\x80", "Ā", "a😀", "x".repeat(49)].map((text) => [text, text, `'${text}'`]),
  [Buffer.from("a\0"), "a\0", "xa\0"],
];

test.each(["UTF-8", "UTF-16le", "UTF-16be"])("every storage class is read exactly from %s", async (encoding) => {
  const { db, source, request } = await openFile(`PRAGMA encoding = '${encoding}'; CREATE TABLE t (v)`);
  for (const [value] of CELLS) db.prepare("INSERT INTO t VALUES (?)").run(value);
  const columns = [{ ...request.columns[0], verbatim: true }];
  expect((await readTexts(source, request)).flat()).toEqual(CELLS.map((cell) => cell[1]));
  expect((await readTexts(source, { ...request, columns })).flat()).toEqual(CELLS.map((cell) => cell[2]));
});

test.each([
  "SELECT n FROM t ORDER BY n % 7, n DESC",
  "SELECT n FROM t ORDER BY -n LIMIT 5 OFFSET 2",
  "SELECT n FROM t WHERE n % 4 = 1 ORDER BY rowid DESC",
  "SELECT n FROM t INDEXED BY by_rest ORDER BY n % 5 DESC LIMIT 30",
  "SELECT n FROM backwards WHERE n % 2",
  "SELECT DISTINCT n % 3 AS n FROM t",
  "SELECT t.n FROM t JOIN t u ON u.rowid = t.n * 2 WHERE (SELECT u.n % 5) = 0",
  "SELECT n FROM t WHERE n < 3 UNION ALL SELECT 9007199254740993 ORDER BY 1 DESC",
])("a query's rows come once each and in order: %s", async (query) => {
  const { db, source, request } = await openFile(
    `CREATE TABLE t (n int); INSERT INTO t SELECT n FROM ${upTo(50)};
     CREATE INDEX by_rest ON t (n % 5); CREATE VIEW backwards AS SELECT n FROM t ORDER BY -n`,
  );
  const expected = db.prepare(query).pluck().all().map(String);
  expect((await readTexts(source, { ...request, query })).flat()).toEqual(expected);
});

test.each([1000, 1001])("two reads of %i columns take turns on a connection", async (width) => {
  const names = Array.from({ length: width }, (_, at) => `v${at}`);
  const { source, request } = await openFile(
    `CREATE TABLE t (${names}); INSERT INTO t (${names.at(-1)}) SELECT n FROM ${upTo(600)}`,
  );
  const lastColumn = async (where) => (await readTexts(source, { ...request, where })).map((row) => Number(row.at(-1)));
  const [low, high] = await Promise.all([lastColumn("rowid <= 300"), lastColumn("rowid > 300")]);
  expect([...low, ...high]).toEqual(Array.from({ length: 600 }, (_, at) => at + 1));
});

/** Writes rows of cells to `t`. A column with no declared type is given integers. */
async function write({ endpoint, request }, rows) {
  const sink = await sqlite.openSink(endpoint, { signal: new AbortController().signal, warn() {} });
  onTestFinished(() => sink.close());
  const columns = request.columns.map((column) => ({ ...column, type: heldType(column.nativeType || "int") }));
  const builder = new BatchBuilder({ table: request.table, columns });
  for (const row of rows) {
    for (const cell of row) builder.add(cell);
    builder.endRow();
  }
  const transaction = await sink.begin({});
  await transaction.write(builder.finish());
  await transaction.commit();
}

test.each(["", "STRICT"])("integers and text are written exactly, in and after full groups %s", async (strict) => {
  const file = await openFile(`CREATE TABLE t (n int, loose ${strict && "ANY"}, s text) ${strict}`);
  const integers = [0n, -7n, 10n ** 15n - 1n, 1n - 10n ** 15n, 2n ** 53n + 1n, -(2n ** 63n), null];
  const texts = ["", "a\0b", "größe", "007", "é".repeat(200), "x".repeat(101), "plain", null];
  const rows = Array.from({ length: 111 }, (_, at) => [integers[at % 7], integers[at % 7], texts[at % 8]]);
  const cells = rows.map((row) => row.map((value) => value?.toString() ?? null));
  await write(file, cells);
  expect(file.db.prepare("SELECT * FROM t").raw().all()).toEqual(rows);
});

test("a row that a trigger skips is noticed within a group", async () => {
  const file = await openFile(
    "CREATE TABLE t (n int); CREATE TRIGGER skip BEFORE INSERT ON t WHEN new.n = 42 BEGIN SELECT raise(IGNORE); END",
  );
  const rows = Array.from({ length: 500 }, (_, at) => [String(at)]);
  await expect(write(file, rows)).rejects.toMatchObject({ code: "UNSAFE_TARGET" });
});
