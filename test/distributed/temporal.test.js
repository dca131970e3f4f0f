// TABLEFERRY_TEST_LONG=1 runs 20,000 splits in place of 2,200.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { submit as submitJob } from "@tableferry/temporal";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { idsIn, SHOP, shopOf } from "../subset/shop.js";
import { database, series, server, testOn } from "../support/databases.js";
import { command, copy, dialects, interrupt, startCommand, verify } from "../support/jobs.js";
import { expectSameRows, hasSamples, pagila } from "../support/samples.js";
import { eventually, historiesOf, startWorker, withClient } from "../support/temporal.js";
import { temporalServer } from "../support/temporal-server.js";

const temporal = server("postgres") && (await temporalServer());

const ROWS = 6000;
/** No key in the target stops a row from arriving twice. */
const LOG = `CREATE TABLE log (id int PRIMARY KEY, note text); INSERT INTO log SELECT n, concat('row-', n) FROM ${series(ROWS)}`;
const KEYLESS = "CREATE TABLE log (id int, note text)";
const APPEND = ["--mode", "append", "--split-size", "100"];
const SLOWLY = [...APPEND, "--rows-per-second", "2500", "--silence-timeout", "3"];

const MASK_KEY = "a key for the workers alone";
const passwordOf = (engine) => new URL(server(engine).url).password;
const environment = (source = "postgres", target = "postgres") => ({
  TEMPORAL_ADDRESS: temporal.address,
  TABLEFERRY_MASK_KEY: MASK_KEY,
  TABLEFERRY_SOURCE_PASSWORD: passwordOf(source),
  TABLEFERRY_TARGET_PASSWORD: passwordOf(target),
});

function submit(from, to, ...flags) {
  const args = ["copy", from.url, to.url, "--engine", "temporal", "--parallelism", "3", "--json", ...flags];
  const { child, ended } = startCommand(args, { env: { TEMPORAL_ADDRESS: temporal.address } });
  const parse = ({ stdout, ...rest }) => ({ ...rest, result: stdout && JSON.parse(stdout) });
  return { child, ended: ended.then(parse) };
}

const historyOf = ({ stderr }) => historiesOf(temporal.address, /workflow (\S+)\./.exec(stderr)[1]);
const hasRows = (to, rows = 1) => eventually(async () => expect(await to.count("log")).toBeGreaterThanOrEqual(rows));

async function expectExact(ended, from, to) {
  expect(ended.status, ended.stderr).toBe(0);
  expect(ended.result).toMatchObject({ ok: true, rows: ROWS });
  expect(ended.stderr ?? "").not.toContain("MaxListenersExceededWarning");
  await expectSameRows(from, to, ["log"]);
  expect(await to.tables()).toEqual(["log"]);
}

