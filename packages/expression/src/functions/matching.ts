// LIKE and regular expressions.

import { invalid } from "../errors.js";
import { applied } from "../evaluate/term.js";
import { lengthOf } from "../values/code-points.js";
import { likeMatcher } from "../values/like.js";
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

export const MATCHING: Definition[] = [
  define(
    "like",
    ["text", "text", "text?"],
    "boolean",
    "Matches a pattern with `%` and `_`. Without `ESCAPE`, a backslash escapes them",
    like(String),
  ),
  define(
    "ilike",
    ["text", "text", "text?"],
    "boolean",
    "The same, in any case",
    like((text) => text.toLowerCase()),
  ),
];
