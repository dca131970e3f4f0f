import type { ErrorCode } from "@tableferry/sdk";
import type { StreamEntry } from "./checkpoint.js";
import { type CursorEntry, type ErrorEntry, type JobEntry, KEYS } from "./format.js";
import type { History } from "./history.js";
import { LEASE_MILLISECONDS } from "./job-lease.js";

/** A job in a target's ledger. */
export interface JobStatus {
  /** What `forget` takes for a job with no name. */
  id: string;
  name?: string;
  source?: string;
  target: string;
  /** A `finished` job stays in the ledger if it has cursors, or follows changes and has caught up. */
  state: "running" | "interrupted" | "failed" | "finished";
  /** When a run was last known to be alive, in ISO 8601. */
  lastHeartbeat?: string;
  /** When following: the log position that all its tables have reached, and how far that lags behind the source. */
  position?: string;
  lagSeconds?: number;
  /** The size of the source's log after `position`. Measured now if the source is given, and else by the last run. */
  retainedBytes?: number;
  /** The last error that a run met, which the job may since have got past. `time` is in ISO 8601. */
  lastError?: { time: string; code: ErrorCode; message: string; table?: string };
  tables: TableStatus[];
}

/** A job's progress on one source table. */
export interface TableStatus {
  source: string;
  target?: string;
  done: boolean;
  rows: number;
  estimatedRows?: number;
  splits: number;
  finishedSplits: number;
  cursor?: { column: string; value: string };
  /** For a table in the stream: its change records since its copy, and the schema changes that were skipped. */
  changes?: number;
  skipped?: string[];
}

/** Sums up a job from its ledger entries. `retainedBytes` is as the last run measured it. */
export function jobStatus(history: History, id: string, target: string, isLocked: boolean | undefined): JobStatus {
  const { name, source, state = "unfinished", heartbeat } = history.job ?? {};
  const running = isRunning(history.job, isLocked);
  const stoppedState = state === "unfinished" || state === "leaving" ? "interrupted" : state;
  const last = Math.max(heartbeat ?? 0, history.activeAt);
  const stream = history.get<StreamEntry>(KEYS.stream);
  return {
    id,
    name,
    source,
    target,
    state: running ? "running" : stoppedState,
    lastHeartbeat: last > 0 ? new Date(last).toISOString() : undefined,
    position: stream?.position,
    lagSeconds: stream && lagOf(stream, running),
    retainedBytes: stream?.retainedBytes,
    lastError: lastErrorOf(history),
    tables: tableStatuses(history).sort((a, b) => (a.source < b.source ? -1 : 1)),
  };
}

/** `isLocked` is unknown where the target has no locks. */
export function isRunning(entry: JobEntry | undefined, isLocked: boolean | undefined): boolean {
  return isLocked ?? (entry?.heartbeat !== undefined && Date.now() - entry.heartbeat < LEASE_MILLISECONDS);
}

function lastErrorOf(history: History): JobStatus["lastError"] {
  const entry = history.get<ErrorEntry>(KEYS.lastError);
  if (!entry) return undefined;
  const { at, code, message, table } = entry;
  return { time: new Date(at).toISOString(), code, message, table };
}

/** The stored lag, which a run writes every second, plus the time since then if the job has stopped or is stuck. */
function lagOf({ lagSeconds, at = Date.now() }: StreamEntry, running: boolean): number | undefined {
  if (lagSeconds === undefined) return undefined;
  const age = Date.now() - at;
  return lagSeconds + (running && age < LEASE_MILLISECONDS ? 0 : age / 1000);
}

function tableStatuses(history: History): TableStatus[] {
  const cursorOf = (cursor?: CursorEntry) => cursor && { column: cursor.column, value: cursor.value };
  const tables: TableStatus[] = history.tables.flatMap((table) =>
    table.sources.map((each) => ({
      source: each.label,
      target: table.label,
      done: history.isComplete(table),
      rows: history.rows([each]),
      estimatedRows: each.estimatedRows,
      splits: each.splits,
      finishedSplits: history.outcomes(each).filter(Boolean).length,
      cursor: cursorOf(history.cursor(each.label)),
    })),
  );
  const copying = new Set(tables.map((table) => table.source));
  const noCopy = { rows: 0, splits: 0, finishedSplits: 0 };
  for (const cursor of history.all<CursorEntry>("cursor")) {
    if (!copying.has(cursor.source))
      tables.push({ source: cursor.source, done: true, ...noCopy, cursor: cursorOf(cursor) });
  }
  for (const { source, label, applied, skipped, end } of history.checkpoints) {
    if (copying.has(source)) continue;
    tables.push({ source, target: label, done: end?.kind !== "recopy", ...noCopy, changes: applied.rows, skipped });
  }
  return tables;
}
