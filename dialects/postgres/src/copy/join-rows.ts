// Each row of a `COPY` comes in a message of its own. WebAssembly moves them with less work than JavaScript.

import { PAGE_BYTES, readingWasm } from "./wasm.js";

/** Enough for one read of a socket. Rows past it are left to the caller. */
const MOST_BYTES = 1 << 17;
const COUNTS_AT = PAGE_BYTES;
const MESSAGES_AT = COUNTS_AT + 16;
const ROWS_AT = MESSAGES_AT + MOST_BYTES;

/**
 * Moves rows from the messages at `chunk[at]` on to `chunk[out]`, without their headers, and returns how many rows and
 * bytes. It stops at a row under `leastBytes`, and may stop earlier. So the caller must be able to move rows too.
 */
export function joinRows(chunk: Buffer, at: number, out: number, leastBytes: number): { rows: number; bytes: number } {
  const wasm = readingWasm();
  if (!wasm) return { rows: 0, bytes: 0 };
  const { memory, exports } = wasm;
  const end = MESSAGES_AT + chunk.copy(memory, MESSAGES_AT, at, at + MOST_BYTES);
  const bytes = exports.joinRows(MESSAGES_AT, end, leastBytes, ROWS_AT, COUNTS_AT);
  memory.copy(chunk, out, ROWS_AT, ROWS_AT + bytes);
  return { rows: memory.readInt32LE(COUNTS_AT), bytes };
}
