import type { BatchSchema, RowBatch, SchemaChange } from "@tableferry/sdk";
import { OPERATIONS, spellOption, TableferryError } from "@tableferry/sdk";
import { isAppendOnly, type Shape, shapedName } from "../job/shape/format.js";
import type { TableRules } from "../mapping/column-rules.js";
import { RowPipeline } from "../mapping/row-pipeline.js";
import { completeUpdate, copyChanges, keepRows, rowRange } from "../mapping/rows/slice-batch.js";
import type { RowShaper } from "../mapping/shape/row-shaper.js";
import { NO_OPERATION, rewriteOperations } from "../mapping/shape/shape-changes.js";
import type { TableShapes } from "../mapping/shape/table-shapes.js";
import { recordMapping } from "./map-to-records.js";

/** How the batches of one schema become records. `places` has the index of each column that is needed. */
interface Route {
  schema: BatchSchema;
  places: number[];
  shaping?: { shape: Shape; shaper: RowShaper };
  pipeline: RowPipeline;
}

/** Turns a table's logged changes into whole rows of the selected columns, as columns come, go and are renamed. */
export class TableChanges {
  readonly label: string;
  /** For each renamed column, whether it is excluded. A rename must not bring a hidden column into view. */
  readonly #renamed = new Map<string, boolean>();
  readonly #rules: TableRules;
  readonly #shapes: TableShapes | undefined;
  #route: Route | undefined;

  constructor(
    rules: TableRules,
    private readonly key: readonly string[],
    public timeColumn: string | undefined,
    shapesOf?: (rules: TableRules) => TableShapes,
  ) {
    this.label = rules.label;
    this.#rules = { ...rules, isExcluded: (name) => this.#renamed.get(name) ?? rules.isExcluded(name) };
    this.#shapes = shapesOf?.(this.#rules);
  }

  alter(changes: readonly SchemaChange[]): void {
    const rules = this.#rules;
    for (const change of changes) {
      if (change.kind !== "rename") continue;
      const { from, to } = change;
      if (this.#shapes?.isMasked(from) && !this.#shapes.mayTakeMasked(to)) {
        const hint = `Give ${to} a rule too, with ${spellOption("mask")}.`;
        throw new TableferryError("SCHEMA_CHANGED", `the masked column ${from} was renamed to ${to}`, { hint }).about(
          this.label,
        );
      }
      this.#renamed.set(to, rules.isExcluded(from) || rules.matchesExclusion(to));
      this.#renamed.delete(from);
      if (this.timeColumn === from) this.timeColumn = to;
    }
  }

  /** The result has fewer rows if the job's rules leave some out. */
  rows(batch: RowBatch, first: number, count: number, commitTime: number): RowBatch {
    if (this.#route?.schema !== batch.schema) this.#route = this.#routeFor(batch.schema);
    const { places, shaping, pipeline } = this.#route;
    const rows = rowRange(first, count);
    for (const row of rows) {
      if (batch.operations?.[row] === OPERATIONS.UPDATE_AFTER) {
        if (batch.operations[row - 1] !== OPERATIONS.UPDATE_BEFORE) throw this.#notWhole();
        completeUpdate(batch, row - 1);
      }
      if (places.some((place) => batch.isAbsent(row, place))) throw this.#notWhole();
    }
    if (!shaping) return pipeline.applyToRows(batch, rows);
    const { batch: shaped, fates } = shaping.shaper.apply(copyChanges(batch, first, count), { commitTime });
    const operations = shaped.operations as Uint8Array;
    rewriteOperations(operations, fates, { appendsOnly: isAppendOnly(shaping.shape) });
    return pipeline.apply(keepRows(shaped, (row) => operations[row] !== NO_OPERATION));
  }

  #routeFor(schema: BatchSchema): Route {
    const rules = this.#rules;
    const shape = this.#shapeOf(schema);
    const needed = shape?.inputs ?? schema.columns.filter((column) => !rules.isExcluded(column.name));
    const { name, nativeType } = needed.find((column) => column.unsupported) ?? {};
    if (name !== undefined) {
      throw new TableferryError("UNSUPPORTED_TYPE", `${name} has the type ${nativeType}, which can't be read exactly`, {
        column: name,
        hint: `Leave it out with ${spellOption("excludeColumns", [`${rules.id.name}.${name}`])}.`,
      }).about(this.label);
    }
    const places = needed.map((column) => schema.columns.indexOf(column));
    const shaper = shape && this.#shapes?.shaperFor(shape, this.key);
    if (!shape || !shaper) return { schema, places, pipeline: new RowPipeline(recordMapping(rules, needed, this.key)) };
    const key = this.key.map((each) => shapedName(shape, each) ?? each);
    const mapping = recordMapping({ ...rules, isExcluded: () => false }, shaper.columns, key);
    return { schema, places, shaping: { shape, shaper }, pipeline: new RowPipeline(mapping) };
  }

  #shapeOf(schema: BatchSchema): Shape | undefined {
    try {
      return this.#shapes?.of(schema);
    } catch (error) {
      throw TableferryError.from(error).about(this.label);
    }
  }

  #notWhole(): TableferryError {
    const advice = `Run again with ${spellOption("restart")}, which says how to put that right.`;
    return new TableferryError("LOG_UNAVAILABLE", "the log has a change without the whole old row", {
      hint: `The source has stopped logging whole rows. ${advice}`,
    }).about(this.label);
  }
}
