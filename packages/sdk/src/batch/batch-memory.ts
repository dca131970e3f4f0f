// A pool of buffers for full-size batches. Left to the garbage collector, they would cost a fifth of a copy's time.
import { freeMemory } from "./free-memory.js";
import type { RowBatch } from "./row-batch.js";

export const BATCH_BYTES = 1 << 20;
export const BATCH_CELLS = 1 << 17;
/** Only a huge row makes a batch larger than this. It is then held once, and not for longer than it must be. */
export const HUGE_BYTES = 8 * BATCH_BYTES;
/** Each buffer has half as much again, for the columns that a job adds. Pages that are never written cost nothing. */
const POOLED_BYTES = 1.5 * BATCH_BYTES;
const POOLED_OFFSETS = 1.5 * 2 * BATCH_CELLS;
const MOST_SPARE = 4;

const lent = new WeakSet<object>();
const spareData: Buffer[] = [];
const spareCells: Int32Array[] = [];

export function borrowMemory(): { data: Buffer; cells: Int32Array } {
  const data = spareData.pop() ?? Buffer.allocUnsafe(POOLED_BYTES);
  lent.add(data);
  return { data, cells: borrowCells(2 * BATCH_CELLS) };
}

export const hasSpareMemory = () => spareData.length > 0;

/** Has `returnMemory` free a buffer that a batch has grown into, if it is huge. */
export function lendIfHuge(data: Buffer): void {
  if (data.length > HUGE_BYTES) lent.add(data);
}

/** Room for at least this many offsets, which may hold old ones. */
export function borrowCells(length: number): Int32Array {
  if (length < POOLED_OFFSETS / 16 || length > POOLED_OFFSETS) return new Int32Array(length);
  const cells = spareCells.pop() ?? new Int32Array(POOLED_OFFSETS);
  lent.add(cells);
  return cells;
}

export function returnCells(cells: Int32Array): void {
  if (lent.delete(cells) && spareCells.length < MOST_SPARE) spareCells.push(cells);
}

/** Returns a finished batch's buffers to the pool. Nobody may use the batch afterwards. */
export function returnMemory({ data, cells }: RowBatch): void {
  returnCells(cells);
  if (!lent.delete(data)) return;
  if (data.length > HUGE_BYTES) freeMemory(data);
  else if (spareData.length < MOST_SPARE) spareData.push(data);
}

/**
 * The SDK's own methods that are done with a batch once they resolve. The contract promises that only after `flush`, so
 * a method that wraps one of these may still use the batch.
 */
export const doneWithBatch = new WeakSet<(batch: RowBatch) => Promise<void>>();
