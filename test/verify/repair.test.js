// What a repair writes in awkward tables, and what it refuses.
import { join } from "node:path";
import * as core from "@tableferry/core";
import { expect, test } from "vitest";
import { database, scratchFolder, series, sparing, testEach, testOn } from "../support/databases.js";
import { catchUp, startFollowing } from "../support/following.js";
import { command, copy, dialects, failure } from "../support/jobs.js";
import { postgresTargetLogin } from "../support/logins.js";
import { contents, repair, sortedRows, TARGETS, twins, watchWrites } from "../support/repairing.js";

const ITEMS = "CREATE TABLE items (id int PRIMARY KEY, name varchar(20));";
const items = (...rows) => `INSERT INTO items VALUES ${rows.map(([id, name]) => `(${id}, '${name}')`)};`;
const RIGHT = items([1, "a"], [2, "b"], [3, "c"]);
const WRONG = items([1, "a"], [2, "B"], [4, "d"]);
const pair = (schema, ours, theirs) => twins("sqlite", schema, ours, theirs, "sqlite");
const errorsOf = ({ tables }) =>
  Object.fromEntries(tables.flatMap(({ target, error }) => (error ? [[target.replace(/.*\./, ""), error.code]] : [])));

async function expectRepaired(source, target, tables, { login = target, options, more } = {}) {
  const result = await repair(source, login, options, more);
  expect([result.ok, result.tables.flatMap(({ error }) => error ?? [])]).toEqual([true, []]);
  expect(await contents(target, tables)).toEqual(await contents(source, tables));
  return result;
}

test("the command shows what a repair would write, then writes it, and then finds nothing", async () => {
  const [source, target] = await pair(ITEMS, RIGHT, WRONG);
  const before = await target.rows("items");
  const run = (...flags) => command(["verify", source.url, target.url, ...flags]);

  const dry = await run("--repair", "--dry-run");
  expect(dry.stdout).toContain("1 missing, 1 extra, 1 changed");
  expect(dry.stdout).toContain("Would insert 1 row, update 1 and delete 1.");
  expect([dry.status, await target.rows("items")]).toEqual([3, before]);

  const real = await run("--repair");
  expect(real.stdout).toContain("name: source 'b', target 'B'");
  expect(real.stdout).toContain("Inserted 1 row, updated 1 and deleted 1.");
  expect(real.stderr).toMatch(/items +items +3 +repaired/);
  expect([real.status, await target.rows("items")]).toEqual([0, await source.rows("items")]);

  const idle = await run("--dry-run");
  expect([idle.status, idle.stderr]).toEqual([2, expect.stringContaining("--dry-run has no effect without --repair")]);
});

testOn("postgres")("the result describes the table as it is now, and what was found before", async () => {
  const [source, target] = await twins("postgres", ITEMS, RIGHT, WRONG + items([5, "e"]));
  const { tables } = await expectRepaired(source, target, ["items"]);
  const found = { missing: 1, extra: 2, changed: 1 };
  expect(tables).toMatchObject([
    {
      status: "same",
      sourceRows: 3,
      targetRows: 3,
      missing: 0,
      extra: 0,
      changed: 0,
      examples: [],
      repair: { written: true, inserted: 1, updated: 1, deleted: 2, found },
    },
  ]);
  expect(tables[0].repair.found.examples).toContainEqual({
    kind: "changed",
    key: { id: "2" },
    columns: [{ column: "name", source: "b", target: "B" }],
  });
  expect((await repair(source, target)).tables[0].repair).toBeUndefined();
});

test("extra rows that may only lie outside a filter go only when asked, and never under allowExtra", async () => {
  for (const source of [
    { where: "id < 4" },
    { subset: [{ table: "items", where: "id < 4" }] },
    { filter: { items: "id < 4" } },
  ]) {
    const [from, to] = await pair(ITEMS, RIGHT + items([4, "d"]), WRONG);
    const before = await to.rows("items");
    const { tables } = await repair(from, to, { source });
    expect(tables).toMatchObject([
      { status: "failed", extra: 1, error: { code: "UNSAFE_TARGET", hint: expect.stringContaining("deleteExtra") } },
    ]);
    expect(await to.rows("items")).toEqual(before);

    const kept = await repair(from, to, { source }, { allowExtra: true });
    expect(kept.tables).toMatchObject([{ status: "same", extra: 1, repair: { inserted: 1, updated: 1, deleted: 0 } }]);
    expect(await to.rows("items")).toEqual(await from.rows("items"));

    expect((await repair(from, to, { source }, { deleteExtra: true })).ok).toBe(true);
    expect(await to.column("SELECT id FROM items ORDER BY id")).toEqual(["1", "2", "3"]);
  }
});

