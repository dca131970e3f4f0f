// A subset in each command, on each engine, and what is refused.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { database, ENGINES, isMysql, scratchFolder, testEach, testOn } from "../support/databases.js";
import { command, copy, failure, plan, verify } from "../support/jobs.js";
import { withRights } from "../support/logins.js";
import { customer, idsIn, SHOP, shopOf } from "./shop.js";

/** The database as a login that may only read, where the engine has logins. */
async function readOnly(db) {
  if (isMysql(db.engine)) return withRights(db, "SELECT");
  if (db.engine !== "postgres") return db;
  const user = `${db.name}_reader`;
  await db.query(`CREATE ROLE ${user} LOGIN PASSWORD 'pw'; GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${user};
    ALTER ROLE ${user} SET default_transaction_read_only = on`);
  onTestFinished(() => db.query(`DROP OWNED BY ${user}; DROP ROLE ${user}`));
  return { url: Object.assign(new URL(db.url), { username: user, password: "pw" }).href };
}

testEach(
  [...ENGINES, "duckdb", "mssql"],
  "a reader's login copies a subset, which verify then knows",
  async (engine) => {
    const source = await database(engine, SHOP);
    const from = await readOnly(source);
    const target = await database("sqlite");
    await copy(from, target, { source: customer(3), job: { verify: true } });
    expect(await idsIn(target)).toEqual(shopOf(3));
    expect(await target.foreignKeys()).toHaveLength(5);

    await source.query("INSERT INTO orders VALUES (21, 3), (22, 4)");
    const { tables } = await verify(from, target, { source: customer(3) });
    expect(tables.filter(({ status }) => status !== "same")).toMatchObject([
      { target: "orders", missing: 1, extra: 0 },
    ]);
  },
);

test("the commands take --subset and --link, with patterns, and plan says why each table is in", async () => {
  const source = await database(
    "sqlite",
    `${SHOP}; CREATE TABLE notes (id int, by_customer int, for_customer int);
     INSERT INTO notes VALUES (1, 3, NULL), (2, 5, 3), (3, 6, 7)`,
  );
  const flags = ["--subset", "cust*=id = 3", "--link", "*.*_customer=customers.id"];
  const folder = scratchFolder();

  const { stdout } = await command(["plan", source.url, `sqlite:${join(folder, "out.db")}`, ...flags]);
  const notes = (table) => new RegExp(`^${table} ->.*\\n((?:  \\S.*\\n)+)`, "m").exec(stdout)?.[1].trim().split("\n  ");
  expect(notes("customers")).toEqual([
    "about 2 rows in 1 split",
    "subset: the rows that meet: id = 3",
    "subset: the rows needed by notes",
  ]);
  expect(notes("orders")).toEqual([
    "about 2 rows in 1 split",
    "subset: the rows that belong to a row taken from customers",
  ]);
  expect(notes("products")).toContain("subset: the rows needed by items");
  expect(notes("product_tags")).toContain("subset: the rows whose references to products still hold");
  expect(notes("tags")).toContain("subset: all rows, since it refers to no table that is cut down");
  expect(notes("settings")).toContain("subset: all rows, since it has no link with a starting table");

  const read = await command(["read", source.url, "customers", "notes", ...flags]);
  const records = read.stdout.trim().split("\n").map(JSON.parse);
  expect(records.map(({ table, input }) => `${table} ${input.id}`).sort()).toEqual([
    "customers 3",
    "customers 5",
    "notes 1",
    "notes 2",
  ]);

  const copied = await command(["copy", source.url, `file:${folder}/csv/`, "--format", "csv", ...flags]);
  expect(copied.status, copied.stderr).toBe(0);
  expect(copied.stdout + copied.stderr).toMatch(/orders +2 /);
});

test("a link counts although its column isn't read, and a table outside the job cuts the path", async () => {
  const source = await database("sqlite", SHOP);
  const target = await database("sqlite");
  await copy(source, target, { source: { ...customer(3), excludeColumns: ["orders.customer"], exclude: ["items"] } });
  const { orders, products } = await idsIn(target);
  expect([orders, products.length]).toEqual([[3, 13], 20]);
});

test("a rule without rows is a warning if another has some", async () => {
  const source = await database("sqlite", SHOP);
  const target = await database("sqlite");
  const subset = [...customer(3).subset, { table: "settings", where: "1 = 0" }];
  const { warnings } = await copy(source, target, { source: { subset } });
  expect(warnings).toEqual(["No row meets `subset` 'settings=1 = 0'."]);
  expect(await idsIn(target)).toEqual({ ...shopOf(3), settings: [] });
});

