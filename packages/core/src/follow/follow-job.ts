import { abortedError, spellOption } from "@tableferry/sdk";
import type { FinishRequest } from "../finish/request.js";
import { Context } from "../job/context.js";
import { invalidJob, notSupported } from "../job/errors.js";
import type { RunResult } from "../job/events.js";
import type { Pipeline } from "../job/job.js";
import {
  failureOf,
  type ItemsByTable,
  runResult,
  secondsSince,
  strictFailure,
  withItems,
  withVerified,
} from "../job/run-result.js";
import type { ValidJob } from "../job/validate-job.js";
import type { AllowsExtraRows, TableComparison } from "../job/verify-result.js";
import { identify } from "../ledger/identity.js";
import { JobLease } from "../ledger/job-lease.js";
import { endsOf, openSink, withSource } from "../source/connect.js";
import { type RateLimit, rateLimit } from "../source/rate-limit.js";
import { madeTables } from "./cut-over.js";
import { Follower } from "./follower.js";
import { storedItems } from "./stored-items.js";

export interface FollowAdditions {
  verify?: (job: ValidJob, context: Context, allowsExtraRows: AllowsExtraRows) => Promise<TableComparison[]>;
  /** For full definitions: makes what comes after the rows, at the cut-over. */
  finish?: (request: Omit<FinishRequest, "verify">) => Promise<ItemsByTable>;
}

/** Copies each pipeline's tables and applies their changes, all pipelines at once. One that fails stops the others. */
export async function followJob(
  job: ValidJob,
  outer: Context,
  { verify, finish }: FollowAdditions,
): Promise<RunResult> {
  const startedAt = performance.now();
  checkSettings(job);
  const failed = new AbortController();
  const context = new Context({ ...outer.options, signal: AbortSignal.any([outer.signal, failed.signal]) });
  const limit = rateLimit(job);
  const runs = job.pipelines.map((_, at) => followPipeline(job, at, limit, context.forPipeline(at), finish));
  for (const run of runs) run.catch((error) => failed.abort(error));
  const ends = await Promise.allSettled(runs);
  if (failed.signal.aborted && !outer.signal.aborted) throw failed.signal.reason;
  const done = ends.flatMap((end) => (end.status === "fulfilled" ? end.value : []));
  if (job.untilCaughtUp && done.filter(({ caughtUp }) => caughtUp).length < ends.length) throw abortedError();

  const tables = done.flatMap((end) => end.tables);
  let result: RunResult = runResult(tables, "held", startedAt, context);
  result = withItems(
    result,
    done.flatMap(({ items }) => items),
  );
  if (verify) {
    context.emit({ type: "verifying" });
    const allowsExtraRows: AllowsExtraRows = (at, target) => done[at]?.shared.has(target) === true;
    result = withVerified(result, await verify(job, context, allowsExtraRows));
  }
  const tooStrict = job.strict && job.untilCaughtUp && result.ok ? strictFailure(result) : undefined;
  result = { ...result, ok: result.ok && !tooStrict, seconds: secondsSince(startedAt) };
  context.emit({ type: "ended", result });
  if (!result.ok) throw failureOf(result);
  return result;
}

export function checkSettings({ snapshot, verify, untilCaughtUp }: ValidJob): void {
  if (snapshot === "none") {
    const hint = `Leave out ${spellOption("snapshot", "none")}.`;
    throw invalidJob(`${spellOption("follow")} takes changes from a snapshot's position, and so needs one`, hint);
  }
  if (verify && !untilCaughtUp)
    throw invalidJob(`${spellOption("verify")} needs a job that ends`, `Add ${spellOption("untilCaughtUp")}.`);
}

async function followPipeline(
  whole: ValidJob,
  at: number,
  limit: RateLimit | undefined,
  context: Context,
  finish: FollowAdditions["finish"],
) {
  const pipeline = whole.pipelines[at] as Pipeline;
  const { source, target } = await endsOf(pipeline, context.options);
  if ("sink" in target) throw notSupported("a sink object can't take changes", "Use read with follow.");
  const identity = await withSource(source, context, async ({ location }) => identify(whole, at, location));

  // The lease stays usable for a while after a stop, so that it can store the last position.
  const leaseAbort = new AbortController();
  const abortLeaseSoon = () => setTimeout(() => leaseAbort.abort(), 15_000).unref();
  context.signal.addEventListener("abort", abortLeaseSoon);
  const options = { signal: leaseAbort.signal, warn: context.warn, onRetry: context.onRetry, retries: whole.retries };
  const lease = new JobLease(identity, (given) => openSink(target, given), options);
  const job = { ...whole, pipelines: [pipeline] };
  const follower = new Follower({ job, source, target, limit, lease, context });
  try {
    const caughtUp = await follower.run();
    const tables = await follower.results();
    const request = { job, setup: { source, target }, lease, context, tables: madeTables(lease) };
    const items: ItemsByTable[] = caughtUp && finish ? [await finish(request)] : [];
    if (caughtUp && (finish || job.strict)) items.push(storedItems(lease, tables));
    const shared = lease.history.checkpoints.filter(({ origin }) => origin === "shared");
    await lease.leave(caughtUp ? "finished" : undefined);
    return { caughtUp, tables, items, shared: new Set(shared.map(({ label }) => label)) };
  } catch (error) {
    if (!context.signal.aborted) await follower.recordError(error);
    throw error;
  } finally {
    context.signal.removeEventListener("abort", abortLeaseSoon);
    await lease.close();
  }
}
