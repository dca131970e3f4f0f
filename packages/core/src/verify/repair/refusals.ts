// The cases in which a repair writes nothing, because it can't, or could do harm that can't be undone.
import { type ErrorCode, spellOption, TableferryError } from "@tableferry/sdk";
import type { SourceConfig, TargetConfig } from "../../job/job.js";
import { dropsRows, isAppendOnly } from "../../job/shape/format.js";
import type { TableComparison } from "../../job/verify-result.js";
import type { TableCheck } from "../verify-plan.js";
import type { WritingJob } from "./recorded-jobs.js";
import type { WrongRows } from "./wrong-rows.js";

/** Fewer rows than this say nothing by their share of a table. */
const FEWEST_TELLING = 10;

export type Counts = Pick<TableComparison, "sourceRows" | "targetRows" | "missing" | "extra" | "changed">;

const isMost = (rows: number, all: number) => rows >= FEWEST_TELLING && rows > all / 2;

/** Throws if a running job writes to the table, since a repair could undo its newer changes. A live repair holds one. */
export function refuseRunningJobs({ target }: TableCheck, jobs: readonly WritingJob[], isLive: boolean): void {
  const all = jobs.filter(({ isRunning }) => isRunning);
  const follows = (job: WritingJob) => job.checkpoints.length > 0;
  const held = isLive ? all.find(follows) : undefined;
  const running = all.find((job) => job !== held);
  if (!running) return;
  const message = `the job ${running.name} is running, and a repair of ${target} could undo what it writes`;
  const ifFollowing = isLive ? "Only one job can be held, so stop that one." : `Add ${spellOption("live", true)}.`;
  const hint = follows(running) ? ifFollowing : "Wait for it to end.";
  throw new TableferryError("JOB_RUNNING", message, { table: target, hint });
}

/** Why the table can't be repaired, whichever rows differ. */
export function refusalOfTable(check: TableCheck, jobs: readonly WritingJob[]): TableferryError | undefined {
  const { existing, schemaDifferences, target } = check;
  const refusal = (code: ErrorCode, why: string, hint: string) =>
    new TableferryError(code, `it can't be repaired, because ${why}`, { hint }).about(target);
  const orForget = "If that job is over, remove it with tableferry forget.";
  if (!existing) return refusal("TABLE_NOT_FOUND", "the target has no such table", "Copy it, which creates it.");
  if (schemaDifferences.length > 0) {
    const anew = `copy the table again with ${spellOption("mode", "replace")}`;
    const hint = `Add or change the column there, leave it out with ${spellOption("excludeColumns")}, or ${anew}.`;
    return refusal("SCHEMA_MISMATCH", schemaDifferences.join(" and "), hint);
  }
  if (existing.unusable) {
    return refusal("UNSAFE_TARGET", `it is ${existing.unusable}`, "Repair a table that this login can write.");
  }
  const halfway = jobs.find(({ isHalfway, isRunning }) => isHalfway && !isRunning);
  if (halfway) {
    const why = `the job ${halfway.name} has copied only a part of it, and would write the rest a second time`;
    return refusal("UNSAFE_TARGET", why, `Run that copy again, which resumes it. ${orForget}`);
  }
  const other = jobs.find(({ hasSameRules }) => hasSameRules === false);
  if (other && !jobs.some(({ hasSameRules }) => hasSameRules)) {
    const why = `the job ${other.name} writes it with other masks, filters or columns`;
    return refusal("UNSAFE_TARGET", why, `Give the repair that job's arguments, and its mask key. ${orForget}`);
  }
  return undefined;
}

