// Our evaluator agrees with PostgreSQL row by row, on random and extreme values. Where one of them fails, so does the other.
import { compileExpression } from "@tableferry/expression/internal";
import { expect } from "vitest";
import { database, LONG, testOn } from "../support/databases.js";
import { seeded } from "../support/random.js";
import { batchIn, ownValues, spelt } from "./engines.js";

const SEED = Number(process.env.TABLEFERRY_TEST_SEED ?? 1);
const ROWS = LONG ? 5000 : 150;

function randomTable() {
  const below = seeded(SEED);
  const pick = (items) => items[below(items.length)];
  const some = (characters, most) => Array.from({ length: below(most + 1) }, () => pick([...characters])).join("");
  const number = (whole, fraction = 0) =>
    `${pick(["", "-"])}0${some("01234567899", whole)}${fraction ? `.${some("0123455599", fraction)}0` : ""}`;
  const clock = () => `${below(24)}:${below(60)}:${below(60)}.${some("0599", 5)}0`;
  const date = () => {
    const year = String(pick([1990 + below(50), 1 + below(4000)])).padStart(4, "0");
    return `${year}-${1 + below(12)}-${1 + below(28)}`;
  };
  const era = () => pick(["", "", "", " BC"]);
  const specials = ["NaN", "Infinity", "-Infinity", "0"];
  const days = ["infinity", "-infinity", "2024-01-31", "2000-02-29", "0001-01-01", "0001-12-31 BC", "12000-12-31"];
  /** For each type, its columns, a random value, and values at its edges. */
  const types = [
    ["bigint", "i j", () => number(18), ["9223372036854775807", "-9223372036854775808", "9007199254740992", "-1", "0"]],
    ["int", "n", () => String(below(40) - 10), ["0", "1"]],
    ["numeric(15, 2)", "p q", () => number(12, 3), ["9999999999999.99", "-0.01", "0", "NaN"]],
    ["numeric", "d e", () => number(20, 12), specials],
    ["float8", "f g", () => `${number(3, 8)}e${below(20) - 10}`, [...specials, "1e308"]],
    ["varchar(8)", "s r", () => some("ab é😀\uffff", 8), ["", "a"]],
    ["text", "pattern", () => some("ab%%_😀", 5), ["%", ""]],
    ["date", "day other", () => date() + era(), days],
    ["timestamp", "at since", () => `${date()} ${clock()}${era()}`, days],
    ["timestamp", "recent", () => `2024-${pick(["03-10", "11-03", "07-01"])} ${below(4)}:${below(60)}`, ["1900-01-01"]],
    ["time", "clock", clock, ["00:00", "23:59:59.999999"]],
    [
      "interval",
      "span gap",
      () => `${number(1)} mons ${number(2)} days ${pick(["+", "-"])}${clock()}`,
      ["0", "1 mon", "30 days"],
    ],
  ];
  const columns = types.flatMap(([type, names, random, edges]) =>
    names.split(" ").map((name) => ({ name, type, random, edges })),
  );
  const cell = ({ random, edges }) => (below(20) === 0 ? "NULL" : `'${below(4) === 0 ? pick(edges) : random()}'`);
  const rows = Array.from({ length: ROWS }, (_, id) => `(${id}, ${columns.map(cell)})`);
  return `CREATE TABLE t (id int PRIMARY KEY, ${columns.map(({ name, type }) => `"${name}" ${type}`)});
    INSERT INTO t VALUES ${rows};`;
}

const ATTEMPT = `CREATE FUNCTION attempt(expression text, r t) RETURNS text LANGUAGE plpgsql
  SET timezone = 'UTC' SET datestyle = 'ISO' SET intervalstyle = 'postgres' SET extra_float_digits = 1 AS $$
  DECLARE result text;
  BEGIN
    EXECUTE format('SELECT (%s)::text FROM t WHERE id = $1', expression) INTO result USING r.id;
    RETURN result;
  EXCEPTION WHEN data_exception OR feature_not_supported THEN RETURN '!';
  END $$;`;

const pairs = (a, b, operators) => operators.split(" ").map((operator) => `${a} ${operator} ${b}`);
/** PostgreSQL gives NULL or an infinity for a part of an infinite date. We fail, as its division by zero does. */
const part = (field, of) => [
  `extract(${field} FROM ${of})`,
  `floor(extract(${field} FROM ${of})) + 0 / isfinite(${of})::int`,
];

