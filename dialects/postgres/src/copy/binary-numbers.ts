// Writes numbers for a binary COPY. Each function returns the end of what it wrote, or -1 if the value must go as text.
const MINUS = 45;
const POINT = 46;
const POWERS_OF_TEN = Int32Array.of(1, 10, 100, 1000);
const TWO_32 = 2 ** 32;
/** Longer numbers go as text, so that the server enforces its own limits, which are far higher. */
const MOST_DIGITS = 1000;

/** Up to nine digits and no sign, which is most values, need only 32-bit arithmetic. */
export function putInteger(data: Buffer, start: number, end: number, to: DataView, at: number, bytes: number): number {
  if (bytes === 2 || end === start || end - start > 9) return putAnyInteger(data, start, end, to, at, bytes);
  let value = 0;
  for (let next = start; next < end; next++) {
    const digit = (data[next] as number) ^ 48;
    if (digit > 9) return putAnyInteger(data, start, end, to, at, bytes);
    value = (Math.imul(value, 10) + digit) | 0;
  }
  to.setInt32(at, 0);
  to.setInt32(at + bytes - 4, value);
  return at + bytes;
}

function putAnyInteger(data: Buffer, start: number, end: number, to: DataView, at: number, bytes: number): number {
  const negative = data[start] === MINUS;
  let next = negative ? start + 1 : start;
  if (next >= end) return -1;
  let value = 0;
  for (; next < end; next++) {
    const digit = (data[next] as number) - 48;
    if (digit < 0 || digit > 9) return -1;
    value = value * 10 + digit;
  }
  if (negative) value = -value;
  if (bytes === 4) {
    to.setInt32(at, value);
    return (value | 0) === value ? at + 4 : -1;
  }
  if (bytes === 2) {
    to.setInt16(at, value);
    return value >= -32768 && value <= 32767 ? at + 2 : -1;
  }
  if (end - start <= 15) return putLong(value, to, at);
  const exact = BigInt(data.toString("latin1", start, end));
  to.setBigInt64(at, exact);
  return BigInt.asIntN(64, exact) === exact ? at + 8 : -1;
}

/** Writes an int8 from a whole number that a double holds exactly. */
export function putLong(value: number, to: DataView, at: number): number {
  const high = Math.floor(value / TWO_32);
  to.setInt32(at, high);
  to.setUint32(at + 4, value - high * TWO_32);
  return at + 8;
}

/**
 * Writes a numeric: four 16-bit words (the count of groups, the first one's weight, the sign and the scale), then
 * groups of four digits.
 */
export function putNumeric(data: Buffer, start: number, end: number, to: DataView, at: number): number {
  const negative = data[start] === MINUS;
  const first = negative ? start + 1 : start;
  let point = first;
  while (point < end && data[point] !== POINT) point++;
  if (point === first || end - first > MOST_DIGITS) return -1;
  let out = at + 8;
  let group = 0;
  let missing = ((point - first + 3) & 3) + 1;
  for (let next = first; next < end; next++) {
    if (next === point) continue;
    const digit = (data[next] as number) - 48;
    if (digit < 0 || digit > 9) return -1;
    group = group * 10 + digit;
    if (--missing > 0) continue;
    to.setInt16(out, group);
    out += 2;
    group = 0;
    missing = 4;
  }
  if (missing < 4) {
    to.setInt16(out, group * (POWERS_OF_TEN[missing] as number));
    out += 2;
  }
  to.setInt32(at, ((out - at - 8) << 15) | (((point - first + 3) >> 2) - 1));
  to.setInt32(at + 4, (negative ? 0x40000000 : 0) | (point < end ? end - point - 1 : 0));
  return out;
}

const FLOAT = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

export function putFloat(data: Buffer, start: number, end: number, to: DataView, at: number, bytes: number): number {
  const text = data.toString("latin1", start, end);
  const value = Number(text);
  const size = Math.abs(value);
  if (!FLOAT.test(text) || (value === 0 && /^[^e]*[1-9]/i.test(text))) return -1;
  to.setFloat64(at, value);
  if (bytes === 8) return size < Infinity ? at + 8 : -1;
  // Rounding to a double and then to a float can differ from rounding once, if the double is halfway between two
  // floats.
  const between = (to.getInt32(at + 4) & 0x1fffffff) === 0x10000000;
  to.setFloat32(at, value);
  return !between && size < 3e38 && (size > 2e-38 || size === 0) ? at + 4 : -1;
}
