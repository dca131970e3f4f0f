import { withContext } from "../job/call.js";
import type { Options } from "../job/events.js";
import type { Job } from "../job/job.js";
import { secondsSince } from "../job/run-result.js";
import { requireMaskKey } from "../job/shape/mask-key.js";
import { validateJob } from "../job/validate-job.js";
import type { VerifyResult } from "../job/verify-result.js";

/** The options of `verify`. */
export interface VerifyOptions extends Options {
  /** Rows that only the target has are counted, but don't make a table differ. */
  allowExtra?: boolean;
  /** The source is being written to, and a running job follows it into the target. That job is held for a moment. */
  live?: boolean;
}

/**
 * Compares every value of a job's target with what a copy would put there, and changes nothing. It resolves whether
 * or not they differ, and also when a table can't be read to its end.
 */
export async function verify(job: Job, options: VerifyOptions = {}): Promise<VerifyResult> {
  const startedAt = performance.now();
  const valid = validateJob(job);
  requireMaskKey(
    valid.pipelines,
    "masked values can't be compared without their key",
    "Set it as it was for the copy.",
  );
  const { verifyJob } = await import("../verify/verify-job.js");
  const live = options.live ? (await import("../verify/live/live-sides.js")).LIVE : undefined;
  return withContext(options, async (context) => {
    const tables = await verifyJob(valid, context, () => options.allowExtra ?? false, { ...live });
    const ok = tables.every((table) => table.status === "same");
    return { version: 1, ok, seconds: secondsSince(startedAt), tables, warnings: context.warnings };
  });
}
