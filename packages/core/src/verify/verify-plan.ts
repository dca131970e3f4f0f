import type { Column, ExistingTable, LogicalType, ReadRequest, Split } from "@tableferry/sdk";
import type { ColumnMapping } from "../job/plan-format.js";

/** Everything needed to compare one pipeline's tables, as plain data. */
export interface VerifyPlan {
  /** Largest first. */
  tables: TableCheck[];
  /** The size of source and target together. */
  estimatedBytes: number;
  /** The most rows whose hashes are held at once. */
  rowsPerRound: number;
}

/** One target table and its sources. */
export interface TableCheck {
  /** Labels, as is `target`. */
  sources: string[];
  target: string;
  /** The key's columns come first. */
  columns: ComparedColumn[];
  keyLength: number;
  /** One for each source table and one for the target, or none when there is nothing to compare. */
  reads: TableRead[];
  /** The number of hash buckets, a power of two. */
  buckets: number;
  /** Rows that only the target has are counted, but don't make the table differ. */
  allowExtra: boolean;
  schemaDifferences: string[];
  /** The target's table as a sink sees it, if there is one. */
  existing?: ExistingTable;
  /** The target's columns that the sources' mappings fill. */
  written: Column[];
}

export interface ComparedColumn {
  target: Column;
  /** The type whose normal form both sides are brought to. Without one, their bytes must be the same. */
  form?: LogicalType;
}

/** How one table of one side is read. */
export interface TableRead {
  side: "source" | "target";
  label: string;
  read: ReadRequest;
  /** For each compared column, its index in `read`, or -1 where a merged table lacks it and NULL is expected. */
  places: number[];
  /** For a source: what a copy does to its rows. */
  mapping?: ColumnMapping;
  splits: Split[];
  /** The columns as this side's own reader describes them. */
  described: Column[];
}
