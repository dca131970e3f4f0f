// The lowest and highest value of a column in a row group, by which readers skip the groups that they don't need.

import type { SchemaElement } from "hyparquet";
import type { PlainValues } from "./buffers.js";

/** The library shortens a long bound further, and rounds a shortened maximum up. */
const LONGEST_BOUND = 1024;

type Compare = (view: DataView, one: number, other: number) => number;

const compareInt32: Compare = (view, one, other) => view.getInt32(one, true) - view.getInt32(other, true);
const compareUint32: Compare = (view, one, other) => view.getUint32(one, true) - view.getUint32(other, true);

function compareBytes(view: DataView, one: number, other: number, length: number): number {
  for (let at = 0; at < length; at++) {
    const difference = view.getUint8(one + at) - view.getUint8(other + at);
    if (difference !== 0) return difference;
  }
  return 0;
}

const compareText: Compare = (view, one, other) => {
  const oneLength = view.getUint32(one, true);
  const otherLength = view.getUint32(other, true);
  return compareBytes(view, one + 4, other + 4, Math.min(oneLength, otherLength)) || oneLength - otherLength;
};

function comparisonOf({ type, converted_type: converted }: SchemaElement): Compare | undefined {
  const highWord = converted?.startsWith("UINT") ? compareUint32 : compareInt32;
  switch (type) {
    case "BOOLEAN":
      return (view, one, other) => compareBytes(view, one, other, 1);
    case "INT32":
      return highWord;
    case "INT64":
      return (view, one, other) => highWord(view, one + 4, other + 4) || compareUint32(view, one, other);
    case "FLOAT":
      return (view, one, other) => orderOf(view.getFloat32(one, true), view.getFloat32(other, true));
    case "DOUBLE":
      return (view, one, other) => orderOf(view.getFloat64(one, true), view.getFloat64(other, true));
    case "FIXED_LEN_BYTE_ARRAY":
      if (converted !== "DECIMAL") return (view, one, other) => compareBytes(view, one, other, 16);
      return (view, one, other) => view.getInt8(one) - view.getInt8(other) || compareBytes(view, one, other, 16);
    default:
      return converted === "UTF8" ? compareText : undefined;
  }
}

/** Subtracting equal infinities would give NaN. */
const orderOf = (one: number, other: number) => (one === other ? 0 : one - other);

/** Undefined if there are no values, if their type has no useful order, or if one is NaN, which readers sort differently. */
export function boundsOf(values: PlainValues, element: SchemaElement) {
  const compare = comparisonOf(element);
  if (!compare || values.length === 0) return undefined;
  const { view, length } = values;
  let lowest = 0;
  let highest = 0;
  for (let at = 0; at < length; at = values.endOf(at)) {
    const order = compare(view, at, highest);
    if (Number.isNaN(order)) return undefined;
    if (order > 0) highest = at;
    else if (order < 0 && compare(view, at, lowest) < 0) lowest = at;
  }
  const bound = (at: number) => {
    const start = values.width > 0 ? at : at + 4;
    return boundValue(values.data.subarray(start, Math.min(values.endOf(at), start + LONGEST_BOUND)), element);
  };
  const min = bound(lowest);
  const max = bound(highest);
  // The format asks for the zero that includes the other.
  return { min_value: min === 0 ? -0 : min, max_value: max === 0 ? 0 : max };
}

/** A bound's stored bytes as the value from which the library writes the same bytes. */
export function boundValue(stored: Uint8Array, { type, converted_type }: SchemaElement) {
  const bytes = Buffer.from(stored);
  const isDecimal = converted_type === "DECIMAL";
  if (type === "BOOLEAN") return bytes[0] === 1;
  if (type === "INT32") return isDecimal ? BigInt(bytes.readInt32LE()) : bytes.readInt32LE();
  if (type === "INT64") return bytes.readBigInt64LE();
  if (type === "FLOAT") return bytes.readFloatLE();
  if (type === "DOUBLE") return bytes.readDoubleLE();
  return isDecimal ? (bytes.readBigInt64BE() << 64n) | bytes.readBigUInt64BE(8) : bytes;
}
