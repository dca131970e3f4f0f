// The SDK's tokens, with numbers and operators joined, and a cursor over them.

import { tokenize } from "@tableferry/sdk";
import type { Reading } from "../dialect.js";
import { type ExpressionError, invalid, unsupported } from "../errors.js";

export interface Token {
  /** A `name` is quoted. */
  kind: "word" | "name" | "string" | "number" | "symbol" | "end";
  text: string;
  /** A word in lower case, or a symbol. Empty for other tokens, so that they never pass for a keyword. */
  key: string;
  at: number;
  end: number;
}

const NUMBER = /(?:0x[\da-f]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(?![\p{L}\p{N}_])/iuy;
const PLACEHOLDER = /\$\d+/y;
const SYMBOLS = ["<=", ">=", "<>", "!=", "::"];

function tokensOf(sql: string, reading: Reading): Token[] {
  const operators = Object.keys(reading.operators).filter((name) => /^\W/.test(name));
  const symbols = [...SYMBOLS, ...operators].sort((a, b) => b.length - a.length);
  const tokens: Token[] = [];
  for (const { kind, text, start: at, end } of tokenize(reading.syntax, sql)) {
    if (at < (tokens.at(-1)?.end ?? 0)) continue;
    const match = (pattern: RegExp) => {
      pattern.lastIndex = at;
      return pattern.exec(sql)?.[0];
    };
    const number = match(NUMBER);
    const placeholder = match(PLACEHOLDER);
    if (kind === "directive") throw unsupported("the server runs this comment as SQL", at);
    if (number) tokens.push({ kind: "number", text: number, key: "", at, end: at + number.length });
    else if (placeholder) tokens.push({ kind: "name", text: placeholder, key: "", at, end: at + placeholder.length });
    else if (kind === "string") tokens.push({ kind, text: unquote(text, reading, at), key: "", at, end });
    else if (kind === "symbol") {
      const symbol = symbols.find((each) => sql.startsWith(each, at)) ?? text;
      tokens.push({ kind, text: symbol, key: symbol, at, end: at + symbol.length });
    } else tokens.push({ kind, text, key: kind === "word" ? text.toLowerCase() : "", at, end });
  }
  return tokens;
}

function unquote(token: string, reading: Reading, at: number): string {
  const text = reading.unquote?.(token);
  if (text !== undefined) return text;
  if (!token.startsWith("'")) throw unsupported("this kind of string can't be read", at);
  return token.slice(1, -1).replaceAll("''", "'");
}

export class Tokens {
  readonly #tokens: Token[];
  readonly #end: Token;
  #next = 0;

  constructor(
    sql: string,
    readonly reading: Reading,
  ) {
    this.#tokens = tokensOf(sql, reading);
    this.#end = { kind: "end", text: "", key: "", at: sql.length, end: sql.length };
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#next + ahead] ?? this.#end;
  }

  next(): Token {
    return this.#tokens[this.#next++] ?? this.#end;
  }

  /** Takes the first of these phrases that comes next, and returns it. A phrase is keys with spaces between them. */
  take(...phrases: string[]): string | undefined {
    const phrase = phrases.find((each) => each.split(" ").every((key, ahead) => this.peek(ahead).key === key));
    this.#next += phrase?.split(" ").length ?? 0;
    return phrase;
  }

  expect(phrase: string): void {
    if (!this.take(phrase)) throw this.expected(/\w/.test(phrase) ? phrase.toUpperCase() : `"${phrase}"`);
  }

  expected(what: string): ExpressionError {
    return invalid(`${what} is expected`, this.peek().at);
  }
}
