import type { RecordsBatch } from "@platformatic/kafka";

const LOG_APPEND_TIME = 1 << 3;
const TRANSACTIONAL = 1 << 4;
const CONTROL = 1 << 5;

export interface Message {
  offset: number;
  /** In epoch milliseconds. */
  time: number;
  key: Buffer | null;
  value: Buffer | null;
}

/** One partition's answer to a fetch. */
export interface PartitionAnswer {
  records?: RecordsBatch[];
  abortedTransactions: { producerId: bigint; firstOffset: bigint }[];
}

/**
 * The messages from an offset on, without those of aborted transactions and without the markers that end transactions.
 * `next` is the offset after all that the answer covers.
 */
export function committedMessages({ records = [], abortedTransactions }: PartitionAnswer, from: number) {
  const coming = abortedTransactions.toSorted((a, b) => Number(b.firstOffset - a.firstOffset));
  const aborting = new Set<bigint>();
  const messages: Message[] = [];
  let next = from;
  for (const batch of records) {
    const { attributes, producerId } = batch;
    const first = Number(batch.firstOffset);
    const end = first + batch.lastOffsetDelta + 1;
    next = Math.max(next, end);
    for (let last = coming.at(-1); last && last.firstOffset < end; last = coming.at(-1)) {
      aborting.add(last.producerId);
      coming.pop();
    }
    // Either marker ends its producer's transaction.
    if (attributes & CONTROL) aborting.delete(producerId);
    if (attributes & CONTROL || (attributes & TRANSACTIONAL && aborting.has(producerId))) continue;
    const isAppendTime = (attributes & LOG_APPEND_TIME) !== 0;
    const base = Number(isAppendTime ? batch.maxTimestamp : batch.firstTimestamp);
    for (const { offsetDelta, timestampDelta, key, value } of batch.records) {
      const time = isAppendTime ? base : base + Number(timestampDelta);
      if (first + offsetDelta >= from) messages.push({ offset: first + offsetDelta, time, key, value });
    }
  }
  return { messages, next };
}
