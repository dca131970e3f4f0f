// Finds the cells in the rows of a text `COPY`, where every tab and line feed ends one.

import { lazyWasm, PAGE_BYTES } from "./wasm.js";

const TAB = 9;
const NEWLINE = 10;
const BACKSLASH = 92;

// The layout of the WebAssembly's memory. A cell takes one byte of text at least, and two if it has a backslash.
const MOST_TEXT_BYTES = 2 << 20;
const COUNTS_AT = PAGE_BYTES;
const TEXT_AT = COUNTS_AT + 16;
const ESCAPED_AT = TEXT_AT + MOST_TEXT_BYTES;
const CELLS_AT = ESCAPED_AT + 2 * MOST_TEXT_BYTES;
const MEMORY_BYTES = CELLS_AT + 8 * MOST_TEXT_BYTES;

interface Exports {
  findCells(text: number, end: number, shift: number, cells: number, escaped: number, counts: number): void;
}

export interface FoundCells {
  /** The start and end of each cell. */
  cells: Int32Array;
  /** The indexes of the cells that have a backslash. */
  escaped: Int32Array;
  rows: number;
}

const wasm = lazyWasm<Exports>(MEMORY_BYTES);

/** For the whole rows in `data[start..end]`. The result is valid until the next call. */
export function findCells(data: Buffer, start: number, end: number): FoundCells {
  const started = wasm();
  if (!started || end - start > MOST_TEXT_BYTES) return findByteByByte(data, start, end);
  const { memory, exports } = started;
  const textEnd = TEXT_AT + data.copy(memory, TEXT_AT, start, end);
  exports.findCells(TEXT_AT, textEnd, start - TEXT_AT, CELLS_AT, ESCAPED_AT, COUNTS_AT);
  return {
    cells: new Int32Array(memory.buffer, CELLS_AT, 2 * memory.readInt32LE(COUNTS_AT)),
    escaped: new Int32Array(memory.buffer, ESCAPED_AT, memory.readInt32LE(COUNTS_AT + 4)),
    rows: memory.readInt32LE(COUNTS_AT + 8),
  };
}

function findByteByByte(data: Buffer, start: number, end: number): FoundCells {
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
