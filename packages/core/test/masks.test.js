import { createHmac, hkdfSync } from "node:crypto";
import { expect, test } from "vitest";
import { Masks } from "../src/mapping/masks/compile-mask.js";
import { KeyedHash } from "../src/mapping/masks/keyed-hash.js";

const masks = new Masks("a key for this test alone");
const masker = (rule, type) => {
  const mask = masks.compile({ rule }, type);
  return (value) => mask(Buffer.from(String(value)), 0, Buffer.byteLength(String(value)));
};

test("the keyed hash is HMAC-SHA-256", () => {
  const key = Buffer.from(hkdfSync("sha256", "secret", "tableferry masks 1", "values", 32)).toString("hex");
  for (const value of ["", "Zoë 😀".repeat(30), Buffer.from([0, 255])])
    expect(new KeyedHash("secret", "values").hex(value)).toBe(createHmac("sha256", key).update(value).digest("hex"));
});

const range = (first, count) => Array.from({ length: count }, (_, at) => first + at);

test.each([
  [8, true],
  [8, false],
  [16, true],
])(
  "the integers of %i bits (signed: %s) are permuted among themselves, with their signs and lengths",
  (bits, signed) => {
    const all = range(signed ? -(2 ** (bits - 1)) : 0, 2 ** bits);
    const masked = all.map(masker("digits", { kind: "integer", bits, signed }));
    expect(masked.map(Number).sort((a, b) => a - b)).toEqual(all);
    expect(masked.map((each) => each.replace(/\d/g, "9")).join()).toBe(all.join().replace(/\d/g, "9"));
    expect(masked.filter((each, at) => Number(each) === all[at]).length).toBeLessThan(10);
  },
);

test("the ends of wider integers stay within their types", () => {
  const mask = masker("hash", { kind: "integer", bits: 64, signed: true });
  for (const bits of [31n, 63n]) {
    expect(BigInt(mask(2n ** bits - 1n))).toBeLessThan(2n ** bits);
    expect(BigInt(mask(-(2n ** bits)))).toBeGreaterThanOrEqual(-(2n ** bits));
  }
});

test("a decimal gets the same result however many zeros it ends in, and distinct ones stay distinct", () => {
  const mask = masker("digits", { kind: "decimal" });
  expect(mask("-12.500")).toBe(mask("-12.5"));
  expect(mask("7.00")).toBe(masker("digits", { kind: "integer", bits: 32, signed: true })(7));
  const masked = range(0, 5000).map((cents) => Number(mask((cents / 100).toFixed(2))));
  expect(new Set(masked).size).toBe(5000);
  expect(Math.max(...masked)).toBeLessThan(100);
});

test("digits keeps a text's format, and never lets one without digits through", () => {
  const mask = masker("digits", { kind: "text" });
  expect(mask("AB-4111 1111 1111 1111 1111 1111")).toMatch(/^AB-(?!4111)\d{4}( \d{4}){5}$/);
  expect(new Set(range(0, 10_000).map((n) => mask(String(n).padStart(4, "0")))).size).toBe(10_000);
  expect(mask("O'Neil")).toMatch(/^(?!O'Neil)[A-Z]'[A-Z][a-z]{3}$/);
  for (const text of ["東京", "Иван x", "1 ٢٣"]) expect(() => mask(text)).toThrow();
});

test("date_shift gives every day another of its year, within the type's range", () => {
  const daysOf = (year, count) =>
    range(1, count).map((day) => new Date(Date.UTC(year, 0, day)).toISOString().slice(0, 10));
  const mask = masker("date_shift", { kind: "date", precision: 0 });
  const leapYear = daysOf(2024, 366);
  expect(leapYear.map(mask).sort()).toEqual(leapYear);
  expect(leapYear.filter((day) => mask(day) === day)).toEqual([]);
  expect(["infinity", "0000-00-00", "2021-02-30"].map(mask)).toEqual(["infinity", "0000-00-00", "2021-00-00"]);
  expect(mask("0044-03-15 BC")).toMatch(/^0044-\d\d-\d\d BC$/);

  const limited = masker("date_shift", {
    kind: "instant",
    precision: 0,
    range: ["1970-01-01 00:00:01", "2038-01-19 03:14:07"],
  });
  const lastDays = daysOf(2038, 18).map((day) => `${day} 12:30:00`);
  expect(lastDays.map(limited).sort()).toEqual(lastDays);
});
