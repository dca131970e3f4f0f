// What a repair must not overwrite, lose or break, and what it says when it stops.
import { expect, test } from "vitest";
import { database, series, testEach, testOn } from "../support/databases.js";
import { catchUp } from "../support/following.js";
import { command, copy, killAt, tryCopy } from "../support/jobs.js";
import { postgresTargetLogin } from "../support/logins.js";
import { contents, repair, twins, watchWrites } from "../support/repairing.js";

const MASKED = { mask: { "*.mail": "email" }, maskKey: "k".repeat(32) };
const KEYS_OFF = {
  postgres: "SET session_replication_role = replica",
  mariadb: "SET foreign_key_checks = 0",
  sqlite: "PRAGMA foreign_keys = OFF",
};
const people = (name, first, count) => `CREATE TABLE ${name} (id int PRIMARY KEY, mail text);
  INSERT INTO ${name} SELECT n + ${first - 1}, 'p' || n || '@example.com' FROM ${series(count)};`;
const rowsOf = async (db, table) => (await db.query(`SELECT * FROM ${table}`)).map(String).sort();
const errorsOf = ({ tables }) => tables.flatMap(({ error }) => error ?? []);

/** The repair must fail with this error, and leave the tables as they are. */
async function expectRefusal(target, tables, repairing, code, words) {
  const before = await contents(target, tables);
  const errors = errorsOf(await repairing()).filter((error) => error.code !== "DEPENDENCY_FAILED");
  expect(errors[0]).toMatchObject({ code, message: expect.stringContaining(words) });
  expect(await contents(target, tables)).toEqual(before);
}

async function expectOk(repairing) {
  const result = await repairing;
  expect([errorsOf(result), result.ok]).toEqual([[], true]);
  return result;
}

testEach(
  ["postgres", "sqlite"],
  "someone else's row with the same key is neither changed nor deleted",
  async (engine) => {
    const source = await database(
      "sqlite",
      "CREATE TABLE sales (id int PRIMARY KEY, shop text); INSERT INTO sales VALUES (1, 'ours'), (2, 'ours')",
    );
    const target = await database(
      engine,
      "CREATE TABLE sales (id int, shop text); INSERT INTO sales VALUES (1, 'theirs'), (2, 'ours')",
    );
    await expectRefusal(
      target,
      ["sales"],
      () => repair(source, target, { mode: "append" }),
      "UNSAFE_TARGET",
      "adds to",
    );
    const { warnings } = await expectOk(repair(source, target, {}, { allowExtra: true }));
    expect(await rowsOf(target, "sales")).toEqual(["1,ours", "1,theirs", "2,ours"]);
    expect(warnings).toEqual([expect.stringContaining("stay as extra rows")]);
  },
);

testOn("postgres")("a key that the target takes for another row's doesn't update that row", async () => {
  const source = await database(
    "sqlite",
    "CREATE TABLE codes (code text PRIMARY KEY, n int); INSERT INTO codes VALUES ('abc', 1), ('ABC', 2), ('x', 3)",
  );
  const target = await database(
    "postgres",
    `CREATE EXTENSION citext; CREATE TABLE codes (code citext, n int, own int);
     INSERT INTO codes VALUES ('abc', 0, 10), ('ABC', 2, 20), ('x', 0, 30)`,
  );
  await expectRefusal(target, ["codes"], () => repair(source, target), "UNSAFE_TARGET", "another row's code");
  await target.query("UPDATE codes SET n = 1 WHERE own = 10");
  await expectOk(repair(source, target));
  expect(await rowsOf(target, "codes")).toEqual(["ABC,2,20", "abc,1,10", "x,3,30"]);
});

