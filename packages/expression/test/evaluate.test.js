import { ABSENT_CELL } from "@tableferry/sdk";
import { expect, test } from "vitest";
import { checkSyntax, compileExpression, EvaluationFailure } from "../dist/internal.js";
import { batchOf, column, refusalOf, valuesOf } from "./rows.js";

const integer = (bits, signed = true) => ({ kind: "integer", bits, signed });
const decimal = (precision, scale) => ({ kind: "decimal", precision, scale });
const text = (length) => ({ kind: "text", length });
const TIMESTAMP = { kind: "timestamp", precision: 6 };
const DATE = { kind: "date", precision: 0 };
const TAGS = { kind: "array", element: { kind: "text" } };

/** The values for these cells of one column, `v`. */
const on = (type, cells, sql, more) =>
  valuesOf(
    sql,
    batchOf(
      [column("v", type, more)],
      cells.map((cell) => [cell]),
    ),
  );

const columns = [
  column("id", integer(32), { nullable: false }),
  column("price", decimal(15, 2), { nullable: false }),
  column("rate", { kind: "decimal" }),
  column("name", { kind: "text", length: 10, noNul: true }),
  column("at", TIMESTAMP),
  column("day", DATE),
  column("tags", TAGS),
  column("huge", integer(64, false)),
  column("u", { kind: "uuid" }),
  column("ok", { kind: "boolean" }),
];
const ROW = [
  "7",
  "19.99",
  "0.5",
  "Ann",
  "2024-01-31 10:00:00.25",
  "2024-02-29",
  '["a","b"]',
  "18446744073709551615",
  null,
  "1",
];
const batch = batchOf(columns, [ROW]);
const compile = (sql, options) => compileExpression(sql, { columns, ...options });

test.each([
  ["price * (1 - price)", decimal(31, 4), "-379.6101"],
  ["price * id", decimal(25, 2), "139.93"],
  ["price / 3", decimal(29, 16), "6.6633333333333333"],
  ["price * rate", { kind: "decimal" }, "9.995"],
  ["round(price, 1)", decimal(15, 1), "20.0"],
  ["round(price, id)", { kind: "decimal" }, "19.9900000"],
  ["ceil(0.5, -3)", decimal(4, 0), "1000"],
  ["coalesce(NULL, 0, price)", decimal(15, 2), "0.00"],
  ["huge + 1", decimal(21, 0), "18446744073709551616"],
  ["id + 1", integer(64), "8"],
  ["CASE WHEN ok THEN id ELSE 0 END", integer(32), "7"],
  ["CAST(price AS decimal(10, 1))", decimal(10, 1), "20.0"],
  ["CAST(price AS int)", integer(32), "20"],
  ["CAST(name AS varchar(2))", text(2), "An"],
  ["CAST(at AS timestamp(1))", { kind: "timestamp", precision: 1 }, "2024-01-31 10:00:00.3"],
  ["name || '-' || left(name, 2)", text(13), "Ann-An"],
  ["md5(name)", text(32), expect.stringMatching(/^[\da-f]{32}$/)],
  ["day + 1", DATE, "2024-03-01"],
  ["at - day", { kind: "interval", precision: 6 }, "-28 days -13:59:59.75"],
  ["coalesce(tags, NULL)", TAGS, '["a","b"]'],
  ["NULL", { kind: "text" }, null],
])("%s has as tight a type as is known", (sql, type, value) => {
  expect(compile(sql).type).toEqual(type);
  expect(valuesOf(sql, batch)).toEqual([value]);
});

test("a bare column keeps its type, and its cells whatever they hold", () => {
  for (const [at, { name, type, nullable }] of columns.entries()) {
    const evaluator = compile(`(${name.toUpperCase()})`);
    expect(evaluator).toMatchObject({ column: name, reads: [name], nullable, volatile: false });
    expect(evaluator.type).toBe(type);
    expect(evaluator.value(batch, 0)).toBe(ROW[at]);
  }
  expect(on(DATE, ["0000-00-00"], "v")).toEqual(["0000-00-00"]);
  expect(on({ kind: "text" }, [Buffer.from("61ff", "hex")], "v")).toEqual(["61ff"]);
  expect(compile("id + 0").column).toBeUndefined();
  expect(compile("day", { type: "instant" }).column).toBeUndefined();
});

test.each([
  ["id + price", false],
  ["id + rate", true],
  ["coalesce(rate, price)", false],
  ["concat(name)", false],
  ["name IS NULL", false],
  ["CASE WHEN ok THEN 1 ELSE 2 END", false],
  ["CASE WHEN id > 0 THEN 1 END", true],
  ["nullif(id, 1)", true],
  ["try(id)", true],
  ["regexp_substr('a' || id, 'b')", true],
])("whether %s may be NULL is %s", (sql, nullable) => {
  expect(compile(sql).nullable).toBe(nullable);
});

