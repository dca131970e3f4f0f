// What a job keeps in its target's ledger. Users store this, so a change needs a new version and a migration.

import { createHash } from "node:crypto";
import type { Column, ErrorData, ForeignKey, LedgerJob, TableId } from "@tableferry/sdk";
import { TableferryError, tableKey } from "@tableferry/sdk";
import type { BadValuePolicy, SaveMode } from "../job/job.js";
import type { Step, StepOutcome, TargetAction } from "../job/plan-format.js";

export const LEDGER_FORMAT = 1;
export const SPLITS_PER_ENTRY = 500;

export const digest = (value: unknown, length = 20) =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, length);

/** The keys of ledger entries. `source` is a source table's label. */
export const KEYS = {
  job: "job",
  lastError: "last-error",
  table: (id: TableId) => `table:${digest(tableKey(id))}`,
  foreignKeys: (id: TableId) => `foreign-keys:${digest(tableKey(id))}`,
  step: (id: string) => `step:${digest(id)}`,
  splits: (source: string, part: number) => `splits:${digest(source)}:${part}`,
  /** `emptied` and `whole` are the two steps that reload a table after its physical splits have lost their snapshot. */
  split: (source: string, split: number | "emptied" | "whole") => `split:${digest(source)}:${split}`,
  cursor: (source: string) => `cursor:${digest(source)}`,
  /** When following: the stream, the log position of a table's copy, and the checkpoint that replaces that. */
  stream: "stream",
  /** A live verify's request that the job hold still, and the job's answer. */
  hold: "hold",
  holdAnswer: "hold-answer",
  /** The statements that drop the triggers and events of a cut-over, for when the job goes on after one. */
  undoCutOver: "undo-cut-over",
  /** What the plan of a followed table's copy left behind. The empty label stands for the database. */
  leftBehind: (source: string) => `left-behind:${digest(source)}`,
  /** The inherited masks of a followed table's copy, until its checkpoint has them. */
  inheritedMasks: (source: string) => `inherited-masks:${digest(source)}`,
  position: (source: string) => `position:${digest(source)}`,
  checkpoint: (source: string) => `checkpoint:${digest(source)}`,
  /** The work and results that the leader and workers of a distributed run exchange. The next run removes them all. */
  work: (source: string) => `run:work:${digest(source)}`,
  subset: "run:subset",
  range: (range: number) => `run:range:${range}`,
  report: (range: number) => `run:report:${range}`,
  failure: (source: string) => `run:failure:${digest(source)}`,
  errors: "run:errors",
};

/** The job's own entry. A run rewrites it every few seconds. Times are epoch milliseconds. */
export interface JobEntry {
  name?: string;
  source?: string;
  /**
   * `unfinished` until a run reaches its end, with or without failed tables. `leaving` is set on the last pipeline
   * once all have finished, before any is removed from its ledger.
   */
  state: "unfinished" | "failed" | "leaving" | "finished";
  /** When a run last worked on the tables. */
  activeAt: number;
  /** The last heartbeat of the run that holds the job. A run that stops cleanly clears it. */
  heartbeat?: number;
  /** For a distributed job: the engine's attempt that holds it. */
  submission?: { id: string; attempt: number };
}

/** The last error that a run met. It stays until another replaces it, or a copy finishes. */
export interface ErrorEntry extends Pick<ErrorData, "code" | "message" | "table"> {
  at: number;
}

/** The plan for one target table. */
export interface StoredTable {
  /** `routed` is the name that the job's routing gave, and `id` is that name as the target spells it. */
  routed: TableId;
  id: TableId;
  label: string;
  staged?: TableId;
  mode: SaveMode;
  action: TargetAction;
  /** It gets full definitions, so the job's own views and keys may depend on it. */
  isFull?: boolean;
  /** The table existed before the job, with no rows. */
  wasEmpty: boolean;
  /** A digest of everything that determines the table's rows. */
  print: string;
  /** Why it must start over, if it must. */
  stale?: string;
  sources: StoredSource[];
  /** The table's steps, apart from splits. For a foreign key's step, `parent` is the referenced table. */
  steps: { key: string; kind: Step["kind"]; parent?: string }[];
}

export interface StoredSource {
  label: string;
  onBadValue: BadValuePolicy[];
  splits: number;
  splitBy: string[];
  splitKey?: Column[];
  physical?: boolean;
  estimatedRows?: number;
  /** What the cursor becomes once the table is complete. */
  cursor?: CursorEntry;
}

export interface CursorEntry {
  source: string;
  column: string;
  value: string;
  /** The column's logical type, by which `value` is compared. If that changes, the cursor is ignored. */
  kind?: string;
  /** A digest of what is read and where it goes. If it changes, the cursor is ignored. */
  print: string;
}

/** A table's foreign keys as they were before the job suspended them. */
export interface ForeignKeysEntry {
  table: TableId;
  keys: ForeignKey[];
}

/** The splits that one worker copies, each as its source table's label and its index. */
export interface RangeEntry {
  snapshot?: SnapshotTicket;
  splits: (readonly [source: string, place: number])[];
}

export interface RangeReport {
  /** The outcome or error of each split, in order. */
  ends: (StepOutcome | ErrorData)[];
  warnings: string[];
}

/** JSON in ASCII, which every character set stores unchanged. */
export function encode(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function checkFormat(jobs: readonly LedgerJob[]): void {
  const newer = jobs.find(({ format }) => !(format <= LEDGER_FORMAT));
  if (!newer) return;
  const supported = `this version of Tableferry knows formats up to ${LEDGER_FORMAT}`;
  const message = `the target's ledger has format ${newer.format}, and ${supported}`;
  throw new TableferryError("LEDGER_TOO_NEW", message, { hint: "Upgrade Tableferry. The ledger wasn't touched." });
}

/** What a reader needs to join a snapshot. With `staysOpen`, it may also join later. */
export interface SnapshotTicket {
  token: string;
  staysOpen: boolean;
}
