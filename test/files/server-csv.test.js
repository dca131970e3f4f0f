// PostgreSQL's own CSV must become the very files that are written from cells.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import files from "../../packages/files/dist/index.js";
import { CsvEncoder } from "../../packages/files/dist/sink/encode/csv-encoder.js";
import { database, scratchFolder, testOn } from "../support/databases.js";
import { copy, countThreads } from "../support/jobs.js";

/** The file's bytes, and whether they came from the server's CSV. */
async function written(source, table, { query = "", job } = {}) {
  const encode = vi.spyOn(CsvEncoder.prototype, "encode");
  onTestFinished(() => encode.mockRestore());
  encode.mockClear();
  const path = join(scratchFolder(), "t.csv");
  // The package's own entry has its own copy of the encoder.
  await copy(source, { url: `file:${path}${query}` }, { source: { tables: [table] }, dialect: files, job });
  return { text: readFileSync(path, "latin1"), passed: encode.mock.calls.some(([batch]) => batch.encoding === "csv") };
}

/** A rate limit needs the cells. */
const BY_CELLS = { job: { rowsPerSecond: 1e9 } };

testOn("postgres")("every short string, in every place, is written as it is from cells", async () => {
  const source = await database(
    "postgres",
    String.raw`CREATE TABLE one AS WITH piece AS (SELECT unnest(ARRAY['', 'a', 'é', 'words go', ' ', ',', '"', E'\\', '.',
        E'\n', E'\r', E'\t', chr(1), chr(12), chr(14), '#', ']']) AS p)
      SELECT a.p || b.p || c.p || d.p AS s FROM piece a, piece b, piece c, piece d UNION ALL SELECT NULL;
    CREATE TABLE three AS SELECT s AS a, lag(s, 100) OVER () AS b, reverse(s) AS c FROM one;
    CREATE TABLE typed (n numeric, f float8, r real, d date, ts timestamp, t time, i interval, u uuid, j json, b varbit,
      c char(3), m money, p point, long text);
    INSERT INTO typed VALUES (1.10, 1e-300, 0.1, '0044-03-15 BC', 'infinity', '24:00', '1 year -2 days 0.5 s',
      'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', E'[\t1]', B'', 'x', 1234.5, '(1,2)', repeat('x', 3000000) || chr(9));
    INSERT INTO typed (n, f) VALUES ('NaN', '-Infinity')`,
  );
  for (const table of ["one", "three", "typed"]) {
    const passed = await written(source, table);
    const fromCells = await written(source, table, BY_CELLS);
    expect([table, passed.passed, fromCells.passed]).toEqual([table, true, false]);
    expect(passed.text === fromCells.text, table).toBe(true);
  }
});

testOn("postgres")("the server's CSV is used only where it has our spellings", async () => {
  const source = await database(
    "postgres",
    String.raw`CREATE TABLE plain AS SELECT 1 AS n, E'=a\tb' AS s, '' AS e, NULL::text AS nothing;
    CREATE TABLE flags AS SELECT true AS ok;
    CREATE TYPE mood AS ENUM ('a,b');
    CREATE TABLE moods AS SELECT 'a,b'::mood AS m;
    CREATE TABLE lists AS SELECT ARRAY[1] AS list`,
  );
  expect(await written(source, "plain")).toEqual({ text: 'n,s,e,nothing\r\n1,"=a\tb","",\r\n', passed: true });
  expect(await written(source, "flags")).toEqual({ text: "ok\r\ntrue\r\n", passed: false });
  expect(await written(source, "lists")).toEqual({ text: "list\r\n[1]\r\n", passed: false });
  // Labels are checked, which needs the cells.
  expect(await written(source, "moods")).toEqual({ text: 'm\r\n"a,b"\r\n', passed: false });
  for (const query of ["?delimiter=;", "?spreadsheet_safe=true"]) {
    expect((await written(source, "plain", { query })).passed).toBe(false);
  }
});

testOn("postgres")("one lane into plain CSV has no thread, unless it has rules or compresses", async () => {
  const source = await database(
    "postgres",
    "CREATE TABLE t AS SELECT n, repeat('x', 200) FROM generate_series(1, 100000) n",
  );
  async function threadsFor(name, rules) {
    const threads = countThreads();
    const target = { url: `file:${join(scratchFolder(), name)}` };
    await copy(source, target, { source: { tables: ["t"], ...rules }, job: { parallelism: 1 } });
    return threads();
  }
  expect(await threadsFor("t.csv")).toBe(0);
  expect(await threadsFor("t.csv", { filter: { t: "n > 1" } })).toBe(1);
  expect(await threadsFor("t.csv.gz")).toBe(1);
  expect(await threadsFor("t.jsonl")).toBe(1);
});
