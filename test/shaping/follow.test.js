// Rules and merged tables, while changes are followed.
import { read } from "@tableferry/core";
import { describe, expect } from "vitest";
import { database, LONG, testEach, testOn } from "../support/databases.js";
import { catchUp, expectEqual, soon, startFollowing } from "../support/following.js";
import { dialectOf, dialects, failure } from "../support/jobs.js";

const SOURCES = ["postgres", "mariadb"];
const maskKey = "a key for these tests alone";
const T =
  "CREATE TABLE t (id int PRIMARY KEY, n int, email varchar(60)); INSERT INTO t VALUES (1, 1, 'secret1'), (2, -2, 'secret2')";
const recopies = ({ warnings }) => warnings.filter((each) => /^Copying .* again/.test(each));

/** Gives a function that changes the source, catches up and verifies. */
async function following(engine, sql, rules, more) {
  const source = await database(engine, sql);
  const target = await database("postgres");
  const step = async (changes, otherRules = rules) => {
    if (changes) await source.query(changes);
    const options = { schemaChanges: "evolve", job: { verify: true }, ...more, source: { maskKey, ...otherRules } };
    return catchUp(source, target, options);
  };
  await step();
  return { source, target, step };
}

testEach(
  SOURCES,
  "an update that leaves the filter deletes its row, and one that enters it inserts it",
  async (engine) => {
    const rules = {
      filter: { t: "n > 0" },
      set: { "t.twice": "n * 2" },
      rename: { "t.id": "no" },
      excludeColumns: ["t.email"],
    };
    const { target, step } = await following(engine, T, rules);
    const result = await step(`UPDATE t SET n = -n; INSERT INTO t VALUES (3, 3, ''), (4, -4, ''), (5, -5, '');
    UPDATE t SET id = 40, n = 4 WHERE id = 4; UPDATE t SET id = 30, n = 0 WHERE id = 3; DELETE FROM t WHERE id = 5`);
    expect(await target.rows("t")).toEqual([
      ["2", "2", "4"],
      ["40", "4", "8"],
    ]);
    expect(recopies(result)).toEqual([]);
  },
);

testOn("postgres")("a large value that the log leaves out costs a new copy only if a row needs it", async () => {
  const sql = `CREATE TABLE t (id int PRIMARY KEY, n int, body text); ALTER TABLE t ALTER body SET STORAGE EXTERNAL;
    INSERT INTO t VALUES (1, 1, repeat('a', 9000)), (2, -2, repeat('b', 9000))`;
  const { target, step } = await following("postgres", sql, {
    filter: { t: "n > 0" },
    set: { "t.size": "length(body)" },
  });
  expect(recopies(await step("UPDATE t SET n = n * 5"))).toEqual([]);
  expect(recopies(await step("UPDATE t SET n = 2 WHERE id = 2"))).toEqual([
    expect.stringMatching(/left out a large value/),
  ]);
  expect(await target.query("SELECT n, length(body), size FROM t ORDER BY id")).toEqual([
    ["5", "9000", "9000"],
    ["2", "9000", "9000"],
  ]);
});

testEach(SOURCES, "masked keys find their rows, in changes and in cascades", async (engine) => {
  const sql = `${T}; CREATE TABLE c (id int PRIMARY KEY, t_id int, FOREIGN KEY (t_id) REFERENCES t (id) ON DELETE CASCADE ON UPDATE CASCADE);
    INSERT INTO c VALUES (1, 1), (2, 2)`;
  const { target, step } = await following(engine, sql, {
    mask: { "t.id": "hash", "t.email": "email" },
    rename: { "c.t_id": "p" },
  });
  expect(recopies(await step("DELETE FROM t WHERE id = 1; UPDATE t SET id = 777 WHERE id = 2"))).toEqual([]);
  expect(await target.query("SELECT c.id, t.n FROM c JOIN t ON t.id = c.p WHERE t.id <> 777")).toEqual([["2", "-2"]]);
});

