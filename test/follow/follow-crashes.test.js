// Follows a source under random changes and DDL, kills the job at random, and compares the target with the source.
// TABLEFERRY_TEST_LONG=1 runs 84 seeds in full. TABLEFERRY_TEST_SEED=17 runs that seed in full, and 17,18 runs both.
// A seed fixes the engines and the random choices but not the timing, so a failure may take several runs to repeat.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, vi } from "vitest";
import { database, LONG, PAIRS, scratchFolder, testOn } from "../support/databases.js";
import { differences } from "./random/compare.js";
import { dice } from "./random/dice.js";
import { Job } from "./random/job.js";
import { limitedLogin } from "./random/login.js";
import { ruledDifferences, shards } from "./random/rules.js";
import { ALL, IN_PLACE } from "./random/schema-changes.js";
import { Workload } from "./random/workload.js";

const FOLLOWED_PAIRS = PAIRS.filter(([from]) => from !== "sqlite");
const CHOSEN = process.env.TABLEFERRY_TEST_SEED?.split(",").map(Number);
const IN_FULL = LONG || CHOSEN !== undefined;
/** Later seeds have filters, computed columns, masks and merged tables. */
const PLAIN_SEEDS = 60;
// The short form has each source once, one login with few rights, and two jobs with rules.
const SEEDS = CHOSEN ?? (LONG ? Array.from({ length: 84 }, (_, at) => at + 1) : [3, 8, 9, 62, 65]);

/**
 * Both sides are compared after each stretch. Copying a table again would hide its drift, so half of them have no DDL
 * that leads to that. By a stretch's end, each kind of change that it allows must have succeeded `least` times.
 */
const STRETCHES = [
  // These kills fall in the first copy.
  { schemaChanges: ALL, kills: 2, least: 0 },
  { schemaChanges: IN_PLACE, kills: 2, least: 1 },
  { schemaChanges: ALL, kills: 2, least: 1 },
  { schemaChanges: {}, kills: 3, least: 3 },
  { schemaChanges: ALL, kills: 6, least: 2 },
  { schemaChanges: {}, kills: 2, least: 5 },
].slice(0, IN_FULL ? undefined : 3);

const totals = { kills: {}, changes: {}, comparisons: {} };
const compileCache = mkdtempSync(join(tmpdir(), "tableferry-test-"));

function addTo(sums, counts) {
  for (const [name, count] of Object.entries(counts)) sums[name] = (sums[name] ?? 0) + count;
}

async function runSeed({ seed, from, to, isLimited }, note, onFinished) {
  const grant = isLimited && (await limitedLogin(onFinished));
  const source = await database(from, undefined, undefined, onFinished);
  const target = await database(to, undefined, undefined, onFinished);
  const targetUrl = grant ? await grant(target) : target.url;
  const hasRules = seed > PLAIN_SEEDS;
  const rulesFolder = hasRules ? scratchFolder(onFinished) : undefined;
  const job = new Job({ from: source.url, to: targetUrl, dice: dice(seed * 10), note, compileCache, rulesFolder });
  const workload = new Workload(source, seed, note, hasRules ? shards() : {});
  onFinished(() => {
    addTo(totals.kills, job.kills);
    addTo(totals.changes, workload.done);
    return workload.close();
  });
  await workload.open();

  for (const [at, { schemaChanges, kills, least }] of STRETCHES.entries()) {
    note(`-- stretch ${at + 1}`);
    const { recopies } = job;
    const killRuns = async () => {
      for (let left = kills; left > 0; left--) await job.runUntilKilled();
    };
    await workload.during(killRuns, schemaChanges, least);
    await job.catchUp();
    const found = await (hasRules ? ruledDifferences : differences)(source, target, workload.tables);
    if (found.length > 0) throw new Error(`The target differs after stretch ${at + 1}:\n${found.join("\n")}`);
    const lacking = workload.lacking(schemaChanges, least);
    if (lacking.length > 0) throw new Error(`Too few of these changes succeeded: ${lacking.join(", ")}`);
    addTo(totals.comparisons, { [job.recopies > recopies ? "after a re-copy" : "with no re-copy"]: 1 });
  }
}

// Much of a run is waiting for a server, so three seeds at a time keep two cores busy.
vi.setConfig({ maxConcurrency: 3 });

for (const seed of SEEDS) {
  const [from, to] = FOLLOWED_PAIRS[(seed - 1) % FOLLOWED_PAIRS.length];
  const isLimited = to === "postgres" && Math.ceil(seed / FOLLOWED_PAIRS.length) % 2 === 1;
  const title = `seed ${seed}, ${from} to ${to}${isLimited ? " with few rights" : ""}${seed > PLAIN_SEEDS ? ", with rules" : ""}`;
  testOn(from, to)(
    `${title}: under random changes and kills, the target stays equal`,
    { concurrent: true, timeout: 900_000 },
    async ({ onTestFinished, onTestFailed }) => {
      const lines = [];
      onTestFailed(({ task }) => {
        const path = join(mkdtempSync(join(tmpdir(), "tableferry-failure-")), `seed-${seed}.sql`);
        writeFileSync(path, [...lines, `/* ${task.result.errors[0].message} */\n`].join("\n"));
        console.error(`${title} failed. Its statements are in ${path}. To repeat it: TABLEFERRY_TEST_SEED=${seed}`);
      });
      await runSeed({ seed, from, to, isLimited }, (line) => lines.push(line), onTestFinished);
    },
  );
}

afterAll(() => {
  vi.resetConfig();
  rmSync(compileCache, { recursive: true });
  if (!IN_FULL) return;
  for (const [name, counts] of Object.entries(totals))
    console.log(`${Object.values(counts).reduce((a, b) => a + b, 0)} ${name} in ${SEEDS.length} seeds:`, counts);
});
