// Filters, computed columns, masks and merged tables for the random workload, and what they should give.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { differing, rowsOf } from "./compare.js";
import { table } from "./schema.js";

/** Both go into the table `shards`. */
export const shards = () => ({ shard_a: table({}), shard_b: table({}) });

/** It is the same SQL for us and for each source. */
const CONDITION = "coalesce(n, 0) % 3 <> 1";
const FILTERED = ["houses", "owners", "staff", "documents", "drafts", "shard_b"];
const MASKS = { "countries.code": "digits", "seats.id": "hash", "documents.body": "text" };
/** With the columns that refer to them. */
const MASKED = /^(countries\.code|\w+\.country|seats\.id|tickets\.(seat|spare)|documents\.body)$/;

/** Writes the job's file, and returns the command's arguments. */
export function ruledJob(from, to, { parallelism, splitSize }, folder) {
  const source = {
    plugin_name: "Jdbc",
    url: from,
    "split-size": splitSize,
    filter: FILTERED.map((name) => `${name}=${CONDITION}`),
    set: ["*.twice=n * 2", "shard_b.id=id + 1000"],
    rename: ["*.n=number"],
    mask: Object.entries(MASKS).map((rule) => rule.join("=")),
    // The foreign keys come and go.
    link: ["*.country=countries.code", "tickets.seat=seats.id", "tickets.spare=seats.id"],
  };
  const route = [{ from: "shard_*", into: "shards" }];
  // A column may be a number in one of the merged tables, and text in the other.
  const type = ["shard_*.*=varchar(20)"];
  const sink = { plugin_name: "Jdbc", url: to, mode: "create", "schema-changes": "evolve", route, type };
  const path = join(folder, "job.json");
  writeFileSync(path, JSON.stringify({ env: { parallelism, follow: true }, source: [source], sink: [sink] }));
  return ["run", path];
}

/** Compares what the source's own SQL gives with the target. The masked columns are left to `verify`. */
export async function ruledDifferences(source, target) {
  const names = await source.tables();
  const columnsOf = async (name) => Object.keys(await source.columns(name));
  const merged = [...new Set([...(await columnsOf("shard_a")), ...(await columnsOf("shard_b"))])];
  const expectedRows = async (name, columns) => {
    const value = (column) => (name === "shard_b" && column === "id" ? "id + 1000" : source.quote(column));
    const own = await columnsOf(name);
    const list = columns.map((column) => (own.includes(column) ? value(column) : "NULL"));
    return rowsOf(source, name, [...list, "n * 2"], FILTERED.includes(name) ? CONDITION : undefined);
  };
  const compare = async (into, sources, columns) => {
    const expected = (await Promise.all(sources.map((name) => expectedRows(name, columns)))).flat();
    const list = [...columns.map((column) => (column === "n" ? "number" : column)), "twice"].map(target.quote);
    return differing(`rows of ${into} (${list})`, expected, await rowsOf(target, into, list));
  };
  const found = await compare("shards", ["shard_a", "shard_b"], merged);
  for (const name of names.filter((each) => !each.startsWith("shard_"))) {
    const columns = (await columnsOf(name)).filter((column) => !MASKED.test(`${name}.${column}`));
    found.push(...(await compare(name, [name], columns)));
  }
  const bodies = await target.query("SELECT body FROM documents");
  return bodies.some(([body]) => body?.includes("😀")) ? [...found, "an original is in documents.body"] : found;
}
