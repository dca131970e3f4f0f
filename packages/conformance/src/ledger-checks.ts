import { strict as assert } from "node:assert";
import { run } from "@tableferry/core";
import { BatchBuilder } from "@tableferry/sdk";
import { INTEGER } from "./catalog-checks.js";
import { ChangeTarget } from "./change-target.js";
import type { Check } from "./check-context.js";

const CLAIM = { job: "job", run: "first" };

export const LEDGER_CHECKS: Check[] = [
  {
    name: "ledger: a step happens once, and only for the run that has the job",
    needs: "ledger",
    async run(context) {
      const step = (run: string, key: string) =>
        context.withSink(async (sink) => {
          const transaction = await sink.begin({ checkReferences: true, fence: { ...CLAIM, run, step: key } });
          await transaction.commit({ [key]: `'${run}' \\u00e9` });
        });
      await context.withSink(async ({ ledger }) => ledger?.add({ ...CLAIM, format: 1 }));
      await step("first", "a");
      await assert.rejects(step("first", "a"), { code: "JOB_RUNNING" }, "a step that is done must not begin again");
      await context.withSink(async ({ ledger }) => ledger?.takeOver({ ...CLAIM, run: "second", format: 1 }));
      await assert.rejects(step("first", "b"), { code: "JOB_RUNNING" }, "a run that was taken over must not write");
      await context.withSink(async ({ ledger }) => {
        assert.deepEqual([...((await ledger?.entries("job")) ?? [])], [["a", "'first' \\u00e9"]]);
        await ledger?.remove({ ...CLAIM, run: "second" });
        assert.deepEqual(await ledger?.jobs(), []);
      });
    },
  },
  {
    name: "ledger: seizing a lock ends the transaction of the connection that had it",
    needs: "ledger",
    async run(context) {
      const options = { checkReferences: true, fence: { ...CLAIM, step: "a" } };
      await context.withSink(async (first) => {
        await first.ledger?.add({ ...CLAIM, format: 1 });
        await first.ledger?.seize?.("work");
        const open = await first.begin(options);
        if (!first.ledger?.seize) await open.abort();
        await context.withSink(async (second) => {
          await second.ledger?.seize?.("work");
          await (await second.begin(options)).commit({ a: "second" });
          await assert.rejects(open.commit({ a: "first" }));
          assert.equal((await second.ledger?.entries("job"))?.get("a"), "second");
        });
      });
    },
  },
  {
    name: "ledger: an upsert that is aborted doesn't count as done",
    needs: "ledger",
    async run(context) {
      if (!(await context.has("upsert"))) return "the dialect has no upsert";
      await context.write([{ name: "items", columns: {}, primaryKey: ["n"], rows: [] }]);
      await ChangeTarget.on(context, async (target) => {
        const { id, columns } = await target.table("items");
        const rows = new BatchBuilder({ table: id, columns, key: ["n"] });
        rows.add("1");
        rows.endRow();
        await target.sink.ledger?.add({ ...CLAIM, format: 1 });
        const transaction = await target.sink.upsert?.begin({ checkReferences: true, fence: { ...CLAIM, step: "a" } });
        await transaction?.write(rows.finish());
        await transaction?.abort();
      });
      const entries = await context.withSink(async ({ ledger }) => [...((await ledger?.entries("job")) ?? [])]);
      const wayOut = "If creating a stage commits, replace staging.create, or set noTemporaryTables.";
      assert.deepEqual(entries, [], `the upsert committed its step before its rows. ${wayOut}`);
      assert.deepEqual(await context.read("items"), [], "the aborted row is there");
      return undefined;
    },
  },
  {
    name: "ledger: an interrupted job resumes with each row once",
    needs: "ledger",
    async run(context) {
      const tables = ["a", "b", "c"].map((name) => ({ name, columns: { k: INTEGER }, rows: [["1"], ["1"]] }));
      const job = { ...context.job(tables), parallelism: 1 };
      const controller = new AbortController();
      await assert.rejects(
        run(job, { signal: controller.signal, onEvent: (event) => event.type === "table-ended" && controller.abort() }),
        { code: "ABORTED" },
      );
      const resumed = await run(job);
      assert.ok(
        resumed.tables.some((table) => table.resumedRows === 2),
        "the finished table was loaded again",
      );
      for (const { name } of tables) assert.equal((await context.read(name)).length, 2);
    },
  },
];
