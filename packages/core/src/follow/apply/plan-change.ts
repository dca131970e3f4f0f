// Plans a source's schema change for a table that the job's rules change, or that shares its target with others.
import { type Column, type SchemaChange, spellOption, TableferryError } from "@tableferry/sdk";
import { isAppendOnly, isComputed, outputsOf, type Shape, type ShapedColumn } from "../../job/shape/format.js";
import type { PlannedChange } from "../../ledger/checkpoint.js";
import { describeChange, type EvolvingTable, evolve, type SchemaPolicy, type SourceChange, stop } from "./evolve.js";
import type { TableReplica } from "./table-replica.js";

const nothing = (description: string): PlannedChange => ({ description, steps: [], outcome: {}, fallback: {} });

function recopy(description: string, why: string): PlannedChange {
  return { ...nothing(description), outcome: { end: { kind: "recopy", reason: `${description}, ${why}` } } };
}

export function planChange(change: SourceChange, replica: TableReplica, policy: SchemaPolicy): PlannedChange {
  const description = describeChange(change);
  const { checkpoint, target, shapes } = replica;
  if (change.kind === "truncate" || change.kind === "drop-table") {
    // A table of all changes keeps its history.
    const keeping: SchemaPolicy = isAppendOnly(replica.shape) ? { ...policy, behavior: "ignore" } : policy;
    return planForTarget(change, replica, replica, keeping);
  }
  const [before, after] = shapes ? shapesAround(change, replica) : [];
  if (!before && !after) return planForTarget(change, replica, replica, policy);
  const shaped = shapedChange(change, sideOf(before, change, replica), sideOf(after, change, replica), replica);
  if (typeof shaped === "string") return recopy(description, shaped);
  return shaped
    ? planForTarget(shaped, { checkpoint, target, rules: replica.shapedRules }, replica, policy)
    : nothing(description);
}

function columnsAround(change: SchemaChange, columns: readonly Column[]): [Column[], Column[]] {
  const without = (...names: string[]) => columns.filter(({ name }) => !names.includes(name));
  switch (change.kind) {
    case "add":
      return [without(change.column.name), [...without(change.column.name), change.column]];
    case "drop":
      return [[...columns], without(change.name)];
    case "retype":
      return [
        [...without(change.to.name), change.from],
        [...without(change.to.name), change.to],
      ];
    case "rename":
      return [
        [...columns],
        without(change.to).map((each) => (each.name === change.from ? { ...each, name: change.to } : each)),
      ];
  }
}

function shapesAround(change: SchemaChange, replica: TableReplica): (Shape | undefined)[] {
  const { checkpoint, shapes } = replica;
  if (change.kind === "rename" && shapes?.isMasked(change.from) && !shapes.mayTakeMasked(change.to)) {
    const rule = { [`${checkpoint.table.id.name}.${change.to}`]: shapes.maskOf(change.from)?.rule ?? "" };
    throw stop(checkpoint, `${describeChange(change)}, and is masked`, `Add ${spellOption("mask", rule)}.`);
  }
  const [before, after] = columnsAround(change, replica.altering ?? replica.source.columns);
  try {
    const both = [before, after].map((columns) => shapes?.of({ columns }));
    replica.altering = after;
    return both;
  } catch (thrown) {
    const { code, message, hint = "" } = TableferryError.from(thrown);
    if (code === "INTERNAL") throw thrown;
    throw stop(checkpoint, `${describeChange(change)}. ${message.replace(`${checkpoint.source}: `, "")}`, hint);
  }
}

/** What the changed column is to the result, on one side of the change. */
interface Side {
  /** The result's column that has its values, masked or not. */
  output(name: string): ShapedColumn | undefined;
  /** Whether a filter, an expression or a function looks at it, or it is copied twice. */
  isUsed(name: string): boolean;
  has(outputName: string): boolean;
}

function sideOf(shape: Shape | undefined, change: SchemaChange, { rules, altering = [], source }: TableReplica): Side {
  if (!shape) {
    const known = [...(change.kind === "add" ? [change.column] : []), ...altering, ...source.columns];
    const output = (name: string) => {
      const column = known.find((each) => each.name === name);
      return column && !rules.isExcluded(name) ? { column, reads: [], sources: [name] } : undefined;
    };
    return { output, isUsed: () => false, has: () => false };
  }
  const outputs = outputsOf(shape);
  const expressions = shape.stages
    .flatMap(({ filter, columns }) => [filter, ...columns])
    .filter((each) => each?.expression);
  return {
    output: (name) => outputs.find(({ origin, column }) => origin === name && !isComputed(shape, column.name)),
    isUsed: (name) =>
      shape.transform !== undefined ||
      expressions.some((each) => each?.sources.includes(name)) ||
      outputs.filter(({ sources }) => sources.includes(name)).length > 1,
    has: (name) => outputs.some(({ column }) => column.name === name),
  };
}

