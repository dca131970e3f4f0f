import { BatchBuilder } from "@tableferry/sdk";
import { expect, test } from "vitest";
import { insertRows, statementBytes } from "../dist/target/insert-rows.js";

const NUMBER = { name: "n", nativeType: "decimal(9,2)", type: { kind: "decimal" } };
const TEXT = { name: "s", nativeType: "text", type: { kind: "text" } };

/** The values of each statement that these batches of one column become, and its count of rows. */
async function statements(column, batches, maxBytes = 1000) {
  const schema = { table: { name: "t" }, columns: [column] };
  const sent = [];
  const load = insertRows(
    schema,
    maxBytes,
    async (bytes, rows) => void sent.push([String(bytes).split(" VALUES ")[1], rows]),
  );
  for (const values of batches) {
    const builder = new BatchBuilder(schema);
    for (const value of values) {
      builder.add(value);
      builder.endRow();
    }
    await load.write(builder.finish());
  }
  await load.end();
  return sent;
}

test("only a number goes without quotes", async () => {
  const values = ["-1.50", "0", null, "", "-", "1-2", "--1", "1e3", "1),(2"];
  expect(await statements(NUMBER, [values])).toEqual([
    ["(-1.50),(0),(NULL),(''),('-'),('1-2'),('--1'),('1e3'),('1),(2')", 9],
  ]);
});

test("text is escaped", async () => {
  expect(await statements(TEXT, [["007", "'\\\0\r\n東"]])).toEqual([[String.raw`('007'),('''\\\0\r\n東')`, 2]]);
});

test("a statement takes the rows of several batches, and a large row goes alone", async () => {
  const large = "'".repeat(1000);
  expect(await statements(TEXT, [["a"], ["b", large, "c"], ["d"]])).toEqual([
    ["('a'),('b')", 2],
    [`('${large}${large}')`, 1],
    ["('c'),('d')", 2],
  ]);
});

test("statements grow with the round trip, and stay within the server's packets", () => {
  const kibibytes = (milliseconds, maxPacket = 64 << 20) => statementBytes(milliseconds, maxPacket) / 1024;
  expect([0.1, 2, 40, Infinity].map((milliseconds) => kibibytes(milliseconds))).toEqual([128, 512, 1024, 1024]);
  expect([0.1, 40].map((milliseconds) => kibibytes(milliseconds, 64 << 10))).toEqual([16, 16]);
});
