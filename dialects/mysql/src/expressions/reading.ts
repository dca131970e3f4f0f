// What the expressions of MySQL and MariaDB mean, as `SHOW CREATE TABLE` prints them.

import type { Reading, Template } from "@tableferry/expression";
import { syntax, unquoteString } from "../syntax.js";

const concat: Template = ({ args }) => args.map((_, at) => `CAST($${at + 1} AS text)`).join(" || ") || undefined;

/** Here `.` doesn't match a line break, and `$` also matches before a last one. */
const LINE_BREAKS = new Map([
  [".", "[^\\n]"],
  ["$", "\\n?$"],
]);
const regexp: Template = ({ regexParts, text }) => {
  const pattern = regexParts().map((part) => LINE_BREAKS.get(part) ?? part);
  return `regexp_like($1, ${text(pattern.join(""))})`;
};

const OF_CONNECTION = { hasOwnOrder: true, caveat: "the source compares this text by its connection's collation" };

/** A date stays a date if only days, months or years are added. */
const shifting =
  (operator: string): Template =>
  ({ types, constants }) =>
    types === "date interval" && !constants[1]?.includes(":") ? `CAST($1 ${operator} $2 AS date)` : `$1 ${operator} $2`;

/** In MariaDB, a rounded float goes on to divide as an integer does. */
const rounding =
  (name: string): Template =>
  ({ types }) =>
    types === "float" ? undefined : `${name}($1)`;

const field = (name: string) => `${name}(CAST($1 AS timestamp))`;

export const reading: Reading = {
  syntax,
  operators: { "<=>": "comparison", regexp: "comparison", rlike: "comparison", div: "product", mod: "product" },
  functions: {
    "!": "NOT $1",
    "<=>": "NOT $1 IS DISTINCT FROM $2",
    "if/3": "CASE WHEN $1 THEN $2 ELSE $3 END",
    "ifnull/2": "coalesce($1, $2)",
    // MySQL rounds a time's fraction away here.
    "nullif/2": ({ types }) => (/time|instant/.test(types) ? undefined : "nullif($1, $2)"),
    "isnull/1": "$1 IS NULL",
    greatest: "greatest_or_null($*)",
    least: "least_or_null($*)",

    "+": shifting("+"),
    "-": shifting("-"),
    "/": ({ args }) => `${args[0]?.type === "float" ? "$1" : "CAST($1 AS decimal)"} / null_if_zero($2)`,
    div: ({ types }) => (types === "integer integer" ? "$1 / null_if_zero($2)" : undefined),
    "%": "$1 % null_if_zero($2)",
    "mod/2": "$1 % null_if_zero($2)",
    "floor/1": rounding("floor"),
    "ceil/1": rounding("ceil"),
    "ceiling/1": rounding("ceil"),
    round: ({ args }) => (args[0]?.type === "decimal" ? "round($*)" : undefined),

    concat,
    "length/1": "octet_length($1)",
    "octet_length/1": "octet_length($1)",
    "char_length/1": "length($1)",
    "character_length/1": "length($1)",
    "lower/1": "lower($1)",
    "lcase/1": "lower($1)",
    "upper/1": "upper($1)",
    "ucase/1": "upper($1)",
    "left/2": "left($1, $2)",
    "right/2": "right($1, $2)",
    substr: "substring($*)",
    substring: "substring($*)",
    "locate/2": "position($1, $2)",
    "instr/2": "position($2, $1)",
    "md5/1": "md5($1)",
    like: "like($*)",
    regexp,
    rlike: regexp,
    "regexp_like/2": regexp,

    now: "localtimestamp",
    current_timestamp: "localtimestamp",
    localtimestamp: "localtimestamp",
    utc_timestamp: "utc_timestamp()",
    "curdate/0": "current_date",
    current_date: "current_date",
    "date/1": "CAST($1 AS date)",
    "year/1": field("year"),
    "month/1": field("month"),
    "day/1": field("day"),
    "dayofmonth/1": field("day"),
    "hour/1": field("hour"),
    "minute/1": field("minute"),
    "to_days/1": "days_between(DATE '0001-01-01', CAST($1 AS date)) + 366",
    "datediff/2": "days_between(CAST($2 AS date), CAST($1 AS date))",

    "uuid/0": "CAST(uuid() AS text)",
    "json_object/0": "CAST('{}' AS json)",
    "json_array/0": "CAST('[]' AS json)",
    "json_valid/1": ({ types }) => (types === "json" ? "CASE WHEN $1 IS NOT NULL THEN TRUE END" : "json_valid($1)"),
  },
  types: {
    signed: "integer",
    "signed integer": "integer",
    double: "float",
    char: "text",
    date: "date",
    timestamp: "timestamp",
    time: "time",
    interval: "interval",
    json: "json",
  },
  unquote: (token) =>
    token.startsWith("'") ? unquoteString(token.slice(1, -1).replace(/\\\\|\\[%_]/g, keepWildcardEscape)) : undefined,
  collation({ type, collation = "" }) {
    const ignoresCase = collation.endsWith("_ci");
    const ignoresAccents = ignoresCase && !collation.includes("_as_") && !collation.startsWith("ascii");
    const isByCodePoint = /^(?:utf8\w*|ascii\w*)_bin$/.test(collation);
    return {
      ignoresCase,
      ignoresTrailingSpaces: !/_0900_|_nopad_/.test(collation),
      hasOtherBytes: !/^(?:utf8|ascii)/.test(collation),
      hasOwnOrder: !isByCodePoint || type.kind === "enum",
      caveat: ignoresAccents ? `the source's collation ${collation} also ignores accents` : undefined,
    };
  },
  resultCollation: (collation, operation) => (operation === "cast" ? OF_CONNECTION : collation),
  defaultCollation: OF_CONNECTION,
  numbers: { exponent: "float", hexadecimal: "bytes" },
  booleansAreIntegers: true,
  hasTimeZone: true,
};

/** In a string, `\%` and `\_` keep their backslash. */
const keepWildcardEscape = (sequence: string) => (sequence === "\\\\" ? sequence : `\\${sequence}`);
