import duckdb from "@duckdb/node-bindings";
import type { RowBatch } from "@tableferry/sdk";
import {
  CHUNK_ROWS,
  MOST_INLINE_BYTES,
  maskBytes,
  POINTER_START,
  PREFIX_BYTES,
  STRING_BYTES,
  STRING_START,
} from "./layout.js";
import type { NumberForm } from "./number-forms.js";
import { days, microseconds, scaled } from "./parse-numbers.js";

/** The rows of a batch that go into one chunk. */
export interface Slice {
  batch: RowBatch;
  first: number;
  rows: number;
}

/** Builds a vector's memory from one column of a slice, so that a single call of the driver can copy it in. */
export class VectorImage {
  readonly #bytes = new Uint8Array(CHUNK_ROWS * STRING_BYTES);
  readonly #shorts = new Int16Array(this.#bytes.buffer);
  readonly #words = new Int32Array(this.#bytes.buffer);
  readonly #mask = new Uint8Array(maskBytes(CHUNK_ROWS));
  #length = 0;
  #hasNulls = false;

  /** `address` is where DuckDB has a copy of the batch's `data`. */
  fillStrings({ batch, first, rows }: Slice, column: number, address: number): void {
    const { data, cells } = batch;
    const bytes = this.#bytes;
    const stride = 2 * batch.schema.columns.length;
    this.#clear(rows * STRING_BYTES);
    for (let row = 0, cell = first * stride + 2 * column; row < rows; row++, cell += stride) {
      const start = cells[cell] as number;
      if (start < 0) {
        this.#setNull(row);
        continue;
      }
      const length = (cells[cell + 1] as number) - start;
      const entry = row * STRING_BYTES;
      const inline = length <= MOST_INLINE_BYTES ? length : PREFIX_BYTES;
      this.#words[entry >> 2] = length;
      for (let at = 0; at < inline; at++) bytes[entry + STRING_START + at] = data[start + at] as number;
      if (length > MOST_INLINE_BYTES) this.#setLong(entry + POINTER_START, address + start);
    }
  }

  /** False if any value is one that the form doesn't take. */
  fillNumbers({ batch, first, rows }: Slice, column: number, { bytes, unit, most }: NumberForm): boolean {
    const { data, cells } = batch;
    const stride = 2 * batch.schema.columns.length;
    this.#clear(rows * bytes);
    for (let row = 0, cell = first * stride + 2 * column; row < rows; row++, cell += stride) {
      const start = cells[cell] as number;
      if (start < 0) {
        this.#setNull(row);
        continue;
      }
      const end = cells[cell + 1] as number;
      // Calls by name can be inlined, and those of a form's own function couldn't.
      let value: number;
      if (typeof unit === "number") value = scaled(data, start, end, unit);
      else value = unit === "days" ? days(data, start, end) : microseconds(data, start, end);
      if (!(Math.abs(value) <= most)) return false;
      if (bytes === 8) this.#setLong(row * 8, value);
      else if (bytes === 4) this.#words[row] = value;
      else this.#shorts[row] = value;
    }
    return true;
  }

  copyTo(vector: duckdb.Vector): void {
    duckdb.copy_data_to_vector(vector, 0, this.#bytes.buffer, 0, this.#length);
    if (!this.#hasNulls) return;
    duckdb.vector_ensure_validity_writable(vector);
    duckdb.copy_data_to_vector_validity(vector, 0, this.#mask.buffer, 0, this.#mask.length);
  }

  #clear(length: number): void {
    this.#length = length;
    this.#hasNulls = false;
    this.#bytes.fill(0, 0, length);
    this.#mask.fill(255);
  }

  #setNull(row: number): void {
    this.#hasNulls = true;
    this.#mask[row >> 3] = (this.#mask[row >> 3] as number) & ~(1 << (row & 7));
  }

  #setLong(offset: number, value: number): void {
    this.#words[offset >> 2] = value;
    this.#words[(offset >> 2) + 1] = Math.floor(value / 2 ** 32);
  }
}
