// Runs the WebAssembly that is built from `assembly/`.

import type { RowBatch } from "@tableferry/sdk";
import { WASM_BASE64 } from "../generated/wasm.js";
import { putFloat } from "./binary-floats.js";

export type Form =
  | `INT${2 | 4 | 8}`
  | `FLOAT${4 | 8}`
  | ("BYTES" | "NUMERIC" | "BOOLEAN" | "DATE" | "TIMESTAMP" | "TIME" | "UUID" | "JSONB");

interface Exports extends Record<Form | "MOST_READ_BYTES", { value: number }> {
  putRows(forms: number, width: number, cells: number, rows: number, data: number, out: number, limit: number): number;
}

/** Node's types don't declare WebAssembly. */
declare const WebAssembly: {
  Module: new (code: Buffer) => object;
  Memory: new (size: { initial: number }) => { buffer: ArrayBuffer };
  Instance: new (module: object, imports: object) => { exports: Exports };
};

const PAGE_BYTES = 1 << 16;
const AS_TEXT = -1;
/** Room for a cell's two offsets, its column's form, and the `CELL_BYTES` of `assembly/index.ts`. */
const BYTES_PER_CELL = 40;
/** Of a larger batch, only the cells that are read are copied. So a huge value is still held once. */
const MOST_COPIED_BYTES = 8 << 20;

let compiled: object | undefined;

/** A long value that belongs at this address of the output, and wasn't copied there. */
interface Gap {
  at: number;
  start: number;
  end: number;
}

/** An instance with a memory of a fixed size. Pages that are never written cost nothing. */
export class WasmEncoder {
  readonly #memory: Buffer;
  readonly #exports: Exports;
  readonly #gaps: Gap[] = [];

  /** Undefined where Node has no WebAssembly (`--jitless`), or can't reserve its addresses (`ulimit -v`). */
  static create(bytes: number): WasmEncoder | undefined {
    if (typeof WebAssembly === "undefined") return undefined;
    try {
      return new WasmEncoder(bytes);
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  private constructor(bytes: number) {
    // Growing a memory would detach its buffer, after which V8 checks every use of any typed array for that.
    const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    const view = new DataView(memory.buffer);
    this.#memory = Buffer.from(memory.buffer);
    compiled ??= new WebAssembly.Module(Buffer.from(WASM_BASE64, "base64"));
    this.#exports = new WebAssembly.Instance(compiled, {
      env: { memory },
      index: {
        putFloat: (start: number, end: number, at: number, size: number) =>
          putFloat(this.#memory.toString("latin1", start, end), view, at, size) ? at + size : AS_TEXT,
        leaveGap: (start: number, end: number, at: number) => void this.#gaps.push({ at, start, end }),
      },
    }).exports;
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
