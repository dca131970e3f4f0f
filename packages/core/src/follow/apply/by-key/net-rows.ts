// A hash table in typed arrays. With an object for each row, the heap would grow by tens of megabytes of garbage.
import type { RowBatch } from "@tableferry/sdk";
import { freeMemory } from "@tableferry/sdk/internal";
import type { RowKey } from "./row-key.js";

// The fields of an entry.
const HASH = 0;
const BATCH = 1;
const ROW = 2;
const COUNT = 3;
const STATE = 4;
const FIELDS = 5;

// The values of `STATE`.
const NEW = 0;
const EXISTED = 1;
const REMOVED = 2;

/** Some rows of each batch. */
export type RowsByBatch = Map<RowBatch, number[]>;

export function addRow(byBatch: RowsByBatch, batch: RowBatch, row: number): void {
  const rows = byBatch.get(batch);
  if (rows) rows.push(row);
  else byBatch.set(batch, [row]);
}

/** One row for each key, with a count and whether the target may have the key. Entries are numbered as they come. */
export class NetRows {
  /** The number of entries, with the removed ones, whose count is 0. */
  length = 0;
  readonly #batches: RowBatch[] = [];
  #entries = new Int32Array(FIELDS);
  /** Each has an entry's number plus one, or 0. At most half are in use. */
  #slots = new Int32Array(2);

  constructor(private readonly places: readonly number[]) {}

  /** The key's entry, or -1. */
  find(key: RowKey): number {
    const entry = (this.#slots[this.#slotOf(key)] as number) - 1;
    return entry >= 0 && this.#get(entry, STATE) !== REMOVED ? entry : -1;
  }

  /** Adds a row whose key has no entry, and returns the new one. */
  add(key: RowKey, count: number, existed: boolean): number {
    if (this.length * FIELDS === this.#entries.length) this.#grow();
    const entry = this.length++;
    this.#slots[this.#slotOf(key)] = entry + 1;
    this.#entries[entry * FIELDS + HASH] = key.hash;
    this.#entries[entry * FIELDS + STATE] = existed ? EXISTED : NEW;
    this.replace(entry, key, count);
    return entry;
  }

  /** Gives an entry another row with the same key. */
  replace(entry: number, { batch, row }: RowKey, count: number): void {
    if (this.#batches.at(-1) !== batch) this.#batches.push(batch);
    this.#entries[entry * FIELDS + BATCH] = this.#batches.length - 1;
    this.#entries[entry * FIELDS + ROW] = row;
    this.setCount(entry, count);
  }

  remove(entry: number): void {
    this.#entries[entry * FIELDS + STATE] = REMOVED;
    this.setCount(entry, 0);
  }

  setCount(entry: number, count: number): void {
    this.#entries[entry * FIELDS + COUNT] = count;
  }

  count(entry: number): number {
    return this.#get(entry, COUNT);
  }

  existed(entry: number): boolean {
    return this.#get(entry, STATE) === EXISTED;
  }

  batch(entry: number): RowBatch {
    return this.#batches[this.#get(entry, BATCH)] as RowBatch;
  }

  row(entry: number): number {
    return this.#get(entry, ROW);
  }

  /** Frees its memory at once. It can't be used afterwards. */
  free(): void {
    freeMemory(this.#entries);
    freeMemory(this.#slots);
  }

  #get(entry: number, field: number): number {
    return this.#entries[entry * FIELDS + field] as number;
  }

  /** The slot that has the key, or the free one where it belongs. */
  #slotOf(key: RowKey): number {
    const mask = this.#slots.length - 1;
    for (let slot = key.hash & mask; ; slot = (slot + 1) & mask) {
      const entry = (this.#slots[slot] as number) - 1;
      if (entry < 0) return slot;
      if (this.#get(entry, HASH) === key.hash && key.matches(this.batch(entry), this.row(entry), this.places))
        return slot;
    }
  }

  #grow(): void {
    const entries = new Int32Array(4 * this.#entries.length);
    const slots = new Int32Array(4 * this.#slots.length);
    const mask = slots.length - 1;
    entries.set(this.#entries);
    for (let entry = 0; entry < this.length; entry++) {
      if (this.#get(entry, STATE) === REMOVED) continue;
      let slot = this.#get(entry, HASH) & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = entry + 1;
    }
    this.free();
    this.#entries = entries;
    this.#slots = slots;
  }
}
