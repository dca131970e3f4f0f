// Every operation that a checked expression can have. Unless its meaning says otherwise, a NULL argument gives NULL.

import type { ValueType } from "./tree.js";

/** `T` is one type from the operation's `over`, the same wherever it stands. */
export type Slot = ValueType | "T";

export interface Operation {
  meaning: string;
  takes: readonly Slot[];
  gives: Slot;
  over?: readonly ValueType[];
  /** The last of `takes` may be repeated. */
  repeats?: boolean;
  /** For each argument that must be a literal integer, its least value. */
  constants?: Readonly<Record<number, number>>;
  /** Its result depends on how text is encoded. */
  readsBytes?: boolean;
  /** How it depends on a collation, in a database that has those. */
  compares?: "equality" | "order" | "characters";
}

const EXACT: ValueType[] = ["integer", "decimal"];
const NUMBERS: ValueType[] = [...EXACT, "float"];
const MOMENTS: ValueType[] = ["timestamp", "instant"];
const ORDERED: ValueType[] = [...NUMBERS, "text", "date", "time", ...MOMENTS];
const COMPARABLE: ValueType[] = [...ORDERED, "boolean", "bytes", "uuid"];
export const ALL_TYPES: readonly ValueType[] = [...COMPARABLE, "json", "interval", "other"];

const operation = (takes: Slot[], gives: Slot, meaning: string, more: Partial<Operation> = {}): Operation => ({
  meaning,
  takes,
  gives,
  ...more,
});
const equality = (meaning: string, more?: Partial<Operation>) =>
  operation(["T", "T"], "boolean", meaning, { over: COMPARABLE, compares: "equality", ...more });
const order = (meaning: string, more?: Partial<Operation>) =>
  operation(["T", "T"], "boolean", meaning, { over: ORDERED, compares: "order", ...more });
const extreme = (meaning: string) => order(meaning, { takes: ["T", "T"], gives: "T", repeats: true });
const arithmetic = (meaning: string, over = NUMBERS) => operation(["T", "T"], "T", meaning, { over });
const ofNumber = (meaning: string) => operation(["T"], "T", meaning, { over: NUMBERS });
const ofText = (meaning: string) => operation(["text"], "text", meaning);
const field = (meaning: string) => operation(["timestamp"], "integer", meaning);
const cast = (over: ValueType[], gives: ValueType, meaning: string) => operation(["T"], gives, meaning, { over });

