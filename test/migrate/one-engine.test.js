import { forget } from "@tableferry/core";
import { expect, test, vi } from "vitest";
import { database, ENGINES, isMysql, LONG, SERVERS, server, sparing, testEach, testOn } from "../support/databases.js";
import { command, crashing, dialects } from "../support/jobs.js";
import { dump, everyFeature, itemsOf, migrate, namesOf } from "../support/migrating.js";
import { hasSamples, pagila, sakila } from "../support/samples.js";

const NEW_PERSON = "INSERT INTO people (email, name, size) VALUES ('new@x', 'New', 5)";
const logOf = ({ engine }) => (engine === "postgres" ? '"odd schema"."a ""log"""' : "log");

/** The same dump, and the same ids, computed values and effects of triggers for the next row. */
async function expectSame(source, target) {
  expect(await dump(target)).toBe(await dump(source));
  const outcomes = [];
  for (const db of [source, target]) {
    await db.query(NEW_PERSON);
    outcomes.push([
      await db.query("SELECT id, doubled FROM people ORDER BY id"),
      await db.query(`SELECT * FROM ${logOf(db)} ORDER BY 1`),
    ]);
  }
  expect(outcomes[1]).toEqual(outcomes[0]);
}

testEach(ENGINES, "every feature arrives, so that the engine's own dumps are the same", async (engine) => {
  const [source, target] = [await everyFeature(engine), await database(engine)];
  const result = await migrate(source, target);
  expect([itemsOf(result), result.warnings, result.tables.map(({ error }) => error).filter(Boolean)]).toEqual([
    [],
    [],
    [],
  ]);
  expect(result.ok).toBe(true);
  await expectSame(source, target);
  const states = {
    postgres: "SELECT nextval('tickets'), nextval('never_called'), nextval('scratch_id_seq'), (SELECT * FROM largest)",
    mariadb: "SELECT HEX(DEFAULT(token)), (SELECT next_not_cached_value FROM tickets) FROM people",
    mysql: "SELECT HEX(DEFAULT(token)) FROM people",
    sqlite: "SELECT rowid FROM stories('fox')",
  };
  expect(await target.query(states[engine])).toEqual(await source.query(states[engine]));
});

for (const [engine, sample] of [
  ["postgres", pagila],
  ["mysql", sakila],
  ["mariadb", sakila],
]) {
  test.skipIf(!hasSamples || !server(engine))(`${engine}: ${sample.name} has the same dump`, async () => {
    const [source, target] = [await sample(engine), await database(engine)];
    const result = await migrate(source, target);
    expect([namesOf(result), result.ok]).toEqual([[], true]);
    expect(await dump(target)).toBe(await dump(source));
  });
}

testEach(sparing("mysql", ENGINES), "the dumps are the same after kills at its steps", async (engine) => {
  const [source, target] = [await everyFeature(engine), await database(engine)];
  const args = ["migrate", source.url, target.url];
  let kills = 0;
  // A run repeats some steps, so each gets further than the last before it is killed.
  for (let killedAt; killedAt !== "random"; kills++) {
    const end = await crashing(args, { CRASH_NUMBER: (LONG ? 2 : 7) * (kills + 1), CRASH_DELAY: "none" });
    killedAt = end.killedAt;
    expect(killedAt, end.stderr).toBeDefined();
  }
  const { status, stderr } = await command(args);
  expect([status, kills > 2], stderr).toEqual([0, true]);
  await expectSame(source, target);
});

testEach(sparing("mysql", ENGINES), "a table starts over, though views and keys have been made", async (engine) => {
  const [source, target] = [await everyFeature(engine), await database(engine)];
  const args = ["migrate", source.url, target.url];
  expect((await crashing(args, { CRASH_NAME: "before-finish", CRASH_NUMBER: 1, CRASH_DELAY: "none" })).killedAt).toBe(
    "before-finish",
  );
  await source.query("ALTER TABLE people ADD later int");
  const { status, stderr } = await command(args);
  expect([status, stderr]).toEqual([0, expect.stringContaining("Starting over with")]);
  await expectSame(source, target);
});

