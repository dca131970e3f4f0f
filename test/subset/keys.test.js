// Keys of every type and collation, and graphs that are deep, wide or long.
import { read } from "@tableferry/core";
import { expect } from "vitest";
import { database, ENGINES, series, sparing, testEach, testOn } from "../support/databases.js";
import { dialects, plan } from "../support/jobs.js";

/** The sorted values of `n`, by table. */
async function numbersIn(db, source) {
  const found = {};
  for await (const { table, input } of read({ source: { url: db.url, ...source } }, { dialects })) {
    const name = table.split(".").at(-1);
    found[name] ??= [];
    found[name].push(Number(input.n));
  }
  for (const numbers of Object.values(found)) numbers.sort((a, b) => a - b);
  return found;
}

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

/** For each type: two values to take, and a close one to leave. */
const EVERYWHERE = {
  bigint: ["9007199254740993", "-1", "9007199254740992"],
  "decimal(30,10)": ["1234567890.0001", "-0.5", "1234567890.0002"],
  date: ["'2020-02-29'", "'0001-01-01'", "'2020-03-01'"],
  "varchar(20)": ["'a''b\"\\\\c'", "'é\n\t😀'", "'NULL'"],
};
const UUIDS = ["1", "2", "3"].map((end) => `'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1${end}'`);
const TIMES = ["1", "2", "3"].map((end) => `'2021-03-14 02:30:00.00000${end}'`);
const FLOATS = ["0.1", "1e-30", "0.10000001"];
const MYSQL = {
  "varbinary(4)": ["X'00ff'", "X''", "X'00fe'"],
  "datetime(6)": TIMES,
  float: FLOATS,
  "enum('3', '2', '1')": ["'1'", "'2'", "'3'"],
  "bit(9)": ["257", "0", "1"],
  "varchar(5) CHARACTER SET latin1": ["'€'", "'x'", "'ß'"],
};
const TYPES = {
  postgres: {
    bytea: ["'\\x00ff'", "''", "'\\x00fe'"],
    uuid: UUIDS,
    timestamptz: TIMES,
    real: FLOATS,
    "char(4)": ["'a'", "''", "'b'"],
  },
  mariadb: MYSQL,
  mysql: MYSQL,
  sqlite: { blob: ["X'00ff'", "'text'", "X'00fe'"], real: FLOATS, text: ["'a' || char(0) || 'b'", "'1'", "'a'"] },
  duckdb: { blob: ["'\\x00\\xFF'", "''", "'\\x00\\xFE'"], uuid: UUIDS, timestamptz: TIMES, real: FLOATS },
};

testEach([...ENGINES, "duckdb"], "keys of each type select exactly their rows", async (engine) => {
  const db = await database(engine);
  const types = Object.entries({ ...EVERYWHERE, ...TYPES[engine] });
  const options = ["mysql", "mariadb"].includes(engine) ? "CHARACTER SET utf8mb4" : "";
  for (const [at, [type, values]] of types.entries()) {
    await db.query(`CREATE TABLE parent${at} (n int, k ${type} NOT NULL PRIMARY KEY) ${options};
      CREATE TABLE child${at} (n int, k ${type}, FOREIGN KEY (k) REFERENCES parent${at} (k)) ${options};
      INSERT INTO parent${at} VALUES ${values.map((value, n) => `(${n}, ${value})`)};
      INSERT INTO child${at} SELECT * FROM parent${at}; INSERT INTO child${at} SELECT * FROM parent${at}`);
  }
  const found = await numbersIn(db, { subset: [{ table: "parent*", where: "n < 2" }] });
  for (const [at, [type]] of types.entries()) {
    expect([type, found[`parent${at}`], found[`child${at}`]]).toEqual([type, [0, 1], [0, 0, 1, 1]]);
  }
});

