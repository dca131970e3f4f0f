// The pipeline stage that converts values to the destination's types, and applies the bad-value policy.

import { type Column, NULL_CELL, type RowBatch, spellOption, TableferryError } from "@tableferry/sdk";
import type { BadValuePolicy } from "../job/job.js";
import { type ColumnMapping, mappedColumns, type ValueNotes } from "../job/plan-format.js";
import { columnFit } from "./fit/compile-fit.js";
import { type BatchFacts, Misfit, type ValueFit } from "./fit/value-fit.js";
import type { RowStage, RowVerdicts } from "./row-stage.js";
import { inTheRow, showValue } from "./rows/describe-value.js";
import { noteBadValue } from "./rows/value-notes.js";

interface ColumnCheck {
  at: number;
  source: Column;
  target: Column;
  fit: ValueFit | undefined;
  /** The source may have a NULL that the target doesn't take. */
  checksNull: boolean;
  policy: BadValuePolicy;
}

/** Returns undefined if the types prove that every value fits unchanged. */
export function fitStage(mapping: ColumnMapping, notes: ValueNotes): RowStage | undefined {
  const all = mappedColumns(mapping).map((source, at): ColumnCheck => {
    const target = mapping.write.columns[at] as Column;
    const fit = columnFit(source, target) ?? undefined;
    const checksNull = !target.nullable && (source.nullable || source.unchecked === true);
    return { at, source, target, fit, checksNull, policy: mapping.onBadValue[at] ?? "fail" };
  });
  const checks = all.filter(({ fit, checksNull }) => fit || checksNull);
  return checks.length > 0 ? new FitStage(checks, mapping, notes) : undefined;
}

function hasNull({ cells, rowCount, schema }: RowBatch, column: number): boolean {
  const stride = 2 * schema.columns.length;
  for (let row = 0, at = 2 * column; row < rowCount; row++, at += stride) if (cells[at] === NULL_CELL) return true;
  return false;
}

class FitStage implements RowStage {
  constructor(
    private readonly checks: readonly ColumnCheck[],
    private readonly mapping: ColumnMapping,
    private readonly notes: ValueNotes,
  ) {}

  apply(batch: RowBatch, verdicts: RowVerdicts): void {
    const facts: BatchFacts = {};
    for (const check of this.checks) {
      if (check.source.type.kind === "spatial" && check.target.type.kind === "bytes") this.#noteSrids(batch, check);
      const valuesPass = !check.fit || check.fit.allPass?.(batch, check.at, facts);
      if (!valuesPass || (check.checksNull && hasNull(batch, check.at))) this.#fitColumn(batch, check, verdicts);
    }
  }

  #fitColumn(batch: RowBatch, check: ColumnCheck, verdicts: RowVerdicts): void {
    const { cells, rowCount } = batch;
    const { fit, target } = check;
    const passes = fit?.passes;
    const stride = 2 * batch.schema.columns.length;
    for (let row = 0, at = 2 * check.at; row < rowCount; row++, at += stride) {
      const start = cells[at] as number;
      if (start === NULL_CELL && !target.nullable)
        this.#badValue(batch, row, check, new Misfit("is NULL, and the column is NOT NULL"), verdicts);
      if (start < 0 || fit === undefined || passes?.(batch.data, start, cells[at + 1] as number)) continue;
      const cell = batch.data.subarray(start, cells[at + 1]);
      const fitted = fit.convert(cell);
      if (fitted instanceof Misfit) this.#badValue(batch, row, check, fitted, verdicts);
      // Setting even an equal value would clear the batch's `tabText`, which saves the writer from encoding.
      else if (fitted !== cell && (typeof fitted !== "string" || fitted !== cell.toString()))
        batch.set(row, check.at, fitted);
    }
  }

  #badValue(batch: RowBatch, row: number, check: ColumnCheck, misfit: Misfit, verdicts: RowVerdicts): void {
    const { at, source, target, policy } = check;
    const fault = () => `the value ${showValue(batch.cell(row, at), source)} ${misfit.reason}`;
    if (policy === "skip") {
      verdicts.reject(row, at, fault());
      return;
    }
    const describe = () => inTheRow(batch, row, mappedColumns(this.mapping), this.mapping.rowKey) + fault();
    noteBadValue(this.notes, source.name, describe);

    const replacement = policy === "nearest" ? (misfit.nearest ?? null) : null;
    if (policy !== "fail" && (replacement !== null || target.nullable)) batch.set(row, at, replacement);
    else verdicts.refuse(row, at, () => this.#error(check, misfit, describe(), batch.cell(row, at) === null));
  }

  #error({ source, target, policy }: ColumnCheck, misfit: Misfit, description: string, isNull: boolean) {
    const { source: table, read } = this.mapping;
    const path = `${read.table.name}.${source.name}`;
    const replace = spellOption("onBadValue", { [path]: misfit.nearest === undefined ? "null" : "nearest" });
    const orNull = misfit.nearest === undefined ? "" : " (or null)";
    const retype = spellOption("types", { [path]: misfit.heldBy ?? "TYPE" });
    const allowNull = this.mapping.write.key?.includes(target.name) ? "" : ", or allow NULL there";
    const skip = `${spellOption("onBadValue", "skip")} sets such rows aside.`;
    const hint =
      policy === "fail" && !isNull
        ? `Correct the value, or pass ${replace}${orNull}, or give the column another type with ${retype}. ${skip}`
        : `The target's column takes no NULL. Correct the value${allowNull}. ${skip}`;
    const message = `${table}: column ${source.name} doesn't fit ${target.nativeType}: ${description}`;
    return new TableferryError("BAD_VALUE", message, { table, column: source.name, hint });
  }

  #noteSrids(batch: RowBatch, { at, source }: ColumnCheck): void {
    const srids = new Set(this.notes.srids[source.name]);
    for (let row = 0; row < batch.rowCount; row++) {
      const srid = batch.cell(row, at)?.readUInt32LE(0);
      if (srid !== undefined) srids.add(srid);
    }
    this.notes.srids[source.name] = [...srids];
  }
}
