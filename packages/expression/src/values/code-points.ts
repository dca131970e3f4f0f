// Text as a sequence of code points, where JavaScript counts units of UTF-16.

import { fail } from "./failure.js";

const SURROGATE = /[\ud800-\udfff]/;
/** The most characters that a function may build from a count. */
const MAX_BUILT_LENGTH = 2 ** 26;

export const unitsOf = (codePoint: number) => (codePoint > 0xffff ? 2 : 1);

export function lengthOf(text: string): number {
  if (!SURROGATE.test(text)) return text.length;
  let length = 0;
  for (let at = 0; at < text.length; at += unitsOf(text.codePointAt(at) as number)) length++;
  return length;
}

/** The index in the string after so many code points, or its length. */
export function indexAfter(text: string, count: number): number {
  let at = 0;
  for (let seen = 0; seen < count && at < text.length; seen++) at += unitsOf(text.codePointAt(at) as number);
  return at;
}

/** The code points from `start` to before `end`, counted from 0. A negative one is 0. */
export function slice(text: string, start: number, end = Infinity): string {
  return text.slice(indexAfter(text, start), end >= text.length ? undefined : indexAfter(text, end));
}

export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    if (a.charCodeAt(at) !== b.charCodeAt(at)) return (a.codePointAt(at) as number) - (b.codePointAt(at) as number);
  }
  return a.length - b.length;
}

export function repeated(text: string, count: number): string {
  if (text.length * count > MAX_BUILT_LENGTH) fail(`builds a text of more than ${MAX_BUILT_LENGTH} characters`);
  return count > 0 && text !== "" ? text.repeat(count) : "";
}

/** UTF-8 can't hold half of a surrogate pair. */
export function wellFormed(text: string): string {
  return /\p{Surrogate}/u.test(text) ? fail("gives a text that isn't Unicode") : text;
}
