import { freeMemory } from "@tableferry/sdk/internal";

/** Memory for one page or row group after another. What a call returns is valid until the next. */
export class ReusedMemory {
  #bytes = new Uint8Array(0);

  bytes(length: number): Buffer<ArrayBuffer> {
    if (length > this.#bytes.length) {
      this.free();
      this.#bytes = new Uint8Array(length + (length >>> 3));
    }
    return Buffer.from(this.#bytes.buffer, 0, length);
  }

  numbers(count: number): Int32Array {
    return new Int32Array(this.bytes(4 * count).buffer, 0, count);
  }

  free(): void {
    freeMemory(this.#bytes);
    this.#bytes = new Uint8Array(0);
  }
}
