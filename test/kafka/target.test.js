import { readJsonLines, status } from "@tableferry/core";
import { expect } from "vitest";
import { database, series, server } from "../support/databases.js";
import { catchUp } from "../support/following.js";
import { copy, dialects, failure, readRows, verify } from "../support/jobs.js";
import { kafkaServer } from "../support/kafka.js";
import { TYPE_CASES, TYPE_SETUP } from "../support/type-cases.js";

const kafka = await kafkaServer();
const test = server("postgres") ? kafka.test : kafka.test.skip;
const ITEMS = "CREATE TABLE items (id int PRIMARY KEY, name text); INSERT INTO items VALUES (1, 'Ann')";
const problem = async (promise) => failure(promise).then((error) => error.problems?.[0] ?? error);

test("every change is a message in Debezium's envelope, keyed by the primary key", async () => {
  const source = await database("postgres", `${ITEMS}; ALTER TABLE items REPLICA IDENTITY FULL`);
  const topics = kafka.namespace();
  await catchUp(source, topics);
  await source.query("UPDATE items SET name = 'Bo'; UPDATE items SET id = 2; DELETE FROM items");
  for (const _ of [1, 2]) await catchUp(source, topics);
  const messages = await topics.of("items").messages();
  const ofKey = (id) => messages.filter(({ key }) => key.id === id);
  const changes = (id) =>
    ofKey(id).map(({ value }) => value && [value.payload.op, value.payload.before, value.payload.after]);
  const [ann, bo, moved] = [
    { id: 1, name: "Ann" },
    { id: 1, name: "Bo" },
    { id: 2, name: "Bo" },
  ];
  expect(changes(1)).toEqual([["r", null, ann], ["u", ann, bo], ["d", bo, null], null]);
  expect(changes(2)).toEqual([["c", null, moved], ["d", moved, null], null]);
  expect(messages[0].value.schema.fields[1].fields).toMatchObject([
    { field: "id", type: "int32" },
    { field: "name", type: "string" },
  ]);
  expect(await status({ target: { url: topics.url } }, { dialects })).toHaveLength(1);
});

test("a key goes to the partition that Kafka's own producer would choose", async () => {
  const source = await database(
    "sqlite",
    `CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t SELECT n FROM ${series(40)}`,
  );
  const topics = kafka.namespace();
  await copy(source, topics);
  const other = await topics.create("other");
  await other.send(
    -1,
    Array.from({ length: 40 }, (_, at) => [{ id: at + 1 }, "1"]),
    { partitioner: "murmur2" },
  );
  const places = async (topic) =>
    Object.fromEntries((await topic.messages()).map(({ key, partition }) => [key.id, partition]));
  expect(await places(topics.of("t"))).toEqual(await places(other));
});

