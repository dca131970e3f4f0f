// npm run bench -- [--rows N] [--runs N] [--only TITLES] [--without CONTENDERS] [--against CHECKOUT]
import { cpus, totalmem } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { comparisons } from "./comparisons.js";
import { cutOvers } from "./cut-over.js";
import { delayed } from "./delayed.js";
import { following } from "./following.js";
import { hugeValues } from "./huge-values.js";
import { intoMysql } from "./into-mysql.js";
import { kafka } from "./kafka.js";
import { Lab } from "./lab.js";
import { manyTables } from "./many-tables.js";
import { BIN, measure } from "./measure.js";
import { migrating } from "./migrating.js";
import { repairs } from "./repair.js";
import { rules } from "./rules.js";
import { shapes } from "./shapes.js";
import { sqlite } from "./sqlite.js";
import { subsets } from "./subsets.js";
import { temporal } from "./temporal.js";

const { values } = parseArgs({
  options: {
    rows: { type: "string", default: "2000000" },
    runs: { type: "string", default: "5" },
    only: { type: "string", default: "" },
    without: { type: "string" },
    against: { type: "string" },
  },
});
const [rows, runs] = [Number(values.rows), Number(values.runs)];

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const spread = (numbers) =>
  `${median(numbers).toFixed(2)} (${Math.min(...numbers).toFixed(2)} to ${Math.max(...numbers).toFixed(2)})`;

async function runOnce(lab, contender, retries = contender.retries ?? 0) {
  const trial = await contender.prepare(lab);
  await lab.settle();
  const result = await measure(trial.command).catch((error) => (retries > 0 ? undefined : Promise.reject(error)));
  if (!result) {
    console.log(`  ${contender.name} crashed, and is run again`);
    return runOnce(lab, contender, retries - 1);
  }
  await trial.check();
  return result;
}

/** The same command, run by the build in another checkout, such as the last release's. */
function inOtherCheckout(contender) {
  const bin = resolve(values.against, "packages/cli/bin/tableferry.js");
  async function prepare(lab) {
    const trial = await contender.prepare(lab);
    return { ...trial, command: trial.command.replaceAll(BIN, bin) };
  }
  return { name: "the other checkout", prepare, compareMemory: true };
}

async function compare(lab, { title, ours, others, report, end, mostRuns = runs }) {
  console.log(`\n${title}`);
  if (report) return console.log((await report(lab)).map((line) => `  ${line}`).join("\n"));
  const rivals = values.against ? [inOtherCheckout(ours)] : others;
  const contenders = [ours, ...rivals].filter((contender) => {
    if (contender.missing) console.log(`  ${contender.name}: skipped, because ${contender.missing} isn't installed`);
    return !contender.missing && !(values.without && new RegExp(values.without).test(contender.name));
  });
  const results = new Map(contenders.map((contender) => [contender, []]));
  for (let run = 0; run < Math.min(runs, mostRuns); run++) {
    // Whoever goes first meets colder caches, so they take turns at it.
    for (const contender of run % 2 === 0 ? contenders : contenders.toReversed()) {
      results.get(contender).push(await runOnce(lab, contender));
    }
  }

  await end?.();
  const peak = (contender) => Math.max(...results.get(contender).map((result) => result.megabytes));
  for (const [contender, own] of results) {
    const ratios = own.map((result, run) => results.get(ours)[run].seconds / result.seconds);
    const line = [`${spread(own.map((result) => result.seconds))} s`, `peak ${peak(contender).toFixed(0)} MB`];
    const [ownCpu, otherCpu] = ["ownCpu", "otherCpu"].map((kind) =>
      median(own.map((result) => result[kind])).toFixed(1),
    );
    line.push(`CPU ${ownCpu} s and the servers' ${otherCpu} s`);
    if (contender !== ours) line.push(`our time over this: ${spread(ratios)}`);
    if (contender.compareMemory) line.push(`our peak over this: ${(peak(ours) / peak(contender)).toFixed(2)}`);
    console.log(`  ${contender.name.padEnd(32)}${line.join(", ")}`);
  }
}

const lab = new Lab();
process.on("SIGINT", () => lab.close().finally(() => process.exit(130)));
try {
  console.log(
    `${cpus().length} cores (${cpus()[0].model}), ${(totalmem() / 2 ** 30).toFixed(0)} GiB, Node ${process.version}`,
  );
  console.log(
    `${rows} rows, two streams. Median (lowest to highest) of ${runs} alternating runs; every result is checked.`,
  );
  for (const comparison of [
    ...comparisons(lab, rows),
    ...delayed(rows),
    ...intoMysql(rows),
    ...shapes(rows),
    ...hugeValues(),
    ...sqlite(rows),
    ...rules(rows),
    ...manyTables(),
    ...migrating(rows),
    ...subsets(rows),
    ...repairs(rows),
    ...following(rows),
    ...cutOvers(rows),
    ...kafka(rows),
    ...temporal(rows),
  ]) {
    if (new RegExp(values.only, "i").test(comparison.title)) await compare(lab, comparison);
  }
} finally {
  await lab.close();
}
