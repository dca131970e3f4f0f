// The sequences that an identity column doesn't stand for: shared ones, those with settings, and those of no column.

import { type Definition, type SequenceRule, type TableSchema, usedSequences } from "@tableferry/sdk";
import { dependentsOf, extensionOf } from "../catalog/depends.js";
import { LAST_VALUE } from "../catalog/sequences.js";
import type { PostgresClient } from "../client.js";

const SEQUENCES = `SELECT json_build_object('sequence', seqrelid::regclass::text,
    'id', json_build_object('database', current_database(), 'schema', nspname, 'name', relname),
    'step', seqincrement::text, 'min', seqmin::text, 'max', seqmax::text, 'start', seqstart::text, 'cycles', seqcycle,
    'last', ${LAST_VALUE}, 'readable', has_sequence_privilege(seqrelid, 'SELECT, USAGE'),
    'plain', seqincrement = 1 AND seqmin = 1 AND seqstart = 1 AND NOT seqcycle AND seqmax IN (32767, 2147483647, 9223372036854775807),
    'users', (SELECT count(*) FROM ${dependentsOf("seqrelid")} WHERE classid = 'pg_attrdef'::regclass
        AND (SELECT NOT relispartition AND pg_get_expr(adbin, adrelid) ~ '^nextval[(].*::regclass[)]$'
          FROM pg_attrdef d JOIN pg_class t ON t.oid = adrelid WHERE d.oid = objid))
      + (SELECT count(*) FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = seqrelid AND deptype = 'i')) AS json
  FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid JOIN pg_namespace n ON n.oid = relnamespace
  WHERE relpersistence <> 't'
    AND ${extensionOf("pg_class", "seqrelid")} IS NULL
  ORDER BY nspname, relname`;

interface SequenceRow extends Omit<SequenceRule, "form" | "next" | "columns"> {
  sequence: string;
  start: string;
  last: string | null;
  plain: boolean;
  readable: boolean;
  users: number;
}

async function sequenceRows(client: PostgresClient): Promise<SequenceRow[]> {
  return (await client.catalog<{ json: string }>(SEQUENCES)).map((row) => JSON.parse(row.json));
}

function toDefinition(row: SequenceRow, columns: SequenceRule["columns"]): Definition {
  const { id, step, min, max, cycles, last, start } = row;
  const next = last === null ? start : String(BigInt(last) + BigInt(step));
  const settings = `INCREMENT ${step} MINVALUE ${min} MAXVALUE ${max} START ${next}${cycles ? " CYCLE" : ""}`;
  return {
    kind: row.users > 1 ? "shared sequence" : "sequence",
    name: id.name,
    affects: "behaviour",
    table: columns[0]?.table,
    // One that numbers columns is moved past their values.
    neverCarried: row.readable || columns.length > 0 ? undefined : "this login may not read its value",
    sql: `CREATE SEQUENCE ${row.sequence} ${settings}`,
    rule: { form: "sequence", id, step, next, min, max, cycles, columns },
  };
}

/** A shared sequence belongs to the first of its tables. */
export async function sequenceDefinitions(client: PostgresClient, tables: readonly TableSchema[]) {
  const used = usedSequences(tables, ({ options }) => options?.numberedBy || undefined);
  if (used.length === 0) return [];
  const columnsOf = new Map(used.map(({ sequence, columns }) => [sequence, columns]));
  return (await sequenceRows(client)).flatMap((row) => {
    const columns = columnsOf.get(row.sequence);
    return columns && (row.users > 1 || !row.plain) ? toDefinition(row, columns) : [];
  });
}

export async function standaloneSequences(client: PostgresClient): Promise<Definition[]> {
  const home = client.location.searchPath?.[0];
  const rows = (await sequenceRows(client)).filter(({ users }) => users === 0);
  return rows.map((row) => ({ ...toDefinition(row, []), name: row.id.schema === home ? row.id.name : row.sequence }));
}
