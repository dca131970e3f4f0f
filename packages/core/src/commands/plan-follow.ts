// What `plan` adds for a job that follows changes: the checks that its run makes before it creates anything.

import { checkPlan } from "../follow/first-copy.js";
import { checkSettings } from "../follow/follow-job.js";
import { ddlForChanges, loadFollowState } from "../follow/follow-state.js";
import type { Context } from "../job/context.js";
import { notSupported } from "../job/errors.js";
import type { TablePlan } from "../job/plan-format.js";
import { Problems } from "../job/problems.js";
import type { ValidJob } from "../job/validate-job.js";
import { History } from "../ledger/history.js";
import type { OpenedPipeline } from "../plan/job-planner.js";
import { startPlanning } from "../plan/target/planning.js";
import { readsChangelog } from "../source/connect.js";
import { changesOf } from "../source/source-log.js";

/** `tables` are those of the pipeline's first copy, unless that couldn't be planned. */
export async function checkFollowing(
  job: ValidJob,
  { from, to, sink, identity }: OpenedPipeline,
  history: History | undefined,
  tables: TablePlan[] | undefined,
  context: Context,
): Promise<void> {
  checkSettings(job);
  if (!to) throw notSupported("a sink object can't take changes", "Use read with follow.");
  const changes = changesOf(from.source, from.dialect);
  const ddl = ddlForChanges(sink, to.dialect);
  // A changelog has no settings or rights beyond those that planning it has needed.
  if (readsChangelog(from)) return;
  const everyTable = { ...from, wanted: () => true };
  const planning = await startPlanning({ ...to, from: everyTable, sink, ddl, context, problems: new Problems() });
  const state = await loadFollowState(planning, changes, history ?? new History(), { identity, run: "" });
  if (tables) checkPlan({ tables }, state, state.fresh);
}
