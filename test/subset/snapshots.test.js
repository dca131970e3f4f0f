// A subset is from one point in time, whatever happens to the source or the job.
import { read } from "@tableferry/core";
import { connect, startServer } from "@tableferry/testkit";
import { expect, onTestFinished, test } from "vitest";
import { database, SERVERS, series, testEach, testOn } from "../support/databases.js";
import { command, copy, dialects, failure, killAt, plan } from "../support/jobs.js";
import { customer, idsIn, SHOP, shopOf } from "./shop.js";

const SWAP_ORDERS = "UPDATE orders SET customer = 7 - customer WHERE id IN (3, 4)";
const copying = (from, to, id) => ["copy", from.url, to.url, "--subset", `customers=id = ${id}`, "--parallelism", "1"];

/** Reads a customer's subset, and changes the source once the first row has come. */
async function readWhile(source, change, job) {
  const found = {};
  const options = { url: source.url, tables: Object.keys(shopOf(3)).reverse(), ...customer(3) };
  for await (const { table, input } of read({ ...job, source: options }, { dialects })) {
    if (Object.keys(found).length === 0) await source.query(change);
    const name = table.split(".").at(-1);
    found[name] = [...(found[name] ?? []), input.id].sort((a, b) => a - b);
  }
  return found;
}

testEach(SERVERS, "changes during the read don't show", async (engine) => {
  expect(await readWhile(await database(engine, SHOP), SWAP_ORDERS)).toEqual(shopOf(3));
});

testOn("postgres")("without a snapshot, a row that goes after it was found is an error", async () => {
  const source = await database("postgres", SHOP);
  const options = { url: source.url, tables: ["customers", "orders", "items"], ...customer(3) };
  async function readAll() {
    for await (const _ of read({ snapshot: "none", source: options }, { dialects }))
      await source.query("DELETE FROM items");
  }
  expect(await failure(readAll())).toMatchObject({ code: "SOURCE_CHANGED", table: "public.items" });
});

testEach(["postgres", "mariadb"], "after a kill, the linked tables start over in the new snapshot", async (engine) => {
  const source = await database("sqlite", SHOP);
  const target = await database(engine);
  const args = copying(source, target, 3);
  await killAt(args, "after-split", 5);
  await source.query(SWAP_ORDERS);

  const { status, stderr } = await command(args);
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Starting over with .*, because all of a subset must come from one snapshot/);
  expect(await idsIn(target)).toEqual(shopOf(3, [4, 13]));
  expect(await target.foreignKeys()).toHaveLength(5);
});

test("a subset whose rows are all there is kept, unless it has changed", async () => {
  const source = await database("sqlite", SHOP);
  const target = await database("sqlite");
  await killAt(copying(source, target, 3), "before-finish", 1);
  const resumed = async (options) => {
    const { tables } = await plan(source, target, { source: options });
    return tables.flatMap(({ source, resumedRows }) => (resumedRows > 0 ? source : [])).sort();
  };
  expect(await resumed(customer(3))).toHaveLength(7);
  expect(await resumed(customer(4))).toEqual(["settings"]);
  expect(await resumed({ ...customer(3), links: [{ from: "items.id", to: "customers.id" }] })).toEqual(["settings"]);

  await copy(source, target, { source: customer(4) });
  expect(await idsIn(target)).toEqual(shopOf(4));
});

test("neither the plan, the ledger nor the output has a key of a table that is cut down", async () => {
  const source = await database(
    "sqlite",
    `CREATE TABLE users (name text PRIMARY KEY, n int);
     CREATE TABLE posts (title text PRIMARY KEY, name text REFERENCES users);
     INSERT INTO users SELECT 'secret' || n, n FROM ${series(100)}; INSERT INTO posts SELECT name, name FROM users`,
  );
  const target = await database("sqlite");
  const args = [source.url, target.url, "--subset", "users=n < 50", "--split-size", "10"];
  const planned = await command(["plan", ...args, "--json"]);
  expect(JSON.parse(planned.stdout).tables.map(({ estimatedRows }) => estimatedRows)).toEqual([49, 49]);
  await killAt(["copy", ...args], "before-finish", 1);
  const ledger = (await target.tables()).filter((name) => name.startsWith("_tableferry"));
  const stored = String(await Promise.all(ledger.map(target.rows)));
  expect(stored).toContain("posts");
  expect(stored + planned.stdout + planned.stderr).not.toContain("secret");
});

testOn("postgres")("a standby gives a subset", async ({ skip }) => {
  const standby = await startServer("postgres", { own: true });
  if (!standby) skip();
  onTestFinished(() => standby.stop());
  const primary = await connect(standby.url);
  await primary.query(`${SHOP};
    DO $$ BEGIN EXECUTE format('COPY (SELECT) TO %L', current_setting('data_directory') || '/standby.signal'); END $$`);
  await standby.restart();

  const target = await database("sqlite");
  await copy(standby, target, { source: customer(3), job: { snapshot: "required" } });
  expect(await idsIn(target)).toEqual(shopOf(3));
});
