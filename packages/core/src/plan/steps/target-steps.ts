import { type Ddl, type ForeignKey, groupBy, type Statement, type TableSchema, tableKey } from "@tableferry/sdk";
import { closestByCase } from "../../job/patterns.js";
import type { Step } from "../../job/plan-format.js";
import { digest } from "../../ledger/format.js";
import { withCounters } from "../../mapping/design-column.js";
import type { SourceTable } from "../source/source-table.js";
import type { Targets } from "../target/plan-targets.js";
import type { ResumeView } from "../target/resume-view.js";
import { isNew, type TargetTable } from "../target/target-table.js";
import { NativeSteps } from "./native-steps.js";
import type { StepList } from "./step-list.js";

/** A source table's index in the plan, and its number of splits. */
export type Placement = (source: SourceTable) => { table: number; splits: number };

/** Steps in this group run one at a time: each locks two tables, so two at once could deadlock. */
const ONE_AT_A_TIME = { name: "foreign keys", limit: 1 };

/** Adds a pipeline's steps: prepare, load, finish. Returns the tables whose foreign keys are checked after the load. */
export function addTargetSteps(
  list: StepList,
  targets: Targets,
  ddl: Ddl,
  place: Placement,
  resume: ResumeView,
): Set<TargetTable> {
  const { links, allowsOrphans } = targets;
  const placesOf = (group: readonly TargetTable[]) =>
    group.flatMap(({ sources }) => sources.map((source) => place(source).table));
  const nameOf = (group: readonly TargetTable[]) => {
    const labels = group.map(({ label }) => label).sort();
    return labels.length > 1 ? `${labels[0]}+${digest(labels, 8)}` : (labels[0] ?? "");
  };
  const addSplits = (source: SourceTable, after: string[], group: Step["group"]) =>
    list.addSplits(source.label, place(source).table, place(source).splits, after, group);
  // Large tables start first.
  const tables = targets.tables
    .map((target) => ({ target, first: Math.min(...placesOf([target])) }))
    .sort((a, b) => a.first - b.first)
    .map(({ target }) => target);
  if (tables.some((target) => target.query)) {
    for (const { sources, label, query } of tables) {
      const limit = query?.table && ddl.maxWriters?.(query.table);
      const group = limit === undefined ? undefined : { name: label, limit };
      for (const source of sources) addSplits(source, [], group);
    }
    return new Set();
  }
  const setup = list.add("setup", "", { tables: placesOf(tables), after: [], statements: targets.setup });

  /** For each table: `ready` has the steps that its load waits for, and `reached` its latest steps after that. */
  const ready = new Map(tables.map((target) => [target, [setup]]));
  const reached = new Map<TargetTable, string[]>();
  const union = (from: typeof ready, group: readonly TargetTable[]) => [
    ...new Set(group.flatMap((target) => from.get(target) ?? [])),
  ];
  const prepare = (group: readonly TargetTable[], kind: Step["kind"], step: Partial<Step>) => {
    const id = list.add(kind, nameOf(group), { tables: placesOf(group), after: union(ready, group), ...step });
    for (const target of group) ready.set(target, [id]);
    return id;
  };
  const finish: typeof prepare = (group, kind, step) => {
    const id = list.add(kind, nameOf(group), { tables: placesOf(group), after: union(reached, group), ...step });
    for (const target of group) reached.set(target, [id]);
    return id;
  };

  const native = targets.native && new NativeSteps(targets.native, list, tables, placesOf);
  for (const [target, steps] of native?.addFirst(setup) ?? []) ready.set(target, steps);
  const created = new Map<TargetTable, string>();
  for (const target of tables.filter((each) => each.native === undefined)) {
    const { staged, final, alter } = target;
    if (alter.length > 0) prepare([target], "alter", { statements: alter });
    if (staged) {
      const statements = [...ddl.dropTable(staged.id), ...ddl.createTable(staged)];
      created.set(target, prepare([target], "create", { statements }));
    } else if (isNew(target)) prepare([target], "create", { statements: ddl.createTable(final) });
  }
  for (const group of links.linked((target) => target.action === "truncate")) {
    const emptying = ddl.emptyTables(existingOf(group), { undoable: false });
    prepare(group, "empty", { statements: withoutTriggers(group, emptying) });
  }

  const scripts = tables.flatMap((target) => target.scripts?.map((sql) => ({ sql, target })) ?? []);
  for (const [sql, users] of groupBy(scripts, (script) => script.sql)) {
    const group = users.map(({ target }) => target);
    const step = { tables: placesOf(group), after: union(ready, group), statements: [sql], group: ONE_AT_A_TIME };
    const id = list.add("custom", digest(sql), step);
    for (const target of group) ready.set(target, [id]);
  }

  function load(target: TargetTable, after: string[]): void {
    const loaded = target.staged ?? target.final;
    const limit = ddl.maxWriters?.(loaded);
    const splitCount = target.sources.reduce((sum, source) => sum + place(source).splits, 0);
    // A step in a group can't share a transaction, so there is a group only if the limit could be exceeded.
    const group = limit !== undefined && splitCount > limit ? { name: target.label, limit } : undefined;
    const splits = target.sources.flatMap((source) => addSplits(source, after, group));
    reached.set(target, splits);
    const finishing = ddl.finishLoad?.(loaded) ?? [];
    if (!isNew(target)) {
      const counters = target.staged ? [] : ddl.advanceIdentities(countersOf(target));
      finish([target], "key", { statements: [...finishing, ...counters] });
      return;
    }
    if (native && target.native !== undefined) {
      const loadedAll = finish([target], "key", { statements: finishing });
      reached.get(target)?.push(...native.addKeys(target, loadedAll));
      return;
    }
    const keys = finish([target], "key", {
      statements: [...finishing, ...ddl.createKeys(loaded), ...ddl.advanceIdentities(loaded)],
    });
    for (const [at, index] of (loaded.indexes ?? []).entries()) {
      if (index.unique) continue;
      const name = target.final.indexes?.[at]?.name;
      const statements = ddl.createIndex(loaded, index);
      const step = { tables: placesOf([target]), after: [keys], statements, optional: `index ${name}` };
      reached.get(target)?.push(list.add("index", `${target.label}:${name}`, { ...step, group }));
    }
  }

  /** A step for each key, so that one which the rows break doesn't keep the others from being validated. */
  function validateEach(group: readonly TargetTable[], keys: readonly ForeignKey[]): void {
    const after = union(reached, group);
    for (const key of keys) {
      const child = group.filter(({ id }) => tableKey(id) === tableKey(key.table));
      list.add("validate", `${nameOf(group)}:${digest(tableKey(key.table), 8)}:${key.name}`, {
        tables: placesOf(child.length > 0 ? child : group),
        after,
        statements: ddl.validateForeignKeys([key]),
        optional: `the check of foreign key ${key.name}`,
        foreignKey: key,
        group: ONE_AT_A_TIME,
      });
    }
  }

  const checkedLate = new Set(tables.filter((target) => isNew(target) || target.staged));
  for (const target of checkedLate) load(target, union(ready, [target]));
  for (const { tables: group, cyclic } of links.loadOrder()) {
    const parentTables = group.flatMap((target) => links.parents(target));
    const parents = union(reached, parentTables);
    const keys = existingOf(group).flatMap((table) => table.foreignKeys ?? []);
    // Suspend only the keys in force, since an earlier run may have left some suspended.
    const inForce = group.flatMap(({ id }) => resume.actual(id)?.foreignKeys ?? []);
    const maySuspend = keys.length > 0 && existingOf(group).every(({ denied }) => !denied.includes("alter"));
    const suspended =
      (cyclic || (allowsOrphans && maySuspend)) &&
      prepare(group, "suspend", {
        after: [...union(ready, group), ...parents],
        statements: ddl.suspendForeignKeys(inForce),
        group: ONE_AT_A_TIME,
      });
    for (const target of group) load(target, [...union(ready, [target]), ...parents]);
    const checks = group.flatMap((target) => target.triggersOff?.checks ?? []);
    if (!suspended && checks.length > 0) finish(group, "validate", { statements: checks });
    if (!suspended) continue;
    for (const target of group) checkedLate.add(target);
    finish(group, "restore", { statements: ddl.restoreForeignKeys(keys), undoes: suspended, group: ONE_AT_A_TIME });
    if (allowsOrphans) validateEach(group, keys);
    else finish(group, "validate", { statements: ddl.validateForeignKeys(keys), group: ONE_AT_A_TIME });
  }

  for (const group of links.linked((target) => target.staged !== undefined)) {
    const swaps = existingOf(group).map((old, at) => ({
      old,
      staged: group[at]?.staged as TableSchema,
      final: group[at]?.final as TableSchema,
    }));
    const isSwap = group[0]?.action === "swap";
    const checks = isSwap || allowsOrphans ? [] : ddl.validateForeignKeys(keysAround(group));
    const replaced = isSwap
      ? finish(group, "swap", { statements: ddl.swapTables(swaps), group: ONE_AT_A_TIME })
      : finish(group, "refill", {
          statements: withoutTriggers(group, [...refill(group, ddl), ...checks], true),
          group: ONE_AT_A_TIME,
        });
    if (!isSwap && allowsOrphans) validateEach(group, keysAround(group));
    for (const [at, target] of group.entries()) {
      const statements = ddl.dropTable(swaps[at]?.staged.id ?? target.id);
      const undoes = created.get(target);
      list.add("cleanup", target.label, { tables: placesOf([target]), after: [replaced], statements, undoes });
    }
  }

  for (const target of tables.filter(isNew)) {
    for (const key of target.final.foreignKeys ?? []) {
      const after = union(reached, [target, links.find(key.references) ?? target]);
      const step = { tables: placesOf([target]), after, statements: ddl.addForeignKey(key) };
      const optional = `foreign key ${key.name}`;
      list.add("foreign-key", `${target.label}:${key.name}`, { ...step, optional, group: ONE_AT_A_TIME });
    }
  }
  return checkedLate;
}

