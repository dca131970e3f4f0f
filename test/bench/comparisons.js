import { strict as assert } from "node:assert";
import { fileURLToPath } from "node:url";
import { findProgram } from "@tableferry/testkit/internal";
import { pgcopydb, pgloader, pipe } from "./baselines.js";
import { duckdbComparison } from "./duckdb.js";
import { fileComparisons } from "./files.js";
import { floorContender } from "./floor.js";
import { createStatement, digest } from "./lab.js";
import { COMMAND, measure, shellQuote, tableferry } from "./measure.js";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const NAMES = { postgres: "PostgreSQL", mariadb: "MariaDB" };

/** Each comparison sets `ours` against `others`. A contender's `prepare` gives a command and the check of its result. */
export function comparisons(lab, rows) {
  const contender = (name, [from, to], command, { size = rows, before, after, ...more } = {}) => ({
    name,
    ...more,
    async prepare() {
      const [source, target] = [await lab.source(from, size), await lab.empty(to)];
      await before?.(source, target);
      return {
        command: command(source, target, size),
        async check() {
          await after?.(target);
          assert.equal(await digest(target), source.digest, `${name} didn't copy the table exactly`);
          await target.close();
        },
      };
    },
  });

  const copy = (ends, ...more) => ({
    title: `Copy, ${NAMES[ends[0]]} to ${NAMES[ends[1]]}`,
    ours: contender("tableferry", ends, (source, target) => tableferry(source, target)),
    others: [
      contender("native clients, piped", ends, (source, target) =>
        pipe(source, target, { name: "lineitem", half: rows / 2, create: createStatement }),
      ),
      ...more,
    ],
  });

  const upsert = (ends, what, ...spoil) => ({
    title: `Upsert over ${what}, ${NAMES[ends[0]]} to ${NAMES[ends[1]]}`,
    ours: contender("tableferry --mode upsert", ends, (source, target) => tableferry(source, target, "--mode upsert"), {
      async before(source, target) {
        await measure(tableferry(source, target));
        for (const sql of spoil) await target.query(sql);
      },
    }),
    others: [copy(ends).ours].map((first) => ({ ...first, name: "tableferry, first load" })),
  });

  // A verify that found a difference would exit with 3, which fails the run.
  const verify = (ends) => ({
    title: `Verify, ${NAMES[ends[0]]} against ${NAMES[ends[1]]}`,
    ours: contender("tableferry verify", ends, (source, target) => tableferry(source, target, "", "verify"), {
      before: (source, target) => measure(tableferry(source, target)),
    }),
    others: [{ ...copy(ends).ours, name: "tableferry copy", compareMemory: true }],
  });

  const toPostgres = ["mariadb", "postgres"];
  const withFlags = (name, flags, more) =>
    contender(name, toPostgres, (source, target) => tableferry(source, target, flags), more);
  const ledger = {
    title: "Recovery: the ledger, MariaDB to PostgreSQL",
    ours: withFlags("tableferry"),
    others: [withFlags("tableferry, with no ledger", `--dialect ${shellQuote(beside("without-ledger.js"))}`)],
  };
  // Both leave the key out, and it is added for the check.
  const keyless = `--primary-key '' --split-size ${rows / 20}`;
  const after = (target) => target.query("ALTER TABLE lineitem ADD PRIMARY KEY (id)");
  const crash = `CRASH_NAME=after-split CRASH_NUMBER=18 NODE_OPTIONS=${shellQuote(`--import ${beside("../support/crash.js")}`)}`;
  const resume = {
    title: "Recovery: a resume at 90%, MariaDB to PostgreSQL",
    ours: withFlags("tableferry, resumed", keyless, {
      after,
      before: (source, target) =>
        assert.rejects(measure(`${crash} ${tableferry(source, target, keyless)}`), /killed at/),
    }),
    others: [withFlags("tableferry, from the start", keyless, { after })],
  };
  // One row is spoilt, so that an upsert that did nothing would fail its check.
  const oneRow = "UPDATE lineitem SET tax = 9 WHERE id = 1";
  const allRows = "UPDATE lineitem SET tax = 9";
  return [
    copy(
      toPostgres,
      floorContender(rows),
      // pgloader now and then crashes as it starts.
      contender("pgloader", toPostgres, pgloader, {
        retries: 3,
        missing: findProgram("pgloader") ? undefined : "pgloader",
      }),
      contender("tableferry, a tenth of it", toPostgres, (source, target) => tableferry(source, target), {
        size: rows / 10,
        compareMemory: true,
      }),
    ),
    copy(
      ["postgres", "postgres"],
      floorContender(rows),
      contender("pgcopydb", ["postgres", "postgres"], pgcopydb, {
        missing: findProgram("pgcopydb") ? undefined : "pgcopydb",
      }),
    ),
    copy(["postgres", "mariadb"]),
    duckdbComparison(lab, rows),
    upsert(toPostgres, "the same rows", oneRow),
    upsert(["postgres", "mariadb"], "the same rows", oneRow),
    upsert(toPostgres, "rows that all differ", allRows),
    upsert(toPostgres, "rows that all differ, in a vacuumed table", allRows, "VACUUM ANALYZE lineitem"),
    {
      title: "Growth: ten times the rows, MariaDB to PostgreSQL",
      mostRuns: 1,
      ours: contender("tableferry, ten times it", toPostgres, (source, target) => tableferry(source, target), {
        size: rows * 10,
      }),
      others: [{ ...copy(toPostgres).ours, compareMemory: true }],
    },
    { title: "Others: PostgreSQL to MySQL, with local_infile off", ours: copy(["postgres", "mysql"]).ours, others: [] },
    { title: "Others: MySQL to PostgreSQL", ours: copy(["mysql", "postgres"]).ours, others: [] },
    {
      title: "Start-up",
      ours: { name: "tableferry --help", prepare: () => ({ command: `${COMMAND} --help`, check() {} }) },
      others: [{ name: "node -e 0", prepare: () => ({ command: `${shellQuote(process.execPath)} -e 0`, check() {} }) }],
    },
    ledger,
    resume,
    verify(toPostgres),
    verify(["postgres", "mariadb"]),
    ...fileComparisons(lab, rows),
  ];
}
