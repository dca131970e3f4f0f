import { put16, put32, put64 } from "./big-endian";
import { AS_TEXT, byteAt, digitAt, MINUS, POINT } from "./text";

/** Longer numbers go as text, so that the server enforces its own limits, which are far higher. */
const MOST_DIGITS: i32 = 1000;
/** More digits could overflow 64 bits. */
const MOST_INTEGER_DIGITS: i32 = 19;
const NEGATIVE_NUMERIC: i32 = 0x4000;

/** Writes an integer of 2, 4 or 8 bytes. */
export function putInteger(start: i32, end: i32, at: i32, bytes: i32): i32 {
  const negative = byteAt(start) === MINUS;
  const first = negative ? start + 1 : start;
  if (first >= end || end - first > MOST_INTEGER_DIGITS) return AS_TEXT;
  let size: u64 = 0;
  for (let next = first; next < end; next++) {
    const digit = digitAt(next);
    if (digit > 9) return AS_TEXT;
    size = size * 10 + u64(digit);
  }
  const limit = u64(1) << u64(8 * bytes - 1);
  if (negative ? size > limit : size >= limit) return AS_TEXT;
  const value = negative ? -i64(size) : i64(size);
  if (bytes === 8) return put64(at, value);
  return bytes === 4 ? put32(at, i32(value)) : put16(at, i32(value));
}

/**
 * Writes a numeric: four 16-bit words (the count of groups, the first one's weight, the sign and the scale), then
 * groups of four digits.
 */
export function putNumeric(start: i32, end: i32, at: i32): i32 {
  const negative = byteAt(start) === MINUS;
  const first = negative ? start + 1 : start;
  let point = first;
  while (point < end && byteAt(point) !== POINT) point++;
  if (point === first || end - first > MOST_DIGITS) return AS_TEXT;
  let out = at + 8;
  let group = 0;
  let missing = ((point - first + 3) & 3) + 1;
  for (let next = first; next < end; next++) {
    if (next === point) continue;
    const digit = digitAt(next);
    if (digit > 9) return AS_TEXT;
    group = group * 10 + digit;
    if (--missing > 0) continue;
    out = put16(out, group);
    group = 0;
    missing = 4;
  }
  if (missing < 4) {
    for (; missing > 0; missing--) group *= 10;
    out = put16(out, group);
  }
  const groups = (out - at - 8) >> 1;
  const weight = ((point - first + 3) >> 2) - 1;
  const scale = point < end ? end - point - 1 : 0;
  put32(at, (groups << 16) | weight);
  put32(at + 4, ((negative ? NEGATIVE_NUMERIC : 0) << 16) | scale);
  return out;
}
