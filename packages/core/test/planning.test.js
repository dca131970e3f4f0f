import { describe, expect, test } from "vitest";
import { StepQueue } from "../dist/copy/step-queue.js";
import { Context } from "../dist/job/context.js";
import { Problems } from "../dist/job/problems.js";
import { encode, KEYS } from "../dist/ledger/format.js";
import { History } from "../dist/ledger/history.js";
import { unlistedNotes } from "../dist/plan/definitions/source-definitions.js";
import { reconcile } from "../dist/plan/resume/reconcile.js";
import { planSplits } from "../dist/plan/source/plan-splits.js";
import { compareSchemas } from "../dist/plan/target/compare-schemas.js";
import { startPlanning } from "../dist/plan/target/planning.js";
import { ResumeView } from "../dist/plan/target/resume-view.js";
import { routeTables } from "../dist/plan/target/route-tables.js";
import { TableLinks } from "../dist/plan/target/table-links.js";
import { newTarget } from "../dist/plan/target/target-table.js";
import { date, dialect, int, sourceTable, table, text, tinyint, varchar } from "./tables.js";

describe("splits", () => {
  async function splitsOf(key, { bounds, boundaries }) {
    const splits = { estimate: () => [{ rows: 30 }], bounds: () => bounds, boundaries: () => boundaries };
    const source = sourceTable(table("t", [key], { indexes: [{ columns: ["k"], unique: true }] }), { splitSize: 10 });
    return (await planSplits({ splits }, [source], 2, new Context({}))).get(source).splits;
  }

  test("a dense integer key is cut into equal steps, with open ends", async () => {
    expect(await splitsOf(int("k", { nullable: false }), { bounds: ["1", "30"] })).toEqual([
      { kind: "range", to: ["11"] },
      { kind: "range", from: ["11"], to: ["21"] },
      { kind: "range", from: ["21"] },
    ]);
  });

  test("a sparse key is cut where the source says, and NULLs get a split of their own", async () => {
    expect(await splitsOf(int("k"), { bounds: ["1", "1000000"], boundaries: [["7"]] })).toEqual([
      { kind: "range", to: ["7"] },
      { kind: "range", from: ["7"] },
      { kind: "nulls" },
    ]);
  });
});

describe("routes", () => {
  async function route(names, config) {
    const problems = new Problems();
    const from = { dialect, config: {}, source: { location: {} } };
    const ddl = { limits: {}, location: {} };
    const planning = await startPlanning({ from, dialect, config, ddl, problems, context: new Context({}) });
    const sources = names.map((name) => sourceTable(table(name, [])));
    const routed = routeTables(sources, planning);
    problems.throwIfAny();
    return Object.fromEntries(routed.map(({ id, sources }) => [id.name, sources.map(({ label }) => label)]));
  }

  test("a route wins over into, and tables that are given one name are merged", async () => {
    const config = { into: "raw_${table_name}", routes: [{ from: "log_*", into: "logs" }] };
    expect(await route(["log_1", "log_2", "users"], config)).toEqual({
      logs: ["log_1", "log_2"],
      raw_users: ["users"],
    });
  });

  test("tables that only a change of case gives one name are refused", async () => {
    await expect(route(["Users", "users"], { names: "lower" })).rejects.toMatchObject({ code: "NAME_CLASH" });
  });
});

test("expansion may add and widen, but not in a key, across families or to take away NOT NULL", () => {
  const support = { isColumnNameCaseSensitive: () => true, normalizeToTargetDataType: (_, __, type) => type };
  const wanted = [int("id"), varchar(9)("name"), text("added"), date("day"), int("required"), tinyint("small")];
  const held = [tinyint("id"), varchar(3)("name"), int("day"), int("required", { nullable: false }), int("small")];
  const gaps = compareSchemas(table("t", wanted), table("t", held, { primaryKey: ["id"] }), support);
  expect(gaps.map(({ column, repair, safe }) => [column, repair.kind, safe])).toEqual([
    ["id", "retype", false],
    ["name", "retype", true],
    ["added", "add", true],
    ["day", "retype", false],
    ["required", "allow-null", false],
  ]);
});

