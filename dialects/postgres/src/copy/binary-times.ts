// Writes dates and times for a binary COPY, which counts from the year 2000. Each function returns the end of what it
// wrote, or -1 if the value must go as text. Text is read four bytes at a time.
import { putLong } from "./binary-numbers.js";

const NO_DAY = 1 << 30;
const MONTH_DAYS = Uint8Array.of(0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31);
/** The days before each month, in a year that starts in March and so has the leap day last. */
const DAYS_BEFORE = Uint16Array.of(0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275);
const TWO_32 = 2 ** 32;

/** Four bytes, less what they would be for zeros: digits become their values, and the right separators 0. */
const word = (text: DataView, at: number, zeros: number) => text.getInt32(at) ^ zeros;
/** Not zero if a byte of the word is above 9. */
const nonDigits = (digits: number) => (digits | ((digits & 0x0f0f0f0f) + 0x06060606)) & 0xf0f0f0f0;
/** The number in the word's last two bytes. */
const pair = (digits: number) => ((digits >> 8) & 15) * 10 + (digits & 15);

function days(text: DataView, at: number): number {
  const yyyy = word(text, at, 0x30303030);
  const mm = word(text, at + 4, 0x2d30302d);
  const dd = text.getInt16(at + 8) ^ 0x3030;
  if (nonDigits(yyyy) | nonDigits((mm << 8) | dd) | (mm & 0xff0000ff)) return NO_DAY;
  const year = pair(yyyy >> 16) * 100 + pair(yyyy);
  const month = pair(mm >> 8);
  const day = pair(dd);
  if (year < 1 || month > 12 || day < 1 || day > (MONTH_DAYS[month] as number)) return NO_DAY;
  const years = month > 2 ? year : year - 1;
  const centuries = (years / 100) | 0;
  const isLeap = (year & 3) === 0 && (year % 100 !== 0 || (year & 15) === 0);
  if (!isLeap && month === 2 && day === 29) return NO_DAY;
  return years * 365 + (years >> 2) - centuries + (centuries >> 2) + (DAYS_BEFORE[month] as number) + day - 730_426;
}

/** The whole seconds since midnight, or -1 if the text doesn't start with a plain time. */
function seconds(text: DataView, at: number, end: number): number {
  if (end - at < 8) return -1;
  const head = word(text, at, 0x30303a30);
  const tail = word(text, at + 4, 0x303a3030);
  if (nonDigits(head) | nonDigits(tail) | (head & 0xff00) | (tail & 0xff0000)) return -1;
  const hour = pair(head >> 16);
  const minute = (head & 15) * 10 + (tail >> 24);
  const second = pair(tail);
  return hour > 23 || minute > 59 || second > 59 ? -1 : hour * 3600 + minute * 60 + second;
}

/** The value of what follows the seconds, or -1 unless that is nothing, or a point and up to six digits. */
function microseconds(text: DataView, at: number, end: number): number {
  if (at >= end) return 0;
  if (end - at === 1 || end - at > 7 || text.getUint8(at) !== 46) return -1;
  let fraction = 0;
  for (let next = at + 1; next < at + 7; next++) {
    const digit = next < end ? text.getUint8(next) ^ 48 : 0;
    if (digit > 9) return -1;
    fraction = fraction * 10 + digit;
  }
  return fraction;
}

export function putDate(text: DataView, start: number, end: number, to: DataView, at: number): number {
  const day = end - start === 10 ? days(text, start) : NO_DAY;
  to.setInt32(at, day);
  return day === NO_DAY ? -1 : at + 4;
}

export function putTime(text: DataView, start: number, end: number, to: DataView, at: number): number {
  const whole = seconds(text, start, end);
  const fraction = microseconds(text, start + 8, end);
  return whole < 0 || fraction < 0 ? -1 : putLong(whole * 1e6 + fraction, to, at);
}

export function putTimestamp(text: DataView, start: number, end: number, to: DataView, at: number): number {
  if (end - start < 10) return -1;
  let whole = 0;
  if (end - start > 10) whole = text.getUint8(start + 10) === 32 ? seconds(text, start + 11, end) : -1;
  const fraction = microseconds(text, start + 19, end);
  const day = days(text, start);
  if (day === NO_DAY || whole < 0 || fraction < 0) return -1;
  // The sum is too large for a double, so a day's microseconds are split into 20 * 2 ** 32 + 500,654,080.
  const low = day * 500_654_080 + whole * 1e6 + fraction;
  const carry = Math.floor(low / TWO_32);
  to.setInt32(at, day * 20 + carry);
  to.setUint32(at + 4, low - carry * TWO_32);
  return at + 8;
}
