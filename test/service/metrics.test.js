import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { database, scratchFolder, series, testOn } from "../support/databases.js";
import { command } from "../support/jobs.js";
import { checkpointCommit, promtool, startService, throughProxy } from "../support/service.js";

const MANUAL = readFileSync(new URL("../../docs/service.md", import.meta.url), "utf8");
const RULES = /^```yaml\n(.*?)^```/ms.exec(MANUAL)[1];

async function startWithMetrics(args) {
  const service = startService([...args, "--metrics", "0"]);
  const origin = await service.until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(service.said())[0]);
  const scrape = async () => (await fetch(`${origin}/metrics`)).text();
  /** The sum of the series that have all these labels. */
  async function value(name, labels = {}) {
    const wanted = Object.entries(labels).map(([label, text]) => `${label}=${JSON.stringify(text)}`);
    const lines = (await scrape()).split("\n").filter((line) => line.startsWith(`tableferry_${name}{`));
    const matching = lines.filter((line) => wanted.every((label) => line.includes(label)));
    return matching.length === 0 ? undefined : matching.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }
  const reaches = (name, labels, expected) =>
    service.until(async () => expect(await value(name, labels), name).toBe(expected));
  return { ...service, scrape, value, reaches, health: async () => (await fetch(`${origin}/healthz`)).status };
}

testOn("postgres", "mariadb")("the counters agree with what arrived, whatever is repeated", async (context) => {
  const source = await database(
    "postgres",
    `CREATE TABLE t (id int PRIMARY KEY, n int, x float8); INSERT INTO t SELECT n, n, 1 FROM ${series(3000)};
     UPDATE t SET x = 'NaN' WHERE id <= 2; ANALYZE t; CREATE TABLE "a ""b"" \\c" (id int PRIMARY KEY)`,
  );
  const target = await database("mariadb");
  const lossy = await throughProxy(target);
  // One split's commit is made, and its answer is lost.
  const splitLost = lossy.loseAnswer(/LOAD DATA/, 2).then(() => lossy.loseAnswer(/COMMIT$/));
  const flags = ["--follow", "--split-size", "500", "--parallelism", "1", "--on-bad-value", "skip"];
  const service = await startWithMetrics(["copy", source.url, lossy.url, ...flags, "--schema-changes", "evolve"]);
  const table = "public.t";
  const changes = () =>
    Promise.all(
      ["insert", "update", "delete"].map((operation) => service.value("changes_total", { table, operation })),
    );
  const changesReach = (expected) => service.until(async () => expect(await changes()).toEqual(expected));

  await service.reaches("phase", { phase: "following" }, 1);
  await splitLost;
  expect([await service.value("rows_total", { table }), await target.count("t")]).toEqual([2998, 2998]);
  expect(await service.value("rejected_rows_total", { table })).toBe(2);
  expect(await service.value("retries_total")).toBeGreaterThan(0);
  expect(await service.value("bytes_total", { table })).toBeGreaterThan(3000 * 6);
  expect(await service.value("bytes_total", { table })).toBeLessThan(3000 * 40);
  expect([await changes(), await service.health()]).toEqual([[0, 0, 0], 200]);

  const change = (from) =>
    source.query(`BEGIN; INSERT INTO t SELECT ${from} + n, 0, 1 FROM ${series(30)};
      UPDATE t SET n = 1 WHERE id > ${from + 10}; DELETE FROM t WHERE id > ${from + 25}; COMMIT`);
  await change(4000);
  await changesReach([30, 20, 5]);

  // These changes are rolled back, and the stream is replayed.
  const rolledBack = lossy.loseAnswer(/LOAD DATA/);
  await change(5000);
  await rolledBack;
  await changesReach([60, 40, 10]);

  // These are committed, and the job doesn't hear of it.
  const unanswered = lossy.loseAnswer(checkpointCommit());
  await change(6000);
  await unanswered;
  await changesReach([90, 60, 15]);
  await source.query("INSERT INTO t VALUES (7000, 0, 'NaN')");
  await service.reaches("rejected_rows_total", { table }, 3);
  expect([await changes(), await target.count("t")]).toEqual([[90, 60, 15], 2998 + 90 - 15]);

  // This rewrites the table without logging its rows, so it is copied again.
  await source.query("ALTER TABLE t ALTER n TYPE bigint USING n + 1");
  await service.reaches("rows_total", { table }, 2998 + 3073);
  await service.reaches("phase", { phase: "following" }, 1);
  expect([await service.value("copy_rows", { table }), await target.count("t")]).toEqual([3073, 3073]);
  expect(await changes()).toEqual([90, 60, 15]);

  await service.until(async () => expect(await service.value("retained_log_bytes")).toBeGreaterThanOrEqual(0));
  const input = await service.scrape();
  const served = input.match(/^tableferry_\w+/gm);
  expect(new Set(served)).toEqual(new Set(MANUAL.match(/(?<!_)tableferry_[a-z_]+/g)));

  await lossy.close();
  await service.reaches("phase", { phase: "reconnecting" }, 1);
  expect(await service.health()).toBe(503);
  await service.until(async () => expect(await service.value("lag_seconds")).toBeGreaterThan(5));
  promtool(context, ["check", "metrics"], { input });
});

