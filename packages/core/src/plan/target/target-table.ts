import type { ExistingTable, Statement, TableDraft, TableId, TableSchema, TriggersOff } from "@tableferry/sdk";
import type { SaveMode } from "../../job/job.js";
import type { LeftBehindItem } from "../../job/left-behind.js";
import type { RejectsPlan, TargetAction } from "../../job/plan-format.js";
import type { CursorEntry } from "../../ledger/format.js";
import type { SourceTable } from "../source/source-table.js";

/** One target table and the source tables that feed it. Planning fills it in stage by stage. */
export interface TargetTable {
  /** The name that the job's routing gave. `id` is that name as the target spells it. */
  routed: TableId;
  id: TableId;
  label: string;
  sources: SourceTable[];
  existing?: ExistingTable;
  action: TargetAction;
  /** The sources' columns merged, under the target's names. */
  draft: TableDraft;
  /** The table as it will be. */
  final: TableSchema;
  /** For a replace: the staging table that is loaded instead. */
  staged?: TableSchema;
  /** The statements that expand the existing table's schema. */
  alter: Statement[];
  upsertKey?: string[];
  /** The sink's query, for which `id` is only a name in the ledger. Without `places`, `table` is loaded in bulk. */
  query?: { sql: string; table?: ExistingTable; places?: number[] };
  /** `customSql` with its placeholders filled in for each source. */
  scripts?: string[];
  /** The table existed before the job, with no rows. */
  wasEmpty?: boolean;
  /** The new cursor values, by source label. */
  cursors?: Map<string, CursorEntry>;
  /** It gets full definitions, so views and other objects of the job's may come to depend on it. */
  isFull?: boolean;
  /** For a table that is created from the source's own statements: their text. */
  native?: string;
  /** The source's columns that get the type that an application expects, and not the usual one. */
  expectedTypes: Set<string>;
  triggersOff?: TriggersOff;
  rejects?: RejectsPlan;
  /** What the created table won't have, in words and as data. */
  leftBehind: string[];
  items: LeftBehindItem[];
}

export function newTarget(draft: TableDraft, label: string, sources: SourceTable[]): TargetTable {
  const { id } = draft;
  const empty = { alter: [], expectedTypes: new Set<string>(), leftBehind: [], items: [] };
  return { routed: id, id, label, sources, draft, final: draft, action: "create", ...empty };
}

/** Whether the table is made from the source's schema. */
export const isNew = ({ action }: { action?: TargetAction }) => action === "create" || action === "swap";

/** Whether the loaded rows could be removed again without touching any other rows. */
export function canEmptyAgain(table: TargetTable, mode: SaveMode): boolean {
  const { sources, existing, staged, action, wasEmpty } = table;
  if (sources.length > 1) return false;
  if (isNew(table) || staged) return true;
  const ownsRows = action === "truncate" || (wasEmpty === true && mode !== "upsert");
  return ownsRows && existing?.referencedBy.length === 0 && !existing.denied.includes("delete");
}

export function targetsBySource(targets: readonly TargetTable[]): Map<SourceTable, TargetTable> {
  return new Map(targets.flatMap((target) => target.sources.map((source) => [source, target] as const)));
}
