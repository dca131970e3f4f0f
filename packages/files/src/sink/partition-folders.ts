import { mkdirSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { TableferryError } from "@tableferry/sdk";

/**
 * Makes a table's partition folders, and throws unless each has exactly its name. Where the file system ignores case,
 * the rows of `city=oslo` would otherwise land in `city=Oslo`, and read back with that value.
 */
export function makeExactFolders(table: string, partitions: ReadonlySet<string>): void {
  for (const partition of partitions) mkdirSync(join(table, partition), { recursive: true });
  const listings = new Map<string, Set<string>>();
  for (const partition of partitions) {
    let parent = table;
    for (const name of partition.split(sep)) {
      const names = listings.get(parent) ?? new Set(readdirSync(parent));
      listings.set(parent, names);
      if (!names.has(name)) throw clash(join(parent, name));
      parent = join(parent, name);
    }
  }
}

function clash(folder: string): TableferryError {
  return new TableferryError(
    "NAME_CLASH",
    `this file system takes ${folder} for a folder that is spelled differently`,
    {
      hint: "Write the table anew with keep_partition_columns=true, so that the files hold the exact values.",
    },
  );
}
