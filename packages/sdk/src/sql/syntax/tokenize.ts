import { TableferryError } from "../../errors/error.js";
import { closingQuote, type SqlSyntax } from "./syntax.js";
import { endOfQuoted } from "./table-path.js";

/** A token of SQL text, with its offsets. */
export interface Token {
  /** A `name` is quoted. A `directive` is a comment that the server runs as SQL. */
  kind: "word" | "name" | "string" | "symbol" | "directive";
  /** A name's text is without its quotes. */
  text: string;
  start: number;
  end: number;
  /** How many parentheses are open around it. A parenthesis doesn't count itself. */
  depth: number;
}

const WORD = /[\p{L}\p{N}_][\p{L}\p{N}\p{M}_$]*/uy;
const DOLLAR_TAG = /\$(?:[\p{L}_][\p{L}\p{N}_]*)?\$/uy;

/** Splits SQL into tokens, dropping comments. Quotes, comments and parentheses must be closed. */
export function tokenize(syntax: SqlSyntax, sql: string): Token[] {
  const {
    backslashEscapes = false,
    hashComments,
    directives,
    nestedComments,
    dollarQuotes,
    escapeStrings,
  } = syntax.lexis ?? {};
  const tokens: Token[] = [];
  let at = 0;
  let depth = 0;
  const fail = (cause: string): never => {
    throw new TableferryError("INVALID_JOB", `the SQL has ${cause}: ${sql}`, { hint: "Correct the SQL." });
  };
  const match = (pattern: RegExp) => {
    pattern.lastIndex = at;
    return pattern.exec(sql)?.[0];
  };
  const emit = (kind: Token["kind"], end: number | undefined, text?: string) => {
    if (end === undefined) return fail("a quote that isn't closed");
    tokens.push({ kind, text: text ?? sql.slice(at, end), start: at, end, depth });
    at = end;
  };

  while (at < sql.length) {
    const char = sql[at] as string;
    const blank = match(hashComments ? /\s+|(?:#|--(?=\s|$))[^\n]*/y : /\s+|--[^\n]*/y);
    const tag = dollarQuotes && match(DOLLAR_TAG);
    if (blank) {
      at += blank.length;
    } else if (sql.startsWith("/*", at)) {
      const end = endOfComment(sql, at, nestedComments) ?? fail("a comment that isn't closed");
      if (directives && match(/\/\*M?!/y)) emit("directive", end);
      else at = end;
    } else if (syntax.quotes.some((quote) => quote === char)) {
      const close = closingQuote(char);
      const end = endOfQuoted(sql, at, close);
      emit("name", end, sql.slice(at + 1, (end ?? 0) - 1).replaceAll(close + close, close));
    } else if (char === "'" || char === '"') {
      emit("string", endOfQuoted(sql, at, char, backslashEscapes));
    } else if (escapeStrings && match(/[eE]'/y)) {
      emit("string", endOfQuoted(sql, at + 1, "'", true));
    } else if (tag) {
      const close = sql.indexOf(tag, at + tag.length);
      emit("string", close < 0 ? undefined : close + tag.length);
    } else {
      const word = match(WORD);
      if (char === ")" && --depth < 0) fail("a parenthesis too many");
      emit(word ? "word" : "symbol", at + (word?.length ?? 1));
      if (char === "(") depth++;
    }
  }
  if (depth > 0) fail("a parenthesis that isn't closed");
  return tokens;
}

function endOfComment(sql: string, start: number, nested = false): number | undefined {
  for (let at = start + 2, open = 1; at < sql.length; at++) {
    if (sql.startsWith("*/", at)) {
      if (--open === 0) return at + 2;
      at++;
    } else if (nested && sql.startsWith("/*", at)) {
      open++;
      at++;
    }
  }
  return undefined;
}

/** Whether the token is one of these symbols or unquoted words, which are given in lower case. */
export function isToken(token: Token | undefined, ...texts: string[]): boolean {
  return (token?.kind === "word" || token?.kind === "symbol") && texts.includes(token.text.toLowerCase());
}

/** The text between the parenthesis at this index and the one that closes it. */
export function parenthesized(sql: string, tokens: readonly Token[], open: number): string {
  const start = tokens[open] as Token;
  const close = tokens.find((token, at) => at > open && token.depth === start.depth);
  return sql.slice(start.end, close?.start);
}

/** The runs of tokens between the commas at `depth`. */
export function splitAtCommas(tokens: readonly Token[], depth: number): Token[][] {
  const items: Token[][] = [[]];
  for (const token of tokens) {
    if (token.depth === depth && isToken(token, ",")) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items;
}
