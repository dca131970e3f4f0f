// Compares the target with the source through the servers' own drivers.
import { createHash } from "node:crypto";

const LEDGER = /^_tableferry_(jobs|entries)$/;
const MOST_SHOWN = 8;

/** The items of `these` that are left when each of `those` has cancelled one. */
function without(these, those) {
  const left = [...those];
  return these.filter((item) => !left.includes(item) || !left.splice(left.indexOf(item), 1));
}

export function differing(what, expected, found, allowed = expected) {
  const describe = (how, items) =>
    items.length > 0 ? `${what}: ${items.length} ${how}: ${items.slice(0, MOST_SHOWN).join("; ")}` : [];
  return [describe("missing", without(expected, found)), describe("extra", without(found, allowed))].flat();
}

function shorten(value) {
  if (value === null || (typeof value === "string" && value.length < 40)) return value;
  return `${value.length} long, ${createHash("sha1").update(value).digest("hex").slice(0, 12)}`;
}

/** `list` is SQL for each value. */
export async function rowsOf(db, name, list, where = "1 = 1") {
  const rows = await db.query(`SELECT ${list} FROM ${db.quote(name)} WHERE ${where}`);
  return rows.map((row) => JSON.stringify(row.map(shorten))).sort();
}

/** Whether each row has a parent that is spelt the same, and so would have it under any collation. */
async function isSatisfied(source, tables, name, { columns, parent }) {
  const keys = await rowsOf(source, parent, tables[parent].key);
  return (await rowsOf(source, name, columns)).every((row) => JSON.parse(row).includes(null) || keys.includes(row));
}

/** One line for each way in which the target's tables, columns, rows or foreign keys differ from the source's. */
export async function differences(source, target, tables) {
  const names = await source.tables();
  const copied = (await target.tables()).filter((name) => !LEDGER.test(name));
  const found = differing("tables", names, copied);
  for (const name of names.filter((each) => copied.includes(each))) {
    const columns = Object.keys(await source.columns(name));
    const copiedColumns = Object.keys(await target.columns(name));
    const shared = columns.filter((column) => copiedColumns.includes(column));
    found.push(...differing(`columns of ${name}`, columns, copiedColumns));
    found.push(
      ...differing(
        `rows of ${name} (${shared})`,
        await rowsOf(source, name, shared.map(source.quote)),
        await rowsOf(target, name, shared.map(target.quote)),
      ),
    );
  }

  const satisfied = [];
  for (const [name, { links }] of Object.entries(tables)) {
    for (const link of links)
      if (link.actions && (await isSatisfied(source, tables, name, link))) satisfied.push(`${name} ${link.parent}`);
  }
  return [...found, ...differing("foreign keys", satisfied, await target.foreignKeys(), await source.foreignKeys())];
}
