// Runs one stage of a shape on a batch.
import { type Column, OPERATIONS, type RowBatch } from "@tableferry/sdk";
import { returnCells } from "@tableferry/sdk/internal";
import { type Computation, type Shape, type ShapedColumn, type ShapeStage, WHOLE_ROW } from "../../job/shape/format.js";
import { OPERATION_NAMES } from "../../job/shape/options.js";
import { type Masks, Unmaskable } from "../masks/compile-mask.js";
import { withColumns } from "../rows/slice-batch.js";
import { CHANGE_COLUMNS, type ExpressionLibrary, isChangeColumn } from "./evaluator.js";
import { FILTERED, IGNORED, KEPT, type RowFates, UNDECIDED } from "./row-fates.js";
import { asChecked } from "./shape-builder.js";

export interface ShapeTools {
  expressions?: ExpressionLibrary;
  masks?: Masks;
}

type Value = string | Uint8Array | null;

/** A computation, with the indexes of the columns that it reads. */
interface Step<Result> extends Computation {
  /** The column's name. A filter has `WHOLE_ROW`. */
  name: string;
  places: number[];
  run(batch: RowBatch, row: number): Result;
}

export class StageRunner {
  readonly columns: Column[];
  /** What the stage gets, and then the change's own columns. */
  readonly #inputs: Column[];
  readonly #readsChange: boolean;
  readonly #filter: Step<boolean> | undefined;
  readonly #steps: (Step<Value> & { at: number })[];
  /** For each result column, the index of the one that it passes on, or -1. */
  readonly #passed: number[];

