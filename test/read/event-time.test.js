import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { read } from "@tableferry/core";
import { expect, test } from "vitest";
import { database, ENGINES, scratchFolder, testEach } from "../support/databases.js";
import { command, dialects, failure } from "../support/jobs.js";

async function records(db, job, source, warnings = []) {
  const all = [];
  const onEvent = (event) => warnings.push(event.message);
  for await (const record of read({ ...job, source: { url: db.url, ...source } }, { dialects, onEvent }))
    all.push(record);
  return all;
}

const second = (n) => `2024-05-01T10:00:${String(n).padStart(2, "0")}Z`;
/** A table whose rows have these seconds of one minute, in the order of their ids. */
const events = (table, seconds) =>
  `CREATE TABLE ${table} (id int PRIMARY KEY, ms bigint); INSERT INTO ${table} VALUES
   ${seconds.map((n, at) => `(${at + 1}, ${Date.parse(second(n))})`).join(", ")};`;
/** A record as its id, marked if it is late, and a watermark as itself. */
const outline = (all) =>
  all.map(({ watermark, input, late }) => watermark ?? (late ? `late ${input.id}` : Number(input.id)));

testEach(ENGINES, "a column's time keeps its microseconds", async (engine) => {
  const type = { postgres: "timestamp", sqlite: "text" }[engine] ?? "datetime(6)";
  const db = await database(engine, `CREATE TABLE t (at ${type}); INSERT INTO t VALUES ('2024-03-10 02:30:00.123456')`);
  expect(await records(db, { eventTime: "at" })).toEqual([
    { table: expect.any(String), input: expect.any(Object), eventTime: "2024-03-10T02:30:00.123456Z" },
    { watermark: "2024-03-10T02:29:50.123456Z" },
  ]);
});

testEach(ENGINES, "splits that haven't started hold the watermark back", async (engine) => {
  const db = await database(engine, events("t", [50, 51, 52, 20, 10, 30]));
  const job = { eventTime: "ms", maxOutOfOrderness: 0 };
  const warnings = [];
  const split = await records(db, job, { splitSize: 3 }, warnings);
  expect(outline(split)).toEqual([1, 2, 3, 4, second(20), "late 5", 6, second(30)]);
  expect(warnings).toEqual([]);
  expect(outline(await records(db, job)).slice(-3)).toEqual(["late 4", "late 5", "late 6"]);
});

test("an expression gives the times, and so the watermarks", async () => {
  const db = await database("sqlite", events("t", [10, 30, 20]));
  const all = await records(db, { eventTime: "ms + id * 1000", maxOutOfOrderness: "2s" });
  expect(outline(all)).toEqual([1, second(9), 2, second(30), "late 3"]);
  expect(all[0].eventTime).toBe(second(11));

  const text = await database(
    "sqlite",
    `CREATE TABLE t (day text, "at (UTC)" text); INSERT INTO t VALUES ('2024-05-01', '10:00:07')`,
  );
  const [joined] = await records(text, { eventTime: `CAST(day || ' ' || "at (UTC)" AS timestamp)` });
  expect(joined.eventTime).toBe(second(7));
  expect((await failure(records(text, { eventTime: "at (UTC)" }))).message).toMatch(
    /the event time at \(UTC\) is "10:00:07"/,
  );
  expect((await failure(records(db, { eventTime: "sm + 1" }))).message).toMatch(/in `eventTime`: .*sm.*at character 1/);
  expect((await failure(records(db, { eventTime: "id > 1" }))).message).toMatch(
    /gives boolean, which is no event time/,
  );
  expect((await failure(records(db, { eventTime: "ms / (id - 2)" }))).message).toMatch(
    /id = 2, the event time divides by zero/,
  );
});

test("later tables and later sources hold the watermark back too", async () => {
  const db = await database("sqlite", events("a", [50]) + events("b", [40]) + events("c", [20]));
  const pipelines = [["a", "b"], ["c"]].map((tables) => ({ source: { url: db.url, tables } }));
  const all = [];
  for await (const record of read({ pipelines, eventTime: "ms" }, { dialects })) all.push(record);
  expect(outline(all)).toEqual([1, 1, 1, second(10)]);
});

test("the command and a job file print times, late records and watermarks", async () => {
  const db = await database("sqlite", events("t", [20, 15, 14]));
  const file = join(scratchFolder(), "job.conf");
  writeFileSync(
    file,
    `env { event-time = ms, max-out-of-orderness = 5s, idleness = 500 }\nsource { Jdbc { url = "${db.url}" } }`,
  );
  for (const args of [
    ["read", db.url, "--event-time", "ms", "--max-out-of-orderness", "5s"],
    ["run", file],
  ]) {
    expect(await command(args)).toEqual({
      status: 0,
      stderr: "",
      stdout: `{"table":"t","input":{"id":1,"ms":1714557620000},"eventTime":"2024-05-01T10:00:20Z"}
{"watermark":"2024-05-01T10:00:15Z"}
{"table":"t","input":{"id":2,"ms":1714557615000},"eventTime":"2024-05-01T10:00:15Z"}
{"table":"t","input":{"id":3,"ms":1714557614000},"eventTime":"2024-05-01T10:00:14Z","late":true}
`,
    });
  }
});

test("a function gives the time, and seconds get a warning", async () => {
  const db = await database("sqlite", events("t", [20, 21]));
  for (const eventTime of [({ ms }) => ms, ({ ms }) => new Date(Number(ms)), () => "2024-05-01T12:00:20+02:00"])
    expect((await records(db, { eventTime }))[0].eventTime).toBe(second(20));
  const warnings = [];
  const [first] = await records(db, { eventTime: ({ ms }) => Number(ms) / 1000 }, {}, warnings);
  expect(first.eventTime).toBe("1970-01-20T20:15:57.62Z");
  expect(warnings).toEqual([expect.stringContaining("looks like seconds")]);
});

test("what can't be an event time is refused", async () => {
  const db = await database(
    "sqlite",
    "CREATE TABLE t (id int PRIMARY KEY, at bigint, note text, data blob); INSERT INTO t VALUES (7, NULL, 'soon', x'00')",
  );
  for (const [job, code, message] of [
    [{ eventTime: "at" }, "BAD_VALUE", "t: in the row with id = 7, the event time at is NULL"],
    [{ eventTime: "note" }, "BAD_VALUE", '"soon", which is no time'],
    [{ eventTime: () => undefined }, "BAD_VALUE", "which is no time"],
    [{ eventTime: "data" }, "UNSUPPORTED_TYPE", "is no event time"],
    [{ eventTime: "att" }, "COLUMN_NOT_FOUND", "no column att"],
    [{ eventTime: "@commit" }, "INVALID_JOB", "only changes have"],
    [{ idleness: "1s" }, "INVALID_JOB", "only changes have"],
    [{ eventTime: "id", idleness: 0 }, "INVALID_JOB", "above 0"],
    [{ eventTime: "id", maxOutOfOrderness: -1 }, "INVALID_JOB", "not negative"],
    [{ eventTime: "id", maxOutOfOrderness: "a while" }, "INVALID_JOB", "such as 10s"],
    [{ eventTime: "id", target: { url: db.url } }, "INVALID_JOB", "with a target"],
  ])
    expect(await failure(records(db, job))).toMatchObject({ code, message: expect.stringContaining(message) });
});
