import { type Dialect, type LoggedTable, spellOption, type TableId, tableKey } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import { adoptText, adoptType } from "../mapping/adopt-type.js";
import type { SchemaPolicy } from "./apply/evolve.js";
import type { TableReplica } from "./apply/table-replica.js";

/** A changelog may name no key and declare no types, so this takes them from the target table. */
export function asTargetHasIt(
  replica: TableReplica,
  { config, ddl }: SchemaPolicy,
  { warn }: Context,
  { isEndless }: Dialect,
): LoggedTable {
  const { table, label } = replica.checkpoint;
  const { target, rules, shape } = replica;
  const inTarget = (name: string) => replica.targetColumn(name);
  const columns = table.columns.map((column) => {
    if (shape?.inspected.includes(column.name)) return column;
    const type = inTarget(column.name)?.type;
    return adoptType(isEndless ? adoptText(column, type, ddl) : column, type, rules.policy(column), ddl);
  });
  const wanted =
    (config.primaryKey ?? table.key)?.map((name) => inTarget(name)?.name ?? name) ?? target.primaryKey ?? [];
  const key = wanted.flatMap((name) => columns.find((column) => inTarget(column.name)?.name === name)?.name ?? []);
  if (key.length > 0 && key.length === wanted.length) return { ...table, columns, key };
  const effect = "updates and deletes find their rows by all values";
  const advice = `If old rows aren't logged whole, name a key with ${spellOption("primaryKey")}.`;
  if (!table.onlyInserts) warn(`${label} has no key among the changelog's columns, so ${effect}. ${advice}`);
  return { ...table, columns, key: undefined };
}

/** A changelog may start in the middle, or have old rows that aren't whole. */
export function warnOfUnmatched(replicas: readonly TableReplica[], context: Context) {
  return (table: TableId) => {
    const label = replicas.find(({ target }) => tableKey(target.id) === tableKey(table))?.checkpoint.label;
    const advice = `If old rows aren't logged whole, name a key with ${spellOption("primaryKey")}, and pass ${spellOption("restart")}.`;
    const message = `An update or a delete matched no row of ${label ?? table.name}, so it may differ from its source. ${advice}`;
    context.warn(message);
  };
}
