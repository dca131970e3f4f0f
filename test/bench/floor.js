// The floor of a copy into PostgreSQL is the target's work alone: a binary `COPY` from ready files in two streams, and
// then the key.
import { strict as assert } from "node:assert";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createStatement, digest } from "./lab.js";
import { measure, shellQuote, together } from "./measure.js";

const psql = (database, sql) => `${database.client} -c ${shellQuote(sql)}`;
const written = new Map();

/** A file for each half of the table, quoted for the shell. They are synced, so that no run waits for that. */
async function writeHalves(source, rows) {
  const folder = mkdtempSync(join(tmpdir(), "tableferry-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const files = [];
  for (const half of [`id <= ${rows / 2}`, `id > ${rows / 2}`]) {
    const file = shellQuote(join(folder, String(files.length)));
    const dump = `COPY (SELECT * FROM lineitem WHERE ${half}) TO STDOUT (FORMAT binary)`;
    await measure(`${psql(source, dump)} > ${file} && sync ${file}`);
    files.push(file);
  }
  return files;
}

export const floorContender = (rows) => ({
  name: "the floor",
  async prepare(lab) {
    const source = await lab.source("postgres", rows);
    const target = await lab.empty("postgres");
    if (!written.has(rows)) written.set(rows, await writeHalves(source, rows));
    const load = psql(target, "COPY lineitem FROM STDIN (FORMAT binary)");
    const steps = [
      psql(target, createStatement("postgres")),
      `{ ${together(written.get(rows).map((file) => `${load} < ${file}`))}; }`,
      psql(target, "ALTER TABLE lineitem ADD PRIMARY KEY (id)"),
    ];
    return {
      command: steps.join(" && "),
      async check() {
        assert.equal(await digest(target), source.digest, "the floor didn't load the table exactly");
        await target.close();
      },
    };
  },
});
