import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { database, ENGINES, scratchFolder, series, testEach, testOn } from "../support/databases.js";
import { command, copy, failure, killAt, plan, readRows, tryCopy, verify } from "../support/jobs.js";

const maskKey = "a key for these tests alone";
const masked = (mask, more) => ({ source: { mask, maskKey, ...more } });

const PEOPLE = `
  CREATE TABLE people (id int PRIMARY KEY, email varchar(60) NOT NULL UNIQUE, name varchar(8), phone char(14),
    street varchar(50), note varchar(200), born date, pay decimal(7,2), token char(36));
  INSERT INTO people VALUES
    (1, 'zelda@secret.org', 'Zelda Q', '+1 555-0100', '9 Hidden Row', 'Zoë knows', '1990-02-03', 1234.50, 'a secret'),
    (2, 'yuri@secret.org', NULL, NULL, '', NULL, NULL, NULL, NULL)`;
const RULES = {
  "*.email": "email",
  "people.name": "name",
  "people.phone": "phone",
  "people.street": "address",
  "people.note": "text",
  "people.born": "date_shift",
  "people.pay": "digits",
  "people.token": "uuid",
};

testEach(ENGINES, "each rule gives the results that it has always given, in every engine", async (engine) => {
  const source = await database(engine, PEOPLE);
  const target = await database("sqlite");
  await copy(source, target, { ...masked(RULES), types: { "people.pay": "real" }, job: { verify: true } });
  // Users store masked values, and join later ones with them.
  expect(await target.rows("people")).toEqual([
    [
      "1",
      "us45v2xy3padd3ca@example.com",
      "Meabovin",
      "+1 479-0842",
      "680 Thaisliski Street",
      "shasineko",
      "1990-08-10",
      "1720.4",
      "e85bfd4b-165b-4106-a695-b6ee8d8621e0",
    ],
    ["2", "rypzgqmvlzdhbz5w@example.com", null, null, "", null, null, null, null],
  ]);
});

