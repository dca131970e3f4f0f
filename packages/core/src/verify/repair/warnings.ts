import { spellOption } from "@tableferry/sdk";
import type { WritingJob } from "./recorded-jobs.js";
import type { WrongRows } from "./wrong-rows.js";

/** What writing these rows may do besides making the table right. */
export function* warningsAbout(wrong: WrongRows, jobs: readonly WritingJob[]): Generator<string> {
  const { check, triggers, uncompared } = wrong.table;
  const { target } = check;
  if (triggers.length > 0) yield `${target} has triggers, which fire on a repair: ${triggers.join(", ")}.`;

  if (uncompared.length > 0 && wrong.count("insert") > 0 && wrong.count("delete", "deleteAlike") > 0) {
    yield `The rows that are inserted into ${target} don't get the deleted rows' values of ${uncompared.join(", ")}.`;
  }
  const kept = check.allowExtra ? wrong.differences.changed - wrong.count("update") : 0;
  if (kept > 0) {
    const fate = `The rows that differ from the source's (${kept}) stay as extra rows, beside those that are inserted`;
    yield `${target} lets rows share a key, so they may be someone else's. ${fate}.`;
  }

  const stopped = jobs.find(({ checkpoints, isRunning }) => checkpoints.length > 0 && !isRunning);
  if (!stopped) return;
  const risk = "Unless it had caught up, running it again repeats changes that a repair has already made";
  const safer = `To avoid that, start it and repair with ${spellOption("live", true)}`;
  yield `The stopped job ${stopped.name} follows ${target}. ${risk}. ${safer}.`;
}
