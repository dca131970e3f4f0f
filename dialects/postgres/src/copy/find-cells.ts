// Finds the cells in the rows of a text `COPY`, where every tab and line feed ends one.

import { PAGE_BYTES, READING_BYTES, readingWasm } from "./wasm.js";

const TAB = 9;
const NEWLINE = 10;
const BACKSLASH = 92;

// The layout of the WebAssembly's memory. Each byte of text may need 2 bytes for `escaped`, and 8 for `cells`.
const MOST_TEXT_BYTES = READING_BYTES / 12;
const COUNTS_AT = PAGE_BYTES;
const TEXT_AT = COUNTS_AT + 16;
const ESCAPED_AT = TEXT_AT + MOST_TEXT_BYTES;
const CELLS_AT = ESCAPED_AT + 2 * MOST_TEXT_BYTES;

export interface FoundCells {
  /** The start and end of each cell. */
  cells: Int32Array;
  /** The indexes of the cells that have a backslash. */
  escaped: Int32Array;
  rows: number;
}

/** For the whole rows in `data[start..end]`. The result is valid until the next use of `readingWasm`. */
export function findCells(data: Buffer, start: number, end: number): FoundCells {
  const wasm = readingWasm();
  if (!wasm || end - start > MOST_TEXT_BYTES) return findByteByByte(data, start, end);
  const { memory, exports } = wasm;
  const textEnd = TEXT_AT + data.copy(memory, TEXT_AT, start, end);
  exports.findCells(TEXT_AT, textEnd, start - TEXT_AT, CELLS_AT, ESCAPED_AT, COUNTS_AT);
  return {
    cells: new Int32Array(memory.buffer, CELLS_AT, 2 * memory.readInt32LE(COUNTS_AT)),
    escaped: new Int32Array(memory.buffer, ESCAPED_AT, memory.readInt32LE(COUNTS_AT + 4)),
    rows: memory.readInt32LE(COUNTS_AT + 8),
  };
}

export function findByteByByte(data: Buffer, start: number, end: number): FoundCells {
  const cells: number[] = [];
  const escaped: number[] = [];
  let rows = 0;
  let hasBackslash = false;
  for (let at = start; at < end; at++) {
    const byte = data[at];
    if (byte === BACKSLASH) hasBackslash = true;
    if (byte !== TAB && byte !== NEWLINE) continue;
    if (hasBackslash) escaped.push(cells.length / 2);
    if (byte === NEWLINE) rows++;
    cells.push(start, at);
    start = at + 1;
    hasBackslash = false;
  }
  return { cells: Int32Array.from(cells), escaped: Int32Array.from(escaped), rows };
}
