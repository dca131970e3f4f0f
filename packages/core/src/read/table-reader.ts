import { type ReadRequest, type Source, type Split, TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import type { Problems } from "../job/problems.js";
import { isMasked } from "../job/shape/format.js";
import { renamedLabel } from "../job/shape/stage-tables.js";
import { ColumnRules } from "../mapping/column-rules.js";
import { RowPipeline } from "../mapping/row-pipeline.js";
import { withoutOriginals } from "../mapping/rows/withhold-values.js";
import { planSplits } from "../plan/source/plan-splits.js";
import type { OpenedSource } from "../plan/source/select-tables.js";
import type { SourceTable } from "../plan/source/source-table.js";
import { rowKey } from "../plan/source/split-key.js";
import { paced, type RateLimit } from "../source/rate-limit.js";
import type { EventTime } from "./event-time.js";
import { recordMapping } from "./map-to-records.js";
import type { Piece } from "./pieces.js";

/** One split to read, which is also a partition for event time. */
export interface Part {
  table: SourceTable;
  request: ReadRequest;
  split: Split;
}

/** Reads tables' current rows, one split after another. */
export class TableReader {
  constructor(
    readonly context: Context,
    readonly eventTime: EventTime | undefined,
    private readonly limit: RateLimit | undefined,
  ) {}

  async check(tables: readonly SourceTable[], problems: Problems): Promise<void> {
    for (const { schema, label } of tables)
      await problems.attempt(() => this.eventTime?.columnAmong(schema.columns), label);
  }

  /** Tables are split only with event time, where each split is a partition. */
  async plan(source: Source, tables: readonly SourceTable[]): Promise<Part[]> {
    if (!this.eventTime) return tables.map((table) => ({ table, request: table.request, split: { kind: "all" } }));
    const plans = await planSplits(source, tables, 1, this.context);
    return [...plans].flatMap(([table, { request, splits }]) => splits.map((split) => ({ table, request, split })));
  }

  async *read({ source, dialect, config }: OpenedSource, parts: Part[], commitTime?: number): AsyncGenerator<Piece> {
    const { context, eventTime } = this;
    const rules = new ColumnRules(dialect, config);
    for (const part of parts) eventTime?.watermarks.add(part);
    for (const part of parts) {
      const { table, request, split } = part;
      const mapping = recordMapping(rules.of(table), table.schema.columns, rowKey(table));
      const pipeline = await RowPipeline.open(mapping, config);
      const origin = { partition: part, timeColumn: eventTime?.columnAmong(table.schema.columns), commitTime };
      const label = renamedLabel(config, { label: table.label, id: table.schema.id }, dialect);
      try {
        const batches = withoutOriginals(source.read(request, split), isMasked(table.shape));
        for await (const batch of paced(batches, this.limit, context.signal)) {
          const records = { table: label, content: pipeline.apply(batch) };
          if (records.content.rowCount === 0) continue;
          yield eventTime?.stamp(records, origin) ?? records;
        }
      } catch (error) {
        context.throwIfAborted();
        throw TableferryError.from(error).about(table.label);
      }
      const moved = eventTime?.finish(part);
      if (moved) yield moved;
    }
  }
}
