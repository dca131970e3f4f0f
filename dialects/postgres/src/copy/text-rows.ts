import { isUtf8 } from "node:buffer";
import {
  type BatchBuilder,
  type Column,
  NULL_CELL,
  type RowBatch,
  spellOption,
  TableferryError,
} from "@tableferry/sdk";
import { arrayToJson } from "../arrays.js";
import { findCells } from "./find-cells.js";
import { BACKSLASH, LETTER_N } from "./text-bytes.js";

const PLUS = 43;
/** The byte that each letter stands for after a backslash. */
export const UNESCAPED = Uint8Array.from({ length: 256 }, (_, byte) => byte);
for (const [letter, byte] of Object.entries({ b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 })) {
  UNESCAPED[letter.charCodeAt(0)] = byte;
}

export const hexDigit = (byte = 0): number => (byte & 15) + (byte >> 6) * 9;

/** Turns a cell into its canonical form in place, and gives its new end. */
export type Shrink = (data: Buffer, start: number, end: number) => number;

/**
 * Finds the cells in the rows of a text `COPY`. Where it can, it leaves the text intact, for a target that loads the
 * same format.
 */
export class TextRows {
  readonly #shrinks: (Shrink | undefined)[];
  /** The indexes of the batch's cells that contain escapes. */
  #escaped: number[] = [];

  /** With `unchecked`, the server hasn't checked that the text is UTF-8. */
  constructor(
    private readonly builder: BatchBuilder,
    private readonly unchecked = false,
  ) {
    this.#shrinks = builder.schema.columns.map(shrinkFor);
  }

  /** Marks the cells of the rows that lie in the builder from offset `at` on. */
  scan(at: number): void {
    const { builder } = this;
    const { data } = builder;
    const width = this.#shrinks.length;
    const { cells, escaped, rows } = findCells(data, at, builder.length);
    for (const cell of escaped) {
      const start = cells[2 * cell] as number;
      if (data[start] === BACKSLASH && data[start + 1] === LETTER_N) {
        cells[2 * cell] = NULL_CELL;
        cells[2 * cell + 1] = 0;
      } else if (this.#shrinks[cell % width]) {
        cells[2 * cell + 1] = decode(data, start, cells[2 * cell + 1] as number, start);
      } else this.#escaped.push(builder.rowCount * width + cell);
    }
    for (const [column, shrink] of this.#shrinks.entries()) {
      if (!shrink) continue;
      for (let place = 2 * column; place < cells.length; place += 2 * width) {
        const start = cells[place] as number;
        if (start !== NULL_CELL) cells[place + 1] = shrink(data, start, cells[place + 1] as number);
      }
    }
    builder.markRows(cells, rows);
  }

  take(): RowBatch {
    const batch = this.builder.take();
    const { cells, data, byteLength } = batch;
    const needed = this.#escaped.reduce(
      (sum, cell) => sum + (cells[2 * cell + 1] as number) - (cells[2 * cell] as number),
      0,
    );
    let intact = byteLength + needed <= data.length && this.#shrinks.every((shrink) => shrink === undefined);
    for (const cell of this.#escaped.splice(0)) {
      const start = cells[2 * cell] as number;
      const end = cells[2 * cell + 1] as number;
      const into = intact ? batch.byteLength : start;
      const last = decode(data, start, end, into);
      cells[2 * cell] = into;
      cells[2 * cell + 1] = last;
      if (!intact) continue;
      batch.byteLength = last;
      // Other loaders don't know the escapes for vertical tab and form feed.
      for (let at = into; at < last && intact; at++) intact = data[at] !== 11 && data[at] !== 12;
    }
    if (intact) batch.tabText = byteLength;
    if (this.unchecked) expectUtf8(batch);
    return convertArrays(batch);
  }
}

/** Unescapes a cell to offset `at`, and returns the end of the result. */
function decode(data: Buffer, start: number, end: number, at: number): number {
  for (let next = start; next < end; next++) {
    const byte = data[next] as number;
    data[at++] = byte === BACKSLASH ? (UNESCAPED[data[++next] as number] as number) : byte;
  }
  return at;
}

/** Whether the server's text for the column's values is their canonical form. */
export const printsCanonically = (column: Column) => column.type.kind !== "array" && shrinkFor(column) === undefined;

export function shrinkFor(column: Column): Shrink | undefined {
  if (column.verbatim) return undefined;
  switch (column.type.kind) {
    case "boolean":
      return (data, start, end) => {
        data[start] = data[start] === 116 ? 49 : 48;
        return end;
      };
    case "bytes":
      return (data, start, end) => {
        let out = start;
        for (let at = start + 2; at < end; at += 2) data[out++] = (hexDigit(data[at]) << 4) | hexDigit(data[at + 1]);
        return out;
      };
    case "instant":
      // Drops the `+00`, which ` BC` may follow and which `infinity` lacks.
      return (data, _, end) => {
        if (data[end - 6] === PLUS) data.copyWithin(end - 6, end - 3, end);
        else if (data[end - 3] !== PLUS) return end;
        return end - 3;
      };
    default:
      return undefined;
  }
}

/** Checks the columns whose type has no way to say that it may be malformed, such as JSON and arrays. */
function expectUtf8(batch: RowBatch): void {
  if (isUtf8(batch.data.subarray(0, batch.byteLength))) return;
  for (const [at, { name, type }] of batch.schema.columns.entries()) {
    if (type.kind === "bytes" || (type.kind === "text" && type.malformed)) continue;
    for (let row = 0; row < batch.rowCount; row++) {
      const cell = batch.cell(row, at);
      if (cell === null || isUtf8(cell)) continue;
      const value = JSON.stringify(cell.toString("utf8", 0, 60));
      throw new TableferryError("BAD_VALUE", `column ${name}: the value ${value} is not valid UTF-8`, {
        column: name,
        hint: `Correct the value. Or cast the column to text in a ${spellOption("query")}, which gives you the choices for text.`,
      });
    }
  }
}

function convertArrays(batch: RowBatch): RowBatch {
  for (const [at, { type, verbatim }] of batch.schema.columns.entries()) {
    if (type.kind === "array" && !verbatim) batch.mapText(at, (text) => arrayToJson(text, type.element));
  }
  return batch;
}
