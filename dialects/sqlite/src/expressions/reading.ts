// What SQLite's expressions mean, as people write them.

import type { Expression, Reading, Template, TemplateCall, ValueType } from "@tableferry/expression";
import { isBuiltInCollation, syntax } from "../syntax.js";
import { affinity } from "../types.js";

const ONLY_ASCII = "the source changes the case of ASCII letters only";
const foldingAscii = (template: string): Template => ({ template, caveat: ONLY_ASCII });

const isTextColumn = ({ kind, type }: Expression) => kind === "column" && type === "text";
const CLOCK = /\d\d:\d\d:\d\d(?:\.\d*[1-9])?/.source;
/** The strings that SQLite compares with a column of each type as we would. */
const STORED_FORMS: Partial<Record<ValueType, RegExp>> = {
  integer: /^-?\d+$/,
  boolean: /^[01]$/,
  decimal: /^-?[\d.]+$/,
  float: /^-?[\d.]+$/,
  date: /^[\d-]{10}$/,
  time: new RegExp(`^${CLOCK}$`),
  timestamp: new RegExp(`^[\\d-]{10} ${CLOCK}$`),
  uuid: /^[\da-f-]{36}$/,
};

/** Times are compared as text, and only a column turns a string into a number. */
const comparing =
  (template: string) =>
  ({ args, constants }: TemplateCall) => {
    const calendars = new Set(args.map(({ type }) => type).filter((type) => /^(?:date|timestamp|instant)$/.test(type)));
    const strings = constants.filter((value, at) => value !== undefined && args[at]?.type === "text") as string[];
    const others = args.filter(({ type }) => type !== "text" && type !== "other");
    const takes = ({ kind, type }: Expression, text: string) => kind === "column" && STORED_FORMS[type]?.test(text);
    const isExact = calendars.size <= 1 && strings.every((text) => others.every((other) => takes(other, text)));
    return isExact ? template : undefined;
  };

const computing =
  (operator: string): Template =>
  ({ types }) => ({
    template: `$1 ${operator} $2`,
    caveat: types.includes("decimal") ? "the source computes decimals as floats" : undefined,
  });

/** A `GLOB` pattern as a regular expression, which no collation may fold. */
const glob: Template = ({ constants: [, pattern], text }) => {
  const parts = pattern?.match(/\[\^?[^[\]]+\]|./gsu);
  const regex = parts?.map((part) => {
    if (part === "*" || part === "?") return part === "*" ? ".*" : ".";
    return part.startsWith("[") ? part.replaceAll("\\", "\\\\") : part.replace(/[\\^$.|+(){}\]]/, "\\$&");
  });
  return regex && `regexp_like($1 || '', ${text(`^${regex.join("")}$`)})`;
};

const ofNow =
  (template: string): Template =>
  ({ constants: [value] }) =>
    value?.toLowerCase() === "now" ? template : undefined;

const TODAY = "CAST(utc_timestamp() AS date)";

export const reading: Reading = {
  syntax,
  operators: { "==": "comparison", glob: "comparison", "||": "tightest" },
  functions: {
    ...Object.fromEntries(["=", "<>", "<", "<=", ">", ">="].map((name) => [name, comparing(`$1 ${name} $2`)])),
    "==": comparing("$1 = $2"),
    is: comparing("NOT $1 IS DISTINCT FROM $2"),
    "is distinct from": comparing("$1 IS DISTINCT FROM $2"),
    between: comparing("$1 BETWEEN $2 AND $3"),
    "nullif/2": comparing("nullif($1, $2)"),
    // Only the left side's collation counts, so the items must have none.
    in: (call) => (call.args.slice(1).some(isTextColumn) ? undefined : comparing("$1 IN ($2*)")(call)),
    ...Object.fromEntries(["+", "-", "*"].map((name) => [name, computing(name)])),
    "ifnull/2": "coalesce($1, $2)",
    "iif/3": "CASE WHEN $1 THEN $2 ELSE $3 END",
    max: "greatest_or_null($*)",
    min: "least_or_null($*)",
    // A decimal is stored as an integer or as a float, and divides as whichever it is.
    "/": ({ types }) => (types === "integer integer" || types.includes("float") ? "$1 / null_if_zero($2)" : undefined),
    "%": ({ types }) => (types === "integer integer" ? "$1 % null_if_zero($2)" : undefined),

    "||": "CAST($1 AS text) || CAST($2 AS text)",
    "length/1": ({ types }) => (types === "bytes" ? "octet_length($1)" : "length(CAST($1 AS text))"),
    "octet_length/1": "octet_length($1)",
    "lower/1": foldingAscii("lower($1)"),
    "upper/1": foldingAscii("upper($1)"),
    substr: "substring($*)",
    substring: "substring($*)",
    "instr/2": "position($2 || '', $1 || '')",
    "like/2": foldingAscii("lower($1) LIKE lower($2) ESCAPE ''"),
    "like/3": foldingAscii("lower($1) LIKE lower($2) ESCAPE lower($3)"),
    glob,

    current_timestamp: "utc_timestamp()",
    current_date: TODAY,
    "datetime/1": ofNow("utc_timestamp()"),
    "date/1": ofNow(TODAY),

    "json_object/0": "CAST('{}' AS json)",
    "json_array/0": "CAST('[]' AS json)",
    "json_valid/1": ({ types }) => (types === "json" ? undefined : "json_valid($1)"),
  },
  // A cast to a number takes any prefix that looks like one, and cuts fractions off.
  types: { text: "text" },
  whyUnreadable: ({ name, type, nativeType }) =>
    type.kind === "decimal" && affinity(nativeType) === "text" ? `the source compares ${name} as text` : undefined,
  collation({ collation }) {
    if (collation === "NOCASE") return { ignoresCase: true, caveat: ONLY_ASCII };
    if (collation === "RTRIM") return { ignoresTrailingSpaces: true };
    const isUnknown = collation !== undefined && !isBuiltInCollation(collation);
    return isUnknown
      ? { hasOwnOrder: true, caveat: `the source's collation ${collation} is its application's own` }
      : {};
  },
  resultCollation: (collation, operation) => (operation === "cast" ? collation : undefined),
  numbers: { exponent: "float" },
  booleansAreIntegers: true,
};
