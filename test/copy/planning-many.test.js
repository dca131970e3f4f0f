// Planning asks PostgreSQL's catalog about all tables at once, and tries a table itself only where that leaves doubt.
import { connect } from "@tableferry/testkit";
import { expect, onTestFinished } from "vitest";
import { database, server, testOn } from "../support/databases.js";
import { failure, plan } from "../support/jobs.js";
import { sentSql } from "../support/sent-sql.js";

const test = testOn("postgres");

test("an empty table is neither tried nor counted, and all that may have rows is counted", async () => {
  const from = await database(
    "postgres",
    `CREATE TABLE nothing (id int PRIMARY KEY);
    CREATE TABLE few AS SELECT generate_series(1, 3) AS id;
    CREATE VIEW seen AS SELECT * FROM few;
    CREATE TABLE parted (id int) PARTITION BY RANGE (id);
    CREATE TABLE part PARTITION OF parted DEFAULT;
    INSERT INTO parted VALUES (1), (2)`,
  );
  const to = await database("postgres");
  const sent = sentSql();

  const { tables } = await plan(from, to, { source: { tables: ["nothing", "few", "seen", "parted"] } });
  expect(
    Object.fromEntries(tables.map((table) => [table.read.table.name, [table.estimatedRows, table.estimatedBytes]])),
  ).toEqual({
    nothing: [0, 0],
    few: [3, 8192],
    seen: [3, 36],
    parted: [2, 8192],
  });
  expect(
    sent
      .join()
      .match(/(?<=FROM (ONLY )?"public".")\w+/g)
      .sort(),
  ).toEqual(["few", "parted", "parted", "seen", "seen"]);
});

test("a small table's statistics save counting it, unless it has changed or is filtered", async () => {
  const names = ["still", "changed", "filtered"];
  const from = await database("postgres");
  // A session reports its changes when it ends, and `ANALYZE` must come after that.
  async function change(sql, counted) {
    const session = await connect(from.url);
    await session.query(sql).finally(() => session.close());
    const modified = "SELECT sum(n_mod_since_analyze) FROM pg_stat_user_tables";
    await expect.poll(() => from.value(modified), { timeout: 20_000 }).toBe(String(counted));
  }
  const create = (name) => `CREATE TABLE ${name} WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 9) AS id`;
  await change(names.map(create).join(";"), 27);
  await change("ANALYZE", 0);
  await change("DELETE FROM changed WHERE id > 4", 5);
  const to = await database("postgres");
  const sent = sentSql();

  const wanted = ["still", "changed", { path: "filtered", where: "id < 3" }];
  const { tables } = await plan(from, to, { source: { tables: wanted } });
  const rows = Object.fromEntries(tables.map((table) => [table.read.table.name, table.estimatedRows]));
  expect(rows).toEqual({ still: 9, changed: 4, filtered: 2 });
  expect(sent.join()).not.toContain('FROM ONLY "public"."still"');
});

test("each table that can't be read is named, even to a login that can't see locks", async () => {
  const admin = await connect(server("postgres").url);
  let login;
  // Registered first, so that it runs after the databases have gone.
  onTestFinished(() => admin.query(`DROP ROLE ${login}`).finally(() => admin.close()));
  const from = await database("postgres");
  login = `${from.name}_reader`;
  await from.query(`CREATE ROLE ${login} LOGIN PASSWORD 'pw'; CREATE SCHEMA closed;
    CREATE TABLE fine (id int); CREATE TABLE denied (id int); CREATE TABLE closed.inside (id int);
    CREATE TABLE half (id int, secret int); CREATE TABLE by_column (id int); CREATE TABLE filtered (id int);
    CREATE TABLE guarded (id int); ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
    GRANT SELECT ON fine, closed.inside, guarded, filtered TO ${login}; GRANT SELECT (id) ON half, by_column TO ${login}`);
  const url = Object.assign(new URL(from.url), { username: login, password: "pw" }).href;
  const tables = ["*", "closed.inside", { path: "filtered", where: "missing = 1" }];

  const to = await database("postgres");
  const named = async () => {
    const { problems } = await failure(plan({ url }, to, { source: { tables } }));
    return problems.map(({ table }) => table).sort();
  };
  const unreadable = ["closed.inside", "public.denied", "public.filtered", "public.guarded", "public.half"];
  expect(await named()).toEqual(unreadable);
  await from.query("REVOKE SELECT ON pg_locks FROM PUBLIC");
  expect(await named()).toEqual(unreadable);
});

test("the rows read from pg_class grow with the tables, and not with their square", async () => {
  const count = 300;
  const statements = Array.from({ length: count }, (_, at) => `CREATE TABLE t${at} (id int)`);
  const from = await database("postgres", `${statements.join(";")}; ANALYZE pg_class`);
  const read = async () => {
    const [[rows]] = await from.query("SELECT seq_tup_read FROM pg_stat_sys_tables WHERE relname = 'pg_class'");
    return Number(rows);
  };
  await plan(from, await database("postgres"));
  // A session's counts are all in once it has ended.
  const others = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`;
  await expect.poll(async () => Number((await from.query(others))[0][0]), { timeout: 60_000 }).toBe(0);
  await expect.poll(read, { timeout: 60_000 }).toBeGreaterThan(count);
  expect(await read()).toBeLessThan((count * count) / 2);
});
