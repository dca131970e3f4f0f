import { expect, test } from "vitest";
import { parseExpression } from "../dist/index.js";

const column = (name, type) => ({ name, type, nativeType: type.kind, nullable: true });
const columns = [
  column("qty", { kind: "integer", bits: 32, signed: true }),
  column("price", { kind: "decimal" }),
  column("name", { kind: "text" }),
  column("Two Words", { kind: "text" }),
  column("sold", { kind: "timestamp", precision: 6 }),
  column("huge", { kind: "integer", bits: 64, signed: false }),
  column("Twin", { kind: "boolean" }),
  column("TWIN", { kind: "boolean" }),
];

function shown({ kind, type, name, args, value }) {
  if (kind === "literal") return type === "text" && value !== null ? `'${value}'` : `${value}:${type}`;
  return kind === "column" ? name : `${name}(${args.map(shown).join(", ")})`;
}

function failureOf(sql, type) {
  try {
    return parseExpression(sql, { columns, type });
  } catch ({ code, message, hint }) {
    return { code, message, hint };
  }
}

test.each([
  ["1 + 2 * QTY", "+(1:integer, *(2:integer, qty))"],
  ["qty - 1 - 2", "-(-(qty, 1:integer), 2:integer)"],
  ["qty*-1>=-.5", ">=(to_decimal(*(qty, -1:integer)), -0.5:decimal)"],
  ['NOT qty = 1 OR "Twin" AND "TWIN" OR FALSE', "or(not(=(qty, 1:integer)), and(Twin, TWIN), 0:boolean)"],
  ['qty NOT BETWEEN 1 AND 2 AND "Twin"', "and(not(between(qty, 1:integer, 2:integer)), Twin)"],
  ['qty IS NULL = "Twin"', "=(is null(qty), Twin)"],
  ["name || 'a' = \"Two Words\" -- note", "=(||(name, 'a'), Two Words)"],
  ["qty <> ALL (ARRAY['1', '2']::int[])", "not(in(qty, 1:integer, 2:integer))"],
  ["CASE qty WHEN 1 THEN 2 END", "case(=(qty, 1:integer), 2:integer, null:integer)"],
  ["price > 1e2", ">(to_float(price), 100:float)"],
  ["huge = 9223372036854775808", "=(huge, 9223372036854775808:decimal)"],
  ["-9223372036854775808", "-9223372036854775808:integer"],
  ["'1' = '01'", "=('1', '01')"],
  ["sold > '2024-02-29T10:00'", ">(sold, 2024-02-29 10:00:00:timestamp)"],
  ["sold - INTERVAL '1 year 2 days'", "add_seconds(add_months(sold, -12:integer), -172800:integer)"],
  ["name LIKE 'a!%\\' ESCAPE '!'", "like(name, 'a\\%\\\\')"],
  ["trim(LEADING FROM substring(name FROM 2 FOR 3))", "ltrim(substring(name, 2:integer, 3:integer))"],
  ["price::numeric(5, 1)", "round(price, 1:integer)"],
  ["'it''s $1'", "'it's $1'"],
])("%s is %s", (sql, tree) => {
  const { expression } = parseExpression(sql, { columns });
  expect(shown(expression)).toBe(tree);
  expect(JSON.parse(JSON.stringify(expression))).toEqual(expression);
});

test.each([
  [
    "qty > 0 AND prise > 0",
    "COLUMN_NOT_FOUND",
    "there is no column prise, at character 13: prise > 0",
    "Did you mean price?",
  ],
  [
    'name = "new york"',
    "COLUMN_NOT_FOUND",
    "there is no column new york, at character 8",
    "Text goes in single quotes.",
  ],
  ["Twin", "AMBIGUOUS_NAME", "Twin may be Twin or TWIN, at character 1"],
  ["'😀' || lenght(name)", "NOT_SUPPORTED", "lenght isn't known, at character 8", "Did you mean length?"],
  ["constructor(name)", "NOT_SUPPORTED", "constructor isn't known"],
  ["qty::intger", "NOT_SUPPORTED", "the type intger isn't known", "Did you mean integer?"],
  ["1 + length(name, 2)", "INVALID_JOB", "length takes 1 argument, not 2, at character 5"],
  ["1 + left(name)", "NOT_SUPPORTED", "left isn't known with 1 argument, at character 5"],
  ["1 + mod(name, 2)", "INVALID_JOB", "% can't take text and integer, at character 5"],
  ["sold > '2023-02-29'", "INVALID_JOB", "> can't take timestamp and text, at character 6"],
  ["'soon'::date", "INVALID_JOB", "'soon' can't be read as date"],
  ["qty >", "INVALID_JOB", "a value is expected, at the end"],
  ["", "INVALID_JOB", "a value is expected, at the end"],
  ["qty 1", "INVALID_JOB", "an operator is expected, at character 5"],
  ["qty = 1; DROP TABLE t", "INVALID_JOB", "an operator is expected, at character 8"],
  ["name = 'open", "INVALID_JOB", "a quote that isn't closed"],
  ["1 < qty < 3", "INVALID_JOB", "databases group these operators in different ways", "Add parentheses."],
  ["qty IN (SELECT 1)", "NOT_SUPPORTED", "an expression can't have a query"],
  ["name = '{a}'::text[]", "NOT_SUPPORTED", "an array must be written as ARRAY"],
  ["name::varchar(1.5)", "INVALID_JOB", "a size is expected"],
  ["regexp_like(name, '[:alpha:]')", "NOT_SUPPORTED", "databases don't agree"],
  ["$1", "COLUMN_NOT_FOUND", "there is no column $1"],
  ["regexp_like(name, '(?=a)')", "NOT_SUPPORTED", "databases don't agree on what (?=a) means"],
  ["name LIKE 'a\\'", "INVALID_JOB", "the pattern ends in its escape character"],
])("%s is refused with its place and cause", (sql, code, message, hint = expect.any(String)) => {
  expect(failureOf(sql)).toEqual({ code, message: expect.stringContaining(message), hint });
});

test("the result gets the type that is asked for, but a number is no condition", () => {
  expect(shown(parseExpression("qty + 1", { columns, type: "decimal" }).expression)).toBe(
    "to_decimal(+(qty, 1:integer))",
  );
  expect(failureOf("qty", "boolean").message).toContain("the expression gives integer, and not a condition");
});

test.each([
  ["length", `'${"x".repeat(100_000)}'`],
  ["parentheses", `${"(".repeat(40_000)}1${")".repeat(40_000)}`],
  ["signs", `${"- ".repeat(40_000)}qty`],
  ["chain of sums", `${"1+".repeat(40_000)}1`],
  ["chain of casts", `1${"::int".repeat(15_000)}`],
])("an expression is refused for its %s", (_, sql) => {
  expect(failureOf(sql).code).toBe("LIMIT_EXCEEDED");
});

test("a long list isn't deep", () => {
  const numbers = Array.from({ length: 5000 }, (_, at) => at);
  for (const sql of [`qty IN (${numbers})`, `FALSE OR ${numbers.map((each) => `qty = ${each}`).join(" OR ")}`])
    expect(parseExpression(sql, { columns }).expression.args).toHaveLength(5001);
});
