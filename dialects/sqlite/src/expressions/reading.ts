// What SQLite's expressions mean, as people write them.

import type { Reading, Template } from "@tableferry/expression";
import { isBuiltInCollation, syntax } from "../syntax.js";

const ONLY_ASCII = "the source changes the case of ASCII letters only";
const foldingAscii = (template: string): Template => ({ template, caveat: ONLY_ASCII });

/** A `GLOB` pattern as a regular expression, which no collation may fold. */
const glob: Template = ({ constants: [, pattern], text }) => {
  const parts = pattern?.match(/\[\^?[^\]]+\]|./gsu);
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
    "==": "$1 = $2",
    is: "NOT $1 IS DISTINCT FROM $2",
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
  collation({ collation }) {
    if (collation === "NOCASE") return { ignoresCase: true, caveat: ONLY_ASCII };
    if (collation === "RTRIM") return { ignoresTrailingSpaces: true };
    const isUnknown = collation !== undefined && !isBuiltInCollation(collation);
    return isUnknown
      ? { hasOwnOrder: true, caveat: `the source's collation ${collation} is its application's own` }
      : {};
  },
  booleansAreIntegers: true,
};
