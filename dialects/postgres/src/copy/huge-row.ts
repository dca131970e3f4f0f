import { type BatchBuilder, type Column, NULL_CELL } from "@tableferry/sdk";
import { BACKSLASH, LETTER_N, NEWLINE, TAB } from "./text-bytes.js";
import { hexDigit, shrinkFor, UNESCAPED } from "./text-rows.js";

const LETTER_X = 120;
const HUGE_BYTES = 8 << 20;

const isHex = (column: Column | undefined) => column?.type.kind === "bytes" && !column.verbatim;

/** Decodes a row of a text `COPY` as it arrives, since its bytes come in hexadecimal and would take twice the room. */
export class HugeRow {
  #column = 0;
  #cellStart: number;
  #isNull = false;
  #afterBackslash = false;
  #afterFirstDigit = false;

  /** Undefined if a row that takes this much text is better held whole. */
  static start(builder: BatchBuilder, size: number): HugeRow | undefined {
    if (size <= HUGE_BYTES || !builder.schema.columns.some(isHex)) return undefined;
    builder.reserve(Math.ceil(size / 2));
    return new HugeRow(builder);
  }

  private constructor(private readonly builder: BatchBuilder) {
    this.#cellStart = builder.length;
  }

  /** Takes bytes up to the end of the row, and returns how many. */
  add(bytes: Buffer): number {
    const { builder } = this;
    builder.reserve(bytes.length);
    for (let at = this.#addToCell(bytes, 0); at < bytes.length; at = this.#addToCell(bytes, at + 1)) {
      this.#endCell();
      if (bytes[at] !== NEWLINE) continue;
      builder.endRow();
      return at + 1;
    }
    return bytes.length;
  }

  /** Returns the offset at which the cell or the bytes end. */
  #addToCell(bytes: Buffer, from: number): number {
    const { data, schema } = this.builder;
    const hex = isHex(schema.columns[this.#column]);
    let { length } = this.builder;
    let at = from;
    for (; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (byte === TAB || byte === NEWLINE) break;
      if (this.#afterBackslash) {
        this.#afterBackslash = false;
        if (byte === LETTER_N) this.#isNull = true;
        else if (!hex) data[length++] = UNESCAPED[byte] as number;
      } else if (byte === BACKSLASH) this.#afterBackslash = true;
      else if (!hex) data[length++] = byte;
      else if (byte !== LETTER_X) {
        if (this.#afterFirstDigit) data[length - 1] = 16 * (data[length - 1] as number) + hexDigit(byte);
        else data[length++] = hexDigit(byte);
        this.#afterFirstDigit = !this.#afterFirstDigit;
      }
    }
    this.builder.length = length;
    return at;
  }

  #endCell(): void {
    const { builder } = this;
    const { data, length, schema } = builder;
    const column = schema.columns[this.#column++] as Column;
    const shrink = isHex(column) ? undefined : shrinkFor(column);
    if (this.#isNull) builder.mark(NULL_CELL, 0);
    else builder.mark(this.#cellStart, shrink?.(data, this.#cellStart, length) ?? length);
    this.#cellStart = length;
    this.#isNull = false;
  }
}
