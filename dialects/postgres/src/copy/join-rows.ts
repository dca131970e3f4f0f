// Each row of a `COPY` comes in a message of its own. WebAssembly moves them with less work than JavaScript.

import { lazyWasm, PAGE_BYTES } from "./wasm.js";

/** As much as one read from a socket gives. */
const MOST_BYTES = 1 << 17;
const COUNTS_AT = PAGE_BYTES;
const MESSAGES_AT = COUNTS_AT + 16;
const ROWS_AT = MESSAGES_AT + MOST_BYTES;

interface Exports {
  joinRows(at: number, end: number, out: number, counts: number): number;
}

const wasm = lazyWasm<Exports>(ROWS_AT + MOST_BYTES + 16);

/**
 * Moves rows from the messages at `chunk[at]` on to `chunk[out]`, without their headers, and returns how many rows and
 * bytes. It may stop at any message, so the caller must be able to do the same.
 */
export function joinRows(chunk: Buffer, at: number, out: number): { rows: number; bytes: number } {
  const started = wasm();
  if (!started) return { rows: 0, bytes: 0 };
  const { memory, exports } = started;
  const end = MESSAGES_AT + chunk.copy(memory, MESSAGES_AT, at, at + MOST_BYTES);
  const bytes = exports.joinRows(MESSAGES_AT, end, ROWS_AT, COUNTS_AT);
  memory.copy(chunk, out, ROWS_AT, ROWS_AT + bytes);
  return { rows: memory.readInt32LE(COUNTS_AT), bytes };
}
