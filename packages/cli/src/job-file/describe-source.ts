import { type Options, plan, type SourceConfig } from "@tableferry/core";
import type { Column, Sink, TableId } from "@tableferry/sdk";

export interface DescribedTable {
  label: string;
  id: TableId;
  columns: Column[];
}

/** A sink for planning only, which never opens a transaction. */
const NOWHERE: Sink = { begin: () => Promise.reject(new Error("a plan wrote rows")) };

export function withoutCursors(source: SourceConfig): SourceConfig {
  const whole = { cursor: undefined, lookback: undefined };
  const tables = source.tables?.map((entry) => (typeof entry === "string" ? entry : { ...entry, ...whole }));
  return { ...source, ...whole, tables };
}

/** The tables that a source would read, in order of name. */
export async function describeSource(source: SourceConfig, options: Options): Promise<DescribedTable[]> {
  const job = { source: { ...withoutCursors(source), changesOnly: false }, target: NOWHERE };
  const planned = await plan(job, { ...options, onEvent: undefined });
  return planned.tables
    .map(({ source: label, read }) => ({ label, id: read.table, columns: [...read.columns] }))
    .sort((a, b) => (a.label < b.label ? -1 : 1));
}
