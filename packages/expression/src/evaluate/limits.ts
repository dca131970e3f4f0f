// What is known of the limits of a term's values, so that a target can make a column for them.

import { isDeepStrictEqual } from "node:util";
import { decimalDigits, type LogicalType, textCapacity } from "@tableferry/sdk";
import { invalid } from "../errors.js";
import { type ValueType, valueTypeOf } from "../tree.js";
import { lengthOf } from "../values/code-points.js";
import { abs, type Integer } from "../values/integer.js";
import type { Term } from "./term.js";

export const MAX_PRECISION = 1000;
export const MICROSECONDS = 6;
export const INT: LogicalType = { kind: "integer", bits: 32, signed: true };

/** The limits of a type's values where nothing more is known. */
export function widest(type: ValueType, precision = MICROSECONDS): LogicalType {
  switch (type) {
    case "integer":
      return { kind: type, bits: 64, signed: true };
    case "float":
      return { kind: type, bits: 64 };
    case "date":
      return { kind: type, precision: 0 };
    case "time":
    case "timestamp":
    case "instant":
    case "interval":
      return { kind: type, precision };
    default:
      return { kind: type };
  }
}

/** A column's type, without what only says how its database stores values. */
export function limitsOf(type: LogicalType): LogicalType {
  const valueType = valueTypeOf(type);
  switch (type.kind) {
    case "integer":
      return valueType === "integer"
        ? { kind: "integer", bits: type.bits, signed: type.signed }
        : decimalOf(digitsIn(type));
    case "decimal":
      return decimalOf(digitsIn(type));
    case "float":
      return { kind: "float", bits: type.bits };
    case "text":
      return textOf(type.length === undefined ? Infinity : textCapacity(type).characters);
    case "enum":
      return textOf(type.values.reduce((most, label) => Math.max(most, lengthOf(label)), 0));
    default:
      return valueType === "other" ? type : widest(valueType, "precision" in type ? type.precision : undefined);
  }
}

/** The digits on each side of the point. They are infinite where there is no limit. */
export interface Digits {
  whole: number;
  fraction: number;
}

function digitsIn(type: LogicalType): Digits {
  const digits = type.kind === "integer" || type.kind === "decimal" ? decimalDigits(type) : undefined;
  return digits ?? { whole: Infinity, fraction: Infinity };
}

export function digitsOf({ type, limits, constant }: Term): Digits {
  if (type !== "integer" || constant === undefined) return digitsIn(limits);
  return { whole: String(abs((constant ?? 0) as Integer)).length, fraction: 0 };
}

export function decimalOf({ whole, fraction }: Digits): LogicalType {
  const precision = Math.max(1, whole + fraction);
  return precision <= MAX_PRECISION ? { kind: "decimal", precision, scale: fraction } : { kind: "decimal" };
}

/** The most code points that a text has. */
export function longest({ limits, constant }: Term): number {
  if (constant === null) return 0;
  return (limits.kind === "text" ? limits.length : undefined) ?? Infinity;
}

export function textOf(length: number): LogicalType {
  return length < 2 ** 20 ? { kind: "text", length: Math.max(1, length) } : { kind: "text" };
}

export const largest = (numbers: readonly number[]) => numbers.reduce((a, b) => Math.max(a, b), 0);

/** The most digits of a second that any of them has. */
export function precisionOf(terms: readonly Term[]): number {
  return largest(
    terms.map(({ limits }) => (limits.kind !== "decimal" && "precision" in limits ? limits.precision : 0)),
  );
}

/** Limits that hold the values of all these terms, which have one type. */
export function commonLimits(all: readonly Term[]): LogicalType {
  const terms = all.filter(({ constant }) => constant !== null);
  const { type, limits } = (terms[0] ?? all[0]) as Term;
  if (terms.every((term) => isDeepStrictEqual(term.limits, limits))) return limits;
  switch (type) {
    case "integer": {
      const fitsInt = ({ limits: each }: Term) => each.kind === "integer" && each.bits <= (each.signed ? 32 : 31);
      return terms.every(fitsInt) ? INT : widest(type);
    }
    case "decimal": {
      const digits = terms.map(digitsOf);
      const most = (side: keyof Digits) => largest(digits.map((each) => each[side]));
      return decimalOf({ whole: most("whole"), fraction: most("fraction") });
    }
    case "text":
      return textOf(largest(terms.map(longest)));
    case "other":
      throw invalid("the values have different types", undefined, "Cast them to text.");
    default:
      return widest(type, precisionOf(terms));
  }
}
