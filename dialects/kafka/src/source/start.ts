import { TableferryError } from "@tableferry/sdk";
import type { Cluster } from "../client/cluster.js";
import { findCoordinator, groupOffsets } from "../client/plain-requests.js";
import { EARLIEST, LATEST, type Topic, topicOffsets } from "../client/topics.js";
import type { Start } from "../url.js";

/** Where each partition of a topic is first read. One that `start` says nothing of is read from its beginning. */
export async function startingOffsets(cluster: Cluster, topic: Topic, start: Start): Promise<number[]> {
  const first = await topicOffsets(cluster, topic, EARLIEST);
  if (start.at === "earliest") return first;
  const ends = await topicOffsets(cluster, topic, LATEST);
  const chosen = (offsetOf: (partition: number) => number | undefined) =>
    first.map((earliest, partition) => {
      const offset = offsetOf(partition) ?? earliest;
      if (offset >= earliest) return offset;
      const message = `the job is to start at the offset ${offset}, which ${topic.name}, partition ${partition}, no longer has`;
      const hint = "To read what the topic has now, pass ?start=earliest (start_mode = earliest in a job file).";
      throw new TableferryError("POSITION_LOST", message, { hint });
    });
  switch (start.at) {
    case "time":
      return (await topicOffsets(cluster, topic, start.time)).map((offset, at) =>
        offset < 0 ? (ends[at] as number) : offset,
      );
    case "group": {
      const committed = await committedOffsets(cluster, topic, start.group);
      return chosen((partition) => committed.get(partition));
    }
    case "offsets":
      return chosen((partition) => start.offsets.get(`${topic.name}-${partition}`));
    default:
      return ends;
  }
}

async function committedOffsets(cluster: Cluster, topic: Topic, group: string): Promise<Map<number, number>> {
  const about = `read the offsets of the group ${group}`;
  const coordinator = await cluster.send(about, (to) => findCoordinator(to, group));
  cluster.check(coordinator.errorCode, about);
  const partitions = [...topic.leaders.keys()];
  const answers = await cluster.send(about, (to) => groupOffsets(to, group, topic.name, partitions), coordinator);
  for (const { errorCode } of answers) cluster.check(errorCode, about);
  const committed = answers.filter(({ offset }) => offset >= 0);
  if (committed.length === 0)
    cluster.options.warn(`The group ${group} has no offsets in ${topic.name}, which is read from its beginning.`);
  return new Map(committed.map(({ partition, offset }) => [partition, offset]));
}

/** Throws if `start` has an offset for a partition that none of the topics has. */
export function checkStart(start: Start, topics: readonly Topic[]): void {
  const names = topics.flatMap(({ name, leaders }) => leaders.map((_, partition) => `${name}-${partition}`));
  const stray = start.at === "offsets" ? [...start.offsets.keys()].find((name) => !names.includes(name)) : undefined;
  if (stray === undefined) return;
  throw new TableferryError("INVALID_URL", `start names ${stray}, which is no partition of the job's topics`, {
    hint: `Write each as TOPIC-PARTITION, such as ${names[0]}.`,
  });
}
