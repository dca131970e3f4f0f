// Runs `migrate`, and dumps a schema with its engine's own program.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { findProgram } from "@tableferry/testkit/internal";
import { database, isMysql, server } from "./databases.js";
import { tryCopy } from "./jobs.js";

/** The result, even of a job that leaves something behind. */
export const migrate = (from, to, { job, ...more } = {}) =>
  tryCopy(from, to, { definitions: "full", triggers: "off", job: { verify: true, strict: true, ...job }, ...more });

export const itemsOf = (result) => [...result.tables, result].flatMap(({ leftBehindItems }) => leftBehindItems);
export const namesOf = (result) => itemsOf(result).map(({ kind, name }) => `${kind} ${name}`);

/** A database that uses every feature of its engine. */
export async function everyFeature(engine) {
  const path = new URL(`../migrate/schemas/${isMysql(engine) ? "mysql" : engine}.sql`, import.meta.url);
  const script = readFileSync(path, "utf8");
  const db = await database(engine);
  // One at a time, as MySQL's client sends them.
  for (const statement of isMysql(engine) ? script.trim().split(/;$/m).filter(Boolean) : [script])
    await db.query(statement);
  return db;
}

const output = async (program, args) => (await promisify(execFile)(program, args, { maxBuffer: 2 ** 28 })).stdout;

/** The schema without owners and grants, and without what a job that hasn't been forgotten keeps. */
export async function dump(db) {
  if (db.engine === "sqlite") {
    const statements = await db.column(
      "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite%' ORDER BY type, name",
    );
    return [...statements, `PRAGMA user_version = ${await db.value("SELECT * FROM pragma_user_version")}`].join(";\n");
  }
  if (db.engine === "postgres") {
    const program = findProgram("pg_dump", [db.programs ?? server("postgres").programs ?? ""]);
    const text = await output(program, ["--schema-only", "--no-owner", "--no-privileges", db.url]);
    // The entry of `public` is there only if it has another owner.
    return text.replace(/^\\(un)?restrict .*$/gm, "").replace(/--\n-- Name: public; Type: SCHEMA.*?creates it\n+/s, "");
  }
  const { hostname, port, username, password } = new URL(db.url);
  const login = [`--host=${hostname}`, `--port=${port}`, `--user=${username}`, `--password=${password}`];
  const what = ["--no-data", "--routines", "--events", "--skip-comments", "--skip-lock-tables", "--no-tablespaces"];
  const program = findProgram(db.engine === "mysql" ? "mysqldump" : "mariadb-dump", [server(db.engine).programs ?? ""]);
  const text = await output(program, ["--no-defaults", ...login, ...what, db.name]);
  // MySQL keeps a body's last semicolon if it came along with other statements, as the samples' do.
  return text
    .replace(/;( \*\/;;$)|; (;;$)/gm, "$1$2")
    .replaceAll(db.name, "db")
    .replace(/DEFINER=\S+?[`"]@[`"]\S+?[`"] ?/g, "");
}
