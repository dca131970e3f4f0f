// A small shop: a customer's orders and their lines, what those need, and tables of steps 3 and 4.
import { series } from "../support/databases.js";

const refers = (column, parent) => `FOREIGN KEY (${column}) REFERENCES ${parent} (id)`;

/** Customer n has the orders n and n + 10, and order n has one line, for product n. Product n has tag n % 3 + 1. */
export const SHOP = `
  CREATE TABLE customers (id int PRIMARY KEY);
  CREATE TABLE products (id int PRIMARY KEY);
  CREATE TABLE tags (id int PRIMARY KEY);
  CREATE TABLE settings (id int PRIMARY KEY);
  CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, ${refers("customer", "customers")});
  CREATE TABLE items (id int PRIMARY KEY, sale int NOT NULL, product int NOT NULL,
    ${refers("sale", "orders")}, ${refers("product", "products")});
  CREATE TABLE product_tags (id int PRIMARY KEY, product int NOT NULL, tag int NOT NULL,
    ${refers("product", "products")}, ${refers("tag", "tags")});
  INSERT INTO customers SELECT n FROM ${series(10)};
  INSERT INTO products SELECT n FROM ${series(20)};
  INSERT INTO tags VALUES (1), (2), (3);
  INSERT INTO settings VALUES (1), (2);
  INSERT INTO orders SELECT n, (n - 1) % 10 + 1 FROM ${series(20)};
  INSERT INTO items SELECT n, n, n FROM ${series(20)};
  INSERT INTO product_tags SELECT n, n, n % 3 + 1 FROM ${series(20)}`;

export const customer = (id) => ({ subset: [{ table: "customers", where: `id = ${id}` }] });

/** The ids of a customer's subset, whose orders have these ids. */
export const shopOf = (id, orders = [id, id + 10]) => ({
  customers: [id],
  orders,
  items: orders,
  products: orders,
  product_tags: orders,
  tags: [1, 2, 3],
  settings: [1, 2],
});

/** The ids in each table of a database. */
export async function idsIn(db) {
  const found = {};
  for (const table of await db.tables()) {
    found[table] = (await db.column(`SELECT id FROM ${table} ORDER BY id`)).map(Number);
  }
  return found;
}
