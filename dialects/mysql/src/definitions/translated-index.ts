// Builds a partial or an expression index from what MySQL and MariaDB have.

import { createHash } from "node:crypto";
import type { Statement, TableSchema, TranslatedIndex, TranslatedPart } from "@tableferry/sdk";
import { listed } from "../ddl.js";
import type { ServerFacts } from "../session.js";
import { quote } from "../syntax.js";
import { shareKeyBytes } from "../target/sizes.js";

/** The type of the column that stands for an expression in MariaDB, which has no index on one. */
const COLUMN_TYPES: Record<string, string> = {
  boolean: "tinyint",
  integer: "bigint",
  decimal: "decimal(65,30)",
  float: "double",
  date: "date",
  time: "time(6)",
  timestamp: "datetime(6)",
  instant: "datetime(6)",
  hash: "binary(32)",
};

export function addIndex(table: TableSchema, index: TranslatedIndex, { mariadb }: ServerFacts): Statement[] | string {
  const { name, unique, where } = index;
  const whole = index.parts.flatMap(({ column, prefix }) => (column && prefix === undefined ? column : []));
  const fitting = shareKeyBytes(whole);
  const parts = index.parts.map((part): TranslatedPart => {
    const prefix = part.column && fitting.get(part.column);
    const isLong = prefix !== undefined || (!part.column && !(part.type in COLUMN_TYPES));
    if (!isLong) return part;
    // A prefix would reject rows that differ only after it.
    const folded = part.column?.collation?.endsWith("_ci") ? `LOWER(${part.sql})` : part.sql;
    if (unique) return { sql: `UNHEX(SHA2(${folded}, 256))`, type: "hash" };
    return { ...part, prefix };
  });
  // A key with a NULL never clashes. An index that isn't unique serves the same queries without its condition.
  if (unique && where) parts.push({ sql: `CASE WHEN ${where} THEN 1 END`, type: "boolean" });
  if (mariadb && !unique && parts.some(({ column }) => !column)) return "MariaDB has no index on an expression";

  const hidden = (at: number) =>
    quote.name(`_key_${createHash("sha256").update(name).digest("hex").slice(0, 8)}_${at}`);
  const columns = parts.flatMap(({ column, sql, type }, at) =>
    mariadb && !column ? `ADD ${hidden(at)} ${COLUMN_TYPES[type]} AS (${sql}) VIRTUAL INVISIBLE` : [],
  );
  const keyed = parts.map(({ column, sql, prefix, descending }, at) => {
    const expression = mariadb ? hidden(at) : `(${sql})`;
    return (column ? sql + (prefix === undefined ? "" : `(${prefix})`) : expression) + (descending ? " DESC" : "");
  });
  const key = `ADD ${unique ? "UNIQUE " : ""}INDEX ${quote.name(name)} (${keyed.join(", ")})`;
  const done = listed("statistics", table.id, ` AND index_name = ${quote.literal(name)}`);
  return [{ sql: `ALTER TABLE ${quote.table(table.id)} ${[...columns, key].join(", ")}`, done, always: true }];
}
