// What happens when a job, its topics or their messages change after its first run.
import dialect from "@tableferry/kafka";
import { expect, onTestFinished } from "vitest";
import { database, server } from "../support/databases.js";
import { catchUp } from "../support/following.js";
import { copy, failure, readRows } from "../support/jobs.js";
import { change, kafkaServer } from "../support/kafka.js";

const kafka = await kafkaServer();
const { test } = kafka;
const withPostgres = server("postgres") ? test : test.skip;
const insert = (row) => [{ id: row.id }, change("c", null, row)];
const problem = async (promise) => failure(promise).then((error) => error.problems?.[0] ?? error);
const RESTART = { job: { restart: true } };
const NEEDS_RESTART = { code: "SCHEMA_CHANGED", hint: expect.stringContaining("restart") };

test("changed options don't empty a topic's table unasked", async () => {
  const topic = await kafka.topic();
  const to = await database("sqlite");
  await topic.send(0, [insert({ id: 1, n: 2 })]);
  await copy(topic, to);
  const narrower = { source: { excludeColumns: ["n"] } };
  expect(await problem(copy(topic, to, narrower))).toMatchObject(NEEDS_RESTART);
  await copy(topic, to);
  expect(await to.rows("t")).toEqual([["1", "2"]]);
  await copy(topic, to, { ...narrower, ...RESTART });
  expect(await to.rows("t")).toEqual([["1"]]);
});

test("with start=latest, a topic that joins later is read from its beginning", async () => {
  const topics = kafka.namespace();
  const to = await database("sqlite");
  await (await topics.create("a")).send(0, [insert({ id: 1 })]);
  await copy(topics.with({ start: "latest" }), to);
  await (await topics.create("b")).send(0, [insert({ id: 2 })]);
  await copy(topics.with({ start: "latest" }), to);
  expect([await to.rows("a"), await to.rows("b")]).toEqual([[], [["2"]]]);
});

test("an edited schema stops the job until it is restarted", async () => {
  const topic = await kafka.topic();
  const to = await database("sqlite");
  const declaring = (schema) => topic.with({ schema: JSON.stringify(schema), only_schema: true });
  await topic.send(0, [insert({ id: 1, n: 2 })]);
  for (const _ of [1, 2]) await copy(declaring({ id: "int" }), to, { job: { name: "j" } });
  for (const schema of [{ id: "string" }, { id: "int", n: "int" }])
    expect(await problem(copy(declaring(schema), to, { job: { name: "j" } }))).toMatchObject(NEEDS_RESTART);
  await copy(declaring({ id: "int", n: "int" }), to, { job: { name: "j", restart: true } });
  expect(await to.rows("t")).toEqual([["1", "2"]]);
});

withPostgres("a decimal keeps its digits on both sides when its scale changes", async () => {
  const topic = await kafka.topic();
  const to = await database("postgres");
  const typed = (type, id, n) => ({
    type: "INSERT",
    data: [{ id, n }],
    pkNames: ["id"],
    mysqlType: { id: "int", n: type },
  });
  await topic.send(0, [typed("decimal(10,2)", "1", "12345678.12"), typed("decimal(8,4)", "2", "1.2345")]);
  await copy(topic.with({ format: "canal-json" }), to);
  expect(await to.column("SELECT n FROM t ORDER BY id")).toEqual(["12345678.1200", "1.2345"]);
});

withPostgres.each([
  [1, ""],
  [1, true],
  [1, "abc"],
  [true, "no"],
])("after %j, the value %j is refused until its column is text", async (first, later) => {
  const topic = await kafka.topic();
  const to = await database("postgres");
  await topic.send(0, [insert({ id: 1, n: first })]);
  await copy(topic, to);
  await topic.send(0, [insert({ id: 2, n: later })]);
  expect((await problem(copy(topic, to))).code).toBe("BAD_VALUE");
  await to.query("ALTER TABLE t ALTER n TYPE text");
  await copy(topic, to);
  expect(await to.column("SELECT n FROM t ORDER BY id")).toEqual([`${first}`, `${later}`]);
});

