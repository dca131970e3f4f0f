import { uniqueKeys } from "@tableferry/sdk";
import { domainOf } from "../../fake/domains.js";
import type { FakeTable } from "../../fake/fake-table.js";
import type { ParseContext } from "../read-options.js";

/**
 * Random values would repeat, so some of each unique key's columns count through their values instead, like the digits
 * of the row's number.
 */
export function withUniqueKeys(table: FakeTable, at: number, { source }: ParseContext): FakeTable {
  const columns = table.columns.map((column) => ({ ...column }));
  const counted: string[][] = [];
  // A short key comes first, since it also makes each key that includes it unique.
  for (const key of uniqueKeys(table).sort((a, b) => a.length - b.length)) {
    if (counted.some((names) => names.every((name) => key.includes(name)))) continue;
    const free = columns
      .filter(({ name, constant, countsEvery }) => key.includes(name) && constant === undefined && !countsEvery)
      .map((column) => ({ column, count: domainOf(column, table.values).distinct?.count ?? 1 }))
      .sort((a, b) => (a.count > b.count ? -1 : 1));
    const names: string[] = [];
    let combinations = 1;
    for (const { column, count } of free) {
      if (combinations >= table.rowCount) break;
      column.countsEvery = combinations;
      combinations *= count;
      names.push(column.name);
    }
    if (combinations < table.rowCount) {
      const cause = `the key (${key.join(", ")}) can be kept unique for ${combinations} of the ${table.rowCount} rows`;
      throw source.error(at, cause, "Lower row.num, or put an integer or a string with more values in the key.");
    }
    counted.push(names);
  }
  return { ...table, columns };
}
