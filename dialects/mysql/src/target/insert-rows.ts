// Builds multi-row `INSERT`s from a batch's bytes. A string for each value would take five times as long.

import { isAscii } from "node:buffer";
import { type BatchSchema, type Column, isBinary, type RowBatch, type TableLoad } from "@tableferry/sdk";
import { ESCAPES, literalPrefix, quote, quoteString } from "../syntax.js";
import { HEADER_ROOM } from "./byte-command.js";

const QUOTE = 39;
const OPEN = 40;
const CLOSE = 41;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
const NULL = Buffer.from("NULL").readUInt32LE();
/** For each byte, the two that stand for it inside quotes, or 0 if it stands for itself. */
const ESCAPED = new Uint16Array(256);
for (const [char, pair] of Object.entries(ESCAPES)) ESCAPED[char.charCodeAt(0)] = Buffer.from(pair).readUInt16LE();

// The ways in which a column's cells are written.
const STRING = 0;
const NUMBER = 1;
const SPECIAL = 2;

function styleOf({ type, nativeType, asStored }: Column): number {
  if (asStored || isBinary(type) || type.kind === "bits") return SPECIAL;
  return /^((tiny|small|medium|big)?int|decimal)\b/.test(nativeType) ? NUMBER : STRING;
}

/** The server loads rows faster in statements of 128 KiB than in those of 1 MiB. */
const SMALLEST_STATEMENT = 128 << 10;
const LARGEST_STATEMENT = 1 << 20;
/** The server works on this much for about 20 ms, so a round trip of 1 ms adds 5%. */
const BYTES_PER_MILLISECOND = 256 << 10;

/** The size for statements. It grows with the distance to the server, since each costs a round trip. */
export function statementBytes(roundTripMilliseconds: number, maxPacket: number): number {
  const wanted = Math.max(SMALLEST_STATEMENT, roundTripMilliseconds * BYTES_PER_MILLISECOND);
  return Math.min(wanted, LARGEST_STATEMENT, maxPacket / 4);
}

/**
 * A statement passes `maxBytes` only if it has one row. One statement runs while the next is being built. `send` gets
 * each after `HEADER_ROOM`, in bytes that are reused once it has resolved.
 */
export function insertRows(
  { table, columns }: BatchSchema,
  maxBytes: number,
  send: (bytes: Buffer, rows: number) => Promise<void>,
): TableLoad {
  const head = `INSERT INTO ${quote.table(table)} (${quote.columns(columns)}) VALUES `;
  let next = new InsertStatement(head, columns);
  let sent = new InsertStatement(head, columns);
  let running: Promise<void> = Promise.resolve();

  async function flush(): Promise<void> {
    await running;
    running = send(next.bytes, next.rows);
    [next, sent] = [sent, next];
    next.clear();
    // Not an unhandled rejection: the next call awaits it.
    running.catch(() => {});
  }

  return {
    async write(batch) {
      let row = next.fill(batch, 0, maxBytes);
      while (row < batch.rowCount) {
        await flush();
        row = next.fill(batch, row, maxBytes);
      }
    },
    async end() {
      if (next.rows > 0) await flush();
      await running;
    },
  };
}

/** One statement's bytes. Each row is in brackets, with a comma after it. */
class InsertStatement {
  rows = 0;
  readonly #head: Buffer;
  #out: Buffer;
  #length: number;
  readonly #styles: Uint8Array;

  constructor(
    head: string,
    private readonly columns: readonly Column[],
  ) {
    this.#head = Buffer.from(" ".repeat(HEADER_ROOM) + head);
    this.#out = this.#head;
    this.#length = this.#head.length;
    this.#styles = Uint8Array.from(columns, styleOf);
  }

  /** Adds the batch's rows from `first` on, while they are sure to fit. Returns the first that it left. */
  fill({ data, cells, rowCount }: RowBatch, first: number, maxBytes: number): number {
    const styles = this.#styles;
    for (let row = first; row < rowCount; row++) {
      const from = 2 * row * styles.length;
      const room = mostBytes(cells, from, styles.length);
      if (this.rows > 0 && this.#length + room > maxBytes) return row;
      const out = this.#reserve(room);
      let length = this.#length;
      out[length++] = OPEN;
      for (let column = 0; column < styles.length; column++) {
        const start = cells[from + 2 * column] as number;
        const end = cells[from + 2 * column + 1] as number;
        const style = styles[column];
        if (start < 0) length = out.writeUInt32LE(NULL, length);
        else if (style === STRING) length = putString(data, start, end, out, length);
        else if (style === NUMBER) length = putNumber(data, start, end, out, length);
        else length += out.write(specialLiteral(data.subarray(start, end), this.columns[column] as Column), length);
        out[length++] = COMMA;
      }
      out[length - 1] = CLOSE;
      out[length++] = COMMA;
      this.#length = length;
      this.rows++;
    }
    return rowCount;
  }

  get bytes(): Buffer {
    return this.#out.subarray(0, this.#length - 1);
  }

  clear(): void {
    // Only a huge row needs more.
    if (this.#out.length > 4 * LARGEST_STATEMENT) this.#out = this.#head;
    this.#length = this.#head.length;
    this.rows = 0;
  }

  #reserve(bytes: number): Buffer {
    if (this.#length + bytes > this.#out.length) {
      const larger = Buffer.allocUnsafe(2 * this.#length + bytes);
      this.#out.copy(larger, 0, 0, this.#length);
      this.#out = larger;
    }
    return this.#out;
  }
}

/** No literal is longer than twice its value and 20 bytes. */
function mostBytes(cells: Int32Array, from: number, width: number): number {
  let bytes = 2 + 21 * width;
  for (let at = from; at < from + 2 * width; at += 2) {
    const start = cells[at] as number;
    if (start >= 0) bytes += 2 * ((cells[at + 1] as number) - start);
  }
  return bytes;
}

function putString(data: Buffer, start: number, end: number, out: Buffer, at: number): number {
  let length = at;
  out[length++] = QUOTE;
  for (let next = start; next < end; next++) {
    const byte = data[next] as number;
    const pair = ESCAPED[byte] as number;
    if (pair === 0) out[length++] = byte;
    else length = out.writeUInt16LE(pair, length);
  }
  out[length++] = QUOTE;
  return length;
}

/** The server parses a number more quickly without quotes. Anything else gets them, so that it can't be taken for SQL. */
function putNumber(data: Buffer, start: number, end: number, out: Buffer, at: number): number {
  let length = at;
  let endsInDigit = false;
  for (let next = start; next < end; next++) {
    const byte = data[next] as number;
    endsInDigit = byte >= ZERO && byte <= NINE;
    if (!endsInDigit && byte !== (next === start ? MINUS : POINT)) break;
    out[length++] = byte;
  }
  return endsInDigit ? length : putString(data, start, end, out, at);
}

function specialLiteral(cell: Buffer, { type, asStored }: Column): string {
  if (asStored) return storedLiteral(cell);
  return isBinary(type) ? `X'${cell.toString("hex")}'` : literalPrefix(type) + quoteString(cell.toString());
}

/** Hexadecimal digits would halve the longest text that fits in a packet. */
function storedLiteral(bytes: Buffer): string {
  return isAscii(bytes) ? `_binary${quoteString(bytes.toString())}` : `FROM_BASE64('${bytes.toString("base64")}')`;
}
