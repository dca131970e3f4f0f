import { ChangeRows, type Envelope, expectTable, type Op, type Origin } from "@tableferry/changelog/internal";
import { type LoggedTable, type StreamOptions, spellOption, TableferryError } from "@tableferry/sdk";
import type { Cursor, Fetched } from "../client/fetch.js";
import type { Message } from "../client/messages.js";
import { partitionsOf, type Topic } from "../client/topics.js";
import { MessageDecoder, type ReadSettings } from "./decoder.js";
import { changesFor, withChanges } from "./new-columns.js";
import type { Progress } from "./progress.js";
import type { Transactions } from "./transactions.js";

const MOST_NAMED = 100;

/** Turns one topic's messages into its table's transactions. Each has a run of messages from one partition. */
export class TopicReader {
  /** Where to stop in each partition, until the stream has caught up. */
  ends: number[] | undefined;
  readonly #decoder: MessageDecoder;
  #table: LoggedTable;
  #rows: ChangeRows;
  /** The declared columns that the table is known to hold. */
  #fields: Envelope["fields"];
  /** The partitions that wait at a truncation, with its barrier. */
  readonly #waiting = new Map<number, number[]>();
  #hasMoved = false;
  #skipped = 0;
  #hasMessages = false;
  #hasChanges = false;

  constructor(
    public topic: Topic,
    table: LoggedTable,
    private readonly progress: Progress,
    private readonly out: Transactions,
    private readonly settings: ReadSettings & StreamOptions & { skipsUnreadable?: boolean },
  ) {
    this.#decoder = new MessageDecoder(topic.name, settings);
    this.#table = table;
    this.#rows = this.#newRows();
  }

  get hasNewPartitions(): boolean {
    return this.topic.leaders.length > this.progress.next.length;
  }