testOn("mariadb")("a cascade through rows that a filter leaves out copies the tables again", async () => {
  const child = (name, parent) =>
    `CREATE TABLE ${name} (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES ${parent} (id) ON DELETE CASCADE)`;
  const sql = `${T}; ${child("b", "t")}; ${child("c", "b")}; INSERT INTO b VALUES (1, 1), (2, 2); INSERT INTO c VALUES (1, 1), (2, 2)`;
  const { target, step } = await following("mariadb", sql, { filter: { b: "id > 1" } }, { foreignKeys: false });
  expect(recopies(await step("DELETE FROM t WHERE id = 1")).join()).toMatch(/through rows that the job leaves out/);
  expect(await target.rows("c")).toEqual([["2", "2"]]);
});

describe("a change of schema", () => {
  const rules = { mask: { "*.*mail": "email" }, maskAll: true, set: { "t.twice": "n * 2" } };
  const contents = async (db) => JSON.stringify(await Promise.all((await db.tables()).map(db.rows)));

  testEach(SOURCES, "reaches the target under the rules, or stops the job until they cover it", async (engine) => {
    const { target, step } = await following(engine, T, rules);
    const plain = await step(
      "ALTER TABLE t ADD x int, ADD work_mail varchar(60); UPDATE t SET work_mail = 'secret3', x = 1",
    );
    expect(recopies(plain)).toEqual([]);
    await step("ALTER TABLE t ADD old_mail varchar(60) DEFAULT 'none'");

    const unruled = await failure(step("ALTER TABLE t ADD note varchar(9); UPDATE t SET note = 'secret4'"));
    expect(unruled.message).toMatch(/needs a rule for note/);
    const more = { ...rules, mask: { ...rules.mask, "t.note": "text" } };
    expect(recopies(await step("", more))).toEqual([]);
    expect(await target.value("SELECT max(length(note)) FROM t")).toBe("7");

    expect((await failure(step("ALTER TABLE t DROP n", more))).message).toMatch(/t.twice.*column n/);
    await step("", { ...more, set: { "t.twice": "x * 2" } });
    expect(await target.column("SELECT twice FROM t")).toEqual(["2", "2"]);
    expect(await contents(target)).not.toMatch(/secret/);
  });

  testEach(SOURCES, "can't take a mask away", async (engine) => {
    const mask = { "t.email": "email" };
    const { target, step } = await following(engine, T, { mask });
    const error = await failure(step("ALTER TABLE t RENAME COLUMN email TO login; UPDATE t SET n = 9"));
    expect(error.message).toMatch(/login is new, and may be the masked column email/);
    await step("", { mask: { "t.login": "email" } });
    expect(await target.column("SELECT n FROM t WHERE login LIKE '%@example.com'")).toEqual(["9", "9"]);
    expect(await contents(target)).not.toMatch(/secret/);
  });

  testOn("postgres")("that adds a reference to a masked key masks that too, in a job that is running", async () => {
    const source = await database(
      "postgres",
      "CREATE TABLE p (k text PRIMARY KEY); CREATE TABLE c (id int PRIMARY KEY)",
    );
    const target = await database("postgres");
    await startFollowing(source, target, { source: { mask: { "p.k": "hash" }, maskKey } });
    await source.query(
      "ALTER TABLE c ADD k text REFERENCES p; INSERT INTO p VALUES ('secret'); INSERT INTO c VALUES (1, 'secret')",
    );
    await soon(async () => expect(await target.count("c")).toBe(1));
    expect(await target.value("SELECT k FROM c")).toMatch(/^[\da-f]{32}$/);
  });

  testOn("postgres")("that drops a foreign key doesn't unmask its column", async () => {
    const sql =
      "CREATE TABLE p (k text PRIMARY KEY); CREATE TABLE c (id int PRIMARY KEY, k text CONSTRAINT f REFERENCES p)";
    const { step } = await following("postgres", sql, { mask: { "p.k": "hash" } });
    expect((await failure(step("ALTER TABLE c DROP CONSTRAINT f"))).message).toMatch(
      /k was masked as a reference to p.k/,
    );
  });
});