testOn("postgres")("a followed table is repaired only with its job's rules and all its sources", async () => {
  const source = await database("postgres", people("shop_1", 1, 2) + people("shop_2", 3, 2));
  const target = await database("postgres");
  const options = (rules) => ({ source: { tables: ["shop_*"], ...rules }, into: "shop" });
  await catchUp(source, target, options(MASKED));
  const copied = await rowsOf(target, "shop");
  await target.query("DELETE FROM shop WHERE id = 1");
  for (const rules of [{}, { ...MASKED, maskKey: "j".repeat(32) }]) {
    await expectRefusal(target, ["shop"], () => repair(source, target, options(rules)), "UNSAFE_TARGET", "other masks");
  }
  const one = options({ ...MASKED, tables: ["shop_1"] });
  await expectRefusal(target, ["shop"], () => repair(source, target, one), "UNSAFE_TARGET", "from public.shop_2");
  await expectOk(repair(source, target, options(MASKED)));
  expect(await rowsOf(target, "shop")).toEqual(copied);
});

test("without a record, a table that mostly differs stops the repair of all, unless it is forced", async () => {
  const source = await database("sqlite", people("many", 1, 12) + people("few", 1, 2));
  const target = await database("sqlite");
  await copy(source, target, { source: MASKED });
  await expectRefusal(target, ["many", "few"], () => repair(source, target), "UNSAFE_TARGET", "12 of 12 rows differ");
  expect((await command(["verify", source.url, target.url, "--repair", "--force"])).status).toBe(0);
  expect(await contents(target, ["many", "few"])).toEqual(await contents(source, ["many", "few"]));

  await source.query("DELETE FROM many WHERE id > 1");
  await expectRefusal(target, ["many"], () => repair(source, target), "UNSAFE_TARGET", "most of the table");
  await expectOk(repair(source, target, {}, { deleteExtra: true }));
  expect(await target.count("many")).toBe(1);
});

test("without a record, the rows of other tables that were merged stay", async () => {
  const source = await database("sqlite", people("shop_1", 1, 2) + people("shop_2", 3, 2));
  const target = await database("sqlite");
  await copy(source, target, { source: { tables: ["shop_*"] }, into: "shop" });
  const one = { source: { tables: ["shop_1"] }, into: "shop" };
  await expectRefusal(target, ["shop"], () => repair(source, target, one), "UNSAFE_TARGET", "merged");
});

testOn("postgres")("a copy that was interrupted is resumed, and not repaired", async () => {
  const source = await database("sqlite", people("items", 1, 9));
  const target = await database("postgres", "CREATE TABLE items (id int, mail text)");
  const args = ["copy", source.url, target.url, "--mode", "append"];
  await killAt(args, "before-commit", 1);
  // The killed run's lock goes when the server notices.
  const refused = () => repair(source, target).then(errorsOf, (error) => [error]);
  await expect.poll(refused).toMatchObject([{ code: "UNSAFE_TARGET", hint: expect.stringContaining("resumes") }]);
  expect((await command(args)).status).toBe(0);
  expect(await rowsOf(target, "items")).toEqual(await rowsOf(source, "items"));
});

const PARTITIONED = `CREATE TABLE parents (id int PRIMARY KEY) PARTITION BY RANGE (id);
  CREATE TABLE low PARTITION OF parents FOR VALUES FROM (0) TO (10); CREATE TABLE high PARTITION OF parents DEFAULT;
  CREATE TABLE children (id int PRIMARY KEY, parent int) PARTITION BY RANGE (id);
  CREATE TABLE young PARTITION OF children FOR VALUES FROM (0) TO (10); CREATE TABLE old PARTITION OF children DEFAULT;`;

for (const [child, parent, tables] of [
  ["young", "low", ["parents", "children"]],
  ["children", "parents", ["low", "young"]],
]) {
  testOn("postgres")(`a key from ${child} to ${parent} holds when ${tables.join(" and ")} are repaired`, async () => {
    const schema = `${PARTITIONED} ALTER TABLE ${child} ADD FOREIGN KEY (parent) REFERENCES ${parent} ON DELETE CASCADE;`;
    const free = child === "young" ? "INSERT INTO children VALUES (11, 77);" : "";
    const rows = (id) => `INSERT INTO parents VALUES (${id}); INSERT INTO children VALUES (${id}, ${id});`;
    const [source, target] = await twins("postgres", schema, rows(1) + free, rows(2));
    const few = await postgresTargetLogin(target);
    const repairing = (login, some) => repair(source, login, { source: { tables: some } });
    for (const login of [target, few]) {
      for (const table of tables) {
        await expectRefusal(target, tables, () => repairing(login, [table]), "CONSTRAINT_VIOLATION", "");
      }
    }
    for (const login of [target, few]) {
      await expectOk(repairing(login, tables));
      expect(await contents(target, tables)).toEqual(await contents(source, tables));
      await target.query(`DELETE FROM children; DELETE FROM parents; ${rows(2)}`);
    }
  });
}

