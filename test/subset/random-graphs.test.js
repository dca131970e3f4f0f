import { read } from "@tableferry/core";
import { expect } from "vitest";
import { database, ENGINES, LONG, testEach } from "../support/databases.js";
import { dialects } from "../support/jobs.js";
import { expectedRows, randomGraph, toJob } from "./model.js";

const SOURCES = [...ENGINES, "duckdb", "mssql"];
const RUNS = Number(process.env.TABLEFERRY_TEST_RUNS ?? (LONG ? 100 : 8));

testEach(SOURCES, "a subset of a random graph of tables has the rows that the model gives", async (engine) => {
  const db = await database(engine, engine === "sqlite" ? "PRAGMA foreign_keys = OFF" : undefined);
  // SQLite is quick, so it tries the most shapes.
  const runs = engine === "sqlite" ? 20 * RUNS : RUNS;
  for (let run = 0; run < runs; run++) {
    const seed = 10_000 * SOURCES.indexOf(engine) + run;
    const graph = randomGraph(seed);
    const { statements, source } = toJob(graph, engine);
    for (const statement of statements) await db.query(statement);

    const found = Object.fromEntries(graph.tables.map(({ name }) => [name, []]));
    for await (const { table, input } of read({ source: { url: db.url, ...source } }, { dialects })) {
      found[table.split(".").at(-1)].push(Number(input.n));
    }
    for (const numbers of Object.values(found)) numbers.sort((a, b) => a - b);
    expect(found, `seed ${seed}`).toEqual(expectedRows(graph));
  }
});
