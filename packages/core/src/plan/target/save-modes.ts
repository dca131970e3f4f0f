import { type ExistingTable, spellOption, type TableId, tableKey, uniqueKeys } from "@tableferry/sdk";
import type { SaveMode } from "../../job/job.js";
import { closestByCase } from "../../job/patterns.js";
import type { TargetAction } from "../../job/plan-format.js";
import { isOrdinary, listSome } from "../../job/problems.js";
import { hasUniqueKey } from "./new-tables.js";
import type { CopyPlanning } from "./planning.js";
import type { TableLinks } from "./table-links.js";
import type { TargetTable } from "./target-table.js";

/** The action that each mode starts with for an existing table. Later checks may change it. */
const FIRST_CHOICE: Partial<Record<SaveMode, TargetAction>> = { replace: "swap", truncate: "truncate" };
const RIGHTS = { insert: "insert into", update: "update", delete: "empty", alter: "suspend the foreign keys of" };

type Existing = TargetTable & { existing: ExistingTable };

/**
 * Decides what becomes of each table that exists, and refuses what would lose something. With `neverSwaps`, a table is
 * replaced in place, since a staging table can't be made from the source's own statements.
 */
export async function chooseActions(
  targets: readonly TargetTable[],
  links: TableLinks,
  planning: CopyPlanning,
  neverSwaps = false,
): Promise<void> {
  const { config, ddl, problems } = planning;
  const { mode = "create" } = config;
  const isSource = sourceTest(targets, planning);
  const present = targets.filter((target): target is Existing => target.existing !== undefined);
  const usable = present.filter((target) => {
    target.action = FIRST_CHOICE[mode] ?? "append";
    const reason = isSource(target) ? "read by this very job" : target.existing.unusable;
    if (reason) {
      const hint = `Choose another name with ${spellOption("into")}.`;
      refuse(planning, target, `${target.label} can't be a target, because it is ${reason}`, hint);
    }
    return !reason;
  });

  const upserting = mode === "upsert" || (mode === "append" && config.upsertIfKeyed);
  const inPlace = usable.filter(({ action }) => action === "append");
  const checking = ddl.hasRows(inPlace.map((target) => target.id));
  // A login that only appends needn't be able to read.
  const ignoreOrdinary = (error: unknown) => (isOrdinary(error) ? undefined : Promise.reject(error));
  const mustKnow = mode === "create" || upserting;
  const filled = await problems.attempt(() => (mustKnow ? checking : checking.catch(ignoreOrdinary)));
  // `customSql` may insert rows before the load.
  for (const [at, target] of inPlace.entries())
    target.wasEmpty = !target.scripts && (filled?.[at] === false || planning.resume.wasEmpty(target.routed));
  const full = inPlace.filter((target, at) => filled && !target.wasEmpty && (filled[at] || mode !== "create"));
  if (mode === "create" && full.length > 0) {
    const labels = full.map((target) => target.label);
    const names = listSome(labels, 20);
    const table = full.length === 1 ? names : undefined;
    const message = table
      ? `the target table ${table} already has rows`
      : `${full.length} target tables already have rows: ${names}`;
    const others = planning.sink.upsert ? "truncate, append or upsert" : "truncate or append";
    const hint = `Say what to do with those rows: ${spellOption("mode", "replace")}, ${others}.`;
    problems.report("TARGET_NOT_EMPTY", message, { table, hint });
  }
  // An empty table has nothing to update, and takes the plain load.
  if (upserting) for (const target of full) chooseUpsert(target, planning);

  for (const group of links.linked((target) => target.action === "swap"))
    chooseReplacement(group as Existing[], links, planning, neverSwaps);
  for (const target of usable.filter(({ action }) => action === "truncate")) {
    const outside = links.fromOutside(target).map((key) => planning.dialect.formatTablePath(key.table));
    if (outside.length > 0) {
      const hint = `Add that table to the job, or use ${spellOption("mode", "replace")} or upsert.`;
      const message = `${target.label} can't be emptied, because ${outside.join(", ")} outside the job refers to it`;
      refuse(planning, target, message, hint);
    }
  }
  const cyclic = new Set(links.loadOrder().flatMap((group) => (group.cyclic ? group.tables : [])));
  for (const target of usable) checkRights(target, cyclic.has(target), planning);
}

function refuse({ problems }: CopyPlanning, target: TargetTable, message: string, hint: string): void {
  problems.report("UNSAFE_TARGET", message, { table: target.label, hint });
}

