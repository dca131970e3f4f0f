// Gregorian calendar arithmetic beyond the range of `Date`. Years start in March here, so that a leap day comes last.
import { putDigits } from "./digits.js";

const ERA_DAYS = 146_097;
const EPOCH = 719_468;
const FIRST_DAY_AD = -719_162;
const SPACE = 32;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const COLON = 58;

/** Parquet has no infinite dates. DuckDB writes this value, or its negative, instead. */
export const INFINITE_DAYS = 2 ** 31 - 1;
/** The same for an infinite timestamp. */
export const INFINITE_TICKS = 2n ** 63n - 1n;
/** The ticks in a second, by the digits of its fraction. */
export const TICKS_PER_SECOND = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];

/** Days since 1970. The year 0 is 1 BC. */
export function daysOf(year: number, month: number, day: number): number {
  const shifted = month <= 2 ? year - 1 : year;
  const leapDays = Math.floor(shifted / 4) - Math.floor(shifted / 100) + Math.floor(shifted / 400);
  return shifted * 365 + leapDays + Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day - 1 - EPOCH;
}

/** Writes the canonical form of a date, and returns its end. */
export function putDate(days: number, out: Buffer, at: number): number {
  if (Math.abs(days) === INFINITE_DAYS) return at + out.write(days < 0 ? "-infinity" : "infinity", at);
  return putEra(days, out, putDay(days, out, at));
}

/** The same for a timestamp. `ticks` count from the day's start, with `10 ** digits` to a second. */
export function putTimestamp(days: number, ticks: number, digits: number, out: Buffer, at: number): number {
  const end = putDay(days, out, at);
  out[end] = SPACE;
  return putEra(days, out, putClock(ticks, digits, out, end + 1));
}

/** The same for a time. */
export function putClock(ticks: number, digits: number, out: Buffer, at: number): number {
  if (ticks < 0) throw new Error("a time of day is negative");
  const perSecond = TICKS_PER_SECOND[digits] as number;
  const seconds = Math.floor(ticks / perSecond);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  let end = putDigits(hours, 2, out, at);
  end = putPair(COLON, minutes - 60 * hours, out, end);
  end = putPair(COLON, seconds - 60 * minutes, out, end);
  const fraction = ticks - seconds * perSecond;
  if (fraction === 0) return end;
  out[end] = POINT;
  end = putDigits(fraction, digits, out, end + 1);
  while (out[end - 1] === ZERO) end--;
  return end;
}

function putDay(days: number, out: Buffer, at: number): number {
  const era = Math.floor((days + EPOCH) / ERA_DAYS);
  const inEra = (days + EPOCH - era * ERA_DAYS) | 0;
  const years = ((inEra - ((inEra / 1460) | 0) + ((inEra / 36_524) | 0) - ((inEra / 146_096) | 0)) / 365) | 0;
  const inYear = inEra - (365 * years + (years >> 2) - ((years / 100) | 0));
  const months = ((5 * inYear + 2) / 153) | 0;
  const year = era * 400 + years + (months >= 10 ? 1 : 0);
  const yearEnd = putDigits(year > 0 ? year : 1 - year, 4, out, at);
  const monthEnd = putPair(MINUS, ((months + 2) % 12) + 1, out, yearEnd);
  return putPair(MINUS, inYear - (((153 * months + 2) / 5) | 0) + 1, out, monthEnd);
}

function putPair(separator: number, value: number, out: Buffer, at: number): number {
  const tens = (value / 10) | 0;
  out[at] = separator;
  out[at + 1] = ZERO + tens;
  out[at + 2] = ZERO + value - 10 * tens;
  return at + 3;
}

const putEra = (days: number, out: Buffer, at: number) => (days < FIRST_DAY_AD ? at + out.write(" BC", at) : at);
