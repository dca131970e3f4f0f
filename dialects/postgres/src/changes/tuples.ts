// Decodes the rows in pgoutput's messages.

import {
  ABSENT_CELL,
  type BatchBuilder,
  type BatchSchema,
  type Column,
  type LoggedTable,
  NULL_CELL,
  splitArrayBounds,
} from "@tableferry/sdk";
import { arrayToJson } from "../arrays.js";
import { type Shrink, shrinkFor } from "../copy/text-rows.js";
import { baseType } from "../syntax.js";

const NULL = 110;
const TEXT = 116;

type Rewrite = (text: string) => string;

/** The conversion for a type whose canonical form can't be made in place. */
function rewriteFor(column: Column): Rewrite | undefined {
  const { type } = column;
  if (type.kind === "array") return (text) => arrayToJson(text, type.element);
  if (type.kind !== "decimal" || baseType(column) !== "money") return undefined;
  // The log prints money in the server's locale, always with all its places.
  const scale = type.scale ?? 0;
  return (text) => {
    const digits = text.replace(/\D/g, "").padStart(scale + 1, "0");
    const number = scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits;
    return /[-(]/.test(text) ? `-${number}` : number;
  };
}

/** A test for known enum labels, because the log doesn't announce new ones. */
function labelTestFor({ type }: Column): ((text: string) => boolean) | undefined {
  const element = type.kind === "array" ? type.element : type;
  if (element.kind !== "enum") return undefined;
  const labels = new Set<unknown>([null, ...element.values]);
  if (element === type) return (text) => labels.has(text);
  return (text) => {
    const values: unknown[] = JSON.parse(splitArrayBounds(arrayToJson(text, element))[1]);
    return values.flat(6).every((value) => labels.has(value));
  };
}

/** A column's `fill`, from the catalog's array of one value. */
export function fillOf(column: Column, missing: string): string {
  const element = missing.slice(1, -1);
  const text = element.startsWith('"') ? element.slice(1, -1).replace(/\\(.)/gs, "$1") : element;
  const data = Buffer.from(rewriteFor(column)?.(text) ?? text);
  return data.toString(column.type.kind === "bytes" ? "hex" : "utf8", 0, shrinkFor(column)?.(data, 0, data.length));
}

/** One row in a message: the offset of each cell's type letter, and then the offset of the row's end. */
export type Tuple = Int32Array;

/** Reads the rows of one table, for as long as its columns stay the same. */
export class TupleReader {
  readonly schema: BatchSchema;
  readonly before: Tuple;
  readonly after: Tuple;
  /** Set when `scan` meets a value that its column shouldn't hold. */
  unexpected: { column: Column; isNull: boolean } | undefined;
  readonly #cells;

  constructor({ id, columns, key }: LoggedTable) {
    this.schema = { table: id, columns, key };
    this.before = new Int32Array(columns.length + 1);
    this.after = new Int32Array(columns.length + 1);
    this.#cells = columns.map((column) => ({
      column,
      required: !column.nullable,
      inKey: key?.includes(column.name) ?? false,
      shrink: shrinkFor(column) as Shrink | undefined,
      rewrite: rewriteFor(column),
      hasLabel: labelTestFor(column),
    }));
  }

  /**
   * Finds the cells of the row at `at`, and returns its end. Unless the row is `whole`, only its key has real values.
   */
  scan(data: Buffer, at: number, tuple: Tuple, whole: boolean): number {
    let index = 0;
    at += 2;
    for (const { column, required, hasLabel } of this.#cells) {
      tuple[index++] = at;
      const letter = data[at++];
      if (letter === TEXT) {
        const start = at + 4;
        at = start + lengthAt(data, at);
        if (hasLabel?.(data.toString("utf8", start, at)) === false) this.unexpected = { column, isNull: false };
      } else if (letter === NULL && required && whole) this.unexpected = { column, isNull: true };
    }
    tuple[index] = at;
    return at;
  }

  /** Writes a scanned row. A value that the log omits as unchanged is taken from `before`, if that has it. */
  write(builder: BatchBuilder, data: Buffer, tuple: Tuple, whole: boolean, before?: Tuple): void {
    const cells = this.#cells;
    // Copying the row once, headers included, costs less than copying each cell.
    const shift = append(builder, data, tuple[0] as number, tuple[cells.length] as number);
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index] as (typeof cells)[number];
      let at = tuple[index] as number;
      let end = tuple[index + 1] as number;
      let offset = shift;
      if (!whole && !cell.inKey) {
        builder.mark(ABSENT_CELL, 0);
        continue;
      }
      if (data[at] === NULL) {
        builder.mark(NULL_CELL, 0);
        continue;
      }
      if (data[at] !== TEXT) {
        if (!before || data[before[index] as number] !== TEXT) {
          builder.mark(ABSENT_CELL, 0);
          continue;
        }
        at = before[index] as number;
        end = before[index + 1] as number;
        offset = append(builder, data, at, end);
      }
      const start = at + 5 + offset;
      if (cell.rewrite) builder.add(cell.rewrite(data.toString("utf8", at + 5, end)));
      else builder.mark(start, cell.shrink ? cell.shrink(builder.data, start, end + offset) : end + offset);
    }
    builder.endRow();
  }
}

/** Copies bytes to the builder, and returns the difference between their new and old offsets. */
function append(builder: BatchBuilder, data: Buffer, start: number, end: number): number {
  builder.reserve(end - start);
  const shift = builder.length - start;
  builder.length += data.copy(builder.data, builder.length, start, end);
  return shift;
}

/** Like `readInt32BE`, without its checks of the offset. */
function lengthAt(data: Buffer, at: number): number {
  const high = ((data[at] as number) << 24) | ((data[at + 1] as number) << 16);
  return high | ((data[at + 2] as number) << 8) | (data[at + 3] as number);
}
