import type { Column, Ddl, LogicalType } from "@tableferry/sdk";
import type { BadValuePolicy } from "../job/job.js";

/** Target types that accept a value's text unchanged. */
const AS_WRITTEN: LogicalType["kind"][] = ["text", "enum", "bits", "other"];

/** Gives an untyped column its target's type, so that the source, which alone knows its value formats, parses it. */
export function adoptType(
  column: Column,
  type: LogicalType | undefined,
  policy: BadValuePolicy,
  ddl: Pick<Ddl, "design">,
): Column {
  // A bad value is known by not fitting its type, which no target that takes any text would notice.
  if (column.parsed && policy !== "fail" && !AS_WRITTEN.includes((type ?? designedType(ddl, column)).kind))
    return { ...column, lenient: true };
  if (!column.untyped || !type) return column;
  // Read a JSON column as text, so that its strings lose their quotes, unless the target stores JSON as text.
  if (column.type.kind === "json" && AS_WRITTEN.includes(type.kind) && designedType(ddl, column).kind === "json")
    return { ...column, type: { kind: "text" } };
  if (AS_WRITTEN.includes(type.kind)) return column;
  return { ...column, type, unchecked: true, lenient: policy !== "fail" || undefined };
}

/** A type that was inferred from a sample yields to a target that the user has made text, to take later values too. */
export function adoptText(column: Column, type: LogicalType | undefined, ddl: Pick<Ddl, "design">): Column {
  if (!column.untyped || type?.kind !== "text" || designedType(ddl, column).kind === "text") return column;
  return column.type.kind === "json" ? column : { ...column, type: { kind: "text" } };
}

function designedType(ddl: Pick<Ddl, "design">, column: Column): LogicalType {
  const { table } = ddl.design({ id: { name: "t" }, columns: [{ ...column, name: "c", native: false }], indexes: [] });
  return table.columns[0]?.type ?? column.type;
}
