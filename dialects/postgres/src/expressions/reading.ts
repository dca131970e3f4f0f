// What PostgreSQL's expressions mean, as people write them and as its catalog prints them.

import type { Reading, Template } from "@tableferry/expression";
import { syntax } from "../syntax.js";

const BY_LOCALE = "in the C locale, the source changes the case of ASCII letters only";
const byLocale = (template: string): Template => ({ template, caveat: BY_LOCALE });

const plus: Template = ({ types }) =>
  types === "date integer" ? "CAST(add_seconds($1, $2 * 86400) AS date)" : "$1 + $2";

const minus: Template = ({ types }) => {
  if (types === "date date") return "days_between($2, $1)";
  return types === "date integer" ? "CAST(add_seconds($1, $2 * -86400) AS date)" : "$1 - $2";
};

/** With JSON or bytes, `||` is another operator. */
const joined: Template = ({ args }) =>
  args.some(({ type }) => type === "text") ? "CAST($1 AS text) || CAST($2 AS text)" : undefined;

const ignoringCase =
  (prefix = ""): Template =>
  ({ constants: [, pattern], text }) =>
    pattern === undefined ? undefined : `${prefix} regexp_like($1, ${text(`(?i)${pattern}`)})`;

/** An integer becomes a float here. */
const rounding =
  (name: string): Template =>
  ({ types }) =>
    types === "integer" ? "CAST($1 AS double)" : `${name}($1)`;

const counting =
  (test: string): Template =>
  ({ args }) =>
    args.map((_, at) => `CAST($${at + 1} ${test} AS integer)`).join(" + ") || undefined;

const memberText: Template = ({ args, constants: [, key], text }) => {
  if (key === undefined) return undefined;
  const path = args[1]?.type === "integer" ? `$[${key}]` : `$.${key}`;
  if (!/^\$(?:\.\w+|\[\d+\])$/.test(path)) return undefined;
  const caveat = "the source gives the text of any JSON value, and the translation only of a string";
  return { template: `json_value($1, ${text(path)})`, caveat };
};

/** `extract` gives a decimal, which divides in another way than an integer. */
const fields = ["year", "month", "day", "hour", "minute"].map((name) => [
  `extract ${name}`,
  `CAST(${name}(CAST($1 AS timestamp)) AS decimal)`,
]);

const inUtc: Template = ({ args, constants: [zone] }) =>
  zone?.toUpperCase() === "UTC" && args[1]?.kind === "call" && args[1].name === "current_timestamp"
    ? "utc_timestamp()"
    : undefined;

