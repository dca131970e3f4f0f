// Our own language: its syntax, and the functions that stand for other operations.

import type { Reading, Template, TemplateCall } from "../dialect.js";
import { monthsAndSeconds } from "./literal-values.js";

const EMPTY_SEARCH = "databases differ on replacing an empty string with NULL";
/** A text's length that no value exceeds. */
const TO_THE_END = 2 ** 30;

function addOrSubtract(operator: "+" | "-"): Template {
  return ({ args, constants }) => {
    const [first, second] = args.map(({ type }) => type);
    const isMoment = first === "date" || first === "timestamp" || first === "instant";
    if (!isMoment || second !== "interval" || constants[1] === undefined) return `$1 ${operator} $2`;
    const { months, seconds } = monthsAndSeconds(constants[1]);
    const sign = operator === "+" ? 1 : -1;
    const start = months === 0 ? "$1" : `add_months($1, ${sign * months})`;
    return seconds === 0 && months !== 0 ? start : `add_seconds(${start}, ${sign * seconds})`;
  };
}

function concat({ args }: TemplateCall): string {
  return args.map((_, at) => `coalesce(CAST($${at + 1} AS text), '')`).join(" || ") || "''";
}

const nullIfAnyIs =
  (name: string): Template =>
  ({ args }) => {
    const anyIsNull = args.map((_, at) => `$${at + 1} IS NULL`).join(" OR ");
    return args.length > 1 ? `CASE WHEN ${anyIsNull} THEN NULL ELSE ${name}($*) END` : undefined;
  };

/** What these mean is the same in every database. */
export const SHARED_FUNCTIONS: Readonly<Record<string, Template>> = {
  "+": addOrSubtract("+"),
  "-": addOrSubtract("-"),
  "is true": "coalesce(CAST($1 AS boolean), FALSE)",
  "is false": "coalesce(NOT CAST($1 AS boolean), FALSE)",
  "nullif/2": "CASE WHEN $1 = $2 THEN NULL ELSE $1 END",
  "replace/3": ({ constants: [, sought, replacement] }) =>
    sought || replacement !== undefined ? "replace($*)" : { template: "replace($*)", caveat: EMPTY_SEARCH },
  "extract year": "year($1)",
  "extract month": "month($1)",
  "extract day": "day($1)",
  "extract hour": "hour($1)",
  "extract minute": "minute($1)",
};

/** The operations that every database has under the same name, and with the same meaning. */
export const SHARED_OPERATIONS = [
  ...["and", "or", "not", "is null", "is distinct from", "case", "coalesce", "in", "between"],
  ...["=", "<>", "<", "<=", ">", ">=", "*", "negate", "abs", "trim", "ltrim", "rtrim"],
];

export const OWN_READING: Reading = {
  syntax: { quotes: ['"', "`"], levels: [] },
  operators: { "||": "other" },
  functions: {
    concat,
    // These three are for dialects' templates.
    greatest_or_null: nullIfAnyIs("greatest"),
    least_or_null: nullIfAnyIs("least"),
    "null_if_zero/1": ({ constants: [value] }) => (Number(value ?? 0) === 0 ? "nullif($1, 0)" : "$1"),
    "ceiling/1": "ceil($1)",
    "char_length/1": "length($1)",
    "ifnull/2": "coalesce($1, $2)",
    "left/2": "substring($1, 1, $2)",
    "mod/2": "$1 % $2",
    "now/0": "current_timestamp",
    "round/1": "round($1, 0)",
    "substring/2": `substring($1, $2, ${TO_THE_END})`,
  },
  types: {
    boolean: "boolean",
    int: "integer",
    integer: "integer",
    bigint: "integer",
    decimal: "decimal",
    numeric: "decimal",
    double: "float",
    "double precision": "float",
    text: "text",
    varchar: "text",
    string: "text",
    bytes: "bytes",
    date: "date",
    time: "time",
    timestamp: "timestamp",
    timestamptz: "instant",
    "timestamp with time zone": "instant",
    interval: "interval",
    uuid: "uuid",
    json: "json",
  },
  numbers: { exponent: "float" },
  collation: () => ({}),
  resultCollation: () => undefined,
};
