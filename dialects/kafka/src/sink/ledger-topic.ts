import { TableferryError } from "@tableferry/sdk";
import type { Cluster } from "../client/cluster.js";
import { fetchFrom } from "../client/fetch.js";
import { produce } from "../client/produce.js";
import { EARLIEST, ensureTopic, findTopic, type Topic, topicOffsets } from "../client/topics.js";

const VERSION = "1";
/** Compaction keeps each key's last value for ever. Small segments let it keep up with heartbeats. */
const CONFIGS = { "cleanup.policy": "compact", "segment.bytes": String(16 << 20) };

/** New values by key. `null` removes one. */
export type Records = Map<string, string | null>;

interface Contents {
  values: Map<string, string>;
  next: number;
}

/** By topic id. A job opens many connections, and each then reads only what is new. */
const known = new Map<string, Contents>();

/** A map of texts in the first partition of a compacted topic. One write is one batch, and so is atomic. */
export class LedgerTopic {
  #topic: Topic | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly name: string,
  ) {}

  /** The values as they are now. */
  async read(): Promise<ReadonlyMap<string, string>> {
    this.#topic ??= await findTopic(this.cluster, this.name);
    const topic = this.#topic;
    if (!topic) return new Map();
    const contents = known.get(topic.id) ?? (await this.#start(topic));
    for (let end = Infinity; contents.next < end; ) {
      for (const fetched of await fetchFrom(this.cluster, [{ topic, partition: 0, offset: contents.next }])) {
        // Another connection may have read further in the meantime.
        for (const { offset, key, value } of fetched.messages)
          if (offset >= contents.next) this.#take(contents, key, value);
        contents.next = Math.max(contents.next, fetched.next);
        end = Math.min(end, fetched.end);
      }
    }
    return contents.values;
  }

  async write(records: Records): Promise<void> {
    if (records.size === 0) return;
    this.#topic ??= await ensureTopic(this.cluster, this.name, { partitions: 1, configs: CONFIGS });
    const messages = [...records].map(([key, value]) => ({
      key: Buffer.from(`${VERSION} ${key}`),
      value: value === null ? null : Buffer.from(value),
    }));
    await produce(this.cluster, [{ topic: this.#topic, partition: 0, messages }], "gzip");
  }

  async #start(topic: Topic): Promise<Contents> {
    const [next = 0] = await topicOffsets(this.cluster, topic, EARLIEST);
    const contents = known.get(topic.id) ?? { values: new Map(), next };
    known.set(topic.id, contents);
    return contents;
  }

  #take({ values }: Contents, key: Buffer | null, value: Buffer | null): void {
    const [, version, name = ""] = /^(\S*) (.*)$/s.exec(key?.toString() ?? "") ?? [];
    if (version !== VERSION) {
      throw new TableferryError(
        "LEDGER_TOO_NEW",
        `the topic ${this.name} has a message that this version didn't write`,
        {
          hint: "Upgrade Tableferry, or name another topic with ?ledger_topic=NAME.",
        },
      );
    }
    if (value === null) values.delete(name);
    else values.set(name, value.toString());
  }
}
