// SQLite keeps some of a table's definition only in the text of its CREATE statement.
import { isToken, splitAtCommas, type Token, tokenize } from "@tableferry/sdk";
import { syntax } from "./syntax.js";

type Span = readonly [start: number, end: number];

export interface ColumnClause {
  collation?: string;
  /** Where the declared type and any `NOT NULL` stand in the statement. */
  type: Span;
  notNull?: Span;
}

const TABLE_CONSTRAINTS = ["constraint", "primary", "unique", "check", "foreign"];
const COLUMN_CONSTRAINTS = [...TABLE_CONSTRAINTS, "not", "null", "default", "collate", "references", "generated", "as"];

export function columnClauses(statement: string): Map<string, ColumnClause> {
  const inside = tokenize(syntax, statement).filter((token) => token.depth > 0);
  const clauses = new Map<string, ColumnClause>();
  for (const [name, ...rest] of splitAtCommas(inside, 1)) {
    if (!name || isToken(name, ...TABLE_CONSTRAINTS)) continue;
    const own = rest.filter((token) => token.depth === 1);
    const after = (...words: string[]) =>
      own.findIndex((_, at) => words.every((word, i) => isToken(own[at + i], word)));
    const typeEnd = own.findIndex((token) => isToken(token, ...COLUMN_CONSTRAINTS));
    const [collate, notNull] = [after("collate"), after("not", "null")];
    const conflictClause = isToken(own[notNull + 2], "on") ? 3 : 0;
    clauses.set(name.kind === "string" ? name.text.slice(1, -1) : name.text, {
      collation: collate < 0 ? undefined : own[collate + 1]?.text.replaceAll("'", "").toUpperCase(),
      type: [name.end, ((typeEnd < 0 ? own : own.slice(0, typeEnd)).at(-1) ?? name).end],
      notNull:
        notNull < 0 ? undefined : [(own[notNull] as Token).start, (own[notNull + 1 + conflictClause] as Token).end],
    });
  }
  return clauses;
}

/** The statement from its opening parenthesis on, with these spans replaced. */
export function editedBody(statement: string, edits: readonly (readonly [Span, string])[]): string {
  let edited = statement;
  for (const [[start, end], text] of edits.toSorted(([a], [b]) => b[0] - a[0])) {
    edited = edited.slice(0, start) + text + edited.slice(end);
  }
  return edited.slice(tokenize(syntax, statement).find((token) => isToken(token, "("))?.start);
}
