import { forget } from "@tableferry/core";
import { expect } from "vitest";
import { database, ENGINES, isMysql, series, sparing, testEach, testOn } from "../support/databases.js";
import { copy, dialects, failure, plan, tryCopy } from "../support/jobs.js";
import { sentSql } from "../support/sent-sql.js";

const TABLE = "CREATE TABLE t (id int PRIMARY KEY, v varchar(9))";
const [OLD, NEW] = [
  [
    ["1", "old"],
    ["2", "old"],
  ],
  [
    ["2", "new"],
    ["3", "new"],
  ],
];
const insert = (table, rows) => `INSERT INTO ${table} VALUES ${rows.map(([id, v]) => `(${id}, '${v}')`)}`;
const sides = async (engine, more = "") => [
  await database("sqlite", `${TABLE}; ${insert("t", NEW)}`),
  await database(engine, `${TABLE}; ${insert("t", OLD)}; ${more || "SELECT 1"}`),
];
/** A job that failed stays in the ledger. */
const besideLedger = async (db) => (await db.tables()).filter((name) => !/^_tableferry_(jobs|entries)$/.test(name));
const inSplits = { source: { splitSize: 1 } };

testEach(sparing("mariadb", ENGINES), "each mode does what it says to a table that has rows", async (engine) => {
  for (const [mode, rows] of Object.entries({ replace: NEW, truncate: NEW, upsert: [OLD[0], ...NEW] })) {
    const [source, target] = await sides(engine);
    await copy(source, target, { mode, ...inSplits });
    await copy(source, target, { mode, ...inSplits });
    expect([await target.rows("t"), await target.tables(), await target.primaryKey("t")], mode).toEqual([
      rows,
      ["t"],
      ["id"],
    ]);
  }
  const [source, target] = await sides(engine);
  expect((await tryCopy(source, target, { mode: "append" })).tables[0].error.code).toBe("CONSTRAINT_VIOLATION");
  expect(await target.rows("t")).toEqual(OLD);
  await copy(source, target, { mode: "append", source: { where: "id = 3" } });
  expect(await target.rows("t")).toEqual([...OLD, NEW[1]]);
});

testEach(
  sparing("mysql", ENGINES),
  "a missing table is created in every mode, unless that is turned off",
  async (engine) => {
    const [source, target] = await sides(engine);
    for (const mode of ["create", "replace", "truncate", "append", "upsert"]) {
      await copy(source, target, { mode, into: `by_${mode}` });
      expect(await target.rows(`by_${mode}`)).toEqual(NEW);
    }
    expect((await failure(copy(source, target, { into: "absent", createTables: false }))).code).toBe("TABLE_NOT_FOUND");
  },
);

testEach(sparing("mysql", ENGINES), "columns are matched by name", async (engine) => {
  const [source] = await sides(engine);
  const target = await database(
    engine,
    "CREATE TABLE t (extra int DEFAULT 5, v varchar(9), id int); CREATE TABLE u (id int, vv varchar(9), must int NOT NULL)",
  );
  await copy(source, target);
  expect(await target.query("SELECT * FROM t ORDER BY id")).toEqual([
    ["5", "new", "2"],
    ["5", "new", "3"],
  ]);
  const { problems } = await failure(copy(source, target, { into: "u" }));
  expect(problems).toMatchObject([
    { code: "SCHEMA_MISMATCH", column: "v", hint: expect.stringContaining("Did you mean vv?") },
    { column: "must" },
  ]);
});

