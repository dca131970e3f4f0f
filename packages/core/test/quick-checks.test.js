// A quick look may only let through what the full conversion would leave as it is.
import { BatchBuilder } from "@tableferry/sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compileFit } from "../dist/mapping/fit/compile-fit.js";

const padded = (max, width) => fc.integer({ min: 0, max }).map((number) => String(number).padStart(width, "0"));
const year = fc.oneof(padded(9999, 4), fc.constantFrom("1900", "2000", "2023", "2024"));
const monthDay = fc.oneof(
  fc.constant("02-29"),
  fc.tuple(padded(12, 2), padded(31, 2)).map((parts) => parts.join("-")),
);
const date = fc.tuple(year, monthDay).map((parts) => parts.join("-"));
const odd = fc.constantFrom("infinity", "-infinity", "0044-03-15 BC", "12345-01-01");
const cents = fc.integer({ min: -99_999, max: 99_999 }).map((number) => (number / 100).toFixed(2));
const money = { kind: "decimal", precision: 5, scale: 2 };
const day = { kind: "date", precision: 0 };
const text = { kind: "text" };
const numeral = fc.string({ unit: fc.constantFrom(..."0123456789.-e:/"), maxLength: 6 });
/** Bytes that make whole characters, and halves of them, within a cell and across two. */
const bytes = fc.array(fc.constantFrom(97, 0, 0xc3, 0xa9), { maxLength: 4 }).map((list) => Buffer.from(list));
const UNTRUSTED = false;

test.each([
  ["zero dates", { ...day, zeroDates: true }, day, date],
  ["a range of dates", day, { ...day, range: ["0001-01-01", "9999-12-31"] }, fc.oneof(date, odd)],
  ["NaN", money, { ...money, noNaN: true, noInfinity: true }, fc.oneof(cents, fc.constantFrom("NaN", "-Infinity"))],
  ["NUL", { kind: "text" }, { kind: "text", noNul: true }, fc.string({ unit: fc.constantFrom(..."ab\0é") })],
  ["text of any bytes", text, text, bytes, UNTRUSTED],
  ["text of any bytes, with limits", text, { ...text, length: 2, noNul: true }, bytes, UNTRUSTED],
  ["an integer", money, { kind: "integer", bits: 8, signed: true }, numeral.filter((n) => !/^-?0/.test(n)), UNTRUSTED],
  ["a decimal", money, { ...money, precision: 4 }, fc.oneof(cents, fc.constantFrom("1.234", "1.2.3", "1:")), UNTRUSTED],
])("%s", (_, source, target, values, trusted = true) => {
  const fit = compileFit(source, target, trusted);
  const verdicts = new Set();
  fc.assert(
    fc.property(fc.array(fc.option(values), { maxLength: 3 }), (cells) => {
      const builder = new BatchBuilder({ columns: [{ name: "v", type: source }] });
      for (const cell of cells) {
        builder.add(cell);
        builder.endRow();
      }
      const passed = fit.allPass(builder.take(), 0, {});
      verdicts.add(passed);
      const given = cells.filter((cell) => cell !== null);
      if (passed) expect(given.map((cell) => String(fit.convert(Buffer.from(cell))))).toEqual(given.map(String));
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(verdicts.size).toBe(2);
});
