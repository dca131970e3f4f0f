// Whatever differs between the two dumps must be named by the job, for a plain copy and for a translated migration.
import { expect } from "vitest";
import { database, ENGINES, isMysql, testEach, testOn } from "../support/databases.js";
import { copy } from "../support/jobs.js";
import { dump, everyFeature, itemsOf, migrate, namesOf } from "../support/migrating.js";

/** A dump's objects, each with its name and its lines. */
function objectsOf(text, engine) {
  const plain = (line) => line.trim().replace(/[,;]$/, "");
  const objects = {
    postgres: () =>
      [...text.matchAll(/^-- Name: (.*?); Type: (.*?);.*\n--\n([\s\S]*?)(?=^--\n-- (?:Name|Postgre))/gm)].map(
        ([, name, kind, body]) => ({ kind, name, body }),
      ),
    sqlite: () =>
      text.split(/;\n(?=CREATE|PRAGMA)/).map((body) => ({
        kind: /^CREATE (VIRTUAL )?TABLE/.test(body) ? "TABLE" : "",
        name: body.slice(0, body.search(/[(\n]|$/)),
        body,
      })),
    mysql: () => [
      ...[...text.matchAll(/^CREATE TABLE (.*) \(\n[\s\S]*?;$/gm)].map(([body, name]) => ({
        kind: "TABLE",
        name,
        body,
      })),
      ...[...text.matchAll(/(?:VIEW|TRIGGER|EVENT|FUNCTION|PROCEDURE|SEQUENCE) (?:IF EXISTS )?[`"]?\w+/g)].map(
        ([body]) => ({ kind: "", name: body, body }),
      ),
    ],
  };
  return objects[isMysql(engine) ? "mysql" : engine]().map((object) => ({
    ...object,
    lines: object.body.split("\n").map(plain).filter(Boolean),
  }));
}

/** Other spellings of the same thing, which a created table is documented to have. */
const RESPELT = {
  // A serial column becomes an identity column.
  postgres: /_id_seq|^SET |^ALTER TABLE ONLY \S+$/,
  mysql: /^\) ENGINE=InnoDB|^(UNIQUE )?KEY `turn`/,
  sqlite: /^CREATE TABLE|^\)$|^PRIMARY KEY/,
};

/** The lines of the source's dump that the target's lacks, and that no item accounts for. */
async function unnamed(source, target, result) {
  // MySQL prints a column's collation only where it isn't its table's, so those are compared by the catalog.
  const bare = (line) =>
    line
      .replace(/["`]| (CHARACTER SET|COLLATE) \w+_?\w*(?= |$)| ON UPDATE (RESTRICT|NO ACTION)|^\/\*!\d+ /g, "")
      .toLowerCase();
  const present = new Set(objectsOf(await dump(target), target.engine).flatMap(({ lines }) => lines.map(bare)));
  const items = itemsOf(result);
  const words = items.flatMap(({ name }) =>
    name.split(", ").map((each) => bare(each).replace(/\(.*|^public\.| on .*/g, "")),
  );
  const definitions = items.flatMap(({ sql }) => (sql ? bare(sql) : []));
  const isNamed = (text) => words.some((word) => new RegExp(`\\b${word.replace(/\W/g, "\\$&")}\\b`).test(bare(text)));
  const tables = new Set(result.tables.map(({ source: label }) => bare(label).split(".").at(-1)));
  return objectsOf(await dump(source), source.engine).flatMap(({ kind, name, lines }) => {
    // A copied table's own name accounts for none of its lines.
    const isCopied = kind === "TABLE" && [...tables].some((table) => bare(name).trim().endsWith(table));
    if (!isCopied && isNamed(name)) return [];
    const isKnown = (line) =>
      present.has(bare(line)) ||
      isNamed(line) ||
      definitions.some((sql) => sql.includes(bare(line)) || bare(line).endsWith(sql));
    const respelt = RESPELT[isMysql(source.engine) ? "mysql" : source.engine];
    return respelt.test(name)
      ? []
      : lines.filter((line) => !isKnown(line) && !respelt.test(line)).map((line) => `${name}: ${line}`);
  });
}

testEach(ENGINES, "a copy names all in which the two dumps differ", async (engine) => {
  const [source, target] = [await everyFeature(engine), await database(engine)];
  const result = await copy(source, target);
  expect(await unnamed(source, target, result)).toEqual([]);
  const collations = `SELECT table_name, column_name, collation_name FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name IN ('people', 'log') ORDER BY 1, 2`;
  if (isMysql(engine)) expect(await target.query(collations)).toEqual(await source.query(collations));
  const withoutViews = { ...result, leftBehindItems: [] };
  expect((await unnamed(source, target, withoutViews)).length).toBeGreaterThan(0);
});

testOn("postgres")("each item says whether it changes behaviour", async () => {
  const items = itemsOf(await copy(await everyFeature("postgres"), await database("postgres")));
  const affecting = (affects) =>
    items.filter((item) => item.affects === affects).map(({ kind, name }) => `${kind} ${name}`);
  expect(affecting("behaviour")).toEqual(
    expect.arrayContaining([
      "unique index people_glad",
      "exclusion constraint bookings_room_during_excl",
      "DEFERRABLE key bookings_code_key",
      "NULLS NOT DISTINCT bookings_code_key",
      "shared sequence shared_ids",
      "sequence tickets",
      "view names",
      "procedure public.tidy()",
      "extension btree_gist",
    ]),
  );
  expect(affecting("speed")).toEqual(
    expect.arrayContaining(["index people_tags", "INCLUDE of an index people_size", "UNLOGGED scratch"]),
  );
});

testOn("mariadb", "postgres")("between engines, a copy names what the types no longer enforce", async () => {
  const result = await copy(await everyFeature("mariadb"), await database("postgres"));
  expect(namesOf(result)).toEqual(
    expect.arrayContaining([
      "case-insensitive key email",
      "enum people_feeling_enum",
      "set people_rights_set",
      "range people_id_range",
      "unique prefix key by_start",
      "invisible column secret",
      "event tidy_up",
    ]),
  );
  expect(result.tables.find(({ source }) => source.endsWith("people")).leftBehind).toContain("index by_start");
});

for (const [from, to] of [
  ["postgres", "mysql"],
  ["postgres", "sqlite"],
  ["mysql", "postgres"],
  ["mariadb", "sqlite"],
  ["sqlite", "mariadb"],
]) {
  testOn(from, to)(`${from} to ${to}: a schema with every feature keeps all its rows`, async () => {
    const result = await migrate(await everyFeature(from), await database(to));
    expect(result.tables.flatMap(({ error }) => error ?? [])).toEqual([]);
    expect(result.verified.filter(({ status }) => status !== "same")).toEqual([]);
    expect(namesOf(result).filter((name) => /^trigger \w*logged/.test(name)).length).toBeGreaterThan(0);
  });
}