testEach(
  ["postgres", "mariadb", "sqlite"],
  "the source's orphan isn't written under a key that forbids it",
  async (engine) => {
    const tables = (key) => `CREATE TABLE parents (id int PRIMARY KEY); INSERT INTO parents VALUES (1);
    CREATE TABLE children (id int PRIMARY KEY, parent int, n int ${key});`;
    const source = await database("sqlite", `${tables("")} INSERT INTO children VALUES (1, 1, 1), (2, 77, 2)`);
    const target = await database(engine, tables(", FOREIGN KEY (parent) REFERENCES parents (id)"));
    const refused = () =>
      expectRefusal(target, ["children"], () => repair(source, target), "CONSTRAINT_VIOLATION", "no row");
    await refused();
    await target.query("INSERT INTO children VALUES (1, NULL, 0), (2, 1, 0)");
    await refused();

    // One that the target has already keeps no other value from being repaired.
    await target.query(KEYS_OFF[engine]);
    await target.query("UPDATE children SET parent = 77 WHERE id = 2");
    await expectOk(repair(source, target, { source: { tables: ["children"] } }));
    expect(await rowsOf(target, "children")).toEqual(["1,1,1", "2,77,2"]);
  },
);

testEach(["postgres", "mariadb", "sqlite"], "a column that only the target has makes no orphan", async (engine) => {
  const tables = (more) => `CREATE TABLE parents (id int PRIMARY KEY); INSERT INTO parents VALUES (1);
    CREATE TABLE children (id int PRIMARY KEY, n int ${more});`;
  const source = await database("sqlite", `${tables("")} INSERT INTO children VALUES (1, 1)`);
  const owner = ", owner int DEFAULT 99, FOREIGN KEY (owner) REFERENCES parents (id)";
  const target = await database(engine, tables(owner));
  const repairChildren = () => repair(source, target, { source: { tables: ["children"] } });
  await expectRefusal(target, ["children"], repairChildren, "CONSTRAINT_VIOLATION", "no row");
  await target.query("INSERT INTO parents VALUES (99)");
  await expectOk(repairChildren());
  expect(await rowsOf(target, "children")).toEqual(["1,1,99"]);

  // An update leaves that column alone, so an older orphan doesn't stop it.
  await target.query(KEYS_OFF[engine]);
  await target.query("UPDATE children SET n = 0, owner = 77");
  await expectOk(repairChildren());
  expect(await rowsOf(target, "children")).toEqual(["1,1,77"]);
});

testOn("postgres")("deferrable constraints are checked, though their triggers are bypassed", async () => {
  const table = (more) => `CREATE TABLE seats (id int PRIMARY KEY, place int ${more});`;
  const source = await database(
    "postgres",
    `${table("")} INSERT INTO seats VALUES (1, 1), (2, 1), (3, NULL), (4, NULL)`,
  );
  const constraints = ["UNIQUE (place)", "EXCLUDE USING gist (int4range(place, place + 1) WITH &&) WHERE (place > 0)"];
  for (const constraint of constraints) {
    await source.query("UPDATE seats SET place = 1 WHERE id = 2");
    const rows = "INSERT INTO seats VALUES (1, 2), (2, 1)";
    const target = await database("postgres", table(`, CONSTRAINT apart ${constraint} DEFERRABLE`) + rows);
    await expectRefusal(target, ["seats"], () => repair(source, target), "CONSTRAINT_VIOLATION", "apart");
    await source.query("UPDATE seats SET place = 2 WHERE id = 2");
    await expectOk(repair(source, target));
  }
});

