// Writes canonical cells as the rows of a binary COPY. This is AssemblyScript, because WebAssembly does it much faster
// than JavaScript. `src/copy/wasm-encoder.ts` fills its memory, from the second page on, and calls it.
//
// Positions are addresses in that memory: `start` and `end` of a cell's text, and `at` of the output. Each `put`
// function returns the output's new end, or `AS_TEXT`.

import { put16, put32 } from "./big-endian";
import { putInteger, putNumeric } from "./numbers";
import { AS_TEXT, digitAt } from "./text";
import { putDate, putTime, putTimestamp } from "./times";
import { putUuid } from "./uuids";

export { findCells } from "./find-cells";
export { joinRows } from "./join-rows";

/** The caller parses floats, since it rounds as the server does. */
declare function putFloat(start: i32, end: i32, at: i32, bytes: i32): i32;
/** Tells the caller that these bytes belong at `at`, and weren't copied. */
declare function leaveGap(start: i32, end: i32, at: i32): void;

// The forms of columns. An integer's is its size in bytes.
export const BYTES: i32 = 0;
export const NUMERIC: i32 = 1;
export const INT2: i32 = 2;
export const BOOLEAN: i32 = 3;
export const INT4: i32 = 4;
export const DATE: i32 = 5;
export const TIMESTAMP: i32 = 6;
export const TIME: i32 = 7;
export const INT8: i32 = 8;
export const UUID: i32 = 9;
export const JSONB: i32 = 10;
export const FLOAT4: i32 = 11;
export const FLOAT8: i32 = 12;

/** Longer values are never read. Text and bytes then leave a gap. */
export const MOST_READ_BYTES: i32 = 1 << 16;
/** The most that a cell's output can be longer than its text, with what `putBytes` may write past it. */
const CELL_BYTES: i32 = 24;

const JSONB_VERSION: u8 = 1;

/**
 * Writes the rows from `out` on, and no further than `limit`. `forms` has a byte for each column. `cells` has two
 * offsets into `data` for each cell, the first negative for NULL.
 */
export function putRows(forms: i32, width: i32, cells: i32, rows: i32, data: i32, out: i32, limit: i32): i32 {
  let at = out;
  let cell = cells;
  for (let row = 0; row < rows; row++) {
    at = put16(at, width);
    for (let column = 0; column < width; column++, cell += 8) {
      const start = load<i32>(cell);
      const end = load<i32>(cell + 4);
      const form = i32(load<u8>(forms + column));
      const size = start < 0 ? 0 : end - start;
      // Columns may share their bytes, and so make more output than the batch's size suggests.
      if (at + min(size, MOST_READ_BYTES) + CELL_BYTES > limit) return AS_TEXT;
      if (start < 0) at = put32(at, -1);
      else if (size > MOST_READ_BYTES) at = putLongCell(form, data + start, data + end, at);
      else {
        const last = inline.always(putValue(form, data + start, data + end, at + 4));
        put32(at, last - at - 4);
        at = last;
      }
      if (at === AS_TEXT) return AS_TEXT;
    }
  }
  return at;
}

function putLongCell(form: i32, start: i32, end: i32, at: i32): i32 {
  if (form !== BYTES && form !== JSONB) return AS_TEXT;
  const gap = form === JSONB ? putByte(at + 4, JSONB_VERSION) : at + 4;
  put32(at, gap - at - 4 + end - start);
  leaveGap(start, end, gap);
  return gap;
}

function putValue(form: i32, start: i32, end: i32, at: i32): i32 {
  if (form === BYTES) return putBytes(start, end, at);
  if (form === NUMERIC) return inline.always(putNumeric(start, end, at));
  if (form === INT8 || form === INT4 || form === INT2) return putInteger(start, end, at, form);
  if (form === DATE) return putDate(start, end, at);
  if (form === TIMESTAMP) return putTimestamp(start, end, at);
  if (form === TIME) return putTime(start, end, at);
  if (form === UUID) return putUuid(start, end, at);
  if (form === JSONB) return putBytes(start, end, putByte(at, JSONB_VERSION));
  if (form === BOOLEAN) return end - start === 1 && digitAt(start) <= 1 ? putByte(at, u8(digitAt(start))) : AS_TEXT;
  return putFloat(start, end, at, form === FLOAT4 ? 4 : 8);
}

function putByte(at: i32, byte: u8): i32 {
  store<u8>(at, byte);
  return at + 1;
}

/** A short value is copied word by word, which is quicker than a call. The last word may run past the cell. */
function putBytes(start: i32, end: i32, at: i32): i32 {
  const size = end - start;
  if (size > 128) memory.copy(at, start, size);
  else for (let done = 0; done < size; done += 8) store<u64>(at + done, load<u64>(start + done));
  return at + size;
}
