// The rows that a scan keeps, in chunks of a few megabytes. A chunk's rows are sorted by round, so that one round of a
// whole table can be compared in memory. Its parts are: where each round starts, the rows' hashes, a mark for each
// row, and if values are kept, where each row starts and its cells, each after its length.
import { type BatchSchema, NULL_CELL, RowBatch } from "@tableferry/sdk";
import { freeMemory, withRoom } from "@tableferry/sdk/internal";
import { HashTable } from "./hash-table.js";
import { HASH_WORDS, KEY_HASH } from "./row-hasher.js";
import { appendToSpill, readSpill, type Spill, writeSpill } from "./spill-file.js";

const CHUNK_ROWS = 1 << 16;
const CHUNK_BYTES = 2 << 20;
const WORD = Int32Array.BYTES_PER_ELEMENT;
/** Up to this length, a loop is quicker than a call into the runtime. */
const SHORT_CELL = 64;

export const NO_ROUND = -1;
/** A row's first mark, if its values are kept and its key has a NULL. Any other row's is 0. */
export const NULL_IN_KEY = 1;

/** Which rows a scan keeps, and how. */
export interface Keeping {
  /** For each bucket: its round, or `NO_ROUND` if its rows aren't wanted. */
  roundOf: Int32Array;
  rounds: number;
  /** Only the rows with these keys, each given by the two halves of its hash. */
  keys?: Int32Array;
  /** Only the rows whose keys pass this. It takes the same memory for any number of keys. */
  keyFilter?: Uint8Array;
  /** Without it, all chunks stay in memory. */
  spill?: Spill;
  withValues?: boolean;
}

/** A chunk, as plain data. `at` is its position in the spill file, or its bytes. */
export interface ChunkPlace {
  rows: number;
  valueBytes: number;
  at: number | Uint8Array;
}

/** One bit for each of these values of a key's hash. */
const FILTER_BITS = 1 << 26;

/** It is in shared memory, so that no task needs a copy. */
export const newKeyFilter = (): Uint8Array => new Uint8Array(new SharedArrayBuffer(FILTER_BITS / 8));

/** It takes the high half of the hash, since the low half picks the bucket. */
export function addToKeyFilter(filter: Uint8Array, high: number): void {
  (filter[(high & (FILTER_BITS - 1)) >> 3] as number) |= 1 << (high & 7);
}

function passesKeyFilter(filter: Uint8Array, high: number): boolean {
  return ((filter[(high & (FILTER_BITS - 1)) >> 3] as number) & (1 << (high & 7))) !== 0;
}

const bytesOf = (words: Int32Array) => new Uint8Array(words.buffer, words.byteOffset, words.byteLength);

export class ChunkWriter {
  readonly #chunks: ChunkPlace[] = [];
  readonly #keys: HashTable | undefined;
  readonly #hashes = new Int32Array(CHUNK_ROWS * HASH_WORDS);
  readonly #marks = new Uint8Array(CHUNK_ROWS);
  readonly #starts = new Int32Array(CHUNK_ROWS);
  #rows = 0;
  #values: Buffer = Buffer.alloc(0);
  #valueBytes = 0;

  constructor(
    private readonly keeping: Keeping,
    private readonly keyPlaces: readonly number[],
  ) {
    const { keys } = keeping;
    this.#keys = keys && new HashTable(0);
    for (let at = 0; keys && at < keys.length; at += 2) this.#keys?.entry(keys[at] as number, keys[at + 1] as number);
  }

