import type { TableferryError } from "@tableferry/sdk";
import { endpointOf } from "./endpoint.js";
import { invalidJob, notSupported } from "./errors.js";
import type { Options } from "./events.js";
import { findDialect } from "./find-dialect.js";
import { isSink, type Job, type Pipeline } from "./job.js";
import { validateJob } from "./validate-job.js";

/** If the job's sources are changelogs, makes it follow them, to their ends by default. Any other job is returned unchanged. */
export async function followingChangelogs(job: Job, options: Options = {}): Promise<Job> {
  const { pipelines } = validateJob(job);
  const dialects = await Promise.all(pipelines.map(({ source }) => findDialect(source, options)));
  const isChangelog = pipelines.map(({ source }, at) => dialects[at]?.isChangelog?.(endpointOf(source)));
  if (!isChangelog.some(Boolean)) return job;
  if (!isChangelog.every(Boolean)) {
    throw invalidJob("a job can't have both a changelog and other sources", "Give the changelog a job of its own.");
  }
  if (job.verify) throw cannotVerifyChangelog();
  const waits = job.follow === true && !job.untilCaughtUp && dialects.some(({ isEndless }) => isEndless);
  const followed = { ...job, follow: true, untilCaughtUp: !waits };
  if ("pipelines" in job) return { ...followed, pipelines: pipelines.map(withTruncations) };
  return { ...followed, ...withTruncations(pipelines[0] as Pipeline) };
}

/** Defaults `schemaChanges` to `evolve`, so that a changelog's truncations are applied too. */
function withTruncations({ source, target }: Pipeline): Pipeline {
  if (!target || isSink(target)) return { source, target };
  return { source, target: { ...target, schemaChanges: target.schemaChanges ?? "evolve" } };
}

export function cannotVerifyChangelog(): TableferryError {
  const hint = "Verify the target against the table that the changes came from.";
  return notSupported("a changelog has changes, and no rows to compare", hint);
}
