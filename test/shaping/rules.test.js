// Filters, computed columns, renames and transforms, in a copy, a read and a verify.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { database, ENGINES, scratchFolder, series, testEach, testOn } from "../support/databases.js";
import { command, copy, countThreads, failure, interrupt, plan, readRows, verify } from "../support/jobs.js";

const SHOP = `
  CREATE TABLE users (id int PRIMARY KEY, name varchar(20) NOT NULL, born date, CONSTRAINT one_name UNIQUE (name));
  CREATE TABLE orders (id int PRIMARY KEY, user_id int NOT NULL, qty int, price decimal(8,2),
    FOREIGN KEY (user_id) REFERENCES users (id));
  CREATE INDEX by_qty ON orders (qty);
  INSERT INTO users VALUES (1, 'Ann', '1990-02-03'), (2, 'Bo', NULL);
  INSERT INTO orders VALUES (1, 1, 3, 2.50), (2, 1, 0, 9.99), (3, 2, NULL, 1.00), (4, 2, 10, 0.10)`;

const RULES = {
  filter: { orders: ["qty > 0", "price < 100 -- and no more"] },
  set: { "orders.total": "qty * price", "users.name": "upper(name)", "*.origin": "__table_name__" },
  rename: { "users.id": "user_no", "orders.user_id": "buyer", "orders.qty": "count" },
};

for (const [from, to] of [
  ["postgres", "postgres"],
  ["postgres", "mysql"],
  ["mariadb", "sqlite"],
  ["mariadb", "mariadb"],
  ["sqlite", "postgres"],
]) {
  testOn(from, to)(
    `${from} to ${to}: rows are filtered and computed, and keys follow their renamed columns`,
    async () => {
      const source = await database(from, SHOP);
      const target = await database(to);
      const result = await copy(source, target, { source: RULES, job: { verify: true } });
      expect(result.rows).toBe(4);
      expect(await target.rows("users")).toEqual([
        ["1", "ANN", "1990-02-03", "users"],
        ["2", "BO", null, "users"],
      ]);
      const orders = await target.query(`SELECT id, buyer, ${target.quote("count")}, total FROM orders ORDER BY id`);
      expect(orders.map((row) => row.map(Number))).toEqual([
        [1, 1, 3, 7.5],
        [4, 2, 10, 1],
      ]);
      expect(await target.primaryKey("users")).toEqual(["user_no"]);
      expect(await target.foreignKeys()).toEqual(["orders users"]);
      expect(await target.indexes("orders")).toContain("by_qty");
      expect((await target.columns("orders")).buyer.nullable).toBe(false);

      await target.query("UPDATE orders SET total = 8 WHERE id = 1");
      const compared = (await verify(source, target, { source: RULES })).tables.find(({ status }) => status !== "same");
      expect(compared).toMatchObject({ changed: 1, missing: 0, extra: 0 });
    },
  );
}

testEach(["postgres", "sqlite"], "expressions see the source's values, excluded columns too", async (engine) => {
  const source = await database(engine, SHOP);
  const rules = {
    tables: ["orders"],
    excludeColumns: ["orders.price"],
    filter: { orders: "price > 2" },
    set: { "orders.qty": "user_id + 100", "orders.user_id": "qty" },
  };
  const rows = (await readRows(source, rules)).map((row) => Object.values(row).map(Number));
  expect(rows).toEqual([
    [1, 3, 101],
    [2, 0, 101],
  ]);
});

test("stages run in order, and each sees what the one before gives", async () => {
  const source = await database("sqlite", SHOP);
  const stages = [
    { select: ["id", { name: "twice", expression: "qty * 2" }, { name: "n", expression: "qty" }] },
    {
      filter: "twice > 5",
      set: [{ name: "next", expression: "twice + 1" }],
      drop: ["twice"],
      names: { case: "upper", prefix: "x_" },
    },
  ];
  expect(await readRows(source, { tables: ["orders"], stages })).toEqual([
    { x_ID: 1n, x_N: 3n, x_NEXT: 7n },
    { x_ID: 4n, x_N: 10n, x_NEXT: 21n },
  ]);
});

test("the columns of a CSV file are text to an expression, and the others take the target's types", async () => {
  const path = join(scratchFolder(), "t.csv");
  writeFileSync(path, "id,qty,day\n1,5,2024-01-02\n2,20,2024-01-03\n");
  const target = await database("sqlite", "CREATE TABLE t (id integer, qty integer, happened date)");
  const source = { filter: { t: "CAST(qty AS int) > 9" }, rename: { "t.day": "happened" } };
  await copy({ url: `file:${path}` }, target, { source, job: { verify: true } });
  expect(await target.rows("t")).toEqual([["2", "20", "2024-01-03"]]);
});

testOn("postgres")("a table with no rule keeps its bytes unread, and one with a rule runs on threads too", async () => {
  const rows = `SELECT n, repeat('x', 200) FROM generate_series(1, 100000) n`;
  const source = await database(
    "postgres",
    `${SHOP}; CREATE TABLE big (id int PRIMARY KEY, t text); INSERT INTO big ${rows}; ANALYZE`,
  );
  const target = await database("postgres");
  const options = {
    job: { parallelism: 3 },
    source: { filter: { big: "id % 10 = 0" }, mask: { "big.t": "hash" }, maskKey: "a key for this test alone" },
  };
  const { tables } = await plan(source, target, options);
  expect(tables.filter(({ shape }) => shape).map(({ source: label }) => label)).toEqual(["public.big"]);
  const threads = countThreads();
  await copy(source, target, options);
  expect(threads()).toBe(3);
  expect(await target.query("SELECT count(*), count(DISTINCT t), max(length(t)) FROM big")).toEqual([
    ["10000", "1", "32"],
  ]);
});

