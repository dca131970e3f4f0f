import { type CalendarType, parseCalendar, parseInterval } from "@tableferry/sdk";
import type { ValueOptions } from "../input.js";
import { Unreadable } from "./unreadable.js";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const CLOCK = /^(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)?(?: ?([ap])m)?$/i;
const PARTS = /^(.*?)(?:(?:,? +|T)(\d\d?:[\d:.,]+(?: ?[ap]m)?) ?(Z|UTC|[+-]\d\d(?::?\d\d){0,2})?)?( BC)?$/i;
const DURATION =
  /^P(?=.)(?:(-?\d+)Y)?(?:(-?\d+)M)?(?:(-?\d+)D)?(?:T(?:(-?\d+)H)?(?:(-?\d+)M)?(?:(-?)(\d+)(?:\.(\d{1,9}))?S)?)?$/;
/** The calendar repeats after this many years and days, which brings any year within `Date`'s range. */
const CYCLE_YEARS = 400;
const CYCLE_DAYS = 146_097;
const LONGEST = 80;

type Day = [year: number, month: number, day: number];
const two = (part: number | bigint) => String(part).padStart(2, "0");
const notADate = () => new Unreadable("is not a date in a form such as 2024-01-31 or 2024-01-31 13:45:00");

export function readTime(text: string): string | Unreadable {
  const [, hours, minutes, seconds = "00", fraction, half] = CLOCK.exec(text) ?? [];
  if (hours === undefined || Number(hours) > (half ? 12 : 24))
    return new Unreadable("is not a time in the form HH:MM:SS");
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return `${two(hour)}:${minutes}:${seconds}${fraction ? `.${fraction}` : ""}`;
}

