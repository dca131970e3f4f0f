import { read, tables } from "@tableferry/core";
import dialect from "@tableferry/kafka";
import { describe, expect, onTestFinished } from "vitest";
import { database } from "../support/databases.js";
import { soon, startFollowing } from "../support/following.js";
import { command, copy, dialects, failure, readRows } from "../support/jobs.js";
import { change, kafkaServer, PARTITIONS } from "../support/kafka.js";

const kafka = await kafkaServer();
const { test } = kafka;
const insert = (row, time) => [{ id: row.id }, change("c", null, row, time)];
const idsOf = async (from) => (await readRows(from)).map(({ id }) => Number(id)).sort((a, b) => a - b);
const problem = async (promise) => failure(promise).then((error) => error.problems?.[0] ?? error);

test("an insert, an update and a delete give four records, and a tombstone none", async () => {
  const topic = await kafka.topic("customers");
  const alice = { id: 1, name: "Alice" };
  const bob = { id: 1, name: "Bob" };
  const changes = [change("c", null, alice), change("u", alice, bob), change("d", bob, null), null];
  await topic.send(
    2,
    changes.map((each) => [{ id: 1 }, each]),
  );
  const args = ["read", `kafka://${kafka.brokers}/${topic.name}`, "--format", "debezium-json"];
  const { stdout, stderr, status } = await command(args);
  expect({ stderr, status }).toEqual({ stderr: "", status: 0 });
  expect(stdout.match(/.+/g).map((line) => JSON.parse(line))).toEqual([
    { table: topic.name, cdcOperation: "INSERT", input: alice },
    { table: topic.name, cdcOperation: "UPDATE_BEFORE", input: alice },
    { table: topic.name, cdcOperation: "UPDATE_AFTER", input: bob },
    { table: topic.name, cdcOperation: "DELETE", input: bob },
  ]);
});

test("every codec is read, and a message may have several lines", async () => {
  const topic = await kafka.topic();
  const codecs = ["gzip", "snappy", "lz4", "zstd"];
  const row = (codec) => ({ codec, padding: "é".repeat(40_000) });
  for (const codec of codecs)
    await topic.send(0, [JSON.stringify(row(codec), null, 2)], { "compression.codec": codec });
  expect(await readRows(topic.with({ format: "jsonl" }))).toEqual(codecs.map(row));
});

test("Canal's and Maxwell's topics are applied by the keys that they name", async () => {
  const [canal, maxwell] = [await kafka.topic("c"), await kafka.topic("m")];
  const ofCanal = (type, row, old) => ({
    type,
    data: [row],
    old: old && [old],
    pkNames: ["id"],
    mysqlType: { id: "int", n: "int" },
  });
  await canal.send(1, [ofCanal("INSERT", { id: "1", n: "5" }), ofCanal("UPDATE", { id: "1", n: "6" }, { n: "5" })]);
  const ofMaxwell = (type, data, old) => [
    { database: "shop", table: "m", "pk.id": 1 },
    { type, data, old },
  ];
  await maxwell.send(3, [ofMaxwell("insert", { id: 1, n: 5 }), ofMaxwell("update", { id: 1, n: 7 }, { n: 5 })]);
  const to = await database("sqlite");
  await copy(canal.with({ format: "canal-json" }), to);
  await copy(maxwell.with({ format: "maxwell-json" }), to);
  expect([await to.rows("c"), await to.rows("m")]).toEqual([[["1", "6"]], [["1", "7"]]]);
  expect([await to.primaryKey("c"), await to.primaryKey("m")]).toEqual([["id"], ["id"]]);
});

test("plain rows that share a message key all arrive", async () => {
  const topic = await kafka.topic();
  await topic.send(
    0,
    [1, 2].map((n) => [{ id: 1 }, { id: 1, n }]),
  );
  const to = await database("sqlite");
  expect((await copy(topic.with({ format: "jsonl" }), to)).warnings).toEqual([]);
  expect(await to.column("SELECT n FROM t ORDER BY n")).toEqual(["1", "2"]);
});

test("following takes in new messages, columns, wider types and topics", async () => {
  const topics = kafka.namespace();
  const [first, second] = [await topics.create("a"), await topics.create("b")];
  const declared = (type, after) => ({
    schema: { fields: [{ field: "after", fields: [{ field: "id", type }] }] },
    payload: change("c", null, after),
  });
  await first.send(0, [[{ schema: {}, payload: { id: 1 } }, declared("int16", { id: 1 })]]);
  const to = await database("postgres");
  const from = { url: `kafka://${kafka.brokers}?format=debezium-json` };
  const { stop } = await startFollowing(from, to, { source: { tables: [`${topics.prefix}*`] } });
  await first.send(3, [declared("int64", { id: 2 ** 40, none: null }), change("c", null, { id: 3, flag: true })]);
  await second.send(1, [insert({ id: 9 })]);
  await soon(async () => expect(await to.rows("b")).toEqual([["9"]]));
  await stop();
  expect(await to.rows("a")).toEqual([
    ["1", null],
    ["3", "t"],
    ["1099511627776", null],
  ]);
  expect(await to.primaryKey("a")).toEqual(["id"]);
});

