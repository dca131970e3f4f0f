// Writes numbers as text, without making strings. Each function returns the end of what it wrote.
const MINUS = 45;
const POINT = 46;
const ZERO = 48;

/** Writes a safe integer that isn't negative, padded with zeros to `least` digits. */
export function putDigits(value: number, least: number, out: Buffer, at: number): number {
  if (value < 1e9) return putFewDigits(value | 0, least, out, at);
  const high = Math.floor(value / 1e9);
  return putFewDigits((value - high * 1e9) | 0, 9, out, putFewDigits(high | 0, least - 9, out, at));
}

/** Arithmetic on 32 bits is several times as fast. */
function putFewDigits(value: number, least: number, out: Buffer, at: number): number {
  let count = 1;
  for (let limit = 10; limit <= value; limit *= 10) count++;
  const end = at + Math.max(count, least);
  for (let next = end - 1, rest = value; next >= at; next--) {
    const tens = (rest / 10) | 0;
    out[next] = ZERO + rest - 10 * tens;
    rest = tens;
  }
  return end;
}

/** Writes a safe integer that counts units of `10 ** -scale`. */
export function putDecimal(units: number, scale: number, out: Buffer, at: number): number {
  if (units < 0) out[at++] = MINUS;
  const end = putDigits(Math.abs(units), scale + 1, out, at);
  if (scale === 0) return end;
  for (let next = end; next > end - scale; next--) out[next] = out[next - 1] as number;
  out[end - scale] = POINT;
  return end + 1;
}
