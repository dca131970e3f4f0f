// What a copy makes of a source that is known only through the standard's views.
import { run } from "@tableferry/core";
import pgwire from "tableferry-dialect-pgwire";
import { expect } from "vitest";
import { database, testOn } from "../support/databases.js";
import { dialects } from "../support/jobs.js";

async function copy(schema, { tables, definitions } = {}) {
  const [from, to] = [await database("postgres", schema), await database("postgres")];
  const source = { url: from.url, dialect: { ...pgwire, schemes: ["postgres"] }, tables };
  return { to, result: await run({ source, target: { url: to.url, definitions } }, { dialects }) };
}

const named = (items = []) => items.map(({ kind, name }) => `${kind}: ${name}`);

testOn("postgres")("a foreign key is carried if it is certain, and otherwise named", async () => {
  const { to, result } = await copy(`
    CREATE TABLE p (a int, b int, c int UNIQUE, PRIMARY KEY (a, b));
    CREATE TABLE q (c int PRIMARY KEY);
    CREATE SCHEMA other;
    CREATE TABLE other.r (c int PRIMARY KEY);
    CREATE TABLE crossed (x int, y int, CONSTRAINT up FOREIGN KEY (y, x) REFERENCES p (b, a) ON DELETE CASCADE);
    CREATE TABLE twin_1 (c int CONSTRAINT twin REFERENCES p (c));
    CREATE TABLE twin_2 (c int CONSTRAINT twin REFERENCES q);
    CREATE TABLE strict (x int, y int, CONSTRAINT whole FOREIGN KEY (x, y) REFERENCES p MATCH FULL);
    CREATE TABLE far (c int CONSTRAINT away REFERENCES other.r)`);
  const keys = await to.query("SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'");
  expect(keys.flatMap(Object.values)).toEqual(["FOREIGN KEY (y, x) REFERENCES p(b, a) ON DELETE CASCADE"]);
  expect(result.tables.flatMap((table) => named(table.leftBehindItems)).sort()).toEqual([
    "foreign key: away",
    "foreign key: twin",
    "foreign key: twin",
    "foreign key: whole",
  ]);
});

const UNSEEN = "any: unseen defaults, checks, identities and triggers";
const VIEWS = "any: views, routines and sequences";

testOn("postgres")("a job says what its source's dialect can't tell", async () => {
  const schema = "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY)";
  for (const definitions of ["basic", "full"]) {
    const whole = await copy(schema, { definitions });
    expect(named(whole.result.leftBehindItems), definitions).toEqual([UNSEEN, VIEWS]);
    const one = await copy(schema, { definitions, tables: ["t"] });
    expect(named(one.result.leftBehindItems), definitions).toEqual([UNSEEN]);
  }
});
