// Reads a column's cells. The usual values come straight from the bytes, and the rest by way of their text.

import { isUtf8 } from "node:buffer";
import { ABSENT_CELL, type Column } from "@tableferry/sdk";
import { type ValueType, valueTypeOf } from "../tree.js";
import { dateOf, HOUR, isRealDate, MINUTE, type Moment, SECOND } from "../values/calendar.js";
import { Decimal } from "../values/decimal.js";
import { EvaluationFailure, fail } from "../values/failure.js";
import { POWERS_OF_TEN } from "../values/integer.js";
import { codecOf, type Value } from "../values/value.js";
import { limitsOf } from "./limits.js";
import { type Cursor, type Run, type Term, termOf } from "./term.js";

/** Undefined leaves the cell to the slow way. */
type QuickRead = (data: Buffer, start: number, end: number) => Value | undefined;

/** Unlike other failures, this one says nothing about the value, so `try` doesn't catch it. */
export const ABSENT = new EvaluationFailure("needs a value that the source's log leaves out");

const SPACE = 0x20;
const DASH = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
/** In a column with a `charset`, this byte parts a text from the bytes that it was stored as. */
const OTHER_SPELLING = 0xfe;
const MAX_EXACT_DIGITS = 15;
/** Up to this length, building a string is quicker than a call into Node. */
const SHORT_TEXT = 12;

/** NaN if any byte is no digit. */
function digits(data: Buffer, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = (data[at] as number) - ZERO;
    if (digit < 0 || digit > 9) return Number.NaN;
    value = value * 10 + digit;
  }
  return value;
}

function readInteger(data: Buffer, start: number, end: number): number | undefined {
  const first = data[start] === DASH ? start + 1 : start;
  if (end <= first || end - first > MAX_EXACT_DIGITS) return undefined;
  const value = digits(data, first, end);
  if (Number.isNaN(value)) return undefined;
  return first > start ? -value : value;
}

function readDecimal(data: Buffer, start: number, end: number): Decimal | undefined {
  const first = data[start] === DASH ? start + 1 : start;
  if (end - first > MAX_EXACT_DIGITS) return undefined;
  let point = first;
  while (point < end && data[point] !== POINT) point++;
  const scale = Math.max(0, end - point - 1);
  const units = digits(data, first, point) * (POWERS_OF_TEN[scale] as number) + digits(data, point + 1, end);
  if (point === first || Number.isNaN(units)) return undefined;
  return new Decimal(first > start ? -units : units, scale);
}

function readDate(data: Buffer, start: number, end: number): number | undefined {
  if (end - start !== 10 || data[start + 4] !== DASH || data[start + 7] !== DASH) return undefined;
  const year = digits(data, start, start + 4);
  const month = digits(data, start + 5, start + 7);
  const day = digits(data, start + 8, end);
  return year > 0 && isRealDate(year, month, day) ? dateOf(year, month, day) : undefined;
}

function readMoment(data: Buffer, start: number, end: number): Moment | undefined {
  const clock = start + 11;
  const fraction = clock + 9;
  const places = Math.max(0, end - fraction);
  const hasEnd = end === fraction - 1 || (places > 0 && places <= 9 && data[fraction - 1] === POINT);
  if (!hasEnd || data[clock - 1] !== SPACE || data[clock + 2] !== COLON || data[clock + 5] !== COLON) return undefined;
  const day = readDate(data, start, start + 10);
  const hours = digits(data, clock, clock + 2);
  const minutes = digits(data, clock + 3, clock + 5);
  const seconds = digits(data, clock + 6, clock + 8);
  const nanoseconds = digits(data, fraction, end) * (POWERS_OF_TEN[9 - places] as number);
  if (day === undefined || !(hours < 24 && minutes < 60 && seconds < 60 && nanoseconds >= 0)) return undefined;
  return { day, time: hours * HOUR + minutes * MINUTE + seconds * SECOND + nanoseconds };
}

function readShortAscii(data: Buffer, start: number, end: number): string | undefined {
  if (end - start > SHORT_TEXT) return undefined;
  let text = "";
  for (let at = start; at < end; at++) {
    const byte = data[at] as number;
    if (byte > 0x7f) return undefined;
    text += String.fromCharCode(byte);
  }
  return text;
}

const readBytes: QuickRead = (data, start, end) => data.subarray(start, end);

const QUICK_READS: Partial<Record<ValueType, QuickRead>> = {
  boolean: (data, start, end) => [false, true][readInteger(data, start, end) ?? 2],
  integer: readInteger,
  decimal: readDecimal,
  date: readDate,
  timestamp: readMoment,
  instant: readMoment,
  text: readShortAscii,
  bytes: readBytes,
  other: readBytes,
};

function readText({ name, type }: Column, data: Buffer, start: number, end: number): string {
  const text = data.toString("utf8", start, end);
  if (!text.includes("\ufffd")) return text;
  const cell = data.subarray(start, end);
  const mark = "charset" in type && type.charset ? cell.indexOf(OTHER_SPELLING) : -1;
  const own = mark < 0 ? cell : cell.subarray(0, mark);
  return isUtf8(own) ? own.toString() : fail(`reads a value of ${name} that isn't Unicode`);
}

/** Where the cell starts, or a negative number for NULL. */
function startOf(cursor: Cursor, offset: number): number {
  const start = cursor.cells[cursor.first + offset] as number;
  if (start === ABSENT_CELL) throw ABSENT;
  return start;
}

export function columnTerm(column: Column, index: number): Term {
  const type = valueTypeOf(column.type);
  const offset = 2 * index;
  const quickRead = QUICK_READS[type];
  const { parse } = codecOf(type === "json" && !column.unchecked ? "text" : type);
  const isPadded = column.type.kind === "text" && column.type.fixed === true;
  const isFloat32 = column.type.kind === "float" && column.type.bits === 32;
  const run: Run = (cursor) => {
    const start = startOf(cursor, offset);
    if (start < 0) return null;
    const { data } = cursor;
    let end = cursor.cells[cursor.first + offset + 1] as number;
    while (isPadded && end > start && data[end - 1] === SPACE) end--;
    const value = quickRead?.(data, start, end) ?? parse(readText(column, data, start, end));
    if (value === undefined) return fail(`can't read a value of ${column.name} as ${type}`);
    return isFloat32 ? Math.fround(value as number) : value;
  };
  return { ...termOf(limitsOf(column.type), column.nullable, run), isNull: (cursor) => startOf(cursor, offset) < 0 };
}