describe.skipIf(!temporal)("three workers", () => {
  let workers = [];
  const leader = () => workers.find(({ log }) => log.includes("leading"));
  const pair = async () => [await database("postgres", LOG), await database("postgres", KEYLESS)];

  beforeEach(async () => {
    workers = workers.filter(({ child }) => child.exitCode === null && child.signalCode === null);
    workers.push(...(await Promise.all(Array.from({ length: 3 - workers.length }, () => startWorker(environment())))));
    for (const worker of workers) worker.log = "";
  });
  afterAll(async () => {
    for (const { child } of workers) child.kill("SIGTERM");
    for (const { ended } of workers) expect((await ended).status).toBe(0);
  });

  test("rows are filtered, masked and rejected as on one machine, and the history has no key", async () => {
    const [from, to] = await pair();
    const rules = {
      filter: { log: "id % 2 = 0" },
      set: { "log.id": "id + 0 / (id - 10)" },
      mask: { "log.note": "hash" },
    };
    const flags = Object.entries(rules).flatMap(([name, rule]) => [`--${name}`, Object.entries(rule)[0].join("=")]);
    const ended = await submit(from, to, "--mode", "append", "--split-size", "1000", "--on-bad-value", "skip", ...flags)
      .ended;
    expect(ended.result?.tables, ended.stderr).toMatchObject([{ rows: ROWS / 2 - 1, rejected: 1 }]);
    expect((await verify(from, to, { onBadValue: "skip", source: { ...rules, maskKey: MASK_KEY } })).ok).toBe(true);
    for (const { text } of await historyOf(ended)) expect(text).not.toContain(MASK_KEY);
  });

  test("full definitions are finished, and a strict job names what is left behind", async () => {
    const more = "CREATE VIEW notes AS SELECT note FROM log; SELECT lo_create(0)";
    const [from, to] = [await database("postgres", `${LOG}; ${more}`), await database("postgres")];
    const { status, result, stderr } = await submit(from, to, "--definitions", "full", "--strict").ended;
    expect([status, result.leftBehindItems], stderr).toMatchObject([4, [{ kind: "large objects" }]]);
    expect(await to.count("notes")).toBe(ROWS);
  });

  test("each finds the same subset", async () => {
    const from = await database("postgres", SHOP);
    const to = await database("postgres");
    const { result, stderr } = await submit(from, to, "--subset", "customers=id = 3", "--verify").ended;
    expect(result, stderr).toMatchObject({ ok: true, snapshot: "held" });
    expect(await idsIn(to)).toEqual(shopOf(3));
  });

  test.skipIf(!hasSamples)(
    "each copies part of Pagila and a large table, and Temporal sees no password or row",
    async () => {
      const [from, to] = [await pagila(), await database("postgres")];
      await from.query(
        `CREATE TABLE large AS SELECT n AS id, 'row-' || md5(n::text) AS note FROM generate_series(1, 100000) n`,
      );
      const ended = await submit(from, to, "--split-size", "4000", "--verify").ended;
      expect(ended.result, ended.stderr).toMatchObject({ ok: true, snapshot: "held" });
      const tables = ended.result.tables.map(({ source }) => source.split(".").at(-1));
      expect(await expectSameRows(from, to, tables)).toBe(ended.result.rows);
      expect(tables).toEqual(expect.arrayContaining(["large", "film", "payment"]));
      expect(await to.foreignKeys()).toContain("film language");
      expect(workers.map(({ log }) => /range \d+ is done, with [1-9]/.test(log))).toEqual([true, true, true]);

      const text = (await historyOf(ended)).map((run) => run.text).join("");
      expect(text).toContain(new URL(from.url).pathname);
      for (const secret of [passwordOf("postgres"), "row-", "PENELOPE"]) expect(text).not.toContain(secret);
    },
  );

  test("they share one snapshot, and run no more splits at once than the job allows", async () => {
    const [from, to] = await pair();
    const job = submit(from, to, ...SLOWLY, "--parallelism", "2");
    await hasRows(to);
    await from.query("UPDATE log SET note = 'later'");
    const ended = await job.ended;
    expect(ended.result).toMatchObject({ ok: true, rows: ROWS, snapshot: "held" });
    expect(await to.value("SELECT count(*) FROM log WHERE note = 'row-' || id")).toBe(String(ROWS));

    const { events } = (await historyOf(ended)).find(({ type }) => type === "tableferryRanges");
    let [running, most] = [0, 0];
    for (const event of events) {
      if (event.activityTaskScheduledEventAttributes) most = Math.max(most, ++running);
      if (event.activityTaskCompletedEventAttributes) running--;
    }
    expect(most).toBe(2);
  });

  for (const who of ["a worker", "the leader"]) {
    const victim = () => workers.find((worker) => (worker === leader()) === (who === "the leader"));

    test(`the copy is exact after ${who} is killed`, async () => {
      const [from, to] = await pair();
      const job = submit(from, to, ...SLOWLY);
      await hasRows(to, 500);
      victim().child.kill("SIGKILL");
      const ended = await job.ended;
      await expectExact(ended, from, to);
      expect(ended.result.snapshot).toBe(who === "the leader" ? "lost" : "held");
    });

    // One wakes while the job runs, and the other when it has ended.
    test(`the copy is exact after ${who} is frozen past its timeout, and woken`, async () => {
      const [from, to] = await pair();
      const job = submit(from, to, ...SLOWLY);
      await hasRows(to, 500);
      const frozen = victim();
      frozen.child.kill("SIGSTOP");
      await (who === "a worker" ? sleep(4000) : job.ended).finally(() => frozen.child.kill("SIGCONT"));
      const ended = await job.ended;
      frozen.child.kill("SIGTERM");
      await frozen.ended;
      await expectExact(ended, from, to);
    });
  }

  test("the job goes on when the command is killed, and the same command joins it", async () => {
    const [from, to] = await pair();
    const flags = [...APPEND, "--rows-per-second", "1000"];
    const first = submit(from, to, ...flags);
    await hasRows(to);
    first.child.kill("SIGKILL");
    const [other, again] = await Promise.all([submit(from, to, ...SLOWLY).ended, submit(from, to, ...flags).ended]);
    expect(other.result.error.code).toBe("JOB_RUNNING");
    expect(again.stderr).toContain("Joining the running workflow");
    expect(first.child.signalCode).toBe("SIGKILL");
    await expectExact(again, from, to);
  });

  test("the copy is exact after Temporal's server restarts", async () => {
    const [from, to] = await pair();
    const job = submit(from, to, ...SLOWLY);
    await hasRows(to, 500);
    await temporal.restart();
    await expectExact(await job.ended, from, to);
  });

  test("Ctrl-C stops the queries, and a job goes on from one engine to the other and back", async () => {
    const [from, to] = await pair();
    const options = { mode: "append", source: { splitSize: 100 } };
    await interrupt(from, to, options, 1000);
    const before = await to.count("log");
    await to.query(`CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
      CREATE TRIGGER stall BEFORE INSERT ON log FOR EACH ROW WHEN (NEW.id = 4000) EXECUTE FUNCTION stall()`);
    const sleepers = () =>
      to.value(`SELECT count(*) FROM pg_stat_activity WHERE datname = '${to.name}' AND wait_event = 'PgSleep'`);
    const job = submit(from, to, ...APPEND);
    await eventually(async () => expect(await sleepers()).toBe("1"));
    job.child.kill("SIGINT");
    expect((await job.ended).status).toBe(130);
    await eventually(async () => expect(await sleepers()).toBe("0"));

    await to.query("DROP TRIGGER stall ON log");
    const resumedRows = await to.count("log");
    expect(resumedRows).toBeGreaterThan(before);
    const result = await copy(from, to, options);
    expect(result.tables).toMatchObject([{ resumedRows }]);
    await expectExact({ status: 0, result }, from, to);
  });

  test("a lost snapshot starts a table that is split by position over", async () => {
    const from = await database("postgres", LOG.replace(" PRIMARY KEY", ""));
    const to = await database("postgres", KEYLESS);
    const job = submit(from, to, "--split-size", "300", "--rows-per-second", "2500");
    await hasRows(to, 500);
    await from.query(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${from.name}' AND pid <> pg_backend_pid()`,
    );
    const ended = await job.ended;
    expect(ended.stderr).toContain("doesn't outlive a snapshot");
    await expectExact(ended, from, to);
  });

  test("a bad value fails its table alone, and is named without passing through Temporal", async () => {
    const from = await database(
      "postgres",
      `${LOG}; UPDATE log SET note = 'secret-value' WHERE id = 3210; CREATE TABLE fine AS SELECT 1 AS id`,
    );
    const to = await database("postgres", "CREATE TABLE log (id int, note varchar(8))");
    const ended = await submit(from, to, "--split-size", "100").ended;
    expect(ended.status).toBe(1);
    expect(ended.result.tables).toMatchObject([{ status: "failed", error: { code: "BAD_VALUE" } }, { status: "done" }]);
    expect(ended.stderr).toMatch(/note.*3210|3210.*note/);

    const again = await submit(from, to, "--split-size", "100", "--on-bad-value", "null").ended;
    expect(again.result.tables[0]).toMatchObject({ rows: ROWS, alteredValues: [{ column: "note", count: 1 }] });
    expect(workers.map(({ log }) => log).join("")).toContain("3210");
    await withClient(temporal.address, async (client) => {
      const query = `WorkflowId = '${/workflow (\S+)\./.exec(ended.stderr)[1]}'`;
      const runs = await eventually(async () => {
        const found = [];
        for await (const run of client.workflow.list({ query })) found.push(run);
        expect(found).toHaveLength(2);
        return found;
      });
      for (const { workflowId, runId } of runs) {
        const text = (await historiesOf(temporal.address, workflowId, runId)).map((run) => run.text).join("");
        expect(text).toContain("in the log of the worker");
        expect(text).not.toMatch(/secret-value|id = 3210/);
      }
    });
  });

  test("many splits stay within Temporal's limits", { timeout: 600_000 }, async () => {
    const count = process.env.TABLEFERRY_TEST_LONG ? 20_000 : 2200;
    const from = await database(
      "postgres",
      `CREATE TABLE log (id int PRIMARY KEY); INSERT INTO log SELECT generate_series(1, ${count})`,
    );
    const to = await database("postgres", "CREATE TABLE log (id int)");
    const ended = await submit(from, to, "--split-size", "1").ended;
    expect(ended.status, ended.stderr).toBe(0);
    await expectSameRows(from, to, ["log"]);
    const runs = await historyOf(ended);
    expect(runs.filter(({ type }) => type === "tableferryRanges")).toHaveLength(Math.floor(count / 2000) + 1);
    // The server warns at 10,240 events or 10 MiB.
    expect(Math.max(...runs.map(({ events }) => events.length))).toBeLessThan(1000);
    expect(Math.max(...runs.map(({ size }) => size))).toBeLessThan(1 << 20);
  });

  test("a frozen worker's open transaction is ended, so the job finishes without it", async () => {
    const [from, to] = await pair();
    await to.query(`CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END';
      CREATE TRIGGER stall BEFORE INSERT ON log FOR EACH ROW EXECUTE FUNCTION stall(); SELECT pg_advisory_lock(1)`);
    const job = submit(from, to, ...APPEND, "--silence-timeout", "3");
    const waiting = `SELECT count(*) FROM pg_stat_activity WHERE datname = '${to.name}' AND wait_event = 'advisory'`;
    await eventually(async () => expect(await to.value(waiting)).toBe("3"));
    const { child } = workers.find((worker) => worker !== leader());
    child.kill("SIGSTOP");
    await to.query("SELECT pg_advisory_unlock(1)");
    const ended = await job.ended.finally(() => child.kill("SIGCONT"));
    await expectExact(ended, from, to);
  });

  test("a mistake in the job's SQL is shown, and a job that no worker takes can be cancelled", async () => {
    const [from, to] = await pair();
    const waiting = submit(from, to, "--task-queue", "nobody", "--name", "unserved");
    await once(waiting.child.stderr, "data");
    waiting.child.kill("SIGINT");
    expect(await waiting.ended).toMatchObject({ status: 130, stderr: expect.not.stringContaining("may not have") });
    expect((await submit(from, to, "--where", "id === 1").ended).stderr).toContain("operator does not exist");
  });

  test("a worker that finds no ledger fails the job, where the leader would wait", async () => {
    const [from, to] = await pair();
    const job = submit(from, to, ...SLOWLY);
    await hasRows(to);
    await to.query("DELETE FROM _tableferry_entries WHERE entry LIKE 'run:range:%'");
    expect((await job.ended).result.error.code).toBe("JOB_NOT_FOUND");
    await expectExact(await submit(from, to, ...APPEND).ended, from, to);
  });

  test("a target that can't hold the ledger is refused", async () => {
    const [from, to] = await pair();
    const user = `${to.name}_few`;
    await to.query(`CREATE ROLE ${user} LOGIN PASSWORD '${passwordOf("postgres")}'; GRANT ALL ON log TO ${user}`);
    const ended = await submit(from, { url: Object.assign(new URL(to.url), { username: user }).href }).ended;
    await to.query(`DROP OWNED BY ${user}; DROP ROLE ${user}`);
    expect([ended.status, ended.result.error.code]).toEqual([2, "NOT_SUPPORTED"]);
    expect(ended.stderr).toContain("the ledger can't be created");
    expect(await to.count("log")).toBe(0);
  });

  testOn("mariadb")("a worker with the wrong password says whose it needs", async () => {
    const ended = await submit(await database("mariadb", LOG), await database("postgres")).ended;
    expect(ended.result.error).toMatchObject({
      code: "AUTHENTICATION_FAILED",
      hint: expect.stringContaining("TABLEFERRY_SOURCE_PASSWORD"),
    });
  });
});