test("it says what it reads, and whether it uses the clock or chance", () => {
  expect(compile("name || id || NAME")).toMatchObject({ reads: ["name", "id"], volatile: false });
  for (const sql of ["at < now()", "current_date", "rand() < 0.5", "uuid()"]) expect(compile(sql).volatile).toBe(true);
  const uuid = compile("uuid()");
  expect(uuid.value(batch, 0)).not.toBe(uuid.value(batch, 0));
  const before = Date.now();
  const now = Date.parse(`${compile("now()").value(batch, 0)}Z`);
  expect(now).toBeGreaterThanOrEqual(before);
  expect(now).toBeLessThanOrEqual(Date.now());
});

test("the subject of a CASE is evaluated once for a row", () => {
  const coin = compile("CASE floor(rand() * 2) WHEN 0 THEN 'heads' WHEN 1 THEN 'tails' END");
  expect(new Set(Array.from({ length: 200 }, () => coin.value(batch, 0)))).toEqual(new Set(["heads", "tails"]));
  const nested = `${"CASE ".repeat(60)}id${" WHEN 0 THEN 0 WHEN 7 THEN 7 END".repeat(60)}`;
  expect(valuesOf(nested, batch)).toEqual(["7"]);
  expect(valuesOf(`${"nullif(".repeat(60)}id${", 1)".repeat(60)}`, batch)).toEqual(["7"]);
});

test("a constant stands for text, unless a column has its name", () => {
  const constants = { __table_name__: "orders", __schema_name__: null, name: "hidden" };
  const sql = "concat(__schema_name__, __TABLE_NAME__, '.', name)";
  expect(valuesOf(sql, batch, { constants })).toEqual(["orders.Ann"]);
  expect(compile("__table_name__", { constants })).toMatchObject({ reads: [], nullable: false, column: undefined });
  expect(refusalOf(() => compile("__tablename__", { constants })).hint).toBe("Did you mean __table_name__?");
});

test("a condition holds only where it is true", () => {
  const rows = batchOf([column("v", integer(32))], [["1"], ["9"], [null]]);
  const condition = compileExpression("NOT v > 5", { columns: rows.schema.columns, type: "boolean" });
  expect([0, 1, 2].map((row) => condition.test(rows, row))).toEqual([true, false, false]);
  expect(valuesOf("ok = 1", batch, { type: "boolean" })).toEqual(["1"]);
  expect(refusalOf(() => compile("id", { type: "boolean" })).message).toContain("gives integer, and not a condition");
});

test("a result is cast to the type that is asked for", () => {
  expect(valuesOf("day", batch, { type: "instant" })).toEqual(["2024-02-29 00:00:00"]);
  expect(valuesOf("id * 1001", batch, { type: "instant" })).toEqual(["1970-01-01 00:00:07.007"]);
});

const NO_DATE = "!reads a date that no calendar has, such as a zero date";

