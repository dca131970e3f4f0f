import type { TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import type { RunResult, SnapshotOutcome } from "../job/events.js";
import { failureOf, type ItemsByTable, strictFailure, withItems, withVerified } from "../job/run-result.js";
import type { ValidJob } from "../job/validate-job.js";
import { endsOf } from "../source/connect.js";
import { rateLimit } from "../source/rate-limit.js";
import { leaveFinished, leaveUnfinished } from "./conclude.js";
import { Preparation } from "./prepare.js";
import { type CopyAdditions, type PipelineEnd, runPipeline } from "./run-pipeline.js";
import { RunProgress } from "./run-progress.js";

const WORST_FIRST: SnapshotOutcome[] = ["lost", "unavailable", "off", "held"];

/** Plans a job and runs its pipelines, one after another. It rejects unless the result is `ok`. */
export async function copyJob(job: ValidJob, context: Context, additions: CopyAdditions): Promise<RunResult> {
  const startedAt = performance.now();
  const { verify, distribution } = additions;
  const limit = rateLimit(job);
  const setups = await Promise.all(
    job.pipelines.map(async (each) => ({ ...(await endsOf(each, context.options)), limit })),
  );
  const preparation = new Preparation(setups, context, { submission: distribution?.submission });
  /** By pipeline. The errors after a first one may be only its consequences. */
  const firstErrors = new Map<number, TableferryError>();
  const recording: Promise<void>[] = [];
  async function record(at: number, error: unknown): Promise<void> {
    const { recordError } = await import("../ledger/last-error.js");
    await recordError(preparation.leases[at], error, job.pipelines[at]);
  }
  try {
    const { plan, resumeActions } = await preparation.prepare(job);
    const { leases, alreadyFinished } = preparation;
    if (alreadyFinished) for (const step of plan.steps) step.done ??= { rows: 0, at: 0 };
    context.emit({ type: "planned", plan });

    const progress = new RunProgress(plan, context, startedAt, (at, error) => {
      if (firstErrors.has(at)) return;
      firstErrors.set(at, error);
      // With a single writer, the lease's connection would block behind a running split.
      if (plan.pipelines[at]?.maxWriters !== 1) recording.push(record(at, error));
    });
    const runs = setups.map((setup, at) => ({
      job,
      plan,
      pipeline: at,
      setup,
      lease: leases[at],
      progress,
      context: context.forPipeline(at),
    }));
    const ends: PipelineEnd[] = [];
    for (const run of runs) {
      if (context.signal.aborted) break;
      ends.push(await runPipeline(run, additions));
    }

    const snapshot = WORST_FIRST.find((outcome) => ends.some((end) => end.snapshot === outcome)) ?? "held";
    const items: ItemsByTable[] = [];
    if (additions.finish && progress.result(snapshot).ok)
      for (const run of runs) items.push(await additions.finish(run));
    const copied = withItems(progress.result(snapshot), items);
    const verified = ends.flatMap((end) => end.verified ?? []);
    const checked = verify && copied.ok ? withVerified(copied, verified) : copied;
    const tooStrict = job.strict && checked.ok ? strictFailure(checked) : undefined;
    const result = tooStrict ? { ...checked, ok: false } : checked;
    const pipelines = leases.flatMap((lease, at) => {
      const results = result.tables.filter((_, table) => plan.tables[table]?.pipeline === at);
      return lease ? { lease, results, removed: resumeActions[at]?.removed ?? [] } : [];
    });
    try {
      if (copied.ok) {
        await distribution?.submission.finish(result);
        await leaveFinished(pipelines);
      } else {
        await distribution?.onFailure(pipelines);
        const ranToEnd = !context.signal.aborted && !ends.some(({ stopped }) => stopped);
        if (ranToEnd) for (const { lease, results } of pipelines) await leaveUnfinished(lease, results);
      }
    } finally {
      context.emit({ type: "ended", result });
    }
    if (result.ok) return result;
    context.throwIfAborted();
    throw failureOf(result, progress.errors);
  } catch (error) {
    await Promise.all(recording);
    const errors = firstErrors.size > 0 ? [...firstErrors] : setups.map((_, at) => [at, error] as const);
    if (!context.signal.aborted) for (const [at, each] of errors) await record(at, each);
    throw error;
  } finally {
    await preparation.close();
  }
}
