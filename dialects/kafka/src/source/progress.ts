import type { Offsets, TableId } from "@tableferry/sdk";
import { positionLost } from "../client/fetch.js";
import { sum, type Topic } from "../client/topics.js";

/** How far one topic has been read: all that must be stored with its rows for the next run to go on from there. */
export class Progress {
  /** The partition whose next message alters the table. After a kill in that DDL, the same change must come first. */
  lead: number | undefined;
  /** The sum of the offsets in the barrier of the last truncation. */
  #truncated = -1;
  /** By partition, the series and number of the last change that Tableferry wrote there. */
  readonly #sequences = new Map<number, { series: string; number: number }>();

  constructor(
    private readonly topicId: string,
    /** The next offset in each partition. */
    readonly next: number[],
  ) {}

  static restore(topic: Topic, { next, options = {} }: Offsets): Progress {
    if (options.topicId !== topic.id) throw positionLost(`the topic ${topic.name} has been deleted and created again`);
    const progress = new Progress(topic.id, Object.values(next).map(Number));
    progress.lead = options.lead === undefined ? undefined : Number(options.lead);
    progress.#truncated = Number(options.truncated ?? -1);
    for (const partition of progress.next.keys()) progress.noteSequence(partition, options[partition]);
    return progress;
  }

  offsets(table: TableId): Offsets {
    const options: Record<string, string> = { version: "1", topicId: this.topicId };
    if (this.lead !== undefined) options.lead = String(this.lead);
    if (this.#truncated >= 0) options.truncated = String(this.#truncated);
    for (const [partition, { series, number }] of this.#sequences) options[partition] = `${series}:${number}`;
    return { table, next: Object.fromEntries(this.next.map((offset, at) => [at, String(offset)])), options };
  }

  /** Whether the partition has already had this change, which its writer sent again after a failure. */
  isRepeat(partition: number, sequence: string | undefined): boolean {
    const last = this.#sequences.get(partition);
    if (sequence === undefined || !last) return false;
    const [series, number] = sequence.split(":");
    return series === last.series && Number(number) <= last.number;
  }

  noteSequence(partition: number, sequence: string | undefined): void {
    if (sequence === undefined) return;
    const [series = "", number] = sequence.split(":");
    this.#sequences.set(partition, { series, number: Number(number) });
  }

  /** Whether everything that was written before a truncation has been read. */
  hasReached(barrier: readonly number[]): boolean {
    return barrier.every((end, partition) => (this.next[partition] ?? 0) >= end);
  }

  /** Every partition has a copy of a truncation, and only the first that is reached counts. */
  hasTruncated(barrier: readonly number[]): boolean {
    return sum(barrier) <= this.#truncated;
  }

  noteTruncation(barrier: readonly number[] | undefined): void {
    if (barrier) this.#truncated = sum(barrier);
    this.#sequences.clear();
  }
}
