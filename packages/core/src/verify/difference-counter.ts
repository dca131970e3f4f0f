import type { RowDifference } from "../job/verify-result.js";
import type { HashTable } from "./hash-table.js";
import { COUNT, KEY_HIGH, KEY_LOW, type RowCounts } from "./row-counts.js";
import type { Hash } from "./scan-rows.js";

export const EXAMPLES_OF_EACH_KIND = 5;
/** The fields of a key's entry: how many of its rows are only in the source, and only in the target. */
const IN_SOURCE = 0;
const IN_TARGET = 1;

type Kind = RowDifference["kind"];

/** A difference, by the hashes of its rows. */
export interface Example {
  kind: Kind;
  source?: Hash;
  target?: Hash;
}

/** Counts a table's differences over any number of rounds, and picks some to show. */
export class DifferenceCounter {
  readonly counts: Record<Kind, number> = { missing: 0, extra: 0, changed: 0 };
  readonly examples: Example[] = [];
  readonly #examplesLeft: Record<Kind, number>;

  constructor(allowExtra: boolean) {
    const most = EXAMPLES_OF_EACH_KIND;
    this.#examplesLeft = { missing: most, extra: allowExtra ? 0 : most, changed: most };
  }

  /** `rows` has the source's counts minus the target's. No key may be in two rounds. `keys` is overwritten. */
  addRound(rows: RowCounts, keys: HashTable): void {
    const forEachUnmatched = (visit: (key: number, count: number, row: number) => void) =>
      rows.forEach((at) => {
        const count = rows.words[at + COUNT] as number;
        if (count !== 0)
          visit(keys.entry(rows.words[at + KEY_LOW] as number, rows.words[at + KEY_HIGH] as number), count, at);
      });
    const keyId = (key: number) => `${keys.words[key - 2]} ${keys.words[key - 1]}`;

    keys.clear();
    forEachUnmatched((key, count) => {
      (keys.words[key + (count > 0 ? IN_SOURCE : IN_TARGET)] as number) += Math.abs(count);
    });

    // A key need not be unique. Its unmatched rows pair up as changed, and the rest are missing or extra.
    const picked: { id: string; example: Example }[] = [];
    const note = (kind: Kind, count: number, key: number) => {
      this.counts[kind] += count;
      if (count > 0 && this.#examplesLeft[kind]-- > 0) picked.push({ id: keyId(key), example: { kind } });
    };
    keys.forEach((key) => {
      const source = keys.words[key + IN_SOURCE] as number;
      const target = keys.words[key + IN_TARGET] as number;
      const changed = Math.min(source, target);
      note("changed", changed, key);
      note("missing", source - changed, key);
      note("extra", target - changed, key);
    });

    if (picked.length === 0) return;
    forEachUnmatched((key, count, row) => {
      const id = keyId(key);
      for (const { example } of picked.filter((each) => each.id === id)) {
        example[count > 0 ? "source" : "target"] ??= [rows.words[row - 2] as number, rows.words[row - 1] as number];
      }
    });
    this.examples.push(...picked.map(({ example }) => example));
  }
}
