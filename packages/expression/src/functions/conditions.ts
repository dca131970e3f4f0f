// Three-valued logic, comparisons, and the functions that choose among their arguments.

import { ABSENT } from "../evaluate/cells.js";
import { applied, type Run, type Term } from "../evaluate/term.js";
import { ALL_TYPES } from "../operations.js";
import { EvaluationFailure } from "../values/failure.js";
import { codecOf, PRIMITIVE_TYPES, type Value } from "../values/value.js";
import { argument, type Compile, type Definition, define, strict } from "./definition.js";

const ANY = { over: ALL_TYPES };
const COMPARABLE = { over: ALL_TYPES.filter((type) => type !== "json" && type !== "other") };

const runsOf = (args: readonly Term[]) => args.map(({ run }) => run);
const comparerOf = (args: readonly Term[]) => codecOf(argument(args, 0).type).compare;
const allNullable = (args: readonly Term[]) => args.every(({ nullable }) => nullable);

/** `AND` or `OR`, which stop at the first value that decides them. */
const decidedBy =
  (deciding: boolean): Compile =>
  (args) => {
    const runs = runsOf(args);
    return (cursor) => {
      let result: boolean | null = !deciding;
      for (const run of runs) {
        const value = run(cursor);
        if (value === deciding) return deciding;
        if (value === null) result = null;
      }
      return result;
    };
  };

const isNull: Compile = (args) => {
  const { isNull: test, run } = argument(args, 0);
  return test ?? ((cursor) => run(cursor) === null);
};

const is =
  (value: boolean): Compile =>
  (args) => {
    const { run } = argument(args, 0);
    return (cursor) => run(cursor) === value;
  };

function comparison(name: string, meaning: string, holds: (order: number) => boolean): Definition {
  const compile: Compile = (args) => {
    const compare = comparerOf(args);
    return applied((a: Value, b: Value) => holds(compare(a, b)), args);
  };
  return define(name, ["T", "T"], "boolean", meaning, compile, COMPARABLE);
}

const isDistinct: Compile = (args) => {
  const compare = comparerOf(args);
  const [first, second] = runsOf(args) as [Run, Run];
  return (cursor) => {
    const a = first(cursor);
    const b = second(cursor);
    return a === null || b === null ? a !== b : compare(a, b) !== 0;
  };
};

const between: Compile = (args) => {
  const compare = comparerOf(args);
  const [subject, lowest, highest] = runsOf(args) as [Run, Run, Run];
  return (cursor) => {
    const value = subject(cursor);
    if (value === null) return null;
    const low = lowest(cursor);
    if (low !== null && compare(value, low) < 0) return false;
    const high = highest(cursor);
    if (high !== null && compare(value, high) > 0) return false;
    return low === null || high === null ? null : true;
  };
};

const isIn: Compile = (args) => {
  const compare = comparerOf(args);
  const { type, run: subject } = argument(args, 0);
  const items = args.slice(1);
  const isKey = ({ constant }: Term) => PRIMITIVE_TYPES.includes(type) && constant !== undefined && constant !== null;
  const keys = new Set(items.filter(isKey).map(({ constant }) => constant));
  const others = runsOf(items.filter((item) => !isKey(item)));
  return (cursor) => {
    const value = subject(cursor);
    if (value === null) return null;
    if (keys.has(value)) return true;
    let result: boolean | null = false;
    for (const run of others) {
      const item = run(cursor);
      if (item === null) result = null;
      else if (compare(value, item) === 0) return true;
    }
    return result;
  };
};

const extreme =
  (sign: number): Compile =>
  (args) => {
    const compare = comparerOf(args);
    const runs = runsOf(args);
    return (cursor) => {
      let best: Value | null = null;
      for (const run of runs) {
        const value = run(cursor);
        if (value !== null && (best === null || sign * compare(value, best) > 0)) best = value;
      }
      return best;
    };
  };

