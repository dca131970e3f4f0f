import { ABSENT_CELL, type BatchSchema, type ChangeTransaction, groupBy, type RowBatch } from "@tableferry/sdk";
import type { RowPipeline } from "../../mapping/row-pipeline.js";
import { changesRows } from "../../source/source-log.js";
import { addRow, NetRows, type RowsByBatch } from "./by-key/net-rows.js";
import { RowKey } from "./by-key/row-key.js";
import type { TableReplica } from "./table-replica.js";

type WriteCall = "write" | "upsert" | "update" | "delete";

/** What the target's own foreign keys do to a writer's changes. */
export interface KeyEffects {
  /** They neither check nor act. */
  bypassed: boolean;
  /** They alone repeat the cascades that the log leaves out. */
  repeatCascades: boolean;
  /** The target may lack a row that a change names, and must then get that change, so that it can say so. */
  expectsRows?: boolean;
}

/** One table's pending changes, reduced to at most one per row. */
export class NetChanges {
  /** An update may be sent as a delete and an insert: the same effect, with no unique key violated midway. */
  readonly rewritable: boolean;
  /** A cascade in the target may already have changed a row's key by the time its logged update is applied. */
  readonly movedByCascade: boolean;
  /** Whether deletes or updates trigger cascades that the log doesn't show, and so must be applied in source order. */
  readonly inTurn: { deletes: boolean; updates: boolean };
  /** A foreign key that is in force refers to the table. */
  readonly #isParent: boolean;
  /**
   * The net effect on each key: its final values with a count of 1, any row with the key and -1 for a delete, or 0 for
   * neither. Without a key, an entry is for identical rows, and counts how many to add, or to delete.
   */
  readonly #nets: NetRows;
  /** By entry, without a key: the other identical rows. They are kept because a batch has no room to repeat one row. */
  readonly #equals = new Map<number, RowKey[]>();
  /** By entry: a later update that omits some columns. */
  readonly #partials = new Map<number, { key: RowKey; absent: string }>();
  readonly #keyPipeline: RowPipeline;
  readonly #rowPipeline: RowPipeline;
  readonly #keyPlaces: number[];
  readonly #rowPlaces: number[];

  constructor(
    readonly replica: TableReplica,
    readonly schema: BatchSchema,
    keys: KeyEffects,
  ) {
    const { triggers = [], columns, primaryKey = [] } = replica.target;
    const { referencedBy = [], foreignKeys = [] } = keys.bypassed ? {} : replica.target;
    this.#isParent = referencedBy.length > 0;
    this.#keyPipeline = replica.pipelines.key(schema);
    this.#rowPipeline = replica.pipelines.row(schema);
    this.#keyPlaces = this.#keyPipeline.placesIn(schema);
    this.#rowPlaces = this.#rowPipeline.placesIn(schema);
    this.#nets = new NetRows(this.#keyPlaces);
    const writesAllColumns = this.#rowPlaces.length === columns.filter((column) => !column.generated).length;
    this.rewritable = writesAllColumns && !this.#isParent && triggers.length === 0;
    this.movedByCascade = foreignKeys.some(
      ({ onUpdate, onDelete }) => changesRows(onUpdate) || onDelete?.startsWith("SET"),
    );
    this.inTurn = {
      deletes: keys.repeatCascades && referencedBy.some(({ onDelete }) => changesRows(onDelete)),
      updates: referencedBy.some(
        (key) => changesRows(key.onUpdate) && key.referencedColumns.some((name) => !primaryKey.includes(name)),
      ),
    };
  }

