import { TableferryError } from "@tableferry/sdk";
import { Context } from "../context.js";
import type { Options, RunResult } from "../events.js";
import { findDialect } from "../find-dialect.js";
import { isSink, type Job, type Pipeline } from "../job.js";
import { planJob } from "../plan/plan.js";
import { validateJob } from "../validate-job.js";
import { expandFirst } from "./expand-first.js";
import type { LaneSetup } from "./lane.js";
import { rateLimit } from "./rate-limit.js";
import { runPipeline } from "./run-pipeline.js";
import { Tally } from "./tally.js";

/**
 * Plans a job and copies its tables. A table that fails doesn't stop the others: when all have ended, the call
 * rejects with `TABLES_FAILED`, and the `ended` event has the result.
 */
export async function run(job: Job, options: Options = {}): Promise<RunResult> {
  const startedAt = performance.now();
  const valid = validateJob(job);
  const context = new Context(options);
  const first = await planJob(valid, context);
  const limit = rateLimit(valid);
  const setups = await Promise.all(
    valid.pipelines.map(async (pipeline) => ({ ...(await endsOf(pipeline, options)), limit })),
  );
  const plan = await expandFirst(first, valid, setups, context);
  context.emit({ type: "planned", plan });

  const tally = new Tally(plan, context, startedAt);
  for (const [pipeline, setup] of setups.entries()) {
    if (!context.signal.aborted) await runPipeline(plan, pipeline, setup, tally, context);
  }
  const result = tally.result();
  context.emit({ type: "ended", result });
  if (result.ok) return result;
  context.throwIfAborted();
  const problems = tally.errors;
  throw new TableferryError(
    "TABLES_FAILED",
    `${problems.length} of ${plan.tables.length} tables failed. ${problems[0]?.message}`,
    {
      problems,
      hint: problems[0]?.hint,
    },
  );
}

async function endsOf({ source, target }: Pipeline, options: Options): Promise<LaneSetup> {
  const end = target as NonNullable<typeof target>;
  return {
    source: { dialect: await findDialect(source, options), config: source },
    target: isSink(end) ? { sink: end } : { dialect: await findDialect(end, options), config: end },
  };
}