const coalesce: Compile = (args) => {
  const runs = runsOf(args);
  return (cursor) => {
    for (const run of runs) {
      const value = run(cursor);
      if (value !== null) return value;
    }
    return null;
  };
};

const nullIf: Compile = (args) => {
  const compare = comparerOf(args);
  const [first, second] = runsOf(args) as [Run, Run];
  return (cursor) => {
    const value = first(cursor);
    const other = value === null ? null : second(cursor);
    return other !== null && compare(value as Value, other) === 0 ? null : value;
  };
};

/** The arguments are a condition and a value for each branch, and last the value for all other rows. */
const branches: Compile = (args) => {
  const runs = runsOf(args);
  const last = runs.length - 1;
  return (cursor) => {
    let at = 0;
    while (at < last && (runs[at] as Run)(cursor) !== true) at += 2;
    return (runs[Math.min(at + 1, last)] as Run)(cursor);
  };
};
const BRANCHES = {
  ...ANY,
  nullable: (args: Term[]) => args.some((arg, at) => arg.nullable && (at % 2 === 1 || at === args.length - 1)),
};

const orNull: Compile = (args) => {
  const { run } = argument(args, 0);
  return (cursor) => {
    try {
      return run(cursor);
    } catch (error) {
      if (error instanceof EvaluationFailure && error !== ABSENT) return null;
      throw error;
    }
  };
};

const NEVER_NULL = { nullable: false };
const EXTREME = { ...COMPARABLE, nullable: allNullable };

export const CONDITIONS: Definition[] = [
  define(
    "and",
    ["boolean", "boolean..."],
    "boolean",
    "False if any is false, and otherwise NULL if any is",
    decidedBy(false),
  ),
  define(
    "or",
    ["boolean", "boolean..."],
    "boolean",
    "True if any is true, and otherwise NULL if any is",
    decidedBy(true),
  ),
  define(
    "not",
    ["boolean"],
    "boolean",
    "The opposite",
    strict((value: boolean) => !value),
  ),
  define("is null", ["T"], "boolean", "Whether it is NULL", isNull, { ...ANY, ...NEVER_NULL }),
  define("is true", ["boolean"], "boolean", "Whether it is true. Never NULL", is(true), NEVER_NULL),
  define("is false", ["boolean"], "boolean", "Whether it is false. Never NULL", is(false), NEVER_NULL),
  comparison("=", "Equal", (order) => order === 0),
  comparison("<>", "Not equal. Also written `!=`", (order) => order !== 0),
  comparison("<", "Less", (order) => order < 0),
  comparison("<=", "Less or equal", (order) => order <= 0),
  comparison(">", "Greater", (order) => order > 0),
  comparison(">=", "Greater or equal", (order) => order >= 0),
  define("is distinct from", ["T", "T"], "boolean", "Not equal, with NULL as a value", isDistinct, {
    ...COMPARABLE,
    ...NEVER_NULL,
  }),
  define("between", ["T", "T", "T"], "boolean", "Within both ends", between, COMPARABLE),
  define("in", ["T", "T..."], "boolean", "Equal to any of the others", isIn, COMPARABLE),
  define("case", ["boolean", "T", "T..."], "T", "The value of the first true condition", branches, BRANCHES),
  define(
    "if",
    ["boolean", "T", "T"],
    "T",
    "The second if the first is true, and otherwise the third",
    branches,
    BRANCHES,
  ),
  define("coalesce, ifnull", ["T..."], "T", "The first that isn't NULL", coalesce, { ...ANY, nullable: allNullable }),
  define("nullif", ["T", "T"], "T", "NULL if they are equal, and otherwise the first", nullIf, {
    ...COMPARABLE,
    nullable: true,
  }),
  define("greatest", ["T..."], "T", "The greatest that isn't NULL", extreme(1), EXTREME),
  define("least", ["T..."], "T", "The least that isn't NULL", extreme(-1), EXTREME),
  define("try", ["T"], "T", "Its argument, or NULL where that would be a bad value", orNull, {
    ...ANY,
    nullable: true,
  }),
];