  /** Tells the consumer of all the partitions. New ones are read from their beginning, once the others reach `ends`. */
  announce(isFirst: boolean, ends: readonly number[]): void {
    const { next, lead } = this.progress;
    const added = this.topic.leaders.slice(next.length).map(() => 0);
    // Nothing of the table may come before the change that its lead partition has.
    if (lead !== undefined || (!isFirst && added.length === 0)) return;
    if (added.length > 0) this.progress.holdNewUntil(ends.slice(0, next.length));
    next.push(...added);
    this.out.commit(this.progress.offsets(this.#table.id));
  }

  /** Where to fetch next. */
  cursors(): (Cursor & { reader: TopicReader })[] {
    const { next, lead } = this.progress;
    return partitionsOf(this.topic).flatMap(({ topic, partition }) => {
      const offset = next[partition];
      const barrier = this.#waiting.get(partition);
      if (offset === undefined || (lead ?? partition) !== partition || offset >= this.#endOf(partition)) return [];
      // A truncation may be waiting for the new partition.
      if (lead === undefined && this.#waiting.size === 0 && this.progress.isHeld(partition)) return [];
      return barrier && !this.progress.hasReached(barrier) ? [] : { topic, partition, offset, reader: this };
    });
  }

  /** Yields whenever the events should be passed on. If a message fails, those before it are still committed. */
  *read({ from: { partition }, messages, next }: Fetched<Cursor>): Generator<void> {
    const end = Math.min(next, this.#endOf(partition));
    this.#waiting.delete(partition);
    try {
      for (const message of messages) {
        if (message.offset >= end) break;
        this.#skipTo(partition, message.offset);
        if (!this.#takeOrSkip(partition, message)) return;
        this.#moveTo(partition, message.offset + 1);
        const wasLead = this.progress.lead !== undefined;
        this.progress.lead = undefined;
        if (!wasLead && !this.out.buffer.full) continue;
        this.#commit();
        if (this.out.buffer.full) yield;
      }
      this.#skipTo(partition, end);
    } finally {
      this.#commit();
    }
  }

  /** A misspelt `table` would otherwise look like a topic without changes. */
  warnIfNoneMatched(): void {
    const { values, warn } = this.settings;
    const hasMatched = this.#hasChanges || this.#table.options?.table !== undefined;
    if (values.table !== undefined && this.#hasMessages && !hasMatched)
      warn(`None of the messages read from ${this.topic.name} is a change to the table ${values.table}.`);
  }

  #skipTo(partition: number, offset: number): void {
    if (offset > (this.progress.next[partition] as number)) this.progress.noteGap(partition);
    this.#moveTo(partition, offset);
  }

  #endOf(partition: number): number {
    return this.ends ? (this.ends[partition] ?? 0) : Infinity;
  }

  #moveTo(partition: number, offset: number): void {
    if (offset <= (this.progress.next[partition] as number)) return;
    this.progress.next[partition] = offset;
    this.#hasMoved = true;
  }

  #commit(): void {
    if (this.#hasMoved || this.out.openTime !== undefined) this.out.commit(this.progress.offsets(this.#table.id));
    this.#hasMoved = false;
  }

  #takeOrSkip(partition: number, message: Message): boolean {
    try {
      return this.#take(partition, message);
    } catch (thrown) {
      const error = TableferryError.from(thrown);
      if (error.code !== "BAD_VALUE") throw error;
      this.#skip(partition, message, error);
      return true;
    }
  }

  #skip(partition: number, { offset, time, value }: Message, error: TableferryError): void {
    const { skipsUnreadable, skipsBadMessages, wholeRows, warn } = this.settings;
    if (skipsUnreadable) {
      const unreadable = { place: { partition, offset }, reason: error.message, message: Buffer.from(value ?? "") };
      this.out.begin(time, partition);
      this.out.buffer.add({ type: "unreadable", table: this.#table.id, ...unreadable });
    } else if (skipsBadMessages) {
      const isNamed = ++this.#skipped <= MOST_NAMED;
      warn(
        isNamed ? `Skipped ${error.message}.` : `More messages of ${this.topic.name} were skipped, and aren't listed.`,
      );
    } else {
      const option = wholeRows ? "?on_bad_message=skip in the URL" : spellOption("onBadValue", "skip");
      const hint = `${error.hint} To go on without this message, pass ${option}.`;
      throw TableferryError.fromJSON({ ...error.toJSON(), hint }, error.cause);
    }
  }

  /** Returns false if the partition must wait for the others. */
  #take(partition: number, message: Message): boolean {
    const { envelope } = this.#decoder;
    const op = this.#decoder.open(partition, message);
    this.#hasMessages = true;
    if (!op) return true;
    this.#hasChanges = true;
    const origin = envelope.origin();
    expectTable(envelope, origin.table, this.#table.options?.table);
    const time = origin.time ?? message.time;
    if (this.settings.exactTimes && time !== (this.out.openTime ?? time)) this.#commit();
    if (op === "t") return this.#truncate(partition, origin, time);
    if (this.progress.isRepeat(partition, origin.sequence, message.key !== null)) return true;
    this.#change(partition, op, time);
    this.progress.noteSequence(partition, origin.sequence);
    return true;
  }

  #change(partition: number, op: Exclude<Op, "t">, time: number): void {
    const { fields } = this.#decoder.envelope;
    const mayAlter = !this.settings.onlySchema;
    if (mayAlter && fields !== this.#fields) this.#alter(partition, op, time);
    this.#fields = fields;
    this.#addRows(partition, op, time);
    if (!mayAlter || !this.#rows.hasMissedValue) return;
    this.#rows.undo();
    this.#alter(partition, op, time);
    this.#addRows(partition, op, time);
  }

  #addRows(partition: number, op: Exclude<Op, "t">, time: number): void {
    this.out.begin(time, partition);
    try {
      this.#rows.add(op);
    } catch (error) {
      this.#rows.undo();
      throw error;
    }
  }

  #alter(partition: number, op: Op, time: number): void {
    const changes = changesFor(this.#decoder.envelope, op, this.#table.columns);
    if (changes.length === 0) return;
    if (this.progress.lead === undefined) {
      this.progress.lead = partition;
      this.#hasMoved = true;
      this.#commit();
    }
    this.#table = { ...this.#table, columns: withChanges(this.#table.columns, changes) };
    this.#rows = this.#newRows();
    this.out.begin(time, partition);
    this.out.buffer.add({ type: "schema", table: this.#table, changes });
  }

  #newRows(): ChangeRows {
    const { id: table, columns, key } = this.#table;
    const schema = { table, columns, key: this.settings.wholeRows ? undefined : key };
    return new ChangeRows(this.#decoder.envelope, schema, this.out.buffer, this.settings.keepsInserts);
  }

  #truncate(partition: number, origin: Origin, time: number): boolean {
    const [topicId, ends] = origin.barrier?.split(" ") ?? [];
    // Offsets mean nothing in a topic that the messages have been mirrored to.
    const barrier = topicId === this.topic.id ? ends?.split(",").map(Number) : undefined;
    if (barrier && this.progress.hasTruncated(barrier)) return true;
    if (barrier && !this.progress.hasReached(barrier)) {
      this.#waiting.set(partition, barrier);
      return false;
    }
    if (!barrier && !this.#appliesUnordered()) return true;
    this.#commit();
    this.out.begin(time, partition);
    this.out.buffer.add({ type: "truncate", tables: [this.#table.id] });
    this.progress.noteTruncation(barrier);
    return true;
  }

  /** A truncation in one partition doesn't say which changes in the others came before it. */
  #appliesUnordered(): boolean {
    const { truncations, warn } = this.settings;
    if (truncations === "skip") warn(`A truncation in ${this.topic.name} was skipped.`);
    if (truncations || this.topic.leaders.length === 1) return truncations !== "skip";
    const what = "the table was truncated, and the other partitions don't tell which of their changes came before that";
    const hint = "Pass ?truncations=skip to keep the rows, or ?truncations=apply to empty the table at this point.";
    throw new TableferryError("NOT_SUPPORTED", this.#decoder.envelope.error(what, hint).message, { hint });
  }
}
