import { freeMemory } from "@tableferry/sdk/internal";

const MAX_LOAD_FACTOR = 0.75;

/** Maps 64-bit hashes to a few integers each, in one array. A `Map` would take several times the memory. */
export class HashTable {
  /** Each entry is the hash's two halves and then its fields, which start as 0. Growing frees the array. */
  words: Int32Array;
  #used = new Uint8Array(1 << 8);
  #size = 0;
  readonly #width: number;

  constructor(fields: number) {
    this.#width = 2 + fields;
    this.words = new Int32Array(this.#used.length * this.#width);
  }

  get size(): number {
    return this.#size;
  }

  has(low: number, high: number): boolean {
    return this.#used[this.#slotOf(low, high)] === 1;
  }

  /** Where the fields of this hash start in `words`. A new hash gets an entry. */
  entry(low: number, high: number): number {
    if (this.#size > this.#used.length * MAX_LOAD_FACTOR) this.#grow();
    const slot = this.#slotOf(low, high);
    const at = slot * this.#width;
    if (this.#used[slot] === 0) {
      this.#used[slot] = 1;
      this.#size++;
      this.words[at] = low;
      this.words[at + 1] = high;
    }
    return at + 2;
  }

  /** The slot that has this hash, or else the free one where it belongs. */
  #slotOf(low: number, high: number): number {
    const { words } = this;
    const mask = this.#used.length - 1;
    // Use the high half: the low half picks the bucket, so it is similar within a round. The multiplier varies with
    // the size, because entries that arrive in the order of a larger table would otherwise cluster.
    for (let slot = Math.imul(high, Math.imul(mask, 0x9e3779b1)) >>> Math.clz32(mask); ; slot = (slot + 1) & mask) {
      const at = slot * this.#width;
      if (this.#used[slot] === 0 || (words[at] === low && words[at + 1] === high)) return slot;
    }
  }

  /** Calls `visit` with where each entry's fields start. Its hash is in the two words before. */
  forEach(visit: (at: number) => void): void {
    for (let slot = 0; slot < this.#used.length; slot++) if (this.#used[slot] === 1) visit(slot * this.#width + 2);
  }

  /** The entries with no gaps between them. */
  packed(): Int32Array {
    const packed = new Int32Array(this.#size * this.#width);
    let next = 0;
    this.forEach((at) => {
      for (let word = at - 2; word < at - 2 + this.#width; word++) packed[next++] = this.words[word] as number;
    });
    return packed;
  }

  /** Empties the table and keeps its memory. */
  clear(): void {
    this.words.fill(0);
    this.#used.fill(0);
    this.#size = 0;
  }

  /** Gives the memory back at once. The table mustn't be used afterwards. */
  free(): void {
    freeMemory(this.words);
    freeMemory(this.#used);
  }

  #grow(): void {
    const words = this.words;
    const used = this.#used;
    this.words = new Int32Array(2 * words.length);
    this.#used = new Uint8Array(2 * used.length);
    this.#size = 0;
    for (let slot = 0, from = 0; slot < used.length; slot++, from += this.#width) {
      if (used[slot] === 0) continue;
      const to = this.entry(words[from] as number, words[from + 1] as number) - 2;
      for (let word = 2; word < this.#width; word++) this.words[to + word] = words[from + word] as number;
    }
    freeMemory(words);
  }
}
