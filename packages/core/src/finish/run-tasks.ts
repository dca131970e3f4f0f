import type { Claim, TableferryError } from "@tableferry/sdk";
import type { LaneSetup } from "../copy/lanes/lane.js";
import { LaneGroup } from "../copy/lanes/lane-group.js";
import { runSteps } from "../copy/run-steps.js";
import { StepRunner } from "../copy/step-runner.js";
import type { Context } from "../job/context.js";
import type { Plan, Step } from "../job/plan-format.js";
import type { ValidJob } from "../job/validate-job.js";
import { digest } from "../ledger/format.js";
import { SharedSnapshot } from "../source/shared-snapshot.js";
import type { FinishTask } from "./task.js";

const ALONE = { name: "definitions", limit: 1 };

export interface TaskRunning {
  job: ValidJob;
  setup: LaneSetup;
  /** How many connections may write at once. */
  width: number;
  claim: Claim | undefined;
  context: Context;
}

/** The tasks as steps. They belong to no table, since none can fail one. */
export function stepsOf(tasks: readonly FinishTask[], pipeline: number): Step[] {
  const ids = new Map(tasks.map(({ key }) => [key, `${pipeline}:definition:last ${digest(key)}`]));
  // Two functions may call each other, so a task waits only for those before it.
  const places = new Map(tasks.map(({ key }, at) => [key, at]));
  return tasks.map(({ key, definition: { kind, name, affects }, statements, needs, runsAlone }, at) => ({
    id: ids.get(key) as string,
    kind: "definition",
    pipeline,
    tables: [],
    after: [...new Set(needs)].flatMap((need) => ((places.get(need) ?? at) < at && ids.get(need)) || []),
    statements,
    optional: `${kind} ${name}`,
    item: { kind, name, affects },
    group: runsAlone ? ALONE : undefined,
  }));
}

/** Runs tasks side by side. Returns the target's reason for each that it refused, by the task's key. */
export async function runTasks(tasks: readonly FinishTask[], running: TaskRunning): Promise<Map<string, string>> {
  const { job, setup, width, claim, context } = running;
  const refusals = new Map<string, string>();
  if (tasks.length === 0) return refusals;
  const steps = stepsOf(tasks, 0);
  const keys = new Map(steps.map((step, at) => [step, tasks[at]?.key as string]));
  let fatalError: TableferryError | undefined;
  const nothing = () => {};
  const progress = {
    started: nothing,
    wrote: nothing,
    succeeded: nothing,
    skipped: nothing,
    hasFailed: () => false,
    failed(step: Step, error: TableferryError, fatal: boolean) {
      if (fatal) fatalError ??= error;
      else refusals.set(keys.get(step) as string, `the target refused it: ${error.message}`);
    },
  };
  const snapshot = new SharedSnapshot(setup.source, { mode: "none", requests: [], reads: 0 }, context);
  const load = { lanes: Math.min(width, tasks.length), bytes: 0, verifies: false };
  const lanes = new LaneGroup(setup, { ...load, retries: claim ? job.retries : 0, snapshot }, context);
  const plan: Plan = { version: 1, parallelism: width, pipelines: [], tables: [], steps, warnings: [] };
  try {
    const runner = new StepRunner(plan, lanes, claim);
    await runSteps(steps, { lanes, runner, progress, context, resumable: true, createsDatabase: false });
  } finally {
    await lanes.close();
  }
  context.throwIfAborted();
  if (fatalError) throw fatalError;
  return refusals;
}
