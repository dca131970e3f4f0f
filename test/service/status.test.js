import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as core from "@tableferry/core";
import { expect, test } from "vitest";
import { problemsOf } from "../../packages/cli/dist/commands/status-check.js";
import { database, scratchFolder, testOn } from "../support/databases.js";
import { catchUp, soon, startFollowing } from "../support/following.js";
import { command, copy, dialects, failure } from "../support/jobs.js";
import { withRights } from "../support/logins.js";
import { startService, throughProxy } from "../support/service.js";

const check = (target, ...flags) => command(["status", target.url, "--check", ...flags]);
const saying = (status, text) => expect.objectContaining({ status, stderr: expect.stringContaining(text) });
const lastError = async ({ url }) => (await core.status({ target: { url } }, { dialects }))[0].lastError;
const ledgerText = async (target) => `${await target.query("SELECT * FROM _tableferry_entries")}`;

testOn("postgres", "mariadb")("--check follows a service through its life", async () => {
  const source = await database("postgres", "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1)");
  const target = await database("mariadb");
  expect(await check(target)).toEqual(saying(1, "no job is in the ledger"));
  const job = ["copy", source.url, target.url, "--follow", "--name", "shop"];
  const service = startService(job);
  await service.until(async () => expect(await check(target, "--max-lag", "1h")).toMatchObject({ status: 0 }));

  await target.query("ALTER TABLE t ADD CONSTRAINT small CHECK (n < 10)");
  await source.query("INSERT INTO t VALUES (2, 20)");
  expect((await service.ended).status).toBe(1);
  const failed = await check(target, "shop", "--json");
  expect(failed).toEqual(saying(1, "the job shop has failed"));
  expect(JSON.parse(failed.stdout)).toMatchObject({
    ok: false,
    problems: ["the job shop has failed"],
    lastError: { code: "CONSTRAINT_VIOLATION", table: "public.t", message: expect.stringContaining("small") },
  });
  expect(await command(["status", target.url])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Last error, at \S+Z, in public.t: .*small.*\[CONSTRAINT_VIOLATION\]$/m),
  });

  await target.query("ALTER TABLE t DROP CONSTRAINT small");
  const again = startService(job);
  await again.until(async () => expect(await target.count("t")).toBe(2));
  again.child.kill("SIGKILL");
  await soon(async () => expect(await check(target)).toEqual(saying(1, "has no heartbeat")));

  await catchUp(source, target, { job: { name: "shop" } });
  expect(await check(target)).toMatchObject({ status: 0, stderr: "" });
  expect(await check(target, "--max-lag", "1ms")).toEqual(saying(1, " s behind"));
  expect(await check(target, "--max-lag", "30")).toEqual(saying(2, "Give a time with its unit"));
  expect(await command(["status", target.url, "--max-lag", "1s"])).toEqual(saying(2, "Add --check"));
});

test("--check fails a frozen job, and one that is still copying is beyond any lag", () => {
  const job = (secondsAgo) => ({
    id: "x",
    state: "running",
    lastHeartbeat: new Date(Date.now() - secondsAgo * 1000).toISOString(),
    tables: [{ done: false }],
  });
  expect(problemsOf([job(1)])).toEqual([]);
  expect(problemsOf([job(150)])).toEqual([expect.stringMatching(/^the job x has had no heartbeat for 2 min/)]);
  expect(problemsOf([job(1)], 3600)).toEqual(["the job x isn't following the changes of all its tables"]);
});

testOn("postgres")("a copy's last error names the table at fault, and goes when the copy finishes", async () => {
  const tables = (check) => `CREATE TABLE parent (id int PRIMARY KEY ${check});
    CREATE TABLE child (id int PRIMARY KEY REFERENCES parent);`;
  const source = await database(
    "postgres",
    `${tables("")} INSERT INTO parent VALUES (7); INSERT INTO child VALUES (7)`,
  );
  const target = await database("postgres", tables("CONSTRAINT small CHECK (id < 5)"));
  await failure(copy(source, target));
  expect(await lastError(target)).toMatchObject({ code: "CONSTRAINT_VIOLATION", table: "public.parent" });
  await target.query("ALTER TABLE parent DROP CONSTRAINT small");
  await copy(source, target);
  expect(await target.tables()).toEqual(["child", "parent"]);
});

