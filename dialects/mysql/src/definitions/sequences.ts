// MariaDB's sequences.

import {
  type Column,
  type Definition,
  type SequenceRule,
  sequenceDefinition,
  type TableId,
  type TableSchema,
  tokenize,
  usedSequences,
} from "@tableferry/sdk";
import type { MysqlClient } from "../client.js";
import { quote, syntax } from "../syntax.js";

/** The sequence whose next value is the column's default. */
export function sequenceUsedBy({ default: given }: Column): TableId | undefined {
  if (given?.kind !== "expression" || !/^nextval\([^()]*\)$/.test(given.sql)) return undefined;
  const [database, name] = tokenize({ ...syntax, quotes: ["`", '"'] }, given.sql).filter(({ kind }) => kind === "name");
  return database && name && { database: database.text, name: name.text };
}

/** Values that the server has cached count as used, as they do after its own restart. */
export async function describeSequence(client: MysqlClient, id: TableId, columns: SequenceRule["columns"]) {
  const [row = {}] = await client.query(`SELECT * FROM ${quote.table(id)}`);
  const rule: SequenceRule = {
    form: "sequence",
    id,
    // 0 stands for the server's `auto_increment_increment`.
    step: row.increment === "0" ? "1" : (row.increment ?? "1"),
    next: row.next_not_cached_value ?? "1",
    min: row.minimum_value ?? "1",
    max: row.maximum_value ?? "1",
    cycles: row.cycle_option === "1",
    columns,
  };
  return sequenceDefinition(rule);
}

/** A shared sequence belongs to the first of its tables. */
export async function sequenceDefinitions(client: MysqlClient, tables: readonly TableSchema[]): Promise<Definition[]> {
  const found: Definition[] = [];
  for (const { sequence, columns } of usedSequences(tables, sequenceUsedBy)) {
    const unread = { kind: "sequence", name: sequence.name, affects: "behaviour" as const, table: columns[0]?.table };
    found.push(await describeSequence(client, sequence, columns).catch((error) => orIfDenied(error, unread)));
  }
  return found;
}

export function orIfDenied<Value>(error: { code?: string }, value: Value): Value {
  if (error.code === "PERMISSION_DENIED") return value;
  throw error;
}
