// Builds a table's shape stage by stage, and keeps track of where each column comes from.
import {
  type Column,
  type DraftColumn,
  groupBy,
  spellOption,
  TableferryError,
  type TableId,
  type TableSchema,
} from "@tableferry/sdk";
import { findColumn } from "../../job/patterns.js";
import type { Computation, Shape, ShapedColumn, ShapeStage } from "../../job/shape/format.js";
import { withoutCharset } from "../fit/charset.js";
import { describeType } from "../types/describe-type.js";
import { wideEnough } from "../types/wide-enough.js";
import { CHANGE_COLUMNS, constantsOf, type ExpressionLibrary, isChangeColumn } from "./evaluator.js";

export class ShapeBuilder {
  readonly #stages: ShapeStage[] = [];
  #current: ShapedColumn[];
  /** Set once a stage has renamed the table. */
  #constants: Shape["constants"] | undefined;

  constructor(
    private readonly table: Pick<TableSchema, "id" | "columns">,
    private readonly expressions: ExpressionLibrary | undefined,
  ) {
    this.#current = table.columns.map((column) => ({ column, reads: [], sources: [column.name], origin: column.name }));
  }

  /** The columns so far, as a next stage would pass them on. */
  get columns(): ShapedColumn[] {
    return this.#current.map(({ expression, mask, ...rest }) => ({ ...rest, reads: [rest.column.name] }));
  }

  /** The column so far that a user means by this name. */
  find(name: string): ShapedColumn {
    const found = findColumn({ columns: this.#current.map(({ column }) => column) }, name);
    return this.columns.find(({ column }) => column === found) as ShapedColumn;
  }

  /** Later expressions see this name. */
  renameTable(id: TableId): void {
    this.#constants = constantsOf(id);
  }

  condition(expression: string): Computation {
    return this.#compile(expression, "boolean").computation;
  }

  /** A column with an expression's value. It takes the place of `replaced` in keys and indexes. */
  computed(name: string, expression: string, replaced?: ShapedColumn): ShapedColumn {
    const { computation, evaluator } = this.#compile(expression);
    const copied = this.columns.find(({ column }) => column.name === evaluator.column);
    if (copied && (!replaced || replaced.column === copied.column)) return renamed(copied, name);
    const { type, nullable } = evaluator;
    const old = replaced?.column;
    // No dialect knows the name of a new type, so it is never `native`.
    const column: DraftColumn =
      old && old.type.kind === type.kind && wideEnough(old.type, type)
        ? { ...withOwnValues(old), nullable: nullable || old.nullable }
        : { name, type, nativeType: describeType(type), nullable, comment: old?.comment, native: false };
    return { ...computation, column, origin: replaced?.origin, isChanged: true };
  }

  add(stage: Partial<ShapeStage>): void {
    const columns = withOneForEachOrigin(stage.columns ?? this.columns);
    for (const [name, namesakes] of groupBy(columns, ({ column }) => column.name)) {
      if (namesakes.length === 1) continue;
      const hint = `Give one of them another name, or leave it out with ${spellOption("excludeColumns")}.`;
      throw new TableferryError("NAME_CLASH", `two columns would be called ${name}`, { column: name, hint });
    }
    this.#stages.push({ ...stage, columns, constants: this.#constants });
    this.#current = columns;
  }

  /** Leaves out what the result doesn't need. `transform` looks at every column. */
  finish(transform?: number): Shape {
    const stages: ShapeStage[] = [];
    let needed = new Set(this.#current.map(({ column }) => column.name));
    let resultNames = new Map<string | undefined, string>();
    for (const stage of this.#stages.toReversed()) {
      const later = resultNames;
      const kept = stage.columns.filter(({ column }) => needed.has(column.name));
      const columns = kept.map((each) =>
        each.expression ? { ...each, resultName: later.get(each.column.name) } : each,
      );
      const passed = columns.filter(({ expression }) => !expression);
      resultNames = new Map(passed.map(({ reads, column }) => [reads[0], later.get(column.name) ?? column.name]));
      needed = new Set([stage.filter ?? [], columns].flat().flatMap(({ reads }) => reads));
      stages.unshift({ ...stage, columns });
    }
    const computations = stages.flatMap(({ filter, columns }) => [
      ...(filter ? [filter] : []),
      ...columns.filter(({ expression, mask }) => expression ?? mask ?? transform !== undefined),
    ]);
    const copies = [...groupBy(this.#current, ({ sources }) => `${sources}`).values()].filter((all) => all.length > 1);
    const inspected = new Set([...computations, ...copies.flat()].flatMap(({ sources }) => sources));
    const working = stages.filter((stage) => !onlyPassesOn(stage));
    const inputs = this.table.columns.filter(({ name }) => needed.has(name));
    return {
      // A read needs a column, even if the result uses none.
      inputs: inputs.length > 0 ? inputs : this.table.columns.slice(0, 1),
      inspected: [...inspected],
      // The last stage gives the result its order and its types.
      stages: working.at(-1) === stages.at(-1) ? working : [...working, ...stages.slice(-1)],
      constants: constantsOf(this.table.id),
      transform,
    };
  }

  #compile(expression: string, type?: "boolean") {
    const { compileExpression } = this.expressions as ExpressionLibrary;
    const columns = [...this.#current.map(({ column }) => asChecked(column)), ...CHANGE_COLUMNS];
    const constants = this.#constants ?? constantsOf(this.table.id);
    const evaluator = compileExpression(expression, { columns, constants, type });
    const { reads } = evaluator;
    const used = this.#current.filter(({ column }) => reads.includes(column.name));
    const sources = [...new Set(used.flatMap((each) => each.sources))];
    const isVolatile = evaluator.volatile || reads.some(isChangeColumn) || used.some((each) => each.isVolatile);
    return { evaluator, computation: { expression, reads, sources, isVolatile: isVolatile || undefined } };
  }
}

/** The column as expressions see it, once its values have been checked. */
export const asChecked = (column: Column): Column => ({ ...column, type: withoutCharset(column.type) });

export function renamed(shaped: ShapedColumn, name: string): ShapedColumn {
  return { ...shaped, column: { ...shaped.column, name } };
}

/** The column without what tells of the source's values, or says how the source makes them. */
export function withOwnValues({ identity, generated, widened, untyped, ...column }: Column): Column {
  return { ...column, type: withoutCharset(column.type), identity: identity && {} };
}

export function onlyPassesOn({ filter, operations, appendOnly, columns }: ShapeStage): boolean {
  const isSame = ({ column, reads, expression, mask }: ShapedColumn) =>
    !expression && !mask && reads[0] === column.name;
  return !filter && !operations && !appendOnly && columns.every(isSame);
}

/** A column's second copy is in none of its keys, and has no counter. */
function withOneForEachOrigin(columns: ShapedColumn[]): ShapedColumn[] {
  const byOrigin = groupBy(columns, ({ origin }) => origin);
  return columns.map((each) => {
    const copies = byOrigin.get(each.origin) ?? [];
    const first = copies.find(({ column, reads }) => column.name === reads[0]) ?? copies[0];
    if (each.origin === undefined || each === first) return each;
    return { ...each, origin: undefined, column: { ...each.column, identity: undefined, default: undefined } };
  });
}
