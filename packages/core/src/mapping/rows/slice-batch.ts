import { ABSENT_CELL, type Column, OPERATIONS, RowBatch } from "@tableferry/sdk";
import { borrowCells } from "@tableferry/sdk/internal";

type Rows = Pick<RowBatch, "schema" | "data" | "cells" | "byteLength" | "operations">;

export const rowRange = (first: number, count: number) => Array.from({ length: count }, (_, at) => first + at);

/** A batch of the given rows and the columns at the indexes `places`. It shares the bytes, and never changes them. */
export function sliceBatch(batch: Rows, rows: readonly number[], places?: readonly number[]): RowBatch {
  const { schema, cells, operations, byteLength } = batch;
  const picked = places ?? rowRange(0, schema.columns.length);
  const stride = 2 * schema.columns.length;
  const sliceCells = new Int32Array(2 * rows.length * picked.length);
  const isWhole = 2 * picked.length === stride && picked.every((place, at) => place === at);
  if (isWhole) copyRows(cells, stride, rows, sliceCells);
  else copyCells(cells, stride, rows, picked, sliceCells);
  const sliceSchema = places ? { ...schema, columns: places.map((place) => schema.columns[place] as Column) } : schema;
  // The view has no spare room, so setting a cell moves the slice to a buffer of its own.
  const slice = new RowBatch(sliceSchema, batch.data.subarray(0, byteLength), sliceCells, rows.length, byteLength);
  if (operations) slice.operations = new Uint8Array(rows.map((row) => operations[row] as number));
  return slice;
}

/** Copies each run of neighbouring rows at once. */
function copyRows(from: Int32Array, stride: number, rows: readonly number[], into: Int32Array): void {
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    const first = rows[start] as number;
    while (end < rows.length && rows[end] === first + end - start) end++;
    into.set(from.subarray(first * stride, (first + end - start) * stride), start * stride);
  }
}

function copyCells(
  from: Int32Array,
  stride: number,
  rows: readonly number[],
  places: readonly number[],
  into: Int32Array,
): void {
  let at = 0;
  for (const row of rows) {
    for (const place of places) {
      into[at++] = from[row * stride + 2 * place] as number;
      into[at++] = from[row * stride + 2 * place + 1] as number;
    }
  }
}

/** Logs omit large values that an update didn't change. This copies them from the old row, `before`, to the next. */
export function completeUpdate({ cells, schema }: RowBatch, before: number): void {
  const stride = 2 * schema.columns.length;
  for (let old = before * stride, at = old + stride; old < (before + 1) * stride; old += 2, at += 2) {
    if (cells[at] !== ABSENT_CELL) continue;
    cells[at] = cells[old] as number;
    cells[at + 1] = cells[old + 1] as number;
  }
}

/** The rows with the columns at the indexes `places`, where -1 gives absent cells. It takes over the batch's bytes. */
export function withColumns(batch: RowBatch, columns: readonly Column[], places: readonly number[]): RowBatch {
  const { schema, cells: old, rowCount } = batch;
  const stride = 2 * schema.columns.length;
  const isSame = places.length === schema.columns.length && places.every((place, at) => place === at);
  const cells = isSame ? old : pickCells(old, stride, Int32Array.from(places), rowCount);
  const result = new RowBatch({ ...schema, columns }, batch.data, cells, rowCount, batch.byteLength);
  result.operations = batch.operations;
  return result;
}

function pickCells(from: Int32Array, stride: number, places: Int32Array, rowCount: number): Int32Array {
  const length = 2 * rowCount * places.length;
  const into = borrowCells(length);
  for (let first = 0, at = 0; at < length; first += stride) {
    for (let column = 0; column < places.length; column++, at += 2) {
      const place = 2 * (places[column] as number);
      into[at] = place < 0 ? ABSENT_CELL : (from[first + place] as number);
      if (place >= 0) into[at + 1] = from[first + place + 1] as number;
    }
  }
  return into;
}

/** Only the rows that pass the test. It takes over the batch. */
export function keepRows(batch: RowBatch, test: (row: number) => boolean): RowBatch {
  const { schema, cells, operations } = batch;
  const stride = 2 * schema.columns.length;
  let kept = 0;
  for (let row = 0; row < batch.rowCount; row++) {
    if (!test(row)) continue;
    if (kept < row) cells.copyWithin(kept * stride, row * stride, (row + 1) * stride);
    if (operations) operations[kept] = operations[row] as number;
    kept++;
  }
  const result = new RowBatch(schema, batch.data, cells, kept, batch.byteLength);
  result.operations = operations?.subarray(0, kept);
  return result;
}

/** A copy of some changes with bytes of its own, so that setting a cell doesn't copy the rest of a large batch. */
export function copyChanges(batch: RowBatch, first: number, count: number): RowBatch {
  const stride = 2 * batch.schema.columns.length;
  const cells = batch.cells.slice(first * stride, (first + count) * stride);
  let size = 0;
  for (let at = 0; at < cells.length; at += 2)
    if ((cells[at] as number) >= 0) size += (cells[at + 1] as number) - (cells[at] as number);
  const data = Buffer.allocUnsafe(size + 64);
  let length = 0;
  for (let at = 0; at < cells.length; at += 2) {
    const start = cells[at] as number;
    if (start < 0) continue;
    cells[at] = length;
    length += batch.data.copy(data, length, start, cells[at + 1]);
    cells[at + 1] = length;
  }
  const copy = new RowBatch(batch.schema, data, cells, count, length);
  copy.operations = batch.operations?.slice(first, first + count);
  for (let row = 0; row < count; row++)
    if (copy.operations?.[row] === OPERATIONS.UPDATE_BEFORE) completeUpdate(copy, row);
  return copy;
}
