import type { ErrorData } from "@tableferry/sdk";

/** How a comparison ended. It is what `verify --json` prints. */
export interface VerifyResult {
  version: 1;
  /** Every table is the same on both sides. */
  ok: boolean;
  seconds: number;
  tables: TableComparison[];
  warnings: string[];
}

/** How one target table compares with the source tables that feed it. */
export interface TableComparison {
  /** The source table's label, or for merged tables their labels joined by commas. */
  source: string;
  target: string;
  status: "same" | "different" | "failed";
  sourceRows: number;
  targetRows: number;
  /** The target's columns by which rows were matched. Without any, a changed row is one missing and one extra. */
  key: string[];
  missing: number;
  extra: number;
  changed: number;
  /** The source's rows that a copy sets aside under `onBadValue: "skip"`. They aren't among `sourceRows`, and aren't missing. */
  rejected?: number;
  /** A few rows for each kind of difference. */
  examples: RowDifference[];
  /** A table or columns that the target lacks, or whose type can't hold the source's. */
  schemaDifferences: string[];
  error?: ErrorData;
  /** Set under `repair`, if rows were written or would be. Once they are, the other fields describe the table as it then is. */
  repair?: TableRepair;
}

/** What a repair has written to one table. */
export interface TableRepair {
  /** False in a dry run. */
  written: boolean;
  inserted: number;
  updated: number;
  deleted: number;
  /** It failed after writes that the target couldn't roll back. The counts are of the steps that had ended. */
  partial?: true;
  /** How the table differed before. */
  found: Pick<TableComparison, "missing" | "extra" | "changed" | "examples">;
}

/** One row that differs. Values are text, with bytes in hexadecimal after `0x`, and long ones are cut. */
export interface RowDifference {
  kind: "missing" | "extra" | "changed";
  /** By the target's column names. For a table without a key, it is the whole row. */
  key: Record<string, string | null>;
  /** Empty unless the row is changed. */
  columns: { column: string; source: string | null; target: string | null }[];
}

/** Whether a target table may hold rows that the source lacks. After a copy, this is the plan's `keepsRows`. */
export type AllowsExtraRows = (pipeline: number, target: string) => boolean;
