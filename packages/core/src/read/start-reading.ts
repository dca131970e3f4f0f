import type { Context } from "../job/context.js";
import type { ValidJob } from "../job/validate-job.js";
import { rateLimit } from "../source/rate-limit.js";
import { EventTime } from "./event-time.js";
import { readChanges } from "./read-changes.js";
import { readOnce } from "./read-once.js";
import { Subscription } from "./subscription.js";
import { TableReader } from "./table-reader.js";

/** What a job's sources give. With `follow` there is a subscription too, which reconnects up to `retries` times. */
export async function startReading(job: ValidJob, retries: number, context: Context) {
  const reader = new TableReader(context, await EventTime.of(job, context), rateLimit(job));
  if (!job.follow) return { pieces: readOnce(job, reader) };
  const subscription = await Subscription.of(job, retries, context);
  return { pieces: readChanges(job, subscription, reader), subscription };
}
