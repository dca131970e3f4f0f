// Hashes and compares rows' keys where they lie, since a string for each would take much of a writer's time.
import { randomInt } from "node:crypto";
import type { RowBatch } from "@tableferry/sdk";

/** Random, so that no set of keys collides in every run. */
const SEED = randomInt(2 ** 30);
const MOST_HASHED_BYTES = 1 << 14;
/** Up to this length, a loop is quicker than a call into the runtime. */
const SHORT_BYTES = 64;

/** The cells of a row that identify it, at the column indexes `places`. A NULL equals a NULL, or an absent cell. */
export class RowKey {
  readonly hash: number;

  constructor(
    readonly batch: RowBatch,
    readonly row: number,
    readonly places: readonly number[],
  ) {
    this.hash = hashOf(batch, row, places);
  }

  /** Whether another row has this key at its own `places`. */
  matches(other: RowBatch, row: number, places: readonly number[]): boolean {
    if (places.length !== this.places.length) return false;
    const ownFirst = 2 * this.row * this.batch.schema.columns.length;
    const otherFirst = 2 * row * other.schema.columns.length;
    return places.every((place, at) =>
      isSameCell(this.batch, ownFirst + 2 * (this.places[at] as number), other, otherFirst + 2 * place),
    );
  }
}

function hashOf({ data, cells, schema }: RowBatch, row: number, places: readonly number[]): number {
  const first = 2 * row * schema.columns.length;
  let hash = SEED;
  for (const place of places) {
    const start = cells[first + 2 * place] as number;
    const length = start < 0 ? -1 : (cells[first + 2 * place + 1] as number) - start;
    const end = start + Math.min(length, MOST_HASHED_BYTES);
    hash = mix(hash, length);
    for (let at = start; at < end; at++) hash = mix(hash, data[at] as number);
  }
  return mix(hash, 0);
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** `atA` and `atB` are indexes into the batches' `cells`. */
function isSameCell(a: RowBatch, atA: number, b: RowBatch, atB: number): boolean {
  const startA = a.cells[atA] as number;
  const startB = b.cells[atB] as number;
  if (startA < 0 || startB < 0) return startA < 0 && startB < 0;
  const length = (a.cells[atA + 1] as number) - startA;
  if (length !== (b.cells[atB + 1] as number) - startB) return false;
  if (length > SHORT_BYTES) return a.data.compare(b.data, startB, startB + length, startA, startA + length) === 0;
  for (let at = 0; at < length; at++) if (a.data[startA + at] !== b.data[startB + at]) return false;
  return true;
}
