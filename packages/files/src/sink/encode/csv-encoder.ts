import type { LogicalType, RowBatch } from "@tableferry/sdk";
import { FORMULA, type Manifest } from "../../manifest.js";
import type { LineEncoder } from "./encoder.js";
import { putAll, putBytes } from "./put-bytes.js";
import { respellCsv, respelledRoom } from "./respell-csv.js";

const NEWLINE = 10;
const RETURN = 13;
const QUOTE = 34;
const APOSTROPHE = 39;
// The ways in which a column's cells are written. A `PLAIN` cell never needs quotes.
const PLAIN = 0;
const TEXT = 1;
const GUARDED = 2;
const BOOLEAN = 3;
const HEX = 4;
const INSTANT = 5;
const DIGITS = Buffer.from("0123456789abcdef");
const TRUE = Buffer.from("true");
const FALSE = Buffer.from("false");
const UTC = Buffer.from("+00:00");
const BC = Buffer.from(" BC");
const HEX_PREFIX = Buffer.from("\\x");
const STARTS_FORMULA = Uint8Array.from({ length: 256 }, (_, byte) => Number(FORMULA.test(String.fromCharCode(byte))));

function styleOf({ kind }: LogicalType, spreadsheetSafe = false): number {
  if (kind === "text" || kind === "enum" || kind === "other") return spreadsheetSafe ? GUARDED : TEXT;
  if (kind === "json" || kind === "array") return TEXT;
  if (kind === "bytes" || kind === "spatial") return HEX;
  if (kind === "boolean") return BOOLEAN;
  return kind === "instant" ? INSTANT : PLAIN;
}

/** For a type whose values CSV doesn't write in their canonical form: writes one, and gives the new length. */
export function respelling(type: LogicalType) {
  const style = styleOf(type);
  if (style <= TEXT) return undefined;
  return (data: Buffer, start: number, end: number, out: Buffer, at: number) =>
    encodeCell(style, data, start, end, 0, out, at);
}

/** Whether a source's own CSV differs from these files only in what `respellCsv` changes. */
export function takesCsv({ format, delimiter = ",", partitionBy, spreadsheetSafe, table }: Manifest): boolean {
  if (format !== "csv" || delimiter !== "," || partitionBy) return false;
  return table.columns.every(({ type }) => styleOf(type, spreadsheetSafe) <= TEXT);
}

/** Encodes RFC 4180 CSV straight from a batch's bytes. */
export class CsvEncoder implements LineEncoder {
  readonly #styles: Uint8Array;
  readonly #delimiter: string;
  #out = Buffer.alloc(0);

  constructor(private readonly manifest: Manifest) {
    this.#styles = Uint8Array.from(manifest.table.columns, ({ type }) => styleOf(type, manifest.spreadsheetSafe));
    this.#delimiter = manifest.delimiter ?? ",";
  }

