// Applies a shape to batches. Every path that moves rows runs its filters, computed columns and masks through this.
import { type Column, type RowBatch, spellOption, TableferryError } from "@tableferry/sdk";
import { invalidJob } from "../../job/errors.js";
import type { SourceConfig } from "../../job/job.js";
import type { MappedShape, ValueNotes } from "../../job/plan-format.js";
import type { Shape } from "../../job/shape/format.js";
import { MASK_KEY_VARIABLE } from "../../job/shape/mask-key.js";
import { type RowTransform, transformsOf } from "../../job/shape/options.js";
import { charsetOf, withoutCharset } from "../fit/charset.js";
import { compileFit } from "../fit/compile-fit.js";
import { Misfit, type ValueFit } from "../fit/value-fit.js";
import { Masks } from "../masks/compile-mask.js";
import { maskKeyIdOf } from "../masks/keyed-hash.js";
import { inTheRow } from "../rows/describe-value.js";
import { withColumns } from "../rows/slice-batch.js";
import { noteBadValue } from "../rows/value-notes.js";
import { type ExpressionLibrary, loadExpressions } from "./evaluator.js";
import { type Failure, REJECTED, RowFates } from "./row-fates.js";
import { StageRunner } from "./stage-runner.js";
import { transformRows } from "./transform-rows.js";

/** A shape for one table, with what to do about a value that can't be computed. */
export interface ShapeWork {
  /** The source table's label. */
  source: string;
  shape: Shape & Pick<MappedShape, "onBadValue">;
  /** The result's columns that identify a row in messages. */
  rowKey: readonly string[];
}

/** What a plan can't hold: the mask key and the job's functions. */
export type ShapeSecrets = Pick<SourceConfig, "maskKey" | "transform" | "tables">;

export interface ChangeFacts {
  /** In epoch milliseconds. */
  commitTime?: number;
  /** The result's columns by which changes find their rows. Only these are then wanted of an old row. */
  key?: readonly string[];
  isOld?(row: number): boolean;
}

export interface ShapedRows {
  /** It has every row, also those that aren't kept. */
  batch: RowBatch;
  fates: Uint8Array;
  rejections: Failure[];
}

/** The masks of the last key, which remember what they have computed. */
let lastMasks: { id: string; masks: Masks } | undefined;

function masksFor({ maskKeyId }: Shape, { maskKey }: ShapeSecrets): Masks | undefined {
  if (maskKeyId === undefined) return undefined;
  if (maskKey === undefined || maskKeyIdOf(maskKey) !== maskKeyId)
    throw invalidJob(
      "this process doesn't have the job's mask key",
      `Give every worker the same ${MASK_KEY_VARIABLE}.`,
    );
  if (lastMasks?.id !== maskKeyId) lastMasks = { id: maskKeyId, masks: new Masks(maskKey) };
  return lastMasks.masks;
}

export class RowShaper {
  /** The result's columns. */
  readonly columns: Column[];
  readonly #stages: StageRunner[] = [];
  readonly #transform: RowTransform | undefined;
  /** For the inputs whose values may not be of their type. */
  readonly #checks: { at: number; column: Column; fit: ValueFit }[];

  static async open(work: ShapeWork, secrets: ShapeSecrets, notes: ValueNotes): Promise<RowShaper> {
    const computes = work.shape.stages.some(({ filter, columns }) => filter ?? columns.some((each) => each.expression));
    return new RowShaper(work, secrets, notes, computes ? await loadExpressions() : undefined);
  }

  constructor(
    private readonly work: ShapeWork,
    secrets: ShapeSecrets,
    private readonly notes: ValueNotes,
    expressions: ExpressionLibrary | undefined,
  ) {
    const { inputs, inspected, stages, constants, transform } = work.shape;
    const tools = { expressions, masks: masksFor(work.shape, secrets) };
    let onlyInserts = false;
    for (const stage of stages) {
      this.#stages.push(new StageRunner(stage, this.#stages.at(-1)?.columns ?? inputs, constants, tools, onlyInserts));
      onlyInserts ||= stage.appendOnly === true;
    }
    this.columns = this.#stages.at(-1)?.columns ?? [];
    this.#transform = transform === undefined ? undefined : transformsOf(secrets)[transform];
    this.#checks = inputs.flatMap((column, at) => {
      const { name, type, unchecked } = column;
      const mayBeInvalid = unchecked || charsetOf(type) || (type.kind === "text" && type.malformed);
      const plain = type.kind === "text" ? { kind: type.kind } : withoutCharset(type);
      const fit = mayBeInvalid && inspected.includes(name) && compileFit(type, plain, !unchecked);
      return fit ? { at, column, fit } : [];
    });
  }

  /** It takes over the batch. Inputs are found by name, and one that the batch lacks counts as absent. */
  apply(given: RowBatch, { commitTime, key, isOld }: ChangeFacts = {}): ShapedRows {
    const { inputs } = this.work.shape;
    const names = given.schema.columns.map(({ name }) => name);
    const fates = new RowFates(given.rowCount, key && isOld);
    let batch = withColumns(
      given,
      inputs,
      inputs.map(({ name }) => names.indexOf(name)),
    );
    this.#checkInputs(batch, fates);
    for (const stage of this.#stages) batch = stage.run(batch, fates, commitTime);
    const rejected = fates.failures.filter((failure) => this.#rejects(failure, batch, fates));
    const rejections = rejected.map((each) => ({ ...each, reason: `its rule ${each.reason}` }));
    if (this.#transform) transformRows(batch, fates, this.#transform, key ?? []);
    return { batch, fates: fates.of, rejections };
  }

  /** Brings the values that rules look at to their canonical forms. */
  #checkInputs(batch: RowBatch, fates: RowFates): void {
    for (const { at, column, fit } of this.#checks) {
      for (let row = 0; row < batch.rowCount; row++) {
        const cell = batch.cell(row, at);
        const fitted = cell && !fit.passes?.(cell, 0, cell.length) ? fit.convert(cell) : cell;
        if (fitted instanceof Misfit)
          fates.markInvalid(
            row,
            column.name,
            `reads a value of ${column.name} that isn't a valid ${column.nativeType}`,
          );
        else if (fitted !== cell) batch.set(row, at, fitted);
      }
    }
  }

  /** Applies the bad-value policy. The value is NULL already, and a filter has left its row out. */
  #rejects({ row, column, reason }: Failure, batch: RowBatch, fates: RowFates): boolean {
    const { source: table, shape, rowKey } = this.work;
    const policy = Object.hasOwn(shape.onBadValue, column) ? shape.onBadValue[column] : "fail";
    if (fates.of[row] === REJECTED) return false;
    if (policy === "skip") {
      fates.of[row] = REJECTED;
      return true;
    }
    const subject = column ? `the rule for ${column}` : "the filter";
    const describe = () => `${inTheRow(batch, row, this.columns, rowKey)}${subject} ${reason}`;
    if (policy !== "fail") {
      noteBadValue(this.notes, column || "(filter)", describe);
      return false;
    }
    const ways = `${spellOption("onBadValue", "skip")} sets such rows aside, and null ${column ? "gives NULL" : "drops them"}`;
    const hint = `Correct the value, or guard the expression with CASE. With a target, ${ways}.`;
    throw new TableferryError("BAD_VALUE", `${table}: ${describe()}`, { table, column: column || undefined, hint });
  }
}
