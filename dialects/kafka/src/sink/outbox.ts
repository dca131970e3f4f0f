import { type Batch, type Outgoing, produce } from "../client/produce.js";
import type { Topic } from "../client/topics.js";
import type { Target } from "./target.js";

/** Below Kafka's default limit of 1 MiB, even if nothing can be compressed. */
const BATCH_BYTES = 900 << 10;
const MESSAGE_OVERHEAD = 24;
const MOST_BYTES = 4 << 20;

/** Messages that wait to be sent. A partition has one request at a time, so a failure can't change their order. */
export class Outbox {
  readonly #queues = new Map<string, (Batch & { bytes: number })[]>();
  #bytes = 0;

  constructor(private readonly target: Target) {}

  get isFull(): boolean {
    return this.#bytes >= MOST_BYTES;
  }

  add(topic: Topic, partition: number, message: Outgoing): void {
    const bytes = (message.key?.length ?? 0) + (message.value?.length ?? 0) + MESSAGE_OVERHEAD;
    const name = `${topic.name} ${partition}`;
    const queue = this.#queues.get(name) ?? [];
    this.#queues.set(name, queue);
    const last = queue.at(-1);
    this.#bytes += bytes;
    if (!last || last.bytes + bytes > BATCH_BYTES) queue.push({ topic, partition, messages: [message], bytes });
    else {
      last.messages.push(message);
      last.bytes += bytes;
    }
  }

  async send(): Promise<void> {
    const { cluster, settings } = this.target;
    const queues = [...this.#queues.values()];
    this.#queues.clear();
    this.#bytes = 0;
    while (queues.some((queue) => queue.length > 0))
      await produce(
        cluster,
        queues.flatMap((queue) => queue.shift() ?? []),
        settings.compression,
      );
  }
}
