// Intervals. Times are in UTC, so a day always has 24 hours.

import {
  addDays,
  addMonths,
  addNanoseconds,
  DAY,
  HOUR,
  MINUTE,
  type Moment,
  minutesAndSeconds,
  padded,
  parseFraction,
  SECOND,
} from "./calendar.js";
import { fail } from "./failure.js";
import { abs, add, type Integer, multiply, quotient, remainder } from "./integer.js";

/** Each part has its own sign. */
export interface Interval {
  months: number;
  days: number;
  time: Integer;
}

const unit = (months: number, days: number, time: number): Interval => ({ months, days, time });

/** One of each unit. */
export const UNITS = {
  year: unit(12, 0, 0),
  quarter: unit(3, 0, 0),
  month: unit(1, 0, 0),
  week: unit(0, 7, 0),
  day: unit(0, 1, 0),
  hour: unit(0, 0, HOUR),
  minute: unit(0, 0, MINUTE),
  second: unit(0, 0, SECOND),
  millisecond: unit(0, 0, 1e6),
  microsecond: unit(0, 0, 1e3),
  nanosecond: unit(0, 0, 1),
};

/** The unit of this name, in any case and either number. */
export function unitNamed(name: string): Interval | undefined {
  const key = name.toLowerCase().replace(/s$/, "").replace(/^mon$/, "month");
  return Object.hasOwn(UNITS, key) ? UNITS[key as keyof typeof UNITS] : undefined;
}

/** PostgreSQL's limits. */
function inRange(interval: Interval): Interval {
  const fits =
    Math.max(Math.abs(interval.months), Math.abs(interval.days)) < 2 ** 31 && abs(interval.time) < 2 ** 63 * 1000;
  return fits ? interval : fail("gives an interval that is out of range");
}

export function scaled({ months, days, time }: Interval, factor: Integer): Interval {
  return inRange({ months: months * Number(factor), days: days * Number(factor), time: multiply(time, factor) });
}

export function sum(a: Interval, b: Interval): Interval {
  return inRange({ months: a.months + b.months, days: a.days + b.days, time: add(a.time, b.time) });
}

export function later({ day, time }: Moment, interval: Interval): Moment {
  return addNanoseconds({ day: addDays(addMonths(day, interval.months), interval.days), time }, interval.time);
}

/** In days and a time, as in PostgreSQL. */
export function difference(a: Moment, b: Moment): Interval {
  if (!Number.isFinite(a.day - b.day)) fail("subtracts an infinite date");
  const total = add(multiply(a.day - b.day, DAY), a.time - b.time);
  return { months: 0, days: Number(quotient(total, DAY)), time: remainder(total, DAY) };
}

/** As in PostgreSQL, a month counts as 30 days here. */
export function lengthOf({ months, days, time }: Interval): Integer {
  return add(multiply(months * 30 + days, DAY), time);
}

const PART = /\s*(?:([+-]?)(\d{1,12}):([0-5]\d)(?::([0-5]\d)(?:\.(\d+))?)?|([+-]?\d{1,15})\s*([a-z]+))(?=\s|$)/giy;

/** Reads counts of units and a clock, such as `1 year 2 days -3:00:00`. */
export function parseInterval(text: string): Interval | undefined {
  let total = unit(0, 0, 0);
  let length = 0;
  for (const [whole, sign, hours, minutes, seconds = 0, fraction, count, name] of text.matchAll(PART)) {
    length += whole.length;
    if (name === undefined) {
      const withinHour = Number(minutes) * MINUTE + Number(seconds) * SECOND + parseFraction(fraction);
      const time = add(multiply(Number(hours), HOUR), withinHour);
      total = sum(total, { months: 0, days: 0, time: sign === "-" ? -time : time });
      continue;
    }
    const one = unitNamed(name);
    if (!one) return undefined;
    total = sum(total, scaled(one, Number(count)));
  }
  return length > 0 && length === text.length ? total : undefined;
}

export function intervalText({ months, days, time }: Interval): string {
  const counted = (count: number, name: string) => (count === 0 ? [] : [`${count} ${name}${count === 1 ? "" : "s"}`]);
  const parts = [...counted(Math.trunc(months / 12), "year"), ...counted(months % 12, "mon"), ...counted(days, "day")];
  if (time === 0 && parts.length > 0) return parts.join(" ");
  const hours = padded(quotient(abs(time), HOUR), 2);
  const clock = `${time < 0 ? "-" : ""}${hours}:${minutesAndSeconds(Number(remainder(abs(time), HOUR)))}`;
  return [...parts, clock].join(" ");
}