function sourceTest(targets: readonly TargetTable[], { from, ddl }: CopyPlanning): (target: TargetTable) => boolean {
  const files = new Set(targets.flatMap(({ sources }) => sources.flatMap((source) => source.schema.files ?? [])));
  const sameServer = from.source.location.server === ddl.location.server;
  const read = new Set(targets.flatMap(({ sources }) => sources.flatMap((source) => source.reads.map(tableKey))));
  return ({ id, existing }) =>
    (sameServer && read.has(tableKey(id))) || (existing?.files ?? []).some((file) => files.has(file));
}

function chooseUpsert(target: Existing, planning: CopyPlanning): void {
  const { draft, existing, label } = target;
  const required = planning.config.mode === "upsert";
  const wanted = uniqueKeys(draft)[0] ?? (required ? existing.primaryKey : undefined);
  const key = wanted?.map((name) => closestByCase(existing.columns, (column) => column.name, name)[0]?.name ?? name);
  const supplied = key?.every((name) => closestByCase(draft.columns, (column) => column.name, name).length > 0);
  if (key && supplied && hasUniqueKey(existing, key) && planning.sink.upsert) {
    Object.assign(target, { action: "upsert", upsertKey: key });
    return;
  }
  const keyProblem = key && supplied ? `it has no unique key on ${key.join(", ")}` : "its source has no key";
  const reason = planning.sink.upsert ? keyProblem : "the target can't upsert";
  if (required) {
    const keyOption = `${spellOption("primaryKey")} (primary_keys in a job file)`;
    const hint = `Name a unique key of the target with ${keyOption}, after creating one if it has none. Or use another ${spellOption("mode")}.`;
    refuse(planning, target, `rows can't be upserted into ${label}, because ${reason}`, hint);
  } else if (key) {
    planning.context.warn(`Rows are appended to ${label} and not upserted, because ${reason}.`);
  }
}

/** Whether a new table in this one's place would lose something, such as a view, a grant or another table's key. */
export function mustBeRefilled(table: ExistingTable, isReplaced: (id: TableId) => boolean): boolean {
  const { attachments, triggers = [], foreignKeys = [], referencedBy, denied } = table;
  const linked = [...foreignKeys.map((key) => key.references), ...referencedBy.map((key) => key.table)];
  return attachments.length + triggers.length > 0 || !linked.every(isReplaced) || denied.includes("alter");
}

/** Chooses swap or refill. Linked tables are replaced together, so if one must be refilled in place, all are. */
function chooseReplacement(
  group: readonly Existing[],
  links: TableLinks,
  planning: CopyPlanning,
  neverSwaps: boolean,
): void {
  const mustStay = ({ existing }: Existing) =>
    neverSwaps || planning.ddl.limits.noRenames || mustBeRefilled(existing, (id) => links.find(id) !== undefined);
  const earlier = group.map(({ routed }) => planning.resume.replacement(routed)).find(Boolean);
  const swaps = earlier ? earlier === "swap" : planning.config.expand !== "check" && !group.some(mustStay);
  if (swaps) return;
  for (const target of group) {
    target.action = "refill";
    if (!target.existing.nonTransactional) continue;
    const hint = `Use ${spellOption("mode", "truncate")}, or give the table an engine with transactions.`;
    const message = `${target.label} must be refilled in place, which its engine can't undo if it fails`;
    refuse(planning, target, message, hint);
  }
}

function checkRights(target: Existing, cyclic: boolean, { config, ddl, problems, context }: CopyPlanning): void {
  const { action, existing, label } = target;
  const ownKeys = cyclic ? (existing.foreignKeys ?? []) : [];
  const suspended = action === "refill" ? existing.referencedBy : ownKeys;
  const needs = {
    insert: action !== "swap",
    update: action === "upsert",
    delete: action === "truncate" || action === "refill",
    alter: ddl.suspendForeignKeys(suspended).length > 0,
  };
  for (const right of existing.denied.filter((each) => needs[each])) {
    const hint =
      right === "alter"
        ? "Its rows can't be loaded in an order that satisfies them. Run as the table's owner."
        : "Grant the right to this login, or use another.";
    problems.report("PERMISSION_DENIED", `this login can't ${RIGHTS[right]} ${label}`, { table: label, hint });
  }
  if (action === "swap" || config.triggers === "off") return;
  if (existing.triggers?.length)
    context.warn(`${label} has triggers, which may change rows as they load: ${existing.triggers.join(", ")}.`);
}
