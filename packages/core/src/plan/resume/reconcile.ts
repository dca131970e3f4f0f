import { type Ddl, type ForeignKey, type LedgerChanges, spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import type { Step } from "../../job/plan-format.js";
import { type ForeignKeysEntry, KEYS, type StoredTable } from "../../ledger/format.js";
import { markingStale, removing } from "../../ledger/history.js";
import { outlivesParent, type Restart } from "../../ledger/teardown.js";
import { hasUniqueKey } from "../target/new-tables.js";
import type { ResumeView } from "../target/resume-view.js";
import type { TableLinks } from "../target/table-links.js";
import { isRecorded, type PlannedTarget, storedPlan, storedTableOf } from "./stored-tables.js";
import { type JobSink, tablesWithUnrecordedRows } from "./unrecorded-rows.js";

/** What a run must undo or record before its first step. */
export interface ResumeActions {
  /** The tables to start over. If there are any, the job is planned again once they have been reset. */
  restarts: (Restart & { hasRows: boolean })[];
  /** Foreign keys that an earlier run suspended, and that no step of this plan will put back. */
  orphanedKeys: ForeignKeysEntry[];
  changes: LedgerChanges;
  /** The tables of earlier runs that are no longer in the job. */
  removed: StoredTable[];
}

type ResumedTarget = PlannedTarget & { entry: StoredTable; earlier: StoredTable };
/** The kinds of step that tables linked by foreign keys share. */
const SHARED_KINDS: Step["kind"][] = ["empty", "custom", "swap", "refill"];

/** Compares a plan with the ledger: marks the steps that are done, and finds the tables that must start over. */
export async function reconcile(
  targets: readonly PlannedTarget[],
  links: TableLinks,
  resume: ResumeView,
  sink: JobSink,
): Promise<ResumeActions> {
  const { history } = resume;
  const { ddl } = sink;
  const planned = targets.map((each) => ({
    ...each,
    entry: storedTableOf(each, resume),
    earlier: history.table(each.target.routed),
  }));
  const resumed = planned.filter((table): table is ResumedTarget => table.earlier !== undefined);
  const reasons = new Map<ResumedTarget, string>();
  for (const table of resumed) {
    const reason = resume.startsOver ?? table.earlier.stale ?? whatChanged(table, resume);
    if (reason) reasons.set(table, reason);
  }
  const kept = () => resumed.filter((table) => !reasons.has(table));
  for (const table of await lostTables(kept(), resume, ddl)) reasons.set(table, "the rows that it was given are gone");
  const stored = resumed.map(({ earlier }) => earlier);
  const unrecorded = await tablesWithUnrecordedRows(stored, resume, sink);
  for (const table of kept().filter(({ earlier }) => unrecorded.has(earlier))) {
    reasons.set(table, "a split that didn't end has sent some of its rows");
  }
  if (resume.follows) restartPartialGroups(reasons, resumed, links, resume);
  restartLinked(reasons, resumed, resume, ddl);
  if (restartPartialSubset(reasons, planned, resumed, resume)) restartLinked(reasons, resumed, resume, ddl);
  for (const [table, reason] of reasons) checkUndoable(table, reason, resume);
  for (const table of kept()) markDone(table, resume);

  const inJob = new Set(stored);
  const removed = history.tables.filter((table) => !inJob.has(table));
  const restoring = planned.filter(({ steps }) => steps.some((step) => step.kind === "restore"));
  const restored = new Set(restoring.map(({ target }) => tableKey(target.id)));

  const changes: Record<string, string | null> = resume.startsOver ? markingStale(removed, resume.startsOver) : {};
  for (const table of planned)
    Object.assign(changes, outdatedRemovals(table, resume), storedPlan(table, table.entry, resume));
  return {
    restarts: [...reasons].map(([table, reason]) => ({
      table: table.earlier,
      reason,
      refresh: resume.refresh,
      hasUnrecordedRows: unrecorded.has(table.earlier),
      hasRows: unrecorded.has(table.earlier) || history.rows(table.earlier.sources) > 0,
      willFit: (key) => willFit(key, table),
    })),
    orphanedKeys: history.all<ForeignKeysEntry>("foreign-keys").filter(({ table }) => !restored.has(tableKey(table))),
    removed,
    changes,
  };
}

function checkUndoable({ target, earlier }: ResumedTarget, reason: string, { history }: ResumeView): void {
  if (!target.query || history.rows(earlier.sources) === 0) return;
  const message = `${earlier.sources[0]?.label} must start over, because ${reason}, and a sink's query can't be undone`;
  const hint = "Resume with the earlier options. Or remove the rows yourself, and run tableferry forget.";
  throw new TableferryError("CANNOT_RESTART", message, { hint });
}

/** The ledger changes that remove steps the table no longer has, and cursors that no longer apply. */
function outdatedRemovals(
  { entry, earlier, tables }: PlannedTarget & { entry: StoredTable; earlier?: StoredTable },
  { history }: ResumeView,
) {
  const steps = earlier?.steps.filter(({ key }) => !entry.steps.some((step) => step.key === key)) ?? [];
  const cursors = tables.filter(({ read }) => !read.since).map(({ source }) => KEYS.cursor(source));
  return removing([...steps.map(({ key }) => key), ...cursors].filter((key) => history.entries.has(key)));
}

function whatChanged({ entry, earlier, tables }: ResumedTarget, resume: ResumeView): string | undefined {
  const { history } = resume;
  if (earlier.mode !== entry.mode) return `its mode was ${earlier.mode}`;
  if (resume.isMissing(earlier)) return "it is no longer there";
  const versioned = tables.some(({ read }) => read.version !== undefined);
  if (earlier.print !== entry.print)
    return versioned ? "its source or its options have changed" : "its schema or its options have changed";
  for (const source of earlier.sources) {
    const now = entry.sources.find(({ label }) => label === source.label);
    // Rows that went in under `fail` had no bad value, and so are the same under any setting.
    if (source.onBadValue.some((policy, at) => policy !== "fail" && policy !== now?.onBadValue[at])) {
      return `${spellOption("onBadValue")} has changed`;
    }
    if (source.physical && !history.isLoaded(source))
      return `it is split by ${source.splitBy}, which doesn't outlive a snapshot`;
  }
  const shared = earlier.steps.filter(({ kind, key }) => SHARED_KINDS.includes(kind) && history.entries.has(key));
  const regrouped = shared.some(({ key }) => !entry.steps.some((step) => step.key === key));
  return regrouped ? "the tables that it is linked with have changed" : undefined;
}

/** The tables that someone has emptied, or whose staging tables have been dropped, since the earlier run. */
async function lostTables(
  targets: readonly ResumedTarget[],
  { history }: ResumeView,
  ddl: Ddl,
): Promise<ResumedTarget[]> {
  const staged = targets.filter(
    ({ earlier }) => earlier.staged && history.finished(earlier, "create") && !history.began(earlier, "swap", "refill"),
  );
  const found = await ddl.describeTables(staged.flatMap(({ earlier }) => earlier.staged ?? []));
  const loaded = targets.filter(
    ({ earlier, target }) => !earlier.staged && !target.query && history.rows(earlier.sources) > 0,
  );
  const filled = await ddl.hasRows(loaded.map(({ earlier }) => earlier.id));
  return [...staged.filter((_, at) => !found[at]), ...loaded.filter((_, at) => !filled[at])];
}

/** When following, linked tables must share one snapshot position, so a partly copied group starts over. */
function restartPartialGroups(
  reasons: Map<ResumedTarget, string>,
  resumed: readonly ResumedTarget[],
  links: TableLinks,
  { history }: ResumeView,
): void {
  const byTarget = new Map(resumed.map((table) => [table.target, table]));
  const isCopied = (table: ResumedTarget | undefined) =>
    table &&
    !reasons.has(table) &&
    table.earlier.sources.every(
      (source) => history.isLoaded(source) && history.entries.has(KEYS.position(source.label)),
    );
  for (const group of links.linked(() => true)) {
    const members = group.map((target) => byTarget.get(target));
    if (members.every(isCopied)) continue;
    for (const table of members) {
      const begun = table?.earlier.sources.some((source) => history.outcomes(source).some(Boolean));
      if (table && begun && !reasons.has(table))
        reasons.set(table, "its snapshot was lost before it and its linked tables were whole");
    }
  }
}

/** A subset's keys hold only within one snapshot, so a partly copied one starts over. Returns whether it does. */
function restartPartialSubset(
  reasons: Map<ResumedTarget, string>,
  planned: readonly PlannedTarget[],
  resumed: readonly ResumedTarget[],
  { history }: ResumeView,
): boolean {
  const isMember = ({ tables }: PlannedTarget) => tables.some(({ subset }) => subset?.isLinked);
  const kept = resumed.filter((table) => isMember(table) && !reasons.has(table));
  const loaded = kept.filter(({ earlier }) => earlier.sources.every((source) => history.isLoaded(source)));
  if (loaded.length === planned.filter(isMember).length) return false;
  const begun = kept.filter(({ earlier }) => earlier.sources.some((source) => history.outcomes(source).some(Boolean)));
  for (const table of begun) reasons.set(table, "all of a subset must come from one snapshot");
  return begun.length > 0;
}

/**
 * Tables that were emptied or replaced together start over together, and so do those that refer to an emptied one.
 * So does a created table whose definition holds a key to a dropped one, if that key is no longer right.
 */
function restartLinked(
  reasons: Map<ResumedTarget, string>,
  resumed: readonly ResumedTarget[],
  resume: ResumeView,
  ddl: Ddl,
): void {
  if (reasons.size === resumed.length) return;
  const { history } = resume;
  const byId = new Map(resumed.map((table) => [tableKey(table.earlier.id), table]));
  const shared = ({ earlier }: ResumedTarget) =>
    earlier.steps.filter(({ kind, key }) => SHARED_KINDS.includes(kind) && history.entries.has(key));
  for (const [table] of reasons) {
    const { earlier, target } = table;
    const keys = new Set(shared(table).map(({ key }) => key));
    const emptied = !resume.refresh && earlier.action !== "create" && history.rows(earlier.sources) > 0;
    const referring = history.created(earlier) ? (resume.actual(earlier.id)?.referencedBy ?? []) : [];
    const isRight = (key: ForeignKey) => willFit(key, table) && isWanted(key, byId.get(tableKey(key.table)));
    const lastingKeys = referring.filter((key) => outlivesParent(key, history, ddl) && !isRight(key));
    const linked = [
      ...lastingKeys.flatMap((key) => byId.get(tableKey(key.table)) ?? []),
      ...(keys.size > 0 ? resumed.filter((other) => shared(other).some(({ key }) => keys.has(key))) : []),
      ...(emptied ? (target.existing?.referencedBy ?? []).flatMap((key) => byId.get(tableKey(key.table)) ?? []) : []),
    ];
    for (const other of linked) if (!reasons.has(other)) reasons.set(other, `it is linked with ${earlier.label}`);
  }
}

const willFit = (key: ForeignKey, { target }: ResumedTarget) => hasUniqueKey(target.draft, key.referencedColumns);

function isWanted(key: ForeignKey, child: ResumedTarget | undefined): boolean {
  const ends = ({ columns, references, referencedColumns }: ForeignKey) =>
    JSON.stringify([columns, tableKey(references), referencedColumns]);
  return child?.target.final.foreignKeys?.some((each) => ends(each) === ends(key)) === true;
}

function markDone({ steps, tables, earlier }: ResumedTarget, { history }: ResumeView): void {
  const outcomes = new Map(earlier.sources.map((source) => [source.label, history.outcomes(source)]));
  const validated = history.finished(earlier, "validate");
  for (const step of steps) {
    if (step.kind === "suspend" || step.kind === "restore") step.done = validated ? { rows: 0, at: 0 } : undefined;
    else if (step.kind !== "split" && isRecorded(step)) step.done = history.get(KEYS.step(step.id));
  }
  for (const table of tables) {
    const splits = steps.filter(
      (step) => step.kind === "split" && step.id.endsWith(`:split:${table.source}:${step.split}`),
    );
    for (const step of splits) step.done = outcomes.get(table.source)?.[step.split as number];
    table.resumedRows = splits.reduce((sum, step) => sum + (step.done?.rows ?? 0), 0);
  }
}