for (const engine of ["postgres", "mariadb"]) {
  (server(engine) ? kafka.test : kafka.test.skip)(`${engine}: every type and value reads back`, async () => {
    const source = await database(engine, TYPE_SETUP[engine]);
    const placeholder = ["text", "", "'__debezium_unavailable_value'"];
    const statements = [...TYPE_CASES[engine], placeholder].flatMap(([type, , ...values], at) => [
      `CREATE TABLE t${at} (v ${type} NULL)`,
      ...[...values, "NULL"].map((value) => `INSERT INTO t${at} VALUES (${[value].flat()[0]})`),
    ]);
    await source.query(statements.join(";"));
    async function linesOf({ url }) {
      let text = "";
      for await (const lines of readJsonLines({ source: { url } }, { dialects })) text += lines;
      // A time reads the same with and without the zeros of its fraction.
      return text
        .replaceAll('.000000"', '"')
        .replace(/^\{"table":"[\w.]+\.(t\d+)",("cdcOperation":"INSERT",)?/gm, "$1 ")
        .match(/.+/g)
        .sort();
    }
    const topics = kafka.namespace();
    await copy(source, topics);
    expect(await linesOf(topics)).toEqual(await linesOf(source));
    if (engine !== "postgres") return;
    const back = await database("postgres", TYPE_SETUP.postgres);
    await back.query(statements.filter((sql) => sql.startsWith("CREATE")).join(";"));
    await copy(topics, back);
    for (const table of await source.tables()) {
      const values = async (db) => (await db.column(`SELECT v::text FROM ${table}`)).sort();
      expect(await values(back), table).toEqual(await values(source));
    }
  });
}

test.each(["gzip", "snappy", "lz4", "none"])("another client reads what %s compresses", async (compression) => {
  const source = await database("sqlite", `CREATE TABLE t (v TEXT); INSERT INTO t VALUES ('${"é".repeat(99_000)}')`);
  const topics = kafka.namespace();
  await copy(source, topics.with({ format: "jsonl", compression, partition: 3 }));
  expect(await topics.of("t").messages()).toEqual([{ partition: 3, key: null, value: { v: "é".repeat(99_000) } }]);
});

test.each(["canal-json", "maxwell-json", "ogg-json"])("changes pass through %s", async (format) => {
  const source = await database("postgres", `${ITEMS}, (2, 'Bo'), (3, 'Cy')`);
  const topics = kafka.namespace().with({ format });
  await catchUp(source, topics);
  await source.query(
    "UPDATE items SET name = NULL WHERE id = 1; UPDATE items SET id = 4 WHERE id = 2; DELETE FROM items WHERE id = 3",
  );
  await catchUp(source, topics);
  const to = await database("sqlite");
  await copy(topics, to);
  expect(await to.rows("items")).toEqual([
    ["1", null],
    ["4", "Bo"],
  ]);
});

test("jsonl refuses an update, and verify a topic", async () => {
  const source = await database("postgres", ITEMS);
  const topics = kafka.namespace().with({ format: "jsonl" });
  await catchUp(source, topics);
  await source.query("UPDATE items SET name = 'Bo'");
  expect((await problem(catchUp(source, topics))).message).toContain("jsonl has only new rows");
  expect((await problem(verify(source, topics))).code).toBe("NOT_SUPPORTED");
});

test("a truncation cancels exactly the rows before it, in every partition", async () => {
  const fill = (from) => `INSERT INTO items SELECT n + ${from}, repeat('x', 500) FROM ${series(2000)}`;
  const source = await database("postgres", `${ITEMS}; ${fill(1)}`);
  const topics = kafka.namespace();
  const options = { schemaChanges: "evolve" };
  await catchUp(source, topics, options);
  await source.query(
    `TRUNCATE items; ${fill(5000)}; TRUNCATE items; INSERT INTO items SELECT n, 'new' FROM ${series(9)}`,
  );
  await catchUp(source, topics, options);
  const to = await database("sqlite");
  await copy(topics, to);
  expect(await to.rows("items")).toEqual(await source.rows("items"));
});

test("a second copy needs a mode, and replace takes other columns", async () => {
  const source = await database("sqlite", ITEMS);
  const topics = kafka.namespace();
  await copy(source, topics);
  expect((await problem(copy(source, topics))).code).toBe("TARGET_NOT_EMPTY");
  await source.query("ALTER TABLE items ADD n int; UPDATE items SET id = 2, n = 7");
  await copy(source, topics, { mode: "replace" });
  const to = await database("sqlite");
  await copy(topics, to);
  expect(await to.rows("items")).toEqual([["2", "Ann", "7"]]);
});

test("a URL that names a topic takes one table, and a name that no topic can have is refused", async () => {
  const source = await database("sqlite", `${ITEMS}; CREATE TABLE "my orders" (id int)`);
  const topics = kafka.namespace();
  const one = topics.of("stock");
  expect((await problem(copy(source, one))).code).toBe("NAME_CLASH");
  expect((await problem(copy(source, topics))).message).toContain("my orders can't be a topic");
  await copy(source, one, { source: { tables: ["items"] } });
  expect(await readRows(one)).toEqual([{ id: 1n, name: "Ann" }]);
});

(server("mariadb") ? kafka.test : kafka.test.skip)("a cascade that the source doesn't log is warned of", async () => {
  const source = await database(
    "mariadb",
    `CREATE TABLE parents (id int PRIMARY KEY);
     CREATE TABLE children (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES parents (id) ON DELETE CASCADE)`,
  );
  const { warnings } = await catchUp(source, kafka.namespace());
  expect(warnings.join()).toContain("The log doesn't show what ON DELETE CASCADE");
});
