// The functions that a domain's checks call, which a target needs before the domain.

import { groupBy } from "@tableferry/sdk";
import type { PostgresClient } from "../client.js";
import { extensionOf } from "./depends.js";

export interface UserFunction {
  /** With its schema and the types of its arguments. */
  name: string;
  schema: string;
  /** The statement that creates it, or its extension. */
  create: string | null;
  /** The types and the functions that it needs. */
  uses: string[];
  isFunction: true;
}

/**
 * An array of the user's types and functions that a catalog's rows depend on. `oids` is a query for those
 * rows. An operator stands for its function.
 */
export const dependenciesOf = (catalog: string, oids: string) => `ARRAY(SELECT CASE refclassid
    WHEN 'pg_type'::regclass THEN format_type(refobjid, NULL)
    WHEN 'pg_proc'::regclass THEN refobjid::regprocedure::text
    ELSE (SELECT oprcode::regprocedure::text FROM pg_operator WHERE oid = refobjid) END
  FROM pg_depend WHERE classid = '${catalog}'::regclass AND objid = ANY (ARRAY(${oids})) AND deptype = 'n'
    AND refclassid IN ('pg_type'::regclass, 'pg_proc'::regclass, 'pg_operator'::regclass) ORDER BY 1)`;

// A SECURITY DEFINER function would run with the rights of the target's login, and one in C needs its library.
const FUNCTIONS = `SELECT json_build_object(
    'name', p.oid::regprocedure::text, 'schema', nspname, 'word', lower(proname),
    'body', CASE WHEN extname IS NULL THEN prosrc ELSE '' END, 'uses', ${dependenciesOf("pg_proc", "SELECT p.oid")},
    'create', CASE
      WHEN extname IS NOT NULL THEN format('CREATE EXTENSION IF NOT EXISTS %I WITH SCHEMA %I CASCADE', extname, nspname)
      WHEN lanname IN ('sql', 'plpgsql') AND NOT prosecdef THEN pg_get_functiondef(p.oid) END) AS json
  FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace JOIN pg_language l ON l.oid = prolang
  LEFT JOIN pg_extension x ON x.oid = ${extensionOf("pg_proc", "p.oid")}
  WHERE prokind = 'f' AND nspname !~ '^pg_' AND nspname <> 'information_schema' ORDER BY p.oid`;

/** The catalog doesn't know what a body in a string calls, so any name before a parenthesis counts. */
export const calledNames = (body: string) => new Set(body.toLowerCase().match(/[\p{L}\d_$]+(?="?\s*\()/gu));

export async function listFunctions(client: PostgresClient): Promise<UserFunction[]> {
  const rows = await client.catalog<{ json: string }>(FUNCTIONS);
  const all = rows.map((row): UserFunction & { word: string; body: string } => JSON.parse(row.json));
  const byWord = groupBy(all, ({ word }) => word);
  return all.map(({ name, schema, create, uses, body }) => {
    const called = [...calledNames(body)].flatMap((word) => byWord.get(word) ?? []).map((each) => each.name);
    return { name, schema, create, uses: [...uses, ...called], isFunction: true };
  });
}
