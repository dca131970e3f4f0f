import { expect, test } from "vitest";
import { parseExpression, printExpression } from "../dist/index.js";

const column = (name, type) => ({ name, type, nativeType: type.kind, nullable: true });
const INTEGER = { kind: "integer", bits: 32, signed: true };
const columns = [column("qty", INTEGER), column("flag", { kind: "boolean" }), column("name", { kind: "text" })];
const STANDARD = {
  name: "Standard",
  syntax: { quotes: ['"'], levels: [] },
  literals: { text: "$1" },
  operations: { to_integer: { boolean: "CAST($1 AS int)" } },
};

function print(sql, printing = {}, options = {}) {
  const columnOf = (name) => columns.find((each) => each.name === name);
  const { expression } = parseExpression(sql, { columns });
  return printExpression(expression, { printing: { ...STANDARD, ...printing }, columnOf, ...options });
}

test.each([
  ["(qty + 1) * -2", '("qty" + 1) * (-2)'],
  ["qty - - abs(qty + 1)", '"qty" - (- ABS("qty" + 1))'],
  ["coalesce(name, '$1 ?1 $* '' ')", `COALESCE("name", '$1 ?1 $* '' ')`],
])("%s is printed as %s", (sql, printed) => {
  expect(print(sql)).toEqual({ sql: printed, caveats: [] });
});

test("what a database doesn't list is refused, and so is a standard spelling that it takes back", () => {
  expect(() => print("name = 'a'")).toThrow("Standard has no equivalent of = of text");
  expect(() => print("qty + 1", { operations: { "+": { integer: null } } })).toThrow("no equivalent of + of integer");
});

test("a caveat comes once, however often its spelling is used", () => {
  const operations = { lower: { text: { template: "lc($1)", caveat: "only ASCII" } } };
  expect(print("lower(lower(name))", { operations })).toEqual({ sql: 'lc(lc("name"))', caveats: ["only ASCII"] });
});

test("a column is printed under the target's name, and cast if the target gave it another type", () => {
  const as = (type) => ({ columnOf: () => type && column('In "stock"', type) });
  expect(print("qty > 0", {}, as({ kind: "boolean" })).sql).toBe('CAST("In ""stock""" AS int) > 0');
  expect(() => print("qty > 0", {}, as({ kind: "uuid" }))).toThrow("no equivalent of integer in a column of uuid");
  expect(() => print("qty > 0", {}, as(undefined))).toThrow("the target has no column for qty");
});

test("where conditions aren't values, each becomes the other as needed", () => {
  const printing = { conditionsAreNotValues: true };
  expect(print("flag AND qty > 0", printing, { isCondition: true }).sql).toBe('("flag" = 1) AND ("qty" > 0)');
  expect(print("qty > 0", printing).sql).toBe('CASE WHEN "qty" > 0 THEN 1 WHEN NOT ("qty" > 0) THEN 0 END');
});

test("a translation that grows faster than its expression is refused", () => {
  const sql = `${"nullif(".repeat(60)}qty${", 1)".repeat(60)}`;
  expect(() => print(sql)).toThrow("the translated expression is longer than 100000 characters");
  const operations = { greatest: { integer: "max($+)" } };
  expect(() => print(`greatest(${Array(12_000).fill(1)})`, { operations })).toThrow("is longer than");
});
