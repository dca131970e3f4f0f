import { crc32 } from "node:zlib";

const GOLDEN_RATIO = 0x9e3779b9;

/** Spreads each bit over all 32, and never gives two numbers the same result. */
function scramble(number: number): number {
  let bits = Math.imul(number ^ (number >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** Random numbers that depend only on a name and a row's number, so that any row can be made without the others. */
export class Dice {
  readonly #seed: number;
  #state = 0;

  constructor(name: string) {
    this.#seed = scramble(crc32(name.normalize()));
  }

  startRow(row: number): void {
    this.#state = scramble(scramble(row) ^ this.#seed);
  }

  #next(): number {
    this.#state = (this.#state + GOLDEN_RATIO) | 0;
    return scramble(this.#state);
  }

  /** From 0 to `count - 1`, for a count up to 2 ** 32. */
  below(count: number): number {
    return Math.floor((this.#next() / 2 ** 32) * count);
  }

  /** The same for a count up to 2 ** 64. */
  bigBelow(count: bigint): bigint {
    return (((BigInt(this.#next()) << 32n) | BigInt(this.#next())) * count) >> 64n;
  }

  /** At least 0, and below 1. */
  fraction(): number {
    return ((this.#next() >>> 11) * 2 ** 32 + this.#next()) / 2 ** 53;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)] as Item;
  }

  word(alphabet: string, length: number): string {
    let text = "";
    for (let at = 0; at < length; at++) text += this.pick(alphabet);
    return text;
  }
}