test("a table that an upsert or another pipeline also fills keeps its other rows", async () => {
  const [source, target] = await pair(ITEMS, RIGHT, WRONG);
  expect(errorsOf(await repair(source, target, { mode: "upsert" }))).toEqual({ items: "UNSAFE_TARGET" });

  const other = await database("sqlite", ITEMS + items([4, "d"], [5, "e"]));
  const pipelines = [source, other].map(({ url }) => ({
    source: { url },
    target: { url: target.url, mode: "append" },
  }));
  const repairBoth = (more) => core.verify({ pipelines }, { dialects, repair: true, ...more });
  expect((await repairBoth({ deleteExtra: true })).tables.map(({ error }) => error.code)).toEqual([
    "UNSAFE_TARGET",
    "UNSAFE_TARGET",
  ]);
  expect(await target.count("items")).toBe(3);
  expect((await repairBoth({ allowExtra: true })).ok).toBe(true);
  expect(await target.column("SELECT name FROM items ORDER BY id")).toEqual([..."abcde"]);
});

test("a missing table or column, and a value that doesn't fit, fail their own tables alone", async () => {
  const source = await database(
    "sqlite",
    `${ITEMS} ${RIGHT} CREATE TABLE absent (id int); CREATE TABLE narrow (id int PRIMARY KEY, more int);
     CREATE TABLE wide (id int PRIMARY KEY, amount text); INSERT INTO narrow VALUES (1, 1); INSERT INTO wide VALUES (1, NULL);`,
  );
  const target = await database(
    "sqlite",
    `${ITEMS} ${WRONG} CREATE TABLE narrow (id int PRIMARY KEY); CREATE TABLE wide (id int PRIMARY KEY, amount text NOT NULL);`,
  );
  const result = await repair(source, target);
  expect(errorsOf(result)).toEqual({ absent: "TABLE_NOT_FOUND", narrow: "SCHEMA_MISMATCH", wide: "BAD_VALUE" });
  expect(await target.rows("items")).toEqual(await source.rows("items"));
  expect([await target.count("narrow"), await target.count("wide")]).toEqual([0, 0]);
});

test("files are refused, with a way out that works", async () => {
  const source = await database("sqlite", ITEMS + RIGHT);
  const files = { url: `file:${join(scratchFolder(), "out")}/?format=csv` };
  await copy(source, files);
  await source.query("DELETE FROM items WHERE id = 1");
  const { code, hint } = await failure(repair(source, files));
  expect([code, hint]).toEqual(["NOT_SUPPORTED", expect.stringContaining('mode: "replace"')]);
  await copy(source, files, { mode: "replace" });
  expect((await core.verify({ source: { url: source.url }, target: files }, { dialects })).ok).toBe(true);
});

testOn("postgres")(
  "a table that a running job follows is refused, and one whose job has stopped gets a warning",
  async () => {
    const source = await database("postgres", ITEMS + RIGHT);
    const target = await database("postgres");
    const job = await startFollowing(source, target);
    await target.query("DELETE FROM items WHERE id = 1");
    expect((await failure(repair(source, target))).code).toBe("JOB_RUNNING");
    expect(await target.count("items")).toBe(2);
    await job.stop();
    const { warnings } = await expectRepaired(source, target, ["items"]);
    expect(warnings).toEqual([expect.stringContaining("The stopped job")]);
    await catchUp(source, target);
  },
);

testOn("postgres")("masked, computed, merged and rejected rows are written as a copy writes them", async () => {
  const table = (name, more) => `CREATE TABLE ${name} (id int PRIMARY KEY, mail text, amount int ${more});`;
  const source = await database(
    "postgres",
    `${table("shop_1", ", note text")} ${table("shop_2", "")}
     INSERT INTO shop_1 VALUES (1, 'ann@example.com', 1, 'x'), (2, 'bob@example.com', 70000, 'y'), (5, 'eve@example.com', 5, 'z');
     INSERT INTO shop_2 VALUES (3, 'cy@example.com', 3), (4, 'di@example.com', 4);`,
  );
  const target = await database(
    "postgres",
    "CREATE TABLE shop (id int PRIMARY KEY, mail text, amount smallint, note text, seen timestamptz NOT NULL)",
  );
  const rules = {
    tables: ["shop_*"],
    mask: { "*.mail": "email" },
    maskKey: "k".repeat(32),
    set: { "*.seen": "CURRENT_TIMESTAMP" },
  };
  const options = { source: rules, into: "shop", onBadValue: { "*.amount": "skip" } };
  await copy(source, target, options);
  const rows = () => target.query("SELECT id, mail, amount, note, seen IS NULL FROM shop ORDER BY id");
  const copied = await rows();
  await target.query(
    "UPDATE shop SET mail = 'ann@example.com' WHERE id = 1; UPDATE shop SET note = 'n' WHERE id = 3; DELETE FROM shop WHERE id > 3",
  );
  const { tables } = await repair(source, target, options);
  expect(tables).toMatchObject([{ status: "same", rejected: 1, repair: { inserted: 2, updated: 2, deleted: 0 } }]);
  expect(await rows()).toEqual(copied);
});

