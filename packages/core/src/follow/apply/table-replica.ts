import type { Column, ExistingTable, ForeignKey, LoggedTable, Offsets, Position, RowBatch } from "@tableferry/sdk";
import { TableferryError } from "@tableferry/sdk";
import { dropsRows, type Shape, shapedName } from "../../job/shape/format.js";
import type { ChangeOutcome, Checkpoint } from "../../ledger/checkpoint.js";
import type { TableRules } from "../../mapping/column-rules.js";
import type { LoggedColumns, TableShapes } from "../../mapping/shape/table-shapes.js";
import type { SourceChange } from "./evolve.js";
import { Gate, type GateChange, type GateRows } from "./gate.js";
import { optionsDigest } from "./options-digest.js";
import { ReplicaPipelines } from "./replica-pipelines.js";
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

/** The index in the item's batch of the row with this ordinal. By default, that is the item's first row. */
export const indexInBatch = (item: RowsItem, ordinal = item.ordinal) => item.first + ordinal - item.origin;

/** One followed table while a stream is open: its gate, its checkpoint, and its two ends as they are now. */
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
  readonly pipelines = new ReplicaPipelines(this);
  /** The other tables that go into the same target table. */
  mergedWith: TableReplica[] = [];
  /** Whether it is merged with others, or the target has kept the rows of one that has been dropped. */
  sharesTarget = false;
  /** Set if the job may reject its rows, or has done so. */
  rejects: TableRejects | undefined;
  /** The source's columns while the changes of one event are applied. */
  altering: Column[] | undefined;
  /** The rules for the columns that its shape gives. */
  readonly shapedRules: TableRules;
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
    this.pipelines.reset();
  }

  /** The merged tables that the source still has. */
  get siblings(): TableReplica[] {
    return this.mergedWith.filter(({ checkpoint }) => checkpoint.end?.kind !== "dropped");
  }

  /** What the job's rules make of the table as it is now. Undefined also if they have changed, and no longer fit it. */
  get shape(): Shape | undefined {
    return this.shapes?.fits(this.source) ? this.shapes.of(this.source) : undefined;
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
    this.pipelines.reset();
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
    return optionsDigest(this.checkpoint.table, this.rules, this.shapes);
  }
}
