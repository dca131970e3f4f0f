// Exact integers of any size.

import { fail } from "./failure.js";

/** A `number` wherever that is exact and a `bigint` only beyond, so `===` and `<` work on any two. */
export type Integer = number | bigint;

const SAFE = Number.MAX_SAFE_INTEGER;
const BIG_SAFE = BigInt(SAFE);
/** Those that a float holds exactly. */
export const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

export function fromBigInt(value: bigint): Integer {
  return value >= -BIG_SAFE && value <= BIG_SAFE ? Number(value) : value;
}

export function add(a: Integer, b: Integer): Integer {
  if (typeof a === "number" && typeof b === "number" && Math.abs(a + b) <= SAFE) return a + b;
  return fromBigInt(BigInt(a) + BigInt(b));
}

export function multiply(a: Integer, b: Integer): Integer {
  if (typeof a === "number" && typeof b === "number" && Math.abs(a * b) <= SAFE) return a * b;
  return fromBigInt(BigInt(a) * BigInt(b));
}

/** Cut towards zero. The divisor isn't 0. */
export function quotient(a: Integer, b: Integer): Integer {
  if (typeof a === "number" && typeof b === "number") return (a - (a % b)) / b;
  return fromBigInt(BigInt(a) / BigInt(b));
}

/** With the sign of `a`. The divisor isn't 0. */
export function remainder(a: Integer, b: Integer): Integer {
  if (typeof a === "number" && typeof b === "number") return a % b;
  return fromBigInt(BigInt(a) % BigInt(b));
}

export const abs = (value: Integer): Integer => (value < 0 ? -value : value);

export function powerOfTen(exponent: number): Integer {
  return exponent < 16 ? (POWERS_OF_TEN[exponent] as number) : 10n ** BigInt(exponent);
}

export function within64Bits(value: Integer): Integer {
  if (typeof value === "number" || BigInt.asIntN(64, value) === value) return value;
  return fail("overflows an integer of 64 bits");
}

export function parseInteger(text: string): Integer | undefined {
  if (!/^[+-]?\d{1,100}$/.test(text)) return undefined;
  return text.length < 16 ? Number(text) : within64Bits(fromBigInt(BigInt(text)));
}
