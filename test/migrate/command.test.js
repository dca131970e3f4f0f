import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "@tableferry/testkit/internal";
import { expect, test } from "vitest";
import { database, scratchFolder, server, testEach, testOn } from "../support/databases.js";
import { command, failure } from "../support/jobs.js";
import { dump, everyFeature, migrate } from "../support/migrating.js";

const ODD_NAME = "<img src=x>\nDROP TABLE t; --";
const withTrigger = () =>
  database(
    "sqlite",
    `CREATE TABLE t (id INTEGER PRIMARY KEY, n int CHECK (n > 0)); INSERT INTO t VALUES (1, 1);
     CREATE TRIGGER "${ODD_NAME}" AFTER INSERT ON t BEGIN\nSELECT 1;\nEND`,
  );

testOn("postgres")("migrate exits with 4 for what changes behaviour, and says it even under --quiet", async () => {
  const [source, target] = [await withTrigger(), await database("postgres")];
  const [todo, report] = ["todo.sql", "report.html"].map((name) => join(scratchFolder(), name));
  const args = ["migrate", source.url, target.url, "--quiet", "--json", "--todo", todo, "--report", report];
  const { status, stdout, stderr } = await command(args);
  expect([status, stderr]).toEqual([4, expect.stringMatching(/warning: Left behind.*t: trigger <img.*LEFT_BEHIND/s)]);
  expect(stderr).toContain("will behave differently without: trigger (1) [LEFT_BEHIND]");
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    verified: [{ status: "same" }],
    tables: [{ rows: 1, leftBehindItems: [{ kind: "trigger", name: ODD_NAME, affects: "behaviour" }] }],
    leftBehindItems: [],
  });
  expect(await target.tables()).toEqual(["t"]);

  const script = readFileSync(todo, "utf8");
  expect(script).toMatch(/-- Why: .*\n-- In the source:\n-- {3}CREATE TRIGGER/);
  expect(script.split("\n").filter((line) => line !== "" && !line.startsWith("--"))).toEqual([]);
  const page = readFileSync(report, "utf8");
  expect(page).toContain("&#60;img src=x&#62;");
  expect(page).not.toMatch(/<(img|script|link)|https?:/);
});

testOn("postgres")("copy says the same and exits with 0, unless it is strict", async () => {
  const source = await withTrigger();
  const plain = await command(["copy", source.url, (await database("postgres")).url, "--quiet"]);
  expect([plain.status, plain.stderr]).toEqual([
    0,
    expect.stringContaining("check t_n_check: only --definitions full"),
  ]);
  expect((await command(["copy", source.url, (await database("postgres")).url, "--strict"])).status).toBe(4);
});

test("a file that can't be written is refused before the job", async () => {
  const [source, target] = [await withTrigger(), await database("sqlite")];
  const { status, stderr } = await command([
    "migrate",
    source.url,
    target.url,
    "--report",
    join(scratchFolder(), "no", "r.html"),
  ]);
  expect([status, stderr, await target.tables()]).toEqual([2, expect.stringContaining("--report can't write"), []]);
});

test("verify's report shows the rows that differ", async () => {
  const table = (text) =>
    database("sqlite", `CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, '${text}')`);
  const report = join(scratchFolder(), "report.html");
  expect((await command(["verify", (await table("<b>")).url, (await table("a")).url, "--report", report])).status).toBe(
    3,
  );
  expect(readFileSync(report, "utf8")).toMatch(/Differences.*changed id = .*source &#39;&#60;b&#62;/s);
});

testOn("postgres")("the script of plan --sql, and --schema-only, make the schema and no rows", async () => {
  const [source, scripted, empty] = [
    await everyFeature("postgres"),
    await database("postgres"),
    await database("postgres"),
  ];
  const { stdout: input } = await command(["plan", source.url, scripted.url, "--definitions", "full", "--sql"]);
  const psql = findProgram("psql", [server("postgres").programs ?? ""]);
  const env = { ...process.env, PGOPTIONS: "-c standard_conforming_strings=on" };
  execFileSync(psql, ["-Xq", "-v", "ON_ERROR_STOP=1", scripted.url], { input, env, stdio: "pipe" });
  expect((await command(["migrate", source.url, empty.url, "--schema-only"])).status).toBe(0);
  const expected = await dump(source);
  expect([await dump(scripted), await dump(empty), await empty.count("people")]).toEqual([expected, expected, 0]);
});

const TABLES =
  "CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE t (id int PRIMARY KEY, p int REFERENCES p (id), v int)";
const COUNTING = {
  postgres: `CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO fired VALUES (1); RETURN NULL; END';
    CREATE TRIGGER counted AFTER INSERT OR UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION spoil()`,
  sqlite: ["INSERT", "UPDATE", "DELETE"]
    .map((event) => `CREATE TRIGGER on_${event} AFTER ${event} ON t BEGIN INSERT INTO fired VALUES (1); END`)
    .join("; "),
  mariadb: "CREATE TRIGGER counted AFTER INSERT ON t FOR EACH ROW INSERT INTO fired VALUES (1)",
};
const application = (engine) =>
  database(engine, `${TABLES}; CREATE TABLE fired (n int); INSERT INTO t VALUES (1, NULL, 0); ${COUNTING[engine]}`);

testEach(
  ["postgres", "sqlite"],
  "the application's own schema takes rows with its triggers off, in each mode",
  async (engine) => {
    const source = await database(
      "sqlite",
      `${TABLES}; INSERT INTO p VALUES (1); INSERT INTO t VALUES (1, 1, 5), (2, 1, 6)`,
    );
    for (const mode of ["truncate", "upsert", "replace"]) {
      const target = await application(engine);
      const before = await dump(target);
      const { ok, warnings } = await migrate(source, target, { mode });
      expect([ok, warnings, await target.count("fired"), await dump(target)], mode).toEqual([
        true,
        [expect.stringContaining("no definition was added")],
        0,
        before,
      ]);
      await target.query("DELETE FROM t WHERE id = 2");
      expect(await target.count("fired")).toBe(1);
    }
  },
);

testOn("postgres")("foreign keys are still checked where they are off along with the triggers", async () => {
  const source = await database("sqlite", `PRAGMA foreign_keys = OFF; ${TABLES}; INSERT INTO t VALUES (2, 9, 6)`);
  const { tables } = await migrate(source, await application("postgres"), { mode: "append" });
  expect(tables.flatMap(({ error }) => error?.code ?? [])).toEqual(["CONSTRAINT_VIOLATION"]);
});

testOn("mariadb")("a target that can't turn its triggers off is refused, with the way out", async () => {
  const [source, target] = [await database("sqlite", TABLES), await application("mariadb")];
  expect(await failure(migrate(source, target, { mode: "upsert" }))).toMatchObject({
    code: "UNSAFE_TARGET",
    message: expect.stringContaining("would fire (counted)"),
    hint: expect.stringContaining('`triggers: "fire"`'),
  });
  expect((await migrate(source, target, { mode: "upsert", triggers: "fire" })).ok).toBe(true);
});
