import { type Column, decimalDigits, NULL_CELL, type Source, type TargetLimits } from "@tableferry/sdk";
import { MINUS, NINE, POINT, ZERO } from "../../mapping/fit/numbers.js";
import type { SourceTable } from "./source-table.js";
import { setColumns, untouchedColumns } from "./source-tables.js";

/** The precision to give where possible, which leaves room for later rows. */
const ROOMY_PRECISION = 38;

/** For decimals wider than the target allows, scans the values and picks a precision and scale that hold them. */
export async function sizeDecimals(source: Source, table: SourceTable, limit: TargetLimits["decimal"]): Promise<void> {
  const tooWide = [...untouchedColumns(table).keys()].filter(({ type }) => {
    if (!limit || type.kind !== "decimal") return false;
    const digits = decimalDigits(type);
    return !digits || digits.fraction > limit.scale || digits.whole + digits.fraction > limit.precision;
  });
  if (!limit || tooWide.length === 0) return;

  const seen = tooWide.map(() => ({ whole: 0, shown: 0, needed: 0 }));
  for await (const { data, cells, rowCount } of source.read({ ...table.request, columns: tooWide }, { kind: "all" })) {
    for (let cell = 0; cell < rowCount * seen.length; cell++) {
      const start = cells[2 * cell] as number;
      const end = cells[2 * cell + 1] as number;
      // NaN and the infinities end in a letter.
      if (start === NULL_CELL || (data[end - 1] as number) > NINE) continue;
      const most = seen[cell % seen.length] as (typeof seen)[number];
      let point = start;
      let last = end;
      while (point < end && data[point] !== POINT) point++;
      while (last > point + 1 && data[last - 1] === ZERO) last--;
      most.whole = Math.max(most.whole, point - start - (data[start] === MINUS ? 1 : 0));
      most.shown = Math.max(most.shown, end - point - 1);
      most.needed = Math.max(most.needed, last - point - 1);
    }
  }

  const resize = (column: Column): Column => {
    const most = seen[tooWide.indexOf(column)];
    if (!most) return column;
    if (most.whole === 0) {
      // With no values to measure, use the target's widest decimal, with room on both sides of the point.
      const scale = Math.min(limit.scale, limit.precision >> 1);
      return { ...column, type: { kind: "decimal", precision: limit.precision, scale }, unchecked: true };
    }
    const scale = [most.shown, most.needed].find(
      (digits) => digits <= limit.scale && most.whole + digits <= limit.precision,
    );
    const precision =
      scale === undefined ? undefined : Math.min(limit.precision, Math.max(most.whole + scale, ROOMY_PRECISION));
    // Rows may change before they are copied.
    return { ...column, type: { kind: "decimal", precision, scale }, unchecked: true };
  };
  setColumns(table, table.request.columns.map(resize));
}
