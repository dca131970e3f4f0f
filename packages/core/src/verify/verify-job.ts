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
import type { VerifyPlan } from "./verify-plan.js";

const MOST_TRIES = 10;

export interface VerifySettings {
  /** The default is for sides that nobody writes to. */
  withSides?: WithSides;
  /** Whether `withSides` holds a running job. */
  isLive?: boolean;
  planner?: typeof planVerify;
}

/** Compares each pipeline's targets with its source, on connections of its own. */
export async function verifyJob(
  job: ValidJob,
  context: Context,
  allowsExtraRows: AllowsExtraRows,
  { withSides = withStillSides, planner }: VerifySettings = {},
): Promise<TableComparison[]> {
  const comparisons: TableComparison[][] = [];
  for (const planned of await planPipelines(job, context, allowsExtraRows, { planner })) {
    const compare = (sides: Sides) => compareSides(planned.plan, sides, context);
    comparisons.push(await withSides(planned, compare));
  }
  return comparisons.flat();
}

/** Plans every pipeline, or throws all that is wrong with them. */
export async function planPipelines(
  job: ValidJob,
  context: Context,
  allowsExtraRows: AllowsExtraRows,
  { planner = planVerify, forWriting = false }: Pick<VerifySettings, "planner"> & { forWriting?: boolean },
): Promise<PlannedPipeline[]> {
  const problems = new Problems();
  const limit = rateLimit(job);
  const planned: PlannedPipeline[] = [];
  for (const [at, pipeline] of job.pipelines.entries()) {
    const allowsExtra = (target: string) => allowsExtraRows(at, target);
    const plan = await problems.attempt(() => planner(pipeline, job.parallelism, allowsExtra, context, forWriting));
    if (!plan) continue;
    const setup = { ...(await endsOf(pipeline, context.options)), limit };
    planned.push({ job, pipeline, plan, setup, context });
  }
  context.throwIfAborted();
  problems.throwIfAny();
  return planned;
}

/** A live job may copy a table again while it is being compared. That table is then compared again, at a later moment. */
async function compareSides(
  plan: VerifyPlan,
  sides: Sides,
  context: Context,
  triesLeft = MOST_TRIES,
): Promise<TableComparison[]> {
  const results = await sides.read((scanner) => compareTables(plan, scanner, context));
  const wasReplaced = (result?: TableComparison) => result?.error?.code === "SOURCE_CHANGED";
  if (!sides.isLive || triesLeft === 1 || !results.some(wasReplaced)) return results;
  const tables = plan.tables.filter((_, at) => wasReplaced(results[at]));
  const again = await compareSides({ ...plan, tables }, sides, context, triesLeft - 1);
  return results.map((result) => (wasReplaced(result) ? (again.shift() as TableComparison) : result));
}

export const verifyCopy: VerifyCopy = async ({ job, pipeline, context }, tables, lanes) => {
  context.emit({ type: "verifying" });
  await lanes.releaseTarget();
  const shared = new Set(tables.filter(({ keepsRows }) => keepsRows).map(({ target }) => target));
  const allowsExtra = (target: string) => shared.has(target);
  const plan = await planVerify(job.pipelines[pipeline] as Pipeline, lanes.width, allowsExtra, context);
  return compareTables(plan, laneScanner(lanes), context);
};
