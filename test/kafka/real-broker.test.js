// What the mock can't show. These are skipped without TABLEFERRY_TEST_KAFKA_URL or Docker.
import { Producer, stringSerializers } from "@platformatic/kafka";
import { expect, onTestFinished } from "vitest";
import { database } from "../support/databases.js";
import { soon, startFollowing } from "../support/following.js";
import { copy, failure, readRows } from "../support/jobs.js";
import { change, kafkaServer } from "../support/kafka.js";

const kafka = await kafkaServer();
const test = kafka.realTest;
const insert = (id) => change("c", null, { id });

test("aborted transactions give nothing, and an open one waits", async () => {
  const topic = await kafka.topic();
  const producer = new Producer({
    clientId: "test",
    bootstrapBrokers: kafka.brokers.split(","),
    serializers: stringSerializers,
    idempotent: true,
    transactionalId: topic.name,
  });
  onTestFinished(() => producer.close());
  async function begin(id) {
    const transaction = await producer.beginTransaction();
    await transaction.send({ messages: [{ topic: topic.name, partition: 0, value: JSON.stringify(insert(id)) }] });
    return transaction;
  }
  await (await begin(1)).abort();
  await (await begin(2)).commit();
  const open = await begin(3);
  expect(await readRows(topic)).toEqual([{ id: 2n }]);
  await open.commit();
  await soon(async () => expect(await readRows(topic)).toEqual([{ id: 2n }, { id: 3n }]));
});

test("a partition that is added while the job runs is picked up", async () => {
  const topic = await kafka.topic();
  await topic.send(0, [insert(1)]);
  const to = await database("sqlite");
  await startFollowing(topic, to);
  await kafka.admin((client) =>
    client.createPartitions({ topics: [{ name: topic.name, count: 5, assignments: null }] }),
  );
  await topic.send(4, [insert(2)]);
  await soon(async () => expect(await to.rows("t")).toEqual([["1"], ["2"]]));
});

test("a topic that is deleted and created again is POSITION_LOST", async () => {
  const topics = kafka.namespace();
  const topic = await topics.create("t");
  await topic.send(0, [insert(1)]);
  const to = await database("sqlite");
  await copy(topic, to);
  await kafka.admin((client) => client.deleteTopics({ topics: [topic.name] }));
  await soon(() => topics.create("t"));
  await topic.send(0, [insert(2), insert(3)]);
  expect((await failure(copy(topic, to))).code).toBe("POSITION_LOST");
});

test("a new topic gets the partitions that are asked for, and the ledger is compacted", async () => {
  const topics = kafka.namespace();
  const ledger = `${topics.prefix}ledger`;
  await copy(await database("sqlite", "CREATE TABLE t (id int)"), topics.with({ partitions: 7, ledger_topic: ledger }));
  expect(await kafka.run(["-L", "-t", `${topics.prefix}t`])).toContain("with 7 partitions");
  const resources = [{ resourceType: 2, resourceName: ledger, configurationKeys: ["cleanup.policy"] }];
  const [{ configs }] = await kafka.admin((client) => client.describeConfigs({ resources }));
  expect(configs).toMatchObject([{ value: "compact" }]);
});

test("a row that is larger than the broker takes names the setting", async () => {
  const source = await database("sqlite", "CREATE TABLE t (v BLOB); INSERT INTO t VALUES (randomblob(3000000))");
  const { problems } = await failure(copy(source, kafka.namespace()));
  expect(problems).toMatchObject([{ code: "LIMIT_EXCEEDED", hint: expect.stringContaining("max.message.bytes") }]);
});
