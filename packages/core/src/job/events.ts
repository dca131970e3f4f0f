import type { Dialect, ErrorData } from "@tableferry/sdk";
import type { LeftBehindItem } from "./left-behind.js";
import type { Plan } from "./plan-format.js";
import type { TableComparison } from "./verify-result.js";

/** What every library function takes besides the job. */
export interface Options {
  /** Stops the queries on the servers. The call then rejects with the code `ABORTED`, whose cause is the reason. */
  signal?: AbortSignal;
  /** If it throws, it isn't called again, the job stops as on an abort, and the call rejects with that error. */
  onEvent?(event: JobEvent): void;
  /** Tried by URL scheme before any package is looked up. */
  dialects?: readonly Dialect[];
  /** A file URL from which dialect packages are looked up, besides the working directory. */
  resolveFrom?: string;
}

/** The events that `onEvent` receives. `pipeline` is an index into the job's pipelines, and is absent for all of them. */
export type JobEvent =
  | { type: "warning"; pipeline?: number; message: string }
  | { type: "planned"; pipeline?: number; plan: Plan }
  /** `table` is an index into the plan's tables, and `rows` is its row count so far. */
  | { type: "progress"; pipeline?: number; table: number; rows: number; phase: "rows" | "keys" }
  | { type: "table-ended"; pipeline?: number; table: number; result: TableResult }
  /** What one commit has added to a table. `source` is the source table's label. */
  | ({ type: "committed"; pipeline: number; source: string } & Committed)
  /** Work is about to be tried again after this error. */
  | { type: "retry"; pipeline?: number; error: ErrorData }
  | { type: "verifying"; pipeline?: number }
  /** The rows are there, and what comes after them is being made: constraints, views, triggers and the like. */
  | { type: "finishing"; pipeline?: number }
  /** When following: `copied` comes after a copy of some tables, `following` when the stream opens. Both may repeat. */
  | { type: "copied"; pipeline?: number; result: RunResult }
  | { type: "following"; pipeline?: number; tables: number; sources?: string[] }
  | { type: "schema-change"; pipeline?: number; table: string; description: string }
  /** About once a second. `changes` counts the change records that the job's tables have had since their copies. */
  | {
      type: "checkpoint";
      pipeline?: number;
      position?: string;
      lagSeconds: number;
      retainedBytes?: number;
      changes: number;
    }
  /** Emitted by every run that got past planning, even one that then rejects. */
  | { type: "ended"; result: RunResult };

export interface Committed {
  /** The rows that were copied. The next three count followed changes. */
  rows: number;
  inserts: number;
  updates: number;
  deletes: number;
  /** About how much was read for them. */
  bytes: number;
  rejected: number;
}

/** How a run ended. It is what `--json` prints. */
export interface RunResult {
  version: 1;
  ok: boolean;
  rows: number;
  seconds: number;
  snapshot: SnapshotOutcome;
  tables: TableResult[];
  /** With `verify`, once all tables are copied. */
  verified?: TableComparison[];
  /** What belongs to no table, and was left behind. */
  leftBehindItems?: LeftBehindItem[];
  warnings: string[];
}

// The class is the SDK's, which knows nothing of runs.
declare module "@tableferry/sdk" {
  interface TableferryError {
    /** How the run ended, on `TABLES_FAILED`, `DIFFERENCES_FOUND` and `LEFT_BEHIND`. */
    readonly result?: RunResult;
  }
}

/**
 * Whether all rows are from one point in time (`held`). If not, the snapshot was `lost` on a retry or between runs,
 * the source couldn't provide one (`unavailable`), or the job asked for none (`off`).
 */
export type SnapshotOutcome = "held" | "lost" | "unavailable" | "off";

/** How one source table's copy ended. */
export interface TableResult {
  source: string;
  target: string;
  status: "done" | "failed" | "interrupted";
  /** The rows that the target has committed. */
  rows: number;
  /** How many of `rows` were committed by earlier runs. */
  resumedRows: number;
  seconds: number;
  /** Values that were replaced under `onBadValue`, by column. */
  alteredValues: { column: string; count: number; example: string }[];
  /** The rows that the setting `skip` has set aside, in the target's `_tableferry_rejects`. Absent if there are none. */
  rejected?: number;
  leftBehind: string[];
  /** Everything that is left behind, as items. It includes what `leftBehind` says. */
  leftBehindItems?: LeftBehindItem[];
  /** When following: the change records since the table's copy, and the schema changes that were skipped. */
  changes?: number;
  skipped?: string[];
  error?: ErrorData;
}
