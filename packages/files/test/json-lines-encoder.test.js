import { BatchBuilder } from "@tableferry/sdk";
import { escapeJsonControls, jsonValue } from "@tableferry/sdk/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { JsonLinesEncoder } from "../dist/sink/encode/json-lines-encoder.js";

const digits = (max, length) => fc.nat(max).map((number) => String(number).padStart(length, "0"));
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
const { constant, constantFrom } = fc;

const year = fc.oneof(digits(9999, 4), digits(294_276, 4));
const day = joined(year, constant("-"), digits(12, 2), constant("-"), digits(31, 2));
const fraction = fc.stringMatching(/^(\.[009]{1,9})?$/);
const clock = joined(digits(23, 2), constant(":"), digits(59, 2), constantFrom(":00", ":10", ":59"), fraction);
const calendar = (...parts) =>
  fc.oneof(joined(...parts, constantFrom("", "", " BC")), constantFrom("infinity", "-infinity"));
const letters = constantFrom(...'a ~"\\\n\x1f\x7f\x85é\u2028😀');

const CELLS = {
  integer: fc.bigInt().map(String),
  text: fc.oneof(fc.string(), fc.string({ unit: letters }), fc.uint8Array()),
  enum: fc.string({ unit: letters }),
  uuid: fc.uuid(),
  decimal: constantFrom("0", "-1.50", "NaN", "-Infinity"),
  time: clock,
  date: calendar(day),
  timestamp: calendar(day, constant(" "), clock),
  instant: calendar(day, constant(" "), clock, constantFrom("", "", "+00")),
  boolean: constantFrom("0", "1"),
  float: fc.double().map(String),
  json: constantFrom("null", '{"a":\n\t"\u2028"}', "[1]"),
  array: constantFrom("[1,null]", "[0:1]=[1,2]"),
  bytes: fc.uint8Array(),
};

test("every cell is written as jsonValue prints it, in batch after batch", () => {
  const columns = Object.keys(CELLS).map((kind) => ({ name: `"${kind}\u2028`, type: { kind } }));
  const row = fc.tuple(...Object.values(CELLS).map((cells) => fc.option(cells)));
  const line = (cells) => {
    const fields = columns.map(({ name, type }, at) => {
      const cell = cells[at] === null ? null : Buffer.from(cells[at]);
      return `${JSON.stringify(name)}:${jsonValue(cell, type)}`;
    });
    return escapeJsonControls(`{${fields}}\n`);
  };
  const property = fc.property(fc.array(fc.array(row), { maxLength: 3 }), (batches) => {
    const encoder = new JsonLinesEncoder({ table: { columns } }, () => {});
    for (const rows of batches) {
      const builder = new BatchBuilder({ columns });
      for (const cells of rows) {
        for (const cell of cells) builder.add(cell);
        builder.endRow();
      }
      const expected = Buffer.from(rows.map(line).join(""));
      expect(encoder.encode(builder.finish()).toString("latin1")).toBe(expected.toString("latin1"));
    }
  });
  fc.assert(property, { seed: 20_270_104, numRuns: 400 });
});

test("JSON's null is warned of once, and NULL isn't", () => {
  const columns = [{ name: "j", type: { kind: "json" }, nullable: true }];
  const warnings = [];
  const encoder = new JsonLinesEncoder({ table: { columns } }, (message) => warnings.push(message));
  const counts = [null, "1", " null", "null"].map((cell) => {
    const builder = new BatchBuilder({ columns });
    builder.add(cell);
    builder.endRow();
    encoder.encode(builder.finish());
    return warnings.length;
  });
  expect(counts).toEqual([0, 0, 1, 1]);
  expect(warnings[0]).toMatch(/^The column j holds JSON's null/);
});
