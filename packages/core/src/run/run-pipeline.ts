import { type ErrorCode, type Split, TableferryError } from "@tableferry/sdk";
import type { Context } from "../context.js";
import type { PipelinePlan, Plan, Step, TablePlan } from "../plan-format.js";
import { type Lane, type LaneSetup, LocalLane, type Task } from "./lane.js";
import { StepQueue } from "./step-queue.js";
import { notUndone, type Tally } from "./tally.js";
import { ThreadLane, threadSetup } from "./thread-lane.js";

/** Below this, starting threads costs more than they save. */
const THREAD_BYTES = 16 << 20;
const UNDO_MILLISECONDS = 30_000;
/** After one of these, every further step would fail alike, perhaps each after a long wait. */
const UNREACHABLE: ErrorCode[] = [
  "CONNECTION_FAILED",
  "AUTHENTICATION_FAILED",
  "DATABASE_NOT_FOUND",
  "TOO_MANY_CONNECTIONS",
];

/** Runs one pipeline's steps on as many lanes as it may have. */
export async function runPipeline(
  plan: Plan,
  pipeline: number,
  setup: LaneSetup,
  tally: Tally,
  context: Context,
): Promise<void> {
  const steps = plan.steps.filter((step) => step.pipeline === pipeline);
  const { maxWriters = Infinity, createsDatabase } = plan.pipelines[pipeline] as PipelinePlan;
  const queue = new StepQueue(steps, (step, blockedBy) => tally.skipped(step, blockedBy));
  const lanes = openLanes(
    plan,
    pipeline,
    Math.min(plan.parallelism, maxWriters, steps.filter((step) => step.kind === "split").length),
    setup,
    context,
  );
  let [working, unreachable] = [lanes.length, undefined as TableferryError | undefined];
  let sleepers: (() => void)[] = [];
  const wakeAll = () => {
    for (const wake of sleepers) wake();
    sleepers = [];
  };

  /** False when the lane is one more than a server allows. */
  async function runStep(lane: Lane, step: Step): Promise<boolean> {
    let written = 0;
    try {
      const idle = step.statements?.length === 0 && !(step.kind === "setup" && createsDatabase);
      if (step.kind === "split" && tally.hasFailed(step))
        throw new TableferryError("DEPENDENCY_FAILED", "another split failed");
      if (unreachable && !idle && !step.undoes) throw unreachable;
      tally.started(step);
      const onRows = (rows: number) => {
        written += rows;
        tally.wrote(step, rows);
      };
      tally.succeeded(step, idle ? undefined : await lane.run(taskOf(plan, step), onRows));
      queue.end(step, true);
    } catch (thrown) {
      const error = TableferryError.from(thrown);
      if (written > 0) tally.wrote(step, -written);
      if (context.signal.aborted) return true;
      if (error.code === "TOO_MANY_CONNECTIONS" && working > 1 && !unreachable) {
        context.warn("A server takes no more connections, so fewer splits run at once than --parallelism asks for.");
        queue.giveBack(step);
        return false;
      }
      if (UNREACHABLE.includes(error.code)) unreachable = error;
      tally.failed(step, error, error === unreachable || error.code === "CONNECTION_LOST" || error.code === "INTERNAL");
      queue.end(step, false);
    }
    return true;
  }

  async function work(lane: Lane): Promise<void> {
    try {
      while (!queue.finished && !context.signal.aborted) {
        const step = queue.take();
        if (!step) await new Promise<void>((wake) => sleepers.push(wake));
        else if (await runStep(lane, step)) wakeAll();
        else return;
      }
    } finally {
      working--;
      wakeAll();
      await lane.close();
    }
  }

  await Promise.all(lanes.map(work));
  if (context.signal.aborted) await undo(queue.owed(), setup, context);
}

function openLanes(plan: Plan, pipeline: number, count: number, setup: LaneSetup, context: Context): Lane[] {
  const tables = plan.tables.filter((table) => table.pipeline === pipeline);
  const bytes = tables.reduce((sum, table) => sum + (table.estimatedBytes ?? 0), 0);
  const threads = bytes >= THREAD_BYTES ? threadSetup(setup) : undefined;
  return Array.from({ length: count }, () =>
    threads ? new ThreadLane(threads, context) : new LocalLane(setup, context),
  );
}

function taskOf(plan: Plan, step: Step): Task {
  if (step.statements) return { statements: step.statements };
  const { source, read, write, onBadValue, rowKey, checkReferences, splits } = plan.tables[
    step.tables[0] as number
  ] as TablePlan;
  return {
    work: { source, read, write, onBadValue, rowKey, checkReferences },
    split: splits[step.split as number] as Split,
  };
}

/** An interrupt must not leave a foreign key suspended or a staging table behind. */
async function undo(steps: readonly Step[], setup: LaneSetup, { warn }: Context): Promise<void> {
  const lane = new LocalLane(setup, { signal: AbortSignal.timeout(UNDO_MILLISECONDS), warn });
  for (const step of steps) {
    await lane.run({ statements: step.statements ?? [] }, () => {}).catch((error) => warn(notUndone(step, error)));
  }
  await lane.close();
}
