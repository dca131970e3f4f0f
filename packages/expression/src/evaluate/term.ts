// A part of an expression, compiled to a closure.

import type { LogicalType } from "@tableferry/sdk";
import { type ValueType, valueTypeOf } from "../tree.js";
import { EvaluationFailure } from "../values/failure.js";
import type { Value } from "../values/value.js";

/** The row at hand. */
export class Cursor {
  data: Buffer = Buffer.alloc(0);
  cells: Int32Array = new Int32Array(0);
  /** The index in `cells` of the row's first cell. */
  first = 0;
  /** Counts evaluations, so that a term can tell whether it has a value for this one. */
  turn = 0;
  /** In milliseconds. The clock is read at most once for a row. */
  now: number | undefined;
}

export type Run = (cursor: Cursor) => Value | null;

export interface Term {
  type: ValueType;
  /** What is known of its values' limits. */
  limits: LogicalType;
  nullable: boolean;
  run: Run;
  /** Set if it is the same for every row. */
  constant?: Value | null;
  /** It is written as a literal, so it may be read as another type. */
  isLiteral?: boolean;
  /** For a column: a test that needs no valid value. */
  isNull?: (cursor: Cursor) => boolean;
}

export function termOf(limits: LogicalType, nullable: boolean, run: Run): Term {
  return { type: valueTypeOf(limits), limits, nullable, run };
}

export function constantTerm(limits: LogicalType, constant: Value | null): Term {
  return { ...termOf(limits, constant === null, () => constant), constant };
}

/** Computes the term now if all that it depends on is constant. A failure is left to the rows that come to it. */
export function folded(term: Term, args: readonly Term[]): Term {
  if (args.some((arg) => arg.constant === undefined)) return term;
  try {
    return constantTerm(term.limits, term.run(new Cursor()));
  } catch (error) {
    if (error instanceof EvaluationFailure || error instanceof RangeError) return term;
    throw error;
  }
}

/** The term, evaluated at most once for a row however often it is used. */
export function remembered(term: Term): Term {
  let turn = -1;
  let value: Value | null = null;
  const run: Run = (cursor) => {
    if (turn !== cursor.turn) {
      value = term.run(cursor);
      turn = cursor.turn;
    }
    return value;
  };
  return { ...term, run };
}

/** A function of values that aren't NULL. The types that its caller declares make sure of their forms. */
export type Compute = (...values: never[]) => Value | null;

/** Applies `compute` to the arguments' values, and gives NULL if any of them is. */
export function applied(compute: Compute, args: readonly Term[]): Run {
  const call = compute as (...values: Value[]) => Value | null;
  const runs = args.map(({ run }) => run);
  const [first, second] = runs as [Run, Run];
  if (runs.length === 1) {
    return (cursor) => {
      const a = first(cursor);
      return a === null ? null : call(a);
    };
  }
  if (runs.length === 2) {
    return (cursor) => {
      const a = first(cursor);
      if (a === null) return null;
      const b = second(cursor);
      return b === null ? null : call(a, b);
    };
  }
  return (cursor) => {
    const values: Value[] = [];
    for (const run of runs) {
      const value = run(cursor);
      if (value === null) return null;
      values.push(value);
    }
    return call(...values);
  };
}
