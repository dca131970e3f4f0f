// What the target's ledger knows of the tables to repair.
import { groupBy, type Ledger, type Sink, type Source, tableKey } from "@tableferry/sdk";
import { optionsDigest } from "../../follow/apply/options-digest.js";
import type { TargetConfig } from "../../job/job.js";
import { Problems } from "../../job/problems.js";
import type { Checkpoint } from "../../ledger/checkpoint.js";
import { checkFormat } from "../../ledger/format.js";
import { History } from "../../ledger/history.js";
import { jobStatus } from "../../ledger/job-status.js";
import type { TableRules } from "../../mapping/column-rules.js";
import { loadShapeRules } from "../../plan/source/load-shape-rules.js";
import { selectTables } from "../../plan/source/select-tables.js";
import { asSourceTable } from "../../plan/source/source-tables.js";
import { startPlanning } from "../../plan/target/planning.js";
import { type End, withSource } from "../../source/connect.js";
import type { PlannedPipeline } from "../sides.js";
import type { TableCheck } from "../verify-plan.js";

/** A job in the ledger, as it bears on one target table. */
export interface WritingJob {
  name: string;
  isRunning: boolean;
  /** One for each source table that it follows into this one. */
  checkpoints: Checkpoint[];
  /** It has copied only some of the rows, and its next run adds the others. */
  isHalfway: boolean;
  /** Whether it has the repair's rules for the table's rows. Only a job that follows them has left a record. */
  hasSameRules?: boolean;
}

/** The jobs that write each table. */
export async function writingJobs(planned: PlannedPipeline, sink: Sink): Promise<Map<TableCheck, WritingJob[]>> {
  const found = await readJobs(sink.ledger, planned.plan.tables);
  const following = [...found].flatMap(([{ sources }, jobs]) =>
    jobs.flatMap((job) => {
      const recorded = job.checkpoints.filter(({ source, print, end }) => sources.includes(source) && print && !end);
      return recorded.length > 0 ? { job, recorded } : [];
    }),
  );
  if (following.length === 0) return found;
  await withSource(planned.setup.source, planned.context, async (source) => {
    const checkpoints = following.flatMap(({ recorded }) => recorded);
    const isSame = await ruleComparer(planned, source, sink, checkpoints);
    for (const { job, recorded } of following) job.hasSameRules = recorded.every(isSame);
  });
  return found;
}

async function readJobs(ledger: Ledger | undefined, tables: readonly TableCheck[]) {
  const found = new Map(tables.map((check) => [check, [] as WritingJob[]]));
  const jobs = (await ledger?.jobs()) ?? [];
  checkFormat(jobs);
  for (const { job } of jobs) {
    const history = new History(await ledger?.entries(job));
    const { name = job, state } = jobStatus(history, job, "", await ledger?.isLocked?.(job));
    const followed = groupBy(history.checkpoints, ({ target }) => tableKey(target));
    const copied = groupBy(history.tables, ({ id }) => tableKey(id));
    for (const [{ existing }, own] of found) {
      const id = existing ? tableKey(existing.id) : "";
      if (!followed.has(id) && !copied.has(id)) continue;
      // A stale table starts over, so what a repair writes doesn't get in its way.
      const resumed = copied.get(id)?.flatMap(({ stale, sources }) => (stale ? [] : sources)) ?? [];
      const isHalfway = resumed.some((source) => !history.isLoaded(source));
      own.push({ name, isRunning: state === "running", checkpoints: followed.get(id) ?? [], isHalfway });
    }
  }
  return found;
}

/** Gives a test of whether a following job would take the repair's options for its own. */
async function ruleComparer(
  { setup, context }: PlannedPipeline,
  source: Source,
  sink: Sink,
  checkpoints: readonly Checkpoint[],
): Promise<(checkpoint: Checkpoint) => boolean> {
  const from = { ...setup.source, source };
  const problems = new Problems();
  const ddl = sink.ddl as NonNullable<Sink["ddl"]>;
  const planning = await startPlanning({ ...(setup.target as End<TargetConfig>), from, sink, ddl, context, problems });
  const { selected } = await selectTables(from, context, problems);
  const entries = new Map(selected.map(({ label, entry }) => [label, entry]));
  const shapeRules = await loadShapeRules(from, context);
  for (const { table, inheritedMasks } of checkpoints) shapeRules?.masks.keepInherited(table, inheritedMasks);

  return ({ source: label, table, print, unwritten }) => {
    const entry = entries.get(label) ?? {};
    const matches = (rules: TableRules) => optionsDigest(table, rules, shapeRules?.following(rules, entry)) === print;
    const rules = planning.rules.of(asSourceTable(label, entry, { id: table.id, columns: table.columns }));
    // A repair must leave out the columns that the job has skipped, though the job's own options don't.
    const isExcluded: TableRules["isExcluded"] = (name, among) =>
      !unwritten.includes(name) && rules.isExcluded(name, among);
    return matches(rules) || matches({ ...rules, isExcluded });
  };
}
