// A share of a shop's customers with all that belongs to them, against the whole shop.
import { strict as assert } from "node:assert";
import { shellQuote, tableferry } from "./measure.js";

const made = new Map();

/** `lines` is the largest table. A customer's orders, and an order's lines, are spread over their whole tables. */
async function shop(lab, lines) {
  const database = await lab.empty("postgres");
  const orders = Math.ceil(lines / 4);
  const customers = Math.ceil(lines / 40);
  const products = Math.ceil(lines / 400);
  const each = (count) => `FROM generate_series(1::bigint, ${count}) i`;
  const time = "timestamp '2020-01-01' + i * interval '1 minute'";
  await database.query(`
    CREATE TABLE customers AS SELECT i AS id, md5(i::text) AS name, md5('e' || i) || '@example.com' AS email ${each(customers)};
    CREATE TABLE products AS SELECT i AS id, md5(i::text) AS name, (i / 7.0)::numeric(12,2) AS price ${each(products)};
    CREATE TABLE stock AS SELECT i AS id, i % ${products} + 1 AS product, (i % 50)::int AS amount ${each(2 * products)};
    CREATE TABLE orders AS SELECT i AS id, i * 7919 % ${customers} + 1 AS customer, ${time} AS placed,
      md5(i::text) AS note ${each(orders)};
    CREATE TABLE lines AS SELECT i AS id, i * 7919 % ${orders} + 1 AS sale, abs(hashint8(i)::bigint) % ${products} + 1 AS product,
      (i % 9)::int AS quantity, (i / 100.0)::numeric(12,2) AS price, ${time} AS shipped, md5(i::text) AS note ${each(lines)}`);
  for (const table of ["customers", "products", "stock", "orders", "lines"]) {
    await database.query(`ALTER TABLE ${table} ADD PRIMARY KEY (id)`);
  }
  for (const [child, column, parent] of [
    ["stock", "product", "products"],
    ["orders", "customer", "customers"],
    ["lines", "sale", "orders"],
    ["lines", "product", "products"],
  ]) {
    await database.query(`ALTER TABLE ${child} ADD FOREIGN KEY (${column}) REFERENCES ${parent};
      CREATE INDEX ON ${child} (${column})`);
  }
  await database.query("VACUUM ANALYZE");
  return database;
}

/** The count and a sum of hashes of the rows of these customers, or of all rows, and the number of valid keys. */
async function digest({ query }, condition) {
  const only = (column, rows) => (condition ? `WHERE ${column} IN (${rows})` : "");
  const keys = "SELECT count(*) FROM pg_constraint WHERE connamespace = 'public'::regnamespace AND convalidated";
  const rows = ["c", "o", "l", "p", "s"].map((name) => `SELECT ${name}::text AS t FROM ${name}`).join(" UNION ALL ");
  return String(
    await query(`WITH c AS (SELECT * FROM customers WHERE ${condition ?? true}),
      o AS (SELECT * FROM orders ${only("customer", "SELECT id FROM c")}),
      l AS (SELECT * FROM lines ${only("sale", "SELECT id FROM o")}),
      p AS (SELECT * FROM products ${only("id", "SELECT product FROM l")}),
      s AS (SELECT * FROM stock ${only("product", "SELECT id FROM p")})
      SELECT count(*), sum(hashtext(t)), (${keys}) FROM (${rows}) every`),
  );
}

function contender(name, lines, percent, more) {
  const condition = percent && `id % 100 < ${percent}`;
  let expected;
  return {
    name,
    ...more,
    async prepare(lab) {
      if (!made.has(lines)) made.set(lines, await shop(lab, lines));
      const source = made.get(lines);
      expected ??= await digest(source, condition);
      const target = await lab.empty("postgres");
      return {
        command: tableferry(source, target, condition ? `--subset ${shellQuote(`customers=${condition}`)}` : ""),
        async check() {
          assert.equal(await digest(target), expected, `${name} didn't copy exactly its rows`);
          await target.close();
        },
      };
    },
  };
}

export const subsets = (rows) => [
  {
    title: "Subset: 1% of five linked tables, PostgreSQL to PostgreSQL",
    ours: contender("tableferry, 1%", rows, 1),
    others: [
      contender("tableferry, all of it", rows),
      contender("1% of a tenth of the rows", rows / 10, 1, { compareMemory: true }),
    ],
  },
  {
    title: "Subset: half of them, where the keys no longer fit in memory",
    mostRuns: 1,
    ours: contender("tableferry, 50%", rows, 50),
    others: [contender("tableferry, 5%", rows, 5, { compareMemory: true })],
  },
];