test("another key gives other results, and a job without one says what that costs", async () => {
  const source = await database("sqlite", PEOPLE);
  const emails = async (more) =>
    (await readRows(source, { mask: { "*.email": "email" }, ...more })).map(({ email }) => email);
  const all = [await emails({ maskKey }), await emails({ maskKey: `${maskKey}!` }), await emails(), await emails()];
  expect(new Set(all.flat()).size).toBe(8);

  const target = await database("sqlite");
  const options = { source: { mask: RULES } };
  const { warnings } = await copy(source, target, { ...options, job: { verify: true } });
  expect(warnings.join()).toMatch(/TABLEFERRY_MASK_KEY isn't set.*can't be resumed/);
  expect((await failure(verify(source, target, options))).message).toMatch(/can't be compared without their key/);
});

testEach(
  ["postgres", "mariadb"],
  "a masked key stays unique, fits its type and passes to its references",
  async (engine) => {
    const source = await database(
      engine,
      `CREATE TABLE parent (id smallint PRIMARY KEY, code varchar(40) NOT NULL UNIQUE);
     CREATE TABLE child (id int PRIMARY KEY, parent_id smallint, code varchar(24),
       FOREIGN KEY (parent_id) REFERENCES parent (id), FOREIGN KEY (code) REFERENCES parent (code));
     INSERT INTO parent SELECT n + 29767, concat('c', n) FROM ${series(3000)};
     INSERT INTO child SELECT id, id, code FROM parent`,
    );
    const target = await database(engine);
    const options = masked({ "parent.id": "hash", "parent.code": "hash" }, { splitSize: 500 });
    await copy(source, target, { ...options, job: { verify: true } });
    expect(await target.foreignKeys()).toEqual(["child parent", "child parent"]);
    const joined = "FROM child c JOIN parent p ON p.id = c.parent_id AND p.code = c.code";
    expect(await target.value(`SELECT count(*) ${joined} WHERE length(p.code) = 24`)).toBe("3000");
    expect(Number(await target.value(`SELECT count(*) ${joined} WHERE c.id = p.id`))).toBeLessThan(5);

    const alone = await readRows(source, { ...options.source, tables: ["child"], mask: { "*.code": "hash" } });
    expect(alone.map(({ code }) => code).sort()).toEqual((await target.column("SELECT code FROM child")).sort());
  },
);

testOn("postgres")("JSON and arrays keep their structure, and bytes their limit", async () => {
  const source = await database(
    "postgres",
    `CREATE TABLE t (j jsonb, a text[], b bytea, u uuid);
     INSERT INTO t VALUES ('{"who": "Zelda \\"Q\\"", "n": [4711, -2.5, true, null]}', '{Zelda,NULL}', 'Zelda', gen_random_uuid())`,
  );
  const target = await database("postgres");
  await copy(
    source,
    target,
    masked({ "t.j": "text", "t.a": "first_name", "t.b": "hash", "t.u": "uuid" }, { maskAll: true }),
  );
  const [[json, array, length]] = await target.query("SELECT j, a, length(b) FROM t");
  expect(json).toMatch(/^\{"n": \[(?!4711)\d{4}, -(?!2\.5)\d\.\d, true, null\], "who": "[a-z ]{9}"\}$/);
  expect(array).toMatch(/^\{(?!Zelda)[A-Z][a-z]+,NULL\}$/);
  expect(length).toBe("32");
});

test.each([
  [masked({ "people.email": "name" }), /email can't be masked with name, because it is in a unique key/, /hash, email/],
  [masked({ "people.email": "null" }), /it is NOT NULL/, /Its rule can be/],
  [masked({ "people.born": "email" }), /it is date/i, /null, date_shift, keep/],
  [masked({ "*.email": "email" }, { maskAll: true }), /needs a rule for name, phone, street, note, token/, /keep/],
  [
    masked(RULES, { set: { "people.low": "lower(email)" } }),
    /low is computed from email, which is masked/,
    /people.low/,
  ],
  [
    masked({ ...RULES, "people.*": "keep" }, { set: { "people.low": "lower(email)" } }),
    /low is computed from email/,
    /people.low/,
  ],
  [{ ...masked({ "people.note": "text" }), primaryKey: ["note"] }, /note is in a unique key of people/, /such as hash/],
  [masked(RULES, { cursor: "born" }), /born is masked/, /isn't masked/],
  [masked(RULES, { partitionColumn: "email" }), /email is masked/, /isn't masked/],
])("a rule that can't keep its promise is refused (%#)", async (options, message, hint) => {
  const target = await database("sqlite");
  const error = await failure(copy(await database("sqlite", PEOPLE), target, options));
  expect(error.message).toMatch(message);
  expect(error.hint).toMatch(hint);
  expect(await target.tables()).toEqual([]);
});

test.each([
  [{ "users.*": "keep", "*.email": "email" }, {}],
  [{ "main.users.*": "keep", email: "email" }, {}],
  [{ "users.*": "keep", "logins.em*": "email" }, {}],
  [
    { "users.contact": "email", "logins.email": "null" },
    { set: { "users.contact": "email" }, excludeColumns: ["users.email", "users.loud"] },
  ],
  [{ "*.mail": "email" }, { stages: [{ rename: { email: "mail" } }], excludeColumns: ["users.loud"] }],
])("no wider pattern, copy or new name takes a mask away: %j", async (mask, more) => {
  const source = await database(
    "sqlite",
    `CREATE TABLE users (n int, email text PRIMARY KEY, loud text AS (upper(email))); CREATE TABLE logins (email text REFERENCES users);
     INSERT INTO users VALUES (1, 'secret@x.org'); INSERT INTO logins VALUES ('secret@x.org')`,
  );
  const rows = await readRows(source, masked(mask, more).source);
  expect(rows).toHaveLength(2);
  expect(rows.flatMap(Object.values).join()).not.toMatch(/secret/i);
  const clashing = masked({ "*.email": "email", "logins.email": "keep" }).source;
  expect((await failure(readRows(source, clashing))).message).toMatch(/differ, and a foreign key links their columns/);
});

test("a value that a masked file can't give isn't quoted", async () => {
  const path = join(scratchFolder(), "t.csv");
  writeFileSync(path, "pin\nsecret\n");
  const error = await failure(
    readRows({ url: `file:${path}` }, masked({ pin: "digits" }, { properties: { schema: '{"pin":"int"}' } }).source),
  );
  expect(error).toMatchObject({ code: "BAD_VALUE", message: "t: a value can't be read" });
});

testOn("postgres")("a migration's counter goes on after the masked keys", async () => {
  const source = await database(
    "postgres",
    "CREATE TABLE t (id serial PRIMARY KEY); SELECT setval('t_id_seq', 10000); INSERT INTO t DEFAULT VALUES",
  );
  const target = await database("postgres");
  await copy(source, target, { ...masked({ "t.id": "digits" }), definitions: "full", job: { strict: true } });
  await target.query("INSERT INTO t DEFAULT VALUES");
  const [first, next] = (await target.column("SELECT id FROM t ORDER BY id")).map(Number);
  expect([first > 10_002, next]).toEqual([true, first + 1]);
});

describe("no original", () => {
  const SECRETS = `
    CREATE TABLE t (email varchar(60) PRIMARY KEY, n bigint, loud varchar(60) GENERATED ALWAYS AS (upper(email)) STORED,
      twice bigint GENERATED ALWAYS AS (n * 2) STORED, CHECK (length(email) > 3));
    INSERT INTO t (email, n) SELECT concat('secret', n, '@x.org'), n FROM ${series(100)}`;
  const options = masked({ "t.email": "email" }, { splitSize: 10 });
  const everything = async (db) => JSON.stringify(await Promise.all((await db.tables()).map(db.rows)));

  for (const [to, definitions] of [
    ["sqlite", "basic"],
    ["mariadb", "full"],
    ["postgres", "full"],
  ]) {
    testOn("postgres", to)(`reaches ${to} through a generated column, with ${definitions} definitions`, async () => {
      const source = await database("postgres", SECRETS);
      const target = await database(to);
      const result = await copy(source, target, { ...options, definitions, job: { verify: true } });
      expect(await target.value("SELECT sum(twice) FROM t")).toBe("10100");
      expect((await everything(target)) + JSON.stringify(result)).not.toMatch(/secret/i);
    });
  }

  testOn("postgres")(
    "is in a plan, a ledger, an error, a rejected row or verify's examples, and nor is the key",
    async () => {
      const source = await database("postgres", SECRETS);
      const target = await database("postgres");
      const args = [
        "copy",
        source.url,
        target.url,
        "--mask",
        "t.email=email",
        "--split-size",
        "10",
        "--parallelism",
        "1",
      ];
      process.env.TABLEFERRY_MASK_KEY = maskKey;
      await killAt(args, "after-commit", 1).finally(() => delete process.env.TABLEFERRY_MASK_KEY);
      const seen = [await everything(target), await plan(source, target, options)];
      expect(seen[0]).toMatch(/split:/);

      const failing = { ...options, source: { ...options.source, set: { "t.bad": "1 / (n - 7)" } } };
      seen.push(await tryCopy(source, target, failing));
      expect(seen.at(-1).tables[0].error.message).toMatch(/email = "\w+@example.com"/);
      seen.push(await copy(source, target, { ...failing, onBadValue: "skip" }));
      expect(await target.count("_tableferry_rejects")).toBe(1);
      await target.query("DELETE FROM t WHERE n = 1");
      seen.push(await verify(source, target, { ...failing, onBadValue: "skip" }), await everything(target));
      expect(seen.at(-2).tables[0].examples).toHaveLength(1);
      expect(JSON.stringify(seen)).not.toMatch(/secret|tests alone/i);
    },
  );
});

test("plan says what the rules do", async () => {
  const source = await database("sqlite", PEOPLE);
  const rules = [
    "--mask",
    "*.email=email",
    "--filter",
    "people=id > 1",
    "--set",
    "people.x=id + 1",
    "--rename",
    "people.pay=wage",
  ];
  const { stdout } = await command(["plan", source.url, (await database("sqlite")).url, ...rules]);
  for (const line of ["true: id > 1", "x = id + 1", "email is masked with email", "pay becomes wage"])
    expect(stdout).toContain(line);
});