testOn("postgres")("the ledger gets no original of a masked value, whatever the error quotes", async () => {
  const source = await database(
    "postgres",
    `CREATE TABLE t (id int PRIMARY KEY, ssn text); INSERT INTO t VALUES (1, 'x-SECRET');
     CREATE FUNCTION valid(ssn text) RETURNS bool LANGUAGE plpgsql AS $$ BEGIN RAISE 'bad %', ssn; END $$`,
  );
  const transform = ({ ssn }) => {
    throw new Error(`can't hide ${ssn}`);
  };
  for (const rules of [{ mask: { "t.ssn": "null" }, where: "valid(ssn)" }, { transform }]) {
    const target = await database("sqlite");
    const { message } = await failure(copy(source, target, { source: rules }));
    // What a program's own function throws goes back to it.
    expect(message).toContain(rules.transform ? "can't hide x-SECRET" : "public.t: its rows can't be read");
    expect(await lastError(target)).toMatchObject({ table: "public.t", message: expect.stringContaining("masks") });
    expect(await ledgerText(target)).not.toContain("SECRET");
  }
});

testOn("postgres")("an error that is retried is recorded, without what a password function threw", async () => {
  const source = await database("postgres", "CREATE TABLE t (id int PRIMARY KEY)");
  const target = await database("postgres");
  const proxy = await throughProxy(source);
  const url = new URL(proxy.url);
  const real = url.password;
  url.password = "";
  let isDown = false;
  const password = () => (isDown ? Promise.reject(new Error(`vault said ${real}`)) : real);
  await startFollowing(url, target, { source: { url: url.href, password } });
  isDown = true;
  proxy.cut();
  await soon(async () => expect(await lastError(target)).toMatchObject({ message: "the password function failed" }));
  expect(await ledgerText(target)).not.toContain(`said ${real}`);
});

testOn("postgres")("plan --follow finds what would stop the job, and creates nothing", async () => {
  const source = await database("postgres", "CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE keyless (n int)");
  const target = await database("postgres");
  const plan = (...flags) => command(["plan", source.url, target.url, ...flags]);
  expect((await plan()).status).toBe(0);
  expect(await plan("--follow")).toEqual(saying(1, 'ALTER TABLE "public"."keyless" REPLICA IDENTITY FULL'));

  // A program and a job file get these checks only if they ask.
  const job = { source: { url: source.url }, target: { url: target.url }, follow: true };
  expect((await core.plan(job, { dialects })).tables).toHaveLength(2);
  expect((await failure(core.plan(job, { dialects, checkFollowing: true }))).hint).toContain("REPLICA IDENTITY");
  const file = join(scratchFolder(), "job.json");
  const blocks = {
    env: { follow: true },
    source: [{ plugin_name: "Jdbc", url: source.url, table_path: "public.keyless" }],
    sink: [{ plugin_name: "Jdbc", url: target.url, generate_sink_sql: true }],
  };
  writeFileSync(file, JSON.stringify(blocks));
  expect(await command(["plan", file])).toMatchObject({ status: 0, stdout: expect.stringContaining("with --follow") });
  expect(await command(["plan", file, "--follow"])).toEqual(saying(1, "REPLICA IDENTITY FULL"));

  await source.query("ALTER TABLE keyless REPLICA IDENTITY FULL");
  expect(await plan("--follow")).toMatchObject({ status: 0, stdout: expect.stringContaining("from following") });
  const made = `SELECT slot_name FROM pg_replication_slots WHERE database = current_database()
    UNION ALL SELECT pubname FROM pg_publication`;
  expect([await source.query(made), await target.tables()]).toEqual([[], []]);

  // It also passes beside the running job, and leaves that alone.
  await startFollowing(source, target);
  expect((await plan("--follow")).status).toBe(0);
  await source.query("INSERT INTO t VALUES (1)");
  await soon(async () => expect(await target.count("t")).toBe(1));
});

testOn("mariadb")("a dry run names the rights that the log needs, and a source without a log", async () => {
  const login = await withRights(await database("mariadb", "CREATE TABLE t (id int PRIMARY KEY)"), "SELECT");
  const target = await database("sqlite");
  const dryRun = ({ url }) => command(["migrate", url, target.url, "--follow", "--dry-run"]);
  expect(await dryRun(login)).toEqual(saying(1, "GRANT REPLICATION SLAVE"));
  expect(await dryRun(await database("sqlite", "CREATE TABLE t (id INTEGER)"))).toEqual(saying(2, "no log of changes"));
});

test("plan --follow refuses a target that can't take a changelog's changes", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "t.jsonl"), '{"op":"c","after":{"id":1}}\n');
  const ends = ["file:t.jsonl?format=debezium-json", "file:out?format=csv"];
  const planned = await command(["plan", ...ends, "--follow"], { cwd });
  expect(planned).toEqual(saying(2, "can't take changes"));
});
