// Changes are reduced to their net effect before they are written. The result must be that of applying them in order.
import { ABSENT_CELL, ChangeBuffer, OPERATIONS, TableferryError } from "@tableferry/sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PendingCascades } from "../dist/follow/apply/pending-cascades.js";
import { PendingChanges } from "../dist/follow/apply/pending-changes.js";
import { TableReplica } from "../dist/follow/apply/table-replica.js";
import { ColumnRules } from "../dist/mapping/column-rules.js";
import { batchOf, dialect, int, rowsOf, sourceTable, table, text } from "./tables.js";

const { INSERT, UPDATE_BEFORE, UPDATE_AFTER, DELETE } = OPERATIONS;
const COLUMNS = [int("id", { nullable: false }), text("v")];
const CHILD = { table: { name: "child" }, referencedColumns: ["id"] };

function replicaOf(logged, referencedBy = []) {
  const checkpoint = { source: "t", table: logged, applied: { changes: 0, rows: 0 }, unwritten: [], origin: "created" };
  const rules = new ColumnRules(dialect, {}).of(sourceTable(logged));
  return new TableReplica(checkpoint, { ...logged, referencedBy }, rules, false);
}

function recording({ failure, batchLimits = new Map() } = {}) {
  const calls = [];
  const transaction = { flush: async () => failure && Promise.reject(failure) };
  for (const call of ["write", "upsert", "update", "delete", "move"])
    transaction[call] = async (...batches) => calls.push([call, ...batches.flatMap(rowsOf)]);
  const keys = { bypassed: false, repeatCascades: false };
  return { calls, pending: new PendingChanges(async () => transaction, keys, batchLimits, new PendingCascades([])) };
}

const allOf = (batch) => ({ batch, first: 0, origin: 0, ordinal: 0, count: batch.rowCount, bytes: 0 });

/** Sends `[operation, id, v]` changes through one flush. A `v` of `undefined` is one that the log leaves out. */
async function flush(changes, { key = ["id"], referencedBy, columns = COLUMNS, ...target } = {}) {
  const logged = table("t", columns);
  const rows = changes.map(([, id, v = null]) => [id, v]);
  const batch = batchOf({ table: logged.id, columns, key: key ?? undefined }, rows);
  batch.operations = Uint8Array.from(changes, ([operation]) => operation);
  for (const [row, [, , v]] of changes.entries()) if (v === undefined) batch.cells[4 * row + 2] = ABSENT_CELL;

  const { calls, pending } = recording(target);
  await pending.add(replicaOf(logged, referencedBy), allOf(batch));
  return { interruption: await pending.flush(), calls };
}

test("keys are the same only if all their bytes are", async () => {
  const long = "x".repeat(20_000);
  const keys = ["", "0", "00", "1", "01", `${long}a`, `${long}b`];
  const changes = [...keys.map((key) => [INSERT, key, "a"]), ...keys.map((key) => [UPDATE_AFTER, key, "b"])];
  const { calls } = await flush(changes, { columns: [text("id"), text("v")] });
  expect(calls).toEqual([["write", ...keys.map((key) => [key, "b"])]]);
});

test("a batch is freed once its changes are written, or at once if it has none waiting", async () => {
  const logged = table("t", COLUMNS);
  const large = "x".repeat(100_000);
  const [added, unused] = ["1", "2"].map((id) => {
    const buffer = new ChangeBuffer();
    const builder = buffer.row({ table: logged.id, columns: COLUMNS, key: ["id"] }, INSERT);
    for (const cell of [id, large]) builder.add(cell);
    builder.endRow();
    return buffer.take()[0].batch;
  });
  const { calls, pending } = recording();
  await pending.add(replicaOf(logged), allOf(added));
  for (const batch of [added, unused]) pending.release(batch);
  expect(unused.data).toHaveLength(0);
  await pending.flush();
  expect(calls).toEqual([["write", ["1", large]]]);
  expect(added.data).toHaveLength(0);
});

test("a row that comes and goes is never written, and one that changes twice is written once", async () => {
  const { calls } = await flush([
    [INSERT, "1", "a"],
    [INSERT, "2", "a"],
    [UPDATE_AFTER, "2", "b"],
    [DELETE, "1", undefined],
  ]);
  expect(calls).toEqual([["write", ["2", "b"]]]);
});