/** Parses a date, a timestamp or an instant. `onNoZone` is called for a time without a zone, which is taken as UTC. */
export function readCalendar(
  text: string,
  type: CalendarType,
  order: ValueOptions["dateOrder"],
  onNoZone: () => void,
  centuryStart?: number,
): string | Unreadable {
  if (/^-?infinity$/i.test(text)) return text.toLowerCase();
  const [, date = "", clock, zone, bc] = (text.length < LONGEST && PARTS.exec(text)) || [];
  const day = readDay(date, order, centuryStart);
  if (day instanceof Unreadable) return day;
  const time = clock === undefined ? "00:00:00" : readTime(clock);
  if (time instanceof Unreadable) return notADate();
  // Year 0 is 1 BC in ISO 8601, but a database with zero dates uses it for those.
  const isZero = day[0] === 0 && (type.zeroDates || day[1] * day[2] === 0);
  if (bc) day[0] = 1 - day[0];
  const [hours = 0, minutes = 0, seconds = 0] = zone?.match(/\d\d/g)?.map(Number) ?? [];
  const offset = (zone?.startsWith("-") ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
  if (type.kind === "instant" && !zone) onNoZone();
  if (offset !== 0 && type.kind !== "instant") {
    const hint = `To have it moved to UTC, declare the column: ?schema={"COLUMN":"timestamp_tz"}`;
    return new Unreadable("has a time zone, and the column has none", hint);
  }
  const canonical = printDay(day, type.kind === "date" && /^[0:.]+$/.test(time) ? "" : ` ${time}`, isZero);
  const parts = parseCalendar(canonical);
  if (!parts) return notADate();
  if (offset === 0 || !parts.real) return canonical;
  const [hour = 0, minute = 0, second = 0] = parts.time.split(":").map(Number);
  const cycles = Math.floor(day[0] / CYCLE_YEARS) - 5;
  const local = Date.UTC(day[0] - cycles * CYCLE_YEARS, day[1] - 1, day[2], hour, minute, second) / 1000;
  return fromEpoch(local - offset + cycles * CYCLE_DAYS * 86_400, parts.fraction);
}

function printDay([year, month, day]: Day, time: string, isZero = false): string {
  const bc = year <= 0 && !isZero;
  return `${String(bc ? 1 - year : year).padStart(4, "0")}-${two(month)}-${two(day)}${time}${bc ? " BC" : ""}`;
}

/** The canonical form of a time in seconds since 1970. Without a `fraction`, only the date. */
export function fromEpoch(seconds: number, fraction?: string): string {
  const cycles = Math.floor(seconds / (CYCLE_DAYS * 86_400));
  const date = new Date((seconds - cycles * CYCLE_DAYS * 86_400) * 1000);
  const time = fraction === undefined ? "" : ` ${date.toISOString().slice(11, 19)}${fraction && `.${fraction}`}`;
  return printDay([date.getUTCFullYear() + cycles * CYCLE_YEARS, date.getUTCMonth() + 1, date.getUTCDate()], time);
}

/** A year of two digits needs to be told its century. */
function readYear(digits: string, centuryStart: number | undefined): number | Unreadable {
  if (digits.length > 2) return Number(digits);
  if (centuryStart !== undefined) return centuryStart + ((Number(digits) + 100 - (centuryStart % 100)) % 100);
  const hint = "Give the century: with ?century_start=1950, such years lie between 1950 and 2049.";
  return new Unreadable("has a year of two digits", undefined, hint);
}

function readDay(text: string, order: ValueOptions["dateOrder"], centuryStart?: number): Day | Unreadable {
  const iso = /^([+-]?\d{4,7})([-/.])(\d\d?)\2(\d\d?)$/.exec(text);
  if (iso) return [Number(iso[1]), Number(iso[3]), Number(iso[4])];
  const named = /^(?:(\d\d?)[ -]([a-z]{3,})\.?|([a-z]{3,})\.? (\d\d?)),?[ -](\d{4}|\d\d)$/i.exec(text);
  if (named) {
    const month = MONTHS.findIndex((name) => name.startsWith(`${named[2] ?? named[3]}`.toLowerCase()));
    const year = month < 0 ? notADate() : readYear(named[5] as string, centuryStart);
    return year instanceof Unreadable ? year : [year, month + 1, Number(named[1] ?? named[4])];
  }
  const match = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/.exec(text);
  if (!match) return notADate();
  const isYearFirst = order === "ymd" && match[4]?.length === 2;
  const year = readYear(match[isYearFirst ? 1 : 4] as string, centuryStart);
  if (year instanceof Unreadable) return year;
  if (isYearFirst) return [year, Number(match[3]), Number(match[4])];
  const first = Number(match[1]);
  const second = Number(match[3]);
  // With a year of two digits, a first number over 12 may be that year.
  if (order === undefined && first > 12 && match[4]?.length === 2)
    return new Unreadable("may have its day or its year first", "Say which with ?date_order=dmy or ?date_order=ymd");
  if (order === undefined && first <= 12 && second <= 12 && first !== second)
    return new Unreadable("may have its day or its month first", "Say which with ?date_order=dmy or ?date_order=mdy");
  const dayFirst = order === undefined ? first > 12 : order === "dmy";
  if (order === "ymd" || (dayFirst ? second : first) > 12)
    return order ? new Unreadable(`is not a date in the order ${order}`, "Check the option date_order.") : notADate();
  return dayFirst ? [year, second, first] : [year, first, second];
}

/** Parses an interval in the canonical form or in ISO 8601's. */
export function readInterval(text: string): string | Unreadable {
  if (parseInterval(text) || /^-?infinity$/.test(text)) return text;
  const match = DURATION.exec(text);
  if (!match) return new Unreadable("is not an interval in a form such as 26:03:00 or P1DT2H3M");
  const [, years, months, days, hours = 0, minutes = 0, sign, seconds = 0, fraction = ""] = match;
  const nanos = BigInt(`${sign ?? ""}${seconds}${fraction.padEnd(9, "0")}`);
  const time = clockOf((BigInt(hours) * 3600n + BigInt(minutes) * 60n) * 1_000_000_000n + nanos);
  return `${years ? `${years} years ` : ""}${months ? `${months} mons ` : ""}${days ? `${days} days ` : ""}${time}`;
}

/** Formats nanoseconds as `[-]HH:MM:SS[.fraction]`. */
export function clockOf(nanos: bigint): string {
  const size = nanos < 0n ? -nanos : nanos;
  const seconds = size / 1_000_000_000n;
  const fraction = `.${String(size % 1_000_000_000n).padStart(9, "0")}`.replace(/\.?0*$/, "");
  return `${nanos < 0n ? "-" : ""}${two(seconds / 3600n)}:${two((seconds / 60n) % 60n)}:${two(seconds % 60n)}${fraction}`;
}
