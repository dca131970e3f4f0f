// The growing buffers of one column of a row group.

import { freeMemory, withRoom } from "@tableferry/sdk/internal";
import type { Storage } from "./storage.js";

/** Levels, or indexes into a dictionary. */
export class NumberList<Items extends Uint8Array | Uint32Array> {
  items: Items;
  length = 0;

  constructor(private readonly Items: new (length: number) => Items) {
    this.items = new Items(64);
  }

  push(value: number): void {
    if (this.length === this.items.length) {
      const larger = new this.Items(2 * this.length);
      larger.set(this.items);
      freeMemory(this.items);
      this.items = larger;
    }
    this.items[this.length++] = value;
  }
}

/** Values in Parquet's plain encoding, except that a boolean takes a whole byte. */
export class PlainValues {
  data: Buffer = Buffer.alloc(0);
  view = new DataView(this.data.buffer, 0, 0);
  length = 0;
  /** The bytes of each value, or 0 if a value starts with its length. */
  readonly width: number;
  readonly #put: Storage["put"];

  constructor({ width = 0, put }: Storage) {
    this.width = width;
    this.#put = put;
  }

  /** Adds the canonical cell `cell[start..end]`. */
  add(cell: Buffer, start: number, end: number): void {
    this.#reserve(this.width || 4 + end - start);
    if (this.#put) {
      this.#put(cell, start, end, this.view, this.length);
      this.length += this.width;
      return;
    }
    this.view.setUint32(this.length, end - start, true);
    this.length += 4;
    this.#copy(cell, start, end);
  }

  /** Adds the value that starts at `at` in `other`. */
  addFrom(other: PlainValues, at: number): void {
    const end = other.endOf(at);
    this.#reserve(end - at);
    this.#copy(other.data, at, end);
  }

  endOf(at: number): number {
    return at + (this.width || 4 + this.view.getUint32(at, true));
  }

  #copy(from: Buffer, start: number, end: number): void {
    const { data } = this;
    let { length } = this;
    // A call to `copy` costs more than a short loop.
    if (end - start > 64) length += from.copy(data, length, start, end);
    else for (let next = start; next < end; next++) data[length++] = from[next] as number;
    this.length = length;
  }

  #reserve(bytes: number): void {
    if (this.length + bytes <= this.data.length) return;
    const smaller = this.data;
    this.data = withRoom(smaller, this.length, Math.max(bytes, 256));
    freeMemory(smaller);
    this.view = new DataView(this.data.buffer, this.data.byteOffset, this.data.length);
  }
}