testEach(sparing("mariadb", ENGINES), "a replace that fails halfway leaves the old tables whole", async (engine) => {
  // A child keeps its parent from being replaced. With the view and the trigger, both are refilled in place.
  const child =
    "CREATE TABLE c (id int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES t (id)); INSERT INTO c VALUES (1, 2)";
  for (const outside of ["", "; CREATE TABLE o (t int, FOREIGN KEY (t) REFERENCES t (id))"]) {
    const [source, target] = await sides(engine, child + outside);
    await source.query(
      `${child}; INSERT INTO c VALUES (2, 3), (3, 3); CREATE TABLE free (id int); INSERT INTO free VALUES (1)`,
    );
    await source.query("UPDATE t SET v = CAST(x'ff' AS TEXT) WHERE id = 3");
    const before = await target.tables();
    const { tables } = await tryCopy(source, target, { mode: "replace", ...inSplits });
    expect(Object.fromEntries(tables.map((table) => [table.source, table.error?.code]))).toEqual({
      t: "BAD_VALUE",
      c: "DEPENDENCY_FAILED",
      free: undefined,
    });
    expect([await target.rows("t"), await target.count("c"), await besideLedger(target)]).toEqual([
      OLD,
      1,
      [...before, "free"].sort(),
    ]);

    await source.query("UPDATE t SET v = 'new'");
    await copy(source, target, { mode: "replace" });
    expect([await target.rows("t"), await target.count("c"), await target.foreignKeys()]).toEqual([
      NEW,
      3,
      outside ? ["c t", "o t"] : ["c t"],
    ]);
  }
});

testEach(sparing("mariadb", ENGINES), "replace takes the source's schema, and keeps a view", async (engine) => {
  const [source, target] = await sides(engine, "CREATE VIEW w AS SELECT id, v FROM t");
  await copy(source, target, { mode: "replace" });
  expect(await target.rows("w")).toEqual(NEW);

  await target.query("DROP VIEW w");
  await source.query("ALTER TABLE t ADD more int; CREATE INDEX by_v ON t (v); CREATE UNIQUE INDEX by_more ON t (more)");
  for (let round = 0; round < 2; round++) await copy(source, target, { mode: "replace" });
  expect([Object.keys(await target.columns("t")), await target.indexes("t")]).toEqual([
    ["id", "v", "more"],
    ["by_more", "by_v"],
  ]);
});

testOn("postgres")("replace keeps a grant and a policy", async () => {
  const [source, target] = await sides("postgres", "GRANT SELECT ON t TO PUBLIC; CREATE POLICY p ON t USING (true)");
  await copy(source, target, { mode: "replace" });
  expect(
    await target.query("SELECT has_table_privilege('public', 't', 'SELECT'), (SELECT count(*) FROM pg_policy)"),
  ).toEqual([["t", "1"]]);
  expect(await target.rows("t")).toEqual(NEW);
});

testOn("postgres")("replace keeps a table's sequence that another table uses", async () => {
  const [source, target] = await sides(
    "postgres",
    "CREATE SEQUENCE shared OWNED BY t.id; CREATE TABLE other (n int DEFAULT nextval('shared'))",
  );
  await copy(source, target, { mode: "replace" });
  expect(await target.query("INSERT INTO other DEFAULT VALUES RETURNING n")).toEqual([["1"]]);
  expect(await target.rows("t")).toEqual(NEW);
});

testEach(sparing("mysql", ENGINES), "nothing outside the job is emptied by a cascade", async (engine) => {
  const [source, target] = await sides(
    engine,
    "CREATE TABLE o (t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE); INSERT INTO o VALUES (1), (2)",
  );
  expect(await failure(copy(source, target, { mode: "truncate" }))).toMatchObject({
    code: "UNSAFE_TARGET",
    message: expect.stringMatching(/o outside the job/),
  });
  // The new rows lack the 1 that is referred to.
  expect((await tryCopy(source, target, { mode: "replace" })).tables[0].error.code).toBe("CONSTRAINT_VIOLATION");
  expect([await target.rows("t"), await target.count("o"), await besideLedger(target)]).toEqual([OLD, 2, ["o", "t"]]);

  await target.query("DELETE FROM o WHERE t = 1");
  for (const mode of ["replace", "upsert"]) await copy(source, target, { mode });
  expect([await target.rows("t"), await target.count("o"), await target.foreignKeys()]).toEqual([NEW, 1, ["o t"]]);
});

testEach(sparing("mysql", ENGINES), "a table that is its own target is refused", async (engine) => {
  const [, db] = await sides(engine);
  for (const source of [{}, { query: "select * from t limit 1" }]) {
    expect((await failure(copy(db, db, { mode: "truncate", into: "t", source }))).code).toBe("UNSAFE_TARGET");
  }
  await db.query(`INSERT INTO t SELECT n + 2, 'more' FROM ${series(100_000)}`);
  await copy(db, db, { into: "u" });
  expect([await db.count("t"), await db.count("u")]).toEqual([100_002, 100_002]);
});