/** The change as the result has it, nothing if that stays as it is, or else why the table must be copied again. */
function shapedChange(
  change: SchemaChange,
  before: Side,
  after: Side,
  replica: TableReplica,
): SchemaChange | string | undefined {
  const oldName = change.kind === "rename" ? change.from : nameOf(change);
  const from = before.output(oldName);
  const to = after.output(nameOf(change));
  const keepsType = change.kind === "retype" && JSON.stringify(change.from.type) === JSON.stringify(change.to.type);
  if (!keepsType && (before.isUsed(oldName) || after.isUsed(nameOf(change)))) return "and the job's rules use it";

  if (change.kind === "add") {
    if (to?.mask && change.fill !== null) return "and its values must be masked";
    return to && { ...change, column: to.column };
  }
  if (change.kind === "drop" || (from && !to))
    return from && !after.has(from.column.name) ? { kind: "drop", name: from.column.name } : undefined;
  if (!to) return undefined;
  if (change.kind === "retype") {
    if (to.mask && !keepsType) return "and its mask depends on its type";
    return {
      kind: "retype",
      from: { ...change.from, name: to.column.name },
      to: { ...change.to, name: to.column.name },
    };
  }
  if (!from) {
    const hint = `Exclude ${change.to} too, or run with ${spellOption("restart")} to copy it.`;
    throw stop(replica.checkpoint, describeChange(change), hint);
  }
  if (JSON.stringify(from.mask) !== JSON.stringify(to.mask)) return "which gives it another mask";
  return from.column.name === to.column.name
    ? undefined
    : { kind: "rename", from: from.column.name, to: to.column.name };
}

function nameOf(change: SchemaChange): string {
  if (change.kind === "add") return change.column.name;
  if (change.kind === "retype") return change.to.name;
  return change.kind === "drop" ? change.name : change.to;
}

/** In a merged table, a change may only make room. Any other would reach the rows of the other sources. */
function planForTarget(change: SourceChange, table: EvolvingTable, replica: TableReplica, policy: SchemaPolicy) {
  const planned = evolve(change, table, policy);
  const filled = filledByTarget(change, table, planned);
  if (filled) {
    const cause = `${table.checkpoint.label} has given ${filled.name} its own default`;
    if (replica.siblings.length > 0) return recopy(planned.description, `and ${cause}`);
    return { ...planned, outcome: { ...planned.outcome, skipped: `the NULLs of a new column, since ${cause}` } };
  }
  if (replica.siblings.length === 0 || planned.steps.length === 0) return planned;
  if (change.kind === "drop-table") return { ...planned, steps: [] };
  const makesRoom =
    (change.kind === "add" && change.fill === null) ||
    (change.kind === "retype" && change.from.type.kind === change.to.type.kind) ||
    (change.kind === "drop" && policy.behavior === "lenient");
  try {
    if (makesRoom) return evolve(change, table, { ...policy, behavior: "lenient" });
  } catch (error) {
    // Another of the tables may have a column of that name, with another type.
    if (TableferryError.from(error).code !== "SCHEMA_CHANGED") throw error;
  }
  return recopy(planned.description, `and ${replica.checkpoint.label} has the rows of other tables too`);
}

/** For a column that is added with NULLs: the target's column of that name, if it has been filling that by itself. */
function filledByTarget(change: SourceChange, { target, rules }: EvolvingTable, { steps, outcome }: PlannedChange) {
  if (change.kind !== "add" || change.fill !== null || change.column.untyped) return undefined;
  const { name } = change.column;
  const isUnwritten = rules.isExcluded(name) || outcome.unwritten?.includes(name);
  if (isUnwritten || steps.some(({ kind }) => kind === "drop")) return undefined;
  const present = rules.names.find(target.columns, name);
  return present && !present.generated && (present.default ?? present.identity) ? present : undefined;
}

/**
 * Once a merged table has been dropped, its rows leave the target with a new copy of the others. If the target keeps
 * rows that it has lost, no new copy of the others may remove them. Returns the tables whose checkpoints this changes.
 */
export function markSiblings(replica: TableReplica, { outcome }: Pick<PlannedChange, "outcome">): TableReplica[] {
  if (outcome.keepsRows) {
    for (const { checkpoint } of replica.siblings) checkpoint.keepsRows = true;
    return replica.siblings;
  }
  if (outcome.end?.kind !== "dropped") return [];
  const reason = `${replica.checkpoint.source} was dropped, and went into the same table`;
  for (const { checkpoint } of replica.siblings) checkpoint.end ??= { kind: "recopy", reason };
  return replica.siblings;
}