testEach(
  sparing("mysql", TARGETS),
  "swapped unique values come back, and the target's own column stays",
  async (engine) => {
    const table = (more) =>
      `CREATE TABLE seats (id int PRIMARY KEY, place int NOT NULL UNIQUE, tag varchar(4) NOT NULL UNIQUE ${more});`;
    const source = await database(
      "sqlite",
      `${table("")} INSERT INTO seats VALUES (1, 1, 'a'), (2, 2, 'b'), (3, 3, 'c'), (4, 4, 'd')`,
    );
    const target = await database(
      engine,
      `${table(", own int")} INSERT INTO seats VALUES (1, 2, 'b', 10), (2, 3, 'a', 20), (3, 1, 'd', 30)`,
    );
    expect(errorsOf(await repair(source, target))).toEqual({});
    expect((await target.rows("seats")).join(" ")).toBe("1,1,a,10 2,2,b,20 3,3,c,30 4,4,d,");
  },
);

testEach(
  ["mariadb", "sqlite", "mssql"],
  "a key that differs only by what the collation ignores is put right",
  async (engine) => {
    const text = {
      mariadb: "varchar(9) COLLATE utf8mb4_general_ci",
      sqlite: "text COLLATE NOCASE",
      mssql: "varchar(9)",
    }[engine];
    const tables = (type) => `CREATE TABLE codes (code ${type} PRIMARY KEY, n int);
    CREATE TABLE uses (id int PRIMARY KEY, code ${type}, FOREIGN KEY (code) REFERENCES codes (code) ON DELETE CASCADE);`;
    const uses = "INSERT INTO uses VALUES (1, 'ABC')";
    const source = await database("sqlite", `${tables("text")} INSERT INTO codes VALUES ('ABC', 1), ('x', 2); ${uses}`);
    const target = await database(engine, `${tables(text)} INSERT INTO codes VALUES ('abc', 1), ('X', 2); ${uses}`);
    await expectRepaired(source, target, ["codes", "uses"]);
  },
);

testOn("postgres")("so is one that rows refer to, by a login that can't bypass foreign keys", async () => {
  const schema = `CREATE EXTENSION citext; CREATE TABLE codes (code citext PRIMARY KEY, n int);
    CREATE TABLE uses (id int PRIMARY KEY, code citext REFERENCES codes ON DELETE CASCADE);`;
  const rows = (code) => `INSERT INTO codes VALUES ('${code}', 1); INSERT INTO uses VALUES (1, 'ABC');`;
  const [source, target] = await twins("postgres", schema, rows("ABC"), rows("abc"));
  const login = await postgresTargetLogin(target);
  const written = await watchWrites(target, ["codes", "uses"]);
  await expectRepaired(source, target, ["codes", "uses"], { login });
  expect(await written()).toEqual({ codes: ["ABC"], uses: [] });
});

testEach(
  sparing("mysql", TARGETS),
  "doubled rows and NULLs in a key that the target doesn't enforce are put right",
  async (engine) => {
    const schema = "CREATE TABLE lines_ (id int, name varchar(9));";
    const ours = "INSERT INTO lines_ VALUES (1, 'a'), (2, 'b'), (NULL, 'n'), (3, 'c'), (3, 'd')";
    const theirs = "INSERT INTO lines_ VALUES (1, 'a'), (1, 'a'), (2, 'b'), (2, 'B'), (NULL, 'm'), (3, 'c'), (3, 'e')";
    const [source, target] = await twins(engine, schema, ours, theirs, "sqlite");
    const written = await watchWrites(target, ["lines_"]);
    await expectRepaired(source, target, ["lines_"], { options: { primaryKey: ["id"] } });
    expect(await written()).toEqual({ lines_: ["3", null] });
  },
);

const FAMILY = `CREATE TABLE parents (id int PRIMARY KEY, code int NOT NULL UNIQUE);
  CREATE TABLE children (id int PRIMARY KEY, code int REFERENCES parents (code) ON DELETE CASCADE ON UPDATE CASCADE);`;
const family = (parents, children) => `INSERT INTO parents VALUES ${parents}; INSERT INTO children VALUES ${children};`;

testOn("postgres")("a table outside the job loses no row and no parent, whether or not keys are bypassed", async () => {
  const [source, target] = await twins(
    "postgres",
    FAMILY,
    family("(1, 10), (3, 30)", "(1, 10), (3, 30)"),
    family("(1, 10), (2, 20)", "(1, 10), (2, 20)"),
  );
  const before = await contents(target, ["parents", "children"]);
  const few = await postgresTargetLogin(target);
  for (const login of [target, few]) {
    for (const table of ["parents", "children"]) {
      expect(errorsOf(await repair(source, login, { source: { tables: [table] } }))).toEqual({
        [table]: "CONSTRAINT_VIOLATION",
      });
      expect(await contents(target, ["parents", "children"])).toEqual(before);
    }
  }
  await expectRepaired(source, target, ["parents", "children"], { login: few });
});

