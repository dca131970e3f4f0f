// Shapes a table's changes and sets the bad ones aside, before they are reduced to their net effect.
import { type BatchSchema, OPERATIONS, type RowBatch } from "@tableferry/sdk";
import { isAppendOnly, outputsOf, type Shape, shapedName } from "../../job/shape/format.js";
import { copyChanges, rowRange, sliceBatch, withColumns } from "../../mapping/rows/slice-batch.js";
import { type Failure, KEPT, REJECTED, UNDECIDED } from "../../mapping/shape/row-fates.js";
import type { RowShaper } from "../../mapping/shape/row-shaper.js";
import { rewriteOperations } from "../../mapping/shape/shape-changes.js";
import type { TableShapes } from "../../mapping/shape/table-shapes.js";
import type { Interruption } from "./interruption.js";
import { mergedKey } from "./merged-key.js";
import type { TableRejects } from "./table-rejects.js";
import { indexInBatch, type RowsItem, type TableReplica } from "./table-replica.js";

export const PARTIAL_ROW =
  "the log left out a large value that an update didn't change, and the job's rules need it. A source that logs whole rows spares such copies";

/** How batches of one schema are shaped. `places` has the shaper's index for each column of `schema`. */
interface Shaping {
  shaper: RowShaper;
  schema: BatchSchema;
  places: number[];
  appendsOnly: boolean;
}

const isOld = ({ operations }: RowBatch, row: number) =>
  operations?.[row] === OPERATIONS.UPDATE_BEFORE || operations?.[row] === OPERATIONS.DELETE;

export class IncomingRows {
  readonly #shapings = new WeakMap<BatchSchema, Shaping | undefined>();

  constructor(private readonly replica: TableReplica) {}

  /** The same number of rows. Those that aren't to be applied have `NO_OPERATION`. */
  take(item: RowsItem, commitTime: number): RowsItem | Interruption {
    const { rejects, checkpoint } = this.replica;
    const shaping = this.#shapingOf(item.batch.schema);
    const { cascade, key } = shaping?.schema ?? item.batch.schema;
    if (!shaping && (!rejects || cascade)) return item;
    if (cascade && shaping?.appendsOnly) return { ...item, count: 0 };

    const logged = copyChanges(item.batch, indexInBatch(item), item.count);
    // An old row may lack values, or have NULLs in their place, so only its key is trusted.
    const facts = cascade
      ? { key: [], isOld: () => true }
      : { commitTime, key, isOld: (row: number) => isOld(logged, row) };
    const shaped = shaping?.shaper.apply(logged, facts) ?? {
      batch: logged,
      fates: new Uint8Array(item.count),
      rejections: [],
    };
    const batch = shaping ? withColumns(shaped.batch, shaping.schema.columns, shaping.places) : logged;
    if (shaping) batch.schema = shaping.schema;
    const result = { ...item, batch, first: 0, origin: item.ordinal, mayBeMissing: this.replica.dropsRows };
    if (cascade) return result;

    const { fates, rejections } = shaped;
    if (rejects) this.#setAside(batch, fates, rejections, rejects);
    result.mayBeMissing ||= fates.includes(REJECTED);
    const operations = batch.operations as Uint8Array;
    const consumer = { appendsOnly: shaping?.appendsOnly === true, target: { hasKey: key !== undefined } };
    rewriteOperations(operations, fates, consumer);
    const isPartialInsert = (row: number) =>
      operations[row] === OPERATIONS.INSERT &&
      this.replica.pipelines
        .row(batch.schema)
        .placesIn(batch.schema)
        .some((at) => batch.isAbsent(row, at));
    const isUndecided = fates.some((fate, row) => fate === UNDECIDED || isPartialInsert(row));
    return isUndecided ? { kind: "recopy", source: checkpoint.source, reason: PARTIAL_ROW } : result;
  }

  /** Rejects the rows that don't fit, and takes each changed row's earlier version out of the rejects. */
  #setAside(batch: RowBatch, fates: Uint8Array, failed: readonly Failure[], rejects: TableRejects): void {
    const { replica } = this;
    const { schema } = batch;
    const { key } = schema;
    const kept = rowRange(0, batch.rowCount).filter((row) => fates[row] === KEPT);
    const onlyKey = (row: number) => key !== undefined && isOld(batch, row);
    const found = [
      ...failed,
      ...replica.pipelines.findRejects(batch, kept.filter(onlyKey), "key"),
      ...replica.pipelines.findRejects(
        batch,
        kept.filter((row) => !onlyKey(row)),
        "row",
      ),
    ];
    if (found.length + rejects.count === 0) return;
    const places = replica.pipelines.row(schema).placesIn(schema);
    for (let row = 0; row < batch.rowCount; row++) {
      const rejection = found.find((each) => each.row === row);
      if (rejection) fates[row] = REJECTED;
      const alone = sliceBatch(batch, [row], places);
      if (key || (rejection && isOld(batch, row))) rejects.remove(alone, key);
      if (rejection && !isOld(batch, row)) rejects.add(alone, key, rejection);
    }
  }

  #shapingOf(schema: BatchSchema): Shaping | undefined {
    const { shapes, source } = this.replica;
    if (!shapes) return undefined;
    if (!this.#shapings.has(schema)) {
      // A cascade has only its key's columns, which are masked as they are in whole rows.
      const logged = schema.cascade ? source : schema;
      const shape = this.replica.shapeAt(logged);
      this.#shapings.set(schema, shape && this.#newShaping(schema, shape, shapes, logged.key));
    }
    return this.#shapings.get(schema);
  }

  #newShaping(logged: BatchSchema, shape: Shape, shapes: TableShapes, loggedKey: BatchSchema["key"]): Shaping {
    const all = outputsOf(shape).map(({ column }) => column);
    const inCascade = ({ name }: { name: string }) =>
      all.find((column) => column.name === shapedName(shape, name)) ?? [];
    const columns = logged.cascade ? logged.columns.flatMap(inCascade) : all;
    const key = logged.cascade
      ? undefined
      : (mergedKey(this.replica, shape, loggedKey) ?? shapes.keyIn(shape, loggedKey));
    const schema = { ...logged, columns, key };
    this.replica.pipelines.markShaped(schema);
    const places = columns.map((column) => all.indexOf(column));
    return { shaper: shapes.shaperFor(shape, loggedKey), schema, places, appendsOnly: isAppendOnly(shape) };
  }
}
