import type { RowBatch } from "@tableferry/sdk";

/** A longer cell is worth a call into the runtime, and a larger batch isn't worth a copy. */
const SHORT_CELL = 100;
const LARGEST_BATCH = 4 << 20;

/** Gives a batch's cells as strings. Cutting short ASCII from one string is far quicker than decoding each cell. */
export class CellTexts {
  readonly data: Buffer;
  readonly #latin1: string;

  constructor({ data, byteLength }: RowBatch) {
    this.data = data;
    this.#latin1 = byteLength <= LARGEST_BATCH ? data.toString("latin1", 0, byteLength) : "";
  }

  text(start: number, end: number): string {
    const { data } = this;
    if (end - start > SHORT_CELL || end > this.#latin1.length) return data.toString("utf8", start, end);
    let bits = 0;
    for (let at = start; at < end; at++) bits |= data[at] as number;
    return bits < 128 ? this.#latin1.slice(start, end) : data.toString("utf8", start, end);
  }
}
