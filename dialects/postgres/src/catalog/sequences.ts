// Finds the sequences that the catalog doesn't tie to a column.

import type { PostgresClient } from "../client.js";
import { dependentsOf } from "./depends.js";

export interface Sequence {
  schema: string;
  name: string;
  /** Its quoted name, with its schema. */
  sequence: string;
  step: string;
  last: string | null;
  /** No column owns it, and no default is known to use it. */
  loose: boolean;
  settable: boolean;
  /** It cycles, or stops short of what an `integer` holds, so it is unlikely to number a table's rows. */
  bounded: boolean;
}

/** An expression for the last value of `pg_sequence`'s row. It is NULL where asking would fail. */
export const LAST_VALUE = `CASE WHEN has_sequence_privilege(seqrelid, 'SELECT, USAGE')
  AND NOT (pg_is_in_recovery() AND (SELECT relpersistence FROM pg_class WHERE oid = seqrelid) = 'u')
  THEN pg_sequence_last_value(seqrelid)::text END`;

const SEQUENCES = `SELECT json_build_object('schema', nspname, 'name', relname, 'sequence', seqrelid::regclass::text,
    'step', seqincrement::text, 'last', ${LAST_VALUE},
    'loose', NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = seqrelid AND deptype <> 'n')
      AND NOT EXISTS (SELECT FROM ${dependentsOf("seqrelid")} WHERE classid = 'pg_attrdef'::regclass),
    'bounded', seqcycle OR seqmax < 2147483647,
    'settable', has_sequence_privilege(seqrelid, 'SELECT') AND has_sequence_privilege(seqrelid, 'UPDATE')) AS json
  FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid JOIN pg_namespace n ON n.oid = relnamespace
  WHERE relpersistence <> 't' ORDER BY nspname, relname`;

export async function listSequences(client: PostgresClient): Promise<Sequence[]> {
  return (await client.catalog<{ json: string }>(SEQUENCES)).map((row) => JSON.parse(row.json));
}

/** `nextval('users_seq'::text)`, as the catalog prints it. The server looks the name up at every insert. */
const BY_NAME = /^\(?nextval\(\('((?:[^']|'')*)'::(?:text|character varying)\)::regclass\)(?:\)::\w+)?$/;

export const namesSequence = (defaultSql = "") => BY_NAME.test(defaultSql);

/** The sequence that such a default names. A name without a schema is looked up in `schemas`, in order. */
export function namedSequence(
  defaultSql: string,
  sequences: readonly Sequence[],
  schemas: readonly (string | undefined)[],
): Sequence | undefined {
  const path = BY_NAME.exec(defaultSql)?.[1]?.replaceAll("''", "'") ?? "";
  const [name, schema] = (path.match(/"(?:[^"]|"")*"|[^.\s]+/g) ?? []).map(unquote).reverse();
  const candidates = sequences.filter((each) => each.name === name);
  return (schema ? [schema] : schemas).flatMap((wanted) => candidates.filter((each) => each.schema === wanted))[0];
}

function unquote(part: string): string {
  if (part.startsWith('"')) return part.slice(1, -1).replaceAll('""', '"');
  return part.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}
