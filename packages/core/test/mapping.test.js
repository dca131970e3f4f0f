import { describe, expect, test } from "vitest";
import { evolve } from "../dist/follow/apply/evolve.js";
import { Problems } from "../dist/job/problems.js";
import { ColumnRules } from "../dist/mapping/column-rules.js";
import { mapColumns, tableDestination } from "../dist/mapping/map-columns.js";
import { RowPipeline } from "../dist/mapping/row-pipeline.js";
import { batchOf, date, dialect, int, rowsOf, sourceTable, table, text, tinyint, varchar } from "./tables.js";

/** `options` are the job's own, of either end. */
function map(from, to, { sameDialect = false, limits, key, ...options } = {}) {
  const rules = new ColumnRules(dialect, options, options, limits).of(sourceTable(table("t", from), options));
  const destination = { ...tableDestination(table("copy", to), rules.names, sameDialect), key };
  return mapColumns(rules, from, destination, ["id"]);
}

const names = ({ columns }) => columns.map(({ name }) => name);
const kinds = ({ fates }) => fates.map(({ from, kind }) => `${from.name} ${kind}`);

describe("mapColumns", () => {
  test("says what becomes of each column, and pairs them by name in the source's order", () => {
    const from = [int("id"), text("ssn"), text("note"), int("total"), date("day"), text("name")];
    const to = [text("name"), int("day"), int("total", { generated: true }), text("ssn"), int("id")];
    const result = map(from, to, { excludeColumns: ["*.ssn"] });
    expect(kinds(result)).toEqual([
      "id mapped",
      "ssn excluded",
      "note missing",
      "total generated",
      "day incompatible",
      "name mapped",
    ]);
    expect(names(result.mapping.read)).toEqual(["id", "day", "name"]);
    expect(names(result.mapping.write)).toEqual(["id", "day", "name"]);
  });

  test("finds a column under the target's case and length of names", () => {
    const limits = { nameLength: { max: 5, unit: "bytes" } };
    const { mapping } = map([int("Id"), text("Größe_cm")], [int("id"), text("grö")], { names: "lower", limits });
    expect(names(mapping.write)).toEqual(["id", "grö"]);
    expect(kinds(map([int("ID")], [int("id")]))).toEqual(["ID missing"]);
    expect(kinds(map([int("ID")], [int("id")], { limits: { columnNamesIgnoreCase: true } }))).toEqual(["ID mapped"]);
  });

  test.each([
    [["a"], ["a mapped", "A excluded", "b excluded"]],
    [['"A"'], ["a excluded", "A mapped", "b excluded"]],
    [["B"], ["a excluded", "A excluded", "b mapped"]],
  ])("the list %j picks one column", (columns, expected) => {
    const all = [int("a"), int("A"), int("b")];
    expect(kinds(map(all, all, { columns }))).toEqual(expected);
  });

  test("a listed column that is renamed to another case stays in", () => {
    const rules = new ColumnRules(dialect, {}).of(sourceTable(table("t", [int("name")]), { columns: ["name"] }));
    const renamed = table("t", [int("Name")]);
    expect(kinds(mapColumns(rules, renamed.columns, tableDestination(renamed, rules.names, false)))).toEqual([
      "Name mapped",
    ]);
    const replica = { rules, target: table("t", [int("name")]), checkpoint: { leftover: [], unwritten: [] } };
    const { steps } = evolve({ kind: "rename", from: "name", to: "Name" }, replica, { behavior: "evolve", config: {} });
    expect(steps).toEqual([{ kind: "rename", from: "name", to: "Name" }]);
  });

  test("the most specific pattern gives a column its bad-value policy", () => {
    const all = [int("id"), int("a"), int("ab")];
    const onBadValue = { "t.ab": "fail", "*.a*": "nearest", "*": "null" };
    expect(map(all, all, { onBadValue }).mapping.onBadValue).toEqual(["null", "nearest", "fail"]);
  });

  test("a key column takes no NULL, and a row key counts only if all of it is mapped", () => {
    const all = [int("id"), int("a")];
    const { mapping } = map(all, all, { key: ["id"] });
    expect(mapping.write.columns.map(({ nullable }) => nullable)).toEqual([false, true]);
    expect(mapping.rowKey).toEqual(["id"]);
    expect(map(all, all, { excludeColumns: ["id"] }).mapping.rowKey).toEqual([]);
  });

  test("a pattern that matches nothing is reported with the nearest column", () => {
    const problems = new Problems();
    const rules = new ColumnRules(dialect, { excludeColumns: ["t.id", "t.emial"] });
    rules.checkExclusions([table("t", [int("id"), text("email")])], problems);
    expect(() => problems.throwIfAny()).toThrow(
      expect.objectContaining({ code: "COLUMN_NOT_FOUND", hint: expect.stringContaining("t.email") }),
    );
  });
});

