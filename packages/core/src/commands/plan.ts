import { withContext } from "../job/call.js";
import { followingChangelogs } from "../job/changelog-job.js";
import type { Options } from "../job/events.js";
import type { Job } from "../job/job.js";
import type { Plan } from "../job/plan-format.js";
import { validateJob } from "../job/validate-job.js";
import { readHistory } from "../ledger/find-jobs.js";
import { JobPlanner, type OpenedPipeline } from "../plan/job-planner.js";

/** The options of `plan`. */
export interface PlanOptions extends Options {
  /** Also read every table, and count the values that its target can't hold. */
  scan?: boolean;
}

/** Works out what a job would do, and changes nothing. It rejects with everything that would stop the job. */
export async function plan(job: Job, options: PlanOptions = {}): Promise<Plan> {
  const valid = validateJob(await followingChangelogs(job, options));
  return withContext(options, (context) => planWith(new JobPlanner(valid, context, { scan: options.scan })));
}

async function planWith(planner: JobPlanner): Promise<Plan> {
  const planned = await planner.eachPipeline(async (opened) => {
    const { ledger, identity } = opened;
    const targets = await planner.add(opened, ledger && (await readHistory(ledger, identity.id)));
    await countSubset(planner.plan, opened);
    if (targets?.planning?.config.definitions !== "full") return;
    const { previewFinish } = await import("../finish/preview.js");
    await previewFinish(planner.plan, opened.at, targets, targets.planning);
  });
  return planned.plan;
}

/** A run finds a subset's rows only in its snapshot, but whoever asks for a plan wants to know how many they are. */
async function countSubset({ tables }: Plan, { at, from }: OpenedPipeline): Promise<void> {
  for (const table of tables) {
    const { subset, table: id } = table.read;
    if (subset && table.pipeline === at) table.estimatedRows = await from.source.subsets?.countRows(subset, id);
  }
}
