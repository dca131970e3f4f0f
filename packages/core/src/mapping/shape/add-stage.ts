// Adds one of a job's `stages` to a table's shape.
import { closestByCase } from "../../job/patterns.js";
import type { ShapedColumn } from "../../job/shape/format.js";
import type { Stage } from "../../job/shape/options.js";
import { changeName } from "../../job/shape/stage-tables.js";
import { renamed, type ShapeBuilder } from "./shape-builder.js";

export function addStage(builder: ShapeBuilder, stage: Stage): void {
  const { operations, filter, select, set, drop, rename, names, appendOnly } = stage;
  if (operations || filter) builder.add({ operations, filter: filter ? builder.condition(filter) : undefined });
  if (select) builder.add({ columns: select.flatMap((item) => selected(builder, item)) });
  if (set)
    builder.add({
      columns: Object.entries(set).reduce((all, each) => withSet(builder, all, ...each), builder.columns),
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
  if (names)
    builder.add({ columns: builder.columns.map((each) => renamed(each, changeName(each.column.name, names))) });
  if (appendOnly) builder.add({ appendOnly, columns: builder.columns.map(withoutCounter) });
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
