import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { database, scratchFolder, testOn } from "../support/databases.js";
import { command } from "../support/jobs.js";
import { startService } from "../support/service.js";

const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/;

/** Runs the command with a JSON log, every line of which must be a record. */
async function logged(args, options) {
  const { status, stdout, stderr } = await command([...args, "--log-format", "json"], options);
  const records = stderr.trimEnd().split("\n").map(JSON.parse);
  for (const record of records) {
    expect(record).toMatchObject({
      time: expect.stringMatching(TIME),
      level: expect.stringMatching(/^(info|warning|error)$/),
      message: expect.stringMatching(/^\S/),
    });
  }
  return { status, stdout, stderr, records };
}

test("a failed table is a record with its code, table and hint, beside the result", async () => {
  const source = await database(
    "sqlite",
    "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t VALUES (1, NULL)",
  );
  const target = await database(
    "sqlite",
    `CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER NOT NULL); CREATE TRIGGER noisy AFTER INSERT ON t BEGIN SELECT 1; END`,
  );
  const { status, stdout, records } = await logged(["copy", source.url, target.url, "--json", "--verbose"]);
  expect([status, JSON.parse(stdout).ok]).toEqual([1, false]);
  expect(records).toContainEqual(
    expect.objectContaining({ level: "info", message: expect.stringMatching(/^Copying/) }),
  );
  expect(records).toContainEqual(
    expect.objectContaining({ level: "warning", message: expect.stringMatching(/noisy/) }),
  );
  expect(records.at(-1)).toMatchObject({
    level: "error",
    code: "BAD_VALUE",
    table: "t",
    hint: expect.any(String),
    stack: expect.stringContaining("    at "),
  });
});

test("a usage error is a record too, with no password", async () => {
  for (const mistake of [["--parallelism", "x"], ["--postgres://u:hunter2@h/db"]]) {
    const { status, stderr, records } = await logged(["copy", "sqlite:a", "sqlite:b", ...mistake]);
    expect([status, records.map(({ level }) => level)]).toEqual([2, ["error"]]);
    expect(stderr).not.toContain("hunter2");
  }
});

test("what other code prints, and its crash, are records", async () => {
  const cwd = scratchFolder();
  const knexfile = `console.log("one\\ntwo"); process.emitWarning("old");
    setTimeout(() => Promise.reject(new Error("boom")), 20); await new Promise((done) => setTimeout(done, 20_000));`;
  writeFileSync(join(cwd, "knexfile.mjs"), knexfile);
  const { status, records } = await logged(["tables", "knex:development"], { cwd });
  expect([status, records.map(({ level, message }) => [level, message])]).toEqual([
    1,
    [
      ["warning", "one\ntwo"],
      ["warning", expect.stringContaining("Warning: old")],
      ["error", "boom"],
    ],
  ]);
});

testOn("postgres")("each plain line of a service has a time, and a short job's has none", async () => {
  const source = await database("postgres", "CREATE TABLE t (id int PRIMARY KEY)");
  const service = startService(["copy", source.url, (await database("sqlite")).url, "--follow"]);
  await service.until(() => expect(service.said()).toContain("Following"));
  const { status, stderr } = await service.stop();
  const lines = stderr.trimEnd().split("\n");
  expect([status, lines.filter((line) => !TIME.test(line))]).toEqual([0, []]);
  expect(lines.at(-2)).toMatch(/Z Stopped, with 0 changes/);
  expect((await command(["copy", source.url, (await database("sqlite")).url])).stderr).toMatch(/^Copying 1 table/);
});

test("a job without the flags loads none of their code", async () => {
  const source = await database("sqlite", "CREATE TABLE t (id INTEGER PRIMARY KEY)");
  const loaded = async (...flags) => {
    const args = ["copy", source.url, (await database("sqlite")).url, ...flags];
    const { stderr } = await command(args, { env: { NODE_DEBUG: "esm" } });
    return ["prom-client", "node:http", "lib/json-log", "lib/last-error"].filter((name) => stderr.includes(name));
  };
  expect(await loaded()).toEqual([]);
  expect(await loaded("--metrics", "0", "--log-format", "json")).toEqual(["prom-client", "node:http", "lib/json-log"]);
});

test("a job file can name the format, which its own warnings then have too", async () => {
  const source = await database("sqlite", "CREATE TABLE t (id INTEGER PRIMARY KEY)");
  const target = await database("sqlite");
  const path = join(scratchFolder(), "job.conf");
  writeFileSync(
    path,
    `env { log-format = json, no-such-option = 1 }
    source { Jdbc { url = "${source.url}" } }
    sink { Jdbc { url = "${target.url}" } }`,
  );
  const { status, stderr } = await command(["run", path]);
  const records = stderr.trimEnd().split("\n").map(JSON.parse);
  expect(status).toBe(0);
  expect(records[0]).toMatchObject({ level: "warning", message: expect.stringContaining("no-such-option") });
});
