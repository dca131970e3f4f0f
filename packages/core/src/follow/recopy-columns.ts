// Before a table is copied again, makes the target's columns hold the source's current ones.

import { type Column, type SchemaChange, spellOption, TableferryError } from "@tableferry/sdk";
import type { Checkpoint, PlannedChange } from "../ledger/checkpoint.js";
import type { TableRules } from "../mapping/column-rules.js";
import { evolve, type SchemaPolicy, stop } from "./apply/evolve.js";
import type { TableReplica } from "./apply/table-replica.js";
import type { FollowState } from "./follow-state.js";
import { alterTarget, type FollowedPipeline } from "./followed-pipeline.js";
import { keysBlockingChange } from "./foreign-key-mirror.js";
import { givenColumns, type JoiningTable } from "./merged-tables.js";
import { refusalIn, takeOffKeys } from "./suspended-foreign-keys.js";

export interface RecopyOptions {
  /** The job may lose what the target has now. */
  mayDiscard: boolean;
  /** A new table is expected to take this one's place, so a column that can't be widened may stay as it is. */
  swaps: boolean;
  /** A column of a table that stays may be converted to another kind of type. */
  mayConvert: boolean;
}

export async function alterColumnsForRecopy(
  replica: TableReplica,
  state: FollowState,
  pipeline: FollowedPipeline,
  recopy: RecopyOptions,
): Promise<void> {
  const { lease, context } = pipeline;
  const { behavior } = state.schemaPolicy;
  const { checkpoint } = replica;
  const changes = changesSinceCheckpoint(replica, state);
  const dropped = changes.find((change) => change.kind === "drop");
  if (dropped && !recopy.mayDiscard && behavior === "lenient") {
    const hint = `Save them. Run once with ${spellOption("schemaChanges", "evolve")}, which copies the table again.`;
    const loss = `it must be copied again, which would lose the values of the former column ${dropped.name}`;
    throw stop(checkpoint, loss, hint);
  }

  const ignores = behavior === "ignore" && !recopy.mayDiscard;
  const policy: SchemaPolicy = { ...state.schemaPolicy, behavior: ignores ? "ignore" : "lenient" };
  const retyped = changes.flatMap(
    (change) => (change.kind === "retype" && inTarget(replica, change.to.name)?.name) || [],
  );
  const checkpoints = state.replicas.map((each) => each.checkpoint);
  if (!ignores) await takeOffKeys(lease, keysBlockingChange(state, replica, retyped), checkpoints, context.warn);

  async function apply(change: SchemaChange, { description, steps }: PlannedChange, source: string): Promise<void> {
    if (steps.length === 0) return;
    const altering = alterTarget(pipeline, async (transaction) => {
      let { target } = replica;
      for (const step of steps) target = (await transaction.applySchemaChange(target.id, step)) ?? target;
      for (const each of [replica, ...replica.mergedWith]) each.target = target;
    });
    await altering.catch((error) => {
      const refusal = refusalIn(error);
      if (recopy.swaps) return;
      const message = `${source}: ${description}, and the target refused: ${refusal}`;
      // A refill needs every column.
      if (behavior !== "try_evolve" || change.kind === "add") throw changeByHand(checkpoint, message, error);
      context.warn(`Skipped in ${message}.`);
    });
  }

  // A refill would keep a column that the source has dropped.
  const mirrorsDrops = behavior === "evolve" || behavior === "try_evolve";
  const joining = state.joining.filter(({ joins }) => joins === replica);
  const isAlone = replica.siblings.length + joining.length === 0;
  for (const change of changes) {
    const mirrors = change.kind === "drop" && mirrorsDrops && isAlone && !isInKey(replica, change.name);
    const planned = planForRecopy(change, replica, replica.rules, mirrors ? state.schemaPolicy : policy, recopy);
    if (!planned) continue;
    if (planned.outcome.skipped && change.kind === "add")
      checkpoint.unwritten = [...checkpoint.unwritten, change.column.name];
    await apply(change, planned, checkpoint.source);
  }
  for (const table of joining) {
    for (const change of roomFor(table, state)) {
      const planned = planForRecopy(change, replica, table.rules, policy, recopy);
      if (planned) await apply(change, planned, table.label);
    }
  }
}

