// Dates and times on the proleptic Gregorian calendar, exact to the nanosecond.
// A date is its days since 1970, or an infinity. A time of day is its nanoseconds since midnight.

import { parseCalendar } from "@tableferry/sdk";
import { canonicalTimestamp } from "@tableferry/sdk/internal";
import { fail } from "./failure.js";
import { type Integer, POWERS_OF_TEN, quotient, remainder } from "./integer.js";

export const SECOND = 1e9;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A timestamp or an instant. */
export interface Moment {
  day: number;
  time: number;
}

export interface CivilDate {
  /** 0 is 1 BC. */
  year: number;
  month: number;
  day: number;
}

export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");
export const WEEKDAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
const DAYS_BEFORE_1970 = 719_162;

const isLeap = (year: number) => year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);

function daysBeforeMonth(year: number, month: number): number {
  return (DAYS_BEFORE_MONTH[month - 1] as number) + (month > 2 && isLeap(year) ? 1 : 0);
}

export const daysInMonth = (year: number, month: number) =>
  daysBeforeMonth(year, month + 1) - daysBeforeMonth(year, month);

export function isRealDate(year: number, month: number, day: number): boolean {
  return month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
}

export function dateOf(year: number, month: number, day: number): number {
  const past = year - 1;
  const leapDays = Math.floor(past / 4) - Math.floor(past / 100) + Math.floor(past / 400);
  return past * 365 + leapDays + daysBeforeMonth(year, month) + day - 1 - DAYS_BEFORE_1970;
}

export function finite(date: number): number {
  return Number.isFinite(date) ? date : fail("needs a part of an infinite date");
}

export function civil(date: number): CivilDate {
  let year = 1970 + Math.floor(finite(date) / 365.2425);
  if (dateOf(year, 1, 1) > date) year--;
  else if (dateOf(year + 1, 1, 1) <= date) year++;
  const daysIntoYear = date - dateOf(year, 1, 1);
  let month = (daysIntoYear >> 5) + 1;
  if (daysBeforeMonth(year, month + 1) <= daysIntoYear) month++;
  return { year, month, day: daysIntoYear - daysBeforeMonth(year, month) + 1 };
}

/** The remainder that is never negative. */
export const modulo = (value: number, divisor: number) => ((value % divisor) + divisor) % divisor;

/** From 1 for Monday to 7. */
export const dayOfWeek = (date: number) => modulo(finite(date) + 3, 7) + 1;

export const dayOfYear = (date: number) => date - dateOf(civil(date).year, 1, 1) + 1;

/** PostgreSQL's limits, which are the widest. */
const FIRST_DATE = dateOf(-4713, 11, 24);
const LAST_DATE = dateOf(5_874_897, 12, 31);

export function dateInRange(date: number): number {
  return date >= FIRST_DATE && date <= LAST_DATE ? date : fail("gives a date that is out of range");
}

export function addDays(date: number, days: Integer): number {
  return Number.isFinite(date) ? dateInRange(date + Number(days)) : date;
}

/** A day that the month lacks becomes its last. */
export function addMonths(date: number, months: Integer): number {
  if (!Number.isFinite(date) || months === 0) return date;
  const start = civil(date);
  const count = start.year * 12 + start.month - 1 + Number(months);
  const year = Math.floor(count / 12);
  const month = modulo(count, 12) + 1;
  return dateInRange(dateOf(year, month, Math.min(start.day, daysInMonth(year, month))));
}

export function addNanoseconds(moment: Moment, nanoseconds: Integer): Moment {
  if (!Number.isFinite(moment.day)) return moment;
  const time = moment.time + Number(remainder(nanoseconds, DAY));
  const days = Number(quotient(nanoseconds, DAY)) + Math.floor(time / DAY);
  return { day: addDays(moment.day, days), time: modulo(time, DAY) };
}

export const midnight = (day: number): Moment => ({ day, time: 0 });

export const sinceEpoch = (nanoseconds: Integer) => addNanoseconds(midnight(0), nanoseconds);

export function compareMoments(a: Moment, b: Moment): number {
  return a.day === b.day ? a.time - b.time : a.day - b.day;
}

/** To so many digits of a second, with a half going up. */
export function roundTime(time: number, precision: number): number {
  const step = POWERS_OF_TEN[9 - precision] as number;
  return Math.round(time / step) * step;
}

/** The nanoseconds that the digits after a second's point stand for. */
export function parseFraction(digits = ""): number {
  if (/[1-9]/.test(digits.slice(9))) fail("reads a time that is finer than a nanosecond");
  return Number(digits.slice(0, 9).padEnd(9, "0"));
}

/** Seconds may be left out. */
export function parseTime(text: string): number | undefined {
  const match = /^(\d\d?):([0-5]\d)(?::([0-5]\d)(?:\.(\d+))?)?$/.exec(text);
  if (!match) return undefined;
  const [, hours, minutes, seconds = 0, fraction] = match;
  const time = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND + parseFraction(fraction);
  return time <= DAY ? time : undefined;
}

/** It takes a date too. A time with an offset is converted to UTC. */
export function parseMoment(text: string): Moment | undefined {
  if (/^-?infinity$/i.test(text)) return midnight(text.startsWith("-") ? -Infinity : Infinity);
  const parts = parseCalendar(canonicalTimestamp(text));
  if (!parts) return undefined;
  if (!parts.real) fail("reads a date that no calendar has, such as a zero date");
  const year = parts.bc ? 1 - parts.year : parts.year;
  const day = dateOf(year, Number(parts.monthDay.slice(0, 2)), Number(parts.monthDay.slice(3)));
  return { day, time: (parseTime(parts.time) as number) + parseFraction(parts.fraction) };
}

export const padded = (value: Integer, digits: number) => String(value).padStart(digits, "0");

/** `MM:SS[.fraction]` of a time of day. */
export function minutesAndSeconds(time: number): string {
  const clock = `${padded(Math.floor(time / MINUTE) % 60, 2)}:${padded(Math.floor(time / SECOND) % 60, 2)}`;
  const fraction = time % SECOND;
  return fraction === 0 ? clock : `${clock}.${padded(fraction, 9).replace(/0+$/, "")}`;
}

export const timeText = (time: number) => `${padded(Math.floor(time / HOUR), 2)}:${minutesAndSeconds(time)}`;

/** The canonical form of a date, or with `time` of a moment. */
export function calendarText(date: number, time?: number): string {
  if (!Number.isFinite(date)) return date > 0 ? "infinity" : "-infinity";
  const { year, month, day } = civil(date);
  const head = `${padded(year > 0 ? year : 1 - year, 4)}-${padded(month, 2)}-${padded(day, 2)}`;
  const text = time === undefined ? head : `${head} ${timeText(time)}`;
  return year > 0 ? text : `${text} BC`;
}
