import { spellOption } from "@tableferry/sdk";
import { withContext } from "../job/call.js";
import { invalidJob } from "../job/errors.js";
import type { Options } from "../job/events.js";
import type { Job } from "../job/job.js";
import { secondsSince } from "../job/run-result.js";
import { requireMaskKey } from "../job/shape/mask-key.js";
import { validateJob } from "../job/validate-job.js";
import type { VerifyResult } from "../job/verify-result.js";
import type { RepairChoices } from "../verify/repair/repair-pipeline.js";
import type { VerifySettings } from "../verify/verify-job.js";

/** The options of `verify`. */
export interface VerifyOptions extends Options {
  /** Rows that only the target has are counted, but don't make a table differ. */
  allowExtra?: boolean;
  /** The source is being written to, and a running job follows it into the target. That job is held for a moment. */
  live?: boolean;
  /** Insert, update and delete the target's rows that differ, and check them again. */
  repair?: boolean;
  /** With `repair`: only report what it would write. */
  dryRun?: boolean;
  /** With `repair`: delete extra rows even if they may only lie outside the job's filter, or come from elsewhere. */
  deleteExtra?: boolean;
  /** With `repair`: write even if most of a table's rows differ, as they do when a mask has been left out. */
  force?: boolean;
}

/**
 * Compares every value of a job's target with what a copy would put there, and changes nothing unless asked to
 * `repair`. It resolves whether or not they differ, and also when a table can't be read to its end.
 */
export async function verify(job: Job, options: VerifyOptions = {}): Promise<VerifyResult> {
  const startedAt = performance.now();
  const valid = validateJob(job);
  requireMaskKey(
    valid.pipelines,
    "masked values can't be compared without their key",
    "Set it as it was for the copy.",
  );
  checkRepairOptions(options);
  const { repair, dryRun, deleteExtra, force } = options;
  const check = repair
    ? (await import("../verify/repair/repair-job.js")).repairJob
    : (await import("../verify/verify-job.js")).verifyJob;
  const live = options.live ? (await import("../verify/live/live-sides.js")).LIVE : undefined;
  const settings: VerifySettings & RepairChoices = { ...live, dryRun, deleteExtra, force };
  return withContext(options, async (context) => {
    const tables = await check(valid, context, () => options.allowExtra ?? false, settings);
    const ok = tables.every((table) => table.status === "same");
    return { version: 1, ok, seconds: secondsSince(startedAt), tables, warnings: context.warnings };
  });
}

function checkRepairOptions(options: VerifyOptions): void {
  const { repair, deleteExtra, allowExtra } = options;
  const idle = (["dryRun", "deleteExtra", "force"] as const).find((name) => options[name] && !repair);
  if (idle) {
    throw invalidJob(
      `${spellOption(idle)} has no effect without ${spellOption("repair")}`,
      "Add that, or leave it out.",
    );
  }
  if (deleteExtra && allowExtra) {
    throw invalidJob(
      `${spellOption("deleteExtra")} and ${spellOption("allowExtra")} don't go together`,
      "Leave one out.",
    );
  }
}
