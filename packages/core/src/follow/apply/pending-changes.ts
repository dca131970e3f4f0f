import { type ChangeTransaction, OPERATIONS, type RowBatch, TableferryError } from "@tableferry/sdk";
import { freeChanges } from "@tableferry/sdk/internal";
import { completeUpdate } from "../../mapping/rows/slice-batch.js";
import { NO_OPERATION } from "../../mapping/shape/shape-changes.js";
import { PARTIAL_ROW } from "./incoming-rows.js";
import type { Interruption } from "./interruption.js";
import { type KeyEffects, NetChanges } from "./net-changes.js";
import type { PendingCascades } from "./pending-cascades.js";
import { indexInBatch, type RowsItem, type TableReplica } from "./table-replica.js";

/** Changes are flushed on reaching either limit, or at the end of a source transaction on reaching half of one. */
const MOST_ROWS = 50_000;
const MOST_BYTES = 24 << 20;
/** A batch that violates a constraint is retried in this many parts. */
const PARTS = 16;

/** A range of one table's row ordinals that must be flushed in batches of at most `size` rows. */
interface BatchLimit {
  from: number;
  to: number;
  size: number;
}

/** Batch limits by source label. They outlive the stream, and take effect when it is replayed. */
export type BatchLimits = Map<string, BatchLimit[]>;

/**
 * The changes that a writer has buffered, which are flushed in bulk as their net effect. Batches of one row reproduce
 * the source's order, so shrinking the batch satisfies any constraint that the source's order does.
 */
export class PendingChanges {
  readonly #tables = new Map<TableReplica, { table: NetChanges; from: number; to: number }>();
  #rows = 0;
  #bytes = 0;
  #limit = MOST_ROWS;
  /** Set while the buffer holds only deletes from this table, which cascade and so must keep their order. */
  #deletingFrom: TableReplica | undefined;
  /** The batches that buffered changes may lie in, and those of them that get freed after the flush. */
  #inUse = new WeakSet<RowBatch>();
  readonly #spent: RowBatch[] = [];

  constructor(
    private readonly transaction: () => Promise<ChangeTransaction>,
    private readonly keys: KeyEffects,
    private readonly batchLimits: BatchLimits,
    private readonly cascades: PendingCascades,
  ) {}

  get halfFull(): boolean {
    return 2 * this.#rows >= MOST_ROWS || 2 * this.#bytes >= MOST_BYTES;
  }

