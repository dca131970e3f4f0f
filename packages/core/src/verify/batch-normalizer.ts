import { NULL_CELL, type RowBatch } from "@tableferry/sdk";
import { type BadRow, type OnBadRow, RowPipeline } from "../mapping/row-pipeline.js";
import type { ShapeSecrets } from "../mapping/shape/row-shaper.js";
import { type NormalForm, normalForm, UNUSUAL } from "./normal-form.js";
import type { ComparedColumn, TableRead } from "./verify-plan.js";

export interface NormalizerHandlers {
  onReject?(): void;
  /** Gets each row that would stop a copy. */
  onRefused?(bad: BadRow): void;
  /** Gets each batch as a copy would write it, before it is rewritten. */
  onFitted?(batch: RowBatch): void;
}

/** Rewrites batches so that equal values have equal bytes. A source's rows first go through the copy's pipeline. */
export async function batchNormalizer(
  { mapping, places }: Pick<TableRead, "mapping" | "places">,
  columns: readonly ComparedColumn[],
  secrets: ShapeSecrets,
  { onReject, onRefused, onFitted }: NormalizerHandlers = {},
): Promise<(batch: RowBatch) => RowBatch> {
  const forms = columns.flatMap(({ form: type }, column) => {
    const at = places[column] as number;
    const form = type && normalForm(type);
    return at >= 0 && form ? { at, form } : [];
  });
  // For each column, the offsets of the values that a copy would refuse, which stay the same if rows are dropped.
  // Normalising such a value could round it to what the target has.
  const refused = new Map<number, Set<number>>();
  const keep: OnBadRow = (bad) => {
    const { column, offset } = bad;
    onRefused?.(bad);
    refused.set(column, (refused.get(column) ?? new Set<number>()).add(offset));
    return "keep";
  };
  const pipeline = mapping && (await RowPipeline.open(mapping, secrets, { onBadRow: keep, onReject }));
  return (read) => {
    refused.clear();
    const batch = pipeline?.apply(read) ?? read;
    onFitted?.(batch);
    for (const { at, form } of forms) normalizeColumn(batch, at, form, refused.get(at));
    return batch;
  };
}

function normalizeColumn(batch: RowBatch, column: number, form: NormalForm, refused?: ReadonlySet<number>): void {
  const { cells, rowCount } = batch;
  const { trim } = form;
  const stride = 2 * batch.schema.columns.length;
  for (let row = 0, at = 2 * column; row < rowCount; row++, at += stride) {
    const start = cells[at] as number;
    if (start === NULL_CELL || refused?.has(start)) continue;
    const end = trim === undefined ? UNUSUAL : trim(batch.data, start, cells[at + 1] as number);
    if (end !== UNUSUAL) {
      cells[at + 1] = end;
      continue;
    }
    const text = batch.text(row, column) as string;
    const normal = form.rewrite(text);
    if (normal !== text) batch.set(row, column, normal);
  }
}
