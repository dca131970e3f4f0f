// What a repair must know of its target before it compares anything. It only reads.
import { type Ledger, spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import { notSupported } from "../../job/errors.js";
import type { SourceConfig, TargetConfig } from "../../job/job.js";
import { dropsRows, isAppendOnly } from "../../job/shape/format.js";
import { checkFormat } from "../../ledger/format.js";
import { History } from "../../ledger/history.js";
import { jobStatus } from "../../ledger/job-status.js";
import { type End, openSink } from "../../source/connect.js";
import type { PlannedPipeline } from "../sides.js";
import type { TableCheck } from "../verify-plan.js";
import type { RepairTarget } from "./group-writer.js";

export interface InspectedTarget extends RepairTarget {
  /** For each table whose extra rows may be there on purpose, why. */
  partial: Map<TableCheck, string>;
  /** The tables that another pipeline of the job fills too. */
  shared: Set<TableCheck>;
  /** The jobs in the ledger that write each table. */
  jobs: Map<TableCheck, WritingJob[]>;
}

interface WritingJob {
  name: string;
  isRunning: boolean;
  follows: boolean;
  /** It has left rows in the table that its source doesn't have. */
  keepsRows: boolean;
}

/** One result for each pipeline. It throws if a target takes no changes. */
export async function inspectTargets(pipelines: readonly PlannedPipeline[]): Promise<InspectedTarget[]> {
  const opened = [];
  for (const planned of pipelines) opened.push(await inspect(planned));
  const places = opened.flatMap(({ places }) => [...places.values()]);
  const repeated = new Set(places.filter((place, at) => places.indexOf(place) < at));

  return opened.map(({ end, support, jobs, places }, at) => {
    const { plan, setup } = pipelines[at] as PlannedPipeline;
    const shared = new Set(plan.tables.filter((check) => repeated.has(places.get(check) as string)));
    const partial = new Map<TableCheck, string>();
    const mirrored = new Set<string>();
    for (const check of plan.tables) {
      const reason = whyPartial(check, setup.source.config, end.config, jobs.get(check) ?? []);
      if (reason) partial.set(check, reason);
      else if (check.existing && !check.allowExtra && !shared.has(check)) mirrored.add(tableKey(check.existing.id));
    }
    return { end, support, mirrored, partial, shared, jobs };
  });
}

async function inspect({ setup, plan, context }: PlannedPipeline) {
  const end = setup.target as End<TargetConfig>;
  const sink = await openSink(end, context, true);
  try {
    const { changes, ddl, ledger } = sink;
    if (!changes || changes.isLog) {
      const hint = `Copy the tables that differ again, with ${spellOption("mode", "replace")}.`;
      throw notSupported(
        `a ${end.dialect.name} target can't be repaired, since its rows can't be changed in place`,
        hint,
      );
    }
    const { server, database } = ddl?.location ?? {};
    const placeOf = ({ existing, target }: TableCheck) =>
      JSON.stringify([server, existing?.id.database ?? database, existing ? tableKey(existing.id) : target]);
    return {
      end,
      support: ddl?.missingDatabase ? undefined : await changes.replicaSupport?.(),
      jobs: await writingJobs(ledger, plan.tables),
      places: new Map(plan.tables.map((check) => [check, placeOf(check)])),
    };
  } finally {
    await sink.close?.();
  }
}

async function writingJobs(ledger: Ledger | undefined, tables: readonly TableCheck[]) {
  const found = new Map(tables.map((check) => [check, [] as WritingJob[]]));
  const jobs = (await ledger?.jobs()) ?? [];
  checkFormat(jobs);
  for (const { job } of jobs) {
    const history = new History(await ledger?.entries(job));
    const { name = job, state } = jobStatus(history, job, "", await ledger?.isLocked?.(job));
    const checkpoints = new Map(history.checkpoints.map((checkpoint) => [tableKey(checkpoint.target), checkpoint]));
    const copied = new Set(history.tables.map(({ id }) => tableKey(id)));
    for (const [{ existing }, own] of found) {
      const id = existing ? tableKey(existing.id) : "";
      const checkpoint = checkpoints.get(id);
      if (!checkpoint && !copied.has(id)) continue;
      const keepsRows = checkpoint?.origin === "shared" || checkpoint?.keepsRows === true;
      own.push({ name, isRunning: state === "running", follows: checkpoint !== undefined, keepsRows });
    }
  }
  return found;
}

function whyPartial({ reads }: TableCheck, source: SourceConfig, target: TargetConfig, jobs: readonly WritingJob[]) {
  const sources = reads.filter(({ side }) => side === "source");
  const outside = (option: string) => `they may only lie outside ${option}`;
  if (sources.some(({ read }) => read.subset)) return outside(spellOption("subset"));
  if (sources.some(({ read }) => read.where !== undefined)) return outside(spellOption("where"));
  if (sources.some(({ read }) => read.query !== undefined || read.between)) return outside(spellOption("query"));
  if (sources.some(({ mapping }) => dropsRows(mapping?.shape))) return outside("the job's filter");
  if (source.visibleRowsOnly) return "the source may only be hiding them from this login";
  const keepsRows = target.mode === "append" || target.mode === "upsert" || source.changesOnly;
  const hasCursor = [source, ...(source.tables ?? [])].some((each) => typeof each === "object" && each.cursor);
  if (keepsRows || hasCursor || sources.some(({ mapping }) => isAppendOnly(mapping?.shape))) {
    return "the job adds to the rows that a table has";
  }
  if (jobs.length > 1) return `the jobs ${jobs.map(({ name }) => name).join(" and ")} all write to it`;
  return jobs[0]?.keepsRows ? `the job ${jobs[0].name} keeps other rows in it` : undefined;
}

/** Throws if a running job writes to one of the tables, since a repair could undo its newer changes. A live repair holds one. */
export function refuseRunningJobs({ jobs }: InspectedTarget, isLive: boolean): void {
  for (const [{ target }, own] of jobs) {
    const all = own.filter(({ isRunning }) => isRunning);
    const held = isLive ? all.find(({ follows }) => follows) : undefined;
    const running = all.find((job) => job !== held);
    if (!running) continue;
    const message = `the job ${running.name} is running, and a repair of ${target} could undo what it writes`;
    const ifFollowing = isLive ? "Only one job can be held, so stop that one." : `Add ${spellOption("live", true)}.`;
    const hint = running.follows ? ifFollowing : "Wait for it to end.";
    throw new TableferryError("JOB_RUNNING", message, { table: target, hint });
  }
}