test("an added partition waits for what the older ones have", async () => {
  const topic = await kafka.topic();
  await topic.send(3, [insert({ id: 9, pad: "" })]);
  // Each takes a fetch of its own.
  for (const id of [1, 2, 3]) await topic.send(0, [insert({ id, pad: "x".repeat(600_000) })]);
  const source = await dialect.openSource(topic, { signal: new AbortController().signal, warn: expect.unreachable });
  onTestFinished(source.close);
  const [table] = await source.changes.describe([{ name: topic.name }]);
  async function eventsFrom(offsets) {
    const position = await source.changes.position();
    const stream = await source.changes.open({ name: "" }, [{ table, position, offsets }]);
    onTestFinished(() => stream.close());
    const events = [];
    for await (const group of stream)
      if (events.push(...group) && group.some(({ caughtUp }) => caughtUp)) return events;
  }
  const firstOffsets = (events) => events.find(({ type }) => type === "commit").offsets;
  const ids = (events) => events.flatMap(({ batch }) => [...(batch?.rows() ?? [])]).map(({ id }) => id);
  const events = await eventsFrom({ ...firstOffsets(await eventsFrom()), next: { 0: "0", 1: "0", 2: "0" } });
  expect(ids(events)).toEqual([1n, 2n, 3n, 9n]);
  expect(ids(await eventsFrom(firstOffsets(events)))).toEqual([1n, 2n, 3n, 9n]);
});

test("a start that retention has passed advises start=earliest", async () => {
  const topic = await kafka.topic();
  await topic.send(
    0,
    [0, 1, 2, 3, 4, 5, 6, 7].map((id) => insert({ id, pad: "x".repeat(900_000) })),
  );
  const removal = { topics: [{ name: topic.name, partitions: [{ partition: 0, offset: 3n }] }] };
  if (kafka.isReal) await kafka.admin((client) => client.deleteRecords(removal));
  expect(await problem(readRows(topic.with({ start: `${topic.name}-0:0` })))).toMatchObject({
    message: expect.stringContaining("is to start at the offset 0"),
    hint: expect.stringContaining("start=earliest"),
  });
});

test("a parameter that the format lacks is refused, and a table that matches nothing is warned of", async () => {
  const topic = await kafka.topic();
  await topic.send(0, [insert({ id: 1 })]);
  for (const idle of [{ table: "t" }, { time_unit: "ms" }, { decimal_encoding: "string" }, { truncations: "skip" }])
    expect((await problem(readRows(topic.with({ format: "jsonl", ...idle })))).code).toBe("INVALID_URL");
  const { warnings } = await copy(topic.with({ table: "x", schema: '{"id":"int"}' }), await database("sqlite"));
  expect(warnings.join()).toContain("is a change to the table x");
});

const ITEMS = "CREATE TABLE t (id int PRIMARY KEY, a text, b text); INSERT INTO t VALUES (1, '1', 'b')";

withPostgres("a topic with others' messages isn't truncated unasked", async () => {
  const source = await database("postgres", ITEMS);
  const topics = kafka.namespace();
  const topic = await topics.create("t");
  await topic.send(0, [insert({ id: 7 })]);
  await catchUp(source, topics);
  const narrower = { source: { excludeColumns: ["b"] } };
  expect((await problem(catchUp(source, topics, narrower))).message).toContain("has rows of others");
  expect(await topic.messages()).toHaveLength(2);
  await catchUp(source, topics, { ...narrower, ...RESTART, mode: "replace" });
  expect((await topic.messages()).map(({ value }) => value.payload?.op)).toContain("t");
});

withPostgres("a column that is renamed or dropped in a topic is warned of", async () => {
  const source = await database("postgres", ITEMS);
  const topics = kafka.namespace();
  const options = { schemaChanges: "evolve" };
  await catchUp(source, topics, options);
  await source.query("ALTER TABLE t RENAME a TO c; INSERT INTO t VALUES (2)");
  expect((await catchUp(source, topics, options)).warnings.join()).toContain("a was renamed to c");
  await source.query("ALTER TABLE t DROP b; INSERT INTO t VALUES (3)");
  expect((await catchUp(source, topics, options)).warnings.join()).toContain("b was dropped");
});

test("a topic as a target counts its rejects across runs", async () => {
  const topic = await kafka.topic();
  const to = kafka.namespace();
  const options = { onBadValue: "skip", maxRejects: 1 };
  await topic.send(0, [insert({ id: 1 }), "{"]);
  await copy(topic, to, options);
  await topic.send(0, ["["]);
  expect((await problem(copy(topic, to, options))).code).toBe("LIMIT_EXCEEDED");
});