testOn("sqlite")("a table larger than SQLite's cache is copied within its own file", async () => {
  const db = await database("sqlite", `CREATE TABLE t AS SELECT n, printf('%.1000c', 'x') AS v FROM ${series(30_000)}`);
  await copy(db, db, { into: "u", source: { splitSize: 100_000 } });
  expect(await db.count("u")).toBe(30_000);
});

testEach(sparing("mysql", ENGINES), "an upsert matches only its own key", async (engine) => {
  const source = await database("sqlite", `${TABLE}; INSERT INTO t VALUES (2, 'x')`);
  const target = await database(
    engine,
    "CREATE TABLE t (id int PRIMARY KEY, v varchar(9) UNIQUE); INSERT INTO t VALUES (1, 'x')",
  );
  expect((await tryCopy(source, target, { mode: "upsert" })).tables[0].error.code).toBe("CONSTRAINT_VIOLATION");
  expect(await target.rows("t")).toEqual([["1", "x"]]);
  await copy(source, target, { mode: "upsert", primaryKey: ["v"] });
  expect(await target.rows("t")).toEqual([["2", "x"]]);
});

testEach(sparing("mariadb", ENGINES), "an upsert never folds two rows into one", async (engine) => {
  const source = await database(
    "sqlite",
    "CREATE TABLE t (k text PRIMARY KEY, v int); INSERT INTO t VALUES ('A', 1), ('a', 2)",
  );
  const target = await database(
    engine,
    `CREATE TABLE t (k varchar(9) ${engine === "sqlite" ? "COLLATE NOCASE" : ""} PRIMARY KEY, v int); INSERT INTO t VALUES ('a', 0)`,
  );
  expect((await tryCopy(source, target, { mode: "upsert", ...inSplits })).ok).toBe(engine === "postgres");
  const twice = { mode: "upsert", into: "t", primaryKey: ["k"], source: { query: "select 'b' as k, v from t" } };
  expect((await tryCopy(source, target, twice)).tables[0].error.code).toBe("CONSTRAINT_VIOLATION");

  await target.query("CREATE TABLE keyless (k varchar(9), v int); INSERT INTO keyless VALUES ('a', 0)");
  expect((await failure(plan(source, target, { mode: "upsert", into: "keyless" }))).message).toContain(
    "no unique key on k",
  );
});

testOn("postgres")("an upsert writes only the rows that differ, whatever kind of table takes them", async () => {
  const kinds = {
    plain: "CREATE TABLE plain (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v text)",
    parted: `CREATE TABLE parted (id int PRIMARY KEY, v text) PARTITION BY HASH (id);
      CREATE TABLE part PARTITION OF parted FOR VALUES WITH (MODULUS 1, REMAINDER 0)`,
    ruled: "CREATE TABLE ruled (id int PRIMARY KEY, v text); CREATE RULE kept AS ON DELETE TO ruled DO INSTEAD NOTHING",
  };
  const source = await database("sqlite", `${TABLE}; INSERT INTO t VALUES (1, 'same'), (2, NULL), (3, 'new'), (4, '')`);
  const target = await database("postgres", Object.values(kinds).join(";"));
  for (const into of Object.keys(kinds)) {
    await target.query(`INSERT INTO ${into} OVERRIDING SYSTEM VALUE VALUES (1, 'same'), (2, 'old'), (3, NULL)`);
    const before = await target.value(`SELECT xmin FROM ${into} LIMIT 1`);
    await copy(source, target, { mode: "upsert", into });
    expect(await target.query(`SELECT id, v, (xmin = '${before}')::int FROM ${into} ORDER BY id`)).toEqual([
      ["1", "same", "1"],
      ["2", null, "0"],
      ["3", "new", "0"],
      ["4", "", "0"],
    ]);
  }
});

