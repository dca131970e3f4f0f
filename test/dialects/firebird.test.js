// The guide's full example, on a server whose SQL is narrower than the others'.
import { fileURLToPath } from "node:url";
import { conformance } from "@tableferry/conformance/vitest";
import { run } from "@tableferry/core";
import firebird from "tableferry-dialect-firebird";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { database } from "../support/databases.js";
import { hasFirebird, startFirebird } from "../support/firebird.js";
import { command, dialects, startCrashing } from "../support/jobs.js";
import { chinook, expectSameRows, hasSamples } from "../support/samples.js";

describe.skipIf(!hasFirebird && !process.env.CI)("firebird", () => {
  let server;
  beforeAll(async () => {
    server = await startFirebird();
  });
  afterAll(() => server?.stop());

  conformance({
    dialect: firebird,
    tiers: ["source", "target"],
    createDatabase: async () => ({ url: server.newUrl(), close() {} }),
  });

  // The dialect is installed in this folder.
  const cwd = fileURLToPath(new URL(".", import.meta.url));

  test.skipIf(!hasSamples)("Chinook goes in, through a kill, and comes back", async () => {
    const [source, back] = [await chinook("sqlite"), await database("sqlite")];
    const url = server.newUrl();
    const args = ["copy", source.url, url, "--split-size", "2000", "--verify"];
    const env = { CRASH_NAME: "after-commit", CRASH_NUMBER: 4, CRASH_DELAY: "none" };
    expect((await startCrashing(args, env, cwd).ended).killedAt).toBe("after-commit");
    const resumed = await command(args, { cwd });
    expect(resumed).toMatchObject({ status: 0, stderr: expect.stringContaining("Resuming the job") });
    expect(await command(["copy", url, back.url, "--split-size", "2000"], { cwd })).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("checks, identities and triggers: the firebird dialect can't tell"),
    });
    expect(await expectSameRows(source, back, await source.tables())).toBe(15_607);
    expect(await back.foreignKeys()).toEqual(await source.foreignKeys());
  });

  test("an upsert refuses two keys that are one in the target", async () => {
    const source = await database(
      "sqlite",
      "CREATE TABLE t (k text PRIMARY KEY, v int); INSERT INTO t VALUES ('z', 0)",
    );
    const job = { source: { url: source.url }, target: { url: server.newUrl(), dialect: firebird, mode: "upsert" } };
    await run(job, { dialects });
    await source.query("INSERT INTO t VALUES ('a', 1), ('a ', 2)");
    await expect(run(job, { dialects })).rejects.toThrow(/two rows for t have the same k/);
  });

  test("linked tables are replaced in place", async () => {
    const source = await database(
      "sqlite",
      `CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE c (p int REFERENCES p (id) ON DELETE RESTRICT);
       INSERT INTO p VALUES (1); INSERT INTO c VALUES (1)`,
    );
    const target = { url: server.newUrl(), dialect: firebird, mode: "replace" };
    for (const id of [2, 3]) {
      await source.query(`INSERT INTO p VALUES (${id}); INSERT INTO c VALUES (${id})`);
      const { verified, tables } = await run({ source: { url: source.url }, target, verify: true }, { dialects });
      expect([verified.map(({ targetRows }) => targetRows), tables.flatMap(({ leftBehind }) => leftBehind)]).toEqual([
        [id, id],
        [],
      ]);
    }
  });
});
