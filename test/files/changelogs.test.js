import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { database, scratchFolder, testEach } from "../support/databases.js";
import { command, copy, failure, readRows } from "../support/jobs.js";

function changelog(format, changes, more = "") {
  const path = join(scratchFolder(), "t.jsonl");
  writeFileSync(path, changes.map((each) => `${JSON.stringify(each)}\n`).join(""));
  return { url: `file:${path}?format=${format}${more}` };
}

async function printed(from) {
  const { stdout, stderr } = await command(["read", from.url]);
  expect(stderr).toBe("");
  return stdout.match(/.+/g).map((line) => Object.values(JSON.parse(line)).slice(1));
}

describe("canal-json", () => {
  const mysqlType = { id: "bigint(20) unsigned", name: "varchar(20)", price: "decimal(6,2)", at: "datetime(3)" };
  const canal = (type, data, old = null, more = {}) => ({
    ...{ database: "shop", table: "t", es: 1714557620000, isDdl: false, pkNames: ["id"], mysqlType },
    ...{ type, data, old, ...more },
  });
  const ANN = { id: "1", name: "Ann", price: "1.50", at: "2024-05-01 10:00:20.123" };
  const BO = { id: "2", name: null, price: "0.00", at: null };
  const CHANGES = [
    canal("CREATE", null, null, { isDdl: true, sql: "CREATE TABLE t (id int)" }),
    canal("INSERT", [ANN, BO]),
    canal(
      "UPDATE",
      [
        { ...ANN, name: "Zoë" },
        { ...BO, id: "3", name: "Bo" },
      ],
      [{ name: "Ann" }, { id: "2", name: null }],
    ),
    canal("DELETE", [{ ...ANN, name: "Zoë" }]),
  ];

  test("gives whole old rows, with the types that it declares", async () => {
    const ann = { id: 1, name: "Ann", price: "1.50", at: "2024-05-01T10:00:20.123" };
    const bo = { id: 2, name: null, price: "0.00", at: null };
    expect(
      await printed(changelog("canal-json", [...CHANGES, canal("TRUNCATE", null, null, { isDdl: true })])),
    ).toEqual([
      ["INSERT", ann],
      ["INSERT", bo],
      ["UPDATE_BEFORE", ann],
      ["UPDATE_AFTER", { ...ann, name: "Zoë" }],
      ["UPDATE_BEFORE", bo],
      ["UPDATE_AFTER", { ...bo, id: 3, name: "Bo" }],
      ["DELETE", { ...ann, name: "Zoë" }],
      ["TRUNCATE"],
    ]);
  });

  test("has each byte as one character", async () => {
    const from = changelog("canal-json", [
      canal("INSERT", [{ b: "\u0000\u00ffA" }], null, { mysqlType: { b: "blob" } }),
    ]);
    expect(await readRows(from)).toEqual([{ b: Buffer.from([0, 255, 65]) }]);
  });

  testEach(["postgres", "mysql"], "is applied by the key that it names", async (engine) => {
    const to = await database(engine);
    const { warnings } = await copy(changelog("canal-json", [...CHANGES, ...CHANGES.slice(1)]), to);
    expect(await to.rows("t")).toEqual([["3", "Bo", "0.00", null]]);
    expect(warnings).toEqual([]);
  });

  test("of several tables needs one to be chosen", async () => {
    const changes = [
      canal("INSERT", [ANN]),
      canal("INSERT", [{ n: "7" }], null, { table: "u", mysqlType: { n: "int" } }),
    ];
    expect(await failure(readRows(changelog("canal-json", changes)))).toMatchObject({
      message: expect.stringContaining("line 2: the change is to shop.u"),
      hint: expect.stringContaining("?table=shop.t"),
    });
    expect(await readRows(changelog("canal-json", changes, "&table=u"))).toEqual([{ n: 7 }]);
  });
});

