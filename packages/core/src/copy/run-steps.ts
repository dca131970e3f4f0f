import { type ErrorCode, TableferryError } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import type { Context } from "../job/context.js";
import type { Step, StepOutcome } from "../job/plan-format.js";
import { isTransient } from "../job/retry.js";
import type { Bundling } from "./bundles.js";
import type { LaneGroup } from "./lanes/lane-group.js";
import type { RunProgress } from "./run-progress.js";
import type { SinkTables } from "./sink-tables.js";
import { StepQueue } from "./step-queue.js";
import type { StepRunner } from "./step-runner.js";

/** After one of these errors, every further step would fail the same way, perhaps each after a long wait. */
export const STOPPING_CODES: ErrorCode[] = [
  "CONNECTION_FAILED",
  "AUTHENTICATION_FAILED",
  "DATABASE_NOT_FOUND",
  "TOO_MANY_CONNECTIONS",
  "DISK_FULL",
  "NO_SNAPSHOT",
  "JOB_RUNNING",
];

/** Sends a pipeline's splits to remote workers. */
export interface RemoteSplits {
  takes(step: Step): boolean;
  /** Runs the splits, `width` at once, and calls `onEnded` for each. */
  run(splits: readonly Step[], width: number, onEnded: OnStepEnded): Promise<void>;
}

export type OnStepEnded = (step: Step, end: StepOutcome | TableferryError) => void;

export interface Running {
  lanes: LaneGroup;
  runner: StepRunner;
  /** When set, splits are sent to remote workers and the local lanes stay idle. */
  remote?: RemoteSplits;
  bundling?: Bundling;
  /** Set if the target is a sink object, whose steps are all splits. */
  sinkTables?: SinkTables;
  progress: Pick<RunProgress, "started" | "wrote" | "succeeded" | "failed" | "skipped" | "hasFailed">;
  context: Context;
  /** A later run can resume this one, so staging tables are kept when it stops. */
  resumable: boolean;
  /** The setup step creates the target's database by connecting. */
  createsDatabase: boolean;
}

/** Runs a pipeline's steps on its lanes. Returns the error that stopped it, and the undo steps still to run. */
export async function runSteps(steps: readonly Step[], running: Running) {
  const { lanes, runner, remote, bundling, sinkTables, progress, context, resumable } = running;
  const isRemote = (step: Step) => remote?.takes(step) === true;
  const queue = new StepQueue(steps, (step, blockedBy) => progress.skipped(step, blockedBy), isRemote);
  const active = new Set<Promise<void>>();
  let stopped: TableferryError | undefined;

  async function perform(step: Step): Promise<void> {
    const isNoOp = step.statements?.length === 0 && !(step.kind === "setup" && running.createsDatabase);
    if (step.done || isNoOp) return progress.succeeded(step, step.done);
    if (step.kind === "split" && progress.hasFailed(step))
      throw new TableferryError("DEPENDENCY_FAILED", "another split failed");
    // After a takeover, the tables belong to the other run.
    const stillOwed = step.undoes && stopped?.code !== "JOB_RUNNING" && !(resumable && step.kind === "cleanup");
    if (stopped && !stillOwed) {
      if (step.undoes) return progress.succeeded(step);
      throw stopped;
    }
    progress.started(step);
    moment(`before-${step.kind}`);
    const run = () => runner.run(step, (rows) => progress.wrote(step, rows));
    const outcome = await (sinkTables ? sinkTables.around(step, run) : run());
    moment(`after-${step.kind}`);
    progress.succeeded(step, outcome);
  }

  async function attempt(step: Step): Promise<void> {
    try {
      await perform(step);
      queue.end(step, true);
    } catch (thrown) {
      if (context.signal.aborted) return;
      const error = TableferryError.from(thrown);
      if (STOPPING_CODES.includes(error.code)) stopped = error;
      const fatal =
        error === stopped || isTransient(error) || error.code === "INTERNAL" || error.code === "LOCK_TIMEOUT";
      if (step.optional && !fatal) await runner.giveUp(step, `${step.optional}: ${error.message}`).catch(() => {});
      progress.failed(step, error, fatal);
      queue.end(step, false, fatal);
    }
  }

  /** Runs steps in one transaction. If that fails and rolls back, each is tried alone to find the one at fault. */
  async function attemptTogether(bundle: readonly Step[]): Promise<void> {
    for (const step of bundle) progress.started(step);
    const outcomes = await runner.runTogether(bundle).catch(() => undefined);
    if (outcomes) moment("after-bundle");
    for (const [at, step] of bundle.entries()) {
      if (outcomes) ended(step, outcomes[at] as StepOutcome);
      else if (!context.signal.aborted) await attempt(step);
    }
  }

  function companionsOf(step: Step): Step[] {
    const classOf = (each: Step) => (progress.hasFailed(each) ? undefined : bundling?.classOf(each));
    const bundleClass = classOf(step);
    if (!bundleClass || stopped) return [];
    return queue.takeWith(step, (bundling?.most ?? 0) - 1, (next) => classOf(next) === bundleClass);
  }

  /** Ends a bundled or remote step, whose rows weren't reported as they were written. */
  function ended(step: Step, end: StepOutcome | TableferryError): void {
    if (end instanceof TableferryError) progress.failed(step, end, false);
    else {
      if (step.kind === "split") progress.wrote(step, end.rows);
      progress.succeeded(step, end);
    }
    queue.end(step, !(end instanceof TableferryError));
  }

  async function runRemotely(splits: readonly Step[]): Promise<void> {
    if (stopped) {
      await Promise.all(splits.map(attempt));
      return;
    }
    await lanes.releaseTarget().catch(() => {});
    for (const step of splits) progress.started(step);
    await remote?.run(splits, lanes.width, ended).catch((error) => context.signal.aborted || Promise.reject(error));
  }

  while (!queue.finished && !context.signal.aborted) {
    const step = active.size < lanes.width ? queue.take() : undefined;
    if (!step) {
      await (active.size > 0 ? Promise.race(active) : runRemotely(queue.takeSetAside()));
      continue;
    }
    const others = companionsOf(step);
    const attempted = others.length > 0 ? attemptTogether([step, ...others]) : attempt(step);
    const work: Promise<void> = attempted.finally(() => active.delete(work));
    active.add(work);
  }
  await Promise.all(active);
  const owed = context.signal.aborted ? queue.owed().filter((step) => !(resumable && step.kind === "cleanup")) : [];
  return { stopped, owed };
}
