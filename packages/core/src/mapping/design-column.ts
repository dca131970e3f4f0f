import type { Column, Ddl, DraftColumn, TableSchema } from "@tableferry/sdk";
import { withoutCharset } from "./fit/charset.js";
import { compileFit } from "./fit/compile-fit.js";
import { Misfit } from "./fit/value-fit.js";

/** Whether a source column's `nativeType` is in the target's terms. That of a computed column is in nobody's. */
export const isNative = (column: DraftColumn, sameDialect: boolean) => sameDialect && column.native !== false;

/** Drops an expression default. Any other default loses its source SQL, unless the column keeps its native type. */
export function withPortableDefault(column: DraftColumn): DraftColumn {
  if (column.default?.kind === "expression") return { ...column, default: undefined };
  if (!column.default || (column.native && !column.chosen)) return column;
  return { ...column, default: { ...column.default, sql: undefined } };
}

/**
 * Converts a column's default from the source's type to its own. Undefined if it doesn't fit, or with `orNearest`, if no
 * value is near it either.
 */
export function fitDefault({ default: given, type }: Column, source: Column, orNearest = false): Column["default"] {
  if (given?.kind !== "literal") {
    const isTemporal = ["date", "time", "timestamp", "instant", "interval"].includes(type.kind);
    return given?.sql !== undefined || isTemporal ? given : undefined;
  }
  if (given.sql !== undefined && (source.unchecked || JSON.stringify(source.type) === JSON.stringify(type)))
    return given;
  const cell = Buffer.from(given.value, source.type.kind === "bytes" ? "hex" : "utf8");
  const fit = compileFit(source.type, type, false);
  const converted = fit === null ? cell : fit?.convert(cell);
  const fitted = orNearest && converted instanceof Misfit ? converted.nearest : converted;
  if (fitted === undefined || fitted instanceof Misfit) return undefined;
  return { kind: "literal", value: Buffer.from(fitted).toString(type.kind === "bytes" ? "hex" : "utf8") };
}

/** Designs a column as the target would create it in this table, whose other columns count toward size limits. */
export function designColumn(
  ddl: Pick<Ddl, "design">,
  table: TableSchema,
  column: DraftColumn,
  replaced?: Column,
): Column {
  const others = table.columns
    .filter((each) => each !== replaced)
    .map((each) => ({ ...each, native: true, chosen: true }));
  return ddl.design({ ...table, columns: [{ ...column, type: withoutCharset(column.type) }, ...others] }).table
    .columns[0] as Column;
}

/** Copies the source's identity counters onto the table's identity columns, for `advanceIdentities`. */
export function withCounters(table: TableSchema, sourceOf: (column: Column) => Column | undefined): TableSchema {
  const columns = table.columns.map((column) => {
    const source = column.identity && sourceOf(column);
    return { ...column, identity: source && { next: source.identity?.next } };
  });
  return { ...table, columns };
}
