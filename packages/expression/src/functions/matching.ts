// LIKE and regular expressions.

import { invalid } from "../errors.js";
import { longest, textOf } from "../evaluate/limits.js";
import { applied, type Term } from "../evaluate/term.js";
import { indexAfter, lengthOf, wellFormed } from "../values/code-points.js";
import { fail } from "../values/failure.js";
import type { Integer } from "../values/integer.js";
import { likeMatcher } from "../values/like.js";
import { compileRegex, replaceMatches, replacer, splitAtMatches } from "../values/regex.js";
import { argument, type Compile, constantText, type Definition, define, prepared } from "./definition.js";

const like =
  (fold: (text: string) => string): Compile =>
  (args) => {
    const escapeCharacter = args[2] ? constantText(args[2], "ESCAPE") : "\\";
    if (lengthOf(escapeCharacter) > 1) throw invalid("ESCAPE takes one character");
    const matcherOf = prepared(argument(args, 1), "a pattern", (text) =>
      likeMatcher(fold(text), fold(escapeCharacter)),
    );
    return applied((text: string, pattern: string) => matcherOf(pattern)(fold(text)), args.slice(0, 2));
  };

/** One character for each, wherever it stands. Alone, `toLowerCase` gives İ two, and Σ another at a word's end. */
const foldCase = (text: string) => text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");

/** The pattern is the second argument. NULL for flags is none. */
function regexIn(args: Term[], flags?: Term) {
  const letters = flags && flags.constant !== null ? constantText(flags, "the flags") : "";
  return prepared(argument(args, 1), "a pattern", (pattern) => compileRegex(pattern, letters));
}

const regexpLike: Compile = (args) => {
  const regexOf = regexIn(args, args[2]);
  return applied((text: string, pattern: string) => regexOf(pattern).test(text), args.slice(0, 2));
};

const regexpReplace =
  (most: number): Compile =>
  (args) => {
    const regexOf = regexIn(args, args[3]);
    // A replacement is read against its pattern's groups.
    const replacersOf = prepared(argument(args, 1), "a pattern", (pattern) => {
      const regex = regexOf(pattern);
      return prepared(argument(args, 2), "a replacement", (replacement) => replacer(regex, replacement));
    });
    return applied(
      (text: string, pattern: string, replacement: string) => {
        const matcher = regexOf(pattern).matcher(text);
        return wellFormed(replaceMatches(matcher, text, replacersOf(pattern)(replacement), most));
      },
      args.slice(0, 3),
    );
  };

const regexpSubstr: Compile = (args) => {
  const regexOf = regexIn(args, args[4]);
  const orElse = (at: number, value: number): Term => {
    const run = args[at]?.run;
    return { ...argument(args, 0), run: (cursor) => run?.(cursor) ?? value };
  };
  const compute = (text: string, pattern: string, position: Integer, occurrence: Integer, group: Integer) => {
    const regex = regexOf(pattern);
    if (position < 1) fail("looks for a match before the start of a text");
    if (group < 0 || group > regex.groupCount()) fail("asks for a group that the pattern doesn't have");
    const matcher = regex.matcher(text);
    let isFound = position <= lengthOf(text) + 1 && matcher.find(indexAfter(text, Number(position) - 1));
    for (let count = 1; isFound && count < occurrence; count++) isFound = matcher.find();
    return isFound ? matcher.group(Number(group)) : null;
  };
  return applied(compute, [...args.slice(0, 2), orElse(2, 1), orElse(3, 1), orElse(5, 0)]);
};

const regexpSplitPart: Compile = (args) => {
  const regexOf = regexIn(args);
  return applied((text: string, pattern: string, position: Integer, most: Integer = Infinity) => {
    if (position < 1 || most < 1) fail("asks for a part before the first");
    return splitAtMatches(regexOf(pattern).matcher(text), text, Number(most))[Number(position) - 1] ?? null;
  }, args);
};

const A_PART = { nullable: true, limits: (args: Term[]) => textOf(longest(argument(args, 0))) };

export const MATCHING: Definition[] = [
  define(
    "like",
    ["text", "text", "text?"],
    "boolean",
    "Matches a pattern with `%` and `_`. Without `ESCAPE`, a backslash escapes them",
    like(String),
  ),
  define("ilike", ["text", "text", "text?"], "boolean", "The same, in any case", like(foldCase)),
  define(
    "regexp_like",
    ["text", "text", "text?"],
    "boolean",
    "Has a match for a regular expression, with these flags",
    regexpLike,
  ),
  define(
    "regexp_replace",
    ["text", "text", "text", "text?"],
    "text",
    "With the third in place of each match. In it `$1` or `${name}` is a group, and a backslash escapes",
    regexpReplace(Infinity),
  ),
  define(
    "regexp_replace_first",
    ["text", "text", "text", "text?"],
    "text",
    "The same, for the first match only",
    regexpReplace(1),
  ),
  define(
    "regexp_substr",
    ["text", "text", "integer?", "integer?", "text?", "integer?"],
    "text",
    "A match, or NULL. After the pattern come where to start, which match, flags, and which group. NULL leaves one out",
    regexpSubstr,
    A_PART,
  ),
  define(
    "regexp_split_part",
    ["text", "text", "integer", "integer?"],
    "text",
    "This part between matches, or NULL. With a number of parts, the last has all the rest",
    regexpSplitPart,
    A_PART,
  ),
];