test("a silent partition holds the watermark back until it is idle", async () => {
  const topic = await kafka.topic();
  const start = Date.UTC(2024, 0, 1);
  for (const partition of [0, 1, 2]) await topic.send(partition, [insert({ id: partition }, start + partition * 1000)]);
  await topic.send(0, [insert({ id: 9 }, start + 60_000)]);
  async function records(job, count) {
    const found = [];
    for await (const record of read(
      { source: { url: topic.url }, maxOutOfOrderness: 0, follow: true, ...job },
      { dialects },
    )) {
      found.push(record.watermark ?? record.eventTime.slice(14, 19));
      if (found.length === count) break;
    }
    return found;
  }
  const TIMES = ["00:00", "00:01", "00:02", "01:00"];
  expect((await records({ untilCaughtUp: true })).sort()).toEqual(TIMES);
  const idling = await records({ idleness: "1s" }, 5);
  expect(idling.slice(0, 4).sort()).toEqual(TIMES);
  expect(idling[4]).toBe("2024-01-01T00:00:01Z");

  await topic.send(3, [insert({ id: 3 }, start + 30_000)]);
  expect(await records({ untilCaughtUp: true })).toContain("2024-01-01T00:00:01Z");
});

test("@commit is the message's own time if the change has none", async () => {
  const topic = await kafka.topic();
  const before = Date.now();
  await topic.send(0, [{ id: 1 }]);
  const times = [];
  for await (const { eventTime } of read(
    { source: topic.with({ format: "jsonl" }), eventTime: "@commit" },
    { dialects },
  ))
    times.push(Date.parse(eventTime));
  expect(times).toEqual([expect.toSatisfy((time) => time >= before && time <= Date.now())]);
});

describe("start", () => {
  test("may be the end, an offset or a group's", async () => {
    const topic = await kafka.topic();
    await topic.send(
      0,
      [1, 2, 3].map((id) => insert({ id })),
    );
    await topic.send(1, [insert({ id: 4 })]);
    expect(await idsOf(topic.with({ start: `${topic.name}-0:2` }))).toEqual([3, 4]);
    expect((await problem(readRows(topic.with({ start: `${topic.name}-7:2` })))).code).toBe("INVALID_URL");
    expect((await problem(readRows(topic.with({ start: `${topic.name}-1:2` })))).code).toBe("POSITION_LOST");

    const to = await database("sqlite");
    await copy(topic.with({ start: "latest" }), to);
    const stored = ["-X", `group.id=${topic.name}`, "-X", "auto.offset.reset=earliest", "-o", "stored"];
    await kafka.run(["-C", "-t", topic.name, "-p", "0", "-c", "3", ...stored]);
    await topic.send(0, [insert({ id: 5 })]);
    await copy(topic.with({ start: "latest" }), to);
    expect(await to.rows("t")).toEqual([["5"]]);
    expect(await idsOf(topic.with({ start: `group:${topic.name}` }))).toEqual([4, 5]);
  });

  // The mock doesn't look offsets up by time.
  kafka.realTest("may be a time", async () => {
    const topic = await kafka.topic();
    await topic.send(0, [insert({ id: 1 })]);
    const start = new Date().toISOString();
    await topic.send(0, [insert({ id: 2 })]);
    expect(await idsOf(topic.with({ start }))).toEqual([2]);
  });
});

test("a partition that the stored offsets lack is read from its beginning", async () => {
  const topic = await kafka.topic();
  for (const partition of PARTITIONS) await topic.send(partition, [insert({ id: partition })]);
  const source = await dialect.openSource(topic, { signal: new AbortController().signal, warn: expect.unreachable });
  onTestFinished(source.close);
  const [table] = await source.changes.describe([{ name: topic.name }]);
  async function catchUp(offsets) {
    const stream = await source.changes.open({ name: "" }, [
      { table, position: await source.changes.position(), offsets },
    ]);
    onTestFinished(() => stream.close());
    const events = [];
    for await (const group of stream)
      if (events.push(...group) && group.some(({ caughtUp }) => caughtUp)) return events;
  }
  const { offsets } = (await catchUp()).findLast(({ type }) => type === "commit");
  expect(offsets.next).toEqual({ 0: "1", 1: "1", 2: "1", 3: "1" });
  const rows = (await catchUp({ ...offsets, next: { 0: "1", 1: "1", 2: "1" } })).filter(({ type }) => type === "rows");
  expect(rows.flatMap(({ batch }) => [...batch.rows()])).toEqual([{ id: 3n }]);
  const recreated = { ...offsets, options: { ...offsets.options, topicId: "another" } };
  expect((await failure(catchUp(recreated))).code).toBe("POSITION_LOST");
});