  header(): Buffer {
    const { table, header, spreadsheetSafe } = this.manifest;
    const names = table.columns.map(({ name }) => {
      const text = spreadsheetSafe && FORMULA.test(name) ? `'${name}` : name;
      return /^$|^\ufeff|["\r\n]/.test(text) || text.includes(this.#delimiter)
        ? `"${text.replaceAll('"', '""')}"`
        : text;
    });
    return Buffer.from(
      (spreadsheetSafe ? "\ufeff" : "") + (header === false ? "" : `${names.join(this.#delimiter)}\r\n`),
    );
  }

  encode(batch: RowBatch): Buffer {
    if (batch.encoding === "csv") {
      this.#reserve(respelledRoom(batch.byteLength));
      return this.#out.subarray(0, respellCsv(batch.data.subarray(0, batch.byteLength), this.#out));
    }
    const { cells, rowCount } = batch;
    const count = rowCount * this.#styles.length;
    // Cells may share their bytes, so the batch's own length is no upper bound.
    let room = 8 * count + rowCount + 4;
    for (let at = 0; at < 2 * count; at += 2) {
      const start = cells[at] as number;
      if (start >= 0) room += 2 * ((cells[at + 1] as number) - start);
    }
    this.#reserve(room);
    return this.#out.subarray(0, encodeRows(batch, this.#styles, this.#delimiter.charCodeAt(0), this.#out));
  }

  #reserve(room: number): void {
    // Memory pages that stay untouched cost nothing.
    if (this.#out.length < room) this.#out = Buffer.allocUnsafe(room + (room >>> 3));
  }
}

function encodeRows({ data, cells, rowCount }: RowBatch, styles: Uint8Array, delimiter: number, out: Buffer): number {
  const from = new DataView(data.buffer, data.byteOffset, data.length);
  const to = new DataView(out.buffer, out.byteOffset, out.length);
  const lastWord = data.length - 4;
  const delimiters = Math.imul(delimiter, 0x01010101);
  const width = styles.length;
  let length = 0;
  for (let row = 0, at = 0; row < rowCount; row++) {
    for (let column = 0; column < width; column++, at += 2) {
      const start = cells[at] as number;
      const end = cells[at + 1] as number;
      const style = styles[column] as number;
      if (start < 0) {
        // NULL is an empty field.
      } else if (style > TEXT || start === end || end > lastWord) {
        length = encodeCell(style, data, start, end, delimiter, out, length);
      } else if (style === PLAIN) {
        // Copies four bytes at a time. The last word may run past the cell.
        for (let next = start; next < end; next += 4)
          to.setInt32(length + next - start, from.getInt32(next, true), true);
        length += end - start;
      } else {
        // Copies four bytes at a time, until a word has a byte below 14, a quote or the delimiter.
        let next = start;
        for (; next < end; next += 4) {
          const word = from.getInt32(next, true);
          const quotes = word ^ 0x22222222;
          const breaks = word ^ delimiters;
          const special =
            ((word - 0x0e0e0e0e) & ~word) | ((quotes - 0x01010101) & ~quotes) | ((breaks - 0x01010101) & ~breaks);
          if ((special & 0x80808080) << (end - next < 4 ? 32 - 8 * (end - next) : 0) !== 0) break;
          to.setInt32(length + next - start, word, true);
        }
        // PostgreSQL takes an unquoted `\.` for the end of the data.
        const bare = next >= end && !(end - start === 2 && data[start] === 92);
        length = bare ? length + end - start : quoted(data, start, end, out, length);
      }
      out[length++] = delimiter;
    }
    out[length - 1] = RETURN;
    out[length++] = NEWLINE;
  }
  return length;
}

/** Writes any cell that isn't NULL, and gives the new length. */
function encodeCell(
  style: number,
  data: Buffer,
  start: number,
  end: number,
  delimiter: number,
  out: Buffer,
  at: number,
): number {
  if (style === BOOLEAN) return putAll(data[start] === 49 ? TRUE : FALSE, out, at);
  if (style === HEX) {
    let length = putAll(HEX_PREFIX, out, at);
    for (let next = start; next < end; next++) {
      out[length++] = DIGITS[(data[next] as number) >> 4] as number;
      out[length++] = DIGITS[(data[next] as number) & 15] as number;
    }
    return length;
  }
  if (style === INSTANT) {
    // An instant ends in a digit, in `BC` or in `infinity`.
    const last = data[end - 1] as number;
    const length = putBytes(data, start, last === 67 ? end - BC.length : end, out, at);
    if (last === 67) return putAll(BC, out, putAll(UTC, out, length));
    return last <= 57 ? putAll(UTC, out, length) : length;
  }
  if (style === GUARDED) {
    let first = start;
    while (first < end && data[first] === APOSTROPHE) first++;
    if (first < end && STARTS_FORMULA[data[first] as number]) {
      const length = quoted(data, start, end, out, at + 1);
      out[at] = QUOTE;
      out[at + 1] = APOSTROPHE;
      return length;
    }
  }
  let bare = end > start && !(end - start === 2 && data[start] === 92);
  for (let next = start; bare && next < end; next++) {
    const byte = data[next] as number;
    bare = byte > RETURN && byte !== QUOTE && byte !== delimiter;
  }
  return bare ? putBytes(data, start, end, out, at) : quoted(data, start, end, out, at);
}

function quoted(data: Buffer, start: number, end: number, out: Buffer, at: number): number {
  let length = at;
  out[length++] = QUOTE;
  for (let next = start; next < end; next++) {
    const byte = data[next] as number;
    if (byte === QUOTE) out[length++] = QUOTE;
    out[length++] = byte;
  }
  out[length++] = QUOTE;
  return length;
}
