// Adds one of a job's `stages` to a table's shape.
import { closestByCase } from "../../job/patterns.js";
import type { ShapedColumn } from "../../job/shape/format.js";
import type { Stage } from "../../job/shape/options.js";
import { columnRenamer } from "./column-renamer.js";
import { renamed, type ShapeBuilder } from "./shape-builder.js";

/** Returns the names that the columns have before the stage's `names` changes them. */
export function addStage(builder: ShapeBuilder, stage: Stage): string[] {
  const { operations, filter, select, set, drop, rename, names, appendOnly } = stage;
  if (operations || filter) builder.add({ operations, filter: filter ? builder.condition(filter) : undefined });
  if (select) builder.add({ columns: select.flatMap((item) => selected(builder, item)) });
  if (set)
    builder.add({
      columns: set.reduce((all, { name, expression }) => withSet(builder, all, name, expression), builder.columns),
    });
  if (drop) {
    const dropped = drop.map((name) => builder.find(name).column);
    builder.add({ columns: builder.columns.filter(({ column }) => !dropped.includes(column)) });
  }
  if (rename) {
    const newNames = new Map(Object.entries(rename).map(([from, to]) => [builder.find(from).column, to]));
    builder.add({
      columns: builder.columns.map((each) => renamed(each, newNames.get(each.column) ?? each.column.name)),
    });
  }
  const oldNames = builder.columns.map(({ column }) => column.name);
  if (names) {
    const newName = columnRenamer(oldNames, names);
    builder.add({ columns: builder.columns.map((each) => renamed(each, newName(each.column.name))) });
  }
  if (appendOnly) builder.add({ appendOnly, columns: builder.columns.map(withoutCounter) });
  return oldNames;
}

function selected(builder: ShapeBuilder, item: NonNullable<Stage["select"]>[number]): ShapedColumn | ShapedColumn[] {
  if (typeof item === "string") return item === "*" ? builder.columns : builder.find(item);
  const computed = builder.computed(item.name, item.expression);
  if (computed.expression === undefined) return computed;
  // A value that takes a column's name takes its place in the keys.
  return { ...computed, origin: builder.columns.find(({ column }) => column.name === item.name)?.origin };
}

/** The columns, with the one of this name replaced, or else with a new one at the end. */
export function withSet(builder: ShapeBuilder, columns: ShapedColumn[], name: string, expression: string) {
  const [old] = closestByCase(columns, ({ column }) => column.name, name);
  const computed = builder.computed(old?.column.name ?? name, expression, old);
  return old ? columns.with(columns.indexOf(old), computed) : [...columns, computed];
}

function withoutCounter(shaped: ShapedColumn): ShapedColumn {
  return { ...shaped, column: { ...shaped.column, identity: undefined } };
}
