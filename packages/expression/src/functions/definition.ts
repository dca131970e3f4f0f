// How the evaluator's operators and functions are declared.

import type { LogicalType } from "@tableferry/sdk";
import { ExpressionError, invalid } from "../errors.js";
import { applied, type Compute, type Run, type Term } from "../evaluate/term.js";
import type { ValueType } from "../tree.js";
import { fail } from "../values/failure.js";

/** `T` is one type from the definition's `over`, the same wherever it stands. `any` is cast to text. */
export type Slot = ValueType | "T" | "any";
/** One with `?` may be left out, and one with `...` may be repeated. */
export type Parameter = Slot | `${Slot}?` | `${Slot}...`;

/** Its arguments have the types that the definition takes. */
export type Compile = (args: Term[]) => Run;

interface Details {
  over?: readonly ValueType[];
  /** The limits of its result, where more is known than `gives` says. */
  limits?(args: Term[]): LogicalType;
  /** Whether it may give NULL. By default it may if an argument may. */
  nullable?: boolean | ((args: Term[]) => boolean);
  /** It uses the clock or chance. */
  isVolatile?: boolean;
}

/** One way to call an operator or a function. A name may have several. */
export interface Definition extends Details {
  names: string[];
  takes: readonly Parameter[];
  gives: ValueType | "T";
  /** For the manual. */
  meaning: string;
  compile: Compile;
}

/** `names` has commas between them. */
export function define(
  names: string,
  takes: Parameter[],
  gives: Definition["gives"],
  meaning: string,
  compile: Compile,
  details: Details = {},
): Definition {
  return { names: names.split(", "), takes, gives, meaning, compile, ...details };
}

/** A function that gives NULL if any argument is NULL. */
export const strict =
  (compute: Compute): Compile =>
  (args) =>
    applied(compute, args);

/** A strict function with a computation for each type of its first argument. */
export const byType =
  (computes: Partial<Record<ValueType, Compute>>): Compile =>
  (args) =>
    applied(computes[(args[0] as Term).type] as Compute, args);

export const argument = (args: readonly Term[], at: number) => args[at] as Term;

/** The text of an argument that must be the same for every row. */
export function constantText(arg: Term, what: string): string {
  if (typeof arg.constant !== "string") throw invalid(`${what} must be a constant text`);
  return arg.constant;
}

/**
 * Prepares a text such as a pattern. A constant one is prepared now, so that a mistake in it stops the job before it
 * starts. Any other is prepared when it changes, and a mistake is a failure that doesn't quote it.
 */
export function prepared<Result>(arg: Term, what: string, prepare: (text: string) => Result): (text: string) => Result {
  let last = typeof arg.constant === "string" ? { text: arg.constant, result: prepare(arg.constant) } : undefined;
  return (text) => {
    try {
      if (last?.text !== text) last = { text, result: prepare(text) };
      return last.result;
    } catch (error) {
      if (error instanceof ExpressionError) fail(`is given ${what} that isn't valid`);
      throw error;
    }
  };
}