test("a job file's copy and a migration serve metrics too, and end as they would without", async () => {
  const source = await database(
    "sqlite",
    `CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t SELECT n FROM ${series(100)}`,
  );
  const file = join(scratchFolder(), "job.json");
  const job = {
    env: { "read_limit.rows_per_second": 50 },
    source: [{ plugin_name: "Jdbc", url: `jdbc:${source.url}`, table_path: "t" }],
    sink: [{ plugin_name: "Jdbc", url: `jdbc:${(await database("sqlite")).url}`, generate_sink_sql: true }],
  };
  writeFileSync(file, JSON.stringify(job));
  const migrate = ["migrate", source.url, (await database("sqlite")).url, "--rows-per-second", "50"];
  async function watch(args) {
    const service = await startWithMetrics(args);
    await service.until(async () => expect(await service.value("copy_rows")).toBeGreaterThan(0));
    expect([await service.value("phase", { phase: "copying" }), await service.health()]).toEqual([1, 200]);
    expect((await service.ended).status).toBe(0);
  }
  await Promise.all([watch(["run", file]), watch(migrate)]);
});

test("an address that can't be used is refused before any write", async () => {
  const source = await database("sqlite", "CREATE TABLE t (id INTEGER PRIMARY KEY)");
  const target = await database("sqlite");
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => other.close());
  await once(other, "listening");
  const { port } = other.address();
  const refusals = [
    [[`${port}`], `can't listen on port ${port} of 127.0.0.1: the port is in use`],
    [[`127.0.0.1:${port}`], "the port is in use"],
    [[":9464"], "--metrics can't be :9464"],
    [["65536"], "--metrics can't be 65536"],
    [["0", "--engine", "temporal"], "--metrics has no effect with --engine temporal"],
  ];
  for (const [flags, message] of refusals) {
    const { status, stderr } = await command(["copy", source.url, target.url, "--metrics", ...flags]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  }
  expect(await target.tables()).toEqual([]);
});

test("the manual's alerts fire, and only when they should", (context) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "rules.yml"), RULES);
  promtool(context, ["check", "rules", "rules.yml"], { cwd });

  // Each series is healthy for 20 minutes, and then isn't.
  const cases = {
    TableferryDown: ["up", { job: "tableferry" }, "1+0x20 0+0x20"],
    TableferryBehind: ["tableferry_lag_seconds", { pipeline: "0" }, "1+0x10 400 1+0x8 400+60x20"],
    TableferryKeepsLog: ["tableferry_retained_log_bytes", { pipeline: "0" }, "1e9+0x20 2e10+0x20"],
    TableferryRetries: ["tableferry_retries_total", { pipeline: "0" }, "0+0x10 2+0x9 2+4x20"],
    TableferryRejectsRows: ["tableferry_rejected_rows_total", { pipeline: "0", table: "t" }, "0+0x20 1+0x20"],
  };
  const summaries = new Map([...RULES.matchAll(/alert: (\w+).*?summary: ([^\n]*)/gs)].map((match) => match.slice(1)));
  expect([...summaries.keys()]).toEqual(Object.keys(cases));
  const tests = Object.entries(cases).map(([alertname, [metric, labels, values]]) => {
    const selector = Object.entries(labels).map(([label, text]) => `${label}="${text}"`);
    const summary = summaries.get(alertname).replace("{{ $labels.table }}", "t");
    const quiet = ["11m", "20m"].map((time) => ({ eval_time: time, alertname, exp_alerts: [] }));
    const firing = { eval_time: "30m", alertname, exp_alerts: [{ exp_labels: labels, exp_annotations: { summary } }] };
    return {
      interval: "1m",
      input_series: [{ series: `${metric}{${selector}}`, values }],
      alert_rule_test: [...quiet, firing],
    };
  });
  writeFileSync(join(cwd, "tests.yml"), JSON.stringify({ rule_files: ["rules.yml"], tests }));
  promtool(context, ["test", "rules", "tests.yml"], { cwd });
});
