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

/**
 * An instance with a memory of a fixed size. Pages that are never written cost nothing. Undefined where Node has no
 * WebAssembly (`--jitless`), can't reserve its addresses (`ulimit -v`), or the processor has no vector instructions.
 */
export function startWasm<Exports>(
  bytes: number,
  callbacksFor: (memory: Buffer) => Callbacks = () => ({ putFloat: () => 0, leaveGap() {} }),
): Wasm<Exports> | undefined {
  if (typeof WebAssembly === "undefined") return undefined;
  try {
    compiled ??= new WebAssembly.Module(Buffer.from(WASM_BASE64, "base64"));
    // Growing a memory would detach its buffer, after which V8 checks every use of any typed array for that.
    const pages = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    const memory = Buffer.from(pages.buffer);
    const { exports } = new WebAssembly.Instance(compiled, { env: { memory: pages }, index: callbacksFor(memory) });
    return { memory, exports: exports as Exports };
  } catch (error) {
    if (error instanceof RangeError || error instanceof WebAssembly.CompileError) return undefined;
    throw error;
  }
}

/** Starts one instance for this thread, when it is first asked for. */
export function lazyWasm<Exports>(bytes: number): () => Wasm<Exports> | undefined {
  let tried: { wasm: Wasm<Exports> | undefined } | undefined;
  return () => {
    tried ??= { wasm: startWasm<Exports>(bytes) };
    return tried.wasm;
  };
}
