// The ledger entries of a job that follows changes. They share the version number in `ledger/format.ts`.

import {
  type ForeignKey,
  type LoggedTable,
  type Offsets,
  type Position,
  type TableId,
  type TargetChange,
  tableKey,
} from "@tableferry/sdk";
import { encode, KEYS } from "./format.js";

/** The job's change stream. A run rewrites this entry about once a second. */
export interface StreamEntry {
  /** The stream's name at the source, such as its replication slot. */
  name: string;
  /** A digest of the job's table paths, stored once all their tables have been copied. */
  selection?: string;
  /** Every table has all changes before this position, so an idle table's checkpoint needn't be rewritten. */
  position?: Position;
  lagSeconds?: number;
  retainedBytes?: number;
  /** When the lag and the retained bytes were measured, in epoch milliseconds. */
  at?: number;
}

/** Counts of a table's schema changes and changed rows in the stream. */
export interface StreamCount {
  changes: number;
  rows: number;
}

/** One table's position in the stream. It is committed in the same transaction as the table's rows. */
export interface Checkpoint {
  source: string;
  target: TableId;
  label: string;
  /** The id of the run that wrote the checkpoint. */
  producer: string;
  /** Where reading resumes. `table` and `start` are the source's schema and the counts at that position. */
  position: Position;
  table: LoggedTable;
  start: StreamCount;
  /** In a log of partitions, where reading resumes in each. */
  offsets?: Offsets;
  /** For a changelog: the table joined after the job's stream had first opened. */
  joinedLater?: boolean;
  /** The position of the table's last copy. */
  copiedAt?: Position;
  /** What the target has applied. It is ahead of `start` if DDL forced a commit inside a source transaction. */
  applied: StreamCount;
  /** A digest of the last schema change that was applied. */
  lastChange?: string;
  /** The next schema change, recorded before its DDL starts, so that a later run can finish it. */
  pending?: PendingChange;
  /** A digest of the options that decide the table's values. */
  print: string;
  /** Whether the job created the table, filled an empty one, or shares it with rows from elsewhere. */
  origin: "created" | "filled" | "shared";
  /** The job made it from the source's own statements. Its `origin` is `filled`, so that a new copy refills it and never swaps it. */
  native?: boolean;
  /** `leftover`: target columns that the source no longer has. `unwritten`: source columns that the target lacks. */
  leftover: string[];
  unwritten: string[];
  /** The target has rows that the source has truncated or dropped. */
  keepsRows?: boolean;
  /** The target has at least this many rows, unless something outside the log has deleted them. */
  leastRows?: number;
  /** How many of its rows the target has in its table of rejects. */
  rejected?: number;
  inheritedMasks?: InheritedMasks;
  /** The target table's foreign keys that the job has taken off, and must put back and check. */
  suspended?: ForeignKey[];
  /** The target table's foreign keys that the job has made. It drops no others. */
  madeKeys?: MadeKey[];
  /** The table was created without its foreign keys to tables that were already followed. */
  lacksKeys?: boolean;
  /** The most recent schema changes that were skipped. */
  skipped: string[];
  /** Set once the table has left the stream: it was dropped, or must be copied again. */
  end?: { kind: "dropped" } | { kind: "recopy"; reason: string; forced?: boolean; isRestart?: boolean };
}

/** A foreign key by its columns and its parent's `tableKey`, since not every engine keeps a key's name. */
export interface MadeKey {
  columns: string[];
  parent: string;
}

export function asMadeKey({ columns, references }: ForeignKey): MadeKey {
  return { columns, parent: tableKey(references) };
}

/** The steps that apply one of the source's schema changes to the target. */
export interface PlannedChange {
  description: string;
  steps: TargetChange[];
  /** What to merge into the checkpoint: `outcome` if the steps succeed, and `fallback` if they fail. */
  outcome: ChangeOutcome;
  fallback: ChangeOutcome;
}

/** The columns that are masked only as references to another, each with that one's pattern. */
export type InheritedMasks = Record<string, string>;

export type PendingChange = PlannedChange & { digest: string };

export type ChangeOutcome = Partial<Pick<Checkpoint, "leftover" | "unwritten" | "keepsRows" | "end">> & {
  skipped?: string;
};

/** The ledger changes that store these checkpoints. */
export function storingCheckpoints(checkpoints: readonly Checkpoint[]): Record<string, string> {
  return Object.fromEntries(checkpoints.map((each) => [KEYS.checkpoint(each.source), encode(each)]));
}

export function earliestPosition(checkpoints: readonly Checkpoint[]): Position | undefined {
  return checkpoints.map(({ position }) => position).sort()[0];
}
