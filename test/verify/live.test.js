// `verify --live` while an application writes. TABLEFERRY_TEST_LONG=1 verifies 100 times in a row.
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@tableferry/testkit";
import { expect, onTestFinished } from "vitest";
import { Workload } from "../follow/random/workload.js";
import { database, LONG, series, sparing, testEach, testOn } from "../support/databases.js";
import { catchUp, soon, startFollowing } from "../support/following.js";
import { command, failure, killAt, startCommand, verify } from "../support/jobs.js";
import { atMoment, keepWriting } from "../support/writing.js";

/** The job looks for a verify's request at each checkpoint. */
const QUICK = { job: { checkpointInterval: 100 } };
const ITEMS = `CREATE TABLE items (id int PRIMARY KEY, n int, note varchar(20));
  INSERT INTO items SELECT n, 0, 'right' FROM ${series(50)}`;

const verifyLive = (source, target, options) => verify(source, target, options, { live: true });
const verdicts = ({ tables }) => tables.filter(({ status }) => status !== "same");

async function followed(from, to, sql = ITEMS, targetSql = undefined) {
  const source = await database(from, sql);
  const target = await database(to, targetSql ?? (to === "sqlite" ? "PRAGMA journal_mode = WAL" : undefined));
  return { source, target, job: await startFollowing(source, target, QUICK) };
}

/** The job as a process of its own. */
async function startService(source, target) {
  const { child, ended } = startCommand(["copy", source.url, target.url, "--follow"]);
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  const isFollowing = new Promise((resolve) => child.stderr.on("data", (text) => /Following/.test(text) && resolve()));
  expect(await Promise.race([isFollowing, ended])).toBeUndefined();
}

async function expectToFollow(source, target, id) {
  await source.query(`INSERT INTO items VALUES (${id}, 0, 'new')`);
  await soon(async () => expect(await target.value(`SELECT note FROM items WHERE id = ${id}`)).toBe("new"));
}

for (const [from, to, seed] of [
  ["postgres", "mysql", 1],
  ["mysql", "postgres", 2],
  ["mariadb", "sqlite", 3],
]) {
  const times = LONG ? 100 : 5;
  testOn(from, to)(
    `${from} to ${to}: under random changes, it passes ${times} times in a row`,
    { timeout: times * 60_000 },
    async () => {
      const source = await database(from);
      const target = await database(to, to === "sqlite" ? "PRAGMA journal_mode = WAL" : undefined);
      const workload = new Workload(source, seed, () => {});
      onTestFinished(() => workload.close());
      await workload.open();
      await startService(source, target);
      const sizes = new Set();
      const verifyAll = async () => {
        for (let time = 1; time <= times; time++) {
          const result = await verifyLive(source, target);
          expect(result.warnings.filter((each) => /altered/.test(each))).toEqual([]);
          expect(verdicts(result), `time ${time}`).toEqual([]);
          expect(result.tables).toHaveLength(Object.keys(workload.tables).length);
          sizes.add(String(result.tables.map(({ sourceRows }) => sourceRows)));
        }
      };
      await workload.during(verifyAll, {}, 0);
      // The source did change between the comparisons.
      expect(sizes.size).toBeGreaterThan(times / 2);
    },
  );
}

testEach(
  ["postgres", "mysql"],
  "it finds each damaged row, and none of those that are only in flight",
  async (from) => {
    const { source, target } = await followed(from, from === "postgres" ? "mysql" : "postgres");
    await target.query("UPDATE items SET note = 'wrong' WHERE id = 41");
    await target.query("DELETE FROM items WHERE id = 42");
    await target.query("INSERT INTO items VALUES (99, 0, 'stray')");
    await keepWriting(source, () => "UPDATE items SET n = n + 1 WHERE id <= 40");
    const [table] = (await verifyLive(source, target)).tables;
    expect(table).toMatchObject({ status: "different", sourceRows: 50, missing: 1, extra: 1, changed: 1 });
    expect(table.examples.map(({ kind, key }) => `${kind} ${key.id}`).sort()).toEqual([
      "changed 41",
      "extra 99",
      "missing 42",
    ]);
  },
);

testOn("postgres")(
  "it finds damage in a row whose other column is being updated, where the log leaves the value out",
  async () => {
    const documents = `CREATE TABLE documents (id int PRIMARY KEY, n int, body text);
    ALTER TABLE documents ALTER body SET STORAGE EXTERNAL;
    INSERT INTO documents VALUES (1, 0, repeat('x', 10000)), (2, 0, repeat('y', 10000))`;
    const { source, target } = await followed("postgres", "postgres", documents);
    await keepWriting(source, () => "UPDATE documents SET n = n + 1");
    await target.query("UPDATE documents SET body = 'wrong' WHERE id = 1");
    const [table] = (await verifyLive(source, target)).tables;
    expect(table).toMatchObject({ missing: 0, extra: 0, changed: 1 });
    expect(table.examples).toMatchObject([{ key: { id: "1" }, columns: [{ column: "body", target: "wrong" }] }]);
  },
);

