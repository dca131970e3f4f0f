import type { DuckDBDataChunk } from "@duckdb/node-api";
import duckdb from "@duckdb/node-bindings";
import { type Column, isBinary, type RowBatch } from "@tableferry/sdk";
import { api } from "../driver.js";
import { CHUNK_ROWS, POINTER_START, pointerAt, STRING_BYTES } from "./layout.js";
import { type NumberForm, numberForm } from "./number-forms.js";
import { type Slice, VectorImage } from "./vector-image.js";

const image = new VectorImage();

/** Turns batches into chunks. A column has numbers where it can, and otherwise strings, which an appender casts. */
export class ChunkWriter {
  readonly #forms: (NumberForm | undefined)[];
  /** Holds a copy of the batch's bytes, for long strings to point into. Handing over each by itself is slow. */
  readonly #holder = api.DuckDBDataChunk.create([api.BLOB]);
  #chunk: DuckDBDataChunk;

  constructor(private readonly columns: readonly Column[]) {
    this.#forms = columns.map(numberForm);
    this.#chunk = this.#newChunk();
  }

  /** `append` must copy the chunk, which is valid only during the call. */
  write(batch: RowBatch, append: (chunk: DuckDBDataChunk) => void): void {
    const address = this.#hold(batch);
    for (let first = 0; first < batch.rowCount; first += CHUNK_ROWS) {
      const rows = Math.min(CHUNK_ROWS, batch.rowCount - first);
      while (!this.#fill({ batch, first, rows }, address)) this.#chunk = this.#newChunk();
      this.#chunk.rowCount = rows;
      append(this.#chunk);
      this.#chunk.reset();
    }
    this.#holder.reset();
  }

  /** False if a column has an unusual value. It has strings from then on, and so needs another chunk. */
  #fill(slice: Slice, address: number): boolean {
    let filled = true;
    for (const [at, form] of this.#forms.entries()) {
      if (!form) image.fillStrings(slice, at, address);
      if (!form || image.fillNumbers(slice, at, form)) {
        image.copyTo(duckdb.data_chunk_get_vector(this.#chunk.chunk, at));
      } else {
        this.#forms[at] = undefined;
        filled = false;
      }
    }
    return filled;
  }

  #newChunk(): DuckDBDataChunk {
    const stringType = ({ type }: Column) => (isBinary(type) ? api.BLOB : api.VARCHAR);
    return api.DuckDBDataChunk.create(this.columns.map((column, at) => this.#forms[at]?.type ?? stringType(column)));
  }

  /** Gives the address of the copy, which means nothing if the batch is too small to have a long string. */
  #hold({ data, byteLength }: RowBatch): number {
    const vector = duckdb.data_chunk_get_vector(this.#holder.chunk, 0);
    duckdb.vector_assign_string_element_len(vector, 0, data.subarray(0, byteLength));
    const entry = new Uint8Array(duckdb.vector_get_data(vector, STRING_BYTES));
    return pointerAt(new DataView(entry.buffer), POINTER_START);
  }
}
