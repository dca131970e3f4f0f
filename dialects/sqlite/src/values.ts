// Converts between the driver's values and a batch's cells.
import { type Column, floatText, type LogicalType, plainDecimal, withUtcOffset } from "@tableferry/sdk";
import { affinity, declaredHint } from "./types.js";
import type { CellTexts } from "./values/cell-texts.js";
import { fromEpoch, type TimeUnit } from "./values/epoch-times.js";

export type Stored = bigint | number | string | Buffer;
export type StoredRow = (Stored | null)[];

// A verbatim cell keeps its storage class: `'text'`, `x` and a blob, an integer's digits, or a real with a point.
const QUOTE = 39;
const BLOB = 120;
const BLOB_MARK = Buffer.from([BLOB]);

const MINUS = 45;
const ZERO = 48;

export type CellEncoder = (value: Stored) => string | Buffer;

/** Whether the column's cells depend on which numbers are stored as integers. */
export const needsStorageClass = (column: Column) => Boolean(column.verbatim || column.options?.timeUnit);

/** Whether the column's cells are its stored text, unchanged. */
export const keepsText = ({ type, verbatim }: Column) => !verbatim && !hasTimeOfDay(type);

const hasTimeOfDay = ({ kind }: LogicalType) => kind === "timestamp" || kind === "instant";

export function cellEncoder(column: Column): CellEncoder {
  const encode = storedEncoder(column);
  const unit = column.options?.timeUnit as TimeUnit | undefined;
  if (!unit || column.verbatim) return encode;
  const declared = declaredHint(column.nativeType);
  return (value) => encode(typeof value === "bigint" ? fromEpoch(value, unit, declared) : value);
}

function storedEncoder({ type, verbatim }: Column): CellEncoder {
  if (verbatim) {
    return (value) => {
      if (typeof value === "string") return `'${value}'`;
      if (typeof value === "number") return floatText(value).replace(/^-?\d+$/, "$&.0");
      return typeof value === "bigint" ? String(value) : Buffer.concat([BLOB_MARK, value]);
    };
  }
  const calendar = hasTimeOfDay(type);
  return (value) => {
    if (typeof value === "string") return calendar ? withoutIsoMarks(value) : value;
    if (typeof value === "object") return value;
    const text = typeof value === "number" ? floatText(value) : String(value);
    return type.kind === "decimal" && text.includes("e") ? (plainDecimal(text) ?? text) : text;
  };
}

function withoutIsoMarks(text: string): string {
  return /[TZ+]/.test(text) ? text.replace("T", " ").replace(/(Z|\+00:00)$/, "") : text;
}

/** Gives the value of the cell that lies between two offsets. */
export type CellDecoder = (cells: CellTexts, start: number, end: number) => Stored;

/** For a value that is stored straight into the column, and so gets its affinity. */
export function columnDecoder(column: Column): CellDecoder {
  const decode = cellDecoder(column);
  const isInteger = column.type.kind === "integer" || column.type.kind === "boolean";
  const makesIntegers = ["integer", "numeric"].includes(affinity(column.nativeType));
  if (!isInteger || !makesIntegers) return decode;
  // The driver binds a number as a real, which such a column turns back. That is quicker than making a bigint.
  return (cells, start, end) => shortInteger(cells.data, start, end) ?? decode(cells, start, end);
}

/** The cell's value, if it is an integer with so few digits that a number holds it. */
function shortInteger(data: Buffer, start: number, end: number): number | undefined {
  const first = data[start] === MINUS ? start + 1 : start;
  if (end <= first || end - first > 15) return undefined;
  let value = 0;
  for (let at = first; at < end; at++) {
    const digit = (data[at] as number) - ZERO;
    if (digit < 0 || digit > 9) return undefined;
    value = value * 10 + digit;
  }
  return first === start ? value : 0 - value;
}

export function cellDecoder({ type, verbatim }: Column): CellDecoder {
  const fromText =
    (convert: (text: string) => Stored): CellDecoder =>
    (cells, start, end) =>
      convert(cells.text(start, end));
  const number = (text: string) => (/^-?\d+$/.test(text) ? BigInt(text) : Number(text));
  if (verbatim) {
    return (cells, start, end) => {
      const mark = cells.data[start];
      if (mark === QUOTE) return cells.text(start + 1, end - 1);
      return mark === BLOB ? cells.data.subarray(start + 1, end) : number(cells.text(start, end));
    };
  }
  switch (type.kind) {
    case "bytes":
    case "spatial":
      return (cells, start, end) => cells.data.subarray(start, end);
    case "boolean":
      return fromText(BigInt);
    // Integers beyond 64 bits, and NaN, stay text. Only a column with no affinity is given them.
    case "integer":
      return fromText(
        type.bits < 64 || type.signed ? BigInt : (text) => (BigInt(text) < 2n ** 63n ? BigInt(text) : text),
      );
    case "float":
      return fromText((text) => {
        if (text === "NaN") return text;
        return type.bits === 32 ? Math.fround(Number(text)) : Number(text);
      });
    case "decimal":
      return type.storedAsFloat ? fromText((text) => (/\d/.test(text) ? asNumber(text) : text)) : asText;
    case "instant":
      return fromText(withUtcOffset);
    default:
      return asText;
  }
}

const asText: CellDecoder = (cells, start, end) => cells.text(start, end);

/** Parses a number here, since SQLite's own parsing of a fraction can be one bit off. */
function asNumber(text: string): Stored {
  const whole = text.replace(/\.0*$/, "");
  return !whole.includes(".") && BigInt.asIntN(64, BigInt(whole)) === BigInt(whole) ? BigInt(whole) : Number(text);
}
