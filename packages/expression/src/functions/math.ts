// The functions that give floats.

import { divisionByZero, fail } from "../values/failure.js";
import { finiteFloat } from "../values/value.js";
import { type Definition, define, strict } from "./definition.js";

/** NaN may come only from NaN, and an infinity only from an infinity. */
function ofFloats(names: string, meaning: string, compute: (...values: number[]) => number): Definition {
  const [name] = names.split(", ");
  const checked = (...values: number[]) => {
    const result = compute(...values);
    if (Number.isFinite(result) || values.some(Number.isNaN)) return result;
    if (Number.isNaN(result)) fail(`calls ${name} with a number for which it has no result`);
    return values.every(Number.isFinite) ? finiteFloat(result) : result;
  };
  const takes = Array.from({ length: compute.length }, () => "float" as const);
  return define(names, takes, "float", meaning, strict(checked));
}

const positive = (value: number) => (value === 0 ? Number.NaN : value);
const divided = (a: number, b: number) => (b === 0 ? divisionByZero() : a / b);

function logarithm(base: number, value: number): number {
  // These two are exact for the base's powers.
  if (base === 10) return Math.log10(positive(value));
  if (base === 2) return Math.log2(positive(value));
  return divided(Math.log(positive(value)), Math.log(positive(base)));
}

function power(base: number, exponent: number): number {
  if (base === 0 && exponent < 0) divisionByZero();
  // JavaScript gives NaN for these.
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

export const MATH: Definition[] = [
  ofFloats("sqrt", "The square root", Math.sqrt),
  ofFloats("power, pow", "The first to the power of the second", power),
  ofFloats("exp", "e to this power", Math.exp),
  ofFloats("ln", "The natural logarithm", (value) => Math.log(positive(value))),
  ofFloats("log10", "The logarithm to base 10", (value) => logarithm(10, value)),
  ofFloats("log", "The logarithm of the second, with the first as its base", logarithm),
  ofFloats("pi", "π", () => Math.PI),
  ofFloats("radians", "Degrees as radians", (degrees) => degrees * (Math.PI / 180)),
  ofFloats("degrees", "Radians as degrees", (radians) => radians / (Math.PI / 180)),
  ofFloats("sin", "The sine", Math.sin),
  ofFloats("cos", "The cosine", Math.cos),
  ofFloats("tan", "The tangent", Math.tan),
  ofFloats("cot", "The cotangent", (angle) => divided(1, Math.tan(angle))),
  ofFloats("asin", "The arc sine", Math.asin),
  ofFloats("acos", "The arc cosine", Math.acos),
  ofFloats("atan", "The arc tangent", Math.atan),
  ofFloats("atan2", "The arc tangent of the first over the second", Math.atan2),
  ofFloats("sinh", "The hyperbolic sine", Math.sinh),
  ofFloats("cosh", "The hyperbolic cosine", Math.cosh),
  ofFloats("tanh", "The hyperbolic tangent", Math.tanh),
  define("rand, random", [], "float", "A random number, from 0 to below 1", () => () => Math.random(), {
    isVolatile: true,
  }),
];