testOn("mysql", "postgres")("it finds damage that comes back with each update of another column", async () => {
  const { source, target } = await followed("mysql", "postgres");
  // An update carries the whole row, and so would mend damage that was done only once.
  await target.query(`CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN IF NEW.id = 7 THEN NEW.note = 'wrong'; END IF; RETURN NEW; END $$;
    CREATE TRIGGER spoil BEFORE INSERT OR UPDATE ON items FOR EACH ROW EXECUTE FUNCTION spoil();
    ALTER TABLE items ENABLE ALWAYS TRIGGER spoil`);
  await keepWriting(source, () => "UPDATE items SET n = n + 1");
  const [table] = (await verifyLive(source, target)).tables;
  expect(table).toMatchObject({ missing: 0, extra: 0, changed: 1 });
  expect(table.examples).toMatchObject([{ key: { id: "7" }, columns: [{ column: "note", target: "wrong" }] }]);
});

testOn("postgres")("the job goes on while the tables are compared", async () => {
  const { source, target } = await followed("postgres", "postgres");
  const slowly = { job: { rowsPerSecond: 10 }, source: { splitSize: 5 } };
  let hasEnded = false;
  const isHeld = new Promise((resolve) => atMoment("job-held", resolve));
  const comparing = verifyLive(source, target, slowly).finally(() => {
    hasEnded = true;
  });
  await Promise.race([isHeld, comparing]);
  await expectToFollow(source, target, 51);
  expect(hasEnded).toBe(false);
  expect((await comparing).tables).toMatchObject([{ status: "same", sourceRows: 50, targetRows: 50 }]);
});

testEach(["postgres", "mysql"], "a table that the job copies again meanwhile is compared again", async (to) => {
  const { source, target, job } = await followed("postgres", to);
  const slowly = { job: { rowsPerSecond: 15, parallelism: 1 }, source: { splitSize: 5 } };
  const isHeld = new Promise((resolve) => atMoment("job-held", resolve));
  const comparing = verifyLive(source, target, slowly);
  await Promise.race([isHeld, comparing]);
  await source.query("ALTER TABLE items ADD luck float DEFAULT random()");
  expect((await comparing).tables).toMatchObject([{ status: "same", sourceRows: 50 }]);
  expect(job.events.filter(({ type }) => type === "copied")).toHaveLength(2);
});

for (const [to, moment] of [
  ["postgres", "job-paused"],
  ["mysql", "job-held"],
  ["sqlite", "job-held"],
]) {
  testOn("postgres", to)(`${to}: killed at ${moment}, it doesn't leave the job held`, async () => {
    const { source, target, job } = await followed("postgres", to);
    const args = ["verify", source.url, target.url, "--live"];
    await killAt(args, moment, 1);
    await expectToFollow(source, target, 51);
    expect(job.events).toContainEqual(
      expect.objectContaining({ message: "A live verify has lost its hold, and the job goes on." }),
    );
    expect((await command(args)).status).toBe(0);
  });
}

testOn("postgres")("frozen while it holds the job, it loses the hold, and starts over when it wakes", async () => {
  const { source, target } = await followed("postgres", "postgres");
  // An open transaction keeps the source from giving a snapshot, so the verify is sure to be in its hold.
  const blocker = await connect(source.url);
  onTestFinished(() => blocker.close());
  await blocker.query("BEGIN; UPDATE items SET n = 1 WHERE id = 1");
  const { child, ended } = startCommand(["verify", source.url, target.url, "--live"]);
  onTestFinished(() => child.kill("SIGKILL"));
  const answers = "SELECT count(*) FROM _tableferry_entries WHERE entry = 'hold-answer'";
  await soon(async () => expect(await target.value(answers)).toBe("1"));
  child.kill("SIGSTOP");
  await blocker.query("COMMIT");
  await expectToFollow(source, target, 51);
  child.kill("SIGCONT");
  const { status, stderr } = await ended;
  expect(stderr).toMatch(/Trying again/);
  expect(stderr).toMatch(/Compared 51 rows/);
  expect(status).toBe(0);
});

testOn("postgres")("a long transaction in the source holds the job for seconds at a time", async () => {
  const { source, target } = await followed("postgres", "postgres");
  const blocker = await connect(source.url);
  onTestFinished(() => blocker.close());
  await blocker.query("BEGIN; UPDATE items SET n = 1 WHERE id = 1");
  const error = await failure(verifyLive(source, target, { job: { retries: 0 } }));
  expect(error).toMatchObject({ code: "LOCK_TIMEOUT", message: "the source gave no snapshot within 5 s" });
  await expectToFollow(source, target, 51);
});

testOn("mariadb", "postgres")("an interrupt lets the job go on at once", async () => {
  const { source, target, job } = await followed("mariadb", "postgres");
  const interrupt = new AbortController();
  atMoment("job-paused", () => interrupt.abort());
  const error = await failure(verify(source, target, {}, { live: true, signal: interrupt.signal }));
  expect(error.code).toBe("ABORTED");
  expect(await target.column("SELECT entry FROM _tableferry_entries WHERE entry = 'hold'")).toEqual([]);
  await expectToFollow(source, target, 51);
  expect(job.events.filter(({ type }) => type === "warning")).toEqual([]);
});

