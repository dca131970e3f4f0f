import { fetchV12 } from "@platformatic/kafka";
import { spellOption, TableferryError } from "@tableferry/sdk";
import type { Cluster } from "./cluster.js";
import "./codecs.js";
import { committedMessages, type Message } from "./messages.js";
import { byLeader, codeOf, type PartitionOf } from "./topics.js";

/** These count compressed bytes, which may unpack to many times as much. A larger batch still comes, by itself. */
const PARTITION_BYTES = 256 << 10;
const BROKER_BYTES = 1 << 20;
const READ_COMMITTED = 1;

export interface Cursor extends PartitionOf {
  offset: number;
}

export interface Fetched<From> {
  from: From;
  messages: Message[];
  /** The offset after them, and after any that give nothing. */
  next: number;
  /** The partition's end, without the transactions that are open. */
  end: number;
}

/** Fetches from each cursor. A broker that has nothing waits up to `wait` milliseconds for a message. */
export async function fetchFrom<From extends Cursor>(cluster: Cluster, cursors: readonly From[], wait = 0) {
  const fetched: Fetched<From>[] = [];
  await byLeader(cluster, cursors, async (leader, own) => {
    const asked = own.map(([topicId, items]) => ({
      topicId,
      partitions: items.map(({ partition, offset }) => ({
        partition,
        fetchOffset: BigInt(offset),
        partitionMaxBytes: PARTITION_BYTES,
        currentLeaderEpoch: -1,
        lastFetchedEpoch: -1,
      })),
    }));
    const about = `read ${own.map(([name]) => name).join(", ")}`;
    const response = await cluster.send(
      about,
      (to) => fetchV12.api.async(to, wait, 1, BROKER_BYTES, READ_COMMITTED, 0, -1, asked, [], ""),
      leader,
    );
    cluster.check(response.errorCode, about);
    const byTopic = new Map(own);
    for (const { topicId: name, partitions } of response.responses) {
      for (const answer of partitions) {
        const from = byTopic.get(name)?.find(({ partition }) => partition === answer.partitionIndex) as From;
        if (answer.errorCode === codeOf("OFFSET_OUT_OF_RANGE"))
          throw positionLost(`${name}, partition ${from.partition}, no longer has the offset ${from.offset}`);
        cluster.check(answer.errorCode, `read ${name}`);
        fetched.push({ from, end: Number(answer.lastStableOffset), ...committedMessages(answer, from.offset) });
      }
    }
  });
  return fetched;
}

export function positionLost(message: string): TableferryError {
  const restart = `Pass ${spellOption("restart", true)} to empty the table and apply what the topic has now.`;
  const goOn = `To keep the rows and accept the gap, give the job a new ${spellOption("name")} and ${spellOption("mode", "append")}.`;
  const start = "Either reads from start again, so use ?start=earliest (start_mode = earliest in a job file).";
  return new TableferryError("POSITION_LOST", message, { hint: `${restart} ${goOn} ${start}` });
}
