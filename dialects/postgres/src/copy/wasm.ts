// Starts the WebAssembly that is built from `assembly/`.

import { WASM_BASE64 } from "../generated/wasm.js";

/** Node's types don't declare WebAssembly. */
declare const WebAssembly: {
  CompileError: ErrorConstructor;
  Module: new (code: Buffer) => object;
  Memory: new (size: { initial: number }) => { buffer: ArrayBuffer };
  Instance: new (module: object, imports: object) => { exports: unknown };
};

/** The first page of a memory is the module's own. */
export const PAGE_BYTES = 1 << 16;

/** What `putRows` calls. `assembly/index.ts` describes them. */
export interface Callbacks {
  putFloat(start: number, end: number, at: number, size: number): number;
  leaveGap(start: number, end: number, at: number): void;
}

export interface Wasm<Exports> {
  memory: Buffer;
  exports: Exports;
}

let compiled: object | undefined;
/** A failed start is slow, so it isn't tried again. */
let hasFailed = typeof WebAssembly === "undefined";

/**
 * An instance with a memory of a fixed size. Pages that are never written cost nothing. Undefined where Node has no
 * WebAssembly (`--jitless`), can't reserve its addresses (`ulimit -v`), or the processor has no vector instructions.
 */
export function startWasm<Exports>(
  bytes: number,
  callbacksFor: (memory: Buffer) => Callbacks = () => ({ putFloat: () => 0, leaveGap() {} }),
): Wasm<Exports> | undefined {
  if (hasFailed) return undefined;
  try {
    compiled ??= new WebAssembly.Module(Buffer.from(WASM_BASE64, "base64"));
    // Growing a memory would detach its buffer, after which V8 checks every use of any typed array for that.
    const pages = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    const memory = Buffer.from(pages.buffer);
    const { exports } = new WebAssembly.Instance(compiled, { env: { memory: pages }, index: callbacksFor(memory) });
    return { memory, exports: exports as Exports };
  } catch (error) {
    if (!(error instanceof RangeError || error instanceof WebAssembly.CompileError)) throw error;
    hasFailed = true;
    return undefined;
  }
}

/** The functions that keep nothing in memory from one call to the next. Each has a file in `assembly/`. */
interface ReadingExports {
  findCells(text: number, end: number, shift: number, cells: number, escaped: number, counts: number): void;
  joinRows(at: number, end: number, leastBytes: number, out: number, counts: number): number;
}

export type ReadingWasm = Wasm<ReadingExports>;

export const READING_BYTES = 24 << 20;

let reading: ReadingWasm | undefined;

/** This thread's instance for those functions. They share one, since each reserves 10 GB of address space. */
export function readingWasm(): ReadingWasm | undefined {
  reading ??= startWasm(READING_BYTES);
  return reading;
}
