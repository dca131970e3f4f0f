// A binary COPY counts days and microseconds from the year 2000.

import { put32, put64 } from "./big-endian";
import { AS_TEXT, byteAt, digitAt, MINUS, POINT } from "./text";

const COLON: i32 = 58;
const SPACE: i32 = 32;
const NO_DAY: i32 = 1 << 30;
const MICROSECONDS_A_DAY: i64 = 86_400_000_000;
const MONTH_DAYS = memory.data<u8>([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]);
/** The days before each month, in a year that starts in March and so has the leap day last. */
const DAYS_BEFORE = memory.data<u16>([0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275]);

/** The number that two digits make. For other bytes it is so far below 0 that a year with it is too. */
function pairAt(at: i32): i32 {
  const tens = digitAt(at);
  const units = digitAt(at + 1);
  return tens > 9 || units > 9 ? -10_000 : tens * 10 + units;
}

/** The days for `YYYY-MM-DD`, or `NO_DAY`. */
function days(at: i32): i32 {
  const year = pairAt(at) * 100 + pairAt(at + 2);
  const month = pairAt(at + 5);
  const day = pairAt(at + 8);
  if (byteAt(at + 4) !== MINUS || byteAt(at + 7) !== MINUS) return NO_DAY;
  if (year < 1 || month < 1 || month > 12 || day < 1 || day > byteAt(i32(MONTH_DAYS) + month)) return NO_DAY;
  if (month === 2 && day === 29 && !isLeap(year)) return NO_DAY;
  const years = month > 2 ? year : year - 1;
  const centuries = years / 100;
  const leapDays = (years >> 2) - centuries + (centuries >> 2);
  return years * 365 + leapDays + i32(load<u16>(DAYS_BEFORE + 2 * month)) + day - 730_426;
}

function isLeap(year: i32): bool {
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}

/** The microseconds for `HH:MM:SS`, which a point and up to six digits may follow. Otherwise -1. */
function microseconds(start: i32, end: i32): i64 {
  const length = end - start;
  if (length !== 8 && (length < 10 || length > 15 || byteAt(start + 8) !== POINT)) return -1;
  if (byteAt(start + 2) !== COLON || byteAt(start + 5) !== COLON) return -1;
  const hour = pairAt(start);
  const minute = pairAt(start + 3);
  const second = pairAt(start + 6);
  if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) return -1;
  let fraction = 0;
  for (let next = start + 9; next < start + 15; next++) {
    const digit = next < end ? digitAt(next) : 0;
    if (digit > 9) return -1;
    fraction = fraction * 10 + digit;
  }
  return i64(hour * 3600 + minute * 60 + second) * 1_000_000 + fraction;
}

export function putDate(start: i32, end: i32, at: i32): i32 {
  const day = end - start === 10 ? days(start) : NO_DAY;
  return day === NO_DAY ? AS_TEXT : put32(at, day);
}

export function putTime(start: i32, end: i32, at: i32): i32 {
  const time = microseconds(start, end);
  return time < 0 ? AS_TEXT : put64(at, time);
}

export function putTimestamp(start: i32, end: i32, at: i32): i32 {
  if (end - start < 10) return AS_TEXT;
  const day = days(start);
  let time: i64 = 0;
  if (end - start > 10) time = byteAt(start + 10) === SPACE ? microseconds(start + 11, end) : -1;
  return day === NO_DAY || time < 0 ? AS_TEXT : put64(at, i64(day) * MICROSECONDS_A_DAY + time);
}
