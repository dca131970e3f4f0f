// The command of the manual's page on staging databases, on Pagila.
import { describe, expect } from "vitest";
import { database, ENGINES, sparing, testOn } from "../support/databases.js";
import { command } from "../support/jobs.js";
import { hasSamples, pagila } from "../support/samples.js";

const MASKS = {
  "customer.customer_id": "hash",
  "*.email": "email",
  "customer.first_name": "first_name",
  "customer.last_name": "last_name",
  "address.address": "address",
  "address.phone": "phone",
  "staff.password": "null",
};
const env = { TABLEFERRY_MASK_KEY: "a key for this test alone" };

/** For each customer: how many rentals and payments the joins find, and their sum. */
const TOTALS = `SELECT (SELECT count(*) FROM rental r WHERE r.customer_id = c.customer_id),
  (SELECT count(*) FROM payment p WHERE p.customer_id = c.customer_id),
  (SELECT round(sum(amount) * 100) FROM payment p WHERE p.customer_id = c.customer_id) FROM customer c`;

describe.skipIf(!hasSamples)("two masked customers of Pagila", () => {
  for (const to of sparing("mysql", ENGINES)) {
    testOn("postgres", to)(`go into ${to} with all that belongs to them, and no original`, async () => {
      const source = await pagila();
      const target = await database(to);
      const masks = Object.entries(MASKS).flatMap((rule) => ["--mask", rule.join("=")]);
      const subset = ["--subset", "customer=customer_id IN (148, 526)"];
      const verb = to === "postgres" ? "migrate" : "copy";
      const args = [verb, source.url, target.url, ...subset, ...masks, "--verify", "--json", "--verbose"];
      const { status, stdout, stderr } = await command(args, { env });
      expect(status, stderr).toBe(0);

      const totals = async (db, where = "") =>
        (await db.query(TOTALS + where)).map((row) => row.map(Number).join()).sort();
      const ids = await target.column("SELECT customer_id FROM customer");
      expect(ids).not.toContain("148");
      expect(await totals(target)).toEqual(
        expect.arrayContaining(await totals(source, " WHERE customer_id IN (148, 526)")),
      );
      expect(await target.foreignKeys()).toEqual(await source.foreignKeys());
      if (to === "sqlite") expect(await target.query("SELECT * FROM pragma_foreign_key_check")).toEqual([]);

      const originals = await source.query(`SELECT email, first_name || '"', last_name || '"', address, phone
        FROM customer JOIN address USING (address_id) WHERE customer_id IN (148, 526)`);
      const tables = (await target.tables()).filter((name) => name !== "actor");
      const everything = JSON.stringify(await Promise.all(tables.map(target.rows))) + stdout + stderr;
      for (const original of [...originals.flat(), env.TABLEFERRY_MASK_KEY]) expect(everything).not.toContain(original);
    });
  }
});
