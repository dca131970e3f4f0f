// A repair that is killed, one whose rows change between its steps, and how much each reads.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Context } from "../../packages/core/dist/job/context.js";
import { validateJob } from "../../packages/core/dist/job/validate-job.js";
import { repairJob } from "../../packages/core/dist/verify/repair/repair-job.js";
import { withStillSides } from "../../packages/core/dist/verify/sides.js";
import { verifyJob } from "../../packages/core/dist/verify/verify-job.js";
import { scratchFolder, series, sparing, testEach, testOn } from "../support/databases.js";
import { crashing, dialects } from "../support/jobs.js";
import { contents, repair, TARGETS, twins, watchWrites } from "../support/repairing.js";

const SCHEMA = "CREATE TABLE keyed (id int PRIMARY KEY, n int); CREATE TABLE keyless (id int, n int);";
const TABLES = ["keyed", "keyless"];
const inBoth = (statement) => TABLES.map((table) => `${statement.replaceAll("TABLE", table)};`).join("");
const filled = (rows) => inBoth(`INSERT INTO TABLE SELECT n, n FROM ${series(rows)}`);

testEach(sparing("mysql", TARGETS), "a repair that is killed leaves no file, and can be run again", async (engine) => {
  const damage = inBoth(
    "DELETE FROM TABLE WHERE id = 1; UPDATE TABLE SET n = 0 WHERE id = 2; INSERT INTO TABLE VALUES (77, 0)",
  );
  const [source, target] = await twins(
    engine,
    SCHEMA,
    filled(9),
    `${filled(9)} ${damage} INSERT INTO keyless VALUES (3, 3)`,
    "sqlite",
  );
  const before = await contents(target, TABLES);
  const TMPDIR = scratchFolder();
  for (const [name, number] of [
    ["after-repair-batch", 2],
    ["before-repair-commit", 1],
    ["after-repair-commit", 1],
  ]) {
    expect(await contents(target, TABLES)).toEqual(before);
    if (engine === "duckdb") await target.close();
    const env = { TMPDIR, CRASH_NAME: name, CRASH_NUMBER: number, CRASH_DELAY: "none" };
    const { killedAt, stderr } = await crashing(["verify", source.url, target.url, "--repair"], env);
    expect([killedAt, readdirSync(TMPDIR)], stderr).toEqual([name, []]);
  }
  const { ok, tables } = await repair(source, target);
  expect([ok, tables.filter((table) => table.repair).length]).toEqual([true, 1]);
  expect(await contents(target, TABLES)).toEqual(await contents(source, TABLES));
});

/** Runs a job on sides that call `before` ahead of each use. It notes how each use has read the target. */
async function watched(run, source, target, options = {}) {
  const { before, isLive = false, rowsPerRound, tables, allowExtra = false, force, onScan } = options;
  const uses = [];
  const withSides = (planned, use) =>
    withStillSides(planned, (still) => {
      planned.plan.rowsPerRound = rowsPerRound ?? planned.plan.rowsPerRound;
      const noting = (kind) => async (work) => {
        await before?.(kind, uses.length);
        const reads = [];
        uses.push(reads);
        return still[kind]((scanner, guard) => {
          async function scan(task) {
            if (task.side === "target") reads.push(task.read.among ? "by key" : "scan");
            return onScan ? onScan(task, scanner) : scanner.scan(task);
          }
          return work({ ...scanner, scan }, guard);
        });
      };
      return use({ read: noting("read"), write: noting("write"), isLive });
    });
  const job = validateJob({ source: { url: source.url, tables }, target: { url: target.url } });
  const context = new Context({ dialects });
  const results = await run(job, context, () => allowExtra, { withSides, force });
  return { results, uses, warnings: context.warnings };
}

testEach(
  ["postgres", "mariadb"],
  "a live repair writes what differs when it writes, and undoes no newer change",
  async (engine) => {
    for (const table of TABLES) {
      const damage = `UPDATE ${table} SET n = 0 WHERE id IN (1, 2, 3); DELETE FROM ${table} WHERE id IN (4, 5); INSERT INTO ${table} VALUES (77, 0)`;
      const [source, target] = await twins(engine, SCHEMA, filled(9), filled(9) + damage, engine);
      let written;
      async function before(kind, use) {
        if (use === 0) return;
        // As a following job would, apart from the change to row 2, which is damaged still.
        const both =
          kind === "write"
            ? `UPDATE ${table} SET n = 100 WHERE id = 1; DELETE FROM ${table} WHERE id IN (4, 77); INSERT INTO ${table} VALUES (77, 7)`
            : `UPDATE ${table} SET n = 300 WHERE id = 9`;
        for (const db of [source, target]) await db.query(both);
        if (kind !== "write") return;
        await source.query(`UPDATE ${table} SET n = 200 WHERE id = 2`);
        written = await watchWrites(target, [table]);
      }
      const { results, uses } = await watched(repairJob, source, target, { before, isLive: true, tables: [table] });
      expect(results).toMatchObject([
        {
          status: "same",
          repair: table === "keyed" ? { inserted: 1, updated: 2, deleted: 0 } : { inserted: 3, deleted: 2 },
        },
      ]);
      expect(await contents(target, [table])).toEqual(await contents(source, [table]));
      expect(await written()).toEqual({ [table]: ["2", "3", "5", "9"] });
      if (table === "keyed") expect(uses).toEqual([["scan", "scan"], ["by key"], ["scan"]]);
    }
  },
);