test("parents are loaded first, and tables that refer to each other go together", () => {
  const parents = { items: ["orders"], orders: ["users"], users: ["teams"], teams: ["users"] };
  const targets = Object.entries(parents).map(([name, own]) => {
    const existing = table(name, [], { foreignKeys: own.map((parent) => ({ references: { name: parent } })) });
    return { ...newTarget(existing, name, []), existing, action: "append" };
  });
  const order = new TableLinks(targets).loadOrder();
  expect(order.map(({ tables, cyclic }) => [tables.map(({ label }) => label).sort(), cyclic])).toEqual([
    [["teams", "users"], true],
    [["orders"], false],
    [["items"], false],
  ]);
});

test("a step that fails takes its dependents with it, apart from an undo", () => {
  const step = (id, after, more) => ({ id, kind: "key", after, ...more });
  const steps = [
    step("suspend", []),
    step("load", ["suspend"]),
    step("index", ["load"]),
    step("restore", ["index"], { undoes: "suspend" }),
    step("validate", ["restore"]),
  ];
  const log = [];
  const onSkipped = ({ id }, blockedBy) => log.push(`${id} skipped for ${blockedBy.id}`);
  const queue = new StepQueue(steps, onSkipped, () => false);
  while (!queue.finished) {
    const next = queue.take();
    log.push(next.id);
    queue.end(next, next.id !== "load");
  }
  expect(log).toEqual(["suspend", "load", "index skipped for load", "restore", "validate skipped for load"]);
});

describe("resuming", () => {
  /** Plans a table of two splits against a ledger. */
  async function reconciled(entries, { where, mode = "create", policy = "fail", restart, hasRows = true } = {}) {
    const schema = table("t", [int("id")]);
    const target = newTarget(schema, "t", [sourceTable(schema)]);
    const read = { table: schema.id, columns: schema.columns, where };
    const tables = [{ source: "t", read, write: read, onBadValue: [policy], splits: [{}, {}], splitBy: [] }];
    const steps = [0, 1].map((split) => ({ id: `0:split:t:${split}`, kind: "split", split }));
    const resume = new ResumeView(new History(new Map(Object.entries(entries))), mode, { restart });
    const ddl = { describeTables: () => [], hasRows: () => [hasRows] };
    const actions = await reconcile([{ target, tables, steps }], new TableLinks([target]), resume, { ddl });
    const reasons = actions.restarts.map(({ reason }) => reason);
    return { changes: actions.changes, reasons, done: steps.map((step) => step.done?.rows) };
  }

  async function halfDone(options) {
    const { changes } = await reconciled({}, options);
    return { ...changes, [KEYS.split("t", 0)]: encode({ rows: 7, at: 0 }) };
  }

  test("the same plan goes on after the splits that are done, and has nothing new to store", async () => {
    expect(await reconciled(await halfDone())).toEqual({ changes: {}, reasons: [], done: [7, undefined] });
  });

  test("rows that went in under fail stay when the policy is relaxed, but not the other way round", async () => {
    expect((await reconciled(await halfDone(), { policy: "null" })).reasons).toEqual([]);
    expect((await reconciled(await halfDone({ policy: "null" }))).reasons).toEqual(["`onBadValue` has changed"]);
  });

  test.each([
    [{ where: "id > 5" }, "its schema or its options have changed"],
    [{ mode: "append" }, "its mode was create"],
    [{ restart: true }, "`restart` asks for it"],
    [{ hasRows: false }, "the rows that it was given are gone"],
  ])("with %j the table starts over", async (options, reason) => {
    expect(await reconciled(await halfDone(), options)).toMatchObject({
      reasons: [reason],
      done: [undefined, undefined],
    });
  });
});

test("a default for the time in UTC is listed, if the source's dialect has no definitions", () => {
  const at = (name, kind, utc) => ({ name, type: { kind, precision: 6 }, default: { kind: "now", utc } });
  const schema = table("t", [at("utc", "timestamp", true), at("local", "timestamp"), at("instant", "instant", true)]);
  expect(unlistedNotes({ schema, whole: schema }, {})).toEqual([expect.stringMatching(/^default of utc: .*UTC/)]);
});
