import type { VerifyCopy } from "../copy/run-pipeline.js";
import type { Context } from "../job/context.js";
import type { Pipeline } from "../job/job.js";
import { Problems } from "../job/problems.js";
import type { ValidJob } from "../job/validate-job.js";
import type { AllowsExtraRows, TableComparison } from "../job/verify-result.js";
import { endsOf } from "../source/connect.js";
import { rateLimit } from "../source/rate-limit.js";
import { compareTables } from "./compare-tables.js";
import { planVerify } from "./plan-verify.js";
import { laneScanner } from "./scanner.js";
import { type PlannedPipeline, type Sides, type WithSides, withStillSides } from "./sides.js";

export interface VerifySettings {
  /** The default is for sides that nobody writes to. */
  withSides?: WithSides;
}

/** Compares each pipeline's targets with its source, on connections of its own. */
export async function verifyJob(
  job: ValidJob,
  context: Context,
  allowsExtraRows: AllowsExtraRows,
  { withSides = withStillSides }: VerifySettings = {},
): Promise<TableComparison[]> {
  const comparisons: TableComparison[][] = [];
  for (const planned of await planPipelines(job, context, allowsExtraRows)) {
    const compare = (sides: Sides) => sides.read((scanner) => compareTables(planned.plan, scanner, context));
    comparisons.push(await withSides(planned, compare));
  }
  return comparisons.flat();
}

/** Plans every pipeline, or throws all that is wrong with them. */
export async function planPipelines(
  job: ValidJob,
  context: Context,
  allowsExtraRows: AllowsExtraRows,
  forWriting = false,
): Promise<PlannedPipeline[]> {
  const problems = new Problems();
  const limit = rateLimit(job);
  const planned: PlannedPipeline[] = [];
  for (const [at, pipeline] of job.pipelines.entries()) {
    const allowsExtra = (target: string) => allowsExtraRows(at, target);
    const plan = await problems.attempt(() => planVerify(pipeline, job.parallelism, allowsExtra, context, forWriting));
    if (!plan) continue;
    const setup = { ...(await endsOf(pipeline, context.options)), limit };
    planned.push({ job, pipeline, plan, setup, context });
  }
  context.throwIfAborted();
  problems.throwIfAny();
  return planned;
}

export const verifyCopy: VerifyCopy = async ({ job, pipeline, context }, tables, lanes) => {
  context.emit({ type: "verifying" });
  await lanes.releaseTarget();
  const shared = new Set(tables.filter(({ keepsRows }) => keepsRows).map(({ target }) => target));
  const allowsExtra = (target: string) => shared.has(target);
  const plan = await planVerify(job.pipelines[pipeline] as Pipeline, lanes.width, allowsExtra, context);
  return compareTables(plan, laneScanner(lanes), context);
};