const IGNORING_CASE = {
  postgres: [
    "CREATE COLLATION folded (provider = icu, locale = 'und-u-ks-level2', deterministic = false);",
    "folded",
    '"C"',
  ],
  mariadb: ["", "utf8mb4_general_ci", "utf8mb4_unicode_ci"],
  mysql: ["", "utf8mb4_0900_ai_ci", "utf8mb4_general_ci"],
  sqlite: ["", "NOCASE", "RTRIM"],
  duckdb: ["", "NOCASE", "NOACCENT"],
};

testEach([...ENGINES, "duckdb"], "the parent's collation decides, and no row comes twice", async (engine) => {
  const [setUp, folded, other] = IGNORING_CASE[engine];
  // Two links make the key composite, so its spellings fall into several statements.
  const db = await database(
    engine,
    `${setUp} CREATE TABLE users (n int, name varchar(20) COLLATE ${folded} NOT NULL PRIMARY KEY);
     CREATE TABLE visits (n int, name varchar(20) COLLATE ${folded}, host varchar(20) COLLATE ${folded});
     CREATE TABLE posts (n int PRIMARY KEY, name varchar(20) COLLATE ${other});
     INSERT INTO users SELECT n, concat('user', n) FROM ${series(500)};
     INSERT INTO visits SELECT n, concat('user', n), NULL FROM ${series(500)};
     INSERT INTO visits SELECT n, concat('USER', n), NULL FROM ${series(500)};
     INSERT INTO posts VALUES (1, 'User1'), (2, 'User500')`,
  );
  const links = ["*.name", "visits.host"].map((from) => ({ from, to: "users.name" }));
  expect(await numbersIn(db, { subset: [{ table: "users", where: "n <= 450" }], links })).toEqual({
    users: range(1, 450),
    visits: range(1, 450).flatMap((n) => [n, n]),
    posts: [1],
  });
});

testEach(
  sparing("mariadb", ENGINES),
  "a chain of rows may be longer than a server's recursion limit",
  async (engine) => {
    const db = await database(
      engine,
      `CREATE TABLE posts (n int PRIMARY KEY, answers int);
     CREATE INDEX answers ON posts (answers);
     INSERT INTO posts SELECT n, NULLIF(n - 1, 0) FROM ${series(1100)}; INSERT INTO posts VALUES (2000, 1)`,
    );
    const links = [{ from: "posts.answers", to: "posts.n" }];
    expect(await numbersIn(db, { subset: [{ table: "posts", where: "n = 50" }], links })).toEqual({
      posts: range(1, 1100),
    });
  },
);

testOn("sqlite")("thirty diamonds in a row, with a billion paths through them", async () => {
  const table = (name, parents) =>
    `CREATE TABLE ${name} (n integer PRIMARY KEY ${parents.map((parent) => `, ${parent} int REFERENCES ${parent}`).join("")});
     INSERT INTO ${name} VALUES ${[1, 2].map((n) => `(${[n, ...parents.map(() => n)]})`)}`;
  const diamonds = range(1, 30).flatMap((at) => [
    table(`left${at}`, [`top${at - 1}`]),
    table(`right${at}`, [`top${at - 1}`]),
    table(`top${at}`, [`left${at}`, `right${at}`]),
  ]);
  const db = await database("sqlite", [table("top0", []), ...diamonds].join(";"));
  const source = { subset: [{ table: "top15", where: "n = 2" }] };
  const found = await numbersIn(db, source);
  expect(Object.values(found)).toEqual(Array(91).fill([2]));
  // The graph is in the plan once, and not for each table.
  const planned = JSON.stringify(await plan(db, await database("sqlite"), { source }));
  expect(planned.match(/"links":/g)).toHaveLength(1);
});

testEach(sparing("mysql", ENGINES), "more keys than one statement takes", async (engine) => {
  const db = await database(
    engine,
    `CREATE TABLE accounts (n int PRIMARY KEY);
     CREATE TABLE entries (n int PRIMARY KEY, account int, FOREIGN KEY (account) REFERENCES accounts (n));
     INSERT INTO accounts SELECT n FROM ${series(10_000)}; INSERT INTO accounts SELECT n + 10000 FROM ${series(1000)};
     INSERT INTO entries SELECT 20000 - n, n FROM accounts`,
  );
  expect(await numbersIn(db, { subset: [{ table: "accounts", where: "n > 10" }] })).toEqual({
    accounts: range(11, 11_000),
    entries: range(9000, 19_989),
  });
});

