import { produceV9 } from "@platformatic/kafka";
import type { SinkSettings } from "../url.js";
import type { Cluster } from "./cluster.js";
import { byLeader, type PartitionOf } from "./topics.js";

const ALL_REPLICAS = -1;
const REPLICATION_MILLISECONDS = 30_000;

export interface Outgoing {
  key: Buffer | null;
  value: Buffer | null;
}

/** Messages that a partition takes together or not at all. */
export interface Batch extends PartitionOf {
  messages: Outgoing[];
}

/** Sends at most one batch for each partition, and resolves once every replica that is in sync has them. */
export function produce(cluster: Cluster, batches: readonly Batch[], compression: SinkSettings["compression"]) {
  return byLeader(cluster, batches, async (leader, own) => {
    const records = own.flatMap(([topic, items]) =>
      items.flatMap(({ partition, messages }) => messages.map(({ key, value }) => ({ topic, partition, key, value }))),
    ) as Parameters<typeof produceV9.createRequest>[2];
    const response = await cluster.send(
      `write to ${own.map(([name]) => name).join(", ")}`,
      (to) => produceV9.api.async(to, ALL_REPLICAS, REPLICATION_MILLISECONDS, records, { compression }),
      leader,
    );
    for (const { name, partitionResponses } of (response as produceV9.ProduceResponse).responses)
      for (const { errorCode, errorMessage } of partitionResponses)
        cluster.check(errorCode, `write to ${name}`, errorMessage);
  });
}
