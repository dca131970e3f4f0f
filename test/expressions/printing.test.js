// An expression gives the same values in our evaluator, and in every engine that has a spelling for it.
import { parseExpression } from "@tableferry/expression";
import { expect } from "vitest";
import { database, ENGINES, LONG, testOn } from "../support/databases.js";
import { batchIn, columnsOf, copies, ownValues, READINGS } from "./engines.js";
import { randomExpressions } from "./random-expressions.js";

const TABLE = `CREATE TABLE t (id int PRIMARY KEY, i int, big bigint, d numeric(12, 3), f float8, s varchar(20), r text,
  b boolean, day date, at timestamp, utc timestamptz, clock time, u uuid, j jsonb, bin bytea);`;
const ROWS = `INSERT INTO t VALUES
  (1, 7, 9007199254740993, 2.5, 0.1, 'Ab ', 'ab', true, '2024-01-31', '2024-01-31 23:59:59.5', '2024-02-29 12:00:00+00',
   '10:00:00', '00000000-0000-4000-8000-00000000000a', '{"a": "x", "n": 1, "l": ["y"]}', '\\x6100'),
  (2, -7, -3, -2.5, -1e10, 'é%_!', 'É\\[*?', false, '2000-02-29', '2000-02-29 00:00:00', '2000-02-29 00:00:00+00',
   '23:59:59.25', 'ffffffff-0000-4000-8000-00000000000a', '[]', '\\x61'),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);`;
const MORE_ROWS = `INSERT INTO t (id, i, big, d, f, s, r, b, day, at, utc) VALUES
  (4, 0, 0, 0, 0, '', ' ', true, '1999-12-31', '1999-12-31 00:00:00', '1999-12-31 00:00:00.000001+00'),
  (5, 2147483647, 1, 999999999.995, 1.5, 'ab', 'ab', NULL, '2024-03-31', NULL, '2038-01-19 03:14:08+00'),
  (6, NULL, 2, 0.005, NULL, '😀b', E'a\\n', false, NULL, '2023-12-31 12:30:00', NULL);`;

async function setUp(sql) {
  const source = await database("postgres", sql);
  return { columns: await columnsOf(source), batch: await batchIn(source), engines: await copies(source) };
}

/** Each expression's values for the three rows, and the engines that must refuse it. */
const CASES = [
  ["i / 2", [3, -3, null]],
  ["i % 4", [3, -3, null]],
  ["i * 2147483647", [15032385529, -15032385529, null]],
  ["big + 2", ["9007199254740995", -1, null]],
  ["-i - -1", [-6, 8, null]],
  ["d * d", [6.25, 6.25, null], "sqlite"],
  ["d / 2", undefined, "postgres mariadb mysql sqlite mssql"],
  ["round(d)", [3, -3, null], "sqlite"],
  ["CAST(d AS integer)", [3, -3, null], "sqlite"],
  ["f * 3", [0.30000000000000004, -30000000000, null]],
  ["greatest(i, 0)", [7, 0, 0]],
  ["s = 'Ab'", [0, 0, null]],
  ["r IN ('AB', 'ab ')", [0, 0, null]],
  ["s < r", [1, 0, null], "mssql"],
  ["s IS DISTINCT FROM NULL", [1, 1, 0]],
  ["s || r", ["Ab ab", "é%_!É\\[*?", null]],
  ["concat(i, '-', u)", ["7-00000000-0000-4000-8000-00000000000a", "-7-ffffffff-0000-4000-8000-00000000000a", "-"]],
  ["length(s)", [3, 4, null]],
  ["octet_length(s)", [3, 5, null], "mssql"],
  ["position('b' IN s) + position('a' IN s)", [2, 0, null]],
  ["s LIKE 'a%'", [0, 0, null]],
  ["s LIKE '_\\%\\_!'", [0, 1, null]],
  ["r LIKE '%#\\[*?' ESCAPE '#'", [0, 1, null]],
  ["regexp_like(r, '^[a-z]{2}$')", [1, 0, null], "sqlite mssql"],
  ["replace(s, 'a', '$1''?')", ["Ab ", "é%_!", null]],
  ["'$1 ?2 '' \\' || left(s, 1)", ["$1 ?2 ' \\A", "$1 ?2 ' \\é", null]],
  ["md5(r) = '187ef4436122d1cc2f40dc2b92f0eba0'", [1, 0, null], "mysql sqlite mssql"],
  ["b IS NOT TRUE", [0, 1, 1]],
  ["(i > 0) = b", [1, 1, null]],
  ["CASE WHEN b THEN i > 7 ELSE NOT b END", [0, 1, null]],
  ["at + INTERVAL '1 month'", ["2024-02-29 23:59:59.5", "2000-03-29 00:00:00", null], "sqlite"],
  ["at + INTERVAL 1 SECOND", ["2024-02-01 00:00:00.5", "2000-02-29 00:00:01", null]],
  ["day = at", [0, 1, null]],
  ["utc = '2024-02-29 14:00+02:00'", [1, 0, null]],
  ["clock > '10:00'", [0, 1, null]],
  ["days_between(day, DATE '2024-03-01')", [30, 8767, null]],
  ["extract(day FROM at)", [31, 29, null]],
  ["at < localtimestamp AND utc < now() AND day < current_date AND at < utc_timestamp()", [1, 1, null]],
  ["u = '00000000-0000-4000-8000-00000000000A'", [1, 0, null]],
  ["CAST(uuid() AS text) LIKE '________-____-____-____-____________'", [1, 1, 1]],
  ["TRUE OR CAST(r AS uuid) IS NULL", [1, 1, 1], "mariadb mysql sqlite mssql"],
  ["bin = x'61'", [0, 1, null]],
  ["json_typeof(j)", ["object", "array", null], "mssql"],
  ["concat(json_value(j, '$.a'), json_value(j, '$.n'), json_value(j, '$.l[0]'))", ["xy", "", ""], "mssql"],
];