testOn("postgres")("a referenced value is updated only if no row that is right would follow it", async () => {
  const right = family("(1, 10), (2, 20)", "(1, 10), (2, 20)");
  const [source, target] = await twins("postgres", FAMILY, right, family("(1, 11), (2, 20)", "(1, 11), (2, 20)"));
  const login = await postgresTargetLogin(target);
  await expectRepaired(source, target, ["parents", "children"], { login });

  await target.query(`DELETE FROM parents; ${family("(1, 20), (2, 10)", "(1, 10), (2, 20)")}`);
  const written = await watchWrites(target, ["parents", "children"]);
  const { tables } = await repair(source, login);
  expect(tables.flatMap(({ error }) => error ?? [])).toMatchObject([{ hint: expect.stringContaining("GRANT SET") }]);
  await expectRepaired(source, target, ["parents", "children"]);
  expect(await written()).toEqual({ parents: ["1", "2"], children: [] });
});

testEach(
  ["postgres", "mssql"],
  "tables that refer to each other are repaired with their keys in force",
  async (engine) => {
    const schema = `CREATE TABLE stores (id int PRIMARY KEY, manager int); CREATE TABLE staff (id int PRIMARY KEY, store int NOT NULL REFERENCES stores (id));
    ALTER TABLE stores ADD FOREIGN KEY (manager) REFERENCES staff (id);`;
    const rows = (id) =>
      `INSERT INTO stores VALUES (${id}, NULL), (9, NULL); INSERT INTO staff VALUES (${id}, ${id}); UPDATE stores SET manager = ${id};`;
    const [source, target] = await twins(engine, schema, rows(1), rows(2));
    const login = engine === "postgres" ? await postgresTargetLogin(target) : target;
    await expectRepaired(source, target, ["stores", "staff"], { login });
  },
);

testOn("duckdb")("duckdb: foreign keys that only check are satisfied at each step", async () => {
  const schema = `CREATE TABLE parents (id int PRIMARY KEY, code int UNIQUE, name text);
    CREATE TABLE children (id int PRIMARY KEY, parent int REFERENCES parents (id));`;
  const ours = family("(1, 1, 'a'), (3, 3, 'c')", "(1, 1), (3, 3), (4, 3)");
  const theirs = family("(1, 1, 'A'), (2, 2, 'b'), (5, 5, 'e')", "(1, 1), (2, 5), (4, 2)");
  const [source, target] = await twins("duckdb", schema, ours, theirs, "sqlite");
  await expectRepaired(source, target, ["parents", "children"]);
});

testOn("postgres")(
  "a row that a trigger spoils again is reported, and a counter moves past the rows that came back",
  async () => {
    const schema = "CREATE TABLE items (id serial PRIMARY KEY, name varchar(20));";
    const [source, target] = await twins("postgres", schema, RIGHT, WRONG);
    await target.query(`CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.name := upper(NEW.name); RETURN NEW; END $$;
    CREATE TRIGGER shout BEFORE UPDATE ON items FOR EACH ROW EXECUTE FUNCTION shout(); ALTER TABLE items ENABLE ALWAYS TRIGGER shout`);
    const { ok, tables } = await repair(source, target);
    expect([ok, tables]).toMatchObject([false, [{ status: "different", missing: 0, extra: 0, changed: 1 }]]);
    expect(await target.value("INSERT INTO items (name) VALUES ('new') RETURNING id")).toBe("4");
  },
);

testOn("postgres", "mariadb")(
  "values are written and matched as they are stored, not as they are compared",
  async () => {
    const source = await database(
      "mariadb",
      `CREATE TABLE things (amount decimal(6,2), ratio float, doc json, data blob, seen datetime(3), flag boolean, note text CHARACTER SET latin1);
     INSERT INTO things SELECT 1.50, 0.1, '{"b": 1.0, "a": "é"}', X'00FF5C', '2020-01-02 03:04:05.100', n % 2, 'é\\t\\\\' FROM ${series(3)}`,
    );
    for (const engine of ["postgres", "mariadb", "sqlite", "duckdb"]) {
      const target = await database(engine);
      await copy(source, target);
      const copied = await sortedRows(target, "things");
      await target.query(
        "INSERT INTO things SELECT * FROM things; UPDATE things SET note = 'x' WHERE CAST(flag AS int) = 0",
      );
      expect([engine, (await repair(source, target)).ok]).toEqual([engine, true]);
      expect(await sortedRows(target, "things")).toEqual(copied);
    }
  },
);
