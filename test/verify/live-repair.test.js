// `verify --repair --live` mends a target while its job runs.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { differences } from "../follow/random/compare.js";
import { Workload } from "../follow/random/workload.js";
import { database, series, testEach, testOn } from "../support/databases.js";
import { catchUp, expectEqual, soon, startFollowing } from "../support/following.js";
import { command, killAt, startCommand, verify } from "../support/jobs.js";
import { atMoment, keepWriting } from "../support/writing.js";

const QUICK = { job: { checkpointInterval: 100 } };
const ITEMS = `CREATE TABLE items (id int PRIMARY KEY, n int, note varchar(20));
  INSERT INTO items SELECT n, 0, 'right' FROM ${series(50)}`;
const DAMAGE = `UPDATE items SET note = 'wrong' WHERE id IN (41, 42); DELETE FROM items WHERE id IN (43, 44);
  INSERT INTO items VALUES (98, 0, 'stray'), (99, 0, 'stray')`;
const FAMILY = `CREATE TABLE parents (id int PRIMARY KEY, code int UNIQUE); INSERT INTO parents VALUES (1, 10), (2, 20);
  CREATE TABLE children (id int PRIMARY KEY, code int REFERENCES parents (code)); INSERT INTO children VALUES (1, 10), (2, 20)`;

const repairLive = (source, target) => verify(source, target, {}, { live: true, repair: true });

async function damaged(from, to) {
  const source = await database(from, ITEMS);
  const target = await database(to, to === "sqlite" ? "PRAGMA journal_mode = WAL" : undefined);
  const job = await startFollowing(source, target, QUICK);
  await target.query(DAMAGE);
  return { source, target, job };
}

async function expectEqualInTheEnd({ source, target, job }) {
  await job.stop();
  await catchUp(source, target);
  await expectEqual(source, target, ["items"]);
}

testEach(["postgres", "mysql", "sqlite"], "it writes only the wrong rows, while others keep changing", async (to) => {
  const pair = await damaged(to === "postgres" ? "mariadb" : "postgres", to);
  const stopWriting = await keepWriting(pair.source, () => "UPDATE items SET n = n + 1 WHERE id <= 40");
  const { status, stdout, stderr } = await command([
    "verify",
    pair.source.url,
    pair.target.url,
    "--live",
    "--repair",
    "--json",
  ]);
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout).tables).toMatchObject([
    { status: "same", repair: { inserted: 2, updated: 2, deleted: 2 } },
  ]);
  await stopWriting();
  await expectEqualInTheEnd(pair);
});

testEach(["postgres", "mysql"], "it doesn't undo what the source has done since the comparison", async (from) => {
  const pair = await damaged(from, "postgres");
  let newer;
  atMoment("after-comparing", () => {
    const changes = `UPDATE items SET note = 'newer' WHERE id = 41; DELETE FROM items WHERE id = 43;
      INSERT INTO items VALUES (98, 0, 'newer')`;
    // The job would stop at a key that the target has already.
    newer = pair.target.query("DELETE FROM items WHERE id = 98").then(() => pair.source.query(changes));
  });
  const { tables } = await Promise.race([pair.job.ended, repairLive(pair.source, pair.target)]);
  expect(tables).toMatchObject([{ status: "same" }]);
  await newer;
  await expectEqualInTheEnd(pair);
  expect(await pair.target.column("SELECT id FROM items WHERE note = 'newer' ORDER BY id")).toEqual(["41", "98"]);
});

testEach(["postgres", "mysql", "sqlite"], "it leaves the source's orphans, as the job does", async (to) => {
  const source = await database("postgres", FAMILY);
  const target = await database(to, to === "sqlite" ? "PRAGMA journal_mode = WAL" : undefined);
  await startFollowing(source, target, QUICK);
  await source.query("SET session_replication_role = replica; DELETE FROM parents WHERE id = 2");
  await soon(async () => expect(await target.count("parents")).toBe(1));
  const expectRepaired = async (more) => {
    const { tables, warnings } = await verify(source, target, {}, { live: true, repair: true, ...more });
    expect(tables).toMatchObject([{ status: "same" }, { status: "same" }]);
    expect(warnings.join()).toMatch(/Rows of children now refer to no row of parents/);
  };

  await target.query("DELETE FROM children WHERE id = 2");
  // Without the other table, nothing shows that the source lacks the parent too.
  const alone = await verify(source, target, { source: { tables: ["children"] } }, { live: true, repair: true });
  expect(alone.tables).toMatchObject([{ status: "failed", error: { code: "CONSTRAINT_VIOLATION" } }]);
  await expectRepaired();
  await target.query("DELETE FROM children WHERE id = 2");
  await expectRepaired({ allowExtra: true });
  await target.query("INSERT INTO parents VALUES (2, 20)");
  await expectRepaired();
  await expectEqual(source, target, ["parents", "children"]);
});

