// The shapes of one followed table, whose columns come and go.
import { type BatchSchema, type Column, spellOption, type TableId, type TableSchema } from "@tableferry/sdk";
import { notSupported } from "../../job/errors.js";
import type { BadValuePolicy, TableOptions } from "../../job/job.js";
import { isOrdinary } from "../../job/problems.js";
import { isAppendOnly, outputsOf, policiesOf, type Shape, shapedName } from "../../job/shape/format.js";
import { hides, type MaskRules } from "../masks/mask-rules.js";
import { noNotes } from "../rows/value-notes.js";
import { type ExpressionLibrary, isChangeColumn } from "./evaluator.js";
import { RowShaper, type ShapeSecrets } from "./row-shaper.js";

/** A table's columns at one position in the log, and those by which the log identifies a row. */
export type LoggedColumns = Pick<BatchSchema, "columns" | "key">;

/** What it needs of the job's options for the table's columns. */
export interface ColumnOptions {
  label: string;
  id: TableId;
  isExcluded(name: string, among: readonly Column[]): boolean;
  policy(column: { name: string }): BadValuePolicy;
}

/** What it needs of a job's rules. */
interface ShapeRules {
  shapeOf(
    table: { label: string; entry: TableOptions; schema: TableSchema },
    kept: readonly Column[],
  ): Shape | undefined;
  masks: MaskRules;
  config: ShapeSecrets;
  expressions: ExpressionLibrary | undefined;
}

export class TableShapes {
  readonly notes = noNotes();
  readonly #shapes = new WeakMap<readonly Column[], Shape | undefined>();
  readonly #shapers = new WeakMap<Shape, RowShaper>();

  constructor(
    private readonly rules: ShapeRules,
    private readonly table: ColumnOptions,
    private readonly entry: TableOptions,
  ) {}

  /** Undefined if no rule changes the table while it has these columns. It throws if a rule doesn't go with them. */
  of({ columns, key }: LoggedColumns): Shape | undefined {
    if (!this.#shapes.has(columns)) {
      const { label, id, isExcluded } = this.table;
      const schema = { id, columns: [...columns], primaryKey: key && [...key] };
      const kept = columns.filter(({ name }) => !isExcluded(name, columns));
      this.#shapes.set(columns, this.rules.shapeOf({ label, entry: this.entry, schema }, kept));
    }
    return this.#shapes.get(columns);
  }

  shaperFor(shape: Shape, key: readonly string[] = []): RowShaper {
    let shaper = this.#shapers.get(shape);
    if (!shaper) {
      const rowKey = key.flatMap((name) => shapedName(shape, name) ?? []);
      const work = { source: this.table.label, shape: { ...shape, onBadValue: policiesOf(shape, this.table) }, rowKey };
      shaper = new RowShaper(work, this.rules.config, this.notes, this.rules.expressions);
      this.#shapers.set(shape, shaper);
    }
    return shaper;
  }

  /** The rule that the job gives a column of this name, or undefined if it gives none. */
  maskOf(column: string) {
    return this.rules.masks.of(this.table.id, column);
  }

  /** For each column that is masked only as a reference to another: that one's pattern. */
  inheritedMasks({ columns }: LoggedColumns): Record<string, string> | undefined {
    const inherited = columns.filter(
      ({ name }) => this.isMasked(name) && !hides(this.rules.masks.own(this.table.id, name)),
    );
    const entries = inherited.map(({ name }) => [name, this.maskOf(name)?.pattern]);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  isMasked(column: string): boolean {
    return this.rules.masks.isMasked(this.table.id, column);
  }

  mayTakeMasked(column: string): boolean {
    return this.rules.masks.mayTakeMasked(this.table.id, column);
  }

  isNewToMasks(column: string): boolean {
    return this.rules.masks.isNew(this.table.id, column);
  }

  /** Whether the job's rules go with these columns. They may not, if they have changed since the table had those. */
  fits(logged: LoggedColumns): boolean {
    try {
      this.of(logged);
      return true;
    } catch (error) {
      if (!isOrdinary(error)) throw error;
      return false;
    }
  }

  /** The result's columns by which a change finds its row in a target. It throws if the log's old rows don't give them. */
  keyIn(shape: Shape, key: LoggedColumns["key"]): string[] | undefined {
    if (isAppendOnly(shape)) return undefined;
    const outputs = outputsOf(shape);
    const unstable = key ? undefined : outputs.find(({ isVolatile }) => isVolatile);
    if (unstable) {
      const cause = `it has no key, and ${unstable.column.name} gets another value each time`;
      throw notSupported(
        `${cause}, so a change couldn't find its row`,
        "Give the table a key, or leave out that rule.",
      );
    }
    const isMixed = (reads: string[] = []) => reads.some(isChangeColumn) && !reads.every(isChangeColumn);
    if (key && shape.stages.some(({ filter }) => isMixed(filter?.reads))) {
      const hint = "Filter on the change alone, or on the row alone.";
      throw notSupported("a filter reads both the change and the row, and the log's deletes have only a key", hint);
    }
    return key?.map((name) => {
      const output = outputs.find(({ origin }) => origin === name);
      if (output && !output.isVolatile && output.sources.every((source) => key.includes(source)))
        return output.column.name;
      const fate = output ? "is computed from more than the key" : "is left out";
      const hint = `Keep that column as it is, and add another with ${spellOption("set")} if you need one.`;
      throw notSupported(`the log names its rows by ${name}, which ${fate}`, hint);
    });
  }
}
