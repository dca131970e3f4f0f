// Decides how a schema change at the source is applied to the target. It does no I/O.

import type { Column, Ddl, ExistingTable, SchemaChange, TargetChange } from "@tableferry/sdk";
import { spellOption, TableferryError } from "@tableferry/sdk";
import { replacesValues, type SchemaChangeBehavior, type TargetConfig } from "../../job/job.js";
import { type ChangeName, isIncluded } from "../../job/schema-change-kinds.js";
import type { ChangeOutcome, Checkpoint, PlannedChange } from "../../ledger/checkpoint.js";
import type { TableRules } from "../../mapping/column-rules.js";
import { designColumn, fitDefault, isNative, withPortableDefault } from "../../mapping/design-column.js";
import { wideEnough } from "../../mapping/types/wide-enough.js";
import { widest } from "../../mapping/types/widest.js";

export type SourceChange = SchemaChange | { kind: "truncate" } | { kind: "drop-table" };

/** How a job handles schema changes, and how its target would design a column. */
export interface SchemaPolicy {
  behavior: SchemaChangeBehavior;
  config: TargetConfig;
  ddl: Pick<Ddl, "design" | "limits">;
  sameDialect: boolean;
}

export interface EvolvingTable {
  checkpoint: Checkpoint;
  target: ExistingTable;
  rules: TableRules;
}

const NAMES: Record<SourceChange["kind"], ChangeName> = {
  add: "add.column",
  drop: "drop.column",
  rename: "rename.column",
  retype: "alter.column.type",
  truncate: "truncate.table",
  "drop-table": "drop.table",
};

type Decision = { steps: TargetChange[] } & ChangeOutcome;

/** Plans one change. If the target can't be altered in place, the outcome's `end` asks for a `recopy`. */
export function evolve(change: SourceChange, table: EvolvingTable, policy: SchemaPolicy): PlannedChange {
  const { rules, checkpoint } = table;
  const description = describeChange(change);
  const fallback = outcomeIfSkipped(change, checkpoint, description);
  const columns = affectedColumns(change);
  if (columns.length > 0 && columns.every((name) => rules.isExcluded(name)))
    return { description, steps: [], outcome: {}, fallback: {} };
  if (change.kind === "rename" && rules.isExcluded(change.from)) {
    throw stop(checkpoint, description, `Exclude ${change.to} too, or run with ${spellOption("restart")} to copy it.`);
  }
  if (!reachesTarget(change, checkpoint.source, policy)) return { description, steps: [], outcome: fallback, fallback };
  if (change.kind === "truncate" || change.kind === "drop-table") {
    const outcome = change.kind === "truncate" ? { keepsRows: false } : { end: fallback.end };
    return { description, steps: [{ kind: change.kind === "truncate" ? "empty" : "drop-table" }], outcome, fallback };
  }
  const { steps, ...outcome } = new ColumnEvolver(table, policy, description).decide(change);
  return { description, steps, outcome, fallback };
}

/** Whether the job's settings let this kind of change alter the target. Throws under `exception`. */
export function reachesTarget(change: SourceChange, source: string, { behavior, config }: SchemaPolicy): boolean {
  if (!isIncluded(NAMES[change.kind], config) || behavior === "ignore") return false;
  if (behavior === "exception")
    throw stop({ source }, describeChange(change), `Choose another ${spellOption("schemaChanges")} to go on.`);
  return behavior !== "lenient" || (change.kind !== "truncate" && change.kind !== "drop-table");
}

function affectedColumns(change: SourceChange): string[] {
  if (change.kind === "rename") return [change.from, change.to];
  if (change.kind === "add") return [change.column.name];
  if (change.kind === "retype") return [change.to.name];
  return change.kind === "drop" ? [change.name] : [];
}

export function describeChange(change: SourceChange): string {
  switch (change.kind) {
    case "add":
      return `the column ${change.column.name} was added`;
    case "drop":
      return `the column ${change.name} was dropped`;
    case "rename":
      return `the column ${change.from} was renamed to ${change.to}`;
    case "retype":
      return `the column ${change.to.name} became ${change.to.nativeType}${change.to.nullable ? "" : " NOT NULL"}`;
    default:
      return `the table was ${change.kind === "truncate" ? "truncated" : "dropped"}`;
  }
}