testOn("postgres")("a large upsert reaches its first and last key, and leaves the rows around them", async () => {
  const create = (name) => `CREATE TABLE ${name} (id bigint PRIMARY KEY, v text);`;
  const fill = (name, value, ...series) => `INSERT INTO ${name} SELECT generate_series(${series}), '${value}';`;
  const tables = create("dense") + create("sparse");
  const source = await database(
    "postgres",
    tables + fill("dense", "new", -6000, 18_000, 2) + fill("sparse", "new", -6000, 114_000, 10),
  );
  const target = await database(
    "postgres",
    tables + fill("dense", "old", -6003, 18_003, 3) + fill("sparse", "old", -6003, 18_003, 3),
  );
  const sent = sentSql();
  await copy(source, target, { mode: "upsert" });
  const summary = (name) => target.query(`SELECT v, count(*), min(id), max(id) FROM ${name} GROUP BY v ORDER BY v`);
  expect(await summary("dense")).toEqual([
    ["new", "12001", "-6000", "18000"],
    ["old", "4002", "-6003", "18003"],
  ]);
  expect(await summary("sparse")).toEqual([
    ["new", "12001", "-6000", "114000"],
    ["old", "7202", "-6003", "18003"],
  ]);
  const merges = sent.filter((sql) => sql.includes("MERGE INTO"));
  // Older servers get no `MERGE`.
  for (const sql of merges) expect(sql.includes("BETWEEN '-6000' AND '18000'")).toBe(sql.includes('"dense"'));
});

testOn("postgres")("an upsert replaces a value that the server calls equal to the new one", async () => {
  const create = `CREATE COLLATION folding (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
    CREATE TABLE t (id int PRIMARY KEY, n numeric, f float8, i interval, a text COLLATE folding, b varchar(3), c bpchar)`;
  const values = ["1.0", "0", "1 day", "a", "b", "c"];
  const equals = ["1.00", "-0", "24:00:00", "A", "b ", "c "];
  const rows = (each) => values.map((_, id) => `(${id}, ${each(id).map((value) => `'${value}'`)})`);
  const source = await database(
    "postgres",
    `${create}; INSERT INTO t VALUES ${rows((id) => values.with(id, equals[id]))}`,
  );
  const target = await database("postgres", `${create}; INSERT INTO t VALUES ${rows(() => values)}`);
  await copy(source, target, { mode: "upsert" });
  expect(await target.rows("t")).toEqual(await source.rows("t"));
});

const LINKED = (late) => `CREATE TABLE boss (id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES boss (id));
  CREATE TABLE a (id int PRIMARY KEY, b int${late ? "" : ", FOREIGN KEY (b) REFERENCES b (id)"});
  CREATE TABLE b (id int PRIMARY KEY, a int, FOREIGN KEY (a) REFERENCES a (id));
  ${late ? "ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES b (id);" : ""}
  CREATE TABLE leaf (id int PRIMARY KEY, a int, wide varchar(200), FOREIGN KEY (a) REFERENCES a (id))`;

async function linkedSides(engine) {
  const source = await database("sqlite", `PRAGMA foreign_keys = OFF; ${LINKED(false)}`);
  for (const table of ["boss", "a", "b"])
    await source.query(`INSERT INTO ${table} SELECT n, 41 - n FROM ${series(40)}`);
  await source.query(`INSERT INTO leaf SELECT n, n % 40 + 1, 'x' FROM ${series(100)}`);
  return [source, await database(engine, LINKED(engine !== "sqlite"))];
}

testEach(
  sparing("mysql", ENGINES),
  "existing tables load parents first, and cycles with their constraints valid at the end",
  async (engine) => {
    const [source, target] = await linkedSides(engine);
    for (const mode of ["create", "truncate", "upsert", "replace"]) {
      expect((await copy(source, target, { mode, source: { splitSize: 10 } })).rows).toBe(220);
      expect([await target.foreignKeys(), await target.count("a")], mode).toEqual([
        ["a b", "b a", "boss boss", "leaf a"],
        40,
      ]);
    }
  },
);