describe("RowPipeline", () => {
  const FROM = [int("id"), text("name"), int("n")];
  const TO = [int("id"), varchar(3)("name"), tinyint("n", { nullable: false })];
  const ROWS = [
    ["1", "ann", "1"],
    ["2", "robert", "300"],
    ["3", null, "3"],
  ];
  const batch = () => batchOf({ table: { name: "t" }, columns: FROM }, ROWS);
  const pipeline = (onBadValue, onBadRow) => new RowPipeline(map(FROM, TO, { onBadValue }).mapping, { onBadRow });

  test("bytes pass untouched only within one dialect, and only if nothing must be checked", () => {
    const passes = (to, sameDialect) =>
      new RowPipeline(map([int("id")], [to], { sameDialect }).mapping).passesUntouched;
    expect(passes(int("id"), true)).toBe(true);
    expect(passes(int("id"), false)).toBe(false);
    expect(passes(tinyint("id"), true)).toBe(false);
    expect(passes(int("id", { nullable: false }), true)).toBe(false);
  });

  test("a bad value fails with its column, its row and the option to set", () => {
    expect(() => pipeline("fail").apply(batch())).toThrow(
      expect.objectContaining({
        code: "BAD_VALUE",
        message: `t: column name doesn't fit varchar(3): in the row with id = 2, the value "robert" is too long`,
        hint: expect.stringContaining('`onBadValue: {"t.name":"nearest"}`'),
      }),
    );
  });

  test("a policy replaces bad values and counts them, but puts no NULL where none may be", () => {
    const nearest = pipeline("nearest");
    expect(rowsOf(nearest.apply(batch()))).toEqual([ROWS[0], ["2", "rob", "127"], ROWS[2]]);
    expect(nearest.notes.bad).toMatchObject({ name: { count: 1 }, n: { count: 1 } });
    expect(() => pipeline("null").apply(batch())).toThrow("column n doesn't fit tinyint");
  });

  test("a bad row can be dropped, and is handed over once as it was read", () => {
    for (const onBadValue of ["fail", { "t.name": "nearest" }]) {
      const originals = [];
      const drop = ({ original }) => originals.push(...rowsOf(original())) && "drop";
      const input = Object.assign(batch(), { operations: Uint8Array.of(0, 0, 3) });
      const output = pipeline(onBadValue, drop).apply(input);
      expect(rowsOf(output)).toEqual([ROWS[0], ROWS[2]]);
      expect([...output.operations]).toEqual([0, 3]);
      expect(output.schema.table).toEqual({ name: "copy" });
      expect(originals).toEqual([ROWS[1]]);
    }
  });

  test("a bad row can be kept, with that value unchanged", () => {
    const output = pipeline({ "t.name": "null" }, () => "keep").apply(batch());
    expect(rowsOf(output)).toEqual([ROWS[0], ["2", null, "300"], ROWS[2]]);
  });

  test("it takes rows and columns out of a wider batch, which stays as it is", () => {
    const { mapping } = map(FROM, TO, { onBadValue: "nearest", excludeColumns: ["id"] });
    const input = batch();
    expect(rowsOf(new RowPipeline(mapping).applyToRows(input, [1, 0]))).toEqual([
      ["rob", "127"],
      ["ann", "1"],
    ]);
    expect(rowsOf(input)).toEqual(ROWS);
  });
});
