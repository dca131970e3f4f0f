// Splits the query of SeaTunnel's Sql transform into expressions.

import { ExpressionError, invalid, unsupported } from "../errors.js";
import { checkSyntax } from "../evaluate/check-syntax.js";
import { locating, READING } from "../evaluate/syntax.js";
import { entryOf } from "../template.js";
import { parseSyntax } from "./parser.js";
import { type Token, Tokens } from "./tokens.js";

/** Writes the expression for `column.a.b`. */
export type FieldReader = (column: string, fields: string[]) => string;

/** `*`, or an expression with the name of its column. */
export type SelectItem = { all: true } | { sql: string; name: string };

export interface Select {
  items: SelectItem[];
  from: string;
  where?: string;
}

/** `depth` counts the parentheses and brackets that are open around it. */
type Nested = Token & { depth: number };

/** By the words that start each clause. */
const REFUSED: Record<string, string> = {
  "group by": "GROUP BY",
  "order by": "ORDER BY",
  "lateral view": "LATERAL VIEW",
  "fetch first": "FETCH",
  "fetch next": "FETCH",
  "select distinct": "DISTINCT",
  join: "JOIN",
  having: "HAVING",
  union: "UNION",
  intersect: "INTERSECT",
  except: "EXCEPT",
  "over (": "OVER",
};
const KEYWORDS =
  "and or not is null distinct from in between like escape case when then else end cast as extract".split(" ");
const ROW_BY_ROW = "A transform sees one row of one table at a time. Put this into the source's query.";

const refused = (what: string, at: number) => unsupported(`a transform's query can't have ${what}`, at, ROW_BY_ROW);
const isName = (token: Token | undefined): token is Nested => token?.kind === "word" || token?.kind === "name";

/** Parses `SELECT items FROM table [alias] [WHERE condition]`, and checks the syntax of each expression. */
export function parseSelect(sql: string, readField?: FieldReader): Select {
  return locating(sql, () => {
    const tokens = nestedTokens(sql);
    if (tokens[0]?.key === "with") throw refused("WITH", tokens[0].at);
    if (tokens[0]?.key !== "select") throw invalid("SELECT is expected", tokens[0]?.at, "Correct the query.");
    refuseClauses(tokens);
    const isClause = (key: string) => (token: Nested, at: number) =>
      token.key === key && token.depth === 0 && !["distinct", "."].includes(tokens[at - 1]?.key ?? "");
    const fromAt = tokens.findIndex(isClause("from"));
    if (fromAt < 0) throw invalid("FROM is expected", sql.length, "Correct the query.");
    const whereAt = tokens.findIndex(isClause("where"));
    const tableTokens = tokens.slice(fromAt + 1, whereAt < 0 ? undefined : whereAt);
    const { from, qualifiers } = parseTable(tableTokens, (tokens[fromAt] as Token).end);
    const query = new Query(sql, qualifiers, readField);
    const items = splitItems(tokens.slice(0, fromAt)).map(({ after, item }) => query.item(item, after.end));
    if (whereAt < 0) return { items, from };
    return { items, from, where: query.expression(tokens.slice(whereAt + 1), sql.length) };
  });
}

function nestedTokens(sql: string): Nested[] {
  const source = new Tokens(sql, READING);
  const tokens: Nested[] = [];
  let depth = 0;
  for (let token = source.next(); token.kind !== "end"; token = source.next()) {
    if (token.key === ")" || token.key === "]") depth--;
    tokens.push({ ...token, depth });
    if (token.key === "(" || token.key === "[") depth++;
  }
  if (tokens.at(-1)?.key === ";") tokens.pop();
  return tokens;
}

function refuseClauses(tokens: readonly Nested[]): void {
  for (const [index, { key, at }] of tokens.entries()) {
    const next = tokens[index + 1];
    if (tokens[index - 1]?.key === ".") continue;
    if (key === "count" && next?.key === "(") throw unsupported("count isn't supported", at, ROW_BY_ROW);
    if (key === "select" && index > 0) throw refused("a subquery", at);
    // Without a number after them, these may be columns.
    if (["limit", "offset", "top"].includes(key) && next?.kind === "number") throw refused(key.toUpperCase(), at);
    const clause = entryOf(REFUSED, key) ?? entryOf(REFUSED, `${key} ${next?.key}`);
    if (clause) throw refused(clause, at);
  }
}

/** `qualifiers` are the names, in lower case, that may stand before a column's. */
function parseTable(tokens: readonly Nested[], start: number): { from: string; qualifiers: string[] } {
  const [table, second] = tokens;
  if (!isName(table)) throw invalid("a table is expected", start, "Correct the query.");
  if (second?.key === ".") throw unsupported("a transform's table can't have a schema", table.at, "Name its input.");
  const [alias, extra] = tokens.slice(second?.key === "as" ? 2 : 1);
  const unexpected = isName(alias) ? extra : (alias ?? second);
  if (unexpected?.key === ",") throw refused("a JOIN", unexpected.at);
  if (unexpected) throw invalid("WHERE is expected", unexpected.at, "Correct the query.");
  return { from: table.text, qualifiers: [table, alias ?? table].map(({ text }) => text.toLowerCase()) };
}

