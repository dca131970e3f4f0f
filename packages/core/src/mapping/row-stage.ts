import type { RowBatch, TableferryError } from "@tableferry/sdk";

/** One step of a `RowPipeline`. It changes the batch's cells in place. */
export interface RowStage {
  apply(batch: RowBatch, verdicts: RowVerdicts): void;
}

/** How a stage reports a bad value. Its row stays in the batch until every stage has run. */
export interface RowVerdicts {
  /** Sets the row aside. `reason` is a sentence without its full stop. */
  reject(row: number, column: number, reason: string): void;
  /** This throws the error, unless the pipeline has a handler for bad rows. */
  refuse(row: number, column: number, error: () => TableferryError): void;
}
