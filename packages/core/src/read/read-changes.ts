import type { ChangeEvent, LoggedTable, Offsets, Position, TableId } from "@tableferry/sdk";
import { spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import { renamedLabel } from "../job/shape/stage-tables.js";
import type { ValidJob } from "../job/validate-job.js";
import { ColumnRules, type TableRules } from "../mapping/column-rules.js";
import type { ShapeRules } from "../mapping/shape/shape-rules.js";
import { loadShapeRules } from "../plan/source/load-shape-rules.js";
import type { SourceTable } from "../plan/source/source-table.js";
import { asLogged, checkFollow } from "./check-follow.js";
import { describeLogged, openFirstCopy, type Start } from "./first-copy.js";
import { Outbox, type Piece, type Records } from "./pieces.js";
import { type Bookmark, SchemaHistory } from "./schema-history.js";
import type { Subscription } from "./subscription.js";
import { TableChanges } from "./table-changes.js";
import type { TableReader } from "./table-reader.js";

/** Yields the first copy, unless an earlier read has done it, and then the changes. */
export async function* readChanges(
  job: ValidJob,
  subscription: Subscription,
  reader: TableReader,
): AsyncGenerator<Piece[]> {
  let start: Start | undefined;
  try {
    await subscription.connect();
    const { changes, stream } = subscription;
    const bookmark = stream.temporary || job.restart ? undefined : await SchemaHistory.recall(changes, stream);
    const wanted = await checkFollow(subscription, reader, bookmark?.tables);
    const goal = job.untilCaughtUp ? await changes.position() : undefined;
    if (job.restart && !stream.temporary) await changes.release(stream);
    await subscription.retain(wanted.map(({ request }) => request.table));
    start = await (bookmark
      ? resume(bookmark, subscription, wanted, reader)
      : openFirstCopy(subscription, wanted, reader));
    const shapeRules = await loadShapeRules(subscription, reader.context);
    yield* new ChangeReader(start, subscription, reader, goal, shapeRules).pieces();
  } catch (error) {
    reader.context.throwIfAborted();
    throw error;
  } finally {
    await start?.copy?.close();
    await subscription.close();
  }
}

async function resume(
  { position, tables: earlier }: Bookmark,
  subscription: Subscription,
  wanted: SourceTable[],
  { context }: TableReader,
): Promise<Start> {
  const current = await describeLogged(subscription, wanted);
  const stored = new Map(earlier?.map((table) => [tableKey(table.id), table]));
  return {
    position,
    tables: wanted.map((table, at) => asLogged(table, current[at] as LoggedTable, context)),
    logged: current.map((table) => stored.get(tableKey(table.id)) ?? table),
  };
}

class ChangeReader {
  readonly #outbox = new Outbox();
  /** The followed tables by key. Each is also a partition for event time, unless it has partitions of its own. */
  readonly #tables = new Map<string, TableChanges>();
  /** What records call each table. */
  readonly #labels = new Map<TableChanges, string>();
  readonly #partitions = new Map<TableChanges, Map<string, object>>();
  #partition: string | undefined;
  #commitTime = 0;
  #ended = false;

  constructor(
    private readonly start: Start,
    private readonly subscription: Subscription,
    private readonly reader: TableReader,
    private readonly goal: Position | undefined,
    shapeRules: ShapeRules | undefined,
  ) {
    const rules = new ColumnRules(subscription.dialect, subscription.config);
    for (const table of start.tables) {
      const { columns } = table.schema;
      const timeColumn = reader.eventTime?.columnAmong(columns);
      const schema = table.unshaped ?? table.schema;
      const shapesOf = shapeRules && ((own: TableRules) => shapeRules.following(own, table.entry));
      const changes = new TableChanges(
        rules.of({ ...table, schema, shape: undefined }),
        schema.primaryKey ?? [],
        timeColumn,
        shapesOf,
      );
      this.#tables.set(tableKey(table.request.table), changes);
      this.#labels.set(changes, renamedLabel(subscription.config, { ...table, id: schema.id }, subscription.dialect));
      reader.eventTime?.watermarks.add(changes);
    }
  }

  async *pieces(): AsyncGenerator<Piece[]> {
    const { start, subscription, reader } = this;
    const { eventTime } = reader;
    const { copy } = start;
    const copied = copy ? reader.read(copy.from, copy.parts, copy.time) : [];
    for await (const piece of copied) {
      // Mark every copied row as an insert, whose operation code is zero.
      if ("table" in piece && typeof piece.content === "object")
        piece.content.operations = new Uint8Array(piece.content.rowCount);
      this.#outbox.add(piece);
      yield this.#outbox.take();
    }
    await copy?.close();
    await subscription.open(start.logged, start.position, eventTime !== undefined);
    this.#commit(start.position);
    for (const table of this.#tables.values()) eventTime?.start(table);
    yield this.#outbox.take();

    while (!this.#ended) {
      const since = performance.now();
      const events = await subscription.next(eventTime?.patience);
      for (const piece of eventTime?.waited(performance.now() - since) ?? []) this.#outbox.add(piece);
      try {
        for (const event of events) if (!this.#ended) this.#take(event);
      } finally {
        // Yield what was read before a failure too.
        yield this.#outbox.take();
      }
    }
  }

  #take(event: ChangeEvent): void {
    switch (event.type) {
      case "begin":
        this.#commitTime = event.time;
        this.#partition = event.partition;
        return;
      case "rows": {
        const table = this.#table(event.batch.schema.table);
        const rows = table.rows(event.batch, event.first, event.count, this.#commitTime);
        if (rows.rowCount > 0) this.#add(table, rows);
        return;
      }
      case "schema":
        this.#table(event.table.id).alter(event.changes);
        return;
      case "truncate":
        for (const id of event.tables) this.#add(this.#table(id), "TRUNCATE");
        return;
      case "drop": {
        const table = this.#table(event.table);
        this.#add(table, "DROP");
        this.#outbox.add(this.reader.eventTime?.finish(table));
        this.#tables.delete(tableKey(event.table));
        return;
      }
      case "recopy": {
        const how = this.subscription.stream.temporary ? "" : `, with ${spellOption("restart")}`;
        const hint = `Read it again from its first copy${how}.`;
        const message = `the table must be copied again, because ${event.reason}`;
        throw new TableferryError("SOURCE_CHANGED", message, { hint }).about(this.#table(event.table).label);
      }
      case "commit":
        if (event.offsets) this.#addPartitions(event.offsets);
        this.#commit(event.position);
        this.#ended = this.#tables.size === 0;
        return;
      case "settled":
        this.subscription.reach(event.position, false);
        this.#ended = this.goal !== undefined && (event.caughtUp ?? event.position >= this.goal);
    }
  }

  #addPartitions({ table: id, next }: Offsets): void {
    const { eventTime } = this.reader;
    if (!eventTime) return;
    const table = this.#table(id);
    const known = this.#partitions.get(table);
    const partitions = known ?? new Map<string, object>();
    for (const name of Object.keys(next).filter((each) => !partitions.has(each))) {
      const partition = { name };
      partitions.set(name, partition);
      eventTime.watermarks.add(partition);
      eventTime.start(partition);
    }
    this.#partitions.set(table, partitions);
    if (!known) this.#outbox.add(eventTime.finish(table));
  }

  #table(id: TableId): TableChanges {
    return this.#tables.get(tableKey(id)) as TableChanges;
  }

  #add(table: TableChanges, content: Records["content"]): void {
    const records = { table: this.#labels.get(table) as string, content };
    const partition = this.#partitions.get(table)?.get(this.#partition as string) ?? table;
    const origin = { partition, timeColumn: table.timeColumn, commitTime: this.#commitTime };
    this.#outbox.add(this.reader.eventTime?.stamp(records, origin) ?? records);
  }

  #commit(position: Position): void {
    this.subscription.reach(position, this.#outbox.commit(position));
  }
}
