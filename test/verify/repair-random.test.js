// Seeded damage to keyed, keyless and linked tables, checked through each server's own driver.
import { expect } from "vitest";
import { database, LONG, testEach, testOn } from "../support/databases.js";
import { postgresTargetLogin } from "../support/logins.js";
import { seeded } from "../support/random.js";
import { contents, inserting, repair, TARGETS, watchWrites } from "../support/repairing.js";

const TABLES = ["teams", "people", "tasks", "events"];
const SEEDS = Array.from({ length: LONG ? 40 : 3 }, (_, at) => at + 1);

/** DuckDB's keys have no actions, and SQL Server allows none on a table's reference to itself. */
function schemaFor(engine) {
  const cascade = engine === "duckdb" ? "" : "ON DELETE CASCADE ON UPDATE CASCADE";
  const own = engine === "mssql" ? "" : "ON DELETE SET NULL";
  const boss = engine === "duckdb" ? "" : `, FOREIGN KEY (boss) REFERENCES people (id) ${own}`;
  const team = engine === "duckdb" ? "" : `, FOREIGN KEY (team) REFERENCES teams (id) ${cascade}`;
  const person = engine === "duckdb" ? "" : `, FOREIGN KEY (person) REFERENCES people (id) ${cascade}`;
  return `CREATE TABLE teams (id int PRIMARY KEY, name varchar(20));
    CREATE TABLE people (id int PRIMARY KEY, team int NOT NULL, boss int, mail varchar(20) NOT NULL UNIQUE ${team} ${boss});
    CREATE TABLE tasks (id int PRIMARY KEY, person int NOT NULL, cost decimal(8,2) ${person});
    CREATE TABLE events (id int, note varchar(20));`;
}

const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);
const RIGHT = {
  teams: upTo(8).map((id) => [id, `team ${id}`]),
  people: upTo(40).map((id) => [id, 1 + (id % 8), id > 1 ? id >> 1 : null, `p${id}@x`]),
  tasks: upTo(120).map((id) => [id, 1 + (id % 40), id % 7 === 0 ? null : id + 0.25]),
  events: upTo(90).map((n) => [n % 30, n % 30 === 3 ? null : `note ${n % 30}`]),
};

/** Other rows, which still satisfy every key. A boss always has a lower id. */
function damaged(random) {
  const pick = (rows) => rows[random(rows.length)];
  const rarely = () => random(10) === 0;
  const thinned = (rows) => structuredClone(rows).filter((_, at) => at === 0 || !rarely());
  const extra = (make) => upTo(random(4)).map((n) => make(1000 + n));
  const keptOr = (id, rows) => (!rarely() && rows.some(([other]) => other === id) ? id : pick(rows)[0]);

  const teams = [...thinned(RIGHT.teams), ...extra((id) => [id, "stray"])];
  for (const team of teams) if (rarely()) team[1] = pick([[null], [""], [team[1].toUpperCase()]])[0];
  const people = [...thinned(RIGHT.people), ...extra((id) => [id, id, id - 1, `p${id}@x`])];
  for (const [at, person] of people.entries()) {
    person[1] = keptOr(person[1], teams);
    if (at > 0) person[2] = keptOr(person[2], people.slice(0, at));
    const other = pick(people);
    if (rarely()) [person[3], other[3]] = [other[3], person[3]];
  }
  const tasks = [...thinned(RIGHT.tasks), ...extra((id) => [id, id, 1.25])];
  for (const task of tasks) {
    task[1] = keptOr(task[1], people);
    if (rarely()) task[2] = 0.75;
  }
  const events = [...thinned(RIGHT.events), ...extra(() => [...pick(RIGHT.events)]), ...extra((id) => [id, null])];
  for (const event of events) if (rarely()) event[1] = "spoilt";
  return { teams, people, tasks, events };
}

/** The ids of the rows that `wanted` has more often than `present`. */
function lacking(wanted, present) {
  const left = present.map((row) => JSON.stringify(row));
  const isLacking = (row) => {
    const at = left.indexOf(JSON.stringify(row));
    return at < 0 || left.splice(at, 1).length === 0;
  };
  return wanted.filter(isLacking).map(([id]) => String(id));
}

const filling = (rows) => TABLES.map((table) => inserting(table, rows[table])).join("");

async function repairsEachSeed(from, engine, loginOf = (db) => db) {
  const source = await database(from, schemaFor(from) + filling(RIGHT));
  const expected = await contents(source, TABLES);
  for (const seed of SEEDS) {
    const wrong = damaged(seeded(seed));
    const target = await database(engine, schemaFor(engine) + filling(wrong));
    const login = await loginOf(target);
    const written = await watchWrites(target, TABLES);
    const { ok, tables } = await repair(source, login, { source: { tables: TABLES } });
    expect([seed, ok, tables.flatMap(({ error }) => error ?? [])]).toEqual([seed, true, []]);
    expect(await contents(target, TABLES)).toEqual(expected);

    const writes = await written();
    for (const table of TABLES) {
      const toWrite = lacking(RIGHT[table], wrong[table]).sort();
      const toRemove = lacking(wrong[table], RIGHT[table]);
      const { repair: done = { inserted: 0, updated: 0, deleted: 0 } } = tables.find(({ target }) =>
        target.endsWith(table),
      );
      expect([done.inserted + done.updated, done.deleted + done.updated]).toEqual([toWrite.length, toRemove.length]);
      // A row whose unique value is moved aside is written twice, even one that is then deleted.
      expect(writes[table].filter((id) => !toWrite.includes(id) && !toRemove.includes(id))).toEqual([]);
      if (engine !== "duckdb") expect(writes[table]).toEqual(expect.arrayContaining(toWrite));
      if (table === "events") expect(writes[table]).toEqual(toWrite);
    }
  }
}

testEach(TARGETS, "a repair undoes random damage, and writes no other row", (engine) =>
  repairsEachSeed("postgres", engine),
);

testEach(["mariadb", "sqlite", "duckdb"], "a repair from the same engine undoes random damage", (engine) =>
  repairsEachSeed(engine, engine),
);

testOn("postgres", "mysql")("a login that can't bypass foreign keys sets off no cascade on a row that was right", () =>
  repairsEachSeed("mysql", "postgres", postgresTargetLogin),
);