export const reading: Reading = {
  syntax,
  operators: {
    ilike: "comparison",
    ...Object.fromEntries("|| ~~ !~~ ~~* !~~* ~ !~ ~* !~* ->>".split(" ").map((name) => [name, "other" as const])),
  },
  functions: {
    "+": plus,
    "-": minus,
    "/": "$1 / $2",
    "%": "$1 % $2",
    "mod/2": "$1 % $2",
    "floor/1": rounding("floor"),
    "ceil/1": rounding("ceil"),
    "ceiling/1": rounding("ceil"),
    round: ({ args }) => (args[0]?.type === "decimal" ? "round($*)" : undefined),
    // The result has the type in which the two are compared.
    "nullif/2": ({ args }) => (args[1]?.type === "float" ? "nullif(CAST($1 AS double), $2)" : "nullif($1, $2)"),
    greatest: "greatest($*)",
    least: "least($*)",
    num_nonnulls: counting("IS NOT NULL"),
    num_nulls: counting("IS NULL"),

    "||": joined,
    concat: "concat($*)",
    "length/1": ({ types }) => (types === "bytes" ? "octet_length($1)" : "length($1)"),
    "char_length/1": "length($1)",
    "character_length/1": "length($1)",
    "octet_length/1": "octet_length($1)",
    "lower/1": byLocale("lower($1)"),
    "upper/1": byLocale("upper($1)"),
    "btrim/1": "trim($1)",
    "left/2": "left($1, $2)",
    "right/2": "right($1, $2)",
    // With text in place of a position, `substring` takes a regular expression.
    substring: ({ args }) => (args[1]?.type === "integer" ? "substring($*)" : undefined),
    substr: "substring($*)",
    "position/2": "position($1, $2)",
    "strpos/2": "position($2, $1)",
    "md5/1": "md5($1)",

    like: "like($*)",
    "~~": "$1 LIKE $2",
    "!~~": "$1 NOT LIKE $2",
    "ilike/2": byLocale("lower($1) LIKE lower($2)"),
    "~~*": byLocale("lower($1) LIKE lower($2)"),
    "!~~*": byLocale("lower($1) NOT LIKE lower($2)"),
    "~": "regexp_like($1, $2)",
    "!~": "NOT regexp_like($1, $2)",
    "~*": ignoringCase(),
    "!~*": ignoringCase("NOT"),

    "now/0": "current_timestamp",
    "transaction_timestamp/0": "current_timestamp",
    current_timestamp: "current_timestamp",
    localtimestamp: "localtimestamp",
    current_date: "current_date",
    "timezone/2": inUtc,
    "date/1": "CAST($1 AS date)",
    ...Object.fromEntries(fields),

    "gen_random_uuid/0": "uuid()",
    "uuid_generate_v4/0": "uuid()",
    "json_typeof/1": "json_typeof($1)",
    "jsonb_typeof/1": "json_typeof($1)",
    "json_build_object/0": "CAST('{}' AS json)",
    "jsonb_build_object/0": "CAST('{}' AS json)",
    "json_build_array/0": "CAST('[]' AS json)",
    "jsonb_build_array/0": "CAST('[]' AS json)",
    "->>": memberText,
  },
  types: {
    boolean: "boolean",
    smallint: "integer",
    int: "integer",
    integer: "integer",
    bigint: "integer",
    numeric: "decimal",
    "double precision": "float",
    text: "text",
    varchar: "text",
    "character varying": "text",
    bpchar: "text",
    bytea: "bytes",
    date: "date",
    time: "time",
    "time without time zone": "time",
    timestamp: "timestamp",
    "timestamp without time zone": "timestamp",
    timestamptz: "instant",
    "timestamp with time zone": "instant",
    interval: "interval",
    uuid: "uuid",
    json: "json",
    jsonb: "json",
  },
  unquote(token) {
    // Of the escapes in an `E` string, only those that `quote_literal` writes.
    if (!/^e'/i.test(token) || /\\/.test(token.replace(/\\[\\']/g, ""))) return undefined;
    return token.slice(2, -1).replace(/''|\\(.)/g, (_, character = "'") => character);
  },
  collation({ type, nativeType, collation }) {
    const isByCodePoint = /^"?(?:C|POSIX|ucs_basic)"?$/.test(collation ?? "");
    const isPadded = type.kind === "text" && type.fixed;
    const isCustom = collation !== undefined && !isByCodePoint;
    return {
      ignoresCase: /\bcitext$/.test(nativeType),
      ignoresTrailingSpaces: isPadded,
      isPadded,
      hasOwnOrder: !isByCodePoint || type.kind === "enum",
      caveat: isCustom ? `the source's collation ${collation} may treat different strings as equal` : undefined,
    };
  },
  // Only a value that is still `citext` or `char` compares as one.
  resultCollation: (collation, operation) =>
    operation === "case" || operation === "coalesce"
      ? collation
      : { hasOwnOrder: collation.hasOwnOrder, caveat: collation.caveat },
  defaultCollation: { hasOwnOrder: true },
  seesPadding: "like ilike ~~ !~~ ~~* !~~* ~ !~ ~* !~* concat octet_length".split(" "),
  numbers: { exponent: "decimal" },
  hasTimeZone: true,
};
