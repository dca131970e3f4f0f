import { type LedgerChanges, tableKey } from "@tableferry/sdk";
import type { Plan, Step, TablePlan } from "../../job/plan-format.js";
import { shapeFacts } from "../../job/shape/format.js";
import { digest, encode, KEYS, SPLITS_PER_ENTRY, type StoredTable } from "../../ledger/format.js";
import type { ResumeView } from "../target/resume-view.js";
import { isNew, type TargetTable } from "../target/target-table.js";

/** A target table with its part of the plan. */
export interface PlannedTarget {
  target: TargetTable;
  tables: TablePlan[];
  /** The table's steps, without the pipeline's setup step. */
  steps: Step[];
}

export function plannedTargets(plan: Plan, pipeline: number, targets: readonly TargetTable[]): PlannedTarget[] {
  const planned = targets.map((target): PlannedTarget => ({ target, tables: [], steps: [] }));
  // Keyed by source: with a sink's query, several sources may write one table, each as a separate target.
  const bySource = new Map(planned.flatMap((each) => each.target.sources.map(({ label }) => [label, each] as const)));
  const owners = plan.tables.map((table) => (table.pipeline === pipeline ? bySource.get(table.source) : undefined));
  for (const [at, table] of plan.tables.entries()) owners[at]?.tables.push(table);
  for (const step of plan.steps.filter(({ kind }) => kind !== "setup")) {
    for (const owner of new Set(step.tables.map((at) => owners[at]))) owner?.steps.push(step);
  }
  return planned;
}

/** Every run plans these kinds of step afresh from the catalog, so the ledger doesn't keep them. */
const REPEATED: Step["kind"][] = ["setup", "alter", "suspend", "restore", "definition", "cleanup"];

export const isRecorded = (step: Step) =>
  step.kind === "split" || !(REPEATED.includes(step.kind) || step.statements?.length === 0);

export function storedTableOf({ target, tables, steps }: PlannedTarget, resume: ResumeView): StoredTable {
  const { routed, id, label, action, final } = target;
  const parentOf = (step: Step) => {
    const key = final.foreignKeys?.find(
      ({ name }) => step.kind === "foreign-key" && step.id.endsWith(`${label}:${name}`),
    );
    return key && tableKey(key.references);
  };
  const read = tables.map(({ source, read, write, skipsRows, shape }) => [
    [source, read.query, read.where, read.between?.lower, read.between?.upper, write.key],
    (shape?.columns ?? read.columns).map(({ name, nativeType }, at) => [name, nativeType, write.columns[at]?.name]),
    ...(skipsRows && !resume.follows ? ["no rows"] : []),
    ...(shape ? [shapeFacts(shape)] : []),
    ...(read.version === undefined ? [] : [read.version]),
    ...(read.subset ? [read.subset.digest] : []),
  ]);
  // An existing table's columns stay out of the digest, since they may be widened between runs to fit a value.
  const design = isNew(target) && [
    final.columns.map(({ name, nativeType, nullable }) => [name, nativeType, nullable]),
    final.primaryKey,
    final.indexes?.map(({ columns, unique }) => [columns, unique]),
    ...(final.options ? [final.options] : []),
    ...(target.native === undefined ? final.columns.flatMap((column) => column.computedAs ?? []) : [target.native]),
  ];
  return {
    routed,
    id,
    label,
    action,
    staged: target.staged?.id,
    mode: resume.mode,
    isFull: target.isFull,
    wasEmpty: target.wasEmpty === true,
    print: digest([action, read.sort(), target.query?.sql ?? design]),
    sources: tables.map(({ source, onBadValue, splits, splitBy, read, estimatedRows }) => ({
      label: source,
      onBadValue,
      splits: splits.length,
      splitBy,
      splitKey: read.splitKey,
      estimatedRows,
      physical: splits[0]?.kind === "physical" || undefined,
      cursor: target.cursors?.get(source),
    })),
    steps: steps
      .filter((step) => step.kind !== "split" && isRecorded(step))
      .map((step) => ({ key: KEYS.step(step.id), kind: step.kind, parent: parentOf(step) })),
  };
}

/** The ledger entries to write for a table before its first step runs. Unchanged ones are left out. */
export function storedPlan(
  { tables, steps, target }: PlannedTarget,
  entry: StoredTable,
  resume: ResumeView,
): LedgerChanges {
  const changes: Record<string, string> = { [KEYS.table(entry.routed)]: encode(entry) };
  for (const { source, splits } of tables) {
    for (let at = 0; at < splits.length; at += SPLITS_PER_ENTRY) {
      changes[KEYS.splits(source, at / SPLITS_PER_ENTRY)] = encode(splits.slice(at, at + SPLITS_PER_ENTRY));
    }
  }
  if (steps.some((step) => step.kind === "restore" && !step.done && step.statements?.length)) {
    changes[KEYS.foreignKeys(target.id)] = encode({ table: target.id, keys: target.existing?.foreignKeys ?? [] });
  }
  const changed = Object.entries(changes).filter(([key, value]) => resume.history.entries.get(key) !== value);
  return Object.fromEntries(changed);
}
