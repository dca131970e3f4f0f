// Reads a string literal as a value of another type.

import { isJson, parseCalendar, parseInterval, plainDecimal } from "@tableferry/sdk";
import { canonicalTime, canonicalTimestamp, canonicalUuid } from "@tableferry/sdk/internal";
import type { ValueType } from "../tree.js";

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const SECONDS = { day: 86_400, hour: 3600, minute: 60, second: 1 };

export function isInteger(text: string): boolean {
  return /^-?\d{1,19}$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
}

/** The canonical form of the text as this type. Undefined if it is no such value, or if databases would disagree. */
export function readLiteral(text: string, type: ValueType): string | undefined {
  const where = (isValid: boolean, value: string) => (isValid ? value : undefined);
  switch (type) {
    case "text":
      return text;
    case "boolean":
      return where(/^(?:true|false|[tf01])$/i.test(text), /^[t1]/i.test(text) ? "1" : "0");
    case "integer":
      return isInteger(text) ? String(BigInt(text)) : undefined;
    case "decimal":
      return plainDecimal(text);
    case "float":
      return where(plainDecimal(text) !== undefined && Number.isFinite(Number(text)), String(Number(text)));
    case "bytes":
      return where(/^(?:\\x(?:[\da-f]{2})*)?$/i.test(text), text.slice(2).toLowerCase());
    case "date":
      return /^[\d-]{10}$/.test(text) ? readTimestamp(text)?.slice(0, 10) : undefined;
    case "timestamp":
      // Some databases drop an offset here, and others apply it.
      return /^[\d-]{10}(?:[ T][\d:.]+)?$/.test(text) ? readTimestamp(text) : undefined;
    case "instant":
      return readTimestamp(text);
    case "time":
      return /^[\d:.]+$/.test(text) ? readTimestamp(`2000-01-01 ${canonicalTime(text)}`)?.slice(11) : undefined;
    case "interval":
      return readInterval(text);
    case "uuid":
      return where(UUID.test(canonicalUuid(text)), canonicalUuid(text));
    case "json":
      return where(isJson(text), text);
    case "other":
      return undefined;
  }
}

function readTimestamp(text: string): string | undefined {
  const parts = parseCalendar(canonicalTimestamp(text));
  if (!parts?.real || parts.bc || parts.year > 9999 || parts.fraction.length > 6) return undefined;
  const date = `${String(parts.year).padStart(4, "0")}-${parts.monthDay}`;
  return `${date} ${parts.time}${parts.fraction && `.${parts.fraction}`}`;
}

/** Takes the canonical form, or one count of a unit such as `3 hours`. */
function readInterval(text: string): string | undefined {
  const [, count, unit] = /^(-?\d{1,6}) (year|month|week|day|hour|minute|second)s?$/.exec(text.toLowerCase()) ?? [];
  if (unit === undefined) return parseInterval(text)?.fraction === "" ? text : undefined;
  if (unit === "year" || unit === "month") return `${count} ${unit === "year" ? "years" : "mons"}`;
  if (unit === "week" || unit === "day") return `${Number(count) * (unit === "week" ? 7 : 1)} days`;
  const seconds = Math.abs(Number(count)) * SECONDS[unit as keyof typeof SECONDS];
  const twoDigits = (value: number) => String(Math.floor(value) % 60).padStart(2, "0");
  const clock = [Math.floor(seconds / 3600), twoDigits(seconds / 60), twoDigits(seconds)].join(":");
  return Number(count) < 0 ? `-${clock}` : clock;
}

/** An interval's two independent parts. Times are in UTC, so a day always has 24 hours. */
export function monthsAndSeconds(interval: string): { months: number; seconds: number } {
  const {
    years = 0,
    months = 0,
    days = 0,
    hours = 0,
    minutes = 0,
    seconds = 0,
    negative,
  } = parseInterval(interval) ?? {};
  const clock = hours * SECONDS.hour + minutes * SECONDS.minute + seconds;
  return { months: years * 12 + months, seconds: days * SECONDS.day + (negative ? -clock : clock) };
}
