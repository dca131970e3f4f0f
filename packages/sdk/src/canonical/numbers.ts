// The canonical forms of numbers, which `logical-type.ts` defines.

/** The number with the fewest digits that is the same 32-bit float. */
export function shortestFloat32(value: number): number {
  const exact = Math.fround(value);
  for (let digits = 6; digits < 10 && Number.isFinite(exact) && exact !== 0; digits++) {
    const short = Number(exact.toPrecision(digits));
    if (Math.fround(short) === exact) return short;
  }
  return exact;
}

/** A float as text. Unlike `String`, it keeps the sign of `-0`. */
export function floatText(value: number): string {
  return Object.is(value, -0) ? "-0" : String(value);
}

/**
 * Writes a number such as `1.5e-7` in plain digits, with no `+` or leading zero. Undefined if the text is no number.
 */
export function plainDecimal(text: string): string | undefined {
  const match = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,4}))?$/.exec(text);
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", exponent] = match;
  const point = whole.length + Number(exponent ?? 0);
  const digits = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, "0");
  const left = digits.slice(0, Math.max(0, point));
  const right = digits.slice(Math.max(0, point));
  return `${sign === "-" && /[1-9]/.test(digits) ? "-" : ""}${left.replace(/^0+/, "") || "0"}${right && `.${right}`}`;
}