/** Why the table may have rows that its source lacks, if the job or the ledger shows a reason. */
export function whyPartial(check: TableCheck, source: SourceConfig, target: TargetConfig, jobs: readonly WritingJob[]) {
  const sources = check.reads.filter(({ side }) => side === "source");
  const outside = (option: string) => `they may only lie outside ${option}`;
  if (sources.some(({ read }) => read.subset)) return outside(spellOption("subset"));
  if (sources.some(({ read }) => read.where !== undefined)) return outside(spellOption("where"));
  if (sources.some(({ read }) => read.query !== undefined || read.between)) return outside(spellOption("query"));
  if (sources.some(({ mapping }) => dropsRows(mapping?.shape))) return outside("the job's filter");
  if (source.visibleRowsOnly) return "the source may only be hiding them from this login";
  const keepsRows = target.mode === "append" || target.mode === "upsert" || source.changesOnly;
  const hasCursor = [source, ...(source.tables ?? [])].some((each) => typeof each === "object" && each.cursor);
  if (keepsRows || hasCursor || sources.some(({ mapping }) => isAppendOnly(mapping?.shape))) {
    return "the job adds to the rows that a table has";
  }

  if (jobs.length > 1) return `the jobs ${jobs.map(({ name }) => name).join(" and ")} all write to it`;
  const { name, checkpoints = [] } = jobs[0] ?? {};
  const merged = checkpoints.find((each) => !each.end && !check.sources.includes(each.source));
  if (merged) return `the job ${name} also fills it from ${merged.source}`;
  if (checkpoints.some((each) => each.origin === "shared" || each.keepsRows)) {
    return `the job ${name} keeps other rows in it`;
  }
  // Without a record, nothing shows whether the repair has been given all the tables that went into it.
  const isRenamed = sources.some(({ read }) => read.table.name.toLowerCase() !== check.existing?.id.name.toLowerCase());
  const isRouted = target.into !== undefined || (isRenamed && Boolean(target.routes?.length));
  return isRouted && checkpoints.length === 0 ? "other tables may have been merged into it" : undefined;
}

/** A copy's mask or another rule that the repair wasn't given makes most rows differ, and damage seldom does. */
export function refusalOfRewrite({ target }: TableCheck, counts: Counts): TableferryError | undefined {
  const { sourceRows, missing, extra, changed } = counts;
  const replaced = changed + Math.min(missing, extra);
  if (!isMost(replaced, sourceRows)) return undefined;
  const message = `${replaced} of ${sourceRows} rows differ, as if the copy had a mask or another rule that the repair lacks`;
  const hint = `Give the repair the copy's arguments, and its mask key. If it has them, add ${spellOption("force", true)}.`;
  return new TableferryError("UNSAFE_TARGET", message, { hint }).about(target);
}

/** Throws if writing these rows could lose something. */
export function checkRows(
  wrong: WrongRows,
  { partial, isShared }: { partial?: string; isShared: boolean },
  { targetRows }: Counts,
  deleteExtra = false,
): void {
  const { check, key, isKeyUnique, uncompared } = wrong.table;
  const { badValue } = wrong;
  // A server might round or cut it without a word.
  if (badValue) throw TableferryError.fromJSON({ ...badValue.toJSON(), table: check.target });
  if (check.allowExtra) return;

  const keep = `Keep them with ${spellOption("allowExtra", true)}`;
  const remove = spellOption("deleteExtra", true);
  const refuse = (message: string, hint: string) => {
    throw new TableferryError("UNSAFE_TARGET", message, { hint }).about(check.target);
  };
  // Where keys may repeat, a row that seems changed may be someone else's.
  const doubtful = wrong.count("delete", "deleteAlike") + (isKeyUnique ? 0 : wrong.count("update"));
  const loss = `a repair would delete or overwrite rows that the source lacks (${doubtful})`;
  if (doubtful > 0 && isShared) refuse(`${loss}, and another pipeline fills the table too`, `${keep}.`);
  if (doubtful === 0 || deleteExtra) return;
  const { extra, missing, changed } = wrong.differences;
  const reason = partial ?? (isMost(extra - missing, targetRows) ? "they are most of the table" : undefined);
  if (reason) refuse(`${loss}, and ${reason}`, `${keep}, or delete them with ${remove}.`);

  const isReplacing = key.length > 0 ? changed > wrong.count("update") : wrong.count("insert") > 0;
  if (isReplacing && uncompared.length > 0) {
    const cause = "no key tells its rows apart, so changed ones would be deleted and inserted";
    const hint = `Name such a key with ${spellOption("primaryKey")}, or give up those values with ${remove}.`;
    refuse(`${cause}, and lose their values of ${uncompared.join(", ")}`, hint);
  }
}
