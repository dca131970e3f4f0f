import { type Options, plan, type SourceConfig } from "@tableferry/core";
import { findDialect, mappedColumns, renamedId, renamedLabel, shapedName } from "@tableferry/core/internal";
import type { Column, Sink, TableId } from "@tableferry/sdk";

/** A table as a sink gets it, after any transforms. */
export interface DescribedTable {
  label: string;
  id: TableId;
  columns: Column[];
  /** The table in the source, and what each of its columns is now called, if it remains. */
  origin: { label: string; id: TableId; nameOf(column: string): string | undefined };
}

/** A sink for planning only, which never opens a transaction. */
const NOWHERE: Sink = { begin: () => Promise.reject(new Error("a plan wrote rows")) };

export function withoutCursors(source: SourceConfig): SourceConfig {
  const whole = { cursor: undefined, lookback: undefined };
  const tables = source.tables?.map((entry) => (typeof entry === "string" ? entry : { ...entry, ...whole }));
  return { ...source, ...whole, tables };
}

/** The source without some tables. Its rules have been checked against all of them, and may be for those alone. */
export function withoutTables(source: SourceConfig, labels: readonly string[]): SourceConfig {
  return { ...source, exclude: [...(source.exclude ?? []), ...labels], allowUnmatched: true };
}

/** The tables that a source would read, in order of name. */
export async function describeSource(source: SourceConfig, options: Options): Promise<DescribedTable[]> {
  const job = { source: { ...withoutCursors(source), changesOnly: false }, target: NOWHERE };
  const planned = await plan(job, { ...options, onEvent: undefined });
  const dialect = await findDialect(source, options);
  const tables = planned.tables.map((table): DescribedTable => {
    const nameOf = (column: string) => shapedName(table.shape, column);
    const origin = { label: table.source, id: table.read.table, nameOf };
    const label = renamedLabel(source, origin, dialect);
    return { label, id: renamedId(source, origin), columns: [...mappedColumns(table)], origin };
  });
  return tables.sort((a, b) => (a.label < b.label ? -1 : 1));
}
