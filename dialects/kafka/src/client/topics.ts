import { setTimeout as sleep } from "node:timers/promises";
import { createTopicsV7, listOffsetsV7, metadataV12, protocolErrors } from "@platformatic/kafka";
import { driverError, groupBy } from "@tableferry/sdk";
import type { Address } from "../url.js";
import type { Cluster } from "./cluster.js";

export const codeOf = (name: string) => protocolErrors[name]?.code as number;
const CREATE_TOPICS = 19;
const CREATION_MILLISECONDS = 30_000;
/** In place of a time, to ask for a partition's first offset or for its end. */
export const EARLIEST = -2;
export const LATEST = -1;

export interface Topic {
  name: string;
  /** A topic that is deleted and created again gets another. */
  id: string;
  isInternal: boolean;
  /** The id of each partition's leader, or -1. */
  leaders: number[];
}

export interface PartitionOf {
  topic: Topic;
  partition: number;
}

export const partitionsOf = (topic: Topic): PartitionOf[] =>
  topic.leaders.map((_, partition) => ({ topic, partition }));

/** Those of the named topics that exist. Without names, all that the login can see. */
export async function findTopics(
  cluster: Cluster,
  names: string[] | null,
  create = false,
): Promise<Map<string, Topic>> {
  const response = await cluster.send("list the topics", (to) => metadataV12.api.async(to, names, create, false));
  cluster.id = response.clusterId ?? "";
  cluster.controller = response.controllerId;
  cluster.brokers = new Map(response.brokers.map(({ nodeId, host, port }) => [nodeId, { host, port }]));
  const topics = new Map<string, Topic>();
  for (const { name, topicId: id, isInternal, errorCode, partitions } of response.topics) {
    if (errorCode === codeOf("UNKNOWN_TOPIC_OR_PARTITION") || errorCode === codeOf("LEADER_NOT_AVAILABLE")) continue;
    cluster.check(errorCode, `describe the topic ${name}`);
    const leaders = partitions.sort((a, b) => a.partitionIndex - b.partitionIndex).map(({ leaderId }) => leaderId);
    topics.set(name as string, { name: name as string, id, isInternal, leaders });
  }
  return topics;
}

export const findTopic = async (cluster: Cluster, name: string) => (await findTopics(cluster, [name])).get(name);

/** Calls `work` once for each broker that leads some of the partitions, all at once, with those grouped by topic. */
export async function byLeader<Item extends PartitionOf>(
  cluster: Cluster,
  items: readonly Item[],
  work: (leader: Address, topics: [name: string, items: Item[]][]) => Promise<void>,
): Promise<void> {
  const groups = groupBy(items, ({ topic, partition }) => topic.leaders[partition] as number);
  const calls = [...groups].map(async ([id, own]) => {
    const leader = cluster.brokers.get(id);
    if (!leader)
      throw driverError("CONNECTION_LOST", cluster.url.label, `${own[0].topic.name} has a partition with no leader`);
    await work(leader, [...groupBy(own, ({ topic }) => topic.name)]);
  });
  await Promise.all(calls);
}

/**
 * By topic, each partition's first offset at or after a time, or -1. An end leaves out the transactions that are open,
 * unless `uncommitted` is set.
 */
export async function offsetsAt(cluster: Cluster, topics: readonly Topic[], time: number, uncommitted = false) {
  const found = new Map(topics.map(({ name }) => [name, [] as number[]]));
  await byLeader(cluster, topics.flatMap(partitionsOf), async (leader, own) => {
    const asked = own.map(([name, items]) => ({
      name,
      partitions: items.map(({ partition }) => ({
        partitionIndex: partition,
        currentLeaderEpoch: -1,
        timestamp: BigInt(time),
      })),
    }));
    const response = await cluster.send(
      "list offsets",
      (to) => listOffsetsV7.api.async(to, -1, uncommitted ? 0 : 1, asked),
      leader,
    );
    for (const { name, partitions } of response.topics) {
      for (const { partitionIndex, errorCode, offset } of partitions) {
        cluster.check(errorCode, `list the offsets of ${name}`);
        (found.get(name) as number[])[partitionIndex] = Number(offset);
      }
    }
  });
  return found;
}

export async function topicOffsets(cluster: Cluster, topic: Topic, time: number, uncommitted = false) {
  return (await offsetsAt(cluster, [topic], time, uncommitted)).get(topic.name) as number[];
}

export const sum = (numbers: readonly number[]) => numbers.reduce((total, each) => total + each, 0);

/** Creates the topic unless it exists, and waits until its partitions have leaders. */
export async function ensureTopic(
  cluster: Cluster,
  name: string,
  { partitions = -1, configs = {} }: { partitions?: number; configs?: Record<string, string> },
): Promise<Topic> {
  const existing = await findTopic(cluster, name);
  if (existing) return existing;
  const about = `create the topic ${name}`;
  // A server that lacks the request makes a topic when it is first asked about.
  const canCreate = cluster.versions.has(CREATE_TOPICS);
  if (canCreate) {
    const settings = Object.entries(configs).map(([setting, value]) => ({ name: setting, value }));
    const topic = { name, numPartitions: partitions, replicationFactor: -1, assignments: [], configs: settings };
    const request = (to: Parameters<typeof createTopicsV7.api.async>[0]) =>
      createTopicsV7.api.async(to, [topic], CREATION_MILLISECONDS, false);
    // Only a cluster that uses ZooKeeper needs this to go to its controller, and others name any broker as that.
    const { topics } = await cluster.send(about, request, cluster.brokers.get(cluster.controller));
    for (const { errorCode, errorMessage } of topics)
      if (errorCode !== codeOf("TOPIC_ALREADY_EXISTS")) cluster.check(errorCode, about, errorMessage);
  }
  for (const deadline = Date.now() + CREATION_MILLISECONDS; Date.now() < deadline; await sleep(100)) {
    const topic = (await findTopics(cluster, [name], !canCreate)).get(name);
    const isReady = topic && (await topicOffsets(cluster, topic, LATEST).catch(() => undefined));
    if (topic && isReady) return topic;
  }
  throw driverError("CONNECTION_LOST", cluster.url.label, `the new topic ${name} has no leaders yet`);
}
