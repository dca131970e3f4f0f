import { setTimeout as sleep } from "node:timers/promises";
import type { ChangeEvent, ChangeStream, FollowedTable, StreamOptions } from "@tableferry/sdk";
import type { Cluster } from "../client/cluster.js";
import { fetchFrom, positionLost } from "../client/fetch.js";
import { findTopics, LATEST, offsetsAt, type Topic, topicOffsets } from "../client/topics.js";
import type { Start } from "../url.js";
import type { ReadSettings } from "./decoder.js";
import { expectDeclared } from "./new-columns.js";
import { Progress } from "./progress.js";
import { releaseSample } from "./sample.js";
import { checkStart, startingOffsets } from "./start.js";
import { TopicReader } from "./topic-reader.js";
import { positionOf, Transactions } from "./transactions.js";

/** A round waits for all brokers, so an idle one delays the others' messages by this much. */
const WAIT_MILLISECONDS = 100;
const SETTLE_MILLISECONDS = 1000;
const METADATA_MILLISECONDS = 2000;

/** Reads topics to the ends that they have when it opens, says so, and then goes on with what comes. */
export class TopicStream implements ChangeStream {
  #isClosed = false;
  #round = 0;

  /** It takes the cluster's connections over. */
  static async open(cluster: Cluster, tables: readonly FollowedTable[], settings: ReadSettings & StreamOptions) {
    const topics = await topicsOf(
      cluster,
      tables.map(({ table }) => table.id.name),
    );
    checkStart(settings.start, topics);
    const ends = await offsetsAt(cluster, topics, LATEST);
    const out = new Transactions(
      tables
        .map(({ position }) => position)
        .sort()
        .at(-1) ?? positionOf(0),
    );
    const readers: TopicReader[] = [];
    for (const [at, { table, offsets, skipsUnreadable, joinedLater }] of tables.entries()) {
      const topic = topics[at] as Topic;
      if (offsets) expectDeclared(table, settings);
      // A pattern finds a topic only once it has messages, and those came after the job's start.
      const start: Start = joinedLater && settings.start.at === "latest" ? { at: "earliest" } : settings.start;
      const progress = offsets
        ? Progress.restore(topic, offsets)
        : new Progress(topic.id, await startingOffsets(cluster, topic, start));
      await checkWithin(cluster, topic, progress.next, ends.get(topic.name) as number[]);
      const reader = new TopicReader(topic, table, progress, out, { ...settings, skipsUnreadable });
      reader.ends = ends.get(topic.name);
      reader.announce(!offsets, reader.ends as number[]);
      readers.push(reader);
      releaseSample(topic, settings);
    }
    return new TopicStream(cluster, readers, out);
  }

  private constructor(
    private readonly cluster: Cluster,
    private readonly readers: readonly TopicReader[],
    private readonly out: Transactions,
  ) {}

  async *[Symbol.asyncIterator](): AsyncGenerator<ChangeEvent[]> {
    const { out, readers } = this;
    try {
      yield out.buffer.take();
      while (readers.some((reader) => reader.cursors().length > 0)) yield* this.#fetch(0);
      for (const reader of readers) reader.warnIfNoneMatched();
      out.settle();
      yield out.buffer.take();
      for (const reader of readers) reader.ends = undefined;
      yield* this.#follow();
    } catch (error) {
      if (this.#isClosed) return;
      if (!out.buffer.empty) yield out.buffer.take();
      throw error;
    }
  }

  async *#follow(): AsyncGenerator<ChangeEvent[]> {
    let settledAt = 0;
    let refreshedAt = performance.now();
    for (let isBehind = true; !this.#isClosed; ) {
      isBehind = yield* this.#fetch(isBehind ? 0 : WAIT_MILLISECONDS);
      const now = performance.now();
      if (now - refreshedAt > METADATA_MILLISECONDS) {
        refreshedAt = now;
        await this.#refresh();
      }
      if (!isBehind && now - settledAt > SETTLE_MILLISECONDS) {
        settledAt = now;
        this.out.settle();
      }
      if (!this.out.buffer.empty) yield this.out.buffer.take();
    }
  }

  /** Reads one round of messages, and returns whether a partition has more. */
  async *#fetch(wait: number): AsyncGenerator<ChangeEvent[], boolean> {
    const { buffer } = this.out;
    const cursors = this.readers.flatMap((reader) => reader.cursors());
    if (cursors.length === 0) await sleep(wait);
    // A broker fills its answer in the order of the request, so each partition gets its turn at the front.
    const first = this.#round++ % cursors.length;
    const fetched = await fetchFrom(this.cluster, [...cursors.slice(first), ...cursors.slice(0, first)], wait);
    for (const each of fetched) {
      for (const _ of each.from.reader.read(each)) yield buffer.take();
      each.messages.length = 0;
    }
    if (!buffer.empty) yield buffer.take();
    return fetched.some(({ next, end }) => next < end);
  }

  /** Finds new partitions and new leaders. */
  async #refresh(): Promise<void> {
    const topics = await topicsOf(
      this.cluster,
      this.readers.map(({ topic }) => topic.name),
    );
    for (const [at, reader] of this.readers.entries()) {
      const topic = topics[at] as Topic;
      if (topic.id !== reader.topic.id)
        throw positionLost(`the topic ${topic.name} has been deleted and created again`);
      reader.topic = topic;
      if (reader.hasNewPartitions) reader.announce(false, await topicOffsets(this.cluster, topic, LATEST));
    }
  }

  /** Offsets are kept by the consumer alone. */
  ack(): void {}

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.cluster.close();
  }
}

async function topicsOf(cluster: Cluster, names: string[]): Promise<Topic[]> {
  const topics = await findTopics(cluster, names);
  const missing = names.find((name) => !topics.has(name));
  if (missing !== undefined) throw positionLost(`the topic ${missing} has been deleted`);
  return names.map((name) => topics.get(name) as Topic);
}

/** A partition that has lost its latest messages would otherwise look as if it had been read to its end. */
async function checkWithin(cluster: Cluster, topic: Topic, next: number[], ends: number[]): Promise<void> {
  const beyond = (limits: number[]) => next.findIndex((offset, partition) => offset > (limits[partition] ?? 0));
  const partition = beyond(ends) < 0 ? -1 : beyond(await topicOffsets(cluster, topic, LATEST, true));
  if (partition >= 0)
    throw positionLost(`${topic.name}, partition ${partition}, ends before the offset ${next[partition]}`);
}