testOn("postgres")("so they are after a copy whose triggers are off", async () => {
  const source = await database("sqlite", "CREATE TABLE seats (place int); INSERT INTO seats VALUES (1), (1)");
  const target = await database(
    "postgres",
    `CREATE TABLE seats (place int CONSTRAINT apart UNIQUE DEFERRABLE);
     CREATE TRIGGER quiet BEFORE UPDATE ON seats FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()`,
  );
  const { tables } = await tryCopy(source, target, { mode: "append", triggers: "off" });
  expect(tables).toMatchObject([
    { error: { code: "CONSTRAINT_VIOLATION", message: expect.stringContaining("apart") } },
  ]);
});

const ITEMS = "CREATE TABLE items (id int PRIMARY KEY, n int UNIQUE); CREATE TABLE notes (what varchar(9));";
const SWAPPED = ["INSERT INTO items VALUES (1, 1), (2, 2);", "INSERT INTO items VALUES (1, 2), (2, 1);"];

testEach(["sqlite", "mariadb"], "triggers that are to be off don't fire, or the table is refused", async (engine) => {
  const [source, target] = await twins(engine, ITEMS, ...SWAPPED, "sqlite");
  const written = await watchWrites(target, ["items"]);
  const repairing = () => repair(source, target, { triggers: "off" });
  if (engine === "mariadb") return expectRefusal(target, ["items"], repairing, "UNSAFE_TARGET", "would fire");
  expect((await expectOk(repairing())).warnings).toEqual([]);
  await target.query("INSERT INTO items VALUES (3, 3)");
  expect(await written()).toEqual({ items: ["3"] });
});

for (const when of ["ALWAYS", "REPLICA"]) {
  testOn("postgres")(
    `a trigger that is enabled ${when} is named, sees no needless delete, and is checked after`,
    async () => {
      const [source, target] = await twins("postgres", ITEMS, ...SWAPPED);
      await target.query(`CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN INSERT INTO public.notes VALUES (TG_OP); RETURN NULL; END $$;
      CREATE TRIGGER loud AFTER INSERT OR UPDATE OR DELETE ON items FOR EACH ROW EXECUTE FUNCTION note();
      CREATE TRIGGER quiet AFTER UPDATE ON items FOR EACH ROW EXECUTE FUNCTION note();
      ALTER TABLE items ENABLE ${when} TRIGGER loud`);
      await expectRefusal(
        target,
        ["items"],
        () => repair(source, target, { triggers: "off" }),
        "UNSAFE_TARGET",
        "(loud)",
      );
      const { ok, warnings } = await repair(source, target);
      expect([ok, warnings]).toEqual([false, ["public.items has triggers, which fire on a repair: loud."]]);
      expect(await target.column("SELECT DISTINCT what FROM notes")).toEqual(["UPDATE"]);
    },
  );
}

test("values that aren't compared are lost only when asked, and then with a warning", async () => {
  const source = await database(
    "sqlite",
    "CREATE TABLE lines (id int, n int); INSERT INTO lines VALUES (1, 1), (2, 2)",
  );
  const target = await database(
    "sqlite",
    "CREATE TABLE lines (id int, n int, own text); INSERT INTO lines VALUES (1, 0, 'a'), (2, 2, 'b')",
  );
  await expectRefusal(target, ["lines"], () => repair(source, target), "UNSAFE_TARGET", "lose their values of own");
  await expectOk(repair(source, target, { primaryKey: ["id"] }));
  expect(await rowsOf(target, "lines")).toEqual(["1,1,a", "2,2,b"]);

  await target.query("UPDATE lines SET n = 0 WHERE id = 1");
  const { warnings } = await expectOk(repair(source, target, {}, { deleteExtra: true }));
  expect(warnings).toEqual([expect.stringContaining("don't get the deleted rows' values of own")]);
});

