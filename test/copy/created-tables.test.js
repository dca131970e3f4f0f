import { existsSync } from "node:fs";
import { join } from "node:path";
import { connect } from "@tableferry/testkit";
import { expect } from "vitest";
import { database, ENGINES, isMysql, PAIRS, SERVERS, scratchFolder, testEach, testOn } from "../support/databases.js";
import { copy, failure, plan } from "../support/jobs.js";

const identity = (engine) =>
  ({ postgres: "serial PRIMARY KEY", sqlite: "INTEGER PRIMARY KEY AUTOINCREMENT" })[engine] ??
  "int AUTO_INCREMENT PRIMARY KEY";

for (const [from, to] of PAIRS) {
  testOn(from, to)(
    `${from} to ${to}: keys, indexes, defaults and counters are carried, and the rest is listed`,
    async () => {
      const source = await database(from);
      const parentId = source.quote("parentId");
      const [text, bytes] = [
        isMysql(from) ? "'it''s \\\\ é'" : "'it''s \\ é'",
        from === "postgres" ? "bytea DEFAULT '\\x4142'" : "varbinary(9) DEFAULT x'4142'",
      ];
      await source.query(`CREATE TABLE parent (id ${identity(from)}, code varchar(9) NOT NULL UNIQUE, note varchar(20) DEFAULT ${text},
        price decimal(5,2) DEFAULT -1.5, flag boolean DEFAULT true, raw ${bytes}, day date DEFAULT '2020-02-29',
        made timestamp NULL DEFAULT CURRENT_TIMESTAMP, odd int DEFAULT (abs(-1) + 1), CONSTRAINT coded CHECK (code <> ''));
      CREATE TABLE child (b int NOT NULL, a int NOT NULL, ${parentId} int, twice int GENERATED ALWAYS AS (a * 2) STORED,
        PRIMARY KEY (a, b), FOREIGN KEY (${parentId}) REFERENCES parent (id) ON DELETE CASCADE);
      CREATE INDEX by_b ON child (b DESC, a);
      INSERT INTO parent (code) VALUES ('x'), ('y'), ('z'); INSERT INTO parent (code) VALUES ('gone'); DELETE FROM parent WHERE code = 'gone';
      INSERT INTO child (b, a, ${parentId}) VALUES (1, 2, 3)`);
      const target = await database(to);
      const { tables } = await copy(source, target);

      expect([await target.primaryKey("child"), await target.foreignKeys(), await target.rows("child")]).toEqual([
        ["a", "b"],
        ["child parent"],
        [["1", "2", "3", "4"]],
      ]);
      expect(await target.indexes("child")).toContain("by_b");
      await target.query("INSERT INTO parent (code) VALUES ('new')");
      const [[id, , note, price, flag, raw, day, made, odd]] = await target.query(
        "SELECT * FROM parent WHERE code = 'new'",
      );
      expect([id, note, Number(price), flag, raw, day, odd]).toEqual([
        "5",
        "it's \\ é",
        -1.5,
        expect.stringMatching(/^[1t]$/),
        Buffer.from("AB"),
        "2020-02-29",
        null,
      ]);
      expect(Math.abs(Date.parse(`${made.slice(0, 19)}Z`) - Date.now())).toBeLessThan(600_000);
      await expect(target.query("INSERT INTO parent (code) VALUES ('x')")).rejects.toThrow(/unique|duplicate/i);
      await target.query("DELETE FROM parent WHERE id = 3");
      expect(await target.count("child")).toBe(0);
      expect(tables.flatMap((table) => table.leftBehind).sort()).toEqual([
        expect.stringMatching(/^check/),
        expect.stringMatching(/^default of odd/),
        expect.stringMatching(/expression of twice/),
      ]);
    },
  );
}

testOn("postgres", "mariadb")("comments go there and back", async () => {
  const source = await database(
    "postgres",
    "CREATE TABLE t (id int); COMMENT ON TABLE t IS 'it''s \\'; COMMENT ON COLUMN t.id IS 'größe'",
  );
  const [middle, back] = [await database("mariadb"), await database("postgres")];
  await copy(source, middle);
  await copy(middle, back);
  expect(await back.query("SELECT obj_description('t'::regclass), col_description('t'::regclass, 1)")).toEqual([
    ["it's \\", "größe"],
  ]);
});

testOn("mariadb", "postgres")("an unsigned 64-bit counter goes on in PostgreSQL, also after a replace", async () => {
  const source = await database(
    "mariadb",
    "CREATE TABLE t (id bigint unsigned AUTO_INCREMENT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)",
  );
  const target = await database("postgres");
  for (let round = 0; round < 3; round++) await copy(source, target, { mode: "replace" });
  expect(await target.query("INSERT INTO t DEFAULT VALUES RETURNING id, pg_get_serial_sequence('t', 'id')")).toEqual([
    ["4", "public.t_id_seq"],
  ]);
});

testEach(ENGINES, "a foreign key that the data violates is listed, and the rows stay", async (engine) => {
  const source = await database(
    "sqlite",
    "PRAGMA foreign_keys = OFF; CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE c (p int REFERENCES p); INSERT INTO c VALUES (1)",
  );
  const target = await database(engine);
  const { tables } = await copy(source, target);
  expect([tables.flatMap((table) => table.leftBehind), await target.count("c")]).toEqual([
    [expect.stringMatching(/^foreign key c_p_fkey: /)],
    1,
  ]);
  const alone = await copy(source, target, { into: "alone", source: { tables: ["c"] } });
  expect(alone.tables[0].leftBehind).toEqual([expect.stringContaining("p isn't in the job")]);
});

