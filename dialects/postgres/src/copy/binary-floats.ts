const FLOAT = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** Writes a float of 4 or 8 bytes, and may use 8 for either. False if the server might read the text as another. */
export function putFloat(text: string, to: DataView, at: number, bytes: number): boolean {
  const value = Number(text);
  const size = Math.abs(value);
  if (!FLOAT.test(text) || (value === 0 && /^[^e]*[1-9]/i.test(text))) return false;
  to.setFloat64(at, value);
  if (bytes === 8) return size < Infinity;
  // Rounding to a double and then to a float can differ from rounding once, if the double is halfway between two
  // floats.
  const between = (to.getInt32(at + 4) & 0x1fffffff) === 0x10000000;
  to.setFloat32(at, value);
  return !between && size < 3e38 && (size > 2e-38 || size === 0);
}
