// What `status --check` holds against a job.

import { type JobStatus, TableferryError } from "@tableferry/core";
import { parseDuration } from "@tableferry/core/internal";
import { duration } from "../output/text.js";

/** A run beats every two seconds. A frozen one keeps its lock, and so still counts as running. */
const SILENT_SECONDS = 60;

/** In seconds. A bare number is refused, since it could mean seconds or milliseconds. */
export function parseMaxLag(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds !== undefined) return milliseconds / 1000;
  throw new TableferryError("INVALID_JOB", `--max-lag can't be ${text}`, {
    hint: "Give a time with its unit, such as 30s or 5m.",
  });
}

export function problemsOf(jobs: readonly JobStatus[], maxLag: number | undefined): string[] {
  if (jobs.length === 0) return ["no job is in the ledger"];
  return jobs.flatMap((job) => {
    const problem = problemOf(job, maxLag);
    return problem ? `the job ${job.name ?? job.id} ${problem}` : [];
  });
}

function problemOf({ state, lastHeartbeat, lagSeconds, tables }: JobStatus, maxLag: number | undefined) {
  if (state === "failed") return "has failed";
  if (state === "interrupted") return "has no heartbeat: it isn't running";
  const silence = lastHeartbeat === undefined ? 0 : (Date.now() - Date.parse(lastHeartbeat)) / 1000;
  if (state === "running" && silence > SILENT_SECONDS) return `has had no heartbeat for ${duration(silence)}`;
  if (maxLag === undefined) return undefined;
  const isFollowed = ({ done, changes }: JobStatus["tables"][number]) => done && changes !== undefined;
  if (lagSeconds === undefined || !tables.every(isFollowed)) return "isn't following the changes of all its tables";
  return lagSeconds > maxLag ? `is ${duration(lagSeconds)} behind` : undefined;
}
