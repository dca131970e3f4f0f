import { type Claim, type Ledger, spellOption, TableferryError } from "@tableferry/sdk";
import { readHistory } from "../../ledger/find-jobs.js";
import type { History } from "../../ledger/history.js";
import { withoutUser } from "../../ledger/identity.js";
import { isRunning } from "../../ledger/job-status.js";
import type { VerifyPlan } from "../verify-plan.js";

/** The claim of the running job that follows all of the plan's tables. `source` is the source's label. */
export async function findFollowingJob(ledger: Ledger, plan: VerifyPlan, source: string): Promise<Claim> {
  const jobs = [];
  for (const { job, run } of await ledger.jobs()) {
    const history = await readHistory(ledger, job);
    if (history.checkpoints.length === 0) continue;
    const isStopped = !isRunning(history.job, await ledger.isLocked?.(job));
    jobs.push({ claim: { job, run }, entry: history.job, isStopped, unfollowed: unfollowedTables(plan, history) });
  }
  const isOfSource = (label = "") => withoutUser(label) === withoutUser(source);
  const ofSource = jobs.filter(({ entry }) => isOfSource(entry?.source));
  const [best] = (ofSource.length > 0 ? ofSource : jobs).sort(
    (a, b) => a.unfollowed.length - b.unfollowed.length || Number(a.isStopped) - Number(b.isStopped),
  );
  if (!best) {
    const hint = `Start one with ${spellOption("follow")}, and let its first copy end. ${withoutLive()}`;
    throw notFollowing("no job follows changes into the target", hint);
  }
  if (!isOfSource(best.entry?.source)) {
    const hint = "Give the source as the job has it. Another server's log has other positions.";
    throw notFollowing(`the target follows ${best.entry?.source}, and not ${source}`, hint);
  }
  if (best.unfollowed.length > 0) {
    const [first, ...others] = best.unfollowed;
    const tables = others.length > 0 ? `${first} and ${others.length} more` : first;
    const hint = "Name only the tables of one job. If a table is new to the job, wait until it has been copied.";
    throw notFollowing(`the job ${best.entry?.name ?? best.claim.job} doesn't follow ${tables}`, hint);
  }
  await readRunningJob(ledger, best.claim);
  return best.claim;
}

/** The job's entries. It rejects if the job isn't running. */
export async function readRunningJob(ledger: Ledger, { job }: Claim): Promise<History> {
  const history = await readHistory(ledger, job);
  if (isRunning(history.job, await ledger.isLocked?.(job))) return history;
  throw notFollowing(`the job ${history.job?.name ?? job} isn't running`, `Start it again. ${withoutLive()}`);
}

/** The labels of the plan's source tables whose changes the job doesn't apply to the same target table. */
function unfollowedTables({ tables }: VerifyPlan, history: History): string[] {
  const followed = history.checkpoints.filter(({ end }) => end?.kind !== "dropped");
  const targets = new Map(followed.map(({ source, label }) => [source, label]));
  return tables.flatMap(({ sources, target, existing }) =>
    sources.filter((source) => (existing ? targets.get(source) !== target : !targets.has(source))),
  );
}

function notFollowing(message: string, hint: string): TableferryError {
  return new TableferryError("NOT_FOLLOWING", message, { hint });
}

function withoutLive(): string {
  return `Or stop the source's writes, and leave out ${spellOption("live")}.`;
}
