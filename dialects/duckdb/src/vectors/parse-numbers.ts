// Reads common values as the integers that DuckDB stores. Each parser gives NaN for anything unusual.

const ZERO = 48;
const MINUS = 45;
const POINT = 46;
const NOT_DIGITS = -1e5;
const POWERS = Array.from({ length: 19 }, (_, power) => Number(`1e${power}`));
const DATE_LENGTH = "2000-01-01".length;
const TIMESTAMP_LENGTH = "2000-01-01 00:00:00".length;
const DAYS_BEFORE = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
/** From the start of year 1 to 1970. */
const EPOCH_DAY = 719_162;

/** Very negative unless both are digits, which is quicker than a test of each field. */
function twoDigits(data: Uint8Array, at: number): number {
  const tens = (data[at] as number) - ZERO;
  const ones = (data[at + 1] as number) - ZERO;
  return tens >>> 0 > 9 || ones >>> 0 > 9 ? NOT_DIGITS : tens * 10 + ones;
}

/** A number in units of `10 ** -scale`. */
export function scaled(data: Uint8Array, start: number, end: number, scale: number): number {
  const negative = data[start] === MINUS;
  const first = negative ? start + 1 : start;
  let value = 0;
  let places = 0;
  for (let at = first; at < end; at++) {
    const digit = (data[at] as number) - ZERO;
    if (digit >= 0 && digit <= 9) value = value * 10 + digit;
    else if (data[at] === POINT && places === 0) places = end - at - 1;
    else return Number.NaN;
  }
  if (first === end || places > scale) return Number.NaN;
  value *= POWERS[scale - places] as number;
  return negative ? 0 - value : value;
}

function daysAt(data: Uint8Array, start: number): number {
  const year = twoDigits(data, start) * 100 + twoDigits(data, start + 2);
  const month = twoDigits(data, start + 5);
  const day = twoDigits(data, start + 8);
  if (data[start + 4] !== MINUS || !(year >= 1 && month >= 1 && month <= 12 && day >= 1)) return Number.NaN;
  const leapDay = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  const before = (DAYS_BEFORE[month - 1] as number) + (month > 2 ? leapDay : 0);
  const through = (DAYS_BEFORE[month] as number) + (month > 1 ? leapDay : 0);
  if (before + day > through) return Number.NaN;
  const past = year - 1;
  const leapDays = (past >> 2) - ((past / 100) | 0) + ((past / 400) | 0);
  return past * 365 + leapDays + before + day - 1 - EPOCH_DAY;
}

/** A date as days since 1970. */
export function days(data: Uint8Array, start: number, end: number): number {
  return end - start === DATE_LENGTH ? daysAt(data, start) : Number.NaN;
}

/** A timestamp as microseconds since 1970. */
export function microseconds(data: Uint8Array, start: number, end: number): number {
  const point = start + TIMESTAMP_LENGTH;
  if (end < point || (end > point && data[point] !== POINT)) return Number.NaN;
  const hour = twoDigits(data, start + 11);
  const minute = twoDigits(data, start + 14);
  const second = twoDigits(data, start + 17);
  if (hour < 0 || minute < 0 || second < 0) return Number.NaN;
  const seconds = daysAt(data, start) * 86_400 + hour * 3600 + minute * 60 + second;
  return seconds * 1e6 + (end > point ? scaled(data, point, end, 6) : 0);
}
