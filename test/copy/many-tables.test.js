// In a job of many small tables, steps share transactions.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { startProxy } from "@tableferry/testkit";
import { expect, onTestFinished } from "vitest";
import { database, LONG, testOn } from "../support/databases.js";
import { command, copy, killAt, tryCopy } from "../support/jobs.js";

const NAMES = Array.from({ length: 48 }, (_, at) => `t${String(at).padStart(2, "0")}`);
const each = (sql) => NAMES.map(sql).join(";");
const source = () =>
  database(
    "postgres",
    each(
      (name, at) => `CREATE TABLE ${name} (id int PRIMARY KEY, n int); CREATE INDEX ON ${name} (n);
      INSERT INTO ${name} SELECT i, ${at} FROM generate_series(1, ${at}) i`,
    ),
  );
/** No key stops a row from arriving twice. */
const KEYLESS = each((name) => `CREATE TABLE ${name} (id int, n int)`);

async function expectAll(target, names = NAMES) {
  for (const name of names) {
    const count = NAMES.indexOf(name);
    expect(await target.rows(name), name).toEqual(Array.from({ length: count }, (_, i) => [`${i + 1}`, `${count}`]));
  }
}

for (const engine of ["postgres", "sqlite"]) {
  testOn("postgres")(`${engine}: each table arrives once, however often the job is killed`, async () => {
    const from = await source();
    for (const before of [undefined, KEYLESS]) {
      const to = await database(engine, before);
      const args = ["copy", from.url, to.url, "--parallelism", "2"];
      for (const name of ["after-bundle", "before-commit", ...(LONG ? ["after-commit", "after-batch"] : [])]) {
        await killAt(args, name, 3);
      }
      expect((await command(args)).status).toBe(0);
      await expectAll(to);
      expect(await to.tables()).toEqual(NAMES);
      if (!before) expect([await to.primaryKey("t47"), await to.indexes("t47")]).toEqual([["id"], ["t47_n_idx"]]);
    }
  });
}

testOn("postgres")("a table that fails takes none of its companions with it", async () => {
  const [from, to] = [await source(), await database("postgres", `${KEYLESS}; ALTER TABLE t20 ADD CHECK (id < 5)`)];
  const { tables } = await tryCopy(from, to);
  expect(tables.filter(({ status }) => status !== "done")).toMatchObject([{ source: "public.t20", rows: 0 }]);
  expect(tables.find(({ source }) => source === "public.t21").rows).toBe(21);
  await expectAll(to, NAMES.toSpliced(20, 1));
});

testOn("postgres")("a shared commit whose answer is lost isn't done again", async () => {
  const [from, to] = [await source(), await database("postgres", KEYLESS)];
  const proxy = await startProxy(to.url);
  let [commits, lost] = [0, undefined];
  const onMoment = (name) => {
    if (name === "before-commit" && ++commits === 3) lost = proxy.loseAnswer(/COMMIT$/);
  };
  subscribe("tableferry:moment", onMoment);
  onTestFinished(() => unsubscribe("tableferry:moment", onMoment) && proxy.close());
  const result = await copy(from, proxy, { job: { parallelism: 1 } });
  await lost;
  expect(commits).toBe(8);
  expect(result.tables.map(({ rows }) => rows).sort((a, b) => a - b)).toEqual([...NAMES.keys()]);
  await expectAll(to);
});