/** Whether the column is in the target's primary key, or another table refers to it. It may only have been renamed. */
function isInKey(replica: TableReplica, sourceName: string): boolean {
  const { primaryKey = [], referencedBy } = replica.target;
  const keyed = [...primaryKey, ...referencedBy.flatMap((key) => key.referencedColumns)];
  return keyed.includes(inTarget(replica, sourceName)?.name ?? "");
}

const inTarget = ({ rules, target }: TableReplica, name: string) => rules.names.find(target.columns, name);

/** The changes to the columns that the job gives the target. */
function changesSinceCheckpoint(replica: TableReplica, state: FollowState): SchemaChange[] {
  const before = givenColumns(replica.checkpoint.table.columns, replica.shape, replica.rules);
  return changesBetween(before, columnsToday(replica, state), replica);
}

/** Adding a column that the target has only widens it, and dropping one only lets it be NULL. */
function roomFor({ joins, columns }: JoiningTable, state: FollowState): SchemaChange[] {
  const changes = changesBetween(columnsToday(joins, state), columns, joins);
  return changes.map((change) => (change.kind === "retype" ? adding(change.to) : change));
}

function columnsToday(replica: TableReplica, { today }: FollowState): Column[] {
  const logged = today.get(replica.checkpoint.source) ?? { columns: [] };
  return givenColumns(logged.columns, replica.shapeAt(logged), replica.rules);
}

const adding = (column: Column): SchemaChange => ({
  kind: "add",
  column: { ...column, default: undefined },
  fill: null,
});

function changesBetween(before: readonly Column[], now: readonly Column[], replica: TableReplica): SchemaChange[] {
  const changes = now.flatMap((column): SchemaChange[] => {
    const from = before.find(({ name }) => name === column.name);
    if (!from || !inTarget(replica, column.name)) return [adding(column)];
    const isSame = from.nativeType === column.nativeType && from.nullable === column.nullable;
    return isSame ? [] : [{ kind: "retype", from, to: column }];
  });
  const gone = before.filter(({ name }) => !now.some((column) => column.name === name));
  return [...changes, ...gone.map(({ name }): SchemaChange => ({ kind: "drop", name }))];
}

/** Keeps the values that the target has where it can, since they are read until the copy ends. */
function planForRecopy(
  change: SchemaChange,
  replica: TableReplica,
  sourceRules: TableRules,
  policy: SchemaPolicy,
  { mayDiscard, swaps, mayConvert }: RecopyOptions,
): PlannedChange | undefined {
  const { checkpoint, target } = replica;
  // The change is to a column that the job gives the target, and so isn't an excluded one.
  const rules = { ...sourceRules, isExcluded: () => false };
  const table = { checkpoint: { ...checkpoint, leftover: [] }, target, rules };
  try {
    return evolve(change, table, policy);
  } catch (thrown) {
    const error = TableferryError.from(thrown);
    if (!mayDiscard || error.code !== "SCHEMA_CHANGED") throw error;
    if (swaps) return undefined;
    const column = newColumnOf(change);
    const present = column && inTarget(replica, column.name);
    const isSameKind = present?.type.kind === column?.type.kind;
    if (!column || !present || !(isSameKind || mayConvert)) throw changeByHand(checkpoint, error.message, error);
    // The rows that the target still has may hold NULLs.
    const to = { ...column, nullable: column.nullable || present.nullable };
    // From its own type to itself, so that only the target's column counts, and no further copy is asked for.
    return evolve({ kind: "retype", from: to, to }, table, isSameKind ? policy : { ...policy, behavior: "evolve" });
  }
}

function newColumnOf(change: SchemaChange): Column | undefined {
  if (change.kind === "add") return change.column;
  return change.kind === "retype" ? change.to : undefined;
}

function changeByHand({ source, label }: Checkpoint, message: string, cause: Error): TableferryError {
  const hint = `Make the change in ${label} yourself, since that table can't be swapped for a new one.`;
  return new TableferryError("SCHEMA_CHANGED", message, { table: source, hint, cause });
}