describe("a foreign key that is dropped around a copy doesn't unmask its column", () => {
  const sql = `CREATE TABLE p (k text PRIMARY KEY); INSERT INTO p VALUES ('secret');
    CREATE TABLE c (id int PRIMARY KEY, k text CONSTRAINT f REFERENCES p); INSERT INTO c VALUES (1, 'secret')`;
  const drop = "ALTER TABLE c DROP CONSTRAINT f; INSERT INTO c VALUES (2, 'secret')";
  const options = { foreignKeys: false, source: { mask: { "p.k": "hash" }, maskKey } };
  const ends = async () => [await database("postgres", sql), await database("postgres")];
  async function expectStop(running, target) {
    expect((await failure(running)).message).toMatch(/k was masked as a reference to p.k/);
    expect(await target.column("SELECT k FROM c")).not.toContain("secret");
  }

  testOn("postgres")("just before a new copy is planned", async () => {
    const [source, target] = await ends();
    await catchUp(source, target, options);
    await target.query("DELETE FROM c");
    const postgres = dialectOf("postgres");
    // The job says that it will copy the table, and then connects to plan that.
    let change;
    const onEvent = ({ message }) => {
      if (message?.startsWith("Copying public.c again")) change ??= source.query(drop);
    };
    const openSource = async (...given) => {
      await change;
      return postgres.openSource(...given);
    };
    await expectStop(catchUp(source, target, options, { onEvent, dialects: [{ ...postgres, openSource }] }), target);
  });

  for (const [when, event] of [
    ["before the first copy has ended", "planned"],
    ["before the first stream opens", "copied"],
  ]) {
    testOn("postgres")(when, async () => {
      const [source, target] = await ends();
      const controller = new AbortController();
      const onEvent = ({ type }) => type === event && controller.abort();
      await catchUp(source, target, options, { onEvent, signal: controller.signal }).catch(() => {});
      await source.query(drop);
      const error = await failure(catchUp(source, target, options));
      expect(error.message).toMatch(/k was masked as a reference to p.k/);

      const linked = { ...options, source: { ...options.source, links: [{ from: "c.k", to: "p.k" }] } };
      await catchUp(source, target, linked);
      expect(await target.column("SELECT id FROM c JOIN p USING (k) WHERE k <> 'secret' ORDER BY 1")).toEqual([
        "1",
        "2",
      ]);
    });
  }
});

testOn("postgres")("a new column that the target has been filling is reported", async () => {
  const source = await database("postgres", T);
  const target = await database("postgres");
  await catchUp(source, target);
  await target.query("ALTER TABLE t ADD x int DEFAULT 3");
  await source.query("ALTER TABLE t ADD x int; UPDATE t SET x = 5 WHERE id = 2");
  expect((await catchUp(source, target)).warnings.join()).toMatch(/the NULLs of a new column, .* given x its own/);
  expect(await target.column("SELECT x FROM t ORDER BY id")).toEqual(["3", "5"]);
});

