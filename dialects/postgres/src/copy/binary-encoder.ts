// Encodes canonical cells as a binary COPY, which the server loads in about two thirds of the time of text. Each `put`
// function returns the new end of the output, or -1 for a value that must go as text for the server to parse.
import { type Column, NULL_CELL, type RowBatch } from "@tableferry/sdk";
import { putFloat, putInteger, putNumeric } from "./binary-numbers.js";
import { putDate, putTime, putTimestamp } from "./binary-times.js";
import { plainType } from "./binary-types.js";

const BYTES = 0;
// An integer's form is its size in bytes.
const INT2 = 2;
const INT4 = 4;
const INT8 = 8;
const NUMERIC = 1;
const DATE = 5;
const TIMESTAMP = 6;
const TIME = 7;
const BOOLEAN = 3;
const UUID = 9;
const JSONB = 10;
const FLOAT4 = 11;
const FLOAT8 = 12;
const FORMS: Record<string, number | undefined> = {
  smallint: INT2,
  integer: INT4,
  bigint: INT8,
  numeric: NUMERIC,
  real: FLOAT4,
  "double precision": FLOAT8,
  date: DATE,
  "timestamp without time zone": TIMESTAMP,
  "timestamp with time zone": TIMESTAMP,
  "time without time zone": TIME,
  boolean: BOOLEAN,
  uuid: UUID,
  jsonb: JSONB,
  ...Object.fromEntries(
    ["text", "character", "character varying", "bpchar", "json", "bytea"].map((name) => [name, BYTES]),
  ),
};
/** The most bytes that a cell's length prefix and the fixed parts of a number or a time take. */
const CELL_BYTES = 18;
/** Longer text or bytes are sent from where they lie. */
const MOST_COPIED_BYTES = 1 << 20;

function formOf(column: Column): number | undefined {
  // Verbatim cells of these types are in the server's own text, not the canonical form.
  if (column.verbatim && ["boolean", "bytes", "instant"].includes(column.type.kind)) return undefined;
  return column.type.kind === "enum" ? BYTES : FORMS[plainType(column)];
}

export class BinaryEncoder {
  #out = Buffer.alloc(0);

  /** Undefined if a column has a type that is only written as text. */
  static for(columns: readonly Column[]): BinaryEncoder | undefined {
    const forms = columns.map(formOf);
    return forms.includes(undefined) ? undefined : new BinaryEncoder(Uint8Array.from(forms as number[]));
  }

  private constructor(private readonly forms: Uint8Array) {}

  /**
   * The pieces are valid until the next call, and as long as the batch is. Undefined if a value must go as text, such
   * as `infinity`.
   */
  encode(batch: RowBatch): Buffer[] | undefined {
    const room = batch.byteLength + batch.rowCount * (2 + CELL_BYTES * this.forms.length) + 2 * CELL_BYTES;
    if (this.#out.length < room) this.#out = Buffer.allocUnsafe(room + (room >> 3));
    return encodeRows(batch, this.forms, this.#out);
  }
}

/** A batch and its output. `pieces` has what comes before `out` from `pieceStart` on. */
interface Encoding {
  data: Buffer;
  from: DataView;
  out: Buffer;
  to: DataView;
  pieces: Buffer[];
  pieceStart: number;
}

const viewOf = (buffer: Buffer) => new DataView(buffer.buffer, buffer.byteOffset, buffer.length);

function encodeRows({ data, cells, rowCount }: RowBatch, forms: Uint8Array, out: Buffer): Buffer[] | undefined {
  const encoding: Encoding = { data, from: viewOf(data), out, to: viewOf(out), pieces: [], pieceStart: 0 };
  let length = 0;
  // With both loops in one function, V8 compiles it in mid-loop, and throws that code away at the end of every batch.
  for (let row = 0; row < rowCount && length >= 0; row++)
    length = putRow(encoding, forms, cells, 2 * row * forms.length, length);
  return length < 0 ? undefined : [...encoding.pieces, out.subarray(encoding.pieceStart, length)];
}

function putRow(encoding: Encoding, forms: Uint8Array, cells: Int32Array, firstCell: number, at: number): number {
  const { data, from, out, to } = encoding;
  to.setInt16(at, forms.length);
  let length = at + 2;
  for (let column = 0, cell = firstCell; column < forms.length; column++, cell += 2) {
    const start = cells[cell] as number;
    const end = cells[cell + 1] as number;
    const first = length + 4;
    const form = forms[column];
    if (start === NULL_CELL || form === BYTES) {
      const size = start === NULL_CELL ? -1 : end - start;
      to.setInt32(length, size);
      length = size > 0 ? putBytes(encoding, start, end, first) : first;
      continue;
    }
    let last: number;
    if (form === NUMERIC) last = putNumeric(data, start, end, to, first);
    else if (form === INT2 || form === INT4 || form === INT8) last = putInteger(data, start, end, to, first, form);
    else if (form === DATE) last = putDate(from, start, end, to, first);
    else if (form === TIMESTAMP) last = putTimestamp(from, start, end, to, first);
    else if (form === TIME) last = putTime(from, start, end, to, first);
    else last = putRarer(form, data, start, end, out, to, first);
    if (last < 0) return -1;
    to.setInt32(length, last - first);
    length = last;
  }
  return length;
}

/** Copies a short value word by word, which is quicker than calling `copy`. The last word may run past the cell. */
function putBytes(encoding: Encoding, start: number, end: number, at: number): number {
  const { data, from, to } = encoding;
  if (end - start > 128 || end + 4 > data.length) return putLongBytes(encoding, start, end, at);
  for (let next = start, put = at; next < end; next += 4, put += 4) to.setInt32(put, from.getInt32(next, true), true);
  return at + end - start;
}

function putLongBytes(encoding: Encoding, start: number, end: number, at: number): number {
  const { data, out, pieces, pieceStart } = encoding;
  if (end - start <= MOST_COPIED_BYTES) return at + data.copy(out, at, start, end);
  pieces.push(out.subarray(pieceStart, at), data.subarray(start, end));
  encoding.pieceStart = at;
  return at;
}

function putRarer(
  form: number | undefined,
  data: Buffer,
  start: number,
  end: number,
  out: Buffer,
  to: DataView,
  at: number,
): number {
  if (form === FLOAT4 || form === FLOAT8) return putFloat(data, start, end, to, at, form === FLOAT4 ? 4 : 8);
  if (form === UUID) return putUuid(data, start, end, out, at);
  if (form === JSONB) {
    // The version of jsonb's binary format.
    out[at] = 1;
    return at + 1 + data.copy(out, at + 1, start, end);
  }
  out[at] = (data[start] as number) - 48;
  return end - start === 1 && (out[at] as number) <= 1 ? at + 1 : -1;
}

const HEX = new Int16Array(256).fill(-256);
for (const [value, byte] of Buffer.from("0123456789abcdef").entries()) HEX[byte] = value;

function putUuid(data: Buffer, start: number, end: number, out: Buffer, at: number): number {
  if (end - start !== 36) return -1;
  for (let place = 0, next = start; place < 16; place++) {
    if (place >= 4 && place <= 10 && place % 2 === 0 && data[next++] !== 45) return -1;
    const byte = (HEX[data[next++] as number] as number) * 16 + (HEX[data[next++] as number] as number);
    if (byte < 0) return -1;
    out[at + place] = byte;
  }
  return at + 16;
}
