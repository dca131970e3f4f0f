// What the dialect makes of the catalog's rows. The rows are written from Microsoft's documentation.
import { expect, test } from "vitest";
import { catalog } from "../dist/catalog.js";
import { definitions } from "../dist/definitions/index.js";
import { translate } from "../dist/errors.js";

const COLUMN = {
  type: "int",
  type_id: "56",
  nullable: "0",
  counts: "0",
  computed: "0",
  generated: "0",
  step: null,
  last: null,
  collation: null,
  default_name: null,
  default_sql: null,
};

/** Describes the table `t` through a client that answers each query by the view that it reads. */
async function describe({ columns = [], indexes = [], granted = "1", options }) {
  const ofTable = (rows) => rows.map((row) => ({ sch: "dbo", tbl: "t", ...row }));
  const answers = {
    "OBJECT_ID('sys.security_predicates')": [{ id: "-1" }],
    HAS_PERMS_BY_NAME: [{ granted, grantee: "ferry" }],
    "o.type AS kind": ofTable([{ kind: "U " }]),
    "sys.identity_columns": ofTable(columns.map((column) => ({ ...COLUMN, ...column }))),
    "sys.indexes": ofTable(indexes),
  };
  const client = {
    location: { label: "mssql://db/shop", database: "shop" },
    options: { role: "source", warn: expect.unreachable, ...options },
    query: async (sql) => Object.entries(answers).find(([text]) => sql.includes(text))?.[1] ?? [],
  };
  const [table] = await catalog.describeTables(client, [{ database: "shop", schema: "dbo", name: "t" }]);
  return table;
}

test("a source's login that can't see security policies gets a warning", async () => {
  const warnings = [];
  await describe({ granted: "0", options: { warn: (message) => warnings.push(message) } });
  expect(warnings).toEqual([expect.stringMatching(/GRANT VIEW DEFINITION TO \[ferry\].*visibleRowsOnly/)]);
});

test.each([{ visibleRowsOnly: true }, { isTarget: true }, { role: "target" }])(
  "with %j it doesn't, and the defaults that it can't read are named",
  async (options) => {
    const table = await describe({ granted: "0", options, columns: [{ name: "n", default_name: "df_n" }] });
    expect(table.extras).toEqual(["default of n, which needs VIEW DEFINITION to be read"]);
  },
);

test("a period's columns are generated, and a vector isn't bytes", async () => {
  const { columns } = await describe({
    columns: [
      { name: "since", type: "datetime2", scale: "7", generated: "1" },
      { name: "embedding", type: "varbinary", type_id: "255", bytes: "20" },
      { name: "photo", type: "varbinary", type_id: "165", bytes: "20" },
    ],
  });
  expect(columns).toMatchObject([
    { generated: true },
    { nativeType: "vector", unsupported: true },
    { nativeType: "varbinary(20)", generated: false, unsupported: undefined },
  ]);
});

test("a default says which clock it uses", async () => {
  const defaults = ["(getdate())", "(sysutcdatetime())", "(N'getutcdate()')"];
  const { columns } = await describe({ columns: defaults.map((sql) => ({ name: sql, default_sql: sql })) });
  expect(columns.map((column) => column.default)).toEqual([
    { kind: "now", sql: defaults[0] },
    { kind: "now", utc: true, sql: defaults[1] },
    { kind: "literal", value: "getutcdate()", sql: defaults[2] },
  ]);
});

test("an identity's increment and an index's included columns are named", async () => {
  const index = { col: "id", is_primary: "0", plain: "1" };
  const table = await describe({
    columns: [
      { name: "id", counts: "1", step: "10" },
      { name: "usual", counts: "1", step: "1" },
    ],
    indexes: [
      { ...index, name: "covering", included: "2" },
      { ...index, name: "narrow", included: "0" },
    ],
  });
  expect(table.extras).toEqual(["included columns of index covering", "increment 10 of the identity id"]);
});

test("definitions come from the described table, and each sequence is read once", async () => {
  const table = await describe({
    columns: [
      { name: "id", counts: "1", step: "10" },
      { name: "hidden", default_name: "df" },
      { name: "utc", default_sql: "(getutcdate())" },
      { name: "word", default_sql: "(N'getutcdate()')", nullable: "1" },
      { name: "n", default_sql: "(NEXT VALUE FOR [dbo].[used])" },
    ],
    indexes: [{ name: "one_word", col: "word", is_primary: "0", is_unique: "1", plain: "1", included: "0" }],
  });
  const read = [];
  const client = {
    location: { database: "shop", searchPath: ["dbo"] },
    async query(sql) {
      const names = ["used", "alone"];
      if (sql.includes("sys.default_constraints")) return [{ definition: "(NEXT VALUE FOR [dbo].[used])" }];
      if (sql.includes("sys.sql_modules")) return names.map((name) => ({ sch: "dbo", name, type: "SO" }));
      const asked = sql.includes("sys.sequences") ? names.filter((name) => sql.includes(`N'${name}'`)) : [];
      read.push(...asked);
      return asked.map((name) => ({ sch: "dbo", name, step: "2", current: "5" }));
    },
  };
  const { ofTables, ofDatabase } = definitions(client);
  const found = [...(await ofTables([table])), ...(await ofDatabase())];

  expect(found.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    "default utc",
    "increment of an identity id",
    "default hidden",
    "NULLS NOT DISTINCT one_word",
    "sequence used",
    "sequence alone",
  ]);
  expect(found.at(-2).rule).toMatchObject({ next: "7", columns: [{ column: "n" }] });
  expect(read).toEqual(["used", "alone"]);
});

test.each([
  [1753, "its parent's type with `types`"],
  [1785, "without its actions"],
  [1919, "nvarchar(850)"],
])("error %i names a way out", (number, advice) => {
  expect(translate(new Error(), { number, message: "Refused." }, "db", false).message).toContain(advice);
});