describe("a table that the catalog doesn't show", () => {
  const sql = `CREATE TABLE p (k varchar(40) PRIMARY KEY); INSERT INTO p VALUES ('secret');
    CREATE TABLE c (id int PRIMARY KEY, k varchar(20), FOREIGN KEY (k) REFERENCES p (k)); INSERT INTO c VALUES (1, 'secret')`;
  const mask = { "p.k": "hash" };

  testEach(SOURCES, "keeps its rules and the masks of its references for its last changes", async (engine) => {
    const source = await database(engine, sql);
    const target = await database("postgres");
    const options = { foreignKeys: false, source: { mask, maskKey, filter: { c: "id < 3" } } };
    await catchUp(source, target, options);
    const masked = await target.value("SELECT k FROM c");
    await source.query("INSERT INTO c VALUES (2, 'secret'), (3, 'secret'); DROP TABLE c");
    await catchUp(source, target, options);
    expect(await target.rows("c")).toEqual([
      ["1", masked],
      ["2", masked],
    ]);
  });

  testOn("postgres")("is looked for again before a link to it stops the job", async () => {
    const rules = { mask, links: [{ from: "c.k", to: "p.k" }] };
    const { source, target, step } = await following("postgres", sql, rules);
    await source.query("INSERT INTO c VALUES (2, 'secret'); ALTER TABLE c RENAME TO away");
    expect((await failure(step())).message).toMatch(/c.k matches no column/);

    // The table is back for the job's second connection.
    const postgres = dialectOf("postgres");
    let connections = 0;
    const openSource = async (...given) => {
      if (++connections === 2) await source.query("ALTER TABLE away RENAME TO c");
      return postgres.openSource(...given);
    };
    const options = { schemaChanges: "evolve", source: { maskKey, ...rules } };
    await catchUp(source, target, options, { dialects: [{ ...postgres, openSource }] });
    expect(await target.column("SELECT id FROM c JOIN p USING (k) WHERE k <> 'secret' ORDER BY id")).toEqual([
      "1",
      "2",
    ]);
  });
});

testEach(SOURCES, "other rules, or another key, copy a table again", async (engine) => {
  const { target, step } = await following(engine, T, { filter: { t: "n > 0" } });
  await step("", { mask: { "t.email": "hash" } });
  const first = await target.column("SELECT email FROM t");
  await step("", { mask: { "t.email": "hash" }, maskKey: `${maskKey}!` });
  expect(new Set([...first, ...(await target.column("SELECT email FROM t"))]).size).toBe(4);
});

testOn("postgres")("a key that the log's old rows can't give is refused before the copy", async () => {
  const target = await database("postgres");
  const error = await failure(
    catchUp(await database("postgres", T), target, { source: { set: { "t.id": "id + n" } } }),
  );
  expect(error.message).toMatch(/names its rows by id, which is computed from more than the key/);
  expect(await target.tables()).toEqual([]);
});