  /** Buffers rows. It returns a promise only if it must write first, since most calls add just one row. */
  add(replica: TableReplica, item: RowsItem, done = 0): Promise<Interruption | undefined> | undefined {
    const { batch, count, ordinal } = item;
    const first = indexInBatch(item, ordinal);
    const batchLimits = this.batchLimits.get(replica.checkpoint.source);
    if (done === 0) this.#bytes += item.bytes;
    if (done < count) this.#inUse.add(batch);
    for (let at = done; at < count; ) {
      if (batch.operations?.[first + at] === NO_OPERATION) {
        at++;
        continue;
      }
      const width = batch.operations?.[first + at] === OPERATIONS.UPDATE_BEFORE ? 2 : 1;
      const limit = batchLimits ? limitAt(batchLimits, ordinal + at) : MOST_ROWS;
      const full = this.#rows >= Math.min(limit, this.#limit) || (this.#rows > 0 && this.#bytes >= MOST_BYTES);
      const verdict = full ? "wait" : this.#addRow(replica, item, first + at, ordinal + at);
      if (verdict === "wait") return this.flush().then((failed) => failed ?? this.add(replica, item, at));
      if (verdict === "move")
        return this.#move(replica, item, first + at, first + at + width - 1).then(
          (failed) => failed ?? this.add(replica, item, at + width),
        );
      this.#limit = Math.min(limit, this.#limit);
      this.#rows++;
      at += width;
    }
    return undefined;
  }

  /** Frees a batch as soon as no buffered change needs it. None of its rows may be added afterwards. */
  release(batch: RowBatch): void {
    if (this.#inUse.has(batch)) this.#spent.push(batch);
    else freeChanges(batch);
  }

  /** Buffers one change, or returns `wait` if a flush must come first, or `move` for an update that must run alone. */
  #addRow(replica: TableReplica, item: RowsItem, row: number, ordinal: number): "wait" | "move" | undefined {
    const { batch } = item;
    if (batch.schema.cascade) return this.cascades.add(replica, item, row, this.#tables) ? undefined : "wait";
    if (this.cascades.mustPrecede(replica, batch, row)) return "wait";
    let entry = this.#tables.get(replica);
    if (entry && entry.table.schema !== batch.schema) return "wait";
    const isFirst = entry === undefined;
    entry ??= { table: new NetChanges(replica, batch.schema, this.keys), from: ordinal, to: ordinal };
    const { table } = entry;
    const operation = batch.operations?.[row];
    const isUpdate = operation === OPERATIONS.UPDATE_BEFORE || operation === OPERATIONS.UPDATE_AFTER;
    const deletingFrom = operation === OPERATIONS.DELETE && table.inTurn.deletes ? replica : undefined;
    if (this.#rows > 0 && (deletingFrom !== this.#deletingFrom || (isUpdate && table.inTurn.updates))) return "wait";

    const key = table.keyOf(batch, row);
    const after = operation === OPERATIONS.UPDATE_BEFORE ? row + 1 : row;
    if (after > row) completeUpdate(batch, row);
    const newKey = after > row ? table.keyOf(batch, after) : key;
    // A row may pass from one merged table to another.
    for (const sibling of replica.mergedWith) {
      const pending = this.#tables.get(sibling)?.table;
      if (pending?.has(key) || pending?.has(newKey)) return "wait";
    }
    if (operation === OPERATIONS.INSERT) {
      if (this.keys.expectsRows && table.isDeleting(key)) return "wait";
      table.insert(key);
      replica.leastRows++;
    } else if (operation === OPERATIONS.DELETE) {
      table.delete(key);
      replica.leastRows = Math.max(0, replica.leastRows - 1);
    } else {
      if (item.mayBeMissing && table.absentIn(batch, after) !== "") return "move";
      if (newKey === key || newKey.matches(batch, row, key.places)) {
        if (batch.schema.key && !table.update(newKey)) return "wait";
      } else if (table.rewritable && !table.movedByCascade && table.absentIn(batch, after) === "") {
        if (this.keys.expectsRows && table.isDeleting(newKey)) return "wait";
        table.delete(key);
        table.insert(newKey);
      } else return "move";
      if (table.inTurn.updates) this.#limit = 1;
    }
    entry.to = ordinal + 1;
    if (isFirst) this.#tables.set(replica, entry);
    this.#deletingFrom = deletingFrom;
    return undefined;
  }

  async #move(replica: TableReplica, item: RowsItem, before: number, after: number): Promise<Interruption | undefined> {
    const { batch } = item;
    const { source } = replica.checkpoint;
    const failed = await this.flush();
    if (failed) return failed;
    const transaction = await this.transaction();
    this.cascades.noteUncheckedRows(replica);
    const table = new NetChanges(replica, batch.schema, this.keys);
    try {
      // A part of a row can't be inserted.
      const isPartial = item.mayBeMissing && table.absentIn(batch, after) !== "";
      if (isPartial && !(await table.isInTarget(transaction, batch, before)))
        return { kind: "recopy", source, reason: PARTIAL_ROW };
      await table.move(transaction, batch, before, after, item.mayBeMissing);
      await transaction.flush();
    } catch (error) {
      throw TableferryError.from(error).about(source);
    }
    return undefined;
  }

  /** Writes the buffered changes. If that violates a constraint, it asks for a replay in smaller batches. */
  async flush(): Promise<Interruption | undefined> {
    const tables = [...this.#tables.values()];
    const failed = await this.#write();
    if (failed) return failed;
    for (const { table } of tables) table.free();
    this.#inUse = new WeakSet();
    for (const batch of this.#spent.splice(0)) freeChanges(batch);
    return undefined;
  }

  async #write(): Promise<Interruption | undefined> {
    const tables = [...this.#tables].sort(([a], [b]) => a.rank - b.rank);
    const rows = this.#rows;
    this.#tables.clear();
    this.#rows = 0;
    this.#bytes = 0;
    this.#limit = MOST_ROWS;
    if (tables.length === 0 && !this.cascades.hasWork) return undefined;
    const transaction = await this.transaction();
    let current = "";
    try {
      for (const [replica, { table }] of tables) {
        current = replica.checkpoint.source;
        await table.writeRows(transaction);
        await transaction.flush();
      }
      for (const [replica, { table }] of tables.toReversed()) {
        current = replica.checkpoint.source;
        await table.writeLateDeletes(transaction);
        await transaction.flush();
      }
    } catch (thrown) {
      const error = TableferryError.from(thrown);
      if (error.code !== "CONSTRAINT_VIOLATION" || rows === 1) throw error.about(current);
      for (const [{ checkpoint }, { from, to }] of tables) {
        const earlier =
          this.batchLimits.get(checkpoint.source)?.filter((each) => each.to > checkpoint.applied.rows) ?? [];
        this.batchLimits.set(checkpoint.source, [...earlier, { from, to, size: Math.ceil(rows / PARTS) }]);
      }
      return { kind: "replay" };
    }
    return this.cascades.write(
      transaction,
      tables.map(([, { table }]) => table),
    );
  }
}

function limitAt(batchLimits: readonly BatchLimit[], ordinal: number): number {
  let limit = MOST_ROWS;
  for (const { from, to, size } of batchLimits) if (ordinal >= from && ordinal < to && size < limit) limit = size;
  return limit;
}