  /** `cells` are the offsets of the values to keep, in the batch's bytes. */
  add(hashes: Int32Array, batch: RowBatch, cells: Int32Array): void {
    const { keyFilter } = this.keeping;
    for (let row = 0, at = 0; row < batch.rowCount; row++, at += HASH_WORDS) {
      if (this.#roundAt(hashes, at) === NO_ROUND) continue;
      if (keyFilter && !passesKeyFilter(keyFilter, hashes[at + KEY_HASH + 1] as number)) continue;
      if (this.#keys?.has(hashes[at + KEY_HASH] as number, hashes[at + KEY_HASH + 1] as number) === false) continue;
      for (let word = 0; word < HASH_WORDS; word++) {
        this.#hashes[this.#rows * HASH_WORDS + word] = hashes[at + word] as number;
      }
      if (this.keeping.withValues) this.#addValues(batch, cells, row);
      this.#rows++;
      if (this.#rows === CHUNK_ROWS || this.#valueBytes >= CHUNK_BYTES) this.#store();
    }
  }

  finish(): ChunkPlace[] {
    if (this.#rows > 0) this.#store();
    for (const memory of [this.#hashes, this.#starts, this.#values]) freeMemory(memory);
    return this.#chunks;
  }

  #roundAt(hashes: Int32Array, at: number): number {
    const { roundOf } = this.keeping;
    return roundOf[(hashes[at + KEY_HASH] as number) & (roundOf.length - 1)] as number;
  }

  #addValues({ data, schema }: RowBatch, cells: Int32Array, row: number): void {
    const first = 2 * row * schema.columns.length;
    const hasNull = this.keyPlaces.some((place) => place < 0 || cells[first + 2 * place] === NULL_CELL);
    this.#marks[this.#rows] = hasNull ? NULL_IN_KEY : 0;
    this.#starts[this.#rows] = this.#valueBytes;
    let next = this.#valueBytes;
    for (let at = first; at < first + 2 * schema.columns.length; at += 2) {
      const start = cells[at] as number;
      const end = start === NULL_CELL ? start : (cells[at + 1] as number);
      const values = withRoom(this.#values, next, WORD + end - start);
      if (values !== this.#values) freeMemory(this.#values);
      this.#values = values;
      next = values.writeInt32LE(start === NULL_CELL ? NULL_CELL : end - start, next);
      if (end - start > SHORT_CELL) next += data.copy(values, next, start, end);
      else for (let byte = start; byte < end; byte++) values[next++] = data[byte] as number;
    }
    this.#valueBytes = next;
  }

  #store(): void {
    const { rounds, spill, withValues } = this.keeping;
    const rows = this.#rows;
    const bounds = new Int32Array(rounds + 1);
    for (let row = 0; row < rows; row++) (bounds[this.#roundAt(this.#hashes, row * HASH_WORDS) + 1] as number)++;
    for (let round = 0; round < rounds; round++) (bounds[round + 1] as number) += bounds[round] as number;

    const next = bounds.slice();
    const hashes = new Int32Array(rows * HASH_WORDS);
    const marks = new Uint8Array(rows);
    const starts = new Int32Array(rows);
    for (let row = 0; row < rows; row++) {
      const to = (next[this.#roundAt(this.#hashes, row * HASH_WORDS)] as number)++;
      for (let word = 0; word < HASH_WORDS; word++) {
        hashes[to * HASH_WORDS + word] = this.#hashes[row * HASH_WORDS + word] as number;
      }
      marks[to] = this.#marks[row] as number;
      starts[to] = this.#starts[row] as number;
    }
    const values = withValues ? [marks, bytesOf(starts), this.#values.subarray(0, this.#valueBytes)] : [];
    const parts = [bytesOf(bounds), bytesOf(hashes), ...values];
    const at = (spill && appendToSpill(spill, parts)) ?? new Uint8Array(Buffer.concat(parts));
    freeMemory(hashes);
    this.#chunks.push({ rows, valueBytes: this.#valueBytes, at });
    this.#rows = 0;
    this.#valueBytes = 0;
  }
}

/** Some of a chunk's rows: those from `first` to before `end`. */
export type RowRange = readonly [first: number, end: number];

let sharedHashes: Int32Array | undefined;

/** Reads a chunk back. It holds none of it. */
export class Chunk {
  readonly all: RowRange;
  readonly #hashesAt: number;
  readonly #marksAt: number;

  constructor(
    private readonly place: ChunkPlace,
    private readonly keeping: Pick<Keeping, "rounds" | "spill">,
  ) {
    this.all = [0, place.rows];
    this.#hashesAt = (keeping.rounds + 1) * WORD;
    this.#marksAt = this.#hashesAt + place.rows * HASH_WORDS * WORD;
  }

  round(round: number): RowRange {
    const [first = 0, end = 0] = this.#words(round * WORD, 2);
    return [first, end];
  }

  /** The array is reused, to avoid garbage. It is valid until the next call on any chunk. */
  borrowHashes([first, end]: RowRange): Int32Array {
    sharedHashes ??= new Int32Array(CHUNK_ROWS * HASH_WORDS);
    const hashes = sharedHashes.subarray(0, (end - first) * HASH_WORDS);
    this.#fill(bytesOf(hashes), this.#hashesAt + first * HASH_WORDS * WORD);
    return hashes;
  }

  marks([first, end]: RowRange): Uint8Array {
    return this.#read(this.#marksAt + first, end - first);
  }

  setMarks([first]: RowRange, marks: Uint8Array): void {
    const { at } = this.place;
    if (typeof at === "number") writeSpill(this.keeping.spill as Spill, at + this.#marksAt + first, marks);
    else at.set(marks, this.#marksAt + first);
  }

  /** These rows as a batch. For each of the schema's columns, `places` has the index of a kept cell, or -1 for NULL. */
  values(rows: readonly number[], schema: BatchSchema, places: readonly number[]): RowBatch {
    const startsAt = this.#marksAt + this.place.rows;
    const starts = this.#words(startsAt, this.place.rows);
    const data = this.#read(startsAt + starts.byteLength, this.place.valueBytes);
    const kept = new Int32Array(2 * (Math.max(...places) + 1));
    const cells = new Int32Array(2 * rows.length * places.length);
    let cell = 0;
    for (const row of rows) {
      for (let at = 0, next = starts[row] as number; at < kept.length; at += 2) {
        const length = data.readInt32LE(next);
        next += WORD;
        kept[at] = length === NULL_CELL ? NULL_CELL : next;
        next += Math.max(0, length);
        kept[at + 1] = next;
      }
      for (const place of places) {
        cells[cell++] = place < 0 ? NULL_CELL : (kept[2 * place] as number);
        cells[cell++] = place < 0 ? 0 : (kept[2 * place + 1] as number);
      }
    }
    return new RowBatch(schema, data, cells, rows.length, data.length);
  }

  #words(offset: number, count: number): Int32Array {
    const words = new Int32Array(count);
    this.#fill(bytesOf(words), offset);
    return words;
  }

  #read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    this.#fill(bytes, offset);
    return bytes;
  }

  #fill(bytes: Uint8Array, offset: number): void {
    const { at } = this.place;
    if (typeof at === "number") readSpill(this.keeping.spill as Spill, at + offset, bytes);
    else bytes.set(at.subarray(offset, offset + bytes.length));
  }
}