  constructor(
    private readonly stage: ShapeStage,
    given: readonly Column[],
    private readonly constants: Shape["constants"],
    private readonly tools: ShapeTools,
    /** An earlier stage has made every change an insert. */
    private readonly onlyInserts: boolean,
  ) {
    const { filter, columns } = stage;
    this.columns = columns.map(({ column }) => column);
    this.#readsChange = [filter, ...columns].some((each) => each?.reads.some(isChangeColumn));
    this.#inputs = [...given.map(asChecked), ...(this.#readsChange ? CHANGE_COLUMNS : [])];
    this.#filter = filter && { ...filter, name: WHOLE_ROW, places: this.#placesOf(filter), run: this.#test(filter) };
    this.#steps = columns.flatMap((each, at) => {
      const run = this.#value(each);
      const sources = each.mask?.rule === "null" ? [] : each.sources;
      return run
        ? { ...each, sources, name: each.resultName ?? each.column.name, places: this.#placesOf(each), at, run }
        : [];
    });
    this.#passed = columns.map((each) => ((each.expression ?? each.mask) ? -1 : (this.#placesOf(each)[0] as number)));
  }

  /** Returns a batch with the same rows, which takes over the given one's memory. */
  run(given: RowBatch, fates: RowFates, commitTime: number | undefined): RowBatch {
    const batch = this.#readsChange ? this.#withChangeColumns(given, commitTime) : given;
    if (this.stage.operations) this.#ignoreOthers(batch, fates);
    if (this.#filter) this.#applyFilter(this.#filter, batch, fates);
    const result = withColumns(batch, this.columns, this.#passed);
    for (const step of this.#steps) this.#fill(step, batch, result, fates);
    if (result.cells !== batch.cells) returnCells(batch.cells);
    return result;
  }

  #operationOf({ operations }: RowBatch, row: number): number {
    return operations && !this.onlyInserts ? (operations[row] as number) : OPERATIONS.INSERT;
  }

  #ignoreOthers(batch: RowBatch, fates: RowFates): void {
    const kept = OPERATION_NAMES.map((name) => this.stage.operations?.includes(name));
    for (let row = 0; row < batch.rowCount; row++) if (!kept[this.#operationOf(batch, row)]) fates.settle(row, IGNORED);
  }

  #applyFilter(filter: Step<boolean>, batch: RowBatch, fates: RowFates): void {
    // A condition on the change alone says which changes to take, and not which rows the table has.
    const picksChanges = filter.reads.length > 0 && filter.reads.every(isChangeColumn);
    for (let row = 0; row < batch.rowCount; row++) {
      if (fates.of[row] !== KEPT || (fates.isOnlyKey(row) && !picksChanges)) continue;
      if (batch.operations && filter.places.some((at) => batch.isAbsent(row, at))) fates.settle(row, UNDECIDED);
      else if (this.#attempt(filter, batch, row, fates) !== true) fates.settle(row, picksChanges ? IGNORED : FILTERED);
    }
  }

  #fill(step: Step<Value> & { at: number }, batch: RowBatch, result: RowBatch, fates: RowFates): void {
    for (let row = 0; row < batch.rowCount; row++) {
      const absent = batch.operations ? step.places.filter((at) => batch.isAbsent(row, at)).length : 0;
      if (absent === 0) {
        // A change that has left the filter still needs its key.
        const isNeeded = fates.of[row] === KEPT || batch.operations !== undefined || fates.hasFailed(row);
        result.set(row, step.at, isNeeded ? this.#attempt(step, batch, row, fates) : null);
        continue;
      }
      // The cell stays absent, which means unchanged. That is so only if all that it reads is unchanged.
      const isUnchanged = absent === step.places.length && !step.isVolatile;
      if (!isUnchanged && !fates.isOnlyKey(row)) fates.settle(row, UNDECIDED);
    }
  }

  /** NULL for a value that can't be computed, which `fates` then has on record. */
  #attempt<Result>(step: Step<Result>, batch: RowBatch, row: number, fates: RowFates): Result | null {
    try {
      const invalid = fates.invalidAmong(row, step.sources);
      if (invalid === undefined) return step.run(batch, row);
      fates.fail(row, step.name, invalid);
    } catch (error) {
      const { expressions } = this.tools;
      if (!(error instanceof Unmaskable || (expressions && error instanceof expressions.EvaluationFailure)))
        throw error;
      fates.fail(row, step.name, error.reason);
    }
    return null;
  }

  #withChangeColumns(given: RowBatch, commitTime: number | undefined): RowBatch {
    const count = given.schema.columns.length;
    const batch = withColumns(
      given,
      this.#inputs,
      this.#inputs.map((_, at) => (at < count ? at : -1)),
    );
    const time = commitTime === undefined ? null : new Date(commitTime).toISOString().replace("T", " ").slice(0, -1);
    for (let row = 0; row < batch.rowCount; row++) {
      batch.set(row, count, OPERATION_NAMES[this.#operationOf(batch, row)] as string);
      batch.set(row, count + 1, time);
    }
    return batch;
  }

  #placesOf({ reads }: Computation): number[] {
    return reads.map((name) => this.#inputs.findIndex((column) => column.name === name));
  }

  #compile({ expression = "" }: Computation, type?: "boolean") {
    const { compileExpression } = this.tools.expressions as ExpressionLibrary;
    return compileExpression(expression, {
      columns: this.#inputs,
      constants: this.stage.constants ?? this.constants,
      type,
    });
  }

  #test(filter: Computation): Step<boolean>["run"] {
    const evaluator = this.#compile(filter, "boolean");
    return evaluator.test.bind(evaluator);
  }

  #value(shaped: ShapedColumn): Step<Value>["run"] | undefined {
    const { expression, mask, column } = shaped;
    if (expression !== undefined) {
      const evaluator = this.#compile(shaped);
      return evaluator.value.bind(evaluator);
    }
    if (!mask) return undefined;
    if (mask.rule === "null") return () => null;
    const masker = (this.tools.masks as Masks).compile(mask, column.type);
    const [at = 0] = this.#placesOf(shaped);
    const width = this.#inputs.length;
    return ({ data, cells }, row) => {
      const start = cells[2 * (row * width + at)] as number;
      return start < 0 ? null : masker(data, start, cells[2 * (row * width + at) + 1] as number);
    };
  }
}
