import { HashTable } from "./hash-table.js";
import { HASH_WORDS, KEY_HASH, ROW_HASH } from "./row-hasher.js";

/** The fields of a row's entry. */
export const KEY_LOW = 0;
export const KEY_HIGH = 1;
export const COUNT = 2;
const FIELDS = 3;

/** How often each distinct row occurs, by the row's hash, with the hash of its key. */
export class RowCounts extends HashTable {
  constructor() {
    super(FIELDS);
  }

  /** Adds or subtracts the rows with these hashes. */
  addRows(hashes: Int32Array, sign: 1 | -1): void {
    for (let row = 0; row < hashes.length; row += HASH_WORDS) {
      const at = this.entry(hashes[row + ROW_HASH] as number, hashes[row + ROW_HASH + 1] as number);
      const { words } = this;
      words[at + KEY_LOW] = hashes[row + KEY_HASH] as number;
      words[at + KEY_HIGH] = hashes[row + KEY_HASH + 1] as number;
      words[at + COUNT] = (words[at + COUNT] as number) + sign;
    }
  }
}
