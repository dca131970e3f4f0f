import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { database, scratchFolder, testOn } from "../support/databases.js";
import { command } from "../support/jobs.js";
import { knexConfig } from "../support/knex.js";

const ONE_ROW = "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)";
const LOCAL = '{ client: "better-sqlite3", connection: { filename: "test.db" } }';

/** A folder with these files, and `test.db`. */
async function project(files) {
  const folder = dirname((await database("sqlite", ONE_ROW)).path);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

test("a knexfile's paths start in its folder, and the command's in the working directory", async () => {
  const folder = await project({ "knexfile.mjs": `export default async () => ({ development: ${LOCAL} });` });
  const cwd = join(folder, "elsewhere");
  mkdirSync(cwd);
  const copied = await command(["copy", "knex:development", "sqlite:out.db", "--knexfile", "../knexfile.mjs"], { cwd });
  expect(copied.status, copied.stderr).toBe(0);
  expect((await command(["read", `sqlite:${join(cwd, "out.db")}`])).stdout).toContain('{"id":1}');
});

test("the knexfile in the working directory is found, may have one configuration, and logs apart from the rows", async () => {
  const config = `{ ...${LOCAL}, pool: { afterCreate() {} } }`;
  const cwd = await project({ "knexfile.js": `console.log("loaded"); module.exports = ${config};` });
  const { stdout, stderr } = await command(["read", "knex:default"], { cwd });
  expect(JSON.parse(stdout).input).toEqual({ id: 1 });
  expect(stderr).toMatch(/loaded\n.*knex:default: .* pool.afterCreate isn't run/);
});

testOn("postgres")("job files and status take knex: URLs, and the password may come from a variable", async () => {
  const target = await database("postgres");
  const { connection } = knexConfig(target);
  const staging = JSON.stringify(knexConfig(target, { password: undefined }));
  const cwd = await project({
    "db.mjs": `export const development = ${LOCAL}; export const staging = ${staging};`,
    "job.conf": `env { knexfile = db.mjs }
      source { Jdbc { url = "knex:development", table_path = t } }
      sink { Jdbc { url = "knex:staging", generate_sink_sql = true } }`,
  });
  const options = { cwd, env: { TABLEFERRY_TARGET_PASSWORD: connection.password } };
  const ran = await command(["run", "job.conf"], options);
  expect(ran.status, ran.stderr).toBe(0);
  expect(await target.rows("t")).toEqual([["1"]]);
  const shown = await command(["status", "knex:staging", "--knexfile", "db.mjs"], options);
  expect(shown.status, shown.stderr).toBe(0);
});

test.each([
  ["knexfile.json", '\uFEFF{ "client": { "client": "better-sqlite3", "connection": { "filename": "test.db" } } }'],
  ["KNEXFILE.JS", `module.exports = { client: ${LOCAL} };`],
])("%s is read, and an environment may be called client", async (name, text) => {
  const cwd = await project({ [name]: text });
  const { stdout, stderr } = await command(["read", "knex:client", "--knexfile", name], { cwd });
  expect(stdout, stderr).toContain('{"id":1}');
});

test.each([
  ["tables knex:production", "require('./absent')", /Cannot find module.*Install the packages/s],
  ["tables knex:production", "module.exports = null", /Export an object with a configuration/],
  ["tables knex:production", undefined, /this folder has no knexfile.*--knexfile/s],
  ["tables knex:production --knexfile other.js", undefined, /there is no file other.js/],
  ["tables knex:prodution", `exports.production = ${LOCAL}`, /no environment prodution.*Did you mean production\?/s],
  ["tables knex:production", "throw new Error('no secrets')", /can't be loaded: no secrets.*Correct the file/s],
  ["tables knex:production", "exports.production = { client: 'pg' }", /knex:production: .* has no connection/],
  ["tables sqlite:a.db --knexfile knexfile.js", "", /--knexfile has no effect without a knex: URL/],
])("%s is refused, with the knexfile %s", async (line, text, message) => {
  const cwd = scratchFolder();
  if (text !== undefined) writeFileSync(join(cwd, "knexfile.js"), text);
  const { status, stderr } = await command(line.split(" "), { cwd });
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});