/** Each item's tokens, with the `SELECT` or the comma before them. */
function splitItems(tokens: readonly Nested[]): { after: Nested; item: Nested[] }[] {
  const items: { after: Nested; item: Nested[] }[] = [];
  for (const token of tokens) {
    if (items.length === 0 || (token.key === "," && token.depth === 0)) items.push({ after: token, item: [] });
    else items.at(-1)?.item.push(token);
  }
  return items;
}

/** The kind of the expression, if the text is one. */
function kindOf(sql: string): string | undefined {
  try {
    return parseSyntax(sql, READING).kind;
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

/** The names from this token on that dots join. */
function namesAt(tokens: readonly Nested[], start: number): Nested[] {
  const names: Nested[] = [];
  for (let at = start; isName(tokens[at]) && (at === start || tokens[at - 1]?.key === "."); at += 2)
    names.push(tokens[at] as Nested);
  return names;
}

class Query {
  constructor(
    private readonly sql: string,
    private readonly qualifiers: readonly string[],
    private readonly readField: FieldReader | undefined,
  ) {}

  item(tokens: readonly Nested[], start: number): SelectItem {
    const last = tokens.at(-1);
    if (this.#text(tokens) === "*") return { all: true };
    const hasAs = tokens.at(-2)?.key === "as" && (last?.kind === "string" || isName(last));
    const rest = tokens.slice(0, hasAs ? -2 : -1);
    const hasBareAlias = () => isName(last) && !kindOf(this.#text(tokens)) && kindOf(this.#text(rest));
    if (last && (hasAs || hasBareAlias())) return { sql: this.expression(rest, start), name: last.text };
    const sql = this.expression(tokens, start);
    const isField = tokens.length > 1 && 2 * namesAt(tokens, 0).length - 1 === tokens.length;
    return { sql, name: isName(last) && (isField || kindOf(sql) === "name") ? last.text : this.#printed(tokens) };
  }

  expression(tokens: readonly Nested[], start: number): string {
    if (tokens.length === 0) throw invalid("a value is expected", start, "Correct the query.");
    const text = this.#text(tokens);
    checkSyntax(text);
    return text;
  }

  /** The tokens as they were written, without the table's name before a column's. */
  #text(tokens: readonly Nested[]): string {
    let text = "";
    let copied = tokens[0]?.at ?? 0;
    for (const [index, qualifier] of tokens.entries()) {
      const name = tokens[index + 2];
      if (qualifier.at < copied || !isName(qualifier) || tokens[index + 1]?.key !== "." || !name) continue;
      const isTable = this.qualifiers.includes(qualifier.text.toLowerCase());
      const [column, ...fields] = namesAt(tokens, index).slice(isTable ? 1 : 0);
      if (this.readField && column && fields.length > 0) {
        const names = fields.map((field) => field.text);
        text += this.sql.slice(copied, qualifier.at) + this.readField(column.text, names);
        copied = (fields.at(-1) as Nested).end;
        continue;
      }
      if (!isTable || tokens[index - 1]?.key === ".") {
        const message = `${qualifier.text} isn't the query's table, and a column has no fields`;
        throw unsupported(message, qualifier.at, "To read a part of JSON, use json_text(column, '$.field').");
      }
      const isReserved = name.kind === "word" && kindOf(name.text) !== "name";
      text += this.sql.slice(copied, qualifier.at) + (isReserved ? `"${name.text}"` : "");
      copied = isReserved ? name.end : name.at;
    }
    return text + this.sql.slice(copied, tokens.at(-1)?.end ?? 0);
  }

  /** SeaTunnel names a column after its expression, with keywords in upper case and a space around each operator. */
  #printed(tokens: readonly Nested[]): string {
    const isKeyword = (token: Token) => KEYWORDS.includes(token.key);
    const endsValue = (token?: Token) =>
      token !== undefined && (token.kind === "symbol" ? token.key === ")" : !isKeyword(token) || token.key === "end");
    const parts = tokens.map((token, index) => {
      const text = isKeyword(token) ? token.key.toUpperCase() : this.sql.slice(token.at, token.end);
      const before = tokens[index - 1];
      if (!before) return text;
      const isCall =
        token.key === "(" && isName(before) && (!isKeyword(before) || ["cast", "extract"].includes(before.key));
      const followsSign = ["-", "+"].includes(before.key) && !endsValue(tokens[index - 2]);
      const isJoined = [")", ",", ".", "::"].includes(token.key) || ["(", ".", "::"].includes(before.key);
      return isCall || followsSign || isJoined ? text : ` ${text}`;
    });
    return parts.join("");
  }
}
