import type {
  BatchSchema,
  Column,
  ExistingTable,
  ForeignKey,
  LoggedTable,
  Offsets,
  Position,
  RowBatch,
} from "@tableferry/sdk";
import { spellOption, TableferryError } from "@tableferry/sdk";
import type { ValueNotes } from "../../job/plan-format.js";
import { isOrdinary } from "../../job/problems.js";
import { dropsRows, outputsOf, type Shape, shapedName, shapeFacts } from "../../job/shape/format.js";
import type { ChangeOutcome, Checkpoint } from "../../ledger/checkpoint.js";
import { digest } from "../../ledger/format.js";
import type { TableRules } from "../../mapping/column-rules.js";
import { mapColumns, tableDestination } from "../../mapping/map-columns.js";
import { type Rejection, RowPipeline } from "../../mapping/row-pipeline.js";
import type { Failure } from "../../mapping/shape/row-fates.js";
import type { LoggedColumns, TableShapes } from "../../mapping/shape/table-shapes.js";
import { type SourceChange, stop } from "./evolve.js";
import { Gate, type GateChange, type GateRows } from "./gate.js";
import type { TableRejects } from "./table-rejects.js";

const MOST_SKIPPED = 100;

/** `first` is the index in the batch of the row whose ordinal is `origin`. Their transaction begins at `position`. */
export interface RowsItem extends GateRows {
  batch: RowBatch;
  first: number;
  origin: number;
  position: Position;
  /** The job's rules may have kept the rows' earlier versions out of the target. */
  mayBeMissing?: boolean;
}
export type ChangeItem = GateChange & { change: SourceChange };

/** One followed table while a stream is open: its gate, its checkpoint, and how its rows fit the target. */
export class TableReplica {
  readonly gate: Gate<RowsItem, ChangeItem>;
  /** The source's schema after the last change that has been applied. */
  source: LoggedTable;
  /** The offsets of the last transaction that has been taken, in a log of partitions. */
  offsets: Offsets | undefined;
  /** The table's place in foreign-key order, with parents first. */
  rank = 0;
  /** The checkpoint's `leastRows`, counting the changes that have passed the gate. */
  leastRows: number;
  /** The value notes of each of its row pipelines. */
  readonly notes: ValueNotes[] = [];
  /** The other tables that go into the same target table. */
  mergedWith: TableReplica[] = [];
  /** Set if the job may reject its rows, or has done so. */
  rejects: TableRejects | undefined;
  /** The source's columns while the changes of one event are applied. */
  altering: Column[] | undefined;
  /** The schemas of batches that have been shaped, and the rules for their columns. */
  readonly shapedSchemas = new WeakSet<BatchSchema>();
  readonly shapedRules: TableRules;
  #found: Rejection[] = [];
  #pipelines = new WeakMap<BatchSchema, Map<string, RowPipeline>>();
  #target: ExistingTable;

  constructor(
    public checkpoint: Checkpoint,
    target: ExistingTable,
    readonly rules: TableRules,
    /** The job copied no rows, so the target may lack one that an update names. */
    readonly mayLackRows: boolean,
    /** Set if the job has rules for rows. */
    readonly shapes?: TableShapes,
  ) {
    this.shapedRules = { ...rules, isExcluded: () => false };
    if (shapes) this.notes.push(shapes.notes);
    this.gate = new Gate(checkpoint.applied);
    this.source = checkpoint.table;
    this.offsets = checkpoint.offsets;
    this.leastRows = checkpoint.leastRows ?? 0;
    this.#target = target;
  }

  get target(): ExistingTable {
    return this.#target;
  }

  set target(target: ExistingTable) {
    this.#target = target;
    this.#pipelines = new WeakMap();
  }

  /** The merged tables that the source still has. */
  get siblings(): TableReplica[] {
    return this.mergedWith.filter(({ checkpoint }) => checkpoint.end?.kind !== "dropped");
  }

  /** What the job's rules make of the table as it is now. Undefined also if they have changed, and no longer fit it. */
  get shape(): Shape | undefined {
    return this.#fittingShape(this.source) ?? undefined;
  }

  /** Whether the target may lack one of the source's rows because of the job's rules. */
  get dropsRows(): boolean {
    return dropsRows(this.shape) || Boolean(this.rejects?.count);
  }

  /** Like `shape`, but it stops the job if the rules don't go with these columns. */
  shapeAt(logged: LoggedColumns): Shape | undefined {
    try {
      return this.shapes?.of(logged);
    } catch (error) {
      throw TableferryError.from(error).about(this.checkpoint.source);
    }
  }

