import { withContext } from "../job/call.js";
import { followingChangelogs } from "../job/changelog-job.js";
import type { Context } from "../job/context.js";
import type { Options } from "../job/events.js";
import type { Job } from "../job/job.js";
import type { PipelinePlan, Plan } from "../job/plan-format.js";
import { type ValidJob, validateJob } from "../job/validate-job.js";
import { readHistory } from "../ledger/find-jobs.js";
import { JobPlanner, type OpenedPipeline } from "../plan/job-planner.js";

/** The options of `plan`. */
export interface PlanOptions extends Options {
  /** Also read every table, and count the values that its target can't hold. */
  scan?: boolean;
  /** With `follow`: also check what following needs, such as the settings and rights of the source's log. */
  checkFollowing?: boolean;
}

/** Works out what a job would do, and changes nothing. It rejects with everything that would stop the job. */
export async function plan(job: Job, options: PlanOptions = {}): Promise<Plan> {
  const valid = validateJob(await followingChangelogs(job, options));
  return withContext(options, (context) => planJob(valid, context, options));
}

async function planJob(job: ValidJob, context: Context, options: PlanOptions): Promise<Plan> {
  const planner = new JobPlanner(job, context, { scan: options.scan, dryRun: true });
  const planned = await planner.eachPipeline(async (opened) => {
    const { ledger, identity } = opened;
    const history = ledger && (await readHistory(ledger, identity.id));
    const targets = await planner.add(opened, history);
    if (job.follow && options.checkFollowing) {
      const { checkFollowing } = await import("./plan-follow.js");
      const tables = targets && planner.plan.tables.filter(({ pipeline }) => pipeline === opened.at);
      await checkFollowing(job, opened, history, tables, context);
    }
    await presentSubset(planner.plan, opened);
    if (targets?.planning?.config.definitions !== "full") return;
    const { previewFinish } = await import("../finish/preview.js");
    await previewFinish(planner.plan, opened.at, targets, targets.planning);
  });
  return planned.plan;
}

/** Counts a subset's rows, which a run finds only in its snapshot. Its graph is then given once, not for each table. */
async function presentSubset({ tables, pipelines }: Plan, { at, from }: OpenedPipeline): Promise<void> {
  for (const table of tables) {
    const { subset, ...read } = table.read;
    if (!subset || table.pipeline !== at) continue;
    table.estimatedRows = await from.source.subsets?.countRows(subset, read.table);
    table.read = read;
    (pipelines[at] as PipelinePlan).subset = subset;
  }
}
