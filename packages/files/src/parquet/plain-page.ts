// Turns values in Parquet's plain encoding into cells, with no object for each.
import { type BatchBuilder, NULL_CELL } from "@tableferry/sdk";
import type { SchemaElement } from "hyparquet";
import { type Leaf, MOST_PUT_BYTES, type Stored } from "./read-values.js";

/** Some rows of one column. */
export interface Page {
  readonly rows: number;
  addCell(row: number, builder: BatchBuilder): void;
}

const WIDTHS: Record<string, number | undefined> = { INT32: 4, INT64: 8, FLOAT: 4, DOUBLE: 8, BYTE_ARRAY: 0 };

/** The bytes of each value, or 0 if a value starts with its length. Undefined for a type that the library decodes. */
export function plainWidth({ type = "BOOLEAN", type_length }: SchemaElement): number | undefined {
  return type === "FIXED_LEN_BYTE_ARRAY" ? type_length || undefined : WIDTHS[type];
}

export const viewOf = ({ buffer, byteOffset, length }: Uint8Array) => new DataView(buffer, byteOffset, length);

/** Replaces each definition level with the offset of that row's value, or with `NULL_CELL`. */
export function findValues(values: Uint8Array, width: number, levels: Int32Array): Int32Array {
  const view = viewOf(values);
  let at = 0;
  for (let row = 0; row < levels.length; row++) {
    const isNull = levels[row] === 0;
    levels[row] = isNull ? NULL_CELL : at;
    if (!isNull) at += width || 4 + view.getUint32(at, true);
  }
  if (at > values.length) throw new Error("a page ends within a value");
  return levels;
}

export class PlainPage implements Page {
  readonly rows: number;
  readonly #view: DataView;
  readonly #type: SchemaElement["type"];
  readonly #width: number;
  readonly #put: Leaf["put"];
  readonly #isCanonical: boolean;
  readonly #canonical: Leaf["canonical"];

  /** `starts` has the offset in `values` of each row's value. The values may be a dictionary's. */
  constructor(
    element: SchemaElement,
    leaf: Leaf,
    private readonly values: Uint8Array,
    private readonly starts: Int32Array,
  ) {
    this.rows = starts.length;
    this.#view = viewOf(values);
    this.#type = element.type;
    this.#width = plainWidth(element) ?? 0;
    this.#put = element.type?.startsWith("INT") || leaf.type.kind === "decimal" ? leaf.put : undefined;
    this.#isCanonical = leaf.isCanonical === true && element.type?.endsWith("BYTE_ARRAY") === true;
    this.#canonical = leaf.canonical;
  }

  addCell(row: number, builder: BatchBuilder): void {
    let start = this.starts[row] as number;
    if (start === NULL_CELL) {
      builder.mark(NULL_CELL, 0);
      return;
    }
    let length = this.#width;
    if (length === 0) {
      length = this.#view.getUint32(start, true);
      start += 4;
    }
    const first = builder.length;
    if (this.#isCanonical) {
      builder.reserve(length);
      copyBytes(this.values, start, length, builder.data, first);
      builder.length += length;
      builder.mark(first, builder.length);
      return;
    }
    const put = this.#put;
    const number = put === undefined ? Infinity : this.#wholeNumber(start, length);
    if (put === undefined || Math.abs(number) > Number.MAX_SAFE_INTEGER) {
      builder.add(this.#canonical(this.#stored(start, length)));
      return;
    }
    builder.reserve(MOST_PUT_BYTES);
    builder.length = put(number, builder.data, first);
    builder.mark(first, builder.length);
  }

  /** It is exact if it is a safe integer. */
  #wholeNumber(start: number, length: number): number {
    const view = this.#view;
    if (this.#type === "INT32") return view.getInt32(start, true);
    if (this.#type === "INT64") return view.getInt32(start + 4, true) * 2 ** 32 + view.getUint32(start, true);
    // A decimal's bytes start with the highest.
    let number = length === 0 ? 0 : view.getInt8(start);
    for (let next = start + 1; next < start + length; next++) number = number * 256 + view.getUint8(next);
    return number;
  }

  #stored(start: number, length: number): Stored {
    switch (this.#type) {
      case "INT32":
        return this.#view.getInt32(start, true);
      case "INT64":
        return this.#view.getBigInt64(start, true);
      case "FLOAT":
        return this.#view.getFloat32(start, true);
      case "DOUBLE":
        return this.#view.getFloat64(start, true);
      default:
        return this.values.subarray(start, start + length);
    }
  }
}

function copyBytes(from: Uint8Array, start: number, length: number, to: Buffer, at: number): void {
  // A call to `set` costs more than a short loop.
  if (length > 64) to.set(from.subarray(start, start + length), at);
  else for (let next = 0; next < length; next++) to[at + next] = from[start + next] as number;
}
