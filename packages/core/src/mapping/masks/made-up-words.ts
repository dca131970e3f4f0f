// Names and texts that are built from a hash. They are made up, so that none is taken for a real person's, and no
// list has to stay the same from one version to the next.
import { numberIn } from "./keyed-hash.js";

const ONSETS = "b c d f g h j k l m n p r s t v w z br dr fr gr kr tr st sh th ch cl fl pl sl".split(" ");
const VOWELS = "a e i o u ai ea io".split(" ");
const FIRST_NAME_ENDS = "na ra la lia ric mon den vin".split(" ");
const LAST_NAME_ENDS = "son ford berg ley worth man ski dale".split(" ");
const STREETS = "Street Road Avenue Lane Way Drive Court Place".split(" ");
const TOKEN_SYMBOLS = "abcdefghijklmnopqrstuvwxyz234567";
/** A syllable for each byte. */
const SYLLABLES = ONSETS.flatMap((onset) => VOWELS.map((vowel) => onset + vowel));

const pick = (list: readonly string[], hash: string, at: number) => list[hash.charCodeAt(at) % list.length] as string;

function word(hash: string, at: number, ends: readonly string[]): string {
  const text = pick(SYLLABLES, hash, at) + pick(SYLLABLES, hash, at + 1) + pick(ends, hash, at + 2);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const firstName = (hash: string) => word(hash, 0, FIRST_NAME_ENDS);
export const lastName = (hash: string) => word(hash, 3, LAST_NAME_ENDS);
export const address = (hash: string) =>
  `${1 + (numberIn(hash, 6, 2) % 999)} ${lastName(hash)} ${pick(STREETS, hash, 8)}`;

/** Five bits of the hash for each character. */
export function token(hash: string, length: number): string {
  let text = "";
  for (let at = 0; at < length; at++) text += TOKEN_SYMBOLS.charAt(hash.charCodeAt(at) & 31);
  return text;
}

/** Words with exactly this many characters in all. */
export function words(hash: string, length: number): string {
  let text = "";
  let state = numberIn(hash, 0, 4) | 1;
  for (let at = 0; text.length < length; at++) {
    // A linear congruential step spreads the hash over a text of any length.
    state = (Math.imul(state, 1_664_525) + hash.charCodeAt(at & 31)) | 0;
    text += SYLLABLES[state >>> 24];
    if (((state >>> 16) & 255) < 96 && text.length < length - 1) text += " ";
  }
  return text.slice(0, length);
}
