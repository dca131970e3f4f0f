import { expect, onTestFailed, onTestFinished } from "vitest";
import { dice } from "../follow/random/dice.js";
import { Job } from "../follow/random/job.js";
import { Workload } from "../follow/random/workload.js";
import { database, ENGINES, LONG, scratchFolder, server, sparing } from "../support/databases.js";
import { expectEqual } from "../support/following.js";
import { command, copy, killAt } from "../support/jobs.js";
import { change, kafkaServer, PARTITIONS } from "../support/kafka.js";

const kafka = await kafkaServer();
const has = (engine) => engine === "sqlite" || engine === "duckdb" || server(engine);
const testOn = (...engines) => (engines.every(has) ? kafka.test : kafka.test.skip);
const SEED = Number(process.env.TABLEFERRY_TEST_SEED ?? 1);
const SEEDS = Array.from({ length: LONG ? 6 : 1 }, (_, at) => SEED + at);

function jobOf(from, to, seed) {
  const lines = [];
  onTestFailed(() => console.error(lines.slice(-40).join("\n")));
  return new Job({
    from: from.url,
    to: to.url,
    dice: dice(seed),
    note: (line) => lines.push(line),
    compileCache: scratchFolder(),
  });
}

for (const engine of [...sparing("mariadb", ENGINES), "duckdb"]) {
  testOn(engine)(`${engine}: through random kills, each change of each partition takes effect once`, async () => {
    const topic = await kafka.topic();
    // Without a key, a change that was repeated or lost would leave a wrong row behind.
    const to = await database(engine, "CREATE TABLE t (id int, n int)");
    if (engine === "duckdb") await to.close();
    const rounds = LONG ? 12 : 3;
    const random = dice(SEED);
    const expected = [];
    const job = jobOf(topic, to, SEED);
    for (let round = 0; round < rounds; round++) {
      for (const partition of PARTITIONS) {
        const changes = Array.from({ length: 300 }, (_, at) => {
          const id = 10_000 * round + 1000 * partition + at;
          const made = [change("c", null, { id, n: 0 }), change("u", { id, n: 0 }, { id, n: 1 })];
          if (random.oneIn(3)) return [...made, change("d", { id, n: 1 }, null)];
          expected.push([String(id), "1"]);
          return made;
        });
        await topic.send(partition, changes.flat(), { "batch.num.messages": 10 });
      }
      const moment = random.pick(["before-checkpoint", "after-checkpoint"]);
      if (round % 3 === 2) await job.runUntilKilled({ latest: 2 });
      else await killAt(job.args, moment, 1);
    }
    const { status, stderr } = await command([...job.args, "--until-caught-up"]);
    expect(status, stderr).toBe(0);
    expect(stderr).not.toContain("matched no row");
    expect(await to.rows("t")).toEqual(expected);
  });
}

testOn("mysql")("a kill while a column is added loses nothing, though partitions have no order", async () => {
  const topic = await kafka.topic();
  const to = await database("mysql");
  const insert = (row) => change("c", null, row);
  await topic.send(0, [insert({ id: 0 })]);
  await copy(topic, to);
  await topic.send(3, [insert({ id: 3, late: "x" })]);
  await killAt(["copy", topic.url, to.url], "after-ddl", 1);
  for (const id of [1, 2]) await topic.send(id, [insert({ id, other: id })]);
  const { warnings } = await copy(topic, to);
  expect(warnings.join()).not.toContain("again");
  expect(await to.rows("t")).toEqual([
    ["0", null, null],
    ["1", null, "1"],
    ["2", null, "2"],
    ["3", "x", null],
  ]);
});

const FOLLOW = ["--follow", "--until-caught-up"];
for (const { mode, name = mode, key = "", ddl, killed = FOLLOW, next = FOLLOW } of [
  { mode: "create", key: "PRIMARY KEY" },
  { mode: "replace" },
  { mode: "truncate", key: "PRIMARY KEY" },
  { mode: "append" },
  { mode: "append", name: "append, with a table that has changed since", ddl: "ALTER TABLE t ALTER id TYPE smallint" },
  { mode: "create", name: "create, followed only after the kill", killed: [] },
  { mode: "append", name: "append, followed only after the kill", killed: [] },
  { mode: "truncate", name: "truncate, never followed", killed: [], next: [] },
  { mode: "replace", name: "replace, never followed", killed: [], next: [] },
]) {
  testOn("postgres")(`${name}: rows that a killed split has sent don't outlive the copy that follows it`, async () => {
    const source = await database("postgres", `CREATE TABLE t (id int ${key}); ALTER TABLE t REPLICA IDENTITY FULL`);
    const topics = kafka.namespace();
    if (mode !== "create") await copy(source, topics);
    await source.query("INSERT INTO t SELECT generate_series(1, 10000)");
    const args = ["copy", source.url, topics.url, "--mode", mode];
    // The split is large enough that some of its messages go out before its commit.
    await killAt([...args, ...killed], "before-commit", 1);
    await source.query("DELETE FROM t WHERE id > 2");
    if (ddl) await source.query(ddl);
    const { status, stderr } = await command([...args, ...next]);
    expect(status, stderr).toBe(0);
    expect(stderr).toMatch(/Starting over with .* a truncation, which cancels all earlier messages/);
    if (!ddl) expect(stderr).toContain("a split that didn't end has sent some of its rows");
    const target = await database("postgres");
    await copy(topics, target);
    expect([await target.count("t"), await target.value("SELECT sum(id) FROM t")]).toEqual([2, "3"]);
  });
}

testOn("postgres")("a killed copy that doesn't follow cancels no other job's rows when it resumes", async () => {
  const table = "CREATE TABLE t (id int PRIMARY KEY)";
  const [first, second] = [await database("postgres", table), await database("postgres", table)];
  const topics = kafka.namespace();
  await copy(first, topics);
  await first.query("INSERT INTO t VALUES (1)");
  await second.query("INSERT INTO t VALUES (20)");
  await killAt(["copy", first.url, topics.url, "--mode", "append"], "before-commit", 1);
  await copy(second, topics, { mode: "append" });
  const { status, stderr } = await command(["copy", first.url, topics.url, "--mode", "append"]);
  expect(status, stderr).toBe(0);
  const target = await database("postgres");
  await copy(topics, target);
  expect(await target.rows("t")).toEqual([["1"], ["20"]]);
});

for (const seed of SEEDS) {
  testOn("postgres", "mysql")(
    `seed ${seed}: PostgreSQL to Kafka to MySQL ends equal`,
    { timeout: 600_000 },
    async () => {
      const [source, target] = [await database("postgres"), await database("mysql")];
      const topics = kafka.namespace();
      const workload = new Workload(source, seed, () => {});
      onTestFinished(() => workload.close());
      await workload.open();
      const [writer, reader] = [jobOf(source, topics, 10 * seed), jobOf(topics, target, 10 * seed + 1)];
      // The first copy is cut short, so some tables start over.
      await killAt(writer.args, "after-commit", 20);
      await writer.catchUp();
      async function kills() {
        for (let left = LONG ? 5 : 2; left > 0; left--) {
          await writer.runUntilKilled({ latest: 20 });
          await reader.runUntilKilled({ latest: 1 });
        }
      }
      await workload.during(kills, {}, 1);
      expect(workload.lacking({}, 1)).toEqual([]);
      await writer.catchUp();
      await reader.catchUp();
      await expectEqual(source, target, Object.keys(workload.tables));
    },
  );
}