test("a parent's rows are updated in place, and deleted last", async () => {
  const changes = [
    [DELETE, "1", undefined],
    [UPDATE_AFTER, "2", "b"],
  ];
  expect((await flush(changes)).calls).toEqual([
    ["delete", ["1"], ["2"]],
    ["write", ["2", "b"]],
  ]);
  expect((await flush(changes, { referencedBy: [CHILD] })).calls).toEqual([
    ["upsert", ["2", "b"]],
    ["delete", ["1"]],
  ]);
});

test("a value that the log leaves out comes from the old row, or isn't written", async () => {
  const withOldRow = [
    [UPDATE_BEFORE, "1", "large"],
    [UPDATE_AFTER, "2", undefined],
  ];
  expect((await flush(withOldRow)).calls.at(-1)).toEqual(["write", ["2", "large"]]);
  expect((await flush([[UPDATE_AFTER, "1", undefined]])).calls).toEqual([["update", ["1"]]]);
});

test("a broken constraint asks for a replay in smaller batches, and for one row it fails", async () => {
  const failure = new TableferryError("CONSTRAINT_VIOLATION", "duplicate");
  const inserts = Array.from({ length: 32 }, (_, id) => [INSERT, String(id), "a"]);
  const batchLimits = new Map();
  expect((await flush(inserts, { failure, batchLimits })).interruption).toEqual({ kind: "replay" });
  const { calls } = await flush(inserts, { batchLimits });
  expect(calls.map((call) => call.length - 1)).toEqual(Array(16).fill(2));
  await expect(flush(inserts.slice(0, 1), { failure })).rejects.toThrow("t: duplicate");
});

/** Plays random edits on a list of rows, and gives what a log would say of them. */
function play(rows, edits, keyed) {
  const changes = [];
  for (const { kind, at, row } of edits) {
    const index = at % rows.length;
    const clashes = (own) => keyed && rows.some(([id], other) => id === row[0] && other !== own);
    if (kind === "insert" && !clashes(-1)) {
      rows.push(row);
      changes.push([INSERT, ...row]);
    } else if (kind === "delete" && rows.length > 0) {
      changes.push([DELETE, ...rows.splice(index, 1)[0]]);
    } else if (kind === "update" && rows.length > 0 && !clashes(index)) {
      changes.push([UPDATE_BEFORE, ...rows[index]], [UPDATE_AFTER, ...row]);
      rows[index] = row;
    }
  }
  return changes;
}

/** Does to a list of rows what a `ChangeTransaction` promises. */
function applyCalls(rows, calls, keyed) {
  const find = (row) => rows.findIndex(([id, v]) => id === row[0] && (keyed || v === row[1]));
  for (const [call, ...given] of calls) {
    if (call === "move") rows[find(given[0])] = given[1];
    else {
      for (const row of given) {
        const at = find(row);
        if (call === "write" || (call === "upsert" && at < 0)) rows.push(row);
        else if (at >= 0) rows.splice(at, 1, ...(call === "delete" ? [] : [row]));
      }
    }
  }
  return rows;
}

test("the net effect of any changes is that of the changes in order", async () => {
  const row = fc.tuple(fc.nat(4).map(String), fc.constantFrom(null, "", "a", "-"));
  const edit = fc.record({ kind: fc.constantFrom("insert", "update", "delete"), at: fc.nat(9), row });
  const edits = fc.array(edit, { maxLength: 40, size: "max" });
  const sorted = (rows) => rows.map((each) => JSON.stringify(each)).sort();
  const property = fc.asyncProperty(edits, edits, fc.boolean(), fc.boolean(), async (early, late, keyed, isParent) => {
    const source = [];
    play(source, early, keyed);
    const target = [...source];
    const changes = play(source, late, keyed);
    fc.pre(changes.length > 0);
    const { calls } = await flush(changes, { key: keyed ? ["id"] : null, referencedBy: isParent ? [CHILD] : [] });
    expect(sorted(applyCalls(target, calls, keyed))).toEqual(sorted(source));
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});
