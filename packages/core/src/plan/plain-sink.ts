// Plans for a sink that has no tables of its own.
import { type Sink, spellOption, type TableferryError, type TableSchema, uniqueKeys } from "@tableferry/sdk";
import { notSupported } from "../job/errors.js";
import type { TargetConfig } from "../job/job.js";
import type { TablePlan } from "../job/plan-format.js";
import type { SourceTable } from "./source/source-table.js";
import { expansionMode } from "./target/expansion.js";

export function checkPlainSink(config: TargetConfig, sink: Sink): void {
  expansionMode(config, sink);
  if (config.definitions === "full")
    throw notSupported("this target has no schema", `Leave out ${spellOption("definitions")}.`);
  if ((config.query ?? config.customSql) !== undefined)
    throw notSupported("this target runs no SQL", "Leave out query and custom_sql.");
  if (config.mode === undefined || config.mode === "create" || config.mode === "append") return;
  throw notSupported(`this target can't ${config.mode}`, `Leave out ${spellOption("mode")}.`);
}

export function cannotVerify(): TableferryError {
  return notSupported("this target has no tables to read back and compare", `Leave out ${spellOption("verify")}.`);
}

/** Tells the sink which columns identify a row of each table. */
export function addKeys(tables: readonly TablePlan[], sources: readonly SourceTable[]): void {
  const keys = new Map(sources.map(({ label, schema }) => [label, keyOf(schema)]));
  for (const table of tables) table.write.key = keys.get(table.source);
}

/** A unique index that allows NULL is no key, since many rows may have that. */
function keyOf(schema: TableSchema): string[] | undefined {
  const isRequired = (name: string) => schema.columns.some((column) => column.name === name && !column.nullable);
  return schema.primaryKey ?? uniqueKeys(schema).find((names) => names.every(isRequired));
}
