// Asks the server for an object's statement, and takes that apart.

import { isToken, splitAtCommas, type Token, tokenize } from "@tableferry/sdk";
import type { MysqlClient } from "../client.js";
import { quote, syntax } from "../syntax.js";

export const engineOf = ({ facts }: MysqlClient) => (facts.mariadb ? "MariaDB" : "MySQL");

/** Runs `work` with the session's modes off, so that statements have backticks and backslash escapes. */
export async function inPlainMode<Result>(client: MysqlClient, work: () => Promise<Result>): Promise<Result> {
  await client.query("SET @tableferry_mode = @@sql_mode, SESSION sql_mode = '', SESSION sql_quote_show_create = 1");
  const result = await work();
  await client.query("SET SESSION sql_mode = @tableferry_mode");
  return result;
}

/** The kinds of object that have a body of SQL, with the catalog view and the column that list them. */
const STORED = {
  VIEW: ["views", "table_schema", "table_name"],
  FUNCTION: ["routines", "routine_schema", "routine_name"],
  TRIGGER: ["triggers", "trigger_schema", "trigger_name"],
  EVENT: ["events", "event_schema", "event_name"],
};

export interface Stored {
  /** As `SHOW CREATE` spells it, such as `PROCEDURE`. */
  kind: string;
  name: string;
  /** A trigger's table. */
  owner: string | null;
}

/** The views, routines, triggers, events and sequences of the connection's database. Triggers are in firing order. */
export function storedObjects(client: MysqlClient): Promise<Stored[]> {
  const database = quote.literal(client.location.database ?? "");
  const selects = Object.entries(STORED).map(([kind, [view, schema, name]]) => {
    const own = kind === "FUNCTION" ? "routine_type" : `'${kind}'`;
    const [owner, order] = kind === "TRIGGER" ? ["event_object_table", "action_order"] : ["NULL", "0"];
    const columns = [`${own} AS kind`, `${name} AS name`, `${owner} AS owner`].map(asBinary);
    return `SELECT ${columns}, ${order} AS place FROM information_schema.${view} WHERE ${schema} = ${database}`;
  });
  const sequences = `SELECT 'SEQUENCE', CAST(table_name AS BINARY), NULL, 0 FROM information_schema.tables
    WHERE table_schema = ${database} AND table_type = 'SEQUENCE'`;
  return client.query(`${[...selects, sequences].join(" UNION ALL ")} ORDER BY 1, 4, 2`);
}

/** The catalog's views have different collations, which a UNION refuses to mix. */
const asBinary = (column: string) => column.replace(/^(.*) AS /, "CAST($1 AS BINARY) AS ");

/** An object's row of `SHOW CREATE`. `sql` is undefined if the login may not see it. */
export async function showCreate(client: MysqlClient, { kind, name }: Pick<Stored, "kind" | "name">) {
  const [row = {}] = await client
    .query(`SHOW CREATE ${kind} ${quote.name(name)}`)
    .catch((error) => (error.code === "PERMISSION_DENIED" ? [] : Promise.reject(error)));
  const sql = Object.entries(row).find(([column]) => /^Create |^SQL Original/.test(column))?.[1];
  return { ...row, sql: sql ?? undefined } as { sql?: string } & Record<string, string | undefined>;
}

/** A column, key or constraint in a table's statement. */
export interface Part {
  text: string;
  /** With offsets into `text`. */
  tokens: Token[];
}

export function splitCreateTable(statement: string): { head: string; parts: Part[]; tail: string } {
  const tokens = tokenize(syntax, statement);
  const open = tokens.findIndex((token) => isToken(token, "("));
  const close = tokens.findIndex((token, at) => at > open && token.depth === 0);
  const parts = splitAtCommas(tokens.slice(open + 1, close), 1).map((own) => {
    const text = statement.slice(own[0]?.start, own.at(-1)?.end);
    return { text, tokens: tokenize(syntax, text) };
  });
  return { head: statement.slice(0, tokens[open]?.end), parts, tail: statement.slice(tokens[close]?.start) };
}

/** What a part of a table's statement is, and its name. */
export function classify({ tokens }: Part): {
  kind: "column" | "key" | "foreign key" | "check" | "other";
  name: string;
} {
  const [first, , third] = tokens;
  const name = tokens.find((token) => token.kind === "name")?.text ?? "";
  if (first?.kind === "name") return { kind: "column", name };
  if (isToken(first, "constraint")) return { kind: isToken(third, "foreign") ? "foreign key" : "check", name };
  return { kind: isToken(first, "key", "unique", "fulltext", "spatial", "vector") ? "key" : "other", name };
}