describe("merged tables", () => {
  const shard = (name, rows) => `CREATE TABLE ${name} (id int PRIMARY KEY, n int); INSERT INTO ${name} VALUES ${rows}`;
  const SHARDS = `${shard("s1", "(1, 1), (2, 2)")}; ${shard("s2", "(1, 10), (2, 20)")}`;
  const merged = (engine, more) =>
    following(
      engine,
      SHARDS,
      { tables: ["s*"], set: { "*.shard": "__table_name__" } },
      { into: "s", primaryKey: ["shard", "id"], ...more },
    );
  const rows = async (db, columns = "n") =>
    (await db.query(`SELECT shard, id, ${columns} FROM s ORDER BY 1, 2`)).map((row) => row.join());

  testEach(SOURCES, "are followed by a key that tells them apart, and take new columns in place", async (engine) => {
    const { target, step } = await merged(engine);
    const result = await step(`DELETE FROM s1 WHERE id = 1; UPDATE s2 SET n = 21 WHERE id = 2;
      ALTER TABLE s1 ADD x int; UPDATE s1 SET x = 5; INSERT INTO s2 VALUES (3, 30); ALTER TABLE s2 ADD x int; UPDATE s2 SET x = 6 WHERE id = 1`);
    expect(await rows(target, "n, x")).toEqual(["s1,2,2,5", "s2,1,10,6", "s2,2,21,", "s2,3,30,"]);
    expect(recopies(result)).toEqual([]);
  });

  testEach(SOURCES, "don't give one's default to the rows of another", async (engine) => {
    const { target, step } = await merged(engine);
    await step("ALTER TABLE s2 ADD x int NOT NULL DEFAULT 3; UPDATE s2 SET n = 0");
    expect(await rows(target, "x")).toEqual(["s1,1,", "s1,2,", "s2,1,3", "s2,2,3"]);
    const result = await step("ALTER TABLE s1 ADD x int; UPDATE s1 SET x = 5 WHERE id = 2");
    expect(await rows(target, "x")).toEqual(["s1,1,", "s1,2,5", "s2,1,3", "s2,2,3"]);
    expect(recopies(result)).toEqual([]);
  });

  testEach(SOURCES, "are copied again when one gets a column that the target has been filling", async (engine) => {
    const { target, step } = await merged(engine);
    await target.query("ALTER TABLE s ADD x int DEFAULT 3");
    const result = await step("ALTER TABLE s1 ADD x int; UPDATE s1 SET x = 5 WHERE id = 2");
    expect((await rows(target, "x")).slice(0, 2)).toEqual(["s1,1,", "s1,2,5"]);
    expect(recopies(result).join()).toMatch(/has given x its own default/);
  });

  for (const kind of LONG ? ["swapped", "refilled"] : ["refilled"]) {
    testOn("postgres")(`keep each other's values when one alters a column of both, and are ${kind}`, async () => {
      const { target, step } = await merged("postgres");
      if (kind === "refilled") await target.query("CREATE VIEW keeps_it AS SELECT id FROM s");
      const expectAfter = async (changes, columns, expected) => {
        await step(`${changes}; UPDATE s1 SET n = 0 WHERE id = 2; UPDATE s2 SET n = 0 WHERE id = 2`);
        const found = await target.query(`SELECT ${columns} FROM s WHERE id = 1 ORDER BY shard`);
        expect(found.map(String), changes).toEqual(expected);
      };
      const both = "ALTER TABLE s1 ADD x int NOT NULL DEFAULT 3; ALTER TABLE s2 ADD x int NOT NULL DEFAULT 3";
      await expectAfter(both, "x", ["3", "3"]);
      await expectAfter("ALTER TABLE s1 DROP x", "x", ["", "3"]);
      await expectAfter("ALTER TABLE s1 ADD x smallint", "x", ["", "3"]);
      await expectAfter("UPDATE s2 SET x = 100000; ALTER TABLE s1 ALTER x TYPE bigint USING 7", "x", ["7", "100000"]);
      await expectAfter("ALTER TABLE s2 RENAME x TO y", "x, y", ["7,", ",100000"]);
      await expectAfter("ALTER TABLE s1 ALTER x SET NOT NULL; ALTER TABLE s2 ADD x int", "x, y", ["7,", ",100000"]);
    });
  }

  testEach(
    SOURCES,
    "lose only their own rows when one is emptied or dropped, and take a new one in",
    async (engine) => {
      const { target, step } = await merged(engine);
      await step("TRUNCATE s1; INSERT INTO s1 VALUES (7, 7)");
      expect(await rows(target)).toEqual(["s1,7,7", "s2,1,10", "s2,2,20"]);
      await step(shard("s3", "(1, 100)"));
      await step("DROP TABLE s2; UPDATE s3 SET n = 101");
      expect(await rows(target)).toEqual(["s1,7,7", "s3,1,101"]);
    },
  );

  for (const schemaChanges of ["evolve", "lenient"]) {
    testOn("postgres")(
      `make room for a new one with other columns, in a table that stays: ${schemaChanges}`,
      async () => {
        const { target, step } = await merged("postgres", { schemaChanges });
        await target.query("CREATE VIEW keeps_it AS SELECT id FROM s");
        await step(`CREATE TABLE s3 (id int PRIMARY KEY, n bigint, x int NOT NULL DEFAULT 3);
        INSERT INTO s3 VALUES (1, 5000000000, 7)`);
        expect((await rows(target, "n, x")).slice(3)).toEqual(["s2,2,20,", "s3,1,5000000000,7"]);

        await target.query("UPDATE s SET n = 0; ALTER TABLE s ALTER n SET NOT NULL");
        await step("CREATE TABLE s4 (id int PRIMARY KEY); INSERT INTO s4 VALUES (1)");
        expect((await rows(target, "n, x")).slice(4)).toEqual(["s3,1,5000000000,7", "s4,1,,"]);
      },
    );
  }

  testOn("mariadb")("go on without one that was dropped before the others were copied again", async () => {
    const { target, step } = await merged("mariadb");
    await step("ALTER TABLE s2 ADD x int; UPDATE s2 SET x = 1");
    await step("TRUNCATE s1; INSERT INTO s1 VALUES (7, 7); UPDATE s2 SET x = 2; DROP TABLE s2");
    expect(await rows(target)).toEqual(["s1,7,7"]);
  });

  testOn("mariadb")("leave the rows alone that the target keeps of a dropped one", async () => {
    const { target, step } = await merged("mariadb", { schemaChanges: "lenient", job: {} });
    await step("DROP TABLE s2");
    await step("DELETE FROM s1 WHERE id = 1; UPDATE s1 SET n = 3");
    const error = await failure(step("ALTER TABLE s1 ADD x int DEFAULT (n + 1)"));
    expect(error.message).toMatch(/would lose what .* has kept/);
    expect(await rows(target)).toEqual(["s1,2,3", "s2,1,10", "s2,2,20"]);
  });

  testOn("postgres")(
    "go by the target's key, and are refused if a change could reach another table's row",
    async () => {
      const rules = { tables: ["s*"], set: { "*.uid": "concat(__table_name__, id)" } };
      const { target, step } = await following("postgres", SHARDS, rules, { into: "s", primaryKey: ["uid"] });
      await step("UPDATE s1 SET n = 0");
      expect(await target.count("s")).toBe(4);

      const refusal = async (source, primaryKey) =>
        (await failure(following("postgres", SHARDS, source, { into: "s", primaryKey }))).message;
      expect(await refusal({}, ["n"])).toMatch(/which has no primary key that is made of id and constants/);
      expect(await refusal({ filter: { "*": "n > 5" } })).toMatch(/may have the key of another table's row/);
    },
  );

  testEach(SOURCES, "keep a row that moves from one to another", async (engine) => {
    const sql = `${shard("s1", "(1, 1)")}; ${shard("s2", "(2, 2)")}`;
    const { source, target, step } = await following(engine, sql, { tables: ["s*"] }, { into: "s", mode: "upsert" });
    await step(
      `UPDATE s1 SET n = 0; DELETE FROM s2; INSERT INTO s1 VALUES (2, 3); DELETE FROM s1 WHERE id = 1; INSERT INTO s2 VALUES (1, 4)`,
    );
    await source.query("CREATE TABLE all_rows AS SELECT * FROM s1 UNION ALL SELECT * FROM s2");
    await target.query("ALTER TABLE s RENAME TO all_rows");
    await expectEqual(source, target, ["all_rows"]);
  });
});

testOn("postgres")("a filter on the kind of change leaves those changes out", async () => {
  const source = await database("postgres", T);
  const target = await database("postgres");
  const options = { source: { filter: { t: "__operation__ <> 'DELETE'" } } };
  await catchUp(source, target, options);
  await source.query("DELETE FROM t WHERE id = 1; UPDATE t SET n = 5");
  await catchUp(source, target, options);
  expect(await target.column("SELECT n FROM t ORDER BY id")).toEqual(["1", "5"]);
});

testOn("mariadb")("read gives the changes of the filtered, masked table", async () => {
  const source = await database("mariadb", T);
  const rules = { filter: { t: "n > 0" }, mask: { "t.email": "null" }, set: { "t.kind": "__operation__" } };
  const records = [];
  for await (const { cdcOperation, input } of read(
    { follow: true, source: { url: source.url, ...rules } },
    { dialects },
  )) {
    if (records.push([cdcOperation, ...Object.values(input)].join()) === 1)
      await source.query("UPDATE t SET n = -n; UPDATE t SET n = n * 2; DELETE FROM t");
    if (records.length === 6) break;
  }
  expect(records).toEqual([
    "INSERT,1,1,,INSERT",
    "DELETE,1,1,,UPDATE_BEFORE",
    "INSERT,2,2,,UPDATE_AFTER",
    "UPDATE_BEFORE,2,2,,UPDATE_BEFORE",
    "UPDATE_AFTER,2,4,,UPDATE_AFTER",
    "DELETE,2,4,,DELETE",
  ]);
});
