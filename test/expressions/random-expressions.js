// Random, well-typed expressions on the columns of the table in printing.test.js.
import { seeded } from "../support/random.js";

const LEAVES = {
  boolean: ["b", "TRUE", "FALSE"],
  integer: ["i", "big", "0", "2", "-3", "2147483647"],
  decimal: ["d", "2.5", "-0.005"],
  float: ["f", "1e-1", "25e-1"],
  text: ["s", "r", "''", "' '", "'ab'", "'AB'", "'é'", "'it''s \\ $1 ?'"],
  date: ["day", "DATE '2024-01-31'"],
  timestamp: ["at", "TIMESTAMP '2000-02-29 00:00:00'"],
  instant: ["utc", "CAST('2024-02-29 13:00+01' AS timestamptz)"],
};
const TYPES = Object.keys(LEAVES);
const ORDERED = TYPES.filter((type) => type !== "boolean");

const comparisons = (types, operators) =>
  types.flatMap((type) => operators.map((each) => `<${type}> ${each} <${type}>`));
const arithmetic = (type) => [...comparisons([type], ["+", "-", "*"]), `- <${type}>`, `abs(<${type}>)`];
const ofAnyType = (type) => [
  `coalesce(<${type}>, <${type}>)`,
  `nullif(<${type}>, <${type}>)`,
  `CASE WHEN <boolean> THEN <${type}> ELSE <${type}> END`,
  `CASE <text> WHEN <text> THEN <${type}> END`,
  ...(type === "boolean" || type === "text" ? [] : [`greatest(<${type}>, <${type}>)`, `least(<${type}>, <${type}>)`]),
];

/** `<type>` stands for any expression of that type. */
const FORMS = {
  boolean: [
    ...comparisons(TYPES, ["=", "IS DISTINCT FROM"]),
    ...comparisons(ORDERED, ["<", ">="]),
    ...comparisons(["boolean"], ["AND", "OR", "<>"]),
    ...TYPES.flatMap((type) => [`<${type}> IS NULL`, `<${type}> NOT IN (<${type}>, <${type}>)`]),
    ...ORDERED.map((type) => `<${type}> BETWEEN <${type}> AND <${type}>`),
    ...["'a%'", "'_b%'", "'%\\%%'", "'%[*%'", "'ab'"].map((pattern) => `<text> LIKE ${pattern}`),
    ...["'^a.$'", "'b$'", "'(?i)^AB'", "'[^a-z ]'"].map((pattern) => `regexp_like(<text>, ${pattern})`),
    "NOT <boolean>",
    "<boolean> IS FALSE",
    "<integer> < <decimal>",
    "<date> <= <timestamp>",
    "<timestamp> = <instant>",
    "CAST(<integer> AS boolean)",
  ],
  integer: [
    ...arithmetic("integer"),
    "<integer> / nullif(<integer>, 0)",
    "<integer> % nullif(<integer>, 0)",
    "length(<text>)",
    "octet_length(<text>)",
    "position(<text> IN <text>)",
    "CAST(<boolean> AS integer)",
    "days_between(<date>, <date>)",
    ...["year", "month", "day", "hour", "minute"].map((field) => `${field}(<timestamp>)`),
  ],
  decimal: [
    ...arithmetic("decimal"),
    "round(<decimal>, 2)",
    "floor(<decimal>)",
    "ceil(<decimal>)",
    "<decimal> + <integer>",
  ],
  float: [...arithmetic("float"), "<float> / 3", "floor(<float>)", "CAST(<integer> AS double)", "<float> + <decimal>"],
  text: [
    ...["lower", "upper", "trim", "ltrim", "rtrim"].map((name) => `${name}(<text>)`),
    "<text> || <text>",
    "concat(<text>, <integer>)",
    "substring(<text>, 2)",
    "left(<text>, 1)",
    "right(<text>, 2)",
    "replace(<text>, <text>, <text>)",
    "CAST(<date> AS text)",
  ],
  date: ["CAST(<timestamp> AS date)", "CAST(<instant> AS date)"],
  timestamp: ["<timestamp> + INTERVAL '1 month'", "<timestamp> - INTERVAL 90 MINUTE", "<date> + INTERVAL 1 DAY"],
  instant: ["<instant> - INTERVAL '1 year'", "<instant> + INTERVAL '1 day'", "CAST(<timestamp> AS timestamptz)"],
};

export function randomExpressions(seed, count) {
  const below = seeded(seed);
  const pick = (items) => items[below(items.length)];
  function expression(type, depth) {
    if (depth === 0) return pick(LEAVES[type]);
    const form = pick(below(4) === 0 ? ofAnyType(type) : FORMS[type]);
    return `(${form.replace(/<(\w+)>/g, (_, inner) => expression(inner, below(depth)))})`;
  }
  const expressions = new Set();
  while (expressions.size < count) expressions.add(expression(pick([...TYPES, "boolean", "boolean"]), 3));
  return expressions;
}