/** With `checked`, the foreign keys that are off along with the triggers are checked in the same transaction. */
function withoutTriggers(group: readonly TargetTable[], statements: Statement[], checked = false): Statement[] {
  const all = group.flatMap((target) => target.triggersOff ?? []);
  const checks = checked && all.some((off) => off.checks) ? all.flatMap((off) => off.checks ?? []) : [];
  return [...new Set(all.flatMap((off) => off.before)), ...statements, ...checks, ...all.flatMap((off) => off.after)];
}

const existingOf = (group: readonly TargetTable[]) => group.flatMap((target) => target.existing ?? []);

function countersOf({ final, draft }: TargetTable): TableSchema {
  return withCounters(final, ({ name }) => closestByCase(draft.columns, (column) => column.name, name)[0]);
}

/** The tables' own foreign keys and those that refer to them, each once. */
function keysAround(group: readonly TargetTable[]): ForeignKey[] {
  const tables = existingOf(group);
  const all = [...tables.flatMap((table) => table.referencedBy), ...tables.flatMap((table) => table.foreignKeys ?? [])];
  return [...new Map(all.map((key) => [tableKey(key.table) + key.name, key])).values()];
}

/** Replaces the rows in one transaction, with incoming foreign keys suspended so that nothing cascades. */
function refill(group: readonly TargetTable[], ddl: Ddl) {
  const tables = existingOf(group);
  const incoming = tables.flatMap((table) => table.referencedBy);
  return [
    ...ddl.suspendForeignKeys(incoming),
    ...ddl.emptyTables(tables, { undoable: true }),
    ...group.flatMap((target) => [
      ...ddl.copyRows(target.staged as TableSchema, target.final),
      ...ddl.advanceIdentities(countersOf(target)),
    ]),
    ...ddl.restoreForeignKeys(incoming),
  ];
}