  #fittingShape(logged: LoggedColumns): Shape | undefined | null {
    try {
      return this.shapes?.of(logged);
    } catch (error) {
      if (!isOrdinary(error)) throw error;
      return null;
    }
  }

  /** The target table's foreign keys, in force or suspended. */
  get targetKeys(): ForeignKey[] {
    const { suspended = [] } = this.checkpoint;
    const inForce = this.target.foreignKeys?.filter(({ name }) => !suspended.some((key) => key.name === name));
    return [...suspended, ...(inForce ?? [])];
  }

  targetColumn(sourceName: string): Column | undefined {
    const name = shapedName(this.shape, sourceName);
    return name === undefined ? undefined : this.rules.names.find(this.target.columns, name);
  }

  /** The pipeline for the columns that identify a row: its key, or all if it has none. */
  keyPipeline(schema: BatchSchema): RowPipeline {
    const { columns, key } = schema;
    const keyColumns = () => key?.flatMap((name) => columns.find((column) => column.name === name) ?? []) ?? columns;
    return this.#pipeline({ schema, key }, "key", keyColumns);
  }

  /** The pipeline for these columns of the source alone. */
  columnsPipeline(schema: BatchSchema, names: readonly string[]): RowPipeline {
    const columns = () =>
      schema.columns.filter(({ name }) => names.some((each) => shapedName(this.shape, each) === name));
    return this.#pipeline({ schema, key: undefined }, JSON.stringify(names), columns);
  }

  /** The pipeline for whole rows, without the columns at the `absent` indexes. */
  rowPipeline(schema: BatchSchema, absent: readonly number[] = []): RowPipeline {
    const columns = () => schema.columns.filter((_, place) => !absent.includes(place));
    return this.#pipeline({ schema, key: schema.key }, absent.join(), columns);
  }

  /** Which of these rows have a value that `skip` applies to: anywhere, or in their key. */
  findRejects(batch: RowBatch, rows: readonly number[], part: "row" | "key"): Failure[] {
    const { schema } = batch;
    const isChecked = ({ name }: Column) =>
      this.rules.policy({ name }) === "skip" && (part === "row" || schema.key?.includes(name));
    const pipeline = this.#pipeline({ schema, key: schema.key }, `rejects ${part}`, () =>
      schema.columns.filter(isChecked),
    );
    this.#found = [];
    if (rows.length > 0 && pipeline.checksValues) pipeline.applyToRows(batch, rows);
    return this.#found.map(({ row, column, reason }) => ({ row: rows[row] as number, column, reason }));
  }

  #pipeline(
    { schema, key }: { schema: BatchSchema; key: BatchSchema["key"] },
    name: string,
    columns: () => readonly Column[],
  ): RowPipeline {
    const cache = this.#pipelines.get(schema) ?? new Map<string, RowPipeline>();
    this.#pipelines.set(schema, cache);
    const pipeline = cache.get(name) ?? this.#newPipeline(schema, columns(), key);
    cache.set(name, pipeline);
    return pipeline;
  }

  #newPipeline(schema: BatchSchema, columns: readonly Column[], sourceKey: BatchSchema["key"]): RowPipeline {
    const { checkpoint, target } = this;
    const rules = this.shapedSchemas.has(schema) ? this.shapedRules : this.rules;
    const key = sourceKey?.map((name) => rules.names.find(target.columns, name)?.name ?? name);
    // The log gives values in their canonical form, so none is verbatim.
    const destination = { ...tableDestination(target, rules.names, false), key };
    const { mapping, fates } = mapColumns(rules, columns, destination, sourceKey);
    for (const { kind, from, to } of fates) {
      if (kind === "incompatible") {
        const mismatch = `${from.name} is ${from.nativeType}, which can't go into the ${to.nativeType}`;
        throw stop(checkpoint, `${mismatch} of ${checkpoint.label}`, "Change the target's column.");
      }
      const isLost = kind === "missing" && !checkpoint.unwritten.includes(from.name);
      if (isLost || (kind !== "mapped" && sourceKey?.includes(from.name))) {
        const hint = `Add it there, or run with ${spellOption("restart")}.`;
        throw stop(checkpoint, `${checkpoint.label} takes no column ${from.name}`, hint);
      }
    }
    const pipeline = new RowPipeline(mapping, { onReject: (rejection) => this.#found.push(rejection) });
    this.notes.push(pipeline.notes);
    return pipeline;
  }

  /** Moves the checkpoint to the end of a source transaction, once its changes to the table have passed the gate. */
  reach(position: Position): void {
    const { checkpoint, gate } = this;
    checkpoint.position = position;
    checkpoint.table = this.source;
    checkpoint.offsets = this.offsets;
    checkpoint.start = { ...gate.passed };
  }

  /** Records that the next schema change has been applied or skipped. */
  confirm({ skipped, ...outcome }: ChangeOutcome, digest: string): void {
    this.gate.confirm();
    const all = skipped ? [...this.checkpoint.skipped, skipped].slice(-MOST_SKIPPED) : this.checkpoint.skipped;
    this.checkpoint = { ...this.checkpoint, ...outcome, skipped: all, lastChange: digest, pending: undefined };
    this.#pipelines = new WeakMap();
  }

  /** The checkpoint to commit along with everything that has passed the gate. */
  current(producer: string): Checkpoint {
    const { checkpoint, gate, leastRows } = this;
    const rejected = this.rejects ? this.rejects.count || undefined : checkpoint.rejected;
    const ofRules = { print: this.optionsDigest, inheritedMasks: this.shapes?.inheritedMasks(checkpoint.table) };
    return { ...checkpoint, producer, applied: { ...gate.passed }, leastRows, rejected, ...ofRules };
  }

  /** A digest of the options that decide the table's values. If it changes, the table is copied again. */
  get optionsDigest(): string {
    const { names, isExcluded, chosenType } = this.rules;
    const { columns } = this.checkpoint.table;
    const shape = this.#fittingShape(this.checkpoint.table);
    if (shape === null) return "rules for other columns";
    const included = shape
      ? outputsOf(shape).map(({ column }) => column)
      : columns.filter(({ name }) => !isExcluded(name, columns));
    const written = included.map((column) => [names.fromSource(column.name), chosenType(column)?.nativeType]).sort();
    return digest(shape ? [written, shapeFacts(shape)] : written);
  }
}