testEach(sparing("mariadb", ["postgres", "mariadb", "mysql"]), "two at once take turns", async (engine) => {
  const { source, target } = await followed(engine, engine);
  await keepWriting(source, () => "UPDATE items SET n = n + 1");
  const results = await Promise.all([verifyLive(source, target), verifyLive(source, target)]);
  expect(results.map(({ ok }) => ok)).toEqual([true, true]);
});

testOn("postgres")("a column that the job has yet to add is no difference", async () => {
  const { source, target } = await followed("postgres", "postgres");
  const blocker = await connect(target.url);
  onTestFinished(() => blocker.close());
  await blocker.query("BEGIN; LOCK items IN ACCESS SHARE MODE");
  await source.query("ALTER TABLE items ADD more int DEFAULT 3");
  const comparing = verifyLive(source, target);
  await sleep(1000);
  await blocker.query("COMMIT");
  expect(verdicts(await comparing)).toEqual([]);
});

testOn("postgres")("values that DDL has rewritten, which the log doesn't carry, are no difference", async () => {
  const { source, target } = await followed("postgres", "postgres");
  await source.query("ALTER TABLE items ALTER n TYPE int USING n + 100");
  expect(verdicts(await verifyLive(source, target))).toEqual([]);
  expect(await target.column("SELECT DISTINCT n FROM items")).toEqual(["100"]);
});

testOn("postgres")("a table that the job has yet to copy is no difference", async () => {
  const { source, target } = await followed("postgres", "postgres");
  await source.query("CREATE TABLE late (id int PRIMARY KEY)");
  const outcome = await verifyLive(source, target).then(verdicts, ({ code }) => code);
  expect([[], "NOT_FOLLOWING"]).toContainEqual(outcome);
});

testOn("mariadb", "postgres")("it starts over if the job is restarted during the hold", async () => {
  const { source, target, job } = await followed("mariadb", "postgres");
  const blocker = await connect(source.url);
  onTestFinished(() => blocker.close());
  await blocker.query("BEGIN; UPDATE items SET n = 1 WHERE id = 1");
  const isPaused = new Promise((resolve) => atMoment("job-paused", resolve));
  const comparing = verifyLive(source, target);
  await Promise.race([isPaused, comparing]);
  await job.stop();
  await blocker.query("COMMIT");
  await startFollowing(source, target, QUICK);
  const result = await comparing;
  expect(verdicts(result)).toEqual([]);
  expect(result.warnings).toContainEqual(expect.stringMatching(/^Trying again/));
});

testOn("postgres")("a lost hold doesn't make the job miss a masked column that has been dropped", async () => {
  const source = await database("postgres", ITEMS);
  const target = await database("postgres");
  const options = {
    ...QUICK,
    schemaChanges: "evolve",
    source: { mask: { "items.note": "null" }, maskKey: "a key for this test alone" },
  };
  const job = await startFollowing(source, target, options);
  await source.query("ALTER TABLE items DROP note");
  await soon(async () => expect(Object.keys(await target.columns("items"))).toEqual(["id", "n"]));
  await killAt(["verify", source.url, target.url, "--live"], "job-held", 1);
  await source.query("INSERT INTO items VALUES (51, 0)");
  await Promise.race([job.ended, soon(async () => expect(await target.count("items")).toBe(51))]);
});

testOn("postgres")("without a running job of these tables, it says what to do", async () => {
  const source = await database("postgres", `${ITEMS}; CREATE TABLE other (id int PRIMARY KEY)`);
  const target = await database("postgres", "CREATE TABLE other (id int PRIMARY KEY)");
  const items = { source: { tables: ["items"] }, job: { name: "nightly", ...QUICK.job } };
  const refusal = async (from, options) => {
    const error = await failure(verifyLive(from, target, options));
    expect(error.code).toBe("NOT_FOLLOWING");
    return error.message;
  };
  expect(await refusal(source, items)).toBe("no job follows changes into the target");
  await catchUp(source, target, items);
  expect(await refusal(source, items)).toBe("the job nightly isn't running");
  await startFollowing(source, target, items);
  expect(await refusal(source)).toMatch(/^the job nightly doesn't follow .*other$/);
  expect(await refusal(await database("postgres", ITEMS), items)).toMatch(/^the target follows .*, and not /);
  expect((await verifyLive(source, target, items)).ok).toBe(true);
});

testOn("postgres")("a SQLite file that can't be read while it is written is refused, with the way out", async () => {
  const { source, target } = await followed("postgres", "sqlite", ITEMS, "");
  const error = await failure(verifyLive(source, target));
  expect(error).toMatchObject({ code: "NO_SNAPSHOT", hint: expect.stringContaining("PRAGMA journal_mode = WAL") });
  await expectToFollow(source, target, 51);
});