test("an offset that retention has removed is POSITION_LOST, and --restart reads what is left", async () => {
  const topic = await kafka.topic();
  const to = await database("sqlite");
  await topic.send(0, [insert({ id: 0, pad: "" })]);
  await copy(topic, to);
  await topic.send(
    0,
    [1, 2, 3, 4, 5, 6, 7].map((id) => insert({ id, pad: "x".repeat(900_000) })),
  );
  const removal = { topics: [{ name: topic.name, partitions: [{ partition: 0, offset: 3n }] }] };
  if (kafka.isReal) await kafka.admin((client) => client.deleteRecords(removal));
  expect(await failure(copy(topic, to))).toMatchObject({
    code: "POSITION_LOST",
    message: `${topic.name}, partition 0, no longer has the offset 1`,
  });
  await copy(topic, to, { job: { restart: true } });
  expect(await to.column("SELECT id FROM t ORDER BY id")).toEqual(["3", "4", "5", "6", "7"]);
});

describe("a message that can't be decoded", () => {
  const BAD = [
    '{"op":"c","after":{"id":',
    Buffer.from([0, 0, 0, 0, 7, 2]),
    Buffer.from([123, 255]),
    change("u", { id: 1 }, { name: "keyless" }),
  ];
  async function damaged() {
    const topic = await kafka.topic();
    await topic.send(2, [insert({ id: 1, name: "a" }), ...BAD, insert({ id: 2, name: "b" })]);
    return topic;
  }

  test("stops the job after the messages before it, and skip sets it aside once", async () => {
    const topic = await damaged();
    const to = await database("postgres");
    expect(await failure(copy(topic, to))).toMatchObject({
      code: "BAD_VALUE",
      message: `${topic.name}, partition 2, offset 1: the message ends inside its object`,
      hint: expect.stringContaining("skip"),
    });
    expect(await to.rows("t")).toEqual([["1", "a"]]);
    for (const _ of [1, 2]) await copy(topic, to, { onBadValue: "skip" });
    expect(await to.rows("t")).toEqual([
      ["1", "a"],
      ["2", "b"],
    ]);
    const rejects = (await to.column("SELECT row_data FROM _tableferry_rejects ORDER BY reason")).map((each) =>
      JSON.parse(each),
    );
    expect(rejects.map(({ partition, offset }) => [partition, offset])).toEqual([
      [2, 1],
      [2, 2],
      [2, 3],
      [2, 4],
    ]);
    expect(rejects.map(({ message }) => message)).toEqual([
      BAD[0],
      "\0\0\0\0\x07\x02",
      "0x7bff",
      JSON.stringify(BAD[3]),
    ]);
  });

  test("is named in a warning by a read that skips it", async () => {
    const { stderr, stdout, status } = await command(["read", (await damaged()).with({ on_bad_message: "skip" }).url]);
    expect(status).toBe(0);
    expect(stderr.match(/Skipped \S+, partition 2, offset \d/g)).toHaveLength(3);
    expect(stdout).toContain('"name":"b"');
  });
});

test("another program's truncation among several partitions isn't guessed at", async () => {
  const topic = await kafka.topic();
  await topic.send(0, [insert({ id: 1 }), change("t"), insert({ id: 2 })]);
  const [kept, emptied] = [await database("sqlite"), await database("sqlite")];
  expect((await failure(copy(topic, kept))).hint).toContain("truncations=skip");
  await copy(topic.with({ truncations: "skip" }), kept);
  await copy(topic.with({ truncations: "apply" }), emptied);
  expect([await kept.rows("t"), await emptied.rows("t")]).toEqual([[["1"], ["2"]], [["2"]]]);
});

test("a missing topic, an empty one and a wrong format are told apart", async () => {
  const topic = await kafka.topic("orders");
  const missing = { url: topic.url.replace("orders", "order") };
  expect(await problem(readRows(missing))).toMatchObject({
    code: "TABLE_NOT_FOUND",
    hint: `Did you mean ${topic.name}?`,
  });
  expect((await problem(readRows(topic))).message).toContain("has no rows yet");
  expect(await readRows(topic.with({ schema: '{"id":"int"}' }))).toEqual([]);
  await topic.send(0, [{ id: 1 }]);
  const listed = await tables({ source: { url: `kafka://${kafka.brokers}` } }, { dialects });
  expect(listed).toContainEqual({ source: topic.name, primaryKey: [], estimatedRows: undefined, splitBy: [] });
  expect((await problem(readRows(topic))).hint).toContain("format=jsonl");
  expect((await problem(readRows({ url: topic.url.replace(/\?.*/, "") }))).message).toContain(
    "doesn't tell its format",
  );
});