test("maxwell-json gives whole old rows", async () => {
  const maxwell = (type, data, old) => ({ database: "shop", table: "t", ts: 1714557620, type, data, old });
  const row = { id: 1, name: "Ann", doc: { a: [1] } };
  const changes = [
    maxwell("bootstrap-start", {}),
    maxwell("bootstrap-insert", row),
    maxwell("table-alter"),
    maxwell("update", { ...row, name: null }, { name: "Ann" }),
    maxwell("delete", { ...row, name: null }),
  ];
  expect(await printed(changelog("maxwell-json", changes))).toEqual([
    ["INSERT", row],
    ["UPDATE_BEFORE", row],
    ["UPDATE_AFTER", { ...row, name: null }],
    ["DELETE", { ...row, name: null }],
  ]);
});

test("a key that maxwell-json names becomes the new table's primary key", async () => {
  const to = await database("sqlite");
  await copy(changelog("maxwell-json", [{ type: "insert", data: { id: 1 }, primary_key_columns: ["id"] }]), to);
  expect(await to.primaryKey("t")).toEqual(["id"]);
});

test("ogg-json keeps the columns that an update leaves out", async () => {
  const ogg = (type, before, after) => ({ table: "S.T", op_type: type, primary_keys: ["id"], before, after });
  const changes = [
    ogg("I", undefined, { id: 1, name: "Ann", n: 1 }),
    ogg("I", undefined, { id: 2, name: "Bo", n: 1 }),
    ogg("U", {}, { id: 1, n: null }),
    ogg("D", { id: 2 }),
  ];
  const to = await database("sqlite");
  await copy(changelog("ogg-json", changes), to);
  expect(await to.rows("t")).toEqual([["1", "Ann", null]]);
});

test.each([
  ["canal-json", { op: "c", after: { id: 1 } }, "the line has no type"],
  ["canal-json", { type: "insert", data: { id: 1 } }, "has no list of rows as data"],
  ["maxwell-json", { type: "INSERT", data: [{ id: 1 }] }, "has no row as data"],
  ["maxwell-json", { type: "upsert", data: { id: 1 } }, 'the type "upsert" is none of'],
])("%s refuses %j", async (format, change, message) => {
  expect((await failure(readRows(changelog(format, [change])))).message).toContain(message);
});

describe("a change that matches no row", () => {
  const change = (op, before, after) => ({ op, before, after });
  const ANN = { id: 1, name: "Ann" };
  const OTHER = { id: 1, name: null };
  const unmatched = ({ warnings }) => warnings.filter((warning) => warning.includes("matched no row of"));

  testEach(["postgres", "mysql", "mariadb", "sqlite"], "is never silent", async (engine) => {
    const apply = async (changes, setup = "CREATE TABLE t (id int, name varchar(9))") =>
      unmatched(await copy(changelog("debezium-json", changes), await database(engine, setup), { mode: "append" }));
    const inserted = change("c", null, ANN);
    expect(await apply([inserted, change("d", OTHER)])).toHaveLength(1);
    expect(await apply([inserted, change("u", OTHER, { id: 2, name: "Bo" })])).toHaveLength(1);
    expect(await apply([change("d", ANN), inserted])).toHaveLength(1);
    // The column that the log lacks makes the update one that is done in place.
    const wider = "CREATE TABLE t (id int, name varchar(9), own int); INSERT INTO t VALUES (1, 'Ann', 5)";
    expect(await apply([change("u", OTHER, ANN)], wider)).toHaveLength(1);
    expect(await apply([change("u", ANN, OTHER), change("d", OTHER)], wider)).toEqual([]);
    const partial = change("u", null, { id: 1, name: "__debezium_unavailable_value" });
    const keyed = "CREATE TABLE t (id int PRIMARY KEY, name varchar(9))";
    expect(await apply([partial], keyed)).toHaveLength(1);
    expect(await apply([inserted, partial, change("d", { id: 2 })], keyed)).toEqual([]);
  });
});

test("the summary counts changes, and speaks of no copy", async () => {
  const from = changelog(
    "debezium-json",
    [1, 2, 3].map((id) => ({ op: "c", after: { id } })),
  );
  const { stderr, status } = await command(["copy", from.url, (await database("sqlite")).url, "--primary-key", "id"]);
  expect(status).toBe(0);
  expect(stderr).toContain("Caught up, with 3 changes applied to 1 table in all.");
  expect(stderr).not.toMatch(/copied|0 rows/i);
});