testOn("postgres")("a few rows cost one more pass, and are checked again by their keys", async () => {
  const schema = "CREATE TABLE keyed (name text, id int, n int, PRIMARY KEY (name, id));";
  const rows = `INSERT INTO keyed SELECT 'o''\\é' || n % 3, n, n FROM ${series(3000)};`;
  const [source, target] = await twins("postgres", schema, rows, `${rows} UPDATE keyed SET n = 0 WHERE id % 2 = 0`);
  const { results, uses } = await watched(repairJob, source, target);
  expect(results).toMatchObject([{ status: "same", repair: { updated: 1500 } }]);
  expect(uses).toEqual([["scan", "scan"], [], ["by key", "by key"]]);
});

testOn("postgres")("the check by key sees a row that has been spoilt since it was written", async () => {
  const [source, target] = await twins(
    "postgres",
    SCHEMA,
    filled(9),
    `${filled(9)} UPDATE keyed SET id = 77 WHERE id = 1`,
  );
  const before = (_, use) => use === 2 && target.query("UPDATE keyed SET id = 77 WHERE id = 1");
  const { results } = await watched(repairJob, source, target, { before, tables: ["keyed"] });
  expect(results).toMatchObject([{ status: "different", missing: 1, extra: 1 }]);
});

for (const [row, spoilt, found] of [
  ["a written", "DELETE FROM keyed WHERE id = 1", { missing: 1 }],
  ["a deleted", "INSERT INTO keyed VALUES (77, 0)", { extra: 1 }],
]) {
  testOn("postgres")(`a lookup that misses ${row} row doesn't pass for a check`, async () => {
    const [source, target] = await twins("postgres", SCHEMA, filled(9), `${filled(9)} ${spoilt}`);
    const before = (_, use) => use === 2 && target.query(spoilt);
    const onScan = (task, scanner) => {
      const among = task.read.among?.map(({ column }) => ({ column, values: ["-1"] }));
      return scanner.scan({ ...task, read: { ...task.read, among } });
    };
    const { results } = await watched(repairJob, source, target, { before, onScan, tables: ["keyed"] });
    expect(results).toMatchObject([{ status: "different", ...found }]);
  });
}

test("only the wrong rows' values are kept, however scattered, and none if the repair is refused", async () => {
  const [source, target] = await twins("sqlite", SCHEMA, filled(3000), filled(3000), "sqlite");
  for (const [wrong, status, expected] of [
    ["id % 3 = 0", "same", 2000],
    ["id > 0", "failed", 0],
  ]) {
    await target.query(`UPDATE keyed SET n = 0 WHERE ${wrong}`);
    let kept = 0;
    async function onScan(task, scanner) {
      const result = await scanner.scan(task);
      if (task.goal.withValues && !task.goal.keys) for (const { rows } of result.chunks) kept += rows;
      return result;
    }
    const { results } = await watched(repairJob, source, target, { rowsPerRound: 100, tables: ["keyed"], onScan });
    expect([results[0].status, results[0].examples.length > 0, kept]).toEqual([status, expected === 0, expected]);
  }
});

test("without a folder for temporary files, a verify reads more often, and a repair writes what fits in memory", async () => {
  const notes = `CREATE TABLE notes (id int PRIMARY KEY, note text);`;
  const long = `INSERT INTO notes SELECT n, hex(zeroblob(500000)) FROM ${series(12)};`;
  const [source, target] = await twins("sqlite", SCHEMA + notes, filled(3000) + long, filled(3000), "sqlite");
  await target.query("UPDATE keyed SET n = 0 WHERE id % 3 = 0");
  vi.stubEnv("TMPDIR", join(scratchFolder(), "absent"));
  onTestFinished(() => vi.unstubAllEnvs());

  // As if earlier rows had filled the memory.
  const onScan = (task, scanner) => {
    task.goal.spill?.size.fill(0n);
    return scanner.scan(task);
  };
  const verified = await watched(verifyJob, source, target, { rowsPerRound: 2000, tables: ["keyed"], onScan });
  expect(verified).toMatchObject({ results: [{ changed: 1000 }], warnings: [expect.stringContaining("Set TMPDIR")] });

  expect((await repair(source, target, { source: { tables: ["keyed"] } })).ok).toBe(true);
  const { tables } = await repair(source, target, { source: { tables: ["notes"] } });
  expect(tables).toMatchObject([{ error: { code: "DISK_FULL", hint: expect.stringContaining("TMPDIR") } }]);
});

test.each([
  ["every row", "UPDATE TABLE SET n = 0", 3000, false],
  ["a few rows", "UPDATE TABLE SET n = 0 WHERE id % 100 = 0", 30, false],
  [
    "a few rows among allowed ones",
    "UPDATE TABLE SET n = 0 WHERE id % 100 = 0; INSERT INTO TABLE SELECT -id, n FROM TABLE",
    30,
    true,
  ],
])("%s in many rounds take a bounded number of passes", async (_, damage, wrong, allowExtra) => {
  const [source, target] = await twins("sqlite", SCHEMA, filled(3000), filled(3000) + inBoth(damage), "sqlite");
  for (const table of TABLES) {
    const options = { rowsPerRound: 100, tables: [table], allowExtra, force: wrong === 3000 };
    const others = allowExtra ? 3000 : 0;
    const found =
      table === "keyed"
        ? { changed: wrong, missing: 0, extra: others }
        : { changed: 0, missing: wrong, extra: wrong + others };
    const verified = await watched(verifyJob, source, target, options);
    expect(verified.results).toMatchObject([found]);
    expect(verified.uses.flat().length).toBeLessThanOrEqual(3);

    const { results, uses } = await watched(repairJob, source, target, options);
    expect(results).toMatchObject([{ status: "same", repair: { found } }]);
    expect(uses[0]).toHaveLength(wrong === 3000 ? 2 : 3);
    const matching = `SELECT count(*) FROM ${table} WHERE id = n`;
    expect([await target.value(matching), await target.count(table)]).toEqual([
      "3000",
      3000 + (allowExtra ? found.extra : 0),
    ]);
  }
});
