import type { Context } from "../../job/context.js";
import type { ValidJob } from "../../job/validate-job.js";
import type { AllowsExtraRows, TableComparison } from "../../job/verify-result.js";
import { withStillSides } from "../sides.js";
import { planPipelines, type VerifySettings } from "../verify-job.js";
import { type InspectedTarget, inspectTargets } from "./inspect-target.js";
import { refuseRunningJobs } from "./refusals.js";
import { PipelineRepair, type RepairChoices } from "./repair-pipeline.js";

/** Like `verifyJob`, and writes the rows that differ. No running job may write to the tables, but one that is held. */
export async function repairJob(
  job: ValidJob,
  context: Context,
  allowsExtraRows: AllowsExtraRows,
  { withSides = withStillSides, planner, isLive = false, ...choices }: VerifySettings & RepairChoices,
): Promise<TableComparison[]> {
  const pipelines = await planPipelines(job, context, allowsExtraRows, { planner, forWriting: true });
  const targets = await inspectTargets(pipelines);
  for (const [check, { jobs }] of targets.flatMap(({ tables }) => [...tables])) refuseRunningJobs(check, jobs, isLive);

  const comparisons: TableComparison[][] = [];
  for (const [at, planned] of pipelines.entries()) {
    const target = targets[at] as InspectedTarget;
    comparisons.push(await withSides(planned, (sides) => new PipelineRepair(planned, target, sides, choices).run()));
  }
  return comparisons.flat();
}
