// Which mask rules go with which columns.
import { type Column, type LogicalType, textCapacity } from "@tableferry/sdk";
import type { Mask } from "../../job/shape/format.js";
import { MASK_RULES } from "../../job/shape/options.js";
import { EMAIL_DOMAIN, EMAIL_TOKEN_LENGTH } from "./compile-mask.js";

type Rule = Mask["rule"];

const FOR_TEXT: Rule[] = [
  "hash",
  "email",
  "name",
  "first_name",
  "last_name",
  "phone",
  "address",
  "text",
  "digits",
  "uuid",
];
const FOR_NUMBERS: Rule[] = ["hash", "digits", "phone"];
const BY_KIND: Partial<Record<LogicalType["kind"], Rule[]>> = {
  text: FOR_TEXT,
  json: FOR_TEXT,
  other: FOR_TEXT,
  integer: FOR_NUMBERS,
  decimal: FOR_NUMBERS,
  bytes: ["hash"],
  uuid: ["hash", "uuid"],
  date: ["date_shift"],
  timestamp: ["date_shift"],
  instant: ["date_shift"],
};
/** The characters that a rule needs at least. Without an entry, its results are cut to fit. */
const LEAST_ROOM: Partial<Record<Rule, number>> = { email: EMAIL_DOMAIN.length + 1, uuid: 36 };
/** The characters with which a rule keeps distinct texts distinct. Without an entry, it doesn't. */
const ROOM_FOR_DISTINCT: Partial<Record<Rule, number>> = {
  hash: 20,
  email: EMAIL_DOMAIN.length + EMAIL_TOKEN_LENGTH,
  uuid: 36,
  digits: 0,
  phone: 0,
};
const BYTES_FOR_DISTINCT = 10;

const scalarOf = (type: LogicalType) => (type.kind === "array" ? type.element : type);

/** The most characters or bytes that a column's values may have. */
export function roomOf(column: LogicalType): number | undefined {
  const type = scalarOf(column);
  if (type.kind === "bytes") return type.length;
  const room = type.kind === "text" ? textCapacity(type).characters : Infinity;
  return room === Infinity ? undefined : room;
}

/** Whether `maskAll` asks for a rule. A type that only its own engine knows may hold any text. */
export const needsRule = ({ type }: Column) => ["text", "json", "bytes", "other"].includes(scalarOf(type).kind);

/** Why the column can't have this mask, as a clause. Undefined if it can. */
export function whyNotMask({ rule, room = Infinity }: Mask, column: Column, isUnique: boolean): string | undefined {
  if (rule === "null") return column.nullable ? undefined : "it is NOT NULL";
  const type = scalarOf(column.type);
  const isOdd = (type.kind === "integer" && type.range) || (type.kind === "decimal" && (type.scale ?? 0) < 0);
  const isEncoded = column.type.kind === "array" && (type.kind === "bytes" || type.kind === "json");
  if (isOdd || isEncoded || !BY_KIND[type.kind]?.includes(rule)) return `it is ${column.nativeType || type.kind}`;
  if (type.kind === "bytes") return isUnique && room < BYTES_FOR_DISTINCT ? `it is unique in ${room} bytes` : undefined;
  if (BY_KIND[type.kind] !== FOR_TEXT) return undefined;
  if (room < (LEAST_ROOM[rule] ?? 0)) return `it holds only ${room} characters`;
  const needed = ROOM_FOR_DISTINCT[rule];
  if (!isUnique || (needed !== undefined && room >= needed)) return undefined;
  return `it is in a unique key, and two values could get the same result${needed ? ` in ${room} characters` : ""}`;
}

export function rulesFor(column: Column, room: number | undefined, isUnique: boolean): string[] {
  return MASK_RULES.filter((rule) => rule === "keep" || !whyNotMask({ rule, room }, column, isUnique));
}
