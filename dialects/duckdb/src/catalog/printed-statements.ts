// What the catalog tells only in the statements that it prints.

import { isToken, splitAtCommas, type Token, tokenize } from "@tableferry/sdk";
import { quote, syntax } from "../syntax.js";

/** The items in the statement's first parentheses. */
function items(sql: string): Token[][] {
  const inside = tokenize(syntax, sql).filter((token) => token.depth > 0);
  return splitAtCommas(inside, 1);
}

/** The collations of a `CREATE TABLE`, by column. */
export function collationsIn(sql: string): Map<string, string> {
  const collations = new Map<string, string>();
  for (const tokens of sql.includes(" COLLATE ") ? items(sql) : []) {
    const at = tokens.findIndex((token) => token.depth === 1 && isToken(token, "collate"));
    // The names of several collations are joined by dots.
    const name = at < 0 ? undefined : /^\s*([\w."]+)/.exec(sql.slice(tokens[at]?.end))?.[1];
    if (name) collations.set(tokens[0]?.text ?? "", name);
  }
  return collations;
}

/** The columns of a `CREATE INDEX`, or nothing if it has an expression. */
export function indexedColumns(sql: string): string[] | undefined {
  const keys = items(sql);
  return keys.every((tokens) => tokens.length === 1) ? keys.flat().map(({ text }) => text) : undefined;
}

/** The keys of a `CREATE INDEX`, in their parentheses. */
export function indexKeys(sql: string): string {
  const opening = tokenize(syntax, sql).find((token) => isToken(token, "("));
  return sql.slice(opening?.start, sql.lastIndexOf(")") + 1);
}

/** Where an index's keys name the column, even in an expression. */
export function usesOf(column: string, keys: string): Token[] {
  const tokens = tokenize(syntax, keys);
  const isColumn = (token: Token) => token.kind !== "string" && token.text.toLowerCase() === column.toLowerCase();
  const isFunction = (at: number) => isToken(tokens[at + 1], "(");
  const isTypeFieldOrCollation = (at: number) => isToken(tokens[at - 1], "as", ".", "collate");
  return tokens.filter((token, at) => isColumn(token) && !isFunction(at) && !isTypeFieldOrCollation(at));
}

/** An index's keys, after one of their columns has been renamed. */
export function renameIn(keys: string, [from, to]: readonly [string, string]): string {
  const rename = (text: string, { start, end }: Token) => text.slice(0, start) + quote.name(to) + text.slice(end);
  return usesOf(from, keys).reduceRight(rename, keys);
}
