import { type FollowedTable, type Position, spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import { leaveUnfinished } from "../copy/conclude.js";
import { Preparation } from "../copy/prepare.js";
import { runPipeline } from "../copy/run-pipeline.js";
import { RunProgress } from "../copy/run-progress.js";
import type { TableResult } from "../job/events.js";
import type { SaveMode, TargetConfig } from "../job/job.js";
import type { Plan, TablePlan } from "../job/plan-format.js";
import { failureOf } from "../job/run-result.js";
import { isAppendOnly } from "../job/shape/format.js";
import type { ValidJob } from "../job/validate-job.js";
import { type Checkpoint, type InheritedMasks, storingCheckpoints } from "../ledger/checkpoint.js";
import { encode, KEYS, type StoredTable } from "../ledger/format.js";
import { keysOf, markingStale, removing } from "../ledger/history.js";
import { pauseDuringCopy } from "../ledger/hold-entries.js";
import type { JobLease } from "../ledger/job-lease.js";
import { dropStagingTables } from "../ledger/teardown.js";
import { isNew } from "../plan/target/target-table.js";
import { readsChangelog } from "../source/connect.js";
import { expectUnaltered, sourceChanged, withLog } from "../source/source-log.js";
import { checkPlanMasks } from "./check-shapes.js";
import { type FollowState, selectionOf } from "./follow-state.js";
import type { FollowedPipeline } from "./followed-pipeline.js";
import { notOwnedAmong, notOwnedWarning } from "./foreign-key-handling.js";
import { storingItems } from "./stored-items.js";
import { noteUnvalidatedKeys } from "./suspended-foreign-keys.js";

/** The tables to copy next, by label. Without a `mode` they are new to the job, and use the job's mode. */
export interface CopyRound {
  labels: string[];
  mode?: SaveMode;
}

/** `source-changed` means that DDL at the source interrupted the copy, which is worth retrying. */
export type CopyOutcome =
  { kind: "copied"; tables: TableResult[] } | { kind: "source-changed"; error: TableferryError };

/** Copies tables from one snapshot, and gives each a checkpoint at that snapshot's position. */
export async function firstCopy(
  pipeline: FollowedPipeline,
  state: FollowState,
  round: CopyRound,
): Promise<CopyOutcome> {
  try {
    return { kind: "copied", tables: await copyRound(pipeline, state, round) };
  } catch (thrown) {
    const error = TableferryError.from(thrown);
    if (error.code === "SOURCE_CHANGED") return { kind: "source-changed", error };
    throw error;
  }
}

async function copyRound(pipeline: FollowedPipeline, state: FollowState, round: CopyRound): Promise<TableResult[]> {
  const { source, lease, context } = pipeline;
  const { labels } = round;
  const startedAt = performance.now();
  const isWholeJob = lease.history.checkpoints.length === 0 && round.mode === undefined;
  const job = copyJobOf(pipeline, state, round, isWholeJob);
  // DDL at the source may be the real cause of a failure, and is then reported instead.
  const described = labels.flatMap((label) => state.today.get(label) ?? []);
  const throwIfAltered = () => expectUnaltered(source, context, described);
  const present = new Set([...state.today.values()].map(({ id }) => tableKey(id)));
  const scope = isWholeJob ? {} : { only: labels, followed: present };
  const preparation = new Preparation([pipeline], context, { leases: [lease], ...scope });
  const { plan, resumeActions } = await preparation
    .prepare(job, (planned) => checkPlan(planned, state, labels))
    .catch((error) => throwIfAltered().then(() => Promise.reject(error)));

  if (state.keys.mode === "suspend") await warnIfKeysWillAct(pipeline, plan, state);
  // Record the stream's name before creating it at the source, so that `forget` can always find it.
  await lease.update({ [KEYS.stream]: encode(state.stream), ...storingMasks(labels, state, lease) });
  const streaming = state.replicas
    .filter((replica) => !labels.includes(replica.checkpoint.source) && present.has(tableKey(replica.source.id)))
    .map((replica) => replica.source.id);
  const ids = [...streaming, ...plan.tables.map(({ read }) => read.table)];
  await withLog(source, context, (changes) => changes.retain({ name: state.stream.name }, ids));

  context.emit({ type: "planned", plan });
  const progress = new RunProgress(plan, context, startedAt);
  const onSnapshot = async (position: Position, tables: readonly TablePlan[]) => {
    const entryOf = (label: string) => [KEYS.position(label), encode({ position, table: state.today.get(label) })];
    await lease.update(Object.fromEntries(tables.map((table) => entryOf(table.source))));
    if (!isWholeJob && state.canBeHeld) await pauseDuringCopy(lease);
  };
  const run = { job, plan, pipeline: 0, setup: pipeline, lease, progress, context };
  const { stopped } = await runPipeline(run, { log: { tables: state.today, onSnapshot } });
  const result = progress.result("held");
  context.throwIfAborted();
  if (!result.ok) {
    if (!stopped) await leaveUnfinished(lease, result.tables);
    const lost = progress.errors.find(({ code }) => code === "NO_SNAPSHOT" || code === "SOURCE_CHANGED");
    if (lost) throw sourceChanged(lost.message);
    await throwIfAltered();
    context.emit({ type: "copied", result });
    throw failureOf(result, progress.errors);
  }
  await dropStagingTables(lease, resumeActions[0]?.removed ?? []);
  await handOver(lease, plan, readsChangelog(source) && state.stream.selection !== undefined);
  context.emit({ type: "copied", result });
  return result.tables;
}

/** Keeps the masks that the tables have only through foreign keys, which may be dropped before the copy ends. */
function storingMasks(labels: readonly string[], { inheritedMasks }: FollowState, { history }: JobLease) {
  const entries = labels.flatMap((label) => {
    const key = KEYS.inheritedMasks(label);
    const masks = inheritedMasks.get(label);
    return masks || history.entries.has(key) ? [[key, encode(masks ?? {})] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** Says so before a copy that may take hours, and not only when the changes begin. */
async function warnIfKeysWillAct({ lease, context }: FollowedPipeline, { tables }: Plan, { keys }: FollowState) {
  const existing = tables.filter((table) => !isNew(table));
  const found = await lease.use(({ ddl }) => ddl.describeTables(existing.map(({ write }) => write.table)));
  const described = existing.flatMap(({ target: label }, at) => (found[at] ? { label, target: found[at] } : []));
  const labels = notOwnedAmong(described).map(({ label }) => label);
  if (labels.length > 0) context.warn(notOwnedWarning(labels, keys.grant));
}

/** The ordinary job that copies one round's tables. */
function copyJobOf(
  { job, source, target }: FollowedPipeline,
  state: FollowState,
  { mode }: CopyRound,
  isWholeJob: boolean,
): ValidJob {
  // A truncated table keeps its schema, so exclude the source columns that it never got.
  const unwritten = state.replicas.flatMap(({ checkpoint, source: { id } }) =>
    checkpoint.unwritten.map((name) => [id, { name }].map(source.dialect.formatTablePath).join(".")),
  );
  const excludeColumns = [...(source.config.excludeColumns ?? []), ...(mode === "truncate" ? unwritten : [])];
  // A table created since the job started has only rows newer than that, so it is copied even with `changesOnly`.
  const changesOnly = source.config.changesOnly && !mode && state.stream.selection !== selectionOf(source.config);
  const to: TargetConfig = mode ? { ...target.config, mode, upsertIfKeyed: false, expand: "disabled" } : target.config;
  const from = { ...source.config, excludeColumns, changesOnly };
  const pipelines = [{ source: from, target: isWholeJob ? to : { ...to, customSql: undefined } }];
  return { ...job, snapshot: "required", pipelines };
}

/** Replaces the finished copy's ledger entries with checkpoints, in one update. */
async function handOver(lease: JobLease, plan: Plan, joinedLater: boolean): Promise<void> {
  const history = await lease.refresh();
  const stored = new Map(history.tables.map((table) => [table.label, table]));
  const checkpoints = plan.tables.map(({ source, target: label, action, keepsRows, native, shape }): Checkpoint => {
    const { id, sources } = stored.get(label) as StoredTable;
    const own = sources.filter((each) => each.label === source);
    const outcomes = own.flatMap((each) => history.outcomes(each));
    const earlier = history.get<Checkpoint>(KEYS.checkpoint(source));
    const isDesigned = isNew({ action }) && !native;
    const ownOrigin = isDesigned || earlier?.origin === "created" ? "created" : "filled";
    const snapshot = history.get<FollowedTable>(KEYS.position(source)) as FollowedTable;
    return {
      source,
      label,
      target: id,
      producer: lease.run,
      print: "",
      ...snapshot,
      copiedAt: snapshot.position,
      joinedLater: joinedLater || undefined,
      start: { changes: 0, rows: 0 },
      applied: { changes: 0, rows: 0 },
      leastRows: history.rows(own),
      rejected: outcomes.reduce((sum, outcome) => sum + (outcome?.rejected ?? 0), 0) || undefined,
      keepsRows: isAppendOnly(shape) || undefined,
      inheritedMasks: history.get<InheritedMasks>(KEYS.inheritedMasks(source)),
      leftover: [],
      skipped: earlier?.skipped ?? [],
      unwritten: action === "swap" ? [] : (earlier?.unwritten ?? []),
      suspended: isDesigned ? undefined : earlier?.suspended,
      madeKeys: isDesigned ? undefined : (earlier?.madeKeys ?? []),
      lacksKeys: isDesigned ? history.checkpoints.length > 0 : earlier?.lacksKeys,
      native: isDesigned ? undefined : (native ?? earlier?.native),
      origin: keepsRows ? "shared" : ownOrigin,
    };
  });
  noteUnvalidatedKeys(plan, lease, checkpoints);
  // Only its entries show that the rows in a new table's unfinished copy are the job's own, and may be removed.
  const copied = new Set([...checkpoints, ...history.checkpoints].map(({ source }) => source));
  const waiting = history.tables.filter(
    ({ staged, sources }) => !staged && !sources.some(({ label }) => copied.has(label)),
  );
  const kept = new Set(waiting.flatMap(keysOf));
  const spent = [...history.entries.keys()].filter((key) => /^(step|position|foreign-keys):/.test(key));
  const masks = checkpoints.flatMap(({ source, inheritedMasks }) =>
    inheritedMasks ? KEYS.inheritedMasks(source) : [],
  );
  await lease.update({
    ...removing([...history.tables.flatMap(keysOf), ...spent, ...masks].filter((key) => !kept.has(key))),
    ...markingStale(
      waiting.filter(({ stale }) => !stale),
      "other tables were copied in the meantime",
    ),
    ...storingCheckpoints(checkpoints),
    ...storingItems(plan, lease),
  });
}

/** Refuses tables that can be copied but not followed. */
export function checkPlan(
  { tables }: Pick<Plan, "tables">,
  { today, replicas, inheritedMasks }: FollowState,
  labels: readonly string[],
): void {
  const planned = new Set(tables.map(({ source }) => source));
  const dropped = labels.find((label) => !planned.has(label));
  if (dropped) throw sourceChanged(`${dropped} has just been dropped`);
  const streaming = replicas.filter(
    ({ checkpoint }) => !planned.has(checkpoint.source) && checkpoint.origin !== "shared",
  );
  const sourceByTarget = new Map(streaming.map(({ checkpoint }) => [checkpoint.label, checkpoint.source]));
  for (const table of tables) {
    const { source, target, read, write } = table;
    checkPlanMasks(table, inheritedMasks.get(source));
    const fail = (message: string, hint: string) =>
      new TableferryError("NOT_SUPPORTED", `${source}: ${message}`, { table: source, hint });
    const logged = today.get(source);
    if (!logged) throw sourceChanged(`${source} has just been created`);
    const other = sourceByTarget.get(target);
    if (other && today.has(other))
      throw fail(`it would become ${target}, as ${other} has`, "Give each its own target.");
    const unlogged = read.columns.find(({ name }) => !logged.columns.some((column) => column.name === name))?.name;
    if (unlogged) {
      const exclude = spellOption("excludeColumns", [`${read.table.name}.${unlogged}`]);
      const hint = `Leave it out with ${exclude}, or let the target compute it.`;
      throw fail(`the log doesn't carry the column ${unlogged}`, hint);
    }
    const unread = logged.key?.find((name) => !read.columns.some((column) => column.name === name));
    const unnamed = `the log names its rows by ${unread}, which ${write.table.name} isn't given`;
    if (unread) throw fail(unnamed, "Don't leave that column out.");
  }
}