test("a bad rule is refused with its place, before anything is written", async () => {
  const source = await database("sqlite", SHOP);
  const path = join(scratchFolder(), "out.db");
  const start = (table, where) => ({ subset: [{ table, where }] });
  const link = (from, to) => ({ ...customer(3), links: [{ from, to }] });
  for (const [options, message] of [
    [start("custmers", "id = 1"), "`subset` 'custmers=id = 1': there is no table custmers"],
    [start("x*", "id = 1"), "the pattern x* matches no table"],
    [{ ...customer(3), exclude: ["customers"] }, "customers isn't among the job's tables"],
    [start("customers", "idd = 1"), "`subset` 'customers=idd = 1': in customers: no such column: idd"],
    [start("customers", "id = 1) OR (1 = 1"), "a parenthesis too many"],
    [start("customers", "id = 1; DELETE FROM items"), "exactly one statement"],
    [start("customers", "id = 7 AND json('{') = 1"), "malformed JSON"],
    [start("customers", "id < 0"), "no row meets `subset` 'customers=id < 0'"],
    [start("customers", "RANDOM() > 0"), "RANDOM gives another result each time"],
    [start("customers", "id < strftime('%s', 'now')"), "strftime gives another result each time"],
    [start("customers", "id < current_date"), "current_date gives another result each time"],
    [start("customers", "strftime('%Y') > '2000'"), "strftime gives another result each time"],
    [start("customers", "age(coalesce(id, id)) > '1 day'"), "age gives another result each time"],
    [start("customers", "id < 'now'::date"), "'now' gives another result each time"],
    [start("customers", "id < DATE 'Today'"), "'Today' gives another result each time"],
    [start("customers", "id < timestamp with time zone 'yesterday'"), "'yesterday' gives another result each time"],
    [start("customers", "id < CAST('tomorrow' AS timestamp)"), "'tomorrow' gives another result each time"],
    [link("orders.buyer", "customers.id"), "`links` 'orders.buyer=customers.id': orders.buyer matches no column"],
    [link("orders.customer", "*.id"), "*.id could be"],
    [link("orders.id,customer", "customers.id"), "its sides have different numbers of columns"],
    [link("customers.id", "customers.id"), "it links a column only with itself"],
    [{ links: link("a.b", "c.d").links }, "`links` has no effect without `subset`"],
    [{ ...customer(3), tables: ["customers", { path: "orders", where: "id > 5" }] }, "orders: `where` doesn't go with"],
    [{ ...customer(3), cursor: "id" }, "`cursor` doesn't go with a subset"],
  ]) {
    const error = await failure(copy(source, { url: `sqlite:${path}` }, { source: options }));
    expect(error.message).toContain(message);
  }
  const followed = await failure(
    copy(source, { url: `sqlite:${path}` }, { source: customer(3), job: { follow: true } }),
  );
  expect(followed.message).toBe("a subset can't be followed");

  const file = join(scratchFolder(), "customers.csv");
  writeFileSync(file, "id\n3\n");
  const ofFile = await failure(copy({ url: `file:${file}` }, { url: `sqlite:${path}` }, { source: customer(3) }));
  expect(ofFile).toMatchObject({
    code: "NOT_SUPPORTED",
    message: expect.stringContaining("can't be taken from file:"),
  });
  expect(existsSync(path) ? readFileSync(path).length : 0).toBe(0);

  const forgotten = await command(["read", source.url, "--subset", "id>=5"]);
  expect(forgotten.stderr).toContain("--subset 'id>=5' doesn't have the form TABLE=CONDITION");
});

test("a condition may have the clock's words in its strings", async () => {
  const source = await database("sqlite", SHOP);
  const where = `id = 3 AND 'random()' NOT IN ('now', CAST('today' AS text)) AND date('2020-01-01') > '2019'
    AND strftime('%Y', '2020-01-01') = '2020'`;
  const { tables } = await plan(source, await database("sqlite"), {
    source: { subset: [{ table: "customers", where }] },
  });
  expect(tables.find((table) => table.source === "orders").estimatedRows).toBe(2);
});

testOn("postgres")("a bare 'today' is refused only where the server reads it as a time", async () => {
  const source = await database(
    "postgres",
    `CREATE TYPE due AS ENUM ('today', 'later'); CREATE TABLE t (id int PRIMARY KEY, created date, note text, due due);
     INSERT INTO t VALUES (1, '2020-01-01', 'today', 'today'), (2, '2020-01-01', 'today', 'later')`,
  );
  const target = await database("sqlite");
  const planned = (where) => plan(source, target, { source: { subset: [{ table: "t", where }] } });
  const error = await failure(planned("note = 'today' AND created < 'Yesterday'"));
  expect(error.message).toContain("'Yesterday' gives another result each time");
  expect((await planned("note = 'today' AND due = 'today'")).tables[0].estimatedRows).toBe(1);
});

testEach(["sqlite", "postgres"], "a condition that fails on a row doesn't quote the row", async (engine) => {
  const source = await database(
    engine,
    "CREATE TABLE users (id int PRIMARY KEY, email text); INSERT INTO users VALUES (1, 'ida@secret.example')",
  );
  const target = await database("sqlite");
  const failed = (where) => failure(plan(source, target, { source: { subset: [{ table: "users", where }] } }));
  const error = await failed(engine === "sqlite" ? "json_extract('{}', email) IS NULL" : "email::int = 1");
  expect(error.message).toContain("is left out");
  expect(inspect(error, { depth: null })).not.toContain("ida@");
  expect((await failed("emial = 'a'")).message).toMatch(/no such column: emial|column "emial" does not exist/);
});

testOn("postgres")("a link between types that can't be compared is refused", async () => {
  const source = await database("postgres", `${SHOP}; CREATE TABLE notes (customer text)`);
  const links = [{ from: "notes.customer", to: "customers.id" }];
  const error = await failure(plan(source, await database("sqlite"), { source: { ...customer(3), links } }));
  expect(error.message).toBe("`links` 'notes.customer=customers.id': operator does not exist: integer = text");
});