testOn("postgres").each([
  {
    cause: "a column that only the target has",
    damage: `ALTER TABLE children ADD owner int REFERENCES parents;
      INSERT INTO parents VALUES (99, 990); UPDATE children SET owner = 99`,
    hint: "or keep extra rows",
  },
  {
    cause: "an extra row that is allowed",
    damage: `DELETE FROM children WHERE id = 2; UPDATE parents SET code = 21 WHERE id = 2;
      INSERT INTO children VALUES (50, 21)`,
    allowExtra: true,
    hint: "or repair without that option",
  },
])("it makes no orphan that the source lacks, by $cause", async ({ damage, allowExtra, hint }) => {
  const [source, target] = [await database("postgres", FAMILY), await database("postgres")];
  await startFollowing(source, target, QUICK);
  await target.query(damage);
  const before = await target.rows("parents");
  const { tables } = await verify(source, target, {}, { live: true, repair: true, allowExtra });
  const refused = tables.find(({ error }) => error?.code === "CONSTRAINT_VIOLATION");
  expect(refused.error.hint).toContain(hint);
  expect(await target.rows("parents")).toEqual(before);
});

testOn("postgres")("it writes nothing if a column has been added since the comparison", async () => {
  const pair = await damaged("postgres", "postgres");
  let altering;
  atMoment("after-comparing", () => {
    altering = pair.source.query("ALTER TABLE items ADD more int; UPDATE items SET more = id WHERE id < 40");
  });
  const { tables } = await repairLive(pair.source, pair.target);
  await altering;
  expect(tables).toMatchObject([{ status: "failed", error: { code: "SCHEMA_CHANGED" } }]);
  expect(await pair.target.count("items")).toBe(50);
  expect((await repairLive(pair.source, pair.target)).ok).toBe(true);
  await expectEqualInTheEnd(pair);
});

testOn("postgres")("it is refused while a second job writes to the table", async () => {
  const { source, target } = await damaged("postgres", "postgres");
  const other = await database("postgres", "CREATE TABLE items (id int PRIMARY KEY, n int, note varchar(20))");
  await startFollowing(other, target, { mode: "append", job: { name: "second" } });
  await expect(repairLive(source, target)).rejects.toMatchObject({ code: "JOB_RUNNING" });
});

testOn("postgres")("killed before it commits, it lets the job go on, and can be run again", async () => {
  const pair = await damaged("postgres", "postgres");
  const args = ["verify", pair.source.url, pair.target.url, "--live", "--repair"];
  await killAt(args, "before-repair-commit", 1);
  expect((await command(args)).status).toBe(0);
  await expectEqualInTheEnd(pair);
});

testEach(["postgres", "mysql"], "frozen as it writes, it can't commit once the job has gone on", async (to) => {
  const pair = await damaged("postgres", to);
  const { source, target } = pair;
  const freeze = new URL("../support/freeze.js", import.meta.url).href;
  const env = { NODE_OPTIONS: `--import ${freeze}`, FREEZE_AT: "before-repair-commit" };
  const { child, ended } = startCommand(["verify", source.url, target.url, "--live", "--repair"], { env });
  onTestFinished(() => child.kill("SIGKILL"));
  await new Promise((resolve) => child.stderr.on("data", (text) => /frozen/.test(text) && resolve()));
  await source.query("UPDATE items SET note = 'newer' WHERE id = 41");
  await soon(async () => expect(await target.value("SELECT note FROM items WHERE id = 41")).toBe("newer"));
  child.kill("SIGCONT");
  expect((await ended).status).toBe(1);
  expect(await target.column("SELECT note FROM items WHERE id IN (41, 42) ORDER BY id")).toEqual(["newer", "wrong"]);
  expect((await repairLive(source, target)).ok).toBe(true);
  await expectEqualInTheEnd(pair);
});

testOn("postgres", "mysql")(
  "under random changes, it mends linked and keyless tables",
  { timeout: 600_000 },
  async () => {
    const [source, target] = [await database("postgres"), await database("mysql")];
    const workload = new Workload(source, 4, () => {});
    onTestFinished(() => workload.close());
    await workload.open();
    const job = await startFollowing(source, target, QUICK);
    let written = 0;
    const damageAndRepair = async () => {
      for (let round = 0; round < 2; round++) {
        await target.query("SET foreign_key_checks = 0");
        for (const name of ["countries", "streets", "staff", "seats"])
          await target.query(`UPDATE ${name} SET n = -5 LIMIT 3`);
        await target.query("DELETE FROM houses LIMIT 2; INSERT INTO events (id, n) VALUES (-1, -1)");
        const result = await repairLive(source, target);
        expect(result.tables.filter(({ status }) => status !== "same")).toEqual([]);
        written += result.tables.filter(({ repair }) => repair?.written).length;
        await sleep(200);
      }
    };
    await workload.during(damageAndRepair, {}, 0);
    expect(written).toBeGreaterThan(4);
    await job.stop();
    await catchUp(source, target);
    expect(await differences(source, target, workload.tables)).toEqual([]);
  },
);
