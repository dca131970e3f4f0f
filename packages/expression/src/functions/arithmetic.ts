// The operators and functions whose result has the type of their numbers.

import type { LogicalType } from "@tableferry/sdk";
import { shortestFloat32 } from "@tableferry/sdk/internal";
import { type Digits, decimalOf, digitsOf, INT, MAX_PRECISION, widest } from "../evaluate/limits.js";
import { applied, type Term } from "../evaluate/term.js";
import type { ValueType } from "../tree.js";
import { Decimal, type Rounding } from "../values/decimal.js";
import { divisionByZero, fail } from "../values/failure.js";
import { abs, add, type Integer, multiply, quotient, remainder, within64Bits } from "../values/integer.js";
import { finiteFloat } from "../values/value.js";
import { argument, byType, type Compile, type Definition, define } from "./definition.js";

const NUMBERS: ValueType[] = ["integer", "decimal", "float"];

/** `digits` gives those of a decimal result from those of the first and the last argument. */
function numeric(digits: (a: Digits, b: Digits, args: Term[]) => Digits) {
  const limits = (args: Term[]): LogicalType => {
    const first = argument(args, 0);
    if (first.type !== "decimal") return widest(first.type);
    return decimalOf(digits(digitsOf(first), digitsOf(args[1] ?? first), args));
  };
  return { over: NUMBERS, limits };
}

/** A float's result may be infinite only if an argument is. */
const checked = (result: number, a: number, b: number) =>
  Number.isFinite(a) && Number.isFinite(b) ? finiteFloat(result) : result;

const plus = byType({
  integer: (a: Integer, b: Integer) => within64Bits(add(a, b)),
  decimal: (a: Decimal, b: Decimal) => a.plus(b),
  float: (a: number, b: number) => checked(a + b, a, b),
});
const minus = byType({
  integer: (a: Integer, b: Integer) => within64Bits(add(a, -b)),
  decimal: (a: Decimal, b: Decimal) => a.plus(b.negated()),
  float: (a: number, b: number) => checked(a - b, a, b),
});
const SUM = numeric((a, b) => ({ whole: Math.max(a.whole, b.whole) + 1, fraction: Math.max(a.fraction, b.fraction) }));

const times = byType({
  integer: (a: Integer, b: Integer) => within64Bits(multiply(a, b)),
  decimal: (a: Decimal, b: Decimal) => a.times(b),
  float: (a: number, b: number) => checked(a * b, a, b),
});
const PRODUCT = numeric((a, b) => ({ whole: a.whole + b.whole, fraction: a.fraction + b.fraction }));

/** The places of a quotient whose dividend has so many. */
const quotientScale = (scale: number) => Math.max(16, scale + 6);

const divide: Compile = (args) => {
  const { fraction } = digitsOf(argument(args, 0));
  const declared = Number.isFinite(fraction) ? fraction : 0;
  return byType({
    integer: (a: Integer, b: Integer) => (b === 0 ? divisionByZero() : within64Bits(quotient(a, b))),
    decimal: (a: Decimal, b: Decimal) => a.dividedBy(b, quotientScale(Math.max(declared, a.scale))),
    float: (a: number, b: number) => (b === 0 && !Number.isNaN(a) ? divisionByZero() : checked(a / b, a, b)),
  })(args);
};
const QUOTIENT = numeric((a, b) => ({ whole: a.whole + b.fraction, fraction: quotientScale(a.fraction) }));

const modulus = byType({
  integer: (a: Integer, b: Integer) => (b === 0 ? divisionByZero() : remainder(a, b)),
  decimal: (a: Decimal, b: Decimal) => a.remainder(b),
  float: (a: number, b: number) => (b === 0 ? divisionByZero() : a % b),
});
const REMAINDER = numeric((a, b) => ({ whole: a.whole, fraction: Math.max(a.fraction, b.fraction) }));

const negate = byType({
  integer: (value: Integer) => within64Bits(-value),
  decimal: (value: Decimal) => value.negated(),
  float: (value: number) => -value,
});
const absolute = byType({
  integer: (value: Integer) => within64Bits(abs(value)),
  decimal: (value: Decimal) => (value.units < 0 ? value.negated() : value),
  float: Math.abs,
});
const SAME_DIGITS = numeric((digits) => digits);

const signOf = (value: Integer) => Number(value > 0) - Number(value < 0);
const sign = byType({ integer: signOf, decimal: ({ units }: Decimal) => signOf(units), float: signOf });

function placesOf(places: Integer): number {
  return abs(places) <= MAX_PRECISION ? Number(places) : fail(`rounds to more than ${MAX_PRECISION} places`);
}

function rounding(names: string, mode: Rounding, meaning: string): Definition {
  const compile: Compile = (args) => {
    const { type, limits } = argument(args, 0);
    const rounded = (value: Decimal, places: Integer = 0) => value.toPlaces(placesOf(places), mode);
    if (type === "decimal") return applied(rounded, args);
    if (type === "integer") {
      return applied(
        (value: Integer, places: Integer = 0) =>
          places >= 0 ? value : within64Bits(rounded(new Decimal(value, 0), places).units),
        args,
      );
    }
    // A float is rounded as it is written, so 2.675 goes up though its bits are a little less.
    const written = limits.kind === "float" && limits.bits === 32 ? shortestFloat32 : Number;
    return applied((value: number, places: Integer = 0) => {
      if (places === 0 && mode !== "round") return Math[mode](value);
      return checked(rounded(Decimal.fromFloat(written(value)), places).toFloat(), value, 0);
    }, args);
  };
  const details = numeric(({ whole }, _, [, places]) => {
    const fraction = places ? Math.max(0, Number(places.constant ?? Infinity)) : 0;
    // Rounding up may carry into one more digit, and floor and ceil may go to any power of ten.
    const tens = places ? -Number(places.constant ?? -Infinity) : 0;
    return { whole: mode === "trunc" ? whole : Math.max(whole, mode === "round" ? 0 : tens) + 1, fraction };
  });
  return define(names, ["T", "integer?"], "T", meaning, compile, details);
}

export const ARITHMETIC: Definition[] = [
  define("+", ["T", "T"], "T", "The sum", plus, SUM),
  define("-", ["T", "T"], "T", "The difference", minus, SUM),
  define("*", ["T", "T"], "T", "The product", times, PRODUCT),
  define("/", ["T", "T"], "T", "The quotient. That of integers is cut towards zero", divide, QUOTIENT),
  define("%, mod", ["T", "T"], "T", "The remainder, with the sign of the first", modulus, REMAINDER),
  define("negate", ["T"], "T", "With the other sign, as `-x`", negate, SAME_DIGITS),
  define("abs", ["T"], "T", "Without its sign", absolute, SAME_DIGITS),
  define("sign", ["T"], "integer", "-1, 0 or 1. NaN gives 0", sign, { over: NUMBERS, limits: () => INT }),
  rounding("round", "round", "To so many places, or none. A half goes away from zero"),
  rounding("trunc, truncate", "trunc", "Rounded towards zero"),
  rounding("floor", "floor", "Rounded down"),
  rounding("ceil, ceiling", "ceil", "Rounded up"),
];
