import type { Scratch, Stored } from "./scratch.js";

/** At 127 bits, two of a billion keys have the same hash once in 10 ** 20 runs. */
const SLOT_BYTES = 16;
const FIRST_SLOTS = 16;
const SLOTS_PER_READ = 4096;
const BLOCK_CHARACTERS = 1 << 14;
/** Keeps a statement well below the smallest usual limit, which is 4 MB in MySQL 5.7. */
const CHUNK_CHARACTERS = 1 << 18;

/** A set of keys in the order of their arrival, which takes almost no memory of its own. A key has no line break. */
export class KeySet {
  size = 0;
  /** A hash table with linear probing. An empty slot starts with a zero. */
  #table: { start: number; slots: number };
  #hashed = 0;
  readonly #blocks: (Stored & { first: number; count: number })[] = [];
  #newest: string[] = [];
  #newestCharacters = 0;

  constructor(private readonly scratch: Scratch) {
    this.#table = this.#newTable(FIRST_SLOTS);
  }

  has(key: string): boolean {
    this.#hashAppended();
    return this.#freeSlot(this.#hash(key)) === undefined;
  }

  /** Returns whether the key is new. */
  add(key: string): boolean {
    this.#hashAppended();
    this.#makeRoom(this.size + 1);
    if (!this.#insert(this.#hash(key))) return false;
    this.#hashed++;
    this.append(key);
    return true;
  }

  /** Adds a key that is known to be new. That is much quicker, since it is hashed only if a later call needs that. */
  append(key: string): void {
    this.size++;
    this.#newest.push(key);
    this.#newestCharacters += key.length;
    if (this.#newestCharacters >= BLOCK_CHARACTERS) this.#storeNewest();
  }

  /** The keys from the `from`th on, at most `most` at a time. Those that are added meanwhile are left out. */
  *chunks(most: number, from = 0): Generator<string[]> {
    let chunk: string[] = [];
    let characters = 0;
    for (const key of this.#keys(from)) {
      chunk.push(key);
      characters += key.length;
      if (chunk.length < most && characters < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = [];
      characters = 0;
    }
    if (chunk.length > 0) yield chunk;
  }

  *#keys(from: number): Generator<string> {
    const blocks = this.#blocks.slice(this.#blocks.findLastIndex(({ first, count }) => first + count <= from) + 1);
    const newest = this.#newest.slice(Math.max(0, from - (this.size - this.#newest.length)));
    for (const block of blocks) {
      const keys = this.scratch.load(block).split("\n");
      yield* keys.slice(Math.max(0, from - block.first));
    }
    yield* newest;
  }

  #storeNewest(): void {
    const count = this.#newest.length;
    this.#blocks.push({ ...this.scratch.store(this.#newest.join("\n")), first: this.size - count, count });
    this.#newest = [];
    this.#newestCharacters = 0;
  }

  #hashAppended(): void {
    if (this.#hashed === this.size) return;
    this.#makeRoom(this.size);
    for (const key of this.#keys(this.#hashed)) this.#insert(this.#hash(key));
    this.#hashed = this.size;
  }

  #hash(key: string): Buffer {
    const hash = this.scratch.hash(key).subarray(0, SLOT_BYTES);
    hash[0] = (hash[0] as number) | 1;
    return hash;
  }

  /** Where the hash belongs, or nothing if it is there. */
  #freeSlot(hash: Buffer): number | undefined {
    const { start, slots } = this.#table;
    for (let slot = hash.readUIntBE(1, 6) % slots; ; slot = (slot + 1) % slots) {
      const place = start + slot * SLOT_BYTES;
      const held = this.scratch.read(place, SLOT_BYTES);
      if (held[0] === 0) return place;
      if (held.equals(hash)) return undefined;
    }
  }

  #insert(hash: Buffer): boolean {
    const place = this.#freeSlot(hash);
    if (place !== undefined) this.scratch.write(place, hash);
    return place !== undefined;
  }

  #newTable(slots: number) {
    return { start: this.scratch.allocate(slots * SLOT_BYTES), slots };
  }

  /** Keeps the table at most half full. */
  #makeRoom(keys: number): void {
    const { start, slots } = this.#table;
    if (2 * keys <= slots) return;
    this.#table = this.#newTable(2 ** Math.ceil(Math.log2(4 * keys)));
    for (let first = 0; first < slots; first += SLOTS_PER_READ) {
      const part = this.scratch.read(start + first * SLOT_BYTES, Math.min(slots, SLOTS_PER_READ) * SLOT_BYTES);
      for (let at = 0; at < part.length; at += SLOT_BYTES) {
        if (part[at] !== 0) this.#insert(part.subarray(at, at + SLOT_BYTES));
      }
    }
  }
}
