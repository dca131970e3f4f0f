import { type ChangeTransaction, OPERATIONS, type RowBatch, type RowChange } from "@tableferry/sdk";
import { completeUpdate } from "../../mapping/rows/slice-batch.js";
import { NO_OPERATION } from "../../mapping/shape/shape-changes.js";
import { PARTIAL_ROW } from "./incoming-rows.js";
import type { Interruption } from "./interruption.js";
import { indexInBatch, type RowsItem, type TableReplica } from "./table-replica.js";

const MOVED_WITHOUT_VALUE =
  "a row changed its key, and the log left out one of its large values. A source that logs whole rows spares such copies";

/** Gives a sink that is a log each change as it happened. A net effect would be wrong there once a replay repeats it. */
export async function appendChanges(
  beginning: Promise<ChangeTransaction>,
  replica: TableReplica,
  item: RowsItem,
  time: number,
): Promise<Interruption | undefined> {
  const { batch, ordinal, count, mayBeMissing } = item;
  const transaction = await beginning;
  if (batch.schema.cascade) return undefined;
  const { source, copiedAt } = replica.checkpoint;
  // Partitions are interleaved differently in each run.
  const series = replica.offsets || copiedAt === undefined ? undefined : `${source} ${copiedAt}`;
  const places = replica.pipelines.row(batch.schema).placesIn(batch.schema);
  const absentIn = (row: number) => places.filter((place) => batch.isAbsent(row, place));
  const written = (row: number) => replica.pipelines.row(batch.schema, absentIn(row)).applyToRows(batch, [row]);

  for (let number = ordinal; number < ordinal + count; number++) {
    const row = indexInBatch(item, number);
    const operation = batch.operations?.[row];
    const sequence = series === undefined ? undefined : { series, number };
    let change: Pick<RowChange, "kind" | "before" | "after">;
    if (operation === NO_OPERATION) continue;
    if (operation === OPERATIONS.INSERT) change = { kind: "insert", after: written(row) };
    else if (operation === OPERATIONS.DELETE) change = { kind: "delete", before: written(row) };
    else {
      const after = operation === OPERATIONS.UPDATE_BEFORE ? row + 1 : row;
      if (after > row) completeUpdate(batch, row);
      // A reader can fill in what is missing only from the row that it has under the same key.
      if (absentIn(after).length > 0 && (mayBeMissing || changesKey(batch, row, after)))
        return { kind: "recopy", source, reason: mayBeMissing ? PARTIAL_ROW : MOVED_WITHOUT_VALUE };
      change = { kind: "update", before: after > row ? written(row) : undefined, after: written(after) };
      number += after - row;
    }
    await transaction.append?.({ ...change, time, sequence });
  }
  return undefined;
}

function changesKey(batch: RowBatch, before: number, after: number): boolean {
  const { columns, key } = batch.schema;
  const bytes = (row: number, at: number) => batch.cell(row, at)?.toString("latin1");
  return columns.some(({ name }, at) => key?.includes(name) && bytes(before, at) !== bytes(after, at));
}