/** Ours, and PostgreSQL's spelling if it has another. */
const EXPRESSIONS = [
  ...pairs("i", "j", "+ - * / % < ="),
  ...pairs("i", "n", "* / %"),
  ...pairs("p", "q", "+ - * % >="),
  ...pairs("d", "e", "+ - * % < ="),
  ...pairs("f", "g", "+ - < ="),
  ...pairs("i", "d", "* <"),
  ...["- i", "abs(i)", "abs(d)", "f * 2", "f / n", "p + f", "greatest(p, i)", "least(f, g)", "d BETWEEN p AND e"],
  ...["floor(d)", "ceil(p)", "round(p, 1)", "round(d, n)", "trunc(d, n)", "round(p, -2)", "floor(f)", "sqrt(f)"],
  ...[
    "CAST(d AS bigint)",
    "CAST(i AS int)",
    "CAST(d AS decimal(12, 3))",
    "CAST(d AS double precision)",
    "CAST(p AS text)",
  ],
  ["p / q", "round(round(p, 60) / q, 16)"],
  ["d / e", "round(round(d, 90) / e, greatest(16, scale(d) + 6))"],

  ["s < r", 's < r COLLATE "C"'],
  ...["s LIKE pattern", "s || r", "length(s)", "reverse(s)", "position(left(r, 1) IN s)", "replace(s, left(r, 1), r)"],
  ...["lpad(s, n, r || '.')", "rpad(s, n)", "ltrim(s, r)", "rtrim(s, r)", "translate(s, r, 'xy')", "repeat(s, n)"],
  ...[
    "split_part(s, 'a', n % 3)",
    "right(s, abs(n))",
    "substr(s, abs(n) + 1, 2)",
    "ascii(s)",
    "md5(s)",
    "concat_ws('-', s, i, r)",
  ],
  "CAST(s AS varchar(3))",
  ["regexp_replace(s, '(a|😀)+(.)', '$2$1')", "regexp_replace(s, '(a|😀)+(.)', '\\2\\1', 'g')"],

  ...[
    "day < other",
    "day <= at",
    "at > since",
    "day + n",
    "day - other",
    "CAST(at AS date)",
    "CAST(day AS timestamptz)",
  ],
  ...["at + span", "at - span", "day + span", "at - since", "clock + span", "span < gap", "span - gap", "span * n"],
  ...["year", "quarter", "month", "week", "day", "hour", "millisecond"].map((unit) => `date_trunc('${unit}', at)`),
  ...["year", "quarter", "month", "week", "day", "doy", "dow", "isodow", "hour", "minute", "second"].map((field) =>
    part(field, "at"),
  ),
  ["extract(epoch FROM at)", "extract(epoch FROM at) + 0 / isfinite(at)::int"],
  "extract(epoch FROM span)",
  ["dateadd(at, n, 'MONTH')", "at + n * INTERVAL '1 month'"],
  ["datediff(at, since)", "since::date - at::date"],
  ["to_char(recent, 'EEE dd MMM yyyy hh:mm a')", "to_char(recent, 'Dy DD Mon YYYY HH12:MI AM')"],
  [
    "convert_tz(recent, 'America/New_York', 'Asia/Tokyo')",
    "recent AT TIME ZONE 'America/New_York' AT TIME ZONE 'Asia/Tokyo'",
  ],
];

/** PostgreSQL marks a positive part that follows a negative one. */
const plainInterval = (text) => text.replaceAll("+", "");

testOn("postgres")(
  `each function agrees with PostgreSQL's on ${ROWS} rows of seed ${SEED}`,
  { timeout: 900_000 },
  async () => {
    const db = await database("postgres", randomTable() + ATTEMPT);
    const batch = await batchIn(db);
    const differences = [];
    for (const each of EXPRESSIONS) {
      const [sql, native = sql] = [each].flat();
      const { type, reads } = compileExpression(sql, { columns: batch.schema.columns });
      const answers = await db.column(`SELECT attempt($sql$${native}$sql$, t) FROM t ORDER BY id`);
      const plain = (text) => (type.kind === "interval" ? plainInterval(text) : spelt(text, type.kind));
      const expected = answers.map((answer) => (answer === null || answer === "!" ? answer : plain(answer)));
      const own = ownValues(sql, batch).map((value) => (value?.startsWith("!") ? "!" : value));
      const row = own.findIndex((value, at) => value !== expected[at]);
      const cellOf = (name) =>
        batch.text(
          row,
          batch.schema.columns.findIndex((column) => column.name === name),
        );
      if (row >= 0) differences.push({ sql, cells: reads.map(cellOf), own: own[row], expected: expected[row] });
      expect(new Set(expected.filter((answer) => answer !== null && answer !== "!")).size, sql).toBeGreaterThan(1);
    }
    expect(differences).toEqual([]);
  },
);
