// Parses literals and the names of types.

import { plainDecimal } from "@tableferry/sdk";
import { isInteger } from "../check/literal-values.js";
import { invalid, unsupported } from "../errors.js";
import { literal } from "../tree.js";
import { type Node, type TypeName, textNode } from "./node.js";
import type { Tokens } from "./tokens.js";

const WORDS = new Map([
  ["true", literal("boolean", "1")],
  ["false", literal("boolean", "0")],
  ["null", literal("other", null)],
]);
/** The types whose name may stand before a string, as in `DATE '2024-02-29'`. */
const LEADING_TYPES = ["date", "time", "timestamp", "interval"];
const UNITS = ["year", "month", "week", "day", "hour", "minute", "second"];
/** These prefixes name a character set in which the literal's text means what it says. */
const UNICODE_PREFIX = /^(?:n|_utf8(?:mb[34])?|_ascii)$/;

/** Undefined if no literal comes next. */
export function parseLiteral(tokens: Tokens): Node | undefined {
  const first = tokens.peek();
  const second = tokens.peek(1);
  const { at, key } = first;
  const word = WORDS.get(key);
  if (word) return { ...word, at: tokens.next().at };
  if (first.kind === "string") return textNode(at, tokens.next().text);
  if (first.kind === "number") return numberNode(tokens, "", at);
  if (key === "-" && second.kind === "number" && !/^0x/i.test(second.text)) {
    tokens.next();
    return numberNode(tokens, "-", at);
  }
  if (key === "interval" && (second.kind === "number" || second.key === "-")) return parseCountOfUnits(tokens);
  if (second.kind !== "string") return undefined;

  const isPlainInAnyCharset = key.startsWith("_") && key !== "_binary" && /^[ -~]*$/.test(second.text);
  if (UNICODE_PREFIX.test(key) || isPlainInAnyCharset) {
    tokens.next();
    return textNode(at, tokens.next().text);
  }
  if (key === "x") {
    tokens.next();
    return bytesNode(tokens.next().text, at);
  }
  if (key === "interval" && UNITS.includes(tokens.peek(2).key)) return parseCountOfUnits(tokens);
  if (!LEADING_TYPES.includes(key)) return undefined;
  tokens.next();
  return { kind: "cast", at, operand: textNode(at, tokens.next().text), type: { name: key, sizes: [] } };
}

function numberNode(tokens: Tokens, sign: string, at: number): Node {
  const { text } = tokens.next();
  const { exponent, hexadecimal } = tokens.reading.numbers;
  if (/^0x/i.test(text) && !hexadecimal) throw unsupported("a hexadecimal number can't be translated", at);
  if (/^0x/i.test(text)) return bytesNode(text.slice(2), at);
  if (/e/i.test(text) && exponent === "float") {
    const value = Number(sign + text);
    if (!Number.isFinite(value)) throw invalid("the number is too large", at);
    return { ...literal("float", String(value)), at };
  }
  const value = plainDecimal(sign + text);
  if (value === undefined) throw invalid("the number is too large", at);
  return { ...literal(isInteger(value) && !/[.e]/i.test(text) ? "integer" : "decimal", value), at };
}

function bytesNode(digits: string, at: number): Node {
  if (!/^(?:[\da-f]{2})*$/i.test(digits)) throw invalid("bytes need two hexadecimal digits each", at);
  return { ...literal("bytes", digits.toLowerCase()), at };
}

/** Parses `INTERVAL 3 DAY`. */
function parseCountOfUnits(tokens: Tokens): Node {
  const { at } = tokens.next();
  const count = (tokens.take("-") ?? "") + tokens.next().text;
  const unit = tokens.take(...UNITS);
  if (!unit) throw tokens.expected("a unit such as DAY");
  return { kind: "cast", at, operand: textNode(at, `${count} ${unit}`), type: { name: "interval", sizes: [] } };
}

const LATER_WORDS = ["varying", "precision", "integer", "with time zone", "without time zone"];

/** Parses a name such as `numeric(9, 2)` or `timestamp(3) with time zone`. */
export function parseTypeName(tokens: Tokens): TypeName {
  const identifier = () => {
    if (!["word", "name"].includes(tokens.peek().kind)) throw tokens.expected("a type");
    const { key, text } = tokens.next();
    return key || text;
  };
  let name = identifier();
  while (tokens.take(".")) name += `.${identifier()}`;
  const words = [name, tokens.take(...LATER_WORDS)];
  const sizes: number[] = [];
  if (tokens.take("(")) {
    do {
      if (!/^\d{1,9}$/.test(tokens.peek().text)) throw tokens.expected("a size");
      sizes.push(Number(tokens.next().text));
    } while (tokens.take(","));
    tokens.expect(")");
    words.push(tokens.take(...LATER_WORDS));
  }
  tokens.take("charset utf8mb4", "character set utf8mb4");
  return { name: words.filter(Boolean).join(" "), sizes, isArray: tokens.take("[ ]") !== undefined };
}
