import { strict as assert } from "node:assert";
import { plan } from "@tableferry/core";
import { INTEGER, TEXT } from "./catalog-checks.js";
import { ChangeTarget } from "./change-target.js";
import type { Check, CheckContext } from "./check-context.js";
import type { Fixture } from "./memory-source.js";

const items = (...rows: [string, string][]): Fixture[] => [
  { name: "items", columns: { k: INTEGER, v: TEXT }, primaryKey: ["k"], unique: ["v"], rows },
];
const OLD = items(["1", "a"], ["2", "b"]);
const NEW = items(["2", "c"], ["3", "d"]);

async function expectRows(context: CheckContext, expected: string, when: string, failed = false): Promise<void> {
  const rows = (await context.read("items"))
    .map((row) => row.join(""))
    .sort()
    .join(" ");
  assert.equal(
    rows,
    expected,
    `${when}, the table should hold ${expected || "nothing"} and holds ${rows || "nothing"}`,
  );
  const names = await context.withSource(async (source) => (await source.listTables([])).map(({ id }) => id.name));
  // A job that failed stays in the ledger.
  const tables = names.filter((name) => !failed || !/^_tableferry_(jobs|entries)$/.test(name));
  assert.deepEqual(tables, ["items"], `${when}, other tables are left behind: ${names}`);
}

const mode = (name: "replace" | "truncate" | "upsert", expected: string): Check => ({
  name: `save modes: ${name}`,
  needs: name === "upsert" ? "upsert" : "sink",
  async run(context) {
    await context.write(OLD);
    for (const round of ["once", "twice"]) {
      await context.write(NEW, { mode: name });
      await expectRows(context, expected, `after ${name} ran ${round}`);
    }
    const clash = await context.tryWrite(items(["9", "d"]), { mode: "append" });
    assert.ok(!clash.ok, `after ${name}, the unique key is gone`);
  },
});

export const TARGET_CHECKS: Check[] = [
  {
    name: "save modes: create and append",
    needs: "sink",
    async run(context) {
      await context.write(OLD);
      await assert.rejects(
        context.write(NEW),
        { code: "TARGET_NOT_EMPTY" },
        "create must refuse a table that has rows",
      );
      assert.ok(
        !(await context.tryWrite(NEW, { mode: "append" })).ok,
        "appending a key that is there must fail, and not skip or overwrite the row",
      );
      await expectRows(context, "1a 2b", "after an append that failed", true);
      await context.write(items(["3", "c"]), { mode: "append" });
      await expectRows(context, "1a 2b 3c", "after an append");
    },
  },
  mode("truncate", "2c 3d"),
  mode("replace", "2c 3d"),
  mode("upsert", "1a 2c 3d"),
  {
    name: "save modes: a replace that fails leaves the old table",
    needs: "sink",
    async run(context) {
      await context.write(OLD);
      assert.ok(
        !(await context.tryWrite(items(["5", "x"], ["5", "y"]), { mode: "replace" })).ok,
        "two rows with one key must fail",
      );
      await expectRows(context, "1a 2b", "after a replace that failed", true);
    },
  },
  {
    name: "save modes: linked tables are replaced, and keep their foreign key",
    needs: "sink",
    async run(context) {
      const parents = { name: "parents", columns: {}, primaryKey: ["n"], rows: [[], []] };
      const child = (parent: string) => ({ name: "children", columns: { parent: INTEGER }, rows: [[parent]] });
      const linked = (parent: string) => [parents, { ...child(parent), parent: "parents" }];
      const { tables } = await context.write(linked("0"));
      const lost = tables.flatMap(({ leftBehind }) => leftBehind).find((note) => note.startsWith("foreign key"));
      if (lost) {
        const { noForeignKeys } = await ChangeTarget.on(context, async ({ ddl }) => ddl.limits);
        return noForeignKeys ? "the dialect adds no foreign keys" : `the job left behind the ${lost}`;
      }
      const { foreignKeys = [] } = await ChangeTarget.on(context, (target) => target.table("children"));
      assert.deepEqual(
        foreignKeys.map((key) => [key.columns, key.references.name, key.referencedColumns]),
        [[["parent"], "parents", ["n"]]],
        "the catalog must give a foreign key that the target has created",
      );
      await context.write(linked("1"), { mode: "replace" });
      assert.deepEqual(await context.read("children"), [["1"]]);
      const orphan = await context.tryWrite([child("7")], { mode: "append" });
      assert.ok(!orphan.ok, "after a replace, the foreign key is gone");
      const error = orphan.tables[0]?.error;
      const wrongCode = `a row with no parent must fail with CONSTRAINT_VIOLATION, and gave ${error?.code}: ${error?.message}`;
      assert.equal(error?.code, "CONSTRAINT_VIOLATION", wrongCode);
      return undefined;
    },
  },
  {
    name: "save modes: an upsert matches only its own key",
    needs: "upsert",
    async run(context) {
      await context.write(OLD);
      assert.ok(
        !(await context.tryWrite(items(["3", "a"]), { mode: "upsert" })).ok,
        "a clash on another unique key must fail",
      );
      await expectRows(context, "1a 2b", "after an upsert that failed", true);
    },
  },
  {
    name: "expansion: a created table passes, and columns are added and widened once",
    needs: "expansion",
    async run(context) {
      const table = (columns: Fixture["columns"], row: string[]) => [{ name: "items", columns, rows: [row] }];
      const narrow = table(
        {
          i: { kind: "integer", bits: 16, signed: true },
          d: { kind: "decimal", precision: 4, scale: 2 },
          t: { kind: "text", length: 2 },
        },
        ["1", "1.25", "ab"],
      );
      const precision = Math.min(20, (await context.limits()).decimalDigits);
      const row = ["9007199254740993", `${"12345678901234567".slice(0, precision - 3)}.125`, "a longer text", "7"];
      const wide = table(
        {
          i: { kind: "integer", bits: 64, signed: true },
          d: { kind: "decimal", precision, scale: 3 },
          t: TEXT,
          "added?": INTEGER,
        },
        row,
      );
      await context.write(narrow);
      await plan(context.job(narrow, { mode: "append", expand: "check" }));
      await assert.rejects(
        plan(context.job(wide, { mode: "append", expand: "check" })),
        { code: "SCHEMA_MISMATCH" },
        "CHECK must fail on a missing column",
      );

      await context.write(wide, { mode: "append", expand: "expand" });
      const rows = (await context.read("items")).map((each) => each.join().replace("1.250", "1.25")).sort();
      assert.deepEqual(rows, ["1,1.25,ab,", row.join()], "EXPAND must keep the old row and make room for the new one");
      for (const fixtures of [narrow, wide]) {
        const [again] = (await plan(context.job(fixtures, { mode: "append", expand: "expand" }))).tables;
        assert.deepEqual(again?.ddl, [], `a second EXPAND must do nothing, and would run: ${again?.ddl}`);
      }
    },
  },
];
