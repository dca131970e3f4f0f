// Functions on text. Positions count code points, from 1.

import { INT, longest, textOf } from "../evaluate/limits.js";
import type { Term } from "../evaluate/term.js";
import { indexAfter, lengthOf, repeated, slice, unitsOf, wellFormed } from "../values/code-points.js";
import { fail } from "../values/failure.js";
import type { Integer } from "../values/integer.js";
import { argument, type Compile, type Definition, define, strict } from "./definition.js";

/** `most` gives the result's greatest length from those of the arguments. */
const atMost = (most: (lengths: number[], args: Term[]) => number) => ({
  limits: (args: Term[]) => textOf(most(args.map(longest), args)),
});
const total = (lengths: number[]) => lengths.reduce((sum, length) => sum + length, 0);
/** The value of an integer argument, if it is constant. */
const countAt = (args: Term[], at: number) => Number(args[at]?.constant ?? Infinity);

const NO_LONGER = atMost(([length = 0]) => length);
const JOINED = atMost(total);
/** A letter may have up to three in its other case, as ß has SS. */
const OTHER_CASE = atMost(([length = 0]) => 3 * length);
const cutTo = (at: number) => atMost(([length = 0], args) => Math.min(length, countAt(args, at)));
const PADDED = atMost((_, args) => countAt(args, 1));
const SMALL = { limits: () => INT };

const concat: Compile = (args) => (cursor) => {
  let text = "";
  for (const { run } of args) text += (run(cursor) as string | null) ?? "";
  return text;
};

const concatWithSeparator: Compile = (args) => {
  const items = args.slice(1);
  return (cursor) => {
    const texts = items.map(({ run }) => run(cursor)).filter((text) => text !== null);
    return texts.join((argument(args, 0).run(cursor) as string | null) ?? "");
  };
};
const WITH_SEPARATORS = {
  ...atMost(([separator = 0, ...lengths]) => total(lengths.map((length) => length + separator))),
  nullable: false,
};

function substring(text: string, start: Integer, count: Integer = Infinity): string {
  const first = start < 0 ? lengthOf(text) + Number(start) : Math.max(0, Number(start) - 1);
  return slice(text, first, first + Number(count));
}

const left = (text: string, count: Integer) => slice(text, 0, Number(count));
const right = (text: string, count: Integer) => slice(text, lengthOf(text) - Number(count));

function insert(text: string, start: Integer, count: Integer, added: string): string {
  const first = Number(start) - 1;
  if (first < 0 || first > lengthOf(text) || count < 0) return text;
  return slice(text, 0, first) + added + slice(text, first + Number(count));
}

function locate(sought: string, text: string, start: Integer = 1): number {
  const from = start < 0 ? lengthOf(text) + Number(start) : Number(start) - 1;
  if (start < 0 && from < 0) return 0;
  if (sought === "" && from > lengthOf(text)) return 0;
  const index = indexAfter(text, from);
  const found = start < 0 ? text.lastIndexOf(sought, index) : text.indexOf(sought, index);
  return found < 0 ? 0 : lengthOf(text.slice(0, found)) + 1;
}

const pad = (side: "left" | "right") =>
  strict((text: string, length: Integer, given = " ") => {
    const missing = Number(length) - lengthOf(text);
    if (missing <= 0) return left(text, length);
    const padding: string = given || " ";
    const filler = slice(repeated(padding, Math.ceil(missing / lengthOf(padding))), 0, missing);
    return side === "left" ? filler + text : text + filler;
  });

function trimStart(text: string, characters = " "): string {
  let start = 0;
  for (const character of text) {
    if (!characters.includes(character)) break;
    start += character.length;
  }
  return text.slice(start);
}

function trimEnd(text: string, characters = " "): string {
  let end = text.length;
  while (end > 0) {
    const start = end - unitsOf(text.codePointAt(end - 2) ?? 0);
    if (!characters.includes(text.slice(start, end))) break;
    end = start;
  }
  return text.slice(0, end);
}

const trim = (text: string, characters?: string) => trimEnd(trimStart(text, characters), characters);

// A function as the replacement keeps `$` from meaning anything.
const replace = (text: string, sought: string, replacement = "") =>
  sought === "" ? text : text.replaceAll(sought, () => replacement);
const REPLACED = atMost(([length = 0, , replacement = 1]) => length * Math.max(1, replacement));

function translate(text: string, from: string, to: string): string {
  const sought = [...from];
  const replacements = [...to];
  const translated = (character: string) => {
    const at = sought.indexOf(character);
    return at < 0 ? character : (replacements[at] ?? "");
  };
  return Array.from(text, translated).join("");
}

function splitPart(text: string, separator: string, position: Integer): string {
  if (position === 0) fail("asks for part 0 of a text");
  const parts = separator === "" ? [text] : text.split(separator);
  return parts.at(position > 0 ? Number(position) - 1 : Number(position)) ?? "";
}

function character(code: Integer): string {
  if (code < 0 || code > 0x10ffff) fail("asks for a character that Unicode doesn't have");
  return wellFormed(String.fromCodePoint(Number(code)));
}

const initialCapitals = (text: string) =>
  text.toLowerCase().replace(/(?<![\p{L}\p{N}\p{M}])\p{L}/gu, (letter) => letter.toUpperCase());

/** The letters of each digit, from 1. */
const SOUNDS = ["BFPV", "CGJKQSXZ", "DT", "L", "MN", "R"];

function soundex(text: string): string {
  let code = "";
  let previous = 0;
  for (const letter of text.replace(/[^A-Za-z]/g, "").toUpperCase()) {
    const digit = SOUNDS.findIndex((letters) => letters.includes(letter)) + 1;
    if (code === "") code = letter;
    else if (digit > 0 && digit !== previous) code += digit;
    // A vowel parts two like sounds, and these two don't.
    if (letter !== "H" && letter !== "W") previous = digit;
  }
  return code.padEnd(4, "0").slice(0, 4);
}

