import type { Ddl, Dialect, ExistingTable, Sink, Statement, TableDraft, TableId, TableSchema } from "@tableferry/sdk";
import type { Context } from "../context.js";
import type { TargetConfig } from "../job.js";
import type { TargetAction } from "../plan-format.js";
import type { Problems } from "./problems.js";
import type { Side } from "./select-tables.js";
import type { SourceTable } from "./source-tables.js";

/** What the planning of one pipeline's targets works with. */
export interface Planning {
  from: Side;
  dialect: Dialect;
  sink: Sink;
  ddl: Ddl;
  config: TargetConfig;
  context: Context;
  problems: Problems;
}

/** One target table and the source tables that feed it. Planning fills it in stage by stage. */
export interface TargetTable {
  id: TableId;
  label: string;
  sources: SourceTable[];
  existing?: ExistingTable;
  action: TargetAction;
  /** The sources' columns merged, under the target's names. */
  draft: TableDraft;
  /** The table as it will be. */
  final: TableSchema;
  /** For a replace: the table that is loaded in its place. */
  staged?: TableSchema;
  /** Schema expansion. */
  alter: Statement[];
  upsertKey?: string[];
  leftBehind: string[];
}

/** Whether the table is made from the source's schema. */
export const isNew = (table: TargetTable) => table.action === "create" || table.action === "swap";
