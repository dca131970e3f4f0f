import { type ChangeEvent, type Offsets, type Position, type RowBatch, type TableId, tableKey } from "@tableferry/sdk";
import type { StreamCount } from "../ledger/checkpoint.js";
import { digest } from "../ledger/format.js";
import type { SourceChange } from "./apply/evolve.js";
import type { TableReplica } from "./apply/table-replica.js";
import type { SourceTransaction, Writer } from "./writer.js";

interface Route {
  replica: TableReplica;
  writer: Writer;
  /** `sent` counts what has gone to the writer, and `had` what the target had when the stream was opened. */
  sent: StreamCount;
  had: StreamCount;
  lastChange?: string;
}

const DIFFERENT_REPLAY = "the log no longer tells of its last schema change as it did";

/** The stream's only reader. It numbers each table's rows and schema changes, and queues them for its writer. */
export class Producer {
  /** Everything before this position has been queued for the writers. */
  position: Position | undefined;
  /** The source's time at `position`. `settled` equals `position` while nothing later has been committed. */
  time = Date.now();
  settled: Position | undefined;
  /** A new foreign key links tables of two writers, so the stream must be reopened once its transaction ends. */
  needsRegrouping = false;
  readonly #routes = new Map<string, Route>();
  readonly #bySchema = new WeakMap<object, Route | undefined>();
  readonly #touched = new Set<Route>();
  #transaction: SourceTransaction = { start: "", time: 0 };

  constructor(writers: readonly Writer[]) {
    for (const writer of writers) {
      for (const replica of writer.replicas) {
        const { table, start, applied, lastChange, pending } = replica.checkpoint;
        const had = { ...applied, changes: applied.changes + (pending ? 1 : 0) };
        const route = { replica, writer, sent: { ...start }, had, lastChange: pending?.digest ?? lastChange };
        this.#routes.set(tableKey(table.id), route);
      }
    }
  }

  accept(event: ChangeEvent): void {
    switch (event.type) {
      case "begin":
        this.#transaction = { start: event.position, time: event.time };
        break;
      case "rows":
        this.#rows(event.batch, event.first, event.count);
        break;
      case "schema": {
        const route = this.#route(event.table.id);
        for (const change of event.changes) this.#change(route, change);
        route?.writer.push({ transaction: this.#transaction, replica: route.replica, schema: event.table });
        const parents = event.table.cascades?.flatMap((key) => this.#routes.get(tableKey(key.references)) ?? []);
        if (route && parents?.some(({ writer }) => writer !== route.writer)) this.needsRegrouping = true;
        break;
      }
      case "truncate": {
        const routes = event.tables.flatMap((id) => this.#route(id) ?? []);
        for (const route of routes.sort((a, b) => b.replica.rank - a.replica.rank))
          this.#change(route, { kind: "truncate" });
        break;
      }
      case "unreadable": {
        const route = this.#route(event.table);
        route?.writer.push({ transaction: this.#transaction, replica: route.replica, repeat: true, unreadable: event });
        break;
      }
      case "drop":
        this.#change(this.#route(event.table), { kind: "drop-table" });
        break;
      case "recopy":
        this.#recopy(this.#route(event.table), event.reason);
        break;
      case "commit":
        if (event.offsets) this.#offsets(event.offsets);
        this.#commit(event.position);
        break;
      case "settled":
        this.position = event.position;
        this.settled = event.position;
        this.time = event.time;
    }
  }

  #route(id: TableId): Route | undefined {
    const route = this.#routes.get(tableKey(id));
    if (route) this.#touched.add(route);
    return route;
  }

  #rows(batch: RowBatch, first: number, count: number): void {
    const route = this.#bySchema.get(batch.schema) ?? this.#route(batch.schema.table);
    if (!route) return;
    this.#bySchema.set(batch.schema, route);
    this.#touched.add(route);
    const { replica, sent } = route;
    const bytes = (count * (batch.data.length + batch.cells.byteLength)) / batch.rowCount;
    const position = this.#transaction.start;
    const rows = { batch, first, count, bytes, position, origin: sent.rows, ordinal: sent.rows, needs: sent.changes };
    sent.rows += count;
    route.writer.push({ transaction: this.#transaction, replica, repeat: !replica.gate.offerRows(rows) });
  }

  #change(route: Route | undefined, change: SourceChange): void {
    if (!route) return;
    const { replica, sent, had } = route;
    const number = ++sent.changes;
    if (number === had.changes && digest(change) !== route.lastChange) this.#recopy(route, DIFFERENT_REPLAY);
    // The gate already has a change that the checkpoint lists as pending, even if it isn't confirmed yet.
    const repeat = number <= had.changes || !replica.gate.offerChange({ number, ordinal: sent.rows, change });
    route.writer.push({ transaction: this.#transaction, replica, repeat });
  }

  #offsets(offsets: Offsets): void {
    const route = this.#route(offsets.table);
    route?.writer.push({ transaction: this.#transaction, replica: route.replica, repeat: true, offsets });
  }

  #recopy(route: Route | undefined, recopy: string): void {
    route?.writer.push({ transaction: this.#transaction, replica: route.replica, recopy });
  }

  #commit(end: Position): void {
    const writers: Writer[] = [];
    for (const route of this.#touched) {
      if (route.sent.changes < route.had.changes || route.sent.rows < route.had.rows)
        this.#recopy(route, DIFFERENT_REPLAY);
      if (!writers.includes(route.writer)) writers.push(route.writer);
    }
    for (const writer of writers) writer.push({ transaction: this.#transaction, end });
    this.#touched.clear();
    this.position = end;
    this.time = this.#transaction.time;
  }
}
