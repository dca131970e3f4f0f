// Jobs whose cost is in their tables and round trips, and not in their rows.
import { strict as assert } from "node:assert";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startProxy } from "@tableferry/testkit";
import { findProgram } from "@tableferry/testkit/internal";
import { measure, shellQuote, tableferry } from "./measure.js";

const DELAY_MILLISECONDS = 20;
const CATALOGS = "pg_class, pg_attribute, pg_type, pg_index, pg_constraint, pg_depend";
const made = new Map();

async function tablesOf(lab, count, rows) {
  if (!made.has(count)) {
    const database = await lab.empty("postgres");
    for (let first = 0; first < count; first += 100) {
      const names = Array.from({ length: Math.min(100, count - first) }, (_, at) => `t${first + at}`);
      const create = (
        name,
      ) => `CREATE TABLE ${name} (id bigint PRIMARY KEY, n integer NOT NULL, amount numeric(12,2), note varchar(40), at timestamp);
        INSERT INTO ${name} SELECT i, i % 97, i / 100.0, md5(i || '${name}'), timestamp '2020-01-01' + i * interval '1 minute' FROM generate_series(1, ${rows}) i`;
      await database.query(names.map(create).join(";"));
    }
    // Otherwise autovacuum would do this during some contender's run.
    await database.query(rows > 0 ? "VACUUM ANALYZE" : `VACUUM ANALYZE ${CATALOGS}`);
    made.set(count, database);
  }
  return made.get(count);
}

const digest = async ({ query }, count) => {
  const rows = Array.from({ length: count }, (_, at) => `SELECT t::text FROM t${at} t`).join(" UNION ALL ");
  const keys = "SELECT count(*) FROM pg_constraint WHERE contype = 'p' AND connamespace = 'public'::regnamespace";
  return String(await query(`SELECT count(*), sum(hashtext(t)), (${keys}) FROM (${rows}) every`));
};

const contender = (name, command) => ({
  name,
  async prepare(lab) {
    const [source, target] = [await tablesOf(lab, 500, 1000), await lab.empty("postgres")];
    return {
      command: command(source, target, await lab.server("postgres")),
      async check() {
        assert.equal(await digest(target, 500), await digest(source, 500), `${name} didn't copy the tables exactly`);
        await target.close();
      },
    };
  },
});

/** Empty tables that each have an enum, a domain, a sequence, a check, an index and a foreign key. */
async function typedTables(lab, count) {
  const key = `typed ${count}`;
  if (!made.has(key)) {
    const database = await lab.empty("postgres");
    for (let at = 0; at < count; at++) {
      await database.query(`CREATE TYPE e${at} AS ENUM ('a', 'b'); CREATE DOMAIN d${at} AS int CHECK (VALUE > 0);
        CREATE TABLE t${at} (id serial PRIMARY KEY, e e${at} DEFAULT 'a', d d${at}, s text CHECK (s <> ''),
          parent int REFERENCES t${at >> 1});
        CREATE INDEX ON t${at} (parent)`);
    }
    await database.query("VACUUM ANALYZE");
    made.set(key, database);
  }
  return made.get(key);
}

/** A command that prints the statements for empty tables. */
const planner = (name, command, count, makeTables) => ({
  name,
  async prepare(lab) {
    const source = await makeTables(lab, count);
    const target = await lab.empty("postgres");
    const folder = mkdtempSync(join(tmpdir(), "tableferry-bench-"));
    const output = join(folder, "plan.txt");
    return {
      command: `${command(source, target, await lab.server("postgres"))} > ${shellQuote(output)}`,
      async check() {
        const printed = readFileSync(output, "utf8");
        rmSync(folder, { recursive: true });
        for (const words of [/CREATE TABLE/g, /PRIMARY KEY/g]) assert.equal(printed.match(words).length, count);
        await target.close();
      },
    };
  },
});

const pgDump = (source, { programs }, flags = "") =>
  `${findProgram("pg_dump", [programs])} ${flags} ${shellQuote(source.url)}`;

const planning = (what, ...tables) => ({
  title: `Tables: planning ${what}`,
  ours: planner("tableferry plan", (source, target) => tableferry(source, target, "", "plan"), ...tables),
  others: [planner("pg_dump -s", (source, _, server) => pgDump(source, server, "-s"), ...tables)],
});

/** The round trips of a command on both sides together, and its time, with a delay each way. */
async function delayed(lab, count, command, flags) {
  const ends = [await tablesOf(lab, count, 1000), await lab.empty("postgres")];
  const proxies = await Promise.all(ends.map(({ url }) => startProxy(url, { delayMilliseconds: DELAY_MILLISECONDS })));
  const { seconds } = await measure(tableferry(...proxies, flags, command));
  const trips = proxies.reduce((sum, proxy) => sum + proxy.connections.roundTrips, 0);
  await Promise.all(proxies.map((proxy) => proxy.close()));
  if (command === "copy") assert.equal(await digest(ends[1], count), await digest(ends[0], count));
  await ends[1].close();
  return `${command} of ${count} tables: ${trips} round trips (${(trips / count).toFixed(2)} for each table), ${seconds.toFixed(1)} s`;
}

export const manyTables = () => [
  {
    title: "Tables: 500 of 1,000 rows, PostgreSQL to PostgreSQL",
    ours: contender("tableferry", (source, target) => tableferry(source, target)),
    others: [
      contender("pg_dump into psql", (source, target, server) => `${pgDump(source, server)} | ${target.client}`),
    ],
  },
  {
    title: `Tables: round trips, with ${DELAY_MILLISECONDS} ms of delay each way`,
    report: async (lab) => [
      await delayed(lab, 50, "plan"),
      await delayed(lab, 500, "plan"),
      await delayed(lab, 500, "copy"),
    ],
  },
  planning("5,000 empty ones", 5000, (lab, count) => tablesOf(lab, count, 0)),
  planning("3,000 with types of their own", 3000, typedTables),
];
