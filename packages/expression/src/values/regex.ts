// Regular expressions with Java's syntax, on an engine that never backtracks.

import { type Matcher, RE2JS, RE2JSException } from "re2js";
import { invalid, shortened, unsupported } from "../errors.js";

const FLAGS = new Map([
  ["i", RE2JS.CASE_INSENSITIVE],
  ["n", RE2JS.DOTALL],
  ["m", RE2JS.MULTILINE],
]);
/** A quoted run, an escape, a named class, flags with a `U`, or one character. */
const PART = /\\Q.*?(?:\\E|$)|\\u[\da-fA-F]{4}|\\.|\[:\^?[a-z]+:\]|\(\?[a-z-]*U|&&|./gsu;
const VERTICAL_SPACE = "\\n-\\r\\x{85}\\x{2028}-\\x{2029}";
const NEEDS_BACKTRACKING = /\(\?[=!>]|\\[1-9k]|[*+?}]\+/;

function flagsOf(letters: string): number {
  let flags = RE2JS.LOOKBEHINDS;
  for (const letter of letters) {
    if (letter === "c") flags &= ~RE2JS.CASE_INSENSITIVE;
    else if (FLAGS.has(letter)) flags |= FLAGS.get(letter) as number;
    else throw invalid(`${letter} is no flag of a regular expression`, undefined, "Use i, c, n or m.");
  }
  return flags;
}

/** Rewrites or refuses what Java and the engine read differently: `\uXXXX`, `\v`, `(?U)` and operations on classes. */
function forEngine(pattern: string): string {
  let isInClass = false;
  return pattern.replace(PART, (part) => {
    if (isInClass && (part === "[" || part === "&&"))
      throw unsupported(
        `a class of characters can't have ${part} in it`,
        undefined,
        "Put a backslash before it, or list the characters.",
      );
    if (!isInClass && part.startsWith("(?"))
      throw unsupported("a pattern can't have the flag U", undefined, "Write a class such as [\\p{L}\\p{N}_] for \\w.");
    if (part === "\\v") return isInClass ? VERTICAL_SPACE : `[${VERTICAL_SPACE}]`;
    if (part === "[" || part === "]") isInClass = part === "[";
    return /^\\u(?![dD][89a-fA-F])..../.test(part) ? `\\x{${part.slice(2)}}` : part;
  });
}

export function compileRegex(pattern: string, flags: string): RE2JS {
  try {
    return RE2JS.compile(forEngine(pattern), flagsOf(flags));
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    if (!NEEDS_BACKTRACKING.test(pattern)) throw invalid(shortened(error.message));
    const message = "a pattern can't look ahead, refer back to a group, or be possessive";
    throw unsupported(message, undefined, "Match that text in a group, and use the group.");
  }
}

/** Reads Java's `$1`, `${name}` and backslash. It gives what stands in place of the matcher's current match. */
export function replacer(regex: RE2JS, replacement: string): (matcher: Matcher) => string {
  const parts: (string | number)[] = [];
  for (const [whole, escaped, digits, name] of replacement.matchAll(/\\(.)|\$(\d+)|\$\{(\w+)\}|[^\\$]+|./gsu)) {
    if (whole === "$" || whole === "\\")
      throw invalid(`the replacement has a stray ${whole}`, undefined, "Put a backslash before it.");
    if (digits === undefined && name === undefined) {
      parts.push(escaped ?? whole);
      continue;
    }
    // A group's number takes as many digits as still make a group.
    let length = 1;
    while (digits && length < digits.length && Number(digits.slice(0, length + 1)) <= regex.groupCount()) length++;
    const group = name === undefined ? Number(digits?.slice(0, length)) : regex.namedGroups()[name];
    if (typeof group !== "number" || group > regex.groupCount())
      throw invalid(`the pattern has no group for ${shortened(whole)}`);
    parts.push(group, digits?.slice(length) ?? "");
  }
  return (matcher) => parts.map((part) => (typeof part === "string" ? part : (matcher.group(part) ?? ""))).join("");
}

export function replaceMatches(
  matcher: Matcher,
  text: string,
  replacement: (matcher: Matcher) => string,
  most: number,
): string {
  let result = "";
  let copied = 0;
  for (let count = 0; count < most && matcher.find(); count++) {
    result += text.slice(copied, matcher.start()) + replacement(matcher);
    copied = matcher.end();
  }
  return result + text.slice(copied);
}

/** At most so many parts, of which the last has all the rest. */
export function splitAtMatches(matcher: Matcher, text: string, most: number): string[] {
  const parts: string[] = [];
  let start = 0;
  while (parts.length < most - 1 && matcher.find()) {
    // As in Java, an empty match at the start makes no part.
    if (matcher.end() === 0) continue;
    parts.push(text.slice(start, matcher.start()));
    start = matcher.end();
  }
  return [...parts, text.slice(start)];
}