testEach(
  sparing("mysql", SERVERS),
  "the dumps are the same after following, and after a second cut-over",
  async (engine) => {
    const [source, target] = [await everyFeature(engine), await database(engine)];
    // The log has no rows of an unlogged table.
    if (engine === "postgres") await source.query("ALTER TABLE scratch SET LOGGED");
    const job = { name: "move", follow: true, untilCaughtUp: true };
    expect(namesOf(await migrate(source, target, { job }))).toEqual([]);
    await source.query(`INSERT INTO people (email, name, size) VALUES ('late@x', 'Late', 4);
    CREATE INDEX later ON people (size, id); CREATE TABLE added (id int PRIMARY KEY CHECK (id > 0))`);
    const result = await migrate(source, target, { job });
    expect([namesOf(result), result.ok]).toEqual([[], true]);
    await forget({ name: job.name, source: { url: source.url }, target: { url: target.url } }, { dialects });
    await expectSame(source, target);
  },
);

testOn("postgres")("a table whose definition differs at the cut-over is named", async () => {
  const [source, target] = [
    await database("postgres", "CREATE TABLE t (id int PRIMARY KEY, a int)"),
    await database("postgres"),
  ];
  const job = { follow: true, untilCaughtUp: true };
  await source.query("CREATE INDEX gone ON t (a)");
  await migrate(source, target, { job });
  await source.query("ALTER TABLE t ALTER a SET DEFAULT 5; DROP INDEX gone");
  expect(itemsOf(await migrate(source, target, { job }))).toMatchObject([
    { kind: "table", name: "t", affects: "behaviour", reason: expect.stringContaining("a integer DEFAULT 5") },
    { kind: "removal of the index", name: "gone", affects: "speed" },
  ]);
});

testEach(sparing("mysql", ENGINES), "named tables bring what they need, and nothing else", async (engine) => {
  const [source, target] = [await everyFeature(engine), await database(engine)];
  const bookings = { postgres: "bookings", sqlite: "*bookings*" }[engine] ?? "*bookings";
  const result = await migrate(source, target, { source: { tables: ["people", bookings] } });
  expect([namesOf(result), (await target.tables()).length]).toEqual([[], 2]);
  expect(await dump(target)).not.toMatch(/first_names|renaming/);
});

testOn("postgres")("what needs a table that is left out is named, with that table", async () => {
  const source = await database(
    "postgres",
    "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (a int CONSTRAINT up REFERENCES a); CREATE VIEW v AS TABLE a",
  );
  const result = await migrate(source, await database("postgres"), { source: { exclude: ["a"] } });
  const reason = "it needs a, which isn't in the job";
  expect(itemsOf(result)).toMatchObject([
    { kind: "foreign key", name: "b up", reason },
    { kind: "view", name: "v", reason },
  ]);
});

testOn("postgres")("without pg_dump, or under new names, it says so and translates", async () => {
  const source = await database("postgres", "CREATE TABLE t (id int PRIMARY KEY CHECK (id > 0))");
  for (const [options, program, cause] of [
    [{}, "no-such-pg_dump", /no-such-pg_dump isn't installed\. Install the pg_dump of PostgreSQL \d+/],
    [{ into: "u" }, "", /the new name of public\.u changes it/],
  ]) {
    vi.stubEnv("TABLEFERRY_PG_DUMP", program);
    const target = await database("postgres");
    const { ok, warnings } = await migrate(source, target, options).finally(vi.unstubAllEnvs);
    expect([ok, warnings]).toEqual([true, [expect.stringMatching(cause)]]);
    await expect(target.query(`INSERT INTO ${options.into ?? "t"} VALUES (0)`)).rejects.toThrow(/check/);
  }
});

testEach(SERVERS.filter(isMysql), "a routine that names its database writes to the target's", async (engine) => {
  const [source, target] = [await database(engine, "CREATE TABLE t (id int PRIMARY KEY)"), await database(engine)];
  await source.query(`CREATE PROCEDURE add_one() INSERT INTO ${source.name}.t VALUES (1)`);
  expect((await migrate(source, target)).ok).toBe(true);
  await target.query("CALL add_one()");
  expect([await source.count("t"), await target.count("t")]).toEqual([0, 1]);
});

testOn("postgres")("hundreds of sequences that were never used each keep their next value", async () => {
  const numbers = Array.from({ length: 450 }, (_, at) => at + 1);
  const sequences = numbers.map((n) => `CREATE SEQUENCE s${n}; ALTER SEQUENCE s${n} RESTART ${n}`);
  const source = await database("postgres", ["CREATE TABLE t (id int PRIMARY KEY)", ...sequences].join(";"));
  const target = await database("postgres");
  expect((await migrate(source, target)).ok).toBe(true);
  const next = await target.query(`SELECT nextval('s' || n) FROM generate_series(1, ${numbers.length}) n`);
  expect(next.flat().map(Number)).toEqual(numbers);
});
