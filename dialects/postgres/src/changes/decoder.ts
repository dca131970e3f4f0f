import {
  ChangeBuffer,
  type ChangeEvent,
  type FollowedTable,
  groupBy,
  OPERATIONS,
  type Position,
} from "@tableferry/sdk";
import type { CatalogEntry, CatalogWatch } from "./catalog-watch.js";
import { readPosition } from "./position.js";
import { type Relation, readRelation } from "./relation.js";
import { EPOCH_MILLISECONDS } from "./replication-socket.js";
import { TrackedTable } from "./tracked-table.js";

// The letters that mark pgoutput's messages, and the new and old rows inside them.
const BEGIN = "B".charCodeAt(0);
const COMMIT = "C".charCodeAt(0);
const RELATION = "R".charCodeAt(0);
const INSERT = "I".charCodeAt(0);
const UPDATE = "U".charCodeAt(0);
const DELETE = "D".charCodeAt(0);
const TRUNCATE = "T".charCodeAt(0);
const NEW = "N".charCodeAt(0);
const OLD = "O".charCodeAt(0);
const POLL_MILLISECONDS = 1000;

/** One poll of the catalog. Its findings are applied once the stream reaches the position at which it was made. */
interface Poll {
  position: Position;
  time: number;
  findings: [TrackedTable, CatalogEntry][];
  /** The findings are known to be all the DDL before the position. */
  isComplete: boolean;
}

/** Turns pgoutput's messages, and polls of the catalog, into change events. */
export class Decoder {
  readonly buffer = new ChangeBuffer();
  readonly #all: TrackedTable[];
  /** The table that each oid's rows belong to. */
  readonly #tables = new Map<number, TrackedTable>();
  /**
   * The open transaction. It is `announced` once its `begin` has been emitted, which never happens for an empty one.
   */
  #transaction: { position: Position; time: number; xid: number; announced: boolean } | undefined;
  /**
   * The last Relation message, until a change follows. If that change is to another table, this is one of its
   * partitions.
   */
  #described: Relation | undefined;
  /** The tables whose rows are incomplete from some position on. */
  readonly #gaps = new Map<TrackedTable, Position>();
  #poll: Poll | undefined;
  #nextPoll = 0;
  #unsettled = false;