describe.skipIf(!temporal || !server("mariadb"))("a source that can't share a snapshot between machines", () => {
  let worker;
  beforeAll(async () => {
    worker = await startWorker(environment("mariadb", "mariadb"), "--task-queue", "other", "--parallelism", "3");
  });
  afterAll(() => worker.child.kill("SIGKILL"));

  test("is refused under --snapshot required, and otherwise copied with a warning", async () => {
    const [from, to] = [await database("mariadb", LOG), await database("mariadb")];
    const flags = ["--task-queue", "other", "--split-size", "500"];
    const refused = await submit(from, to, ...flags, "--snapshot", "required").ended;
    expect(refused.result.error.code).toBe("NO_SNAPSHOT");
    const ended = await submit(from, to, ...flags).ended;
    expect(ended.stderr).toContain("can't share one between machines");
    expect(ended.result.snapshot).toBe("unavailable");
    await expectExact(ended, from, to);
  });
});

describe.skipIf(!temporal)("submit, with no worker", () => {
  const own = new Error("the caller's own");
  const fail = () => {
    throw own;
  };

  /** Gives what the call rejects with, once the workflow has stopped. */
  async function rejection(options) {
    vi.stubEnv("TEMPORAL_ADDRESS", temporal.address);
    onTestFinished(() => vi.unstubAllEnvs());
    const job = { source: { url: "postgres://127.0.0.1/a" }, target: { url: "postgres://127.0.0.1/b" } };
    let id;
    function onSubmitted(workflow) {
      id = workflow.id;
      options.onSubmitted?.();
    }
    const error = await submitJob(job, { ...options, dialects, taskQueue: "nobody", onSubmitted }).catch(
      (thrown) => thrown,
    );
    const { status } = await withClient(temporal.address, (client) => client.workflow.getHandle(id).describe());
    expect(status.name).toBe("TERMINATED");
    return error;
  }

  test("an abort's reason is the cause", async () => {
    const controller = new AbortController();
    const error = await rejection({ signal: controller.signal, onSubmitted: () => controller.abort(own) });
    expect(error.code).toBe("ABORTED");
    expect(error.cause).toBe(own);
  });

  // The first event is the warning that no worker has taken the job.
  test.each(["onEvent", "onSubmitted"])("an %s that throws stops the job, with that error", async (listener) => {
    expect(await rejection({ [listener]: fail })).toBe(own);
  });
});

test.each([
  [["sqlite:a.db", "postgres://127.0.0.1/b"], "names files of this machine"],
  [["postgres://127.0.0.1/a", "file:out.csv"], "names files of this machine"],
  [["postgres://127.0.0.1/a", "kafka://127.0.0.1:1,127.0.0.1:2/t?format=jsonl"], "read or write a kafka: URL"],
  [["postgres://127.0.0.1/a", "postgres://127.0.0.1/b", "--follow"], "can't follow changes"],
])("%j is refused before anything connects", async (args, reason) => {
  const { status, stderr } = await command(["copy", ...args, "--engine", "temporal"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
});