for (const engine of ENGINES) {
  testOn("mariadb", engine)(`${engine}: long table names and shared index names stay distinct`, async () => {
    const names = ["a", "b"].map((last) => "n".repeat(59) + last);
    const source = await database(
      "mariadb",
      names
        .map(
          (name) =>
            `CREATE TABLE ${name} (id int PRIMARY KEY, v int, INDEX idx_name (v)); INSERT INTO ${name} VALUES (1, 1)`,
        )
        .join(";"),
    );
    const target = await database(engine);
    for (const mode of ["create", "replace"]) {
      await copy(source, target, { mode });
      for (const name of names) expect([await target.count(name), (await target.indexes(name)).length]).toEqual([1, 1]);
    }
    await copy(source, target, { into: "${table_name}2", indexes: false });
    expect(await target.indexes(`${names[0]}2`)).toEqual([]);
  });
}

testOn("sqlite", "postgres")("names that would collide are refused before any write", async () => {
  const long = "n".repeat(63);
  const source = await database(
    "sqlite",
    `CREATE TABLE ${long}a (id int); CREATE TABLE ${long}b (id int); CREATE TABLE t (${long}a int, ${long}b int)`,
  );
  const target = await database("postgres");
  expect((await failure(copy(source, target))).problems).toMatchObject([
    { code: "NAME_CLASH" },
    { code: "NAME_CLASH" },
  ]);
  const cased = await database("postgres", 'CREATE TABLE "T" (id int); CREATE TABLE t (id int)');
  expect((await failure(copy(cased, target, { names: "lower", into: "x_${table_name}" }))).code).toBe("NAME_CLASH");
  expect(await target.tables()).toEqual([]);
});

for (const engine of ENGINES) {
  testOn("postgres", engine)(`${engine}: other schemas, templates and --names`, async () => {
    const source = await database(
      "postgres",
      'CREATE TABLE "Home" ("Id" int PRIMARY KEY); CREATE SCHEMA sales; CREATE TABLE sales.orders AS SELECT 1 AS id',
    );
    const target = await database(engine);
    await copy(source, target);
    expect(await target.value(`SELECT id FROM ${engine === "postgres" ? "sales.orders" : "sales_orders"}`)).toBe("1");
    await copy(source, target, { names: "lower", into: "raw_${schema_name}_${table_name}" });
    expect([
      await target.primaryKey("Home"),
      await target.primaryKey("raw_public_home"),
      await target.count("raw_sales_orders"),
    ]).toEqual([["Id"], ["id"], 1]);
  });

  testOn("postgres", engine)(`${engine}: shards merge into the widest types`, async () => {
    const source = await database(
      "postgres",
      `CREATE TABLE shard_1 (id smallint PRIMARY KEY, price numeric(3,2) NOT NULL, name varchar(2)); INSERT INTO shard_1 VALUES (1, 1.25, 'ab');
       CREATE TABLE shard_2 (id bigint PRIMARY KEY, price integer NOT NULL, name varchar(5), extra int NOT NULL DEFAULT 3);
       INSERT INTO shard_2 VALUES (9007199254740993, 100000, 'abcde', 7); CREATE TABLE other (id uuid)`,
    );
    const target = await database(engine);
    const { tables } = await copy(source, target, { routes: [{ from: "public.shard_*", into: "merged" }] });
    expect(tables.flatMap(({ leftBehind }) => leftBehind).join()).toContain("default of extra, because some of");
    expect([await target.tables(), await target.primaryKey("merged")]).toEqual([["merged", "other"], ["id"]]);
    expect(await target.rows("merged")).toEqual([
      ["1", "1.25", "ab", null],
      ["9007199254740993", expect.stringMatching(/^100000(\.00)?$/), "abcde", "7"],
    ]);
    expect((await failure(plan(source, target, { into: "everything" }))).message).toMatch(/no type holds both .* id/);
  });
}

testEach(SERVERS, "a missing target database is created by a copy, and not by a plan", async (engine) => {
  const [source, neighbour] = [await database("sqlite", "CREATE TABLE t AS SELECT 1 AS id"), await database(engine)];
  const target = { url: `${neighbour.url}_new` };
  expect((await plan(source, target)).pipelines[0].createsDatabase).toBe(true);
  await expect(connect(target.url)).rejects.toThrow();
  await copy(source, target);
  const created = await connect(target.url);
  expect(await created.query("SELECT id FROM t").finally(() => created.close())).toEqual([["1"]]);
  await neighbour.query(`DROP DATABASE ${neighbour.name}_new${engine === "postgres" ? " WITH (FORCE)" : ""}`);
});

testOn("sqlite")("a plan is JSON, is the same each time, and makes no file", async () => {
  const source = await database("sqlite", "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
  const path = join(scratchFolder(), "new.db");
  const make = () => plan(source, { url: `sqlite:${path}` }, { source: { splitSize: 1 } });
  const first = await make();
  expect(JSON.parse(JSON.stringify(first))).toEqual(await make());
  expect(first.steps.map((step) => step.id)).toEqual([
    "0:setup:",
    "0:create:t",
    "0:split:t:0",
    "0:split:t:1",
    "0:key:t",
  ]);
  expect(existsSync(path)).toBe(false);
});

testOn("postgres")("a type of the same name and another meaning is refused", async () => {
  const source = await database("postgres", "CREATE DOMAIN price AS numeric(9,4); CREATE TABLE t (p price)");
  const target = await database("postgres", "CREATE DOMAIN price AS numeric(9,2)");
  expect(await failure(copy(source, target))).toMatchObject({
    code: "SCHEMA_MISMATCH",
    message: expect.stringContaining("public.price"),
  });
});