  /** Without a key in the schema, it covers all columns. */
  keyOf(batch: RowBatch, row: number): RowKey {
    return new RowKey(batch, row, this.#keyPlaces);
  }

  /** The indexes of the columns that the log omitted from the row, as a string. Empty if the row is complete. */
  absentIn({ cells }: RowBatch, row: number): string {
    const first = 2 * row * this.schema.columns.length;
    let absent = "";
    for (const place of this.#rowPlaces) if (cells[first + 2 * place] === ABSENT_CELL) absent += `${place},`;
    return absent;
  }

  has(key: RowKey): boolean {
    return this.#nets.find(key) >= 0;
  }

  /** Whether the target has a row with this one's key. Earlier changes must have been flushed. */
  async isInTarget({ related }: ChangeTransaction, batch: RowBatch, row: number): Promise<boolean> {
    if (!related) return false;
    const { columns } = this.#keyPipeline.mapping.write;
    const held = await related.hold(this.#keyPipeline.applyToRows(batch, [row]));
    const match = {
      table: this.replica.target,
      columns,
      held,
      heldColumns: columns.map(({ name }) => name),
      collated: true,
    };
    return (await related.holdMatching(match, columns)).rows > 0;
  }

  /** Without a key: whether rows like this one are waiting to be deleted. */
  isDeleting(key: RowKey): boolean {
    const entry = this.schema.key ? -1 : this.#nets.find(key);
    return entry >= 0 && this.#nets.count(entry) < 0;
  }

  insert(key: RowKey): void {
    const { origin, keepsRows = false } = this.replica.checkpoint;
    if (this.schema.key) this.#put(key, 1, origin === "shared" || keepsRows);
    else this.#addCount(key, 1);
  }

  delete(key: RowKey): void {
    if (this.schema.key) this.#put(key, -1, true);
    else this.#addCount(key, -1);
  }

  /** Adds an update that keeps the row's key. Returns false if the pending changes must be flushed first. */
  update(key: RowKey): boolean {
    const absent = this.absentIn(key.batch, key.row);
    if (absent === "") {
      this.#put(key, 1, true);
      return true;
    }
    const found = this.#nets.find(key);
    const entry = found < 0 ? this.#nets.add(key, 0, true) : found;
    const earlier = this.#partials.get(entry);
    if (earlier && earlier.absent !== absent) return false;
    this.#partials.set(entry, { key, absent });
    return true;
  }

  #put(key: RowKey, count: number, existed: boolean): void {
    const nets = this.#nets;
    const entry = nets.find(key);
    if (entry < 0) {
      nets.add(key, count, existed);
      return;
    }
    this.#partials.delete(entry);
    if (count < 0 && !nets.existed(entry)) nets.remove(entry);
    else nets.replace(entry, key, count);
  }

  #addCount(key: RowKey, step: number): void {
    const nets = this.#nets;
    const entry = nets.find(key);
    if (entry < 0) {
      nets.add(key, step, false);
      return;
    }
    nets.setCount(entry, nets.count(entry) + step);
    const equals = this.#equals.get(entry) ?? [];
    equals.push(key);
    this.#equals.set(entry, equals);
  }

  /** Writes everything but a parent table's deletes, which wait until its child tables are written. */
  async writeRows(transaction: ChangeTransaction): Promise<void> {
    const { rewritable } = this;
    if (!this.#isParent) {
      const deleted = this.#rowsWhere((count, existed) => count < 0 || (rewritable && count > 0 && existed));
      await send(transaction, "delete", this.#keyPipeline, deleted);
    }
    if (!rewritable) {
      const replaced = this.#rowsWhere((count, existed) => count > 0 && existed);
      await send(transaction, "upsert", this.#rowPipeline, replaced);
    }
    const inserted = this.#rowsWhere((count, existed) => count > 0 && (rewritable || !existed));
    await send(transaction, "write", this.#rowPipeline, inserted);
    for (const [absent, partials] of groupBy([...this.#partials.values()], ({ absent }) => absent)) {
      const updated: RowsByBatch = new Map();
      for (const { key } of partials) addRow(updated, key.batch, key.row);
      await send(transaction, "update", this.#pipelineWithout(absent), updated);
    }
  }

  async writeLateDeletes(transaction: ChangeTransaction): Promise<void> {
    if (!this.#isParent) return;
    const deleted = this.#rowsWhere((count) => count < 0);
    await send(transaction, "delete", this.#keyPipeline, deleted);
  }

  /** The rows that are inserted or updated, in batches of only these columns. */
  written(names: readonly string[]): RowBatch[] {
    const pipeline = this.replica.pipelines.columns(this.schema, names);
    return [...this.#rowsWhere((count) => count > 0)].map(([batch, rows]) => pipeline.applyToRows(batch, rows));
  }

  /** Frees its memory at once. It can't be used afterwards. */
  free(): void {
    this.#nets.free();
  }

  /** Updates one row in place, perhaps changing its key. `before` and `after` are the same if there is no old row. */
  async move(
    transaction: ChangeTransaction,
    batch: RowBatch,
    before: number,
    after: number,
    mayBeMissing = false,
  ): Promise<void> {
    const absent = this.absentIn(batch, after);
    const newRow = () => this.#pipelineWithout(absent).applyToRows(batch, [after]);
    await transaction.move(this.#keyPipeline.applyToRows(batch, [before]), newRow());
    if (!this.schema.key) return;
    if ((this.replica.mayLackRows || mayBeMissing) && absent === "") await transaction.upsert(newRow());
    else if (this.movedByCascade) await transaction.update(newRow());
  }

  #pipelineWithout(absent: string): RowPipeline {
    return this.replica.pipelines.row(this.schema, absent.split(",").filter(Boolean).map(Number));
  }

  #rowsWhere(test: (count: number, existed: boolean) => boolean): RowsByBatch {
    const nets = this.#nets;
    const byBatch: RowsByBatch = new Map();
    for (let entry = 0; entry < nets.length; entry++) {
      const count = nets.count(entry);
      if (!test(count, nets.existed(entry))) continue;
      addRow(byBatch, nets.batch(entry), nets.row(entry));
      const others = Math.abs(count) - 1;
      if (others === 0) continue;
      for (const { batch, row } of this.#equals.get(entry)?.slice(0, others) ?? []) addRow(byBatch, batch, row);
    }
    return byBatch;
  }
}

async function send(transaction: ChangeTransaction, call: WriteCall, pipeline: RowPipeline, byBatch: RowsByBatch) {
  for (const [batch, rows] of byBatch) await transaction[call](pipeline.applyToRows(batch, rows));
}
