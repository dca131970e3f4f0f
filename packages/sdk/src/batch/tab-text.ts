import { HUGE_BYTES } from "./batch-memory.js";
import { NULL_CELL, type RowBatch } from "./row-batch.js";

const TAB = 9;
const NEWLINE = 10;
const BACKSLASH = 92;
const HEX = Buffer.from("0123456789abcdef");
/** For each byte, the letter of its backslash escape, or 0 if it needs none. */
const ESCAPES = new Uint8Array(256);
for (const [byte, letter] of Object.entries({ "\t": "t", "\n": "n", "\r": "r", "\\": "\\" })) {
  ESCAPES[byte.charCodeAt(0)] = letter.charCodeAt(0);
}
/** A result below this size is copied, because a socket may queue it without signalling back-pressure. */
const SMALL_BYTES = 1 << 17;
/** How much of a huge batch is encoded at a time. */
const PIECE_BYTES = 1 << 20;
const NO_PREFIX = Buffer.alloc(0);

/**
 * Encodes batches as bulk loaders read text: tabs between cells, a line for each row, `\N` for NULL and
 * backslash escapes. Columns for which `hex` is true are written as `hexPrefix` and hexadecimal digits.
 */
export class TabTextEncoder {
  readonly #prefix: Buffer;
  #buffers = [Buffer.alloc(0), Buffer.alloc(0)] as [Buffer, Buffer];

  constructor(
    private readonly hex: readonly boolean[],
    hexPrefix = "",
  ) {
    this.#prefix = Buffer.from(hexPrefix);
  }

  /** The result stays valid until the call after the next, so one can be sent while another is encoded. */
  encode(batch: RowBatch): Buffer {
    // Room for the worst case. Memory pages that stay untouched cost nothing.
    const room = 2 * batch.byteLength + batch.rowCount * this.hex.length * (3 + this.#prefix.length) + 4;
    const out = this.#nextBuffer(room);
    const ready = batch.tabText !== undefined && !this.hex.includes(true);
    const text = out.subarray(
      0,
      ready ? batch.data.copy(out, 0, 0, batch.tabText) : encodeRows(batch, this.hex, this.#prefix, out),
    );
    return text.length < SMALL_BYTES ? Buffer.from(text) : text;
  }

  /**
   * Like `encode`, but a batch with a huge value comes in pieces, which may end anywhere. Each stays valid until the
   * one after the next is asked for.
   */
  pieces(batch: RowBatch): Iterable<Buffer> {
    return batch.byteLength > HUGE_BYTES ? this.#hugePieces(batch) : [this.encode(batch)];
  }

  *#hugePieces({ data, cells, rowCount }: RowBatch): Generator<Buffer> {
    const width = this.hex.length;
    const room = 3 * PIECE_BYTES + this.#prefix.length + 8;
    let out = this.#nextBuffer(room);
    let length = 0;
    for (let cell = 0; cell < rowCount * width; cell++) {
      const hex = [this.hex[cell % width] as boolean];
      let start = cells[2 * cell] as number;
      const end = start < 0 ? start : (cells[2 * cell + 1] as number);
      let prefix = this.#prefix;
      do {
        // Each part of the cell is encoded as a row, whose line end is then dropped.
        const stop = Math.min(end, start + PIECE_BYTES);
        const part = { data, cells: Int32Array.of(start, stop), rowCount: 1 };
        length += encodeRows(part, hex, prefix, out.subarray(length)) - 1;
        start = stop;
        prefix = NO_PREFIX;
        if (length < PIECE_BYTES) continue;
        yield out.subarray(0, length);
        out = this.#nextBuffer(room);
        length = 0;
      } while (start < end);
      out[length++] = (cell + 1) % width === 0 ? NEWLINE : TAB;
    }
    yield Buffer.from(out.subarray(0, length));
  }

  #nextBuffer(room: number): Buffer {
    const [older, newer] = this.#buffers;
    const out = older.length >= room ? older : Buffer.allocUnsafe(room + (room >> 3));
    this.#buffers = [newer, out];
    return out;
  }
}

type Rows = Pick<RowBatch, "data" | "cells" | "rowCount">;

function encodeRows({ data, cells, rowCount }: Rows, hex: readonly boolean[], prefix: Buffer, out: Buffer): number {
  const from = new DataView(data.buffer, data.byteOffset, data.length);
  const to = new DataView(out.buffer, out.byteOffset, out.length);
  const lastWord = data.length - 4;
  const width = hex.length;
  let length = 0;
  for (let row = 0, at = 0; row < rowCount; row++) {
    for (let column = 0; column < width; column++, at += 2) {
      let next = cells[at] as number;
      const end = cells[at + 1] as number;
      if (next === NULL_CELL) {
        out[length++] = BACKSLASH;
        out[length++] = 78;
      } else if (hex[column]) {
        for (let i = 0; i < prefix.length; i++) out[length++] = prefix[i] as number;
        for (; next < end; next++) {
          const byte = data[next] as number;
          out[length++] = HEX[byte >> 4] as number;
          out[length++] = HEX[byte & 15] as number;
        }
      } else {
        // Copies four bytes at a time, until a word has a byte below 14 or a backslash. The last word may run past the
        // cell.
        while (next < end && next <= lastWord) {
          const word = from.getInt32(next, true);
          const count = end - next < 4 ? end - next : 4;
          const slashes = word ^ 0x5c5c5c5c;
          const special = (((word - 0x0e0e0e0e) & ~word) | ((slashes - 0x01010101) & ~slashes)) & 0x80808080;
          if (special << (32 - 8 * count) !== 0) break;
          to.setInt32(length, word, true);
          next += count;
          length += count;
        }
        for (; next < end; next++) {
          const byte = data[next] as number;
          const letter = ESCAPES[byte] as number;
          if (letter !== 0) out[length++] = BACKSLASH;
          out[length++] = letter === 0 ? byte : letter;
        }
      }
      out[length++] = TAB;
    }
    out[length - 1] = NEWLINE;
  }
  return length;
}
