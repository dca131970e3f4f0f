// Cases in which a migration could lose or change something without naming it.
import { expect } from "vitest";
import { database, testEach, testOn } from "../support/databases.js";
import { command } from "../support/jobs.js";
import { itemsOf, migrate, namesOf } from "../support/migrating.js";

testEach(["postgres", "mariadb"], "the application's own sequences move up, and never back", async (engine) => {
  const schema = (a, b) =>
    `CREATE TABLE t (day date); CREATE SEQUENCE a START WITH ${a}; CREATE SEQUENCE b START WITH ${b}`;
  const source = await database(engine, `${schema(50, 50)}; CREATE SEQUENCE only_here`);
  const target = await database(engine, schema(1, 90));
  const { ok, warnings } = await migrate(source, target);
  expect([ok, warnings]).toEqual([true, [expect.stringContaining("no definition was added")]]);
  const next = (name) => target.value(engine === "postgres" ? `SELECT nextval('${name}')` : `SELECT NEXTVAL(${name})`);
  expect([await next("a"), await next("b")]).toEqual(["50", "90"]);
});

testOn("postgres")("a view that the target has is compared, and stays", async () => {
  const source = await database("sqlite", "CREATE TABLE t (id INTEGER PRIMARY KEY); CREATE VIEW v AS SELECT id FROM t");
  const target = await database("postgres", "CREATE VIEW v AS SELECT 7::bigint AS id");
  const kept = { name: "v", reason: expect.stringContaining("the target has its own") };
  expect([itemsOf(await migrate(source, target)), await target.rows("v")]).toMatchObject([[kept], [["7"]]]);
});

testOn("postgres")("a database's settings and user mappings are named", async () => {
  const source = await database(
    "postgres",
    `CREATE TABLE t (id int); CREATE FOREIGN DATA WRAPPER w; CREATE SERVER s FOREIGN DATA WRAPPER w;
     CREATE USER MAPPING FOR PUBLIC SERVER s`,
  );
  await source.query(`ALTER DATABASE ${source.name} SET lock_timeout = '9s'`);
  expect(namesOf(await migrate(source, await database("postgres")))).toEqual([
    "database setting lock_timeout",
    "user mapping public on s",
  ]);
});

testOn("postgres")("a named table's function doesn't bring an extension that it doesn't use", async () => {
  const source = await database(
    "postgres",
    `CREATE EXTENSION tablefunc; CREATE FUNCTION one() RETURNS int LANGUAGE sql AS 'SELECT 1';
     CREATE TABLE t (n int DEFAULT one())`,
  );
  const target = await database("postgres");
  expect((await migrate(source, target, { source: { tables: ["t"] } })).ok).toBe(true);
  expect(await target.column("SELECT extname FROM pg_extension")).toEqual(["plpgsql"]);
});

testOn("postgres")("the trigger of one partition is off too", async () => {
  const source = await database("sqlite", "CREATE TABLE t (n int); INSERT INTO t VALUES (1)");
  const target = await database(
    "postgres",
    `CREATE TABLE t (n bigint) PARTITION BY LIST (n); CREATE TABLE rest PARTITION OF t DEFAULT;
     CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
     CREATE TRIGGER skipping BEFORE INSERT ON rest FOR EACH ROW EXECUTE FUNCTION skip()`,
  );
  await migrate(source, target);
  expect(await target.rows("t")).toEqual([["1"]]);
});

testOn("postgres", "mysql")("a long unique key that ignores case still does", async () => {
  const source = await database(
    "postgres",
    "CREATE EXTENSION citext; CREATE TABLE t (email citext, gone date); CREATE UNIQUE INDEX live ON t (email) WHERE gone IS NULL",
  );
  const target = await database("mysql");
  await migrate(source, target);
  await expect(target.query("INSERT INTO t (email) VALUES ('a@x'), ('A@x')")).rejects.toThrow(/Duplicate/);
});

testOn("mariadb", "mysql")("a column keeps both its default and its ON UPDATE, and text isn't a keyword", async () => {
  const source = await database(
    "mariadb",
    `CREATE TABLE t (day datetime DEFAULT (now() + INTERVAL 1 DAY) ON UPDATE CURRENT_TIMESTAMP,
       state varchar(20) COLLATE utf8mb4_nopad_bin, CONSTRAINT known CHECK (state <> 'NOT ENFORCED'))
     COMMENT 'PARTITION BY nothing, WITH SYSTEM VERSIONING'`,
  );
  const target = await database("mysql");
  expect(namesOf(await migrate(source, target))).toEqual(["collation state"]);
  const extra = "SELECT extra FROM information_schema.columns WHERE table_schema = DATABASE() AND column_name = 'day'";
  expect(await target.value(extra)).toMatch(/DEFAULT_GENERATED on update/);
  await expect(target.query("INSERT INTO t (state) VALUES ('NOT ENFORCED')")).rejects.toThrow(/known/);
});

testOn("mariadb")("within one engine, a foreign key that the rows break is named", async () => {
  const source = await database(
    "mariadb",
    `CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY, CONSTRAINT of_a FOREIGN KEY (id) REFERENCES a (id));
     SET foreign_key_checks = 0; INSERT INTO b VALUES (1)`,
  );
  expect(namesOf(await migrate(source, await database("mariadb")))).toEqual(["foreign key of_a"]);
});

testEach(["mariadb", "mysql"], "a login that can't see triggers, events and routines says so", async (engine) => {
  const source = await database(engine, "CREATE TABLE t (id int PRIMARY KEY)");
  const url = Object.assign(new URL(source.url), { username: source.name, password: "secret" });
  await source.query(
    `CREATE USER ${source.name} IDENTIFIED BY 'secret'; GRANT SELECT ON ${source.name}.* TO ${source.name}`,
  );
  const names = async () => namesOf(await migrate({ url: url.href }, await database("sqlite")));
  expect(await names()).toEqual(["any triggers, events, routines"]);
  await source.query(`GRANT TRIGGER, EVENT, EXECUTE ON ${source.name}.* TO ${source.name}`);
  expect(await names()).toEqual([]);
  await source.query(`DROP USER ${source.name}`);
});

testOn("postgres")("a cut-over names what an earlier run's copy left behind", async () => {
  const source = await database(
    "postgres",
    "CREATE TABLE outside (id int PRIMARY KEY); CREATE TABLE t (id int PRIMARY KEY CONSTRAINT away REFERENCES outside)",
  );
  const target = await database("sqlite");
  const args = ["migrate", source.url, target.url, "--exclude", "outside", "--follow", "--until-caught-up"];
  for (const { status, stderr } of [await command(args), await command(args)])
    expect([status, stderr]).toEqual([4, expect.stringContaining("foreign key away")]);
});