testOn(...ENGINES)("each engine gives an expression's own values, or refuses it", async () => {
  const { columns, batch, engines } = await setUp(TABLE + ROWS);
  for (const [sql, values, refusing = ""] of CASES) {
    const { expression } = parseExpression(sql, { columns });
    const expected = values?.map((value) => (value === null ? null : String(value)));
    if (expected) expect.soft(ownValues(sql, batch), `${sql} in our evaluator`).toEqual(expected);
    for (const each of engines) {
      const printed = each.print(expression);
      const found = printed && (await each.values(printed.sql, expression.type).catch(String));
      const isRefused = refusing.split(" ").includes(each.engine);
      expect.soft(found, `${sql} in ${each.engine}: ${printed?.sql}`).toEqual(isRefused ? undefined : expected);
    }
  }
});

testOn(...ENGINES)("a condition works as a table's check", async () => {
  const { columns, engines } = await setUp(TABLE);
  const check = "b OR s IN ('new', 'done') AND coalesce(d, 1) > 0";
  const { expression } = parseExpression(check, { columns, type: "boolean" });
  for (const each of engines) {
    const { db, engine } = each;
    const { sql } = each.print(expression, true);
    await db.query(
      engine === "sqlite"
        ? `ALTER TABLE t ADD unused int CHECK (${sql})`
        : `ALTER TABLE t ADD CONSTRAINT is_known CHECK (${sql})`,
    );
    const rows = ["'1', 'x', 0", "'0', 'new', NULL", "'0', 'NEW', 1", "'0', 'new ', 1", "'0', 'done', -0.5"];
    for (const [id, row] of rows.entries())
      await db.query(`INSERT INTO t (id, b, s, d) VALUES (${id}, ${row})`).catch(() => {});
    expect(await db.column("SELECT id FROM t ORDER BY id"), engine).toEqual(["0", "1"]);
  }
});

const SEED = Number(process.env.TABLEFERRY_TEST_SEED ?? 1);
const COUNT = LONG ? 10_000 : 500;

async function compareEngines() {
  const { columns, batch, engines } = await setUp(TABLE + ROWS + MORE_ROWS);
  const compared = Object.fromEntries(engines.map(({ engine }) => [engine, 0]));
  const differences = [];
  for (const sql of randomExpressions(SEED, COUNT)) {
    const { expression } = parseExpression(sql, { columns });
    // In a translated pattern `.` matches a line break. The evaluator, like SeaTunnel, needs a flag for that.
    const own = JSON.stringify(
      ownValues(
        sql.replaceAll("'^a.$'", () => "'^a.$', 'n'"),
        batch,
      ),
    );
    const results = [{ engine: "own", values: own }];
    for (const each of engines) {
      const printed = each.print(expression);
      const values = printed && String(await each.values(printed.sql, expression.type).then(JSON.stringify, String));
      // PostgreSQL comes first. Where a value overflows, the others may fail or go on in their own ways.
      if (each.engine === "postgres" && values.includes("out of range")) break;
      const isExact = printed?.caveats.length === 0 && !values.includes("out of range");
      if (isExact) results.push({ engine: each.engine, printed: printed.sql, values });
    }
    const failed = results.some(({ values }) => !values.startsWith("["));
    if (failed || new Set(results.map(({ values }) => values)).size > 1) differences.push({ sql, results });
    for (const { engine } of results.slice(1)) compared[engine]++;
  }
  expect(differences.toSorted((a, b) => a.sql.length - b.sql.length).slice(0, 5)).toEqual([]);
  for (const [engine, count] of Object.entries(compared)) expect(count, engine).toBeGreaterThan(COUNT / 3);
}

testOn(...ENGINES)(`${COUNT} random expressions of seed ${SEED} agree`, { timeout: 900_000 }, compareEngines);

/** Undefined if the engine's reading refuses it. */
function readAs({ engine, columns }, sql) {
  try {
    return parseExpression(sql, { columns, reading: READINGS[engine] });
  } catch (error) {
    if (error.name !== "TableferryError") throw error;
  }
}

// Much of our language is also each engine's own SQL, where it may mean something else.
async function compareWithNative() {
  const { engines } = await setUp(TABLE + ROWS + MORE_ROWS);
  const [postgres] = engines;
  const differences = [];
  for (const source of engines.filter(({ engine }) => engine in READINGS)) {
    let compared = 0;
    for (const sql of randomExpressions(SEED, COUNT)) {
      const read = readAs(source, sql);
      const printed = read?.caveats.length === 0 && postgres.print(read.expression);
      if (!printed || printed.caveats.length > 0) continue;
      const valuesIn = (each, text) => each.values(text, read.expression.type).then(JSON.stringify, () => undefined);
      const [native, translated] = [await valuesIn(source, sql), await valuesIn(postgres, printed.sql)];
      if (!native || !translated) continue;
      if (native !== translated) differences.push({ engine: source.engine, sql, native, translated });
      compared++;
    }
    expect(compared, source.engine).toBeGreaterThan(COUNT / 20);
  }
  expect(differences.toSorted((a, b) => a.sql.length - b.sql.length).slice(0, 12)).toEqual([]);
}

testOn(...ENGINES)(
  `random expressions of seed ${SEED} are read as each engine means them`,
  { timeout: 900_000 },
  compareWithNative,
);
