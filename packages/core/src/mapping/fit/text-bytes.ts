// Fast checks of text that look only at its bytes. False means that the values must be checked one by one.

import { isUtf8 } from "node:buffer";
import type { RowBatch } from "@tableferry/sdk";
import type { BatchFacts } from "./value-fit.js";

export function hasNoneLonger({ cells, rowCount, schema }: RowBatch, column: number, bytes: number): boolean {
  const stride = 2 * schema.columns.length;
  for (let row = 0, at = 2 * column; row < rowCount; row++, at += stride) {
    const start = cells[at] as number;
    if (start >= 0 && (cells[at + 1] as number) - start > bytes) return false;
  }
  return true;
}

const continuesCharacter = (byte: number | undefined) => ((byte as number) & 0xc0) === 0x80;

/** A cell is valid UTF-8 if the whole batch is, and the cell cuts no character at either end. */
export function isAllUtf8(batch: RowBatch, column: number, facts: BatchFacts): boolean {
  const { data, byteLength, cells, rowCount, schema } = batch;
  facts.isUtf8 ??= isUtf8(data.subarray(0, byteLength));
  if (!facts.isUtf8) return false;
  const stride = 2 * schema.columns.length;
  for (let row = 0, at = 2 * column; row < rowCount; row++, at += stride) {
    const start = cells[at] as number;
    const end = cells[at + 1] as number;
    if (start < 0 || start === end) continue;
    if (continuesCharacter(data[start]) || (end < byteLength && continuesCharacter(data[end]))) return false;
  }
  return true;
}

/** Whether a column has no NUL byte. It tests four bytes at a time, and masks those past the end of a cell. */
export function hasNoNul(
  { data, byteLength, cells, rowCount, schema }: RowBatch,
  column: number,
  facts: BatchFacts,
): boolean {
  facts.hasZeroByte ??= data.subarray(0, byteLength).includes(0);
  if (!facts.hasZeroByte) return true;
  const words = new DataView(data.buffer, data.byteOffset, data.length);
  const stride = 2 * schema.columns.length;
  let found = 0;
  for (let row = 0, at = 2 * column; row < rowCount; row++, at += stride) {
    const start = cells[at] as number;
    const end = cells[at + 1] as number;
    if (start < 0) continue;
    if (end + 4 > data.length) found |= allWithin(data, start, end, 1, 255) ? 0 : 0x80;
    else {
      for (let next = start; next < end; next += 4) {
        const word = words.getInt32(next, true) | (end - next < 4 ? -1 << (8 * (end - next)) : 0);
        found |= (word - 0x01010101) & ~word;
      }
    }
  }
  return (found & 0x80808080) === 0;
}

export function allWithin(data: Buffer, start: number, end: number, lowest: number, highest: number): boolean {
  for (let at = start; at < end; at++) {
    const byte = data[at] as number;
    if (byte < lowest || byte > highest) return false;
  }
  return true;
}
