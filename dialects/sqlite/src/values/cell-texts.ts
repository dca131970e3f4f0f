import type { RowBatch } from "@tableferry/sdk";

/** A longer cell is worth a call into the runtime. */
const SHORT_CELL = 100;
/** Pieces are small, because Node keeps a string of a megabyte or more outside the heap, and frees it late. */
const PIECE_BYTES = 1 << 15;

/** Gives a batch's cells as strings. Cutting short ASCII from a longer string is far quicker than decoding each cell. */
export class CellTexts {
  readonly data: Buffer;
  readonly #pieces: string[] = [];

  constructor({ data }: RowBatch) {
    this.data = data;
  }

  text(start: number, end: number): string {
    const { data } = this;
    if (end - start > SHORT_CELL) return data.toString("utf8", start, end);
    let bits = 0;
    for (let at = start; at < end; at++) bits |= data[at] as number;
    if (bits >= 128) return data.toString("utf8", start, end);
    const index = Math.floor(start / PIECE_BYTES);
    const from = index * PIECE_BYTES;
    this.#pieces[index] ??= data.toString("latin1", from, from + PIECE_BYTES + SHORT_CELL);
    return this.#pieces[index].slice(start - from, end - from);
  }
}
