// Two customers of the public samples, with all that belongs to them.
import { describe, expect, test } from "vitest";
import { database, LONG, server, sparing, testOn } from "../support/databases.js";
import { command, copy } from "../support/jobs.js";
import { hasSamples, pagila, sakila } from "../support/samples.js";

const WHERE = "customer_id IN (1, 2)";

/** Each reference of the samples, as "child.column parent". The parent's key is its name and `_id`. */
const REFERENCES = `address.city_id city, city.country_id country, customer.address_id address, customer.store_id store,
  film.language_id language, film.original_language_id language, film_actor.actor_id actor, film_actor.film_id film,
  film_category.category_id category, film_category.film_id film, inventory.film_id film, inventory.store_id store,
  payment.customer_id customer, payment.rental_id rental, payment.staff_id staff, rental.customer_id customer,
  rental.inventory_id inventory, rental.staff_id staff, staff.address_id address, staff.store_id store,
  store.address_id address, store.manager_staff_id staff`.split(/,\s+/);

async function expectTwoCustomers(source, target) {
  const rentals = `FROM rental WHERE ${WHERE}`;
  const films = `SELECT film_id FROM inventory WHERE inventory_id IN (SELECT inventory_id ${rentals})`;
  for (const [table, key, where] of [
    ["customer", "customer_id", WHERE],
    ["rental", "rental_id", WHERE],
    ["payment", "payment_id", WHERE],
    ["film", "film_id", `film_id IN (${films})`],
    ["film_actor", "film_id * 1000 + actor_id", `film_id IN (${films})`],
    ["actor", "actor_id", "1 = 1"],
  ]) {
    const expected = await source.column(`SELECT ${key} FROM ${table} WHERE ${where} ORDER BY 1`);
    expect(expected.length).toBeGreaterThan(1);
    expect(await target.column(`SELECT ${key} FROM ${table} ORDER BY 1`), table).toEqual(expected);
  }
  for (const reference of REFERENCES) {
    const [child, column, parent] = reference.split(/[. ]/);
    const orphans = `SELECT count(*) FROM ${child} WHERE ${column} NOT IN (SELECT ${parent}_id FROM ${parent})`;
    expect(await target.value(orphans), reference).toBe("0");
  }
}

describe.skipIf(!hasSamples)("two customers", () => {
  testOn("postgres")("of Pagila, whose payments have keys only on partitions, into each engine", async () => {
    const source = await pagila();
    // Pagila doesn't declare this key, which closes the cycle of stores and their staff.
    const link = { from: "store.manager_staff_id", to: "staff.staff_id" };
    const migrated = await database("postgres");
    const flags = ["--subset", `customer=${WHERE}`, "--link", `${link.from}=${link.to}`];
    const { status, stderr } = await command(["migrate", source.url, migrated.url, ...flags]);
    expect(status, stderr).toBe(0);
    await expectTwoCustomers(source, migrated);
    expect(await migrated.foreignKeys()).toEqual(await source.foreignKeys());

    const engines = [...sparing("mysql", ["mariadb", "mysql", "mssql"]).filter(server), "sqlite", "duckdb"];
    for (const engine of engines) {
      const target = await database(engine);
      await copy(source, target, { source: { subset: [{ table: "customer", where: WHERE }], links: [link] } });
      await expectTwoCustomers(source, target);
    }
  });

  test.runIf(LONG && server("mariadb"))("of Sakila, whose stores and staff refer to each other", async () => {
    const source = await sakila("mariadb");
    const target = await database("mariadb");
    const { status, stderr } = await command(["migrate", source.url, target.url, "--subset", `customer=${WHERE}`]);
    expect(status, stderr).toBe(0);
    await expectTwoCustomers(source, target);
    expect(await target.foreignKeys()).toEqual(await source.foreignKeys());
  });
});
