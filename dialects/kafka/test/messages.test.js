import { compressionsAlgorithms } from "@platformatic/kafka";
import { expect, test } from "vitest";
import "../dist/client/codecs.js";
import { committedMessages } from "../dist/client/messages.js";

const TRANSACTIONAL = 16;
const MARKER = 48;

const batch = (firstOffset, producerId, attributes, ...values) => ({
  firstOffset: BigInt(firstOffset),
  producerId: BigInt(producerId),
  attributes,
  lastOffsetDelta: values.length - 1,
  firstTimestamp: 1000n,
  maxTimestamp: 5000n,
  records: values.map((value, offsetDelta) => ({ value, offsetDelta, key: null, timestampDelta: BigInt(offsetDelta) })),
});

test("aborted transactions and markers give nothing, while others between them do", () => {
  const records = [
    batch(0, 7, TRANSACTIONAL, "aborted", "aborted"),
    batch(2, 8, TRANSACTIONAL, "another producer's"),
    batch(3, -1, 0, "plain"),
    batch(4, 7, MARKER, "abort"),
    batch(5, 7, TRANSACTIONAL, "committed"),
    batch(6, 7, MARKER, "commit"),
    batch(7, 7, TRANSACTIONAL, "aborted"),
    batch(8, 7, MARKER, "abort"),
  ];
  const abortedTransactions = [7n, 0n].map((firstOffset) => ({ producerId: 7n, firstOffset }));
  const { messages, next } = committedMessages({ records, abortedTransactions }, 0);
  expect(messages.map(({ value }) => value)).toEqual(["another producer's", "plain", "committed"]);
  expect(next).toBe(9);
});

test("a batch is read from the offset on, with the broker's time if the topic keeps that", () => {
  const answer = { records: [batch(10, -1, 0, "a", "b"), batch(12, -1, 8, "c")], abortedTransactions: [] };
  expect(committedMessages(answer, 11).messages).toMatchObject([
    { offset: 11, time: 1001 },
    { offset: 12, time: 5000 },
  ]);
});

test("snappy is read in the frames that Java's producer writes", () => {
  const { compressSync, decompressSync } = compressionsAlgorithms.snappy;
  const blocks = ["a".repeat(900), "b".repeat(900)].flatMap((text) => {
    const block = compressSync(Buffer.from(text));
    return [Buffer.from([0, 0, 0, block.length]), block];
  });
  const framed = Buffer.concat([Buffer.from("\x82SNAPPY\0\0\0\0\x01\0\0\0\x01", "latin1"), ...blocks]);
  expect(decompressSync(framed).toString()).toBe("a".repeat(900) + "b".repeat(900));
});
