import { strict as assert } from "node:assert";
import { plan, TableferryError } from "@tableferry/core";
import type { LogicalType, Source } from "@tableferry/sdk";
import type { Check } from "./check-context.js";

export const INTEGER: LogicalType = { kind: "integer", bits: 32, signed: true };
export const TEXT: LogicalType = { kind: "text", length: 20 };
const AWKWARD = ["a.b", "a b", "select", "it's", 'a"b', "a`b", "a?b", "größe", "test-1"];

async function describe(source: Source, ...names: string[]) {
  const listed = await source.listTables([]);
  const home = listed[0]?.id;
  return source.describeTables(names.map((name) => listed.find(({ id }) => id.name === name)?.id ?? { ...home, name }));
}

export const CATALOG_CHECKS: Check[] = [
  {
    name: "paths: a printed path parses back",
    async run({ dialect }) {
      for (const name of [...AWKWARD, "a]b", "a*", " a "]) {
        const printed = dialect.formatTablePath({ name });
        assert.equal(
          dialect.parseTablePath(printed).name.text,
          name,
          `${JSON.stringify(name)} is printed as ${printed}, which parses as another name`,
        );
      }
    },
  },
  {
    name: "paths: awkward names of tables and columns work",
    async run(context) {
      await context.write(
        AWKWARD.map((name) => ({ name, columns: { [name]: INTEGER }, primaryKey: [name], rows: [["7"], ["8"]] })),
      );
      for (const name of AWKWARD) {
        const splits = await context.readSplits({ tables: [context.dialect.formatTablePath({ name })], splitSize: 1 });
        assert.deepEqual(
          splits.flat().sort(),
          [
            ["0", "7"],
            ["1", "8"],
          ],
          `the table ${name} reads back wrong`,
        );
      }
    },
  },
  {
    name: "catalog: tables are listed and described",
    async run(context) {
      await context.write([
        { name: "first", columns: { "z?": TEXT, a: INTEGER }, rows: [] },
        { name: "second", columns: {}, rows: [] },
      ]);
      await context.withSource(async (source) => {
        const listed = (await source.listTables([])).filter((table) => table.kind === "table");
        assert.deepEqual(
          listed.map(({ id }) => id.name).sort(),
          ["first", "second"],
          "listTables must give the user's tables and no others",
        );
        const [second, missing, first] = await describe(source, "second", "missing", "first");
        assert.deepEqual(
          [second?.id.name, missing],
          ["second", undefined],
          "describeTables must keep the order of its ids, with nothing for a missing table",
        );
        const columns = first?.columns.map(({ name, type, nullable }) => `${name} ${type.kind}${nullable ? "?" : ""}`);
        assert.deepEqual(
          columns,
          ["n integer", "z text?", "a integer"],
          "columns must come in order, with their types and nullability",
        );
      });
    },
  },
  {
    name: "catalog: a query is described and read",
    async run(context) {
      await context.write([{ name: "items", columns: { v: TEXT }, rows: [["a"], ["b"]] }]);
      if (!context.dialect.parseQuery) return "the dialect reads no queries";
      const read = (items: string, v: string, n: string) =>
        context.readSplits({ query: `select ${v} as label from ${items} where ${n} = 1;` });
      // Where names fold to upper case, those that the suite has created must be quoted.
      const splits = await read("items", "v", "n").catch((error) => {
        if (error.code === "NOT_SUPPORTED") return undefined;
        return read('"items"', '"v"', '"n"').catch((again) =>
          assert.fail(`${error.message}\nWith quoted names: ${again.message}`),
        );
      });
      if (!splits) return "the dialect reads no queries";
      assert.deepEqual(splits.flat(), [["b"]]);
      const broken = context.readSplits({ query: "select absent from items" });
      await assert.rejects(
        broken,
        (error) => TableferryError.from(error).code !== "INTERNAL",
        "a query that the server refuses must give a TableferryError",
      );
      return undefined;
    },
  },
  {
    name: "keys: primary and unique keys are discovered",
    async run(context) {
      await context.write([
        {
          name: "keyed",
          columns: { a: INTEGER, b: INTEGER, c: INTEGER },
          primaryKey: ["b", "a"],
          unique: ["c", "n"],
          rows: [],
        },
      ]);
      const [table] = await context.withSource((source) => describe(source, "keyed"));
      assert.deepEqual(table?.primaryKey, ["b", "a"], "a primary key must come in its own column order");
      const uniques = table?.indexes?.filter((index) => index.unique).map((index) => index.columns);
      const rule = "a unique key must be among the indexes, and the primary key must not";
      const hint = "If the catalog sees only constraints, have the target's statements create the key as one.";
      assert.deepEqual(uniques, [["c", "n"]], `${rule}. ${hint}`);
    },
  },
  {
    name: "capabilities: what is absent is refused or done without",
    async run(context) {
      const fixtures = [{ name: "items", columns: {}, primaryKey: ["n"], rows: [[], []] }];
      await context.write(fixtures);
      const splits = await context.readSplits({ splitSize: 1 });
      assert.equal(
        splits.length > 1,
        await context.has("splits"),
        "a table must be split exactly when the source has splits",
      );
      for (const [capability, target] of [
        ["upsert", { mode: "upsert" }],
        ["expansion", { mode: "append", expand: "check" }],
      ] as const) {
        const job = context.job(fixtures, target);
        const planned = await plan({ ...job, target: { ...target, url: context.url, dialect: context.dialect } }).then(
          Boolean,
          (error) => {
            if (["NOT_SUPPORTED", "UNSAFE_TARGET"].includes(error.code)) return false;
            throw error;
          },
        );
        assert.equal(
          planned,
          await context.has(capability),
          `${capability} must be refused exactly when the sink lacks it`,
        );
      }
    },
  },
];
