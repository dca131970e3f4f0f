import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Options } from "@tableferry/core";
import { loadDialect } from "@tableferry/core/internal";
import { jobFromFlags, migrationFlags } from "../job-from-flags.js";
import type { Terminal } from "../output/terminal.js";
import { copy } from "./copy.js";
import { showPlan } from "./plan.js";
import { verifyJob } from "./verify.js";

const numbers = (count: number) =>
  `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;

const SHOP = [
  "CREATE TABLE customers (id INTEGER PRIMARY KEY, name VARCHAR(60) NOT NULL, email VARCHAR(80) UNIQUE, joined DATE NOT NULL)",
  "CREATE TABLE products (sku VARCHAR(12) NOT NULL PRIMARY KEY, title TEXT NOT NULL, price DECIMAL_TEXT(8,2) NOT NULL)",
  `CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers,
    sku VARCHAR(12) NOT NULL REFERENCES products, quantity INTEGER NOT NULL DEFAULT 1 CHECK (quantity > 0),
    placed DATETIME NOT NULL)`,
  "CREATE VIEW best_sellers AS SELECT sku, sum(quantity) AS sold FROM orders GROUP BY sku ORDER BY sold DESC",
  `${numbers(2000)} INSERT INTO customers SELECT i, json_extract('["Zoë","José","美咲","Ada"]', '$[' || (i % 4) || ']') || ' ' || i,
    iif(i % 9, 'customer' || i || '@example.com', NULL), date('2020-01-01', i || ' days') FROM n`,
  `${numbers(200)} INSERT INTO products SELECT printf('SKU-%04d', i), 'Product ' || i, printf('%d.99', i % 90) FROM n`,
  `${numbers(50_000)} INSERT INTO orders SELECT i, i * 7 % 2000 + 1, printf('SKU-%04d', i % 200 + 1), i % 3 + 1,
    datetime('2025-01-01', (i * 10) || ' minutes') FROM n`,
];

export async function demo(terminal: Terminal, options: Options): Promise<number> {
  const sqlite = await loadDialect("@tableferry/sqlite", options);
  const folder = mkdtempSync(join(tmpdir(), "tableferry-demo-"));
  const source = `sqlite:${join(folder, "shop.db")}`;
  const target = `sqlite:${join(folder, "copy.db")}`;
  const signal = options.signal ?? new AbortController().signal;
  const shop = await sqlite.openSink?.({ url: source }, { signal, warn: () => {}, inspectOnly: false });
  await shop?.ddl?.execute(SHOP).finally(() => shop.close?.());
  terminal.note(`Made a sample shop in ${folder}.`);

  const job = jobFromFlags(source, target, [], migrationFlags({ splitSize: 20_000 }));
  const show = (command: string, more = "") =>
    terminal.note(`\n$ tableferry ${command} ${source} ${target} --split-size 20000${more}\n`, "green");
  if (!terminal.flags.json) {
    show("migrate", " --dry-run");
    await showPlan(job, terminal, options);
  }
  show("migrate");
  await copy(job, terminal, options);
  show("verify");
  const exitCode = await verifyJob(job, terminal, options);
  terminal.note(
    `\nBoth files are still there. Look at the copy with:\n  tableferry read ${target} best_sellers --where 'sold > 500'`,
  );
  return exitCode;
}
