import { Context } from "../context.js";
import type { Options } from "../events.js";
import type { Job } from "../job.js";
import type { Plan } from "../plan-format.js";
import { type ValidJob, validateJob } from "../validate-job.js";
import { planPipeline } from "./plan-pipeline.js";
import { Problems } from "./problems.js";

/** The options of `plan`. */
export interface PlanOptions extends Options {
  /** Also read every table, and count the values that its target can't hold. */
  scan?: boolean;
}

/** Works out what a job would do, and changes nothing. It rejects with everything that would stop the job. */
export async function plan(job: Job, options: PlanOptions = {}): Promise<Plan> {
  return planJob(validateJob(job), new Context(options), options.scan);
}

export async function planJob(job: ValidJob, context: Context, scan = false): Promise<Plan> {
  const result: Plan = {
    version: 1,
    parallelism: job.parallelism,
    pipelines: [],
    tables: [],
    steps: [],
    warnings: context.warnings,
  };
  const problems = new Problems();
  for (const pipeline of job.pipelines)
    await problems.attempt(() => planPipeline(result, pipeline, context, problems, scan));
  context.throwIfAborted();
  problems.throwIfAny();
  return result;
}