test.each([
  [
    integer(64),
    "v + 1",
    ["9007199254740991", "-9007199254740993", "9223372036854775807"],
    ["9007199254740992", "-9007199254740992", "!overflows an integer of 64 bits"],
  ],
  [integer(64), "v / -1", ["-9223372036854775808", "0"], ["!overflows an integer of 64 bits", "0"]],
  [integer(64), "v IN (9007199254740993, 1)", ["9007199254740993", "9007199254740992"], ["1", "0"]],
  [integer(64), "v <> 0 AND 10 / v > 1", ["0", "2"], ["0", "1"]],
  [integer(64), "10 % v", ["0"], ["!divides by zero"]],
  [integer(64), "CAST(v AS smallint)", ["-32768", "32768"], ["-32768", "!overflows an integer of 16 bits"]],
  [
    { kind: "decimal" },
    "CAST(v AS decimal(3, 1))",
    ["99.94", "-99.95", "NaN", "Infinity"],
    ["99.9", "!overflows decimal(3,1)", "NaN", "!overflows decimal(3,1)"],
  ],
  [{ kind: "decimal" }, "v / 3", ["2", "-0.000000000001"], ["0.6666666666666667", "-0.000000000000333333"]],
  [{ kind: "float", bits: 64 }, "v * 10", ["1e308", "Infinity", "-0"], ["!overflows a float", "Infinity", "-0"]],
  [
    { kind: "float", bits: 32 },
    "concat(v, ' ', CAST(v AS decimal), ' ', v * 1)",
    ["0.1"],
    ["0.1 0.1 0.10000000149011612"],
  ],
  [DATE, "v > '2020-01-01'", ["0000-00-00", "2021-02-30", "infinity", "0044-03-15 BC"], [NO_DATE, NO_DATE, "1", "0"]],
  [DATE, "v IS NULL", ["0000-00-00", null], ["0", "1"]],
  [DATE, "coalesce(try(v), '1970-01-01')", ["0000-00-00"], ["1970-01-01"]],
  [DATE, "v < '2024-01-01 10:00'", ["2024-01-01"], ["1"]],
  [DATE, "year(v)", ["0001-12-31 BC", "-infinity"], ["-1", "!needs a part of an infinite date"]],
  [DATE, "v + 9007199254740993", ["2024-01-01"], ["!gives a date that is out of range"]],
  [
    { kind: "timestamp", precision: 7 },
    "v > '2024-01-01'",
    ["2024-01-01 00:00:00.0000001", "2024-01-01 00:00:00.0000000"],
    ["1", "0"],
  ],
  [
    { kind: "timestamp", precision: 7 },
    "v + INTERVAL 1 DAY",
    ["2024-01-01 00:00:00.0000001"],
    ["2024-01-02 00:00:00.0000001"],
  ],
  [{ kind: "text" }, "v < '😀'", ["\uffff", "😁"], ["1", "0"]],
  [
    { kind: "text" },
    "CAST(v AS int)",
    [" 12 ", "1.5", ""],
    ["12", ...Array(2).fill("!casts a value that can't be read as integer")],
  ],
  [{ kind: "text" }, "CAST(v AS timestamptz)", ["2024-02-29T23:59:59.9999996-01:00"], ["2024-03-01 01:00:00"]],
  [
    { kind: "text" },
    "length(v)",
    [Buffer.from("61ff", "hex"), "\ufffd"],
    ["!reads a value of v that isn't Unicode", "1"],
  ],
  [{ kind: "text", charset: "sjis" }, "v || '.'", [Buffer.from("61fe82", "hex")], ["a."]],
  [{ kind: "text", length: 4, fixed: true }, "v || '.'", ["ab  "], ["ab."]],
  [{ kind: "text" }, "repeat(v, 100000000)", ["ab"], ["!builds a text of more than 67108864 characters"]],
])("on %j, %s is exact or fails", (type, sql, cells, values) => {
  expect(on(type, cells, sql)).toEqual(values);
});

test("a value that its database didn't check can't break the result's type", () => {
  const unchecked = { unchecked: true };
  const misfit = "!reads a value that doesn't fit its column's declared type";
  expect(on(decimal(4, 1), ["1.5", "1.55", "soon"], "v + 1", unchecked)).toEqual([
    "2.5",
    misfit,
    "!can't read a value of v as decimal",
  ]);
  expect(on(text(2), ["ab", "abc"], "trim(v)", unchecked)).toEqual(["ab", misfit]);
  expect(on(text(2), ["abc"], "length(v) > 2", unchecked)).toEqual(["1"]);
});

test("a cell that the log leaves out is never taken for NULL", () => {
  const changed = batchOf([column("v", text(5))], [[null]]);
  changed.cells[0] = ABSENT_CELL;
  for (const sql of ["v", "v IS NULL", "try(upper(v))"])
    expect(valuesOf(sql, changed)).toEqual(["!needs a value that the source's log leaves out"]);
});

test.each([
  ...["int", "decimal", "double", "date", "time", "timestamp", "interval", "uuid", "json", "boolean", "int[]"].map(
    (type) => `CAST(v AS ${type})`,
  ),
  "'a' LIKE v",
  "regexp_like('a', v)",
  "regexp_replace('a', 'a', v)",
  "json_text('{}', v)",
  "json_text(v, '$.a')",
  "to_char(DATE '2024-01-01', v)",
  "to_date(v, 'yyyy')",
  "from_unixtime(0, 'yyyy', v)",
  "decode(v, 'hex')",
])("the failure of %s doesn't have the row's value", (sql) => {
  const [failure] = on({ kind: "text" }, ["secret(\\"], sql);
  expect(failure).toMatch(/^!/);
  expect(failure).not.toContain("secret");
});

test("a failure has no stack", () => {
  expect({ ...new EvaluationFailure("divides by zero") }).toEqual({ reason: "divides by zero" });
  expect(new EvaluationFailure("divides by zero").stack).toBeUndefined();
});

test("patterns that would make a backtracking engine run for years give their answers", () => {
  const cells = [`${"a".repeat(5000)}!`];
  expect(on({ kind: "text" }, cells, `v LIKE '${"%a".repeat(40)}%b'`)).toEqual(["0"]);
  expect(on({ kind: "text" }, cells, "regexp_like(v, '^(\\w+\\s?)*$')")).toEqual(["0"]);
  expect(on({ kind: "text" }, cells, "regexp_replace(v, '(a+)+b', '') = v")).toEqual(["1"]);
});