const byteLength = (value: string | Buffer) => Buffer.byteLength(value);
const OF_BYTES = { over: ["text", "bytes"] as const };

export const TEXT: Definition[] = [
  define(
    "||",
    ["any", "any"],
    "text",
    "Both, joined",
    strict((a: string, b: string) => a + b),
    JOINED,
  ),
  define("concat", ["any..."], "text", "All that aren't NULL, joined. Never NULL", concat, {
    ...JOINED,
    nullable: false,
  }),
  define(
    "concat_ws",
    ["text", "any..."],
    "text",
    "The same, with the first between the others",
    concatWithSeparator,
    WITH_SEPARATORS,
  ),
  define("to_char", ["any"], "text", "Cast to text", strict(String), NO_LONGER),
  define("length, char_length", ["text"], "integer", "The number of characters", strict(lengthOf)),
  define("octet_length", ["T"], "integer", "The number of bytes, of UTF-8 for text", strict(byteLength), OF_BYTES),
  define(
    "bit_length",
    ["T"],
    "integer",
    "Eight times that",
    strict((value: string) => 8 * byteLength(value)),
    OF_BYTES,
  ),
  define(
    "lower, lcase",
    ["text"],
    "text",
    "In lower case",
    strict((text: string) => text.toLowerCase()),
    OTHER_CASE,
  ),
  define(
    "upper, ucase",
    ["text"],
    "text",
    "In upper case",
    strict((text: string) => text.toUpperCase()),
    OTHER_CASE,
  ),
  define(
    "initcap",
    ["text"],
    "text",
    "In lower case, but for each word's first letter",
    strict(initialCapitals),
    OTHER_CASE,
  ),
  define(
    "trim",
    ["text", "text?"],
    "text",
    "Without spaces, or any of these characters, at either end",
    strict(trim),
    NO_LONGER,
  ),
  define("ltrim", ["text", "text?"], "text", "The same, at its start", strict(trimStart), NO_LONGER),
  define("rtrim", ["text", "text?"], "text", "The same, at its end", strict(trimEnd), NO_LONGER),
  define(
    "substring, substr",
    ["text", "integer", "integer?"],
    "text",
    "From a position, so many characters or all. A negative position counts from the end, and 0 is 1",
    strict(substring),
    cutTo(2),
  ),
  define("left", ["text", "integer"], "text", "The first so many characters", strict(left), cutTo(1)),
  define("right", ["text", "integer"], "text", "The last so many characters", strict(right), cutTo(1)),
  define(
    "lpad",
    ["any", "integer", "text?"],
    "text",
    "Cut to this length, or filled at its start with spaces or the third",
    pad("left"),
    PADDED,
  ),
  define("rpad", ["any", "integer", "text?"], "text", "The same, filled at its end", pad("right"), PADDED),
  define(
    "locate, position",
    ["text", "text", "integer?"],
    "integer",
    "Where the first begins in the second, or 0. It looks from a position on, or back from a negative one",
    strict(locate),
    SMALL,
  ),
  define(
    "instr",
    ["text", "text", "integer?"],
    "integer",
    "The same, for the second in the first",
    strict((text: string, sought: string, start?: Integer) => locate(sought, text, start)),
    SMALL,
  ),
  define(
    "starts_with",
    ["text", "text"],
    "boolean",
    "Whether the first begins with the second",
    strict((text: string, start: string) => text.startsWith(start)),
  ),
  define(
    "ends_with",
    ["text", "text"],
    "boolean",
    "Whether the first ends with the second",
    strict((text: string, end: string) => text.endsWith(end)),
  ),
  define(
    "replace",
    ["text", "text", "text?"],
    "text",
    "With the third, or nothing, in place of each second",
    strict(replace),
    REPLACED,
  ),
  define(
    "translate",
    ["text", "text", "text"],
    "text",
    "With each character of the second replaced by the third's at that position, or removed",
    strict(translate),
    NO_LONGER,
  ),
  define(
    "insert",
    ["text", "integer", "integer", "text"],
    "text",
    "With the last in place of so many characters from a position",
    strict(insert),
    atMost(([length = 0, , , added = 0]) => length + added),
  ),
  define(
    "split_part",
    ["text", "text", "integer"],
    "text",
    "This part between separators, or empty text. A negative number counts from the end",
    strict(splitPart),
    NO_LONGER,
  ),
  define(
    "repeat",
    ["text", "integer"],
    "text",
    "So many times",
    strict((text: string, count: Integer) => repeated(text, Number(count))),
    atMost(([length = 0], args) => length * countAt(args, 1)),
  ),
  define(
    "space",
    ["integer"],
    "text",
    "So many spaces",
    strict((count: Integer) => repeated(" ", Number(count))),
    atMost((_, args) => countAt(args, 0)),
  ),
  define(
    "reverse",
    ["text"],
    "text",
    "Backwards",
    strict((text: string) => [...text].reverse().join("")),
    NO_LONGER,
  ),
  define(
    "ascii",
    ["text"],
    "integer",
    "The first character's code point, or 0",
    strict((text: string) => text.codePointAt(0) ?? 0),
    SMALL,
  ),
  define(
    "chr, char",
    ["integer"],
    "text",
    "The character of this code point",
    strict(character),
    atMost(() => 1),
  ),
  define(
    "soundex",
    ["text"],
    "text",
    "The American Soundex code of its ASCII letters",
    strict(soundex),
    atMost(() => 4),
  ),
];
