// Reads and edits a table's CREATE statement, the only place where SQLite keeps some of its definition.
import { type ForeignKey, isToken, splitAtCommas, type Token, tokenize } from "@tableferry/sdk";
import { syntax } from "./syntax.js";

type Span = readonly [start: number, end: number];
export type Edit = readonly [Span, string];

export interface ColumnClause {
  collation?: string;
  /** Where the declared type and any `NOT NULL` stand in the statement. */
  type: Span;
  notNull?: Span;
  autoincrement?: Span;
}

const TABLE_CONSTRAINTS = ["constraint", "primary", "unique", "check", "foreign"];
const COLUMN_CONSTRAINTS = [...TABLE_CONSTRAINTS, "not", "null", "default", "collate", "references", "generated", "as"];

/** The tokens of each column definition, and then of each table constraint. */
export function definitions(statement: string): Token[][] {
  const inside = tokenize(syntax, statement).filter((token) => token.depth > 0);
  return splitAtCommas(inside, 1);
}

export const isConstraint = ([first]: Token[]) => isToken(first, ...TABLE_CONSTRAINTS);
export const nameOf = (token: Token) => (token.kind === "string" ? token.text.slice(1, -1) : token.text);
const names = (token: Token | undefined, name: string) =>
  token !== undefined && token.kind !== "symbol" && nameOf(token).toLowerCase() === name.toLowerCase();

export function columnClauses(statement: string): Map<string, ColumnClause> {
  const clauses = new Map<string, ColumnClause>();
  for (const [name, ...rest] of definitions(statement)) {
    if (!name || isToken(name, ...TABLE_CONSTRAINTS)) continue;
    const own = rest.filter((token) => token.depth === 1);
    const after = (...words: string[]) =>
      own.findIndex((_, at) => words.every((word, i) => isToken(own[at + i], word)));
    const typeEnd = own.findIndex((token) => isToken(token, ...COLUMN_CONSTRAINTS));
    const collate = after("collate");
    const notNull = after("not", "null");
    const conflictClause = isToken(own[notNull + 2], "on") ? 3 : 0;
    const counter = own[after("autoincrement")];
    clauses.set(nameOf(name), {
      autoincrement: counter && [counter.start, counter.end],
      collation: collate < 0 ? undefined : own[collate + 1]?.text.replaceAll("'", "").toUpperCase(),
      type: [name.end, ((typeEnd < 0 ? own : own.slice(0, typeEnd)).at(-1) ?? name).end],
      notNull:
        notNull < 0 ? undefined : [(own[notNull] as Token).start, (own[notNull + 1 + conflictClause] as Token).end],
    });
  }
  return clauses;
}

/** The place in the statement where another column can be inserted. */
export function endOfColumns(statement: string): Span {
  const end =
    definitions(statement)
      .findLast((tokens) => !isConstraint(tokens))
      ?.at(-1)?.end ?? 0;
  return [end, end];
}

/** The place in the statement where another table constraint can be inserted. */
export function endOfDefinitions(statement: string): Span {
  const end = definitions(statement).at(-1)?.at(-1)?.end ?? 0;
  return [end, end];
}

/** The edits that remove these foreign keys from their table's statement. */
export function editsWithoutKeys(statement: string, keys: readonly ForeignKey[]): Edit[] {
  const all = definitions(statement);
  return all.flatMap((tokens, at): Edit[] => {
    const ownPart = tokens.slice(
      0,
      tokens.findIndex((token) => isToken(token, "references")),
    );
    const own = isConstraint(tokens)
      ? ownPart.filter((token) => token.depth > 1 && token.kind !== "symbol")
      : tokens.slice(0, 1);
    const clauses = keys
      .filter(({ columns }) => columns.length === own.length && columns.every((name, place) => names(own[place], name)))
      .flatMap((key) => referencesTo(tokens, { table: key.references.name }));
    if (clauses[0] === undefined) return [];
    // A table constraint goes whole, with the comma before it.
    const whole: Span = [all[at - 1]?.at(-1)?.end ?? 0, tokens.at(-1)?.end ?? 0];
    return [[isConstraint(tokens) ? whole : clauses[0], ""]];
  });
}

/** What is being dropped: a table, or one of its columns. */
export interface Leaving {
  table: string;
  column?: string;
  /** The table's primary key, which a `REFERENCES` clause without columns refers to. */
  primaryKey?: readonly string[];
}

/**
 * The edits that remove what is being dropped, and every constraint that uses it, from the statement of table `own`.
 */
export function editsWithout(statement: string, own: string, leaving: Leaving): Edit[] {
  const column = own === leaving.table ? leaving.column : undefined;
  const all = definitions(statement);
  const goes = all.map((tokens) => {
    if (!isConstraint(tokens)) return column !== undefined && names(tokens[0], column);
    const parent = tokens.findIndex((token) => isToken(token, "references"));
    const listed = (parent < 0 ? tokens : tokens.slice(0, parent)).filter((token) => token.depth > 1);
    const hasColumn = column !== undefined && listed.some((token) => token.kind !== "string" && names(token, column));
    return hasColumn || referencesTo(tokens, leaving).length > 0;
  });
  const firstKept = goes.indexOf(false);
  return all.flatMap((tokens, at): Edit[] => {
    if (!goes[at]) return referencesTo(tokens, leaving).map((span) => [span, ""]);
    // Remove one adjacent comma with it.
    const span =
      at < firstKept ? [tokens[0]?.start, all[at + 1]?.[0]?.start] : [all[at - 1]?.at(-1)?.end, tokens.at(-1)?.end];
    return [[[span[0] ?? 0, span[1] ?? 0], ""]];
  });
}

const REFERENCE_TAIL =
  /^(?:on (?:delete|update) (?:set \w+|no action|\w+) |match \w+ |(?:not )?deferrable (?:initially \w+ )?)*/;

/** The `REFERENCES` clauses of a column or a constraint that refer to what is being dropped. */
function referencesTo(tokens: Token[], { table, column, primaryKey = [] }: Leaving): Span[] {
  return tokens.flatMap((token, at): Span[] => {
    if (!isToken(token, "references") || !names(tokens[at + 1], table)) return [];
    const lists = isToken(tokens[at + 2], "(");
    const close = lists ? tokens.findIndex((each, place) => place > at && isToken(each, ")")) : at + 1;
    const listed = tokens.slice(at + 2, close);
    if (column !== undefined && !(lists ? listed.some((each) => names(each, column)) : primaryKey.includes(column)))
      return [];
    const rest = tokens.slice(close + 1).map((each) => `${each.kind === "word" ? each.text.toLowerCase() : "?"} `);
    const words = (REFERENCE_TAIL.exec(rest.join(""))?.[0] ?? "").split(" ").length - 1;
    return [[token.start, (tokens[close + words] as Token).end]];
  });
}

/** The statement from its opening parenthesis on, with these spans replaced. */
export function editedBody(statement: string, edits: readonly Edit[]): string {
  let edited = statement;
  // Edits are made from the end. Of two that start at the same place, the later is made first, and so ends up second.
  for (const [[start, end], text] of edits.toSorted(([a], [b]) => a[0] - b[0]).reverse()) {
    edited = edited.slice(0, start) + text + edited.slice(end);
  }
  return edited.slice(tokenize(syntax, statement).find((token) => isToken(token, "("))?.start);
}