const WRONG_WITHOUT_COLUMNS = [
  ["id >", "INVALID_JOB", "a value is expected, at the end"],
  ["1 + lenght(name)", "NOT_SUPPORTED", "lenght isn't known, at character 5", "Did you mean length?"],
  ["constructor(name)", "NOT_SUPPORTED", "constructor isn't known"],
  ["extract(yaer FROM at)", "NOT_SUPPORTED", "extract yaer isn't known", "Did you mean extract year?"],
  ["lpad(name)", "INVALID_JOB", "lpad takes 2 to 3 arguments, not 1"],
  ["id::intger", "NOT_SUPPORTED", "the type intger isn't known", "Did you mean integer?"],
  ["id::decimal(2, 3)", "INVALID_JOB", "decimal takes a scale that is at most its precision"],
  ["rand(1)", "NOT_SUPPORTED", "rand with one argument isn't supported"],
  ["log(id)", "NOT_SUPPORTED", "log with one argument isn't supported", expect.stringContaining("ln or log10")],
  ["DES_ENCRYPT('key', name)", "NOT_SUPPORTED", "des_encrypt isn't supported"],
  ["sum(id)", "NOT_SUPPORTED", "sum isn't supported", expect.stringContaining("one row at a time")],
  [`${"1+".repeat(40_000)}1`, "LIMIT_EXCEEDED", "nests more than 200 deep"],
  [`'${"x".repeat(100_000)}'`, "LIMIT_EXCEEDED", "longer than 100000 characters"],
];

test("mistakes are refused with their place and cause, some of them without the columns", () => {
  const others = [
    ["id > 0 AND prise > 0", "COLUMN_NOT_FOUND", "there is no column prise, at character 12", "Did you mean price?"],
    ["name + 1", "INVALID_JOB", "+ can't take text and integer, at character 6"],
    ["at > '2023-02-29'", "INVALID_JOB", "> can't take timestamp and text"],
    ["u = 'f00'", "INVALID_JOB", "= can't take uuid and text"],
    ["'soon'::date", "INVALID_JOB", "'soon' can't be read as date"],
    ["ok::date", "NOT_SUPPORTED", "boolean can't be cast to date"],
    ["name LIKE 'a\\'", "INVALID_JOB", "the pattern ends in its escape character"],
    ["regexp_like(name, '(')", "INVALID_JOB", "missing closing )"],
    ["regexp_like(name, 'a(?=b)')", "NOT_SUPPORTED", "a pattern can't look ahead"],
    ["regexp_like(name, '(a)\\1')", "NOT_SUPPORTED", "refer back to a group"],
    ["regexp_like(name, '[a-z&&[^b]]')", "NOT_SUPPORTED", "a class of characters can't have &&"],
    ["regexp_like(name, 'a', 'g')", "INVALID_JOB", "g is no flag"],
    ["regexp_replace(name, '(a)', '$2')", "INVALID_JOB", "the pattern has no group for $2"],
    ["regexp_replace(name, 'a', '5 $')", "INVALID_JOB", "the replacement has a stray $"],
    ["json_text(name, '$.a[?(@.b)]')", "NOT_SUPPORTED", "a JSON path can't have [?(@.b)]"],
    ["to_char(at, 'YYYY-MM-DD')", "NOT_SUPPORTED", "a format can't have YYYY", expect.stringContaining("yyyy-MM-dd")],
    ["to_char(day, 'yyyy-mm-dd')", "INVALID_JOB", "the format has parts of a time"],
    ["to_char(price, '999')", "INVALID_JOB", "to_char can't take decimal and text"],
    ["to_date(name, 'yyyy-MM-dd hh:mm')", "INVALID_JOB", "needs both h and a"],
    ["dateadd(at, 1, 'fortnight')", "INVALID_JOB", "fortnight is no unit of time"],
    ["convert_tz(at, 'UTC', 'Mars/Olympus')", "INVALID_JOB", "Mars/Olympus is no time zone"],
  ];
  for (const [sql, code, message, hint = expect.any(String)] of [...WRONG_WITHOUT_COLUMNS, ...others]) {
    const refusal = { code, message: expect.stringContaining(message), hint };
    const isKnownOffline = WRONG_WITHOUT_COLUMNS.some(([each]) => each === sql);
    expect
      .soft(
        refusalOf(() => compile(sql)),
        message,
      )
      .toEqual(refusal);
    expect
      .soft(
        refusalOf(() => checkSyntax(sql)),
        message,
      )
      .toEqual(isKnownOffline ? refusal : undefined);
  }
});
