// Encodes batches as the rows of a binary `COPY`, with the WebAssembly of `assembly/index.ts`.

import type { RowBatch } from "@tableferry/sdk";
import { putFloat } from "./binary-floats.js";
import { PAGE_BYTES, startWasm, type Wasm } from "./wasm.js";

export type Form =
  | `INT${2 | 4 | 8}`
  | `FLOAT${4 | 8}`
  | ("BYTES" | "NUMERIC" | "BOOLEAN" | "DATE" | "TIMESTAMP" | "TIME" | "UUID" | "JSONB");

interface Exports extends Record<Form | "MOST_READ_BYTES", { value: number }> {
  putRows(forms: number, width: number, cells: number, rows: number, data: number, out: number, limit: number): number;
}

const AS_TEXT = -1;
/** Room for a cell's two offsets, its column's form, and the `CELL_BYTES` of `assembly/index.ts`. */
const BYTES_PER_CELL = 40;
/** Of a larger batch, only the cells that are read are copied. So a huge value is still held once. */
const MOST_COPIED_BYTES = 8 << 20;

/** A long value that belongs at this address of the output, and wasn't copied there. */
interface Gap {
  at: number;
  start: number;
  end: number;
}

export class WasmEncoder {
  readonly #memory: Buffer;
  readonly #exports: Exports;
  readonly #gaps: Gap[];

  /** Undefined where WebAssembly can't run. */
  static create(bytes: number): WasmEncoder | undefined {
    const gaps: Gap[] = [];
    const wasm = startWasm<Exports>(bytes, (memory) => {
      const view = new DataView(memory.buffer);
      return {
        putFloat: (start, end, at, size) =>
          putFloat(memory.toString("latin1", start, end), view, at, size) ? at + size : AS_TEXT,
        leaveGap: (start, end, at) => void gaps.push({ at, start, end }),
      };
    });
    return wasm && new WasmEncoder(wasm, gaps);
  }

  private constructor({ memory, exports }: Wasm<Exports>, gaps: Gap[]) {
    this.#memory = memory;
    this.#exports = exports;
    this.#gaps = gaps;
  }

  /** The memory that a batch needs: the module's own page, and its forms, offsets, bytes and output. */
  static bytesFor({ byteLength, rowCount, schema }: RowBatch): number {
    return PAGE_BYTES + 2 * byteLength + BYTES_PER_CELL * (rowCount + 1) * schema.columns.length;
  }

  /** The rows, in pieces that lie in this memory or in the batch. Undefined if a value must go as text. */
  encode(batch: RowBatch, forms: readonly Form[]): Buffer[] | undefined {
    const memory = this.#memory;
    const offsets = batch.cells.subarray(0, 2 * batch.rowCount * forms.length);
    const cellsAt = PAGE_BYTES;
    const formsAt = cellsAt + offsets.byteLength;
    const dataAt = formsAt + forms.length;
    const outAt = dataAt + batch.byteLength;
    new Int32Array(memory.buffer, cellsAt).set(offsets);
    for (const [column, form] of forms.entries()) memory[formsAt + column] = this.#exports[form].value;
    this.#copyBytes(batch, offsets, dataAt);

    const last = this.#exports.putRows(formsAt, forms.length, cellsAt, batch.rowCount, dataAt, outAt, memory.length);
    const gaps = this.#gaps.splice(0);
    if (last === AS_TEXT) return undefined;
    const pieces = gaps.flatMap(({ at, start, end }, gap) => [
      memory.subarray(gaps[gap - 1]?.at ?? outAt, at),
      batch.data.subarray(start - dataAt, end - dataAt),
    ]);
    return [...pieces, memory.subarray(gaps.at(-1)?.at ?? outAt, last)];
  }

  #copyBytes({ data, byteLength }: RowBatch, offsets: Int32Array, to: number): void {
    if (byteLength <= MOST_COPIED_BYTES) {
      data.copy(this.#memory, to, 0, byteLength);
      return;
    }
    const most = this.#exports.MOST_READ_BYTES.value;
    for (let at = 0; at < offsets.length; at += 2) {
      const start = offsets[at] as number;
      const end = offsets[at + 1] as number;
      if (start >= 0 && end - start <= most) data.copy(this.#memory, to + start, start, end);
    }
  }
}