testEach(
  sparing("mariadb", ENGINES),
  "rows that break a suspended constraint fail their table, and the constraint comes back",
  async (engine) => {
    const [source, target] = await linkedSides(engine);
    await source.query("UPDATE boss SET boss = 99 WHERE id = 5; UPDATE b SET a = CAST(x'ff' AS TEXT) WHERE id = 5");
    const { tables } = await tryCopy(source, target);
    const codes = Object.fromEntries(tables.map((table) => [table.source, table.error?.code]));
    expect(codes).toEqual({
      boss: "CONSTRAINT_VIOLATION",
      b: "BAD_VALUE",
      a: "DEPENDENCY_FAILED",
      leaf: "DEPENDENCY_FAILED",
    });
    for (const table of ["boss", "b"])
      await expect(target.query(`INSERT INTO ${table} VALUES (100, 200)`)).rejects.toThrow(/foreign key/i);
  },
);

testOn("postgres")("an interrupt puts suspended constraints back, and forget removes what was staged", async () => {
  const [source, target] = await linkedSides("postgres");
  for (const mode of ["append", "replace"]) {
    const controller = new AbortController();
    const onEvent = (event) => event.type === "progress" && event.rows > 0 && controller.abort();
    await failure(copy(source, target, { mode, job: { rowsPerSecond: 20 } }, { signal: controller.signal, onEvent }));
    expect(await target.value("SELECT count(*) FROM pg_constraint WHERE contype = 'f'")).toBe("4");
    await forget({ source: { url: source.url }, target: { url: target.url } }, { dialects });
    expect([
      await target.value("SELECT count(*) FROM pg_constraint WHERE contype = 'f'"),
      await target.tables(),
    ]).toEqual(["4", ["a", "b", "boss", "leaf"]]);
  }
});

testOn("postgres")("a login that lacks rights is refused before it writes", async () => {
  const [source, target] = await linkedSides("postgres");
  await source.query("CREATE TABLE fresh (id int)");
  const role = `${target.name}_loader`;
  await target.query(
    `CREATE ROLE ${role} LOGIN PASSWORD 'pw'; GRANT SELECT, INSERT ON boss, a, b TO ${role}; REVOKE CREATE ON SCHEMA public FROM PUBLIC`,
  );
  try {
    const { code, message } = await failure(copy(source, target, { user: role, password: "pw", mode: "append" }));
    expect(code).toBe("PERMISSION_DENIED");
    for (const part of [
      "suspend the foreign keys of public.boss",
      "insert into public.leaf",
      "create tables in the schema public",
    ])
      expect(message).toContain(part);
    expect(await target.count("a")).toBe(0);
  } finally {
    await target.query(`DROP OWNED BY ${role}; DROP ROLE ${role}`);
  }
});

testEach(["mariadb", "mysql"], "a login that lacks rights is refused before it writes", async (engine) => {
  const [source, target] = await sides(engine);
  await source.query("CREATE TABLE fresh (id int); CREATE TABLE allowed (id int); INSERT INTO allowed VALUES (1)");
  await target.query(`CREATE TABLE allowed (id int); CREATE USER ${target.name} IDENTIFIED BY 'pw';
    GRANT SELECT ON \`${target.name}\`.* TO ${target.name}; GRANT INSERT ON allowed TO ${target.name}`);
  try {
    const login = { user: target.name, password: "pw", mode: "append" };
    const { code, message } = await failure(copy(source, target, login));
    expect([code, message, await target.count("allowed")]).toEqual([
      "PERMISSION_DENIED",
      expect.stringMatching(/insert into \S+\.t\n.*create \S+fresh/),
      0,
    ]);
    expect((await copy(source, target, { ...login, source: { tables: ["allowed"] } })).rows).toBe(1);
  } finally {
    await target.query(`DROP USER ${target.name}`);
  }
});

testEach(ENGINES, "an existing identity column goes on past the new rows", async (engine) => {
  const [source] = await sides(engine);
  const id = isMysql(engine)
    ? "int AUTO_INCREMENT"
    : { postgres: "int GENERATED ALWAYS AS IDENTITY", sqlite: "INTEGER" }[engine];
  const target = await database(
    engine,
    `CREATE TABLE t (id ${id} PRIMARY KEY, v varchar(9)); INSERT INTO t (v) VALUES ('old')`,
  );
  await copy(source, target, { mode: "upsert" });
  await target.query("INSERT INTO t (v) VALUES ('next')");
  expect(Number(await target.value("SELECT id FROM t WHERE v = 'next'"))).toBeGreaterThan(3);
});