testEach(
  ["mariadb", "mysql"],
  "of many doubled rows without a key, those that stay are as they were",
  async (engine) => {
    const table = (more) => `CREATE TABLE lines_ (n int, name varchar(9) COLLATE utf8mb4_general_ci ${more})`;
    const names = "(SELECT 'a' AS name UNION ALL SELECT 'A' UNION ALL SELECT 'a ' UNION ALL SELECT 'á') AS names";
    const rows = `INSERT INTO lines_ (n, name) SELECT n, name FROM ${series(12)}, ${names};`;
    const source = await database(engine, `${table("")}; ${rows}`);
    const own = `, ratio float DEFAULT 0.1234567, hidden int INVISIBLE DEFAULT 1, seen timestamp(3) NULL DEFAULT CURRENT_TIMESTAMP(3),
    size enum('s', 'm') NOT NULL DEFAULT 's', day date`;
    for (const storage of ["InnoDB", "MyISAM"]) {
      const target = await database(
        engine,
        `${table(own)} ENGINE = ${storage}; ${rows} ${rows.replace(";", " WHERE BINARY name = 'a';")}
       SET sql_mode = ''; UPDATE lines_ SET hidden = n, seen = NULL, size = 'none', day = '0000-00-00'`,
      );
      const kept = () =>
        target.query(
          "SELECT DISTINCT n, HEX(name), ratio * 1e0, hidden, seen, size + 0, CAST(day AS char) FROM lines_ ORDER BY 1, 2",
        );
      const before = await kept();
      await expectOk(repair(source, target));
      expect([await target.count("lines_"), await kept()]).toEqual([48, before]);
    }
  },
);

testOn("mariadb")("without transactions, no right row is deleted to be put back, since that may fail", async () => {
  const source = await database(
    "sqlite",
    `CREATE TABLE lines_ (n int); INSERT INTO lines_ SELECT n FROM ${series(12)}`,
  );
  const rows = `INSERT INTO lines_ SELECT n, 0 FROM ${series(12)};`;
  const target = await database(
    "mariadb",
    `CREATE TABLE lines_ (n int, own int CHECK (own > 0)) ENGINE = MyISAM; SET check_constraint_checks = 0; ${rows} ${rows}`,
  );
  await expectOk(repair(source, target));
  expect(await target.value("SELECT COUNT(DISTINCT n) FROM lines_ WHERE own = 0")).toBe("12");
});

testOn("postgres")("a counter is moved by the run after one that was killed at its commit", async () => {
  const schema = "CREATE TABLE items (id serial PRIMARY KEY);";
  const [source, target] = await twins("postgres", schema, "INSERT INTO items VALUES (1), (2)", "");
  await killAt(["verify", source.url, target.url, "--repair"], "after-repair-commit", 1);
  await expectOk(repair(source, target));
  expect(await target.value("INSERT INTO items DEFAULT VALUES RETURNING id")).toBe("3");
});

testEach(["mariadb", "duckdb"], "a failure that can't be rolled back says what has been written", async (engine) => {
  const source = await database(
    "sqlite",
    "CREATE TABLE items (id int PRIMARY KEY, n int); INSERT INTO items VALUES (1, 1), (2, -2)",
  );
  const rest = engine === "duckdb" ? "; CREATE TABLE uses (item int REFERENCES items (id))" : "ENGINE = MyISAM";
  const target = await database(
    engine,
    `CREATE TABLE items (id int PRIMARY KEY, n int CHECK (n > 0)) ${rest}; INSERT INTO items VALUES (1, 1), (3, 3)`,
  );
  const { tables } = await repair(source, target);
  const written = { written: true, partial: true, inserted: 0, updated: 0, deleted: 1, found: { extra: 1 } };
  expect(tables).toMatchObject([{ status: "failed", missing: 1, extra: 0, repair: written }]);
  expect(await rowsOf(target, "items")).toEqual(["1,1"]);
  if (engine === "duckdb") return;
  await target.query("INSERT INTO items VALUES (3, 3)");
  const { stdout } = await command(["verify", source.url, target.url, "--repair"]);
  expect(stdout).toMatch(/deleted 1\.\n.*can't roll them back\.\n\nAfter the repair:\n.*1 missing, 0 extra/);
});
