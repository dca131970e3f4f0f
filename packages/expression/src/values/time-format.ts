// Writes and reads times by the patterns of Java's DateTimeFormatter, in English.

import { invalid, unsupported } from "../errors.js";
import {
  addNanoseconds,
  civil,
  dateOf,
  dayOfWeek,
  dayOfYear,
  HOUR,
  isRealDate,
  MINUTE,
  MONTH_NAMES,
  type Moment,
  padded,
  parseFraction,
  SECOND,
  WEEKDAY_NAMES,
} from "./calendar.js";
import { fail } from "./failure.js";
import { parseOffset } from "./zones.js";

type Field =
  "year" | "month" | "day" | "weekday" | "hour" | "hour12" | "half" | "minute" | "second" | "fraction" | "offset";

/** A run of one letter. */
interface Letters {
  of: "date" | "time" | "zone";
  write(local: Moment, offset: number): string;
  /** Missing if it can only be written. `pattern` is sticky. */
  reading?: { field: Field; pattern: RegExp; value(text: string): number | undefined };
}

const LETTERS = "A format is Java's, such as yyyy-MM-dd HH:mm:ss.SSS. Other letters go in single quotes.";
const hourOf = ({ time }: Moment) => Math.floor(time / HOUR) % 24;

function numeral(
  of: Letters["of"],
  field: Field | undefined,
  count: number,
  value: (local: Moment) => number,
): Letters {
  const pattern = count === 1 ? /\d\d?/y : /\d\d/y;
  return { of, write: (local) => padded(value(local), count), reading: field && { field, pattern, value: Number } };
}

/** `index` counts from 1. Up to three letters stand for a name's first three. */
function named(
  of: Letters["of"],
  field: Field,
  count: number,
  all: string[],
  index: (local: Moment) => number,
): Letters {
  const names = all.map((name) => (count < 4 ? name.slice(0, 3) : name));
  const value = (text: string) => names.findIndex((name) => name.toLowerCase() === text.toLowerCase()) + 1;
  const pattern = new RegExp(names.join("|"), "iy");
  return { of, write: (local) => names[index(local) - 1] as string, reading: { field, pattern, value } };
}

function year(count: number): Letters {
  const write = ({ day }: Moment) => {
    const { year: number } = civil(day);
    if (number < 1) fail("formats a date before year 1");
    return padded(count === 2 ? number % 100 : number, count);
  };
  const value = (text: string) => Number(text) + (count === 2 ? 2000 : 0);
  const pattern = new RegExp(`\\d{${count},${count === 2 ? 2 : 4}}`, "y");
  return { of: "date", write, reading: { field: "year", pattern, value } };
}

function fraction(count: number): Letters {
  const reading = { field: "fraction" as const, pattern: new RegExp(`\\d{${count}}`, "y"), value: parseFraction };
  return { of: "time", write: ({ time }) => padded(time % SECOND, 9).slice(0, count), reading };
}

/** One letter leaves out minutes that are 0, and three put a colon before them. */
function offset(count: number, zero?: string): Letters {
  const write = (_: Moment, ahead: number) => {
    if (ahead === 0 && zero) return zero;
    const minutes = Math.floor(Math.abs(ahead) / MINUTE);
    const rest = count === 1 && minutes % 60 === 0 ? "" : `${count === 3 ? ":" : ""}${padded(minutes % 60, 2)}`;
    return `${ahead < 0 ? "-" : "+"}${padded(Math.floor(minutes / 60), 2)}${rest}`;
  };
  return { of: "zone", write, reading: { field: "offset", pattern: /Z|[+-]\d\d(?::?\d\d)?/y, value: parseOffset } };
}

const monthOf = ({ day }: Moment) => civil(day).month;

/** For each letter, how often it may be repeated, and what it then is. */
const BY_LETTER: Record<string, [most: number, letters: (count: number) => Letters]> = {
  y: [4, year],
  u: [4, year],
  Q: [2, (count) => numeral("date", undefined, count, (local) => Math.ceil(monthOf(local) / 3))],
  M: [
    4,
    (count) =>
      count < 3 ? numeral("date", "month", count, monthOf) : named("date", "month", count, MONTH_NAMES, monthOf),
  ],
  d: [2, (count) => numeral("date", "day", count, ({ day }) => civil(day).day)],
  D: [3, (count) => numeral("date", undefined, count, ({ day }) => dayOfYear(day))],
  E: [4, (count) => named("date", "weekday", count, WEEKDAY_NAMES, ({ day }) => dayOfWeek(day))],
  H: [2, (count) => numeral("time", "hour", count, hourOf)],
  h: [2, (count) => numeral("time", "hour12", count, (local) => hourOf(local) % 12 || 12)],
  a: [1, (count) => named("time", "half", count, ["AM", "PM"], (local) => (hourOf(local) < 12 ? 1 : 2))],
  m: [2, (count) => numeral("time", "minute", count, ({ time }) => Math.floor(time / MINUTE) % 60)],
  s: [2, (count) => numeral("time", "second", count, ({ time }) => Math.floor(time / SECOND) % 60)],
  S: [9, fraction],
  X: [3, (count) => offset(count, "Z")],
  x: [3, (count) => offset(count)],
  Z: [3, () => offset(2)],
};