  constructor(
    tables: readonly FollowedTable[],
    /** Everything before this position has been decoded. */
    public reached: Position,
    private readonly watch: CatalogWatch,
    private readonly stopped: () => Error | undefined,
  ) {
    this.#all = tables.map((followed) => new TrackedTable(followed, (event) => this.#emit(event)));
    // A table that was renamed and copied under its new name shares its oid with the entry for its old name.
    for (const [oid, sharing] of groupBy(this.#all, (table) => table.oid)) {
      const latest = sharing.find((table) =>
        sharing.every((other) => other === table || other.position < table.position),
      );
      if (latest) this.#tables.set(oid, latest);
      for (const table of sharing) table.displaced = table !== latest;
    }
  }

  /**
   * Records where each table's changes stop being complete. A poll would notice too late: behind a backlog, the rows
   * after the gap would be applied first, and the job's position could move past it.
   */
  expectGaps(firstGap: (oid: number, from: Position) => Position | undefined): void {
    for (const table of this.#all) {
      const gap = table.displaced ? table.position : firstGap(table.oid, table.position);
      if (gap !== undefined) this.#gaps.set(table, gap);
    }
  }

  /** Milliseconds until `poll` is due. */
  get untilPoll(): number {
    return this.#poll ? POLL_MILLISECONDS : Math.max(0, this.#nextPoll - Date.now());
  }

  /** Polls the catalog. Nothing may be decoded meanwhile, or the stream could pass the poll's position unnoticed. */
  async poll(): Promise<void> {
    const tables = this.#all.filter((table) => !table.ended);
    const time = Date.now();
    let position = await this.watch.position();
    await this.watch.refresh(tables);
    const findings: Poll["findings"] = [];
    for (const table of tables) if (table.seen && table.seen !== table.matched) findings.push([table, table.seen]);
    // The catalog shows all that came before the first position, and nothing that came after the second.
    if (findings.length > 0) position = await this.watch.position();
    const isComplete = findings.length === 0 || (!this.#unsettled && (await this.#isUnchanged(tables)));
    this.#poll = { position, time, findings, isComplete };
    this.#nextPoll = time + POLL_MILLISECONDS;
    this.advance(this.reached);
  }

  /**
   * Reads the catalog again. Otherwise a later poll would have to, and `settled` would wait for all that the server has
   * logged while the stream worked through its backlog.
   */
  async #isUnchanged(tables: readonly TrackedTable[]): Promise<boolean> {
    const before = tables.map(({ seen }) => seen);
    await this.watch.refresh(tables);
    return tables.every(({ seen }, at) => seen === before[at]);
  }

  /** Records that the server has sent every transaction that committed before the position. */
  advance(position: Position): void {
    if (this.#transaction) return;
    if (position > this.reached) this.reached = position;
    const poll = this.#poll;
    if (!poll || poll.position > this.reached) return;
    this.#poll = undefined;
    this.#transaction = { position: poll.position, time: poll.time, xid: 0, announced: false };
    const current = poll.findings.filter(([table, entry]) => table.seen === entry);
    for (const [table, entry] of current) if (!table.ended) table.catchUp(entry);
    this.#commit(poll.position);
    // If DDL may have been missed, poll once more. Only once, or constant DDL would block `settled`.
    this.#unsettled = !(poll.isComplete && current.length === poll.findings.length) && !this.#unsettled;
    if (this.#unsettled) this.#nextPoll = 0;
    else this.buffer.add({ type: "settled", position: poll.position, time: poll.time });
  }

  /** Decodes the message at `at`. Returns a promise only when it must query the catalog. */
  decode(data: Buffer, at: number): Promise<void> | undefined {
    const type = data[at];
    if (type === INSERT || type === UPDATE || type === DELETE) return this.#row(data, at);
    if (type === BEGIN) {
      const position = readPosition(data, at + 1);
      this.advance(position);
      const micros = data.readInt32BE(at + 9) * 2 ** 32 + data.readUInt32BE(at + 13);
      const time = Math.floor(micros / 1000) + EPOCH_MILLISECONDS;
      this.#transaction = { position, time, xid: data.readUInt32BE(at + 17), announced: false };
      for (const [table, gap] of this.#gaps) if (position >= gap) table.missedChanges();
    } else if (type === COMMIT) {
      const position = readPosition(data, at + 10);
      this.#commit(position);
      this.advance(position);
    } else if (type === RELATION) {
      this.#described = readRelation(data, at + 1);
      this.#tables.get(this.#described.oid)?.described(this.#described);
    } else if (type === TRUNCATE) return this.#truncate(data, at);
    return undefined;
  }

  #wanted(oid: number): TrackedTable | undefined {
    const table = this.#tables.get(oid);
    return table && !table.ended && (this.#transaction?.position ?? "") >= table.position ? table : undefined;
  }

  #row(data: Buffer, at: number): Promise<void> | undefined {
    const oid = data.readUInt32BE(at + 1);
    const table = this.#wanted(oid);
    if (this.#described && this.#described.oid !== oid)
      this.#tables.get(oid)?.describedPartition(this.#described, !!table);
    this.#described = undefined;
    if (!table) return undefined;
    if (table.stale) return this.#consult(table, "reconcile").then(() => this.#row(data, at));

    const { reader } = table;
    const { schema, before, after } = reader;
    const type = data[at];
    const hasOld = data[at + 5] !== NEW;
    const whole = data[at + 5] === OLD && table.keyOnly.size === 0;
    const next = hasOld ? reader.scan(data, at + 6, before, whole) : at + 5;
    if (type !== DELETE) reader.scan(data, next + 1, after, true);
    if (reader.unexpected) return this.#consult(table, "admit").then(() => this.#row(data, at));

    this.#announce();
    if (hasOld) {
      const operation = type === DELETE ? OPERATIONS.DELETE : OPERATIONS.UPDATE_BEFORE;
      reader.write(this.buffer.row(schema, operation), data, before, whole);
    }
    if (type !== DELETE) {
      const operation = type === INSERT ? OPERATIONS.INSERT : OPERATIONS.UPDATE_AFTER;
      reader.write(this.buffer.row(schema, operation), data, after, true, hasOld ? before : undefined);
    }
    return undefined;
  }

  async #consult(table: TrackedTable, step: "reconcile" | "admit" | "truncated"): Promise<void> {
    const xid = this.#transaction?.xid ?? 0;
    await table[step](xid, await this.watch.after(xid, table, this.stopped), this.watch);
  }

  async #truncate(data: Buffer, at: number): Promise<void> {
    this.#described = undefined;
    const oids = Array.from({ length: data.readUInt32BE(at + 1) }, (_, index) => data.readUInt32BE(at + 6 + 4 * index));
    const wanted = () => oids.flatMap((oid) => this.#wanted(oid) ?? []);
    for (const table of wanted()) await this.#consult(table, "reconcile");
    const tables = wanted();
    if (tables.length > 0) this.#emit({ type: "truncate", tables: tables.map(({ id }) => id) });
    for (const table of tables) await this.#consult(table, "truncated");
  }

  #emit(event: Exclude<ChangeEvent, { type: "rows" }>): void {
    this.#announce();
    this.buffer.add(event);
  }

  #announce(): void {
    const transaction = this.#transaction;
    if (!transaction || transaction.announced) return;
    transaction.announced = true;
    this.buffer.add({ type: "begin", position: transaction.position, time: transaction.time });
  }

  #commit(position: Position): void {
    if (this.#transaction?.announced) this.buffer.add({ type: "commit", position });
    this.#transaction = undefined;
  }
}
