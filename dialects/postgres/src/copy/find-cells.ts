// Finds the cells in the rows of a text `COPY`, where every tab and line feed ends one.

import { BACKSLASH, NEWLINE, TAB } from "./text-bytes.js";
import { PAGE_BYTES, READING_BYTES, type ReadingWasm, readingWasm } from "./wasm.js";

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
  if (!wasm) return findByteByByte(data, start, end);
  return (end - start > MOST_TEXT_BYTES ? findInWindows : findInWindow)(wasm, data, start, end);
}

/** A cell that goes on past `end` isn't among `cells`, though it may be the last of `escaped`. */
function findInWindow({ memory, exports }: ReadingWasm, data: Buffer, start: number, end: number): FoundCells {
  const textEnd = TEXT_AT + data.copy(memory, TEXT_AT, start, end);
  exports.findCells(TEXT_AT, textEnd, start - TEXT_AT, CELLS_AT, ESCAPED_AT, COUNTS_AT);
  return {
    cells: new Int32Array(memory.buffer, CELLS_AT, 2 * memory.readInt32LE(COUNTS_AT)),
    escaped: new Int32Array(memory.buffer, ESCAPED_AT, memory.readInt32LE(COUNTS_AT + 4)),
    rows: memory.readInt32LE(COUNTS_AT + 8),
  };
}

function findInWindows(wasm: ReadingWasm, data: Buffer, start: number, end: number): FoundCells {
  const cells: number[] = [];
  const escaped: number[] = [];
  let rows = 0;
  let cellStart = start;
  for (let at = start; at < end; at += MOST_TEXT_BYTES) {
    const found = findInWindow(wasm, data, at, Math.min(at + MOST_TEXT_BYTES, end));
    for (const inWindow of found.escaped) {
      const cell = cells.length / 2 + inWindow;
      if (cell !== escaped.at(-1)) escaped.push(cell);
    }
    for (let place = 1; place < found.cells.length; place += 2) {
      const cellEnd = found.cells[place] as number;
      cells.push(cellStart, cellEnd);
      cellStart = cellEnd + 1;
    }
    rows += found.rows;
  }
  return { cells: Int32Array.from(cells), escaped: Int32Array.from(escaped), rows };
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