testOn("postgres")("a foreign key to or from one partition links the whole table", async () => {
  const db = await database(
    "postgres",
    `CREATE TABLE users (n int PRIMARY KEY);
     CREATE TABLE events (n int PRIMARY KEY, who int) PARTITION BY RANGE (n);
     CREATE TABLE old PARTITION OF events (FOREIGN KEY (who) REFERENCES users) FOR VALUES FROM (0) TO (10);
     CREATE TABLE new PARTITION OF events FOR VALUES FROM (10) TO (20);
     CREATE TABLE alerts (n int REFERENCES new);
     INSERT INTO users VALUES (1), (2); INSERT INTO events VALUES (1, 1), (2, 2), (11, 1), (12, 2);
     INSERT INTO alerts VALUES (11), (12)`,
  );
  expect(await numbersIn(db, { subset: [{ table: "users", where: "n = 1" }] })).toEqual({
    users: [1],
    events: [1, 11],
    alerts: [11],
  });
});

testOn("sqlite")("the parent's affinity decides", async () => {
  const db = await database(
    "sqlite",
    `CREATE TABLE codes (n int, id text NOT NULL PRIMARY KEY);
     CREATE TABLE untyped (n integer PRIMARY KEY, code REFERENCES codes (id));
     CREATE TABLE numbered (n integer PRIMARY KEY, code integer REFERENCES codes (id));
     INSERT INTO codes VALUES (1, '1'), (2, '01'), (3, '2');
     INSERT INTO untyped VALUES (10, 1), (11, '1'), (12, '01'), (13, 2);
     INSERT INTO numbered VALUES (20, 1), (21, 2)`,
  );
  const from = (table, where) => numbersIn(db, { subset: [{ table, where }] });
  expect(await from("codes", "id = '1'")).toEqual({ codes: [1], untyped: [10, 11], numbered: [20] });
  expect(await from("codes", "id = '01'")).toEqual({ codes: [2], untyped: [12] });
  expect((await from("numbered", "n = 20")).codes).toEqual([1]);
  expect((await from("untyped", "n = 10")).codes).toEqual([1]);
});

testEach(["postgres", "sqlite", "duckdb"], "a parent's default collation decides too", async (engine) => {
  const [setUp, folded] = IGNORING_CASE[engine];
  const db = await database(
    engine,
    `${setUp} CREATE TABLE users (n int, name varchar(20) NOT NULL PRIMARY KEY);
     CREATE TABLE posts (n int PRIMARY KEY, name varchar(20) COLLATE ${folded});
     INSERT INTO users VALUES (1, 'ida'), (2, 'IDA'); INSERT INTO posts VALUES (1, 'ida'), (2, 'IDA')`,
  );
  const links = [{ from: "posts.name", to: "users.name" }];
  expect(await numbersIn(db, { subset: [{ table: "users", where: "n = 1" }], links })).toEqual({
    users: [1],
    posts: [1],
  });
});

testOn("postgres")("a collation that the parent has from its domain decides too", async () => {
  const db = await database(
    "postgres",
    `${IGNORING_CASE.postgres[0]} CREATE DOMAIN login AS text COLLATE folded;
     CREATE TABLE users (n int, name login PRIMARY KEY);
     CREATE TABLE posts (n int PRIMARY KEY, name text COLLATE "C");
     INSERT INTO users VALUES (1, 'ida'); INSERT INTO posts VALUES (1, 'IDA'), (2, 'bo')`,
  );
  const links = [{ from: "posts.name", to: "users.name" }];
  expect((await numbersIn(db, { subset: [{ table: "users", where: "n = 1" }], links })).posts).toEqual([1]);
});
