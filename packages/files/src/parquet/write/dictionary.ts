import { freeMemory } from "@tableferry/sdk/internal";
import { NumberList, PlainValues } from "./buffers.js";
import type { Storage } from "./storage.js";

/** A column's distinct values, and the index of each value that was added. */
export class Dictionary {
  readonly values: PlainValues;
  readonly indexes = new NumberList(Uint32Array);
  /** What all the values would take without a dictionary. */
  plainBytes = 0;
  readonly #starts = new NumberList(Uint32Array);
  /** A hash table with linear probing. A slot holds an index plus 1. */
  #slots = new Uint32Array(64);

  constructor(storage: Storage) {
    this.values = new PlainValues(storage);
  }

  get size(): number {
    return this.#starts.length;
  }

  add(cell: Buffer, start: number, end: number): void {
    const { values } = this;
    const at = values.length;
    values.add(cell, start, end);
    this.plainBytes += values.length - at;
    const slot = this.#slotOf(at, values.length);
    const known = this.#slots[slot] as number;
    if (known > 0) {
      values.length = at;
      this.indexes.push(known - 1);
      return;
    }
    this.indexes.push(this.size);
    this.#starts.push(at);
    this.#slots[slot] = this.size;
    if (2 * this.size > this.#slots.length) this.#grow();
  }

  /** Adds every value, with its repeats, to `to`. */
  expand(to: PlainValues): void {
    const { items, length } = this.indexes;
    for (let at = 0; at < length; at++) to.addFrom(this.values, this.#starts.items[items[at] as number] as number);
  }

  clear(): void {
    this.values.length = 0;
    this.indexes.length = 0;
    this.plainBytes = 0;
    this.#starts.length = 0;
    this.#slots.fill(0);
  }

  /** It must not be used afterwards. */
  free(): void {
    for (const memory of [this.values.data, this.indexes.items, this.#starts.items, this.#slots]) freeMemory(memory);
  }

  /** The slot that holds this value, or else the free one where it belongs. */
  #slotOf(start: number, end: number): number {
    const { view } = this.values;
    const slots = this.#slots;
    // Every value has at least four bytes, so the last word may overlap the one before it.
    let hash = view.getInt32(end - 4, true);
    for (let at = start; at < end - 4; at += 4) {
      hash = Math.imul(hash, 0x9e3779b1);
      hash = (hash ^ (hash >>> 15)) + view.getInt32(at, true);
    }
    hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
    const mask = slots.length - 1;
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const known = slots[slot] as number;
      if (known === 0 || isSame(view, this.#starts.items[known - 1] as number, start, end - start)) return slot;
    }
  }

  #grow(): void {
    const smaller = this.#slots;
    this.#slots = new Uint32Array(4 * smaller.length);
    freeMemory(smaller);
    for (let index = 0; index < this.size; index++) {
      const start = this.#starts.items[index] as number;
      this.#slots[this.#slotOf(start, this.values.endOf(start))] = index + 1;
    }
  }
}

/** Values of different lengths differ in their first word. */
function isSame(view: DataView, one: number, other: number, length: number): boolean {
  for (let at = 0; at < length - 4; at += 4) {
    if (view.getInt32(one + at, true) !== view.getInt32(other + at, true)) return false;
  }
  return view.getInt32(one + length - 4, true) === view.getInt32(other + length - 4, true);
}
