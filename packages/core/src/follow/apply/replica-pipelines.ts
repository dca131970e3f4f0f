import { type BatchSchema, type Column, type RowBatch, spellOption } from "@tableferry/sdk";
import type { ValueNotes } from "../../job/plan-format.js";
import { type Shape, shapedName } from "../../job/shape/format.js";
import type { TableRules } from "../../mapping/column-rules.js";
import { mapColumns, tableDestination } from "../../mapping/map-columns.js";
import { type Rejection, RowPipeline } from "../../mapping/row-pipeline.js";
import type { Failure } from "../../mapping/shape/row-fates.js";
import { type EvolvingTable, stop } from "./evolve.js";

/** The row pipelines that fit a followed table's batches to its target. */
export class ReplicaPipelines {
  /** The value notes of each. */
  readonly notes: ValueNotes[] = [];
  readonly #shaped = new WeakSet<BatchSchema>();
  #cache = new WeakMap<BatchSchema, Map<string, RowPipeline>>();
  #found: Rejection[] = [];

  constructor(private readonly table: EvolvingTable & { shape: Shape | undefined; shapedRules: TableRules }) {}

  /** Call it when the target's columns have changed. */
  reset(): void {
    this.#cache = new WeakMap();
  }

  /** Batches of this schema have been through the table's shape, which has left out the excluded columns. */
  markShaped(schema: BatchSchema): void {
    this.#shaped.add(schema);
  }

  /** The pipeline for the columns that identify a row: its key, or all if it has none. */
  key(schema: BatchSchema): RowPipeline {
    const { columns, key } = schema;
    const keyColumns = () => key?.flatMap((name) => columns.find((column) => column.name === name) ?? []) ?? columns;
    return this.#pipeline({ schema, key }, "key", keyColumns);
  }

  /** The pipeline for these columns of the source alone. */
  columns(schema: BatchSchema, names: readonly string[]): RowPipeline {
    const columns = () =>
      schema.columns.filter(({ name }) => names.some((each) => shapedName(this.table.shape, each) === name));
    return this.#pipeline({ schema, key: undefined }, JSON.stringify(names), columns);
  }

  /** The pipeline for whole rows, without the columns at the `absent` indexes. */
  row(schema: BatchSchema, absent: readonly number[] = []): RowPipeline {
    const columns = () => schema.columns.filter((_, place) => !absent.includes(place));
    return this.#pipeline({ schema, key: schema.key }, absent.join(), columns);
  }

  /** Which of these rows have a value that `skip` applies to: anywhere, or in their key. */
  findRejects(batch: RowBatch, rows: readonly number[], part: "row" | "key"): Failure[] {
    const { schema } = batch;
    const isChecked = ({ name }: Column) =>
      this.table.rules.policy({ name }) === "skip" && (part === "row" || schema.key?.includes(name));
    const pipeline = this.#pipeline({ schema, key: schema.key }, `rejects ${part}`, () =>
      schema.columns.filter(isChecked),
    );
    this.#found = [];
    if (rows.length > 0 && pipeline.checksValues) pipeline.applyToRows(batch, rows);
    return this.#found.map(({ row, column, reason }) => ({ row: rows[row] as number, column, reason }));
  }

  #pipeline(
    { schema, key }: { schema: BatchSchema; key: BatchSchema["key"] },
    name: string,
    columns: () => readonly Column[],
  ): RowPipeline {
    const cache = this.#cache.get(schema) ?? new Map<string, RowPipeline>();
    this.#cache.set(schema, cache);
    const pipeline = cache.get(name) ?? this.#newPipeline(schema, columns(), key);
    cache.set(name, pipeline);
    return pipeline;
  }

  #newPipeline(schema: BatchSchema, columns: readonly Column[], sourceKey: BatchSchema["key"]): RowPipeline {
    const { checkpoint, target, shapedRules } = this.table;
    const rules = this.#shaped.has(schema) ? shapedRules : this.table.rules;
    const key = sourceKey?.map((name) => rules.names.find(target.columns, name)?.name ?? name);
    // The log gives values in their canonical form, so none is verbatim.
    const destination = { ...tableDestination(target, rules.names, false), key };
    const { mapping, fates } = mapColumns(rules, columns, destination, sourceKey);
    for (const { kind, from, to } of fates) {
      if (kind === "incompatible") {
        const mismatch = `${from.name} is ${from.nativeType}, which can't go into the ${to.nativeType}`;
        throw stop(checkpoint, `${mismatch} of ${checkpoint.label}`, "Change the target's column.");
      }
      const isLost = kind === "missing" && !checkpoint.unwritten.includes(from.name);
      if (isLost || (kind !== "mapped" && sourceKey?.includes(from.name))) {
        const hint = `Add it there, or run with ${spellOption("restart")}.`;
        throw stop(checkpoint, `${checkpoint.label} takes no column ${from.name}`, hint);
      }
    }
    const pipeline = new RowPipeline(mapping, { onReject: (rejection) => this.#found.push(rejection) });
    this.notes.push(pipeline.notes);
    return pipeline;
  }
}