testEach(["postgres", "mariadb"], "other rules start an unfinished table over", async (engine) => {
  const source = await database(
    engine,
    `CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT n FROM ${series(1000)}`,
  );
  const target = await database(engine);
  await interrupt(source, target, { source: { splitSize: 100, filter: { t: "id % 2 = 0" } } }, 200);
  const result = await copy(source, target, { source: { splitSize: 100, filter: { t: "id % 2 = 1" } } });
  expect(result.warnings.join()).toMatch(/Starting over/);
  expect(await target.query("SELECT count(*), min(id % 2) FROM t")).toEqual([["500", "1"]]);
});

testOn("postgres", "mariadb")("checks and generated columns are translated to the new names", async () => {
  const source = await database(
    "postgres",
    `CREATE TABLE t (id int PRIMARY KEY, a int CHECK (a > 0), b int CHECK (b < 0), c int GENERATED ALWAYS AS (a + 1) STORED);
     INSERT INTO t VALUES (1, 5, -5)`,
  );
  const target = await database("mariadb");
  const options = {
    definitions: "full",
    source: { rename: { "t.a": "b", "t.b": "a" } },
    job: { strict: true, verify: true },
  };
  await copy(source, target, options);
  await target.query("INSERT INTO t (id, b, a) VALUES (2, 7, -1)");
  expect(await target.column("SELECT c FROM t ORDER BY id")).toEqual(["6", "8"]);
  await expect(target.query("INSERT INTO t (id, b, a) VALUES (3, -1, -1)")).rejects.toThrow(/CONSTRAINT/);
});

describe("a value that can't be computed", () => {
  const options = (onBadValue) => ({ onBadValue, source: { tables: ["orders"], set: { "orders.each": "12 / qty" } } });

  test("names its row", async () => {
    const error = await failure(copy(await database("sqlite", SHOP), await database("sqlite"), options()));
    expect(error.problems[0]).toMatchObject({ code: "BAD_VALUE", column: "each" });
    expect(error.message).toMatch(/orders: in the row with id = 2, the rule for each divides by zero/);
  });

  test("goes by its new name, and a rejected parent's foreign key is named", async () => {
    const source = { set: { "users.x": "1 / (id - 1)" }, rename: { "users.x": "y" } };
    const target = await database("sqlite");
    const { tables } = await copy(await database("sqlite", SHOP), target, {
      source,
      onBadValue: { "users.y": "skip" },
    });
    expect(await target.column("SELECT column_name FROM _tableferry_rejects")).toEqual(["y"]);
    expect(tables.flatMap(({ leftBehind }) => leftBehind).join()).toMatch(/foreign key.*rows of orders refer/);
  });

  test("becomes NULL if the job says so, and is counted", async () => {
    const target = await database("sqlite");
    const result = await copy(await database("sqlite", SHOP), target, options("null"));
    expect(await target.column("SELECT each FROM orders ORDER BY id")).toEqual(["4", null, null, "1"]);
    expect(result.tables[0].alteredValues).toMatchObject([{ column: "each", count: 1 }]);
  });
});

describe("a transform", () => {
  const withTransform = (transform) => ({ source: { tables: [{ path: "users", transform }] } });

  testEach(ENGINES, "changes rows or leaves them out, and verify applies it too", async (engine) => {
    const source = await database(engine, SHOP);
    const target = await database("sqlite");
    const options = withTransform((row) => (row.born ? { ...row, name: `${row.name}!`, born: "2001-01-01" } : null));
    await copy(source, target, { ...options, job: { verify: true } });
    expect(await target.rows("users")).toEqual([["1", "Ann!", "2001-01-01"]]);
  });

  test.each([
    [(row) => ({ ...row, id: "seven" }), /the value .?seven.? /],
    [(row) => ({ ...row, age: 1 }), /gave the unknown column age/],
    [({ id }) => ({ id }), /gave no name/],
    [async (row) => row, /returned a promise/],
    [() => undefined, /returned undefined/],
    [() => JSON.parse("{"), /function failed/],
  ])("fails its table with the cause: %s", async (transform, message) => {
    const copying = copy(await database("sqlite", SHOP), await database("sqlite"), withTransform(transform));
    expect((await failure(copying)).message).toMatch(message);
  });
});

test.each([
  [["--filter", "orders=qyt > 1"], /in --filter 'orders=qyt > 1': .*qyt.*at character 1[\s\S]*qty/],
  [["--filter", "orders=qty >"], /in --filter 'orders=qty >': .*at the end/],
  [["--filter", "orders=qty + 1"], /not a condition/],
  [["--filter", "qty > 1"], /--filter 'qty > 1' doesn't have the form TABLE=CONDITION/],
  [["--filter", "order=qty > 1"], /--filter 'order=qty > 1' matches no table[\s\S]*Did you mean orders/],
  [["--set", "users.x=nosuch(name)"], /in --set 'users.x=nosuch\(name\)': .*nosuch/],
  [["--set", "user.x=1"], /matches no table/],
  [["--rename", "users.nmae=n"], /matches no column[\s\S]*Did you mean users.name/],
  [["--rename", "users.name=id"], /two columns would be called id/],
  [["--mask", "users.name=emial"], /there is no rule emial[\s\S]*Did you mean email/],
  [["--mask", "*.mail=email"], /--mask '\*.mail=email' matches no column/],
])("%s is refused before the first write, with the place", async (flags, message) => {
  const source = await database("sqlite", SHOP);
  const target = await database("sqlite");
  const { status, stderr } = await command(["copy", source.url, target.url, ...flags]);
  expect(stderr).toMatch(message);
  expect(status).not.toBe(0);
  expect(await target.tables()).toEqual([]);
});
