import { TableferryError } from "@tableferry/sdk";
import type { BadValuePolicy } from "../../job/job.js";
import type { TablePlan } from "../../job/plan-format.js";
import { isMasked } from "../../job/shape/format.js";
import { RowPipeline } from "../../mapping/row-pipeline.js";
import { badValuesOf } from "../../mapping/rows/value-notes.js";
import { withoutOriginals } from "../../mapping/rows/withhold-values.js";
import type { OpenedSource } from "./select-tables.js";

/** Reads the table, and counts the values that its target can't hold. */
export async function findBadValues(
  { source, config }: OpenedSource,
  table: TablePlan,
): Promise<TablePlan["badValues"]> {
  // Under `null` a bad value is counted, and its row goes on.
  const counting = (policy: BadValuePolicy) => (policy === "skip" ? "null" : policy);
  const names = Object.keys(table.shape?.onBadValue ?? {});
  const shape = table.shape && {
    ...table.shape,
    onBadValue: Object.fromEntries(names.map((name) => [name, "null" as const])),
  };
  const mapping = { ...table, shape, onBadValue: table.onBadValue.map(counting) };
  const pipeline = await RowPipeline.open(mapping, config, { onBadRow: () => "keep" });
  try {
    for await (const batch of withoutOriginals(source.read(table.read, { kind: "all" }), isMasked(table.shape)))
      pipeline.apply(batch);
  } catch (error) {
    throw TableferryError.from(error).about(table.source);
  }
  return badValuesOf(pipeline.notes);
}
