// A check, as its own server prints it, gives the same answers once it is translated for another engine.
import { parseExpression } from "@tableferry/expression";
import { expect } from "vitest";
import { database, ENGINES, testOn } from "../support/databases.js";
import { columnsOf, copies, Evaluator, READINGS } from "./engines.js";

/** The last row alone has letters beyond ASCII, and a translation with a caveat may differ there. */
const ROWS = `(1, 7, 2, 1.50, 'new', 'ab', 'low', '1', '2024-01-31', '2024-02-01 00:00:00'),
  (2, -7, 0, -0.01, 'NEW', 'AB', 'high', '0', '1999-12-31', '1999-12-31 00:00:00'),
  (3, 0, 5, 0, 'new ', 'a', 'low', '0', '2024-03-01', '2024-02-29 23:59:59'),
  (4, 3, 3, 100, '', 'a%', NULL, '1', '2024-01-01', NULL),
  (5, 1, NULL, 1, 'a_b\n', NULL, NULL, NULL, NULL, NULL),
  (6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (7, 2, 1, 2, 'NÉW', 'é', 'high', '1', '2000-02-29', '2000-02-29 00:00:00')`;
const TABLES = {
  postgres: `CREATE TYPE level AS ENUM ('low', 'high'); CREATE TABLE t (id int PRIMARY KEY, i int, n smallint,
    d numeric(9, 2), s varchar(20), c char(3), e level, b boolean, day date, at timestamp)`,
  mysql: `CREATE TABLE t (id int PRIMARY KEY, i int, n int unsigned, d decimal(9, 2), s varchar(20),
    c varchar(3) COLLATE utf8mb4_bin, e enum('low', 'high'), b tinyint(1), day date, at datetime) CHARSET utf8mb4`,
  sqlite: `CREATE TABLE t (id integer PRIMARY KEY, i int, n int, d decimal(9, 2), s text, c text COLLATE NOCASE, e text,
    b boolean, day date, at datetime)`,
};

const EVERYWHERE = [
  "i > 0 AND n <= 5 OR i = -7",
  "d >= 0 AND d <> 1.5",
  "i NOT BETWEEN 1 AND n",
  "s IN ('new', 'done')",
  "s <> ''",
  "c NOT IN ('ab', 'a ')",
  "e = 'low' OR e IS NULL",
  "(i IS NULL) = (n IS NULL)",
  "length(s) > 3",
  "lower(s) = s",
  "trim(s) = 'new'",
  "s LIKE 'n_w%'",
  "s NOT LIKE '%\\_%'",
  "coalesce(nullif(s, ''), 'none') = 'none'",
  "CASE WHEN i > 1 THEN n WHEN i < 0 THEN 1 END = 2",
  "abs(i) % 2 = 1",
  "substr(s, 2, 1) = 'e'",
  "day >= '2024-01-01'",
  "at < '2024-02-01 00:00:01'",
  "NOT b",
];
const OF_MYSQL = [
  "i IN (TRUE, FALSE)",
  "b IN (0, 1)",
  "(i IS NULL) + (n IS NULL) = 1",
  "i DIV n > 1",
  "i % n = 0",
  "char_length(s) = 3",
  "concat(s, '-', i) = 'NEW-7'",
  "greatest(i, 2) = 2",
  "if(b, i, n) > 2",
  "NOT (i <=> n)",
  "locate('EW', s) > 0",
  "s REGEXP '^[a-z_]+$'",
  "c REGEXP '^a.?$'",
  "at > day",
  "datediff(at, day) = 1",
  "at <= day + INTERVAL 1 DAY",
  "year(day) = 2024",
];
const OWN = {
  postgres: [
    "i / 2 = -3",
    "num_nonnulls(i, n, e) = 1",
    "greatest(i, n) = 1",
    "e = ANY (ARRAY['high'::level])",
    "b IS NOT FALSE",
    "i IS DISTINCT FROM n",
    "length(c) = 1",
    "c::text = 'a '",
    "floor(i) / 2 = 3.5",
    "concat(s, i) = ''",
    "s || i = 'new7'",
    "s ILIKE 'n%'",
    "s ~ '^[a-z_]+$'",
    "s !~* '^n.w'",
    "position('e' IN s) = 2",
    "\"left\"(s, 1) = 'n'",
    "octet_length(s) = 4",
    "at > day",
    "day + 1 = at::date",
    "at::date - day = 1",
    "at <= day + '1 day'::interval",
    "extract(year FROM day) = 2024",
    "d::numeric(9, 0) = 2",
  ],
  mysql: OF_MYSQL,
  mariadb: OF_MYSQL,
  sqlite: [
    "b IN (0, 1)",
    "i IN (TRUE, FALSE)",
    "i > '1'",
    "i / n == 3",
    "max(i, n) = 1",
    "i IS NOT n",
    "s NOTNULL",
    "s || i = 'new7'",
    "s GLOB '[a-z]?w*'",
    "c GLOB 'a*'",
    "instr(c, 'B') > 0",
    "upper(c) = 'ab'",
    "[s] = 'new' AND `i` > 0",
  ],
};