function outcomeIfSkipped(change: SourceChange, { leftover, unwritten }: Checkpoint, skipped: string): ChangeOutcome {
  if (change.kind === "truncate") return { skipped, keepsRows: true };
  if (change.kind === "drop-table") return { skipped, keepsRows: true, end: { kind: "dropped" } };
  if (change.kind === "retype") return { skipped };
  if (change.kind === "add") return { skipped, leftover, unwritten: [...unwritten, change.column.name] };
  if (change.kind === "drop") return { skipped, leftover: [...leftover, change.name], unwritten };
  return { skipped, leftover: [...leftover, change.from], unwritten: [...unwritten, change.to] };
}

export function stop({ source }: Pick<Checkpoint, "source">, what: string, hint: string): TableferryError {
  return new TableferryError("SCHEMA_CHANGED", `${source}: ${what}`, { table: source, hint });
}

export function refusedByTarget(checkpoint: Checkpoint, description: string, cause: Error): TableferryError {
  const option = spellOption("schemaChanges", "try_evolve");
  const hint = `Make the change in ${checkpoint.label} yourself, or pass ${option} to go on without it.`;
  const message = `${checkpoint.source}: ${description}, and the target refused: ${cause.message}`;
  return new TableferryError("SCHEMA_CHANGED", message, { table: checkpoint.source, hint, cause });
}

class ColumnEvolver {
  readonly #lenient: boolean;

  constructor(
    private readonly table: EvolvingTable,
    private readonly policy: SchemaPolicy,
    private readonly description: string,
  ) {
    this.#lenient = policy.behavior === "lenient";
  }

  decide(change: SchemaChange): Decision {
    if (change.kind === "add") return this.#add(change.column, change.fill);
    if (change.kind === "retype") return this.#retype(change.from, change.to);
    if (change.kind === "drop") return this.#drop(change.name);
    // With no columns to compare, a listed name that only changes its case stays listed.
    const isExcluded = this.table.rules.isExcluded(change.to, []);
    return isExcluded ? this.#drop(change.from) : this.#rename(change.from, change.to);
  }

