import type { Offsets, TableId } from "@tableferry/sdk";
import { positionLost } from "../client/fetch.js";
import { sum, type Topic } from "../client/topics.js";

/** How far one topic has been read: all that must be stored with its rows for the next run to go on from there. */
export class Progress {
  /** The partition whose next message alters the table. After a kill in that DDL, the same change must come first. */
  lead: number | undefined;
  /** The sum of the offsets in the barrier of the last truncation. */
  #truncated = -1;
  /** By partition, the number of the last change that Tableferry wrote there in each series. */
  readonly #sequences = new Map<number, Map<string, number>>();
  /** The partitions that have skipped an offset, as compaction makes them do. */
  #gaps = new Set<number>();
  /** For each time that partitions were added: the ends of the older ones, which may have a key's earlier changes. */
  #holds: number[][] = [];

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
    progress.#gaps = new Set(options.gaps?.split(",").map(Number));
    progress.#holds = JSON.parse(options.holds ?? "[]");
    for (const partition of progress.next.keys())
      for (const sequence of options[partition]?.split(" ") ?? []) progress.noteSequence(partition, sequence);
    return progress;
  }

  offsets(table: TableId): Offsets {
    const options: Record<string, string> = { version: "1", topicId: this.topicId };
    if (this.lead !== undefined) options.lead = String(this.lead);
    if (this.#truncated >= 0) options.truncated = String(this.#truncated);
    if (this.#gaps.size > 0) options.gaps = [...this.#gaps].join();
    const holds = this.#holds.filter((ends) => !this.hasReached(ends));
    if (holds.length > 0) options.holds = JSON.stringify(holds);
    for (const [partition, numbers] of this.#sequences)
      options[partition] = [...numbers].map((pair) => pair.join(":")).join(" ");
    return { table, next: Object.fromEntries(this.next.map((offset, at) => [at, String(offset)])), options };
  }

  /** Whether the partition has already had this change, which its writer sent again after a failure. */
  isRepeat(partition: number, sequence: string | undefined, hasKey: boolean): boolean {
    // Compaction may have removed the first copy. It takes only messages with keys, which may be applied twice.
    if (sequence === undefined || (hasKey && this.#gaps.has(partition))) return false;
    const [series = "", number] = sequence.split(":");
    return Number(number) <= (this.#sequences.get(partition)?.get(series) ?? -1);
  }

  noteSequence(partition: number, sequence: string | undefined): void {
    if (sequence === undefined) return;
    const [series = "", number] = sequence.split(":");
    const numbers = this.#sequences.get(partition) ?? new Map<string, number>();
    this.#sequences.set(partition, numbers.set(series, Number(number)));
  }

  noteGap(partition: number): void {
    this.#gaps.add(partition);
  }

  /** The partitions after those of `ends` wait until these have been reached. */
  holdNewUntil(ends: number[]): void {
    this.#holds.push(ends);
  }

  isHeld(partition: number): boolean {
    return this.#holds.some((ends) => partition >= ends.length && !this.hasReached(ends));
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