export const OPERATIONS: Readonly<Record<string, Operation>> = {
  and: operation(["boolean", "boolean"], "boolean", "False if any is false", { repeats: true }),
  or: operation(["boolean", "boolean"], "boolean", "True if any is true", { repeats: true }),
  not: operation(["boolean"], "boolean", "The opposite"),
  "is null": operation(["T"], "boolean", "Whether it is NULL", { over: ALL_TYPES }),
  "=": equality("Equal"),
  "<>": equality("Not equal"),
  "is distinct from": equality("Not equal, with NULL as a value"),
  in: equality("Equal to any of the others", { repeats: true }),
  "<": order("Less"),
  "<=": order("Less or equal"),
  ">": order("Greater"),
  ">=": order("Greater or equal"),
  between: order("Within both ends", { takes: ["T", "T", "T"] }),
  greatest: extreme("The greatest that isn't NULL"),
  least: extreme("The least that isn't NULL"),
  coalesce: operation(["T", "T"], "T", "The first that isn't NULL", { over: ALL_TYPES, repeats: true }),
  case: operation(["boolean", "T", "T"], "T", "The value of the first true condition", { over: ALL_TYPES }),

  "+": arithmetic("The sum"),
  "-": arithmetic("The difference"),
  "*": arithmetic("The product"),
  "/": arithmetic("The quotient. That of integers is cut towards zero"),
  "%": arithmetic("The remainder, with the sign of the first", EXACT),
  negate: ofNumber("With the other sign"),
  abs: ofNumber("Without its sign"),
  floor: ofNumber("Rounded down"),
  ceil: ofNumber("Rounded up"),
  round: operation(["decimal", "integer"], "decimal", "To so many places, with a half away from zero", {
    constants: { 1: 0 },
  }),

  "||": operation(["text", "text"], "text", "Both, joined"),
  length: operation(["text"], "integer", "The number of code points"),
  octet_length: operation(["T"], "integer", "The number of bytes, of UTF-8 for text", {
    over: ["text", "bytes"],
    readsBytes: true,
  }),
  lower: ofText("In lower case"),
  upper: ofText("In upper case"),
  trim: ofText("Without spaces at either end"),
  ltrim: ofText("Without leading spaces"),
  rtrim: ofText("Without trailing spaces"),
  substring: operation(["text", "integer", "integer"], "text", "From a position, so many characters", {
    constants: { 1: 1, 2: 0 },
  }),
  right: operation(["text", "integer"], "text", "The last so many characters", { constants: { 1: 1 } }),
  replace: operation(["text", "text", "text"], "text", "With the third in place of each second"),
  position: operation(["text", "text"], "integer", "Where the first begins in the second, or 0", {
    compares: "characters",
  }),
  like: operation(["text", "text"], "boolean", "Matches a literal pattern", { compares: "characters" }),
  regexp_like: operation(["text", "text"], "boolean", "Has a match for a literal regular expression"),
  md5: operation(["text"], "text", "The MD5 hash of its UTF-8, in hexadecimal", { readsBytes: true }),

  current_timestamp: operation([], "instant", "Now"),
  localtimestamp: operation([], "timestamp", "Now, on the session's clock"),
  utc_timestamp: operation([], "timestamp", "Now, in UTC"),
  current_date: operation([], "date", "Today, on the session's clock"),
  year: field("The year"),
  month: field("The month, from 1"),
  day: field("The day of the month"),
  hour: field("The hour"),
  minute: field("The minute"),
  add_months: operation(["T", "integer"], "T", "Later by months, at most on the month's last day", { over: MOMENTS }),
  add_seconds: operation(["T", "integer"], "T", "Later by seconds", { over: MOMENTS }),
  days_between: operation(["date", "date"], "integer", "The days from the first to the second"),

  uuid: operation([], "uuid", "A new UUID"),
  json_valid: operation(["text"], "boolean", "Whether the text is JSON"),
  json_typeof: operation(["json"], "text", "object, array, string, number, boolean or null"),
  json_value: operation(["json", "text"], "text", "The string at a literal path such as $.a[0], or NULL"),

  to_boolean: cast(["integer"], "boolean", "Whether it isn't 0"),
  to_integer: cast(["boolean", "decimal", "text"], "integer", "1 or 0, rounded, or parsed"),
  to_decimal: cast(["integer", "text"], "decimal", "The same number, or parsed"),
  to_float: cast(["integer", "decimal", "text"], "float", "The nearest float"),
  to_text: cast(["integer", "uuid", "date"], "text", "The canonical text"),
  to_date: cast(["timestamp"], "date", "Its day"),
  to_time: cast(["interval"], "time", "That long after midnight"),
  to_timestamp: cast(["date", "instant"], "timestamp", "Its midnight, or its time in UTC"),
  to_instant: cast(["timestamp"], "instant", "That time in UTC"),
  to_uuid: cast(["text"], "uuid", "Parsed"),
  to_json: cast(["text"], "json", "Parsed"),
};

/** What each of so many arguments must be. Undefined if the operation doesn't take that many. */
export function slotsOf(name: string, { takes, repeats }: Operation, count: number): Slot[] | undefined {
  const slots = (slotAt: (at: number) => Slot) => Array.from({ length: count }, (_, at) => slotAt(at));
  if (name === "case") return slots((at) => (at % 2 === 0 && at < count - 1 ? "boolean" : "T"));
  const fits = repeats ? count >= takes.length : count === takes.length;
  return fits ? slots((at) => (takes[at] ?? takes.at(-1)) as Slot) : undefined;
}
