import { type BatchSchema, type Column, type RowBatch, TableferryError } from "@tableferry/sdk";
import { type ColumnMapping, mappedColumns, type ValueNotes } from "../job/plan-format.js";
import { fitStage } from "./fit-stage.js";
import type { RowStage, RowVerdicts } from "./row-stage.js";
import { keepRows, rowRange, sliceBatch, withColumns } from "./rows/slice-batch.js";
import { noNotes } from "./rows/value-notes.js";
import { KEPT } from "./shape/row-fates.js";
import type { RowShaper, ShapeSecrets } from "./shape/row-shaper.js";

/** A row with a value that the destination can't hold, and that the bad-value policy doesn't replace. */
export interface BadRow {
  column: number;
  /** Where the value starts in the batch's bytes. */
  offset: number;
  /** The row as it was before any value was fitted. Call it before the handler returns. */
  original(): RowBatch;
  error(): TableferryError;
}

/** Decides whether a bad row is dropped, or kept with its value unchanged. */
export type OnBadRow = (bad: BadRow) => "drop" | "keep";

/** A row that the policy `skip` sets aside. */
export interface Rejection {
  row: number;
  column: string;
  reason: string;
  /** The row alone, shaped and masked, before any value was fitted. */
  original: RowBatch;
}

export interface RowHandlers {
  /** Without it, a bad row throws `BAD_VALUE`. */
  onBadRow?: OnBadRow;
  onReject?(rejection: Rejection): void;
}

/** The only way from a reader to a consumer: copy, follow, read and verify all pass their rows through it. */
export class RowPipeline {
  readonly #stages: RowStage[];
  readonly #output: BatchSchema;
  readonly #keepsOriginals: boolean;
  #input: { schema: BatchSchema; places: number[] } | undefined;
  /** The batch's offsets before the first stage. Stages only append bytes, so these still give the original values. */
  #originalCells = new Int32Array(0);

  /** The pipeline for any mapping. What shapes rows is loaded only for one that has a shape. */
  static async open(mapping: ColumnMapping, secrets: ShapeSecrets, handlers?: RowHandlers): Promise<RowPipeline> {
    const { shape } = mapping;
    if (!shape) return new RowPipeline(mapping, handlers);
    const { RowShaper } = await import("./shape/row-shaper.js");
    const notes = noNotes();
    return new RowPipeline(mapping, handlers, notes, await RowShaper.open({ ...mapping, shape }, secrets, notes));
  }

  constructor(
    readonly mapping: ColumnMapping,
    private readonly handlers: RowHandlers = {},
    readonly notes: ValueNotes = noNotes(),
    private readonly shaper?: RowShaper,
  ) {
    if (mapping.shape && !shaper) throw new TableferryError("INTERNAL", "a pipeline lacks its mapping's shape");
    this.#stages = [fitStage(mapping, notes)].filter((stage) => stage !== undefined);
    const columns = mapping.write.columns.map((to, at) => asWritten(mappedColumns(mapping)[at] as Column, to));
    this.#output = { ...mapping.write, columns };
    this.#keepsOriginals = Boolean(handlers.onBadRow ?? handlers.onReject);
  }

  /** Whether any value is looked at. If none is, no row can be bad. */
  get checksValues(): boolean {
    return this.#stages.length > 0 || this.shaper !== undefined;
  }

  /** Whether the reader's own bytes may go to the writer without being parsed. */
  get passesUntouched(): boolean {
    return !this.checksValues && this.mapping.read.columns.every((column) => column.verbatim);
  }

  /** The batch must have exactly the mapping's source columns, and may be modified. The result may have fewer rows. */
  apply(read: RowBatch): RowBatch {
    const batch = this.shaper ? this.#shape(read, this.shaper) : read;
    const dropped = new Set<number>();
    if (this.#stages.length > 0) {
      const verdicts = this.#verdictsOn(batch, dropped);
      for (const stage of this.#stages) stage.apply(batch, verdicts);
    }
    batch.schema = this.#output;
    if (dropped.size === 0) return batch;
    const kept = rowRange(0, batch.rowCount).filter((row) => !dropped.has(row));
    return sliceBatch(batch, kept);
  }

  /** Like `apply`, for some rows of a batch that may have more columns. That batch isn't modified. */
  applyToRows(batch: RowBatch, rows: readonly number[]): RowBatch {
    return this.apply(sliceBatch(batch, rows, this.placesIn(batch.schema)));
  }

  /** The position of each of the mapping's source columns in batches of this schema. */
  placesIn(schema: BatchSchema): number[] {
    if (this.#input?.schema !== schema) {
      const names = schema.columns.map(({ name }) => name);
      const places = this.mapping.read.columns.map(({ name }) => names.indexOf(name));
      if (places.includes(-1)) throw new TableferryError("INTERNAL", "a batch lacks a column that is mapped");
      this.#input = { schema, places };
    }
    return this.#input.places;
  }

  /** The rows that the shape keeps, with the columns that are written. */
  #shape(read: RowBatch, shaper: RowShaper): RowBatch {
    const { batch: shaped, fates, rejections } = shaper.apply(read);
    const columns = mappedColumns(this.mapping);
    const places = columns.map(({ name }) => shaper.columns.findIndex((column) => column.name === name));
    const batch = withColumns(shaped, columns, places);
    for (const { row, column, reason } of rejections)
      this.handlers.onReject?.({ row, column, reason, original: sliceBatch(batch, [row]) });
    return keepRows(batch, (row) => fates[row] === KEPT);
  }

  #verdictsOn(batch: RowBatch, dropped: Set<number>): RowVerdicts {
    const { onBadRow, onReject } = this.handlers;
    const columns = mappedColumns(this.mapping);
    if (this.#keepsOriginals) {
      if (this.#originalCells.length < batch.cells.length) this.#originalCells = new Int32Array(batch.cells.length);
      this.#originalCells.set(batch.cells.subarray(0, 2 * batch.rowCount * columns.length));
    }
    const originalOf = (row: number) =>
      sliceBatch({ ...batch, schema: { ...batch.schema, columns }, cells: this.#originalCells }, [row]);
    return {
      reject: (row, column, reason) => {
        if (!dropped.has(row))
          onReject?.({ row, column: columns[column]?.name ?? "", reason, original: originalOf(row) });
        dropped.add(row);
      },
      refuse: (row, column, error) => {
        if (dropped.has(row)) return;
        if (!onBadRow) throw error();
        const offset = batch.cells[2 * (row * columns.length + column)] as number;
        if (onBadRow({ column, offset, original: () => originalOf(row), error }) === "drop") dropped.add(row);
      },
    };
  }
}

/** A column that takes any type is written as the source's type, and an array as text. */
function asWritten(from: Column, to: Column): Column {
  if (to.type.kind !== "other") return to;
  return { ...to, type: from.type.kind === "array" ? { kind: "text" } : from.type };
}