export class TimeFormat {
  readonly #parts: (string | Letters)[] = [];
  readonly #letters: Letters[];

  constructor(pattern: string) {
    for (const [whole, letter, quoted] of pattern.matchAll(/([A-Za-z])\1*|'((?:[^']|'')*)'|./gsu)) {
      if (whole === "'") throw invalid("the format has a quote that isn't closed");
      if (quoted !== undefined) this.#parts.push(quoted === "" ? "'" : quoted.replaceAll("''", "'"));
      else if (letter === undefined && !"[]{}#".includes(whole)) this.#parts.push(whole);
      else {
        const [most = 0, letters] = BY_LETTER[letter ?? whole] ?? [];
        if (!letters || whole.length > most)
          throw unsupported(`a format can't have ${whole.slice(0, 10)}`, undefined, LETTERS);
        this.#parts.push(letters(whole.length));
      }
    }
    this.#letters = this.#parts.filter((part) => typeof part !== "string");
  }

  has(of: Letters["of"]): boolean {
    return this.#letters.some((letters) => letters.of === of);
  }

  write(local: Moment, ahead = 0): string {
    let text = "";
    for (const part of this.#parts) text += typeof part === "string" ? part : part.write(local, ahead);
    return text;
  }

  /** The type of what `read` gives. It throws for a format that doesn't settle a value. */
  typeRead(): "date" | "time" | "timestamp" | "instant" {
    const fields = new Set(this.#letters.map(({ reading }) => reading?.field));
    const need = (holds: boolean, what: string) => {
      if (!holds) throw invalid(`a format that is read ${what}`, undefined, LETTERS);
    };
    need(!fields.has(undefined), "can't have D or Q");
    need(fields.has("year") || (this.has("time") && !this.has("date") && !this.has("zone")), "needs a year");
    need(fields.has("hour") || fields.has("hour12") || !this.has("time"), "needs an hour before smaller units");
    need(fields.has("month") || !fields.has("day"), "needs a month before a day");
    need(fields.has("half") === fields.has("hour12"), "needs both h and a, or H alone");
    if (this.has("zone")) return "instant";
    if (!this.has("date")) return "time";
    return this.has("time") ? "timestamp" : "date";
  }

  /** Undefined if the text doesn't fit the format, or is no real time. */
  read(text: string): Moment | undefined {
    const fields: Partial<Record<Field, number>> = {};
    let at = 0;
    for (const part of this.#parts) {
      if (typeof part === "string") {
        if (!text.startsWith(part, at)) return undefined;
        at += part.length;
      } else if (part.reading) {
        const { field, pattern, value } = part.reading;
        pattern.lastIndex = at;
        const [match] = pattern.exec(text) ?? [];
        fields[field] = match === undefined ? undefined : value(match);
        if (match === undefined || fields[field] === undefined) return undefined;
        at += match.length;
      }
    }
    return at === text.length ? momentOf(fields) : undefined;
  }
}

function momentOf(fields: Partial<Record<Field, number>>): Moment | undefined {
  const { month = 1, day = 1, hour12 = 12, minute = 0, second = 0 } = fields;
  const calendarYear = fields.year ?? 1970;
  const hour = fields.hour ?? (hour12 % 12) + (fields.half === 2 ? 12 : 0);
  const isRealTime = hour < 24 && hour12 >= 1 && hour12 <= 12 && minute < 60 && second < 60;
  if (calendarYear < 1 || !isRealDate(calendarYear, month, day) || !isRealTime) return undefined;
  const date = dateOf(calendarYear, month, day);
  if (fields.weekday !== undefined && fields.weekday !== dayOfWeek(date)) return undefined;
  const time = hour * HOUR + minute * MINUTE + second * SECOND + (fields.fraction ?? 0);
  return addNanoseconds({ day: date, time }, -(fields.offset ?? 0));
}
