import { strict as assert } from "node:assert";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openDuckdb } from "../support/duckdb.js";
import { pipe } from "./baselines.js";
import { createStatement, digest } from "./lab.js";
import { measure, shellQuote, tableferry, together } from "./measure.js";

/** DuckDB writes the same rows again, with the same compression. */
async function parquetSizes(lab, rows) {
  const source = await lab.source("postgres", rows);
  const folder = mkdtempSync(join(tmpdir(), "tableferry-bench-"));
  const [ours, theirs] = ["ours", "theirs"].map((name) => join(folder, `${name}.parquet`));
  const duckdb = { ...openDuckdb(join(folder, "check.duckdb")), engine: "duckdb" };
  try {
    await measure(tableferry(source, { url: `file:${ours}` }));
    await duckdb.query(`CREATE TABLE lineitem AS FROM '${ours}'; ALTER TABLE lineitem ADD PRIMARY KEY (id)`);
    assert.equal(await digest(duckdb), source.digest, "DuckDB doesn't find the table in our file");
    await duckdb.query(`COPY lineitem TO '${theirs}' (COMPRESSION snappy)`);
    const [size, other] = [ours, theirs].map((path) => statSync(path).size / 1e6);
    return [`${size.toFixed(1)} MB, which is ${(size / other).toFixed(2)} times DuckDB's ${other.toFixed(1)} MB`];
  } finally {
    await duckdb.close();
    rmSync(folder, { recursive: true });
  }
}

export function fileComparisons(lab, rows) {
  /** `steps` gives the command that is measured, and those that must run before and after it to fill `back`. */
  const contender = (name, steps, { size = rows, ...more } = {}) => ({
    name,
    ...more,
    async prepare() {
      const [source, back] = [await lab.source("postgres", size), await lab.empty("postgres")];
      const folder = mkdtempSync(join(tmpdir(), "tableferry-bench-"));
      const { before, command, after } = steps(source, { folder, url: `file:${folder}` }, back, size);
      if (before) await measure(before);
      return {
        command,
        async check() {
          try {
            if (after) await measure(after());
            assert.equal(await digest(back), source.digest, `${name} didn't copy the table exactly`);
          } finally {
            rmSync(folder, { recursive: true });
            await back.close();
          }
        },
      };
    },
  });

  const psql = (database, sql) => `${database.client} -c ${shellQuote(sql)}`;
  /** Everyone's CSV is checked by PostgreSQL's own reader. */
  const loadCsv = (folder, back) =>
    [
      createStatement("postgres"),
      ...readdirSync(folder).flatMap((name) =>
        name.endsWith(".csv") ? `\\copy lineitem FROM '${join(folder, name)}' CSV HEADER` : [],
      ),
      "ALTER TABLE lineitem ADD PRIMARY KEY (id)",
    ]
      .map((sql) => psql(back, sql))
      .join(" && ");
  const byHand = contender("psql \\copy, two streams, synced", (source, { folder }, back, size) => ({
    command: together(
      [`id <= ${size / 2}`, `id > ${size / 2}`].map((half, at) => {
        const file = join(folder, `${at}.csv`);
        const copy = psql(source, `\\copy (SELECT * FROM lineitem WHERE ${half}) TO '${file}' CSV HEADER`);
        return `${copy} && sync ${shellQuote(file)}`;
      }),
    ),
    after: () => loadCsv(folder, back),
  }));

  const piped = contender("psql into psql", (source, _, back, size) => ({
    command: pipe(source, back, { name: "lineitem", half: size / 2, create: createStatement }),
  }));

  const writing = (format) => (source, files, back) => ({
    command: tableferry(source, files, `--format ${format}`),
    after: () => (format === "csv" ? loadCsv(join(files.folder, "lineitem"), back) : tableferry(files, back)),
  });
  const reading = (format) => (source, files, back) => ({
    before: tableferry(source, files, `--format ${format}`),
    command: tableferry(files, back),
  });
  const comparison = (title, steps, ...others) => ({
    title: `Files: ${title}`,
    ours: contender("tableferry", steps),
    others: [...others, contender("tableferry, a tenth of it", steps, { size: rows / 10, compareMemory: true })],
  });
  return [
    comparison("PostgreSQL to CSV", writing("csv"), byHand),
    comparison("PostgreSQL to Parquet", writing("parquet"), contender("tableferry, to CSV", writing("csv"))),
    comparison("PostgreSQL to JSON Lines", writing("jsonl")),
    comparison("CSV to PostgreSQL", reading("csv")),
    comparison("Parquet to PostgreSQL", reading("parquet"), piped),
    { title: "Files: the size of Parquet", report: () => parquetSizes(lab, rows) },
  ];
}
