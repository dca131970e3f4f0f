import { type Source, TableferryError } from "@tableferry/sdk";
import { BatchFitter } from "../fit/batch-fitter.js";
import type { TablePlan } from "../plan-format.js";

/** Reads the table, and counts the values that its target can't hold. */
export async function scanTable(source: Source, table: TablePlan): Promise<void> {
  const fitter = new BatchFitter(table, true);
  try {
    for await (const batch of source.read(table.read, { kind: "all" })) fitter.apply(batch);
  } catch (error) {
    throw TableferryError.from(error).about(table.source);
  }
  table.badValues = Object.entries(fitter.notes.bad).map(([column, found]) => ({ column, ...found }));
}
