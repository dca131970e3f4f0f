// Rows and maps travel as JSON, so only the source's schema tells the order and the types of what is inside them.
import type { Stage } from "@tableferry/core";
import { columnRenamer } from "@tableferry/core/internal";
import { groupBy } from "@tableferry/sdk";
import type { NestedTypes } from "../blocks.js";
import { type FieldType, isNested, logicalType, typeText } from "../schema/field-type.js";
import { literal, quoted } from "./expressions.js";

/** A name that has several types among a source's tables gets none. */
export function nestedTypesOf(columns: readonly { name: string; type: FieldType }[]): NestedTypes {
  const byName = [...groupBy(columns, ({ name }) => name).values()];
  const agreed = byName.filter((all) => new Set(all.map(({ type }) => typeText(type))).size === 1).flat();
  return new Map(agreed.filter(({ type }) => isNested(type)).map(({ name, type }) => [name, type]));
}

/** The columns with such a type that a stage gives. It follows them through copies and new names. */
export function nestedAfter(nested: NestedTypes, { select = ["*"], set = [], names = {} }: Stage) {
  const columns = [...nested].map(([name, type]) => ({ name, type }));
  const copied = (name: string, expression: string) =>
    columns.filter((each) => [each.name, quoted(each.name)].includes(expression)).map(({ type }) => ({ name, type }));
  const selected = select.flatMap((item) => {
    if (typeof item !== "string") return copied(item.name, item.expression);
    return item === "*" ? columns : copied(item, item);
  });
  const kept = selected.filter(({ name }) => !set.some((each) => each.name === name));
  const added = set.flatMap(({ name, expression }) => copied(name, expression));
  const all = [...kept, ...added];
  const oldNames = all.map(({ name }) => name);
  const newName = columnRenamer(oldNames, names);
  return all.map(({ name, type }) => ({ name: newName(name), type }));
}

export const pathStep = (name: string) => `['${name.replace(/['\\]/g, "\\$&")}']`;

/** The expression for what is at a path in a column, as a value of this type. */
export function valueAt(column: string, path: string, type: FieldType): string {
  const logical = logicalType(type);
  const args = `${quoted(column)}, ${literal(path)}`;
  // `json_text` gives NULL for `null`, and so a row or a list that is `null` is NULL too.
  const text = `json_text(${args})`;
  if (type.name === "json") return `json_query(${args})`;
  if (type.name === "bytes") return `decode(${text}, 'base64')`;
  if (logical.kind === "text") return text;
  return `CAST(${text} AS ${logical.kind === "json" ? "json" : castName(type)})`;
}

function castName(type: FieldType): string {
  if (type.name === "array") return `${castName(type.element)}[]`;
  return typeText(type).replace("timestamp_tz", "instant");
}
