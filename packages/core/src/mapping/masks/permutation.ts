// Keyed permutations of the numbers below a size, for the masks that must keep distinct values distinct.
// Both constructions are from Black and Rogaway, "Ciphers with Arbitrary Finite Domains".
import { KeyedHash, numberIn } from "./keyed-hash.js";

/** A Feistel network is weak on so few numbers. */
const MOST_SORTED = 1000n;
const ROUNDS = 10;
/** Round functions on halves up to this size are remembered, in at most 5 MB. */
const MOST_REMEMBERED = 1 << 17;

type Permutation = (number: bigint) => bigint;

/** A permutation for each size up to 2 ** 90, and each `tweak`. */
export class Permutations {
  readonly #made = new Map<string, Permutation>();

  constructor(private readonly secret: string) {}

  apply(number: bigint, size: bigint, tweak = ""): bigint {
    const name = `permutation ${size} ${tweak}`;
    let permutation = this.#made.get(name);
    if (!permutation) {
      permutation = (size <= MOST_SORTED ? sortedCycle : feistel)(new KeyedHash(this.secret, name), size);
      this.#made.set(name, permutation);
    }
    return permutation(number);
  }
}

/** Sorts the numbers by their hashes, and gives each the next one. So none stays as it is. */
function sortedCycle(hash: KeyedHash, size: bigint): Permutation {
  const ranked = Array.from({ length: Number(size) }, (_, number) => ({ number, rank: hash.of(String(number)) }));
  ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const next = new Uint16Array(ranked.length);
  for (const [at, { number }] of ranked.entries()) next[number] = ranked[(at + 1) % ranked.length]?.number ?? 0;
  return (number) => BigInt(next[Number(number)] as number);
}

/** Permutes pairs of halves, and goes on until the result is below the size. */
function feistel(hash: KeyedHash, size: bigint): Permutation {
  const half = Math.ceil(Math.sqrt(Number(size))) + 1;
  const bigHalf = BigInt(half);
  // Each entry is one more than its value, so that 0 means unknown.
  const remembered = half <= MOST_REMEMBERED ? new Uint32Array(ROUNDS * half) : undefined;
  const compute = (round: number, value: number) => numberIn(hash.of(`${round} ${value}`), 0, 6) % half;
  function mix(round: number, value: number): number {
    if (!remembered) return compute(round, value);
    const at = round * half + value;
    remembered[at] ||= compute(round, value) + 1;
    return (remembered[at] as number) - 1;
  }
  return (number) => {
    let left = Number(number / bigHalf);
    let right = Number(number % bigHalf);
    for (;;) {
      for (let round = 0; round < ROUNDS; round++) {
        const mixed = (left + mix(round, right)) % half;
        left = right;
        right = mixed;
      }
      const result = BigInt(left) * bigHalf + BigInt(right);
      if (result < size) return result;
    }
  };
}
