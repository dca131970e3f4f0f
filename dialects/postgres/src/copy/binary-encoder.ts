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

/** A larger output, which only a huge row needs, isn't kept. */
const MOST_KEPT_BYTES = 16 << 20;

/** The buffer that an encoder writes to. Encoders may share one if they take turns. */
export interface Output {
  buffer?: Buffer;
}

export class BinaryEncoder {
  /** Undefined if a column has a type that is only written as text. */
  static for(columns: readonly Column[], output: Output = {}): BinaryEncoder | undefined {
    const forms = columns.map(formOf);
    return forms.includes(undefined) ? undefined : new BinaryEncoder(Uint8Array.from(forms as number[]), output);
  }

  private constructor(
    private readonly forms: Uint8Array,
    private readonly output: Output,
  ) {}

  /**
   * The pieces are valid until the next call, and as long as the batch is. Undefined if a value must go as text, such
   * as `infinity`.
   */
  encode(batch: RowBatch): Buffer[] | undefined {
    const room = batch.byteLength + batch.rowCount * (2 + CELL_BYTES * this.forms.length) + 2 * CELL_BYTES;
    const kept = this.output.buffer;
    const out = kept && kept.length >= room ? kept : Buffer.allocUnsafe(room + (room >> 3));
    if (out.length <= MOST_KEPT_BYTES) this.output.buffer = out;
    const { data, cells, rowCount } = batch;
    const gaps: Gap[] = [];
    const length = putRows(this.forms, cells, rowCount, data, viewOf(data), out, viewOf(out), gaps);
    if (length < 0) return undefined;
    const pieces = gaps.flatMap(({ at, value }, gap) => [out.subarray(gaps[gap - 1]?.at ?? 0, at), value]);
    return [...pieces, out.subarray(gaps.at(-1)?.at ?? 0, length)];
  }
}

/** A long value that belongs at this offset of the output, and wasn't copied there. */
interface Gap {
  at: number;
  value: Buffer;
}

const viewOf = (buffer: Buffer) => new DataView(buffer.buffer, buffer.byteOffset, buffer.length);

/** V8 compiles this in mid-loop. With any work after the loop, it would drop that code at the end of every batch. */
function putRows(
  forms: Uint8Array,
  cells: Int32Array,
  rowCount: number,
  data: Buffer,
  from: DataView,
  out: Buffer,
  to: DataView,
  gaps: Gap[],
): number {
  const width = forms.length;
  let length = 0;
  for (let row = 0, at = 0; row < rowCount; row++) {
    to.setInt16(length, width);
    length += 2;
    for (let column = 0; column < width; column++, at += 2) {
      const start = cells[at] as number;
      const end = cells[at + 1] as number;
      const first = length + 4;
      const form = forms[column];
      if (start === NULL_CELL || form === BYTES) {
        const size = start === NULL_CELL ? -1 : end - start;
        to.setInt32(length, size);
        length = first;
        if (size > MOST_COPIED_BYTES) gaps.push({ at: first, value: data.subarray(start, end) });
        else if (size > 0) length = putBytes(data, from, start, end, out, to, first);
        continue;
      }
      let last: number;
      if (form === NUMERIC) last = putNumeric(data, start, end, to, first);
      else if (form === INT8 || form === INT4 || form === INT2) last = putInteger(data, start, end, to, first, form);
      else if (form === DATE) last = putDate(from, start, end, to, first);
      else if (form === TIMESTAMP) last = putTimestamp(from, start, end, to, first);
      else if (form === TIME) last = putTime(from, start, end, to, first);
      else last = putRarer(form, data, start, end, out, to, first);
      if (last < 0) return -1;
      to.setInt32(length, last - first);
      length = last;
    }
  }
  return length;
}

/** Copies a short value word by word, which is quicker than calling `copy`. The last word may run past the cell. */
function putBytes(
  data: Buffer,
  from: DataView,
  start: number,
  end: number,
  out: Buffer,
  to: DataView,
  at: number,
): number {
  if (end - start > 128 || end + 4 > data.length) return at + data.copy(out, at, start, end);
  for (let next = start, put = at; next < end; next += 4, put += 4) to.setInt32(put, from.getInt32(next, true), true);
  return at + end - start;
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
