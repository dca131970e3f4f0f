import { randomBytes } from "node:crypto";
import type { ChangeSupport, Ddl, Dialect, LoggedTable, Sink, TableId } from "@tableferry/sdk";
import { spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import { notSupported } from "../job/errors.js";
import type { SourceConfig } from "../job/job.js";
import { pathMatcher } from "../job/patterns.js";
import { Problems } from "../job/problems.js";
import { isIncluded } from "../job/schema-change-kinds.js";
import type { Checkpoint, InheritedMasks, StreamEntry } from "../ledger/checkpoint.js";
import { digest, KEYS, type StoredTable } from "../ledger/format.js";
import type { History } from "../ledger/history.js";
import type { JobLease } from "../ledger/job-lease.js";
import type { ShapeRules } from "../mapping/shape/shape-rules.js";
import { loadShapeRules } from "../plan/source/load-shape-rules.js";
import { type OpenedSource, selectTables } from "../plan/source/select-tables.js";
import type { SourceTable } from "../plan/source/source-table.js";
import { asSourceTable } from "../plan/source/source-tables.js";
import { tryParse } from "../plan/source/table-finder.js";
import type { Planning } from "../plan/target/planning.js";
import { routeTables } from "../plan/target/route-tables.js";
import { readsChangelog } from "../source/connect.js";
import { streamNameOf } from "../source/source-log.js";
import type { SchemaPolicy } from "./apply/evolve.js";
import { mergedKey } from "./apply/merged-key.js";
import { TableReplica } from "./apply/table-replica.js";
import { checkMasksRemain, checkShapes, inheritedInUse } from "./check-shapes.js";
import { chooseKeyHandling, type KeyHandling, type WrittenTable } from "./foreign-key-handling.js";
import { type JoiningTable, linkSiblings, markJoined } from "./merged-tables.js";

/** The job's tables as the source, the target and the ledger have them now. Each is named by its source label. */
export interface FollowState {
  stream: StreamEntry;
  /** The followed tables, including those that must be copied again first. */
  replicas: TableReplica[];
  /** The target's tables whose source has been dropped. Their foreign keys may still tie them to the others. */
  retired: WrittenTable[];
  /** The tables that have never been copied. */
  fresh: string[];
  /** Those of them that go into a followed table's target. */
  joining: JoiningTable[];
  /** For each of today's tables that has any: the masks that its columns have only as references. */
  inheritedMasks: ReadonlyMap<string, InheritedMasks>;
  /** The tables whose checkpoints are to be removed, because they have left the job or start afresh. */
  obsolete: string[];
  /** The unfinished copies of tables that the source no longer has. */
  abandonedCopies: StoredTable[];
  /** Every table that the job's paths match. */
  matched: ReadonlySet<string>;
  /** The source's tables as they are now. */
  today: ReadonlyMap<string, LoggedTable>;
  schemaPolicy: SchemaPolicy;
  keys: KeyHandling;
  maxWriters?: number;
  targetIsLog?: boolean;
  /** A live verify may ask the job to hold still. */
  canBeHeld: boolean;
}

/** Why a copy that was still unfinished when the stream opened must start over, if its table joins the job again. */
export const LEFT_THE_JOB = "the job has moved on";

export const selectionOf = ({ tables, exclude }: SourceConfig) => digest([tables, exclude]);

/** Refuses a target that can't be kept current. */
export function ddlForChanges({ ddl, ledger, changes }: Sink, dialect: Dialect): Ddl {
  if (ddl && ledger && changes) return ddl;
  throw notSupported(`the ${dialect.name} dialect can't take changes`, `Use read with ${spellOption("follow")}.`);
}

/** Inspects both ends, and throws if anything would keep the job from following. It only reads. */
export async function loadFollowState(
  planning: Planning,
  changes: ChangeSupport,
  history: History,
  { identity, run }: Pick<JobLease, "identity" | "run">,
): Promise<FollowState> {
  const { from, config, ddl, sameDialect, sink, context, problems } = planning;
  const { checkpoints } = history;
  const name = from.config.slotName ?? streamNameOf(`${identity.name ?? "job"} ${randomBytes(6).toString("hex")}`);
  const stream = history.get<StreamEntry>(KEYS.stream) ?? { name };
  const schemaPolicy = { behavior: config.schemaChanges ?? "lenient", config, ddl, sameDialect };

  const { selected, finder } = await select(from, checkpoints, context);
  const entries = new Map(selected.map(({ label, entry }) => [label, entry]));
  const described = await changes.describe(selected.map(({ id }) => id));
  const today = new Map(selected.flatMap(({ label }, at) => (described[at] ? [[label, described[at]] as const] : [])));
  // A table that has left the source stays in the stream until the log says so.
  const inJob = checkpoints.filter(({ source }) => entries.has(source) || !finder.lookUp(source));
  for (const each of inJob) each.table = (await changes.upgrade?.(each.table, today.get(each.source))) ?? each.table;
  const shapeRules = await loadShapeRules(from, context);
  for (const { table, inheritedMasks } of inJob) shapeRules?.masks.keepInherited(table, inheritedMasks);
  const tableOf = (label: string, { id, columns }: LoggedTable) =>
    asSourceTable(label, entries.get(label) ?? {}, { id, columns });
  const { replicas, retired, kept } = await loadReplicas(inJob, tableOf, today, shapeRules, planning);
  const inheritedMasks = new Map<string, InheritedMasks>();
  if (shapeRules) {
    const shapesOf = (label: string, logged: LoggedTable) => shapesFor(tableOf(label, logged), shapeRules, planning);
    const appending = (await checkShapes(today, shapesOf, planning)).map(({ id }) => id);
    for (const problem of appending.length > 0 ? await changes.check(appending, { wholeRows: true }) : [])
      problems.add(problem);
    const checkpointOf = new Map(replicas.map(({ checkpoint }) => [checkpoint.source, checkpoint]));
    for (const [label, now] of today) {
      const shapes = shapesOf(label, now);
      const checkpoint = checkpointOf.get(label);
      const ofCopy = history.get<InheritedMasks>(KEYS.inheritedMasks(label));
      const before = { table: checkpoint?.table ?? now, inheritedMasks: { ...checkpoint?.inheritedMasks, ...ofCopy } };
      const rules = planning.rules.of(tableOf(label, now));
      checkMasksRemain({ label, before, now, shapes, rules }, shapeRules, problems);
      const inherited = inheritedInUse(shapes, now);
      if (inherited) inheritedMasks.set(label, inherited);
    }
    // A rule for a table that has left the source is no typing mistake, and the log may still have its rows.
    for (const { source, table } of inJob) if (!today.has(source)) shapesOf(source, table).fits(table);
    // The first copy checks this too. Later in a run, a rule's column may have been dropped.
    const isResuming = checkpoints.length > 0 && checkpoints.every(({ producer }) => producer !== run);
    if (isResuming && problems.count === 0) shapeRules.checkUsed([...today.values()], problems);
  }
  for (const replica of replicas.filter(({ checkpoint }) => !checkpoint.end))
    await problems.attempt(() => mergedKey(replica, replica.shape, replica.source.key));
  const isChangelog = readsChangelog(from);
  const keys = await chooseKeyHandling(isChangelog ? undefined : sink.changes, changes, [...replicas, ...retired]);

  const fromEarlierRuns = replicas.filter(({ checkpoint }) => checkpoint.producer !== run && !checkpoint.end);
  // A changelog may repeat an insert, which makes the count too high. A target that takes only changes may be drained.
  if (!isChangelog && !from.config.changesOnly)
    for (const { checkpoint } of await findEmptied(fromEarlierRuns, changes.logsCascades, ddl)) markEmptied(checkpoint);

  const candidates = selected.map(({ label }) => label).filter((label) => !kept.has(label) && today.has(label));
  // With the same paths as at the last start, a table with no checkpoint is one that the source has created since.
  const hasSamePaths = stream.selection === selectionOf(from.config);
  const created = candidates.filter((label) => hasSamePaths && !history.entries.has(KEYS.checkpoint(label)));
  const skipped = new Set(admitCreated(created, schemaPolicy, context) ? [] : created);

  const ids = selected.filter(({ label }) => today.has(label) && !skipped.has(label)).map(({ id }) => id);
  for (const problem of await changes.check(ids, { wholeRows: false })) problems.add(problem);
  problems.throwIfAny();
  const fresh = candidates.filter((label) => !skipped.has(label));
  const joining = markJoined(
    fresh.map((label) => tableOf(label, today.get(label) as LoggedTable)),
    replicas,
    (table) => shapeRules && shapesFor(table, shapeRules, planning).of(today.get(table.label) as LoggedTable),
    planning,
  );
  const obsolete = checkpoints.map(({ source }) => source).filter((label) => !kept.has(label));
  const matched = new Set(entries.keys());
  // A table may be dropped between the listing and its description.
  const exists = (label: string) => (entries.has(label) ? today.has(label) : finder.lookUp(label));
  const abandonedCopies = history.tables.filter(
    ({ sources, stale }) => stale !== LEFT_THE_JOB && !sources.some(({ label }) => exists(label)),
  );
  const { maxWriters } = sink;
  return {
    stream,
    replicas,
    retired,
    fresh,
    joining,
    inheritedMasks,
    obsolete,
    abandonedCopies,
    matched,
    today,
    schemaPolicy,
    keys,
    maxWriters,
    targetIsLog: sink.changes?.isLog,
    canBeHeld: !isChangelog && !sink.changes?.isLog,
  };
}

/** Pairs checkpoints with their target tables. `kept` lists those whose checkpoints stay, dropped tables included. */
async function loadReplicas(
  checkpoints: readonly Checkpoint[],
  tableOf: (label: string, logged: LoggedTable) => SourceTable,
  today: FollowState["today"],
  shapeRules: ShapeRules | undefined,
  planning: Planning,
) {
  const tables = checkpoints.map(({ source, table }) => tableOf(source, table));
  const routed = new Map(
    routeTables(tables, planning).flatMap(({ id, sources }) => sources.map(({ label }) => [label, id])),
  );
  const targets = await planning.ddl.describeTables(checkpoints.map(({ target }) => target));
  const replicas: TableReplica[] = [];
  const retired: WrittenTable[] = [];
  const kept = new Set<string>();
  for (const [at, checkpoint] of checkpoints.entries()) {
    const { source, print: storedDigest, end } = checkpoint;
    const target = targets[at];
    if (!today.has(source) && (end?.kind === "dropped" || !target)) kept.add(source);
    if (target && kept.has(source)) retired.push({ checkpoint, target });
    if (!target || kept.has(source) || !sameTable(routed.get(source), checkpoint.target)) continue;
    if (target.isShared) checkpoint.origin = "shared";
    const table = tables[at] as SourceTable;
    const shapes = shapeRules && shapesFor(table, shapeRules, planning);
    const replica = new TableReplica(
      checkpoint,
      target,
      planning.rules.of(table),
      planning.from.config.changesOnly === true,
      shapes,
    );
    if (end?.kind === "dropped") checkpoint.end = { kind: "recopy", reason: "it was dropped and created again" };
    else if (!end && today.has(source) && storedDigest !== "" && storedDigest !== replica.optionsDigest)
      checkpoint.end = { kind: "recopy", reason: "its options have changed", forced: true };
    kept.add(source);
    replicas.push(replica);
  }
  linkSiblings(replicas, retired);
  return { replicas, retired, kept };
}

function shapesFor(table: SourceTable, shapeRules: ShapeRules, { rules }: Planning) {
  return shapeRules.following(rules.of(table), table.entry);
}

/** The tables that must have rows and have none. A cascade that isn't logged may have emptied one rightly. */
async function findEmptied(
  replicas: readonly TableReplica[],
  logsCascades: boolean,
  ddl: Ddl,
): Promise<TableReplica[]> {
  const cascades = ({ source, targetKeys }: TableReplica) =>
    [...(source.cascades ?? []), ...targetKeys].some(({ onDelete }) => onDelete === "CASCADE");
  const filled = replicas.filter((replica) => replica.leastRows > 0 && (logsCascades || !cascades(replica)));
  const hasRows = await ddl.hasRows(filled.map(({ target }) => target.id));
  return filled.filter((_, at) => !hasRows[at]);
}

/** The table has nothing left that copying it again could lose. */
function markEmptied(checkpoint: Checkpoint): void {
  const end = { kind: "recopy", reason: `${checkpoint.label} has been emptied in the target` };
  const origin = checkpoint.origin === "shared" ? "filled" : checkpoint.origin;
  Object.assign(checkpoint, { end, origin, keepsRows: false, leftover: [] });
}

function sameTable(routed: TableId | undefined, target: TableId): boolean {
  return routed !== undefined && tableKey(routed).toLowerCase() === tableKey(target).toLowerCase();
}

/** Whether to copy newly created source tables that match the job's patterns. Throws under `exception`. */
function admitCreated(created: readonly string[], { behavior, config }: SchemaPolicy, { warn }: Context): boolean {
  const [table] = created;
  if (table === undefined) return true;
  if (!isIncluded("create.table", config)) {
    for (const label of created) warn(`Skipped in ${label}: the table was created.`);
    return false;
  }
  if (behavior !== "exception") return true;
  const hint = `Leave it out with ${spellOption("exclude")}, or choose another ${spellOption("schemaChanges")}.`;
  throw new TableferryError("SCHEMA_CHANGED", `${table}: the table was created`, { table, hint });
}

/** The job's tables. A path may match nothing if that is because the source has dropped a table of the job. */
async function select(from: OpenedSource, checkpoints: readonly Checkpoint[], context: Context) {
  const problems = new Problems();
  const mayBeGone = (path: string | undefined) => {
    const parsed = path === undefined ? undefined : tryParse(from.dialect, path);
    return checkpoints.some(({ table }) => !parsed || pathMatcher(parsed)(table.id));
  };
  const found = await selectTables({ ...from, wanted: undefined, mayBeGone }, context, problems);
  for (const { label, entry } of found.selected) {
    const option = (["query", "where", "cursor"] as const).find((each) => entry[each] !== undefined);
    if (!option) continue;
    const conflict = `${spellOption(option)} doesn't go with ${spellOption("follow")}`;
    const message = `${label}: ${conflict}, since the log has whole tables`;
    problems.report("NOT_SUPPORTED", message, {
      table: label,
      hint: option === "where" ? `Use ${spellOption("filter")}.` : `Leave out ${spellOption(option)}.`,
    });
  }
  problems.throwIfAny();
  return found;
}

/** The labels of the tables that the job's paths match now. */
export async function matchTables(from: OpenedSource, context: Context): Promise<string[]> {
  const { selected } = await selectTables({ ...from, mayBeGone: () => true }, context, new Problems());
  return selected.map(({ label }) => label);
}