  #add(source: Column, fill: string | null): Decision {
    const present = this.#find(source.name);
    const { steps, ...outcome } = this.#freeName(source.name);
    const stays = present && steps.length === 0;
    const column = stays ? present : this.#design(source);
    const value =
      fill === null ? undefined : fitDefault({ ...column, default: { kind: "literal", value: fill } }, source);
    if (fill !== null && value?.kind !== "literal")
      return this.#recopy(`with a value that ${column.nativeType} can't hold`);
    const filling = (into: Column): TargetChange[] =>
      value?.kind === "literal" ? [{ kind: "fill", column: into, from: { value: value.value } }] : [];
    // A type that was only inferred is no reason to alter a column.
    if (stays && source.untyped) return { ...outcome, steps: [] };
    if (stays) return { ...outcome, steps: [...this.#retype(source, source).steps, ...filling(present)] };

    const initial = column.default && fitDefault(column, source);
    const nullable = column.nullable || this.#lenient;
    if (initial?.kind === "literal" && value?.kind === "literal" && initial.value === value.value) {
      return { ...outcome, steps: [...steps, { kind: "add", column: { ...column, nullable, default: initial } }] };
    }
    const relaxed = { ...column, nullable: true, default: undefined };
    steps.push({ kind: "add", column: relaxed }, ...filling(relaxed));
    if (!nullable) steps.push({ kind: "change", from: relaxed, to: { ...relaxed, nullable } });
    return { ...outcome, steps, skipped: source.default && `the default of the new column ${source.name}` };
  }

  #drop(name: string): Decision {
    const column = this.#find(name);
    if (!column) return { steps: [] };
    if (!this.#lenient) return { steps: [{ kind: "drop", name: column.name }] };
    return { steps: this.#allowNull(column), leftover: [...this.table.checkpoint.leftover, name] };
  }

  #rename(from: string, to: string): Decision {
    const column = this.#find(from);
    if (!column) return { steps: [], unwritten: [...this.table.checkpoint.unwritten, to] };
    const name = this.table.rules.names.fromSource(to);
    if (this.#find(to) === column) return { steps: [] };
    const { steps, leftover = [] } = this.#freeName(to);
    if (!this.#lenient) return { leftover, steps: [...steps, { kind: "rename", from: column.name, to: name }] };
    const copy = { ...column, name, nullable: true, default: undefined, identity: undefined };
    const fill: TargetChange = { kind: "fill", column: copy, from: { column: column.name } };
    return { steps: [...this.#allowNull(column), { kind: "add", column: copy }, fill], leftover: [...leftover, from] };
  }

  #retype(from: Column, to: Column): Decision {
    const column = this.#find(to.name);
    if (!column || column.generated) return { steps: [] };
    const change = (next: Column): TargetChange[] => {
      const same = next.nativeType === column.nativeType && next.nullable === column.nullable;
      const { type, nativeType, nullable } = next;
      const collation = type.kind === column.type.kind ? column.collation : next.collation;
      return same ? [] : [{ kind: "change", from: column, to: { ...column, type, nativeType, nullable, collation } }];
    };
    const keyed = this.table.target.primaryKey?.includes(column.name);
    const keepsNullable = column.nullable && (this.#lenient || replacesValues(this.table.rules.policy(to)));
    const nullable = !keyed && (to.nullable || keepsNullable);
    const sameType = JSON.stringify(from.type) === JSON.stringify(to.type);
    // A fixed length pads, and so changes values even as it grows.
    const keepsValues = sameType || (wideEnough(to.type, from.type) && !(to.type.kind === "bytes" && to.type.fixed));
    if (!this.#lenient) {
      if (!keepsValues) return this.#recopy("which may have changed its values");
      return { steps: change({ ...(sameType && from !== to ? column : this.#design(to)), nullable }) };
    }
    if (from.type.kind !== to.type.kind) throw this.#stopError("which is of another family");
    const skipped = keepsValues ? undefined : `${this.description}, and the target keeps the wider type`;
    const designed = this.#design(to);
    if (wideEnough(column.type, to.type) || wideEnough(column.type, designed.type))
      return { skipped, steps: change({ ...column, nullable }) };
    const type = wideEnough(designed.type, column.type) ? undefined : widest(column.type, designed.type);
    const wider = type ? this.#design({ ...to, type }, false) : designed;
    if (!wideEnough(wider.type, column.type)) throw this.#stopError("and no type holds both");
    return { skipped, steps: change({ ...wider, nullable }) };
  }

  #stopError(why: string, hint = `Pass ${spellOption("schemaChanges", "evolve")} to mirror it.`): TableferryError {
    return stop(this.table.checkpoint, `${this.description}, ${why}`, hint);
  }

  #recopy(why: string): Decision {
    return { steps: [], end: { kind: "recopy", reason: `${this.description}, ${why}` } };
  }

  /** Frees a name that the source has given to a column, if the target still has a leftover column of that name. */
  #freeName(name: string): Decision {
    const { leftover, unwritten } = this.table.checkpoint;
    const outcome = {
      leftover: leftover.filter((each) => each !== name),
      unwritten: unwritten.filter((each) => each !== name),
    };
    const old = leftover.includes(name) ? this.#find(name) : undefined;
    if (!old) return { ...outcome, steps: [] };
    if (!this.#lenient) return { ...outcome, steps: [{ kind: "drop", name: old.name }] };
    const hint = "Rename or drop that column in the target.";
    throw this.#stopError(`and the target still has the values of an earlier ${name}`, hint);
  }

  #allowNull(column: Column): TargetChange[] {
    if (this.table.target.primaryKey?.includes(column.name)) {
      throw this.#stopError("but it is in the target's primary key, and so can't be left NULL");
    }
    return column.nullable ? [] : [{ kind: "change", from: column, to: { ...column, nullable: true } }];
  }

  #find(name: string): Column | undefined {
    return this.table.rules.names.find(this.table.target.columns, name);
  }

  /** Designs the target column as a copy would create it. */
  #design(source: Column, keepNativeType = true): Column {
    const { rules, target } = this.table;
    const { ddl, sameDialect } = this.policy;
    if (source.unsupported) {
      const path = `${this.table.checkpoint.table.id.name}.${source.name}`;
      const hint = `Leave it out with ${spellOption("excludeColumns", [path])}.`;
      throw this.#stopError(`whose type ${source.nativeType} can't be read exactly`, hint);
    }
    const name = rules.names.fromSource(source.name);
    const native = keepNativeType && isNative(source, sameDialect);
    const nullable = source.nullable || replacesValues(rules.policy(source));
    const plain = { ...source, name, native, nullable, identity: undefined, generated: undefined };
    const draft = withPortableDefault({ ...plain, ...rules.chosenType(source) });
    return designColumn(ddl, target, draft, this.#find(source.name));
  }
}
