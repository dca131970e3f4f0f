import { type LoggedTable, type Position, TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import type { SnapshotOutcome } from "../job/events.js";
import { type PipelinePlan, type Plan, type Step, type TablePlan, tableOf } from "../job/plan-format.js";
import type { ItemsByTable } from "../job/run-result.js";
import type { Submission } from "../job/submission.js";
import type { ValidJob } from "../job/validate-job.js";
import type { TableComparison } from "../job/verify-result.js";
import type { JobLease } from "../ledger/job-lease.js";
import { SharedSnapshot } from "../source/shared-snapshot.js";
import { bundling } from "./bundles.js";
import type { EndedPipeline } from "./conclude.js";
import { type LaneSetup, LocalLane } from "./lanes/lane.js";
import { LaneGroup } from "./lanes/lane-group.js";
import { notUndone, type RunProgress } from "./run-progress.js";
import { type RemoteSplits, runSteps } from "./run-steps.js";
import { SinkTables } from "./sink-tables.js";
import { StepRunner } from "./step-runner.js";

const UNDO_MILLISECONDS = 30_000;

/** The hooks that verify, finish, distributed and follow add to a plain copy. */
export interface CopyAdditions {
  verify?: VerifyCopy;
  /** For full definitions: makes what comes after all the rows. */
  finish?: (run: PipelineRun) => Promise<ItemsByTable>;
  /** For a job that runs on many machines. */
  distribution?: Distribution;
  /** For a copy that changes will follow. */
  log?: {
    /** The source's tables as they were described before planning, by label. */
    tables: ReadonlyMap<string, LoggedTable>;
    /** Called with the snapshot's log position, before any step runs. */
    onSnapshot(position: Position, tables: readonly TablePlan[]): Promise<void>;
  };
}

/** Compares a pipeline's targets with its source, on the copy's own lanes and so in its snapshot. */
export type VerifyCopy = (run: PipelineRun, tables: TablePlan[], lanes: LaneGroup) => Promise<TableComparison[]>;

export interface Distribution {
  submission: Submission;
  remoteSplits(run: PipelineRun, lease: JobLease, snapshot: SharedSnapshot): RemoteSplits;
  /** Called while the job still holds its ledgers. */
  onFailure(pipelines: readonly EndedPipeline[]): Promise<void>;
}

export interface PipelineRun {
  job: ValidJob;
  plan: Plan;
  pipeline: number;
  setup: LaneSetup;
  /** Without one, nothing is recorded, and only an idempotent sink object is retried. */
  lease: JobLease | undefined;
  progress: RunProgress;
  context: Context;
}

export interface PipelineEnd {
  snapshot: SnapshotOutcome;
  /** The error that kept the pipeline from trying all of its steps. */
  stopped?: TableferryError;
  verified?: TableComparison[];
}

/** Runs one pipeline's steps in one snapshot. */
export async function runPipeline(
  run: PipelineRun,
  { verify, distribution, log }: CopyAdditions,
): Promise<PipelineEnd> {
  const { job, plan, pipeline, setup, lease, progress, context } = run;
  const { maxWriters = Infinity, createsDatabase, writesToSource } = plan.pipelines[pipeline] as PipelinePlan;
  const steps = plan.steps.filter((step) => step.pipeline === pipeline);
  const splits = steps.filter((step) => step.kind === "split");
  const remaining = splits.filter((step) => !step.done);
  const tables = [...new Set((verify ? splits : remaining).map((step) => tableOf(plan, step)))];
  const need = {
    mode: job.snapshot,
    requests: tables.map(({ read }) => read),
    reads: verify ? Infinity : remaining.length,
    logged: log && remaining.length > 0 ? tables.flatMap(({ source }) => log.tables.get(source) ?? []) : undefined,
    writesToSource,
    acrossMachines: distribution !== undefined,
  };
  const snapshot = new SharedSnapshot(setup.source, need, context);
  const load = {
    lanes: Math.min(plan.parallelism, maxWriters, splits.length),
    bytes: distribution && !verify ? 0 : tables.reduce((sum, table) => sum + (table.estimatedBytes ?? 0), 0),
    verifies: verify !== undefined,
    hasRules: tables.some(({ shape }) => shape !== undefined),
  };
  const sink = "sink" in setup.target ? setup.target.sink : undefined;
  const sinkTables = sink && new SinkTables(sink, plan, progress, context);
  const retries = lease || sink?.idempotent ? job.retries : 0;
  const lanes = new LaneGroup(setup, { ...load, retries, snapshot }, context);
  try {
    // When changes follow, each table has a log position of its own, so earlier runs' snapshots do no harm.
    if (remaining.length > 0 && remaining.length < splits.length && !log) snapshot.resumed();
    const everyLaneWrites = !distribution && remaining.length >= Math.max(2, lanes.width);
    // Only with a lease is the target's database sure to exist. A followed copy needs a connection more to start.
    if (everyLaneWrites && lease && !log && isBetweenServers(setup)) await lanes.connectAtOnce();
    await lanes.start();
    if (snapshot.position !== undefined) await log?.onSnapshot(snapshot.position, tables);
    const runner = new StepRunner(plan, lanes, lease?.claim);
    const { stopped, owed } = await runSteps(steps, {
      lanes,
      runner,
      remote: lease && distribution?.remoteSplits(run, lease, snapshot),
      // Without a ledger, a bundle whose commit got no answer might be done twice.
      bundling: lease && bundling(plan, pipeline),
      sinkTables,
      progress,
      context,
      createsDatabase,
      resumable: lease !== undefined,
    });
    await sinkTables?.endRest(pipeline);
    if (owed.length > 0) {
      await lanes.close();
      await undo(owed, runner, setup, context);
    }
    const copied = !context.signal.aborted && !steps.some((step) => progress.hasFailed(step));
    const verified = copied ? await verify?.(run, tables, lanes) : undefined;
    return { snapshot: snapshot.outcome, stopped, verified };
  } finally {
    await lanes.close();
  }
}

const isBetweenServers = ({ source, target }: LaneSetup) =>
  !("sink" in target || source.dialect.inProcess || target.dialect.inProcess);

/** Runs undo steps after an interrupt, which must not leave a foreign key suspended or a staging table orphaned. */
async function undo(steps: readonly Step[], runner: StepRunner, setup: LaneSetup, { warn }: Context): Promise<void> {
  const lane = new LocalLane(setup, { signal: AbortSignal.timeout(UNDO_MILLISECONDS), warn });
  for (const step of steps) {
    await lane.run(runner.statementsOf(step)).catch((thrown) => {
      const error = TableferryError.from(thrown);
      // After a takeover, the tables belong to the other run.
      if (error.code !== "JOB_RUNNING") warn(notUndone(step, error));
    });
  }
  await lane.close();
}
