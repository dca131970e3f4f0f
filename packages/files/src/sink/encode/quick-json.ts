// Writes common values without making a string. For a canonical cell, the bytes are the same as `jsonValue` gives.

import type { LogicalType } from "@tableferry/sdk";
import { putBytes } from "./put-bytes.js";

const SPACE = 32;
const QUOTE = 34;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
const LETTER_T = 84;
const LETTER_Z = 90;
const BACKSLASH = 92;
const TILDE = 126;
const DATE_LENGTH = "2000-01-01".length;
const TIMESTAMP_LENGTH = "2000-01-01 00:00:00".length;

/** Writes a cell to `out` from offset `at`, and gives the new length. Gives undefined if it needs `jsonValue`. */
export type PutValue = (data: Buffer, start: number, end: number, out: Buffer, at: number) => number | undefined;

export function quickWriter({ kind }: LogicalType): PutValue | undefined {
  switch (kind) {
    case "integer":
      return putBytes;
    case "text":
    case "enum":
    case "uuid":
    case "decimal":
    case "time":
      return putString;
    case "date":
      return putDate;
    case "timestamp":
      return putTimestamp;
    case "instant":
      return putInstant;
    default:
      return undefined;
  }
}

/** Takes printable ASCII that needs no escapes. */
const putString: PutValue = (data, start, end, out, at) => {
  let length = at;
  out[length++] = QUOTE;
  for (let next = start; next < end; next++) {
    const byte = data[next] as number;
    if (byte < SPACE || byte > TILDE || byte === QUOTE || byte === BACKSLASH) return undefined;
    out[length++] = byte;
  }
  out[length++] = QUOTE;
  return length;
};

const putDate: PutValue = (data, start, end, out, at) =>
  end - start === DATE_LENGTH ? putString(data, start, end, out, at) : undefined;

/** Takes a year of four digits that isn't BC. It drops the zeros at the end of a fraction. */
const putTimestamp: PutValue = (data, start, end, out, at) => {
  const endOfSeconds = start + TIMESTAMP_LENGTH;
  if (end < endOfSeconds || data[start + DATE_LENGTH] !== SPACE) return undefined;
  if (end > endOfSeconds && !isFraction(data, endOfSeconds, end)) return undefined;
  let last = end;
  while (last > endOfSeconds && (data[last - 1] === ZERO || data[last - 1] === POINT)) last--;
  const length = putString(data, start, last, out, at);
  out[at + 1 + DATE_LENGTH] = LETTER_T;
  return length;
};

function isFraction(data: Buffer, start: number, end: number): boolean {
  for (let at = start + 1; at < end; at++) if ((data[at] as number) < ZERO || (data[at] as number) > NINE) return false;
  return data[start] === POINT;
}

const putInstant: PutValue = (data, start, end, out, at) => {
  const length = putTimestamp(data, start, end, out, at);
  if (length === undefined) return undefined;
  out[length - 1] = LETTER_Z;
  out[length] = QUOTE;
  return length + 1;
};