/** Has the server store the check, and gives it back in the server's words. */
async function asStored({ engine, query, value }, sql) {
  if (engine === "sqlite") return sql;
  const like = engine === "postgres" ? "(LIKE t)" : "LIKE t";
  await query(
    `DROP TABLE IF EXISTS checked; CREATE TABLE checked ${like}; ALTER TABLE checked ADD CONSTRAINT k CHECK (${sql})`,
  );
  if (engine === "postgres")
    return value("SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint WHERE conname = 'k'");
  const [[, definition]] = await query("SHOW CREATE TABLE checked");
  return /CHECK \((.*)\)\n/.exec(definition)[1];
}

for (const engine of ENGINES) {
  testOn(...ENGINES)(`the checks of ${engine} give its own answers in every engine`, async () => {
    const source = await database(engine, `${TABLES[engine] ?? TABLES.mysql}; INSERT INTO t VALUES ${ROWS}`);
    const columns = await columnsOf(source);
    const targets = await copies(source);
    const refused = [];
    for (const sql of [...EVERYWHERE, ...OWN[engine]]) {
      const expected = await new Evaluator(source, columns).values(sql, "boolean");
      const stored = await asStored(source, sql);
      const { expression, caveats } = parseExpression(stored, { columns, reading: READINGS[engine], type: "boolean" });
      for (const target of targets) {
        const printed = target.print(expression);
        if (!printed) refused.push(`${target.engine}: ${sql}`);
        const found = printed
          ? await target.values(printed.sql, "boolean").catch((error) => [String(error)])
          : expected;
        const rows = caveats.length + (printed?.caveats.length ?? 0) > 0 ? -1 : undefined;
        expect
          .soft(found.slice(0, rows), `${stored} in ${target.engine}: ${printed?.sql}`)
          .toEqual(expected.slice(0, rows));
      }
    }
    const isExpected = (line) =>
      /^(sqlite|mssql): .*(~|REGEXP|GLOB)|^sqlite: (d::|floor)|^mssql: .*length\(s\)/.test(line);
    expect(refused.filter((line) => !isExpected(line))).toEqual([]);
  });
}

const REFUSED = {
  postgres: {
    "s < 'n'": "< depends on how the source sorts text",
    "e > 'low'": "> depends on how the source sorts text",
    "s ~ '\\mnew'": "databases don't agree on what \\mnew means",
    "s ~ c": "a pattern must be a literal",
    "substring(s, 'n.') = 'ne'": "this use of substring on text and text",
    "s::inet IS NULL": "the type inet isn't known",
    "is_valid(s)": "is_valid isn't known",
    "s = 'a' COLLATE \"C\"": "COLLATE can't be translated",
  },
  mariadb: {
    "s >= 'n'": ">= depends on how the source sorts text",
    "s = c": "the columns compare text in different ways",
    "substr(s, -1) = 'w'": "argument 2 of substring must be a literal of at least 1",
    "day + 1 > 0": "+ can't take date and integer",
    "concat(s, c) = 'ab'": "the columns compare text in different ways",
    "s = 7": "= can't take text and integer",
  },
  sqlite: {
    "at <= '2024-01-01'": "this use of <= on timestamp and text",
    "at > day": "this use of > on timestamp and date",
    "length(s) > '0'": "this use of > on integer and text",
    "'ab' IN (c)": "this use of in",
    "i = 0x10": "a hexadecimal number",
    "typeof(i) = 'integer'": "typeof isn't known",
    "CAST(s AS integer) > 0": "the type integer isn't known",
  },
};

for (const [engine, cases] of Object.entries(REFUSED)) {
  testOn(engine)(`what only ${engine} can compute is refused, with the reason`, async () => {
    const columns = await columnsOf(await database(engine, TABLES[engine] ?? TABLES.mysql));
    for (const [sql, reason] of Object.entries(cases))
      expect.soft(() => parseExpression(sql, { columns, reading: READINGS[engine] }), sql).toThrow(reason);
  });
}

const CAVEATS = {
  postgres: { "c ~ '^[a-z]*$'": /pad a short value/, "at::timestamptz > '2024-01-01'": /time zone/ },
  mariadb: { "s = 'a'": /ignores accents/, "if(b, 'a', 'b') = 'A'": /connection's collation/ },
  sqlite: { "i * 0.1 = 0.3": /decimals as floats/ },
};

for (const [engine, cases] of Object.entries(CAVEATS)) {
  testOn(engine)(`what ${engine} computes a little differently comes with a caveat`, async () => {
    const columns = await columnsOf(await database(engine, TABLES[engine] ?? TABLES.mysql));
    for (const [sql, caveat] of Object.entries(cases))
      expect.soft(parseExpression(sql, { columns, reading: READINGS[engine] }).caveats.join(), sql).toMatch(caveat);
  });
}
