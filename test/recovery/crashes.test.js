// TABLEFERRY_TEST_LONG=1 kills each job on each engine at every named moment. TABLEFERRY_TEST_SEED picks other random ones.
import { afterAll, expect } from "vitest";
import { database, ENGINES, LONG, series, testOn } from "../support/databases.js";
import { command, crashing } from "../support/jobs.js";
import { seeded } from "../support/random.js";

const SEED = Number(process.env.TABLEFERRY_TEST_SEED ?? 1);
const kills = {};

const KEYED = `
  CREATE TABLE parent (id int PRIMARY KEY, code varchar(20) NOT NULL UNIQUE, boss int, FOREIGN KEY (boss) REFERENCES parent (id));
  CREATE TABLE child (id int PRIMARY KEY, parent int, note varchar(20), FOREIGN KEY (parent) REFERENCES parent (id));
  CREATE INDEX child_note ON child (note)`;
const KEYLESS = "CREATE TABLE log (n int, note varchar(20)); CREATE TABLE events (n int, note varchar(20))";
const ROWS = `
  INSERT INTO parent SELECT n, 'p' || n, 301 - n FROM ${series(300)};
  INSERT INTO child SELECT n, n % 300 + 1, 'c' || n FROM ${series(400)};
  INSERT INTO log SELECT n % 50, 'same' FROM ${series(900)};
  INSERT INTO events VALUES (1, 'a'), (1, 'a')`;
const oldRows = (id) => `INSERT INTO parent VALUES (${id}, 'old', NULL); INSERT INTO child VALUES (${id}, ${id}, 'old');
  INSERT INTO log VALUES (${id}, 'old')`;
const FILLED = `${KEYED}; ${KEYLESS}; ${oldRows(1000)}`;

/** What the target has at first, whether the row 1000 is to stay, and the engines of a short run. */
const SCENARIOS = {
  create: { on: ["postgres", "mariadb"], mode: "create" },
  "create, into empty tables": { on: ["sqlite"], mode: "create", before: `${KEYED}; ${KEYLESS}` },
  append: { on: ["postgres"], mode: "append", before: FILLED, keeps: true },
  truncate: { on: ["mariadb"], mode: "truncate", before: FILLED },
  "replace by a swap": { on: ["postgres", "mysql"], mode: "replace", before: FILLED },
  "replace by a refill": {
    on: ["sqlite"],
    mode: "replace",
    before: `${FILLED}; CREATE TABLE outside (id int, FOREIGN KEY (id) REFERENCES parent (id))`,
  },
  upsert: {
    on: ["mysql"],
    mode: "upsert",
    before: `${FILLED}; ${oldRows(7).replace("'old'", "'older'")}`,
    keeps: true,
    tables: ["parent", "child"],
  },
};

const sorted = async (db, table, where = "") => (await db.query(`SELECT * FROM ${table} ${where}`)).map(String).sort();

for (const [row, engine] of ENGINES.entries()) {
  for (const [column, [name, scenario]] of Object.entries(SCENARIOS).entries()) {
    if (!LONG && !scenario.on.includes(engine)) continue;
    testOn("postgres", engine)(
      `${engine}: ${name} ends exact however often it is killed`,
      { timeout: 600_000 },
      async () => {
        const { mode, before, keeps, tables = ["parent", "child", "log", "events"] } = scenario;
        const random = seeded(SEED * 1000 + row * 10 + column);
        const source = await database("postgres", `${KEYED}; ${KEYLESS}; ${ROWS}`);
        const target = await database(engine, before);
        const tablesBefore = await target.tables();
        const args = [
          "copy",
          source.url,
          target.url,
          ...tables,
          "--mode",
          mode,
          "--split-size",
          "150",
          "--parallelism",
          "2",
        ];

        // Each run dies at the first moment that hasn't had its turn, or at a random one. None may get to the end.
        const passed = [];
        for (let run = 0; LONG ? !passed.includes("before-finish") : run < 2; run++) {
          const named = LONG && random(4) > 0;
          const number = { CRASH_NUMBER: 1 + random(LONG ? 12 : 70), CRASH_DELAY: random(15) };
          const { killedAt, stderr } = await crashing(args, named ? { CRASH_SKIP: passed.join() } : number);
          expect(killedAt, stderr).toBeDefined();
          if (named) passed.push(killedAt);
          kills[killedAt] = (kills[killedAt] ?? 0) + 1;
        }
        const { status, stdout, stderr } = await command([...args, "--json"]);
        expect(status, stderr).toBe(0);
        expect(JSON.parse(stdout).tables.flatMap(({ leftBehind }) => leftBehind)).toEqual([]);

        for (const table of tables) {
          const old = { parent: ["1000,old,"], child: ["1000,1000,old"], log: ["1000,old"], events: [] }[table];
          expect(await sorted(target, table), table).toEqual(
            [...(await sorted(source, table)), ...(keeps ? old : [])].sort(),
          );
        }
        expect(await target.tables()).toEqual([...new Set([...tablesBefore, ...tables])].sort());
        expect(await target.primaryKey("child")).toEqual(["id"]);
        expect(await target.indexes("child")).toContain("child_note");
        expect((await target.foreignKeys()).filter((key) => !key.startsWith("outside"))).toEqual([
          "child parent",
          "parent parent",
        ]);
      },
    );
  }
}

afterAll(() => {
  if (LONG) console.log(`${Object.values(kills).reduce((a, b) => a + b, 0)} kills:`, kills);
});
