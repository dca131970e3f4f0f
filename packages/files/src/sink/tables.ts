// Describes the tables that a target holds. Nothing here changes it.

import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { type ExistingTable, spellOption, TableferryError, type TableId } from "@tableferry/sdk";
import { unlessMissing } from "../errors.js";
import { fileManifest, folderManifest, isDataName, type Manifest, readVersioned } from "../manifest.js";
import { optionName } from "../options.js";
import { type FileUrl, formatOf } from "../url.js";
import {
  contentsOf,
  entriesOf,
  folderName,
  isDataFile,
  isEmptyPart,
  isFolder,
  isStaging,
  type TargetLayout,
} from "./layout.js";
import { urlForTable } from "./settings.js";
import type { Target } from "./target.js";

/** Whether the table is the target's one file. */
export const isSingleFileTable = (layout: TargetLayout, table: string) => layout.isOneFile && !isStaging(table);

/** The manifest of a single-file target, if the file is there as we wrote it. */
export function ownFile({ path }: TargetLayout): Manifest | undefined {
  const manifest = readVersioned<Manifest>(fileManifest(path));
  return manifest?.file && manifest.file.bytes === unlessMissing(() => statSync(path))?.size ? manifest : undefined;
}

export function manifestOf(layout: TargetLayout, table: string): Manifest | undefined {
  const finished = isSingleFileTable(layout, table) ? ownFile(layout) : undefined;
  return finished ?? readVersioned(folderManifest(layout.folderOf(table)));
}

/** The manifest of a table that a job is loading. */
export function loadedManifest(layout: TargetLayout, table: string): Manifest {
  const manifest = manifestOf(layout, table);
  if (manifest) return manifest;
  throw new TableferryError("TABLE_NOT_FOUND", `the manifest of ${table} has gone from ${layout.path}`, {
    hint: `Run again with ${spellOption("restart", true)}.`,
  });
}

export function hasRows(layout: TargetLayout, table: string): boolean {
  if (isSingleFileTable(layout, table) && ownFile(layout)?.file?.empty === false) return true;
  const isPartitioned = manifestOf(layout, table)?.partitionBy !== undefined;
  return contentsOf(layout.folderOf(table), isPartitioned).some((name) => isDataFile(name) && !isEmptyPart(name));
}

export function describeTables(target: Target, ids: readonly TableId[]): (ExistingTable | undefined)[] {
  const { layout, url } = target;
  const file = layout.isOneFile ? unlessMissing(() => statSync(layout.path)) : undefined;
  const count = ids.filter(({ name }) => !isStaging(name)).length;
  if (count > 1 && layout.isOneFile && (file || isFolder(layout.pending))) {
    throw new TableferryError("UNSAFE_TARGET", `${url.label} is one file, and the job has ${count} tables`, {
      hint: "Name a folder as the target, or copy one table.",
    });
  }
  const present = new Set(layout.isOneFile ? [] : entriesOf(layout.path));
  const byLowerCase = new Map([...present].map((name) => [name.toLowerCase(), name]));
  function find(id: TableId): ExistingTable | undefined {
    if (isSingleFileTable(layout, id.name) && file && !ownFile(layout)) {
      return file.isFile() ? foreign(id, "a file") : { ...bare(id), unusable: "not a plain file" };
    }
    // Many file systems treat names that differ only by case as the same.
    const twin = present.has(folderName(id.name)) ? undefined : byLowerCase.get(folderName(id.name).toLowerCase());
    return describe(target, twin === undefined ? id : { name: nameOf(join(layout.path, twin), twin) });
  }
  return ids.map(find).map((table) => table && { ...table, files: filesOf(layout, table.id.name) });
}

function filesOf(layout: TargetLayout, table: string): string[] {
  const folder = layout.folderOf(table);
  const paths = isSingleFileTable(layout, table)
    ? [layout.path]
    : contentsOf(folder, true).map((name) => join(folder, name));
  return paths.flatMap((path) => unlessMissing(() => realpathSync.native(path)) ?? []);
}

const nameOf = (folder: string, name: string) => readVersioned<Manifest>(folderManifest(folder))?.table.id.name ?? name;

function describe({ layout, url }: Target, id: TableId): ExistingTable | undefined {
  const folder = layout.folderOf(id.name);
  const manifest = manifestOf(layout, id.name);
  if (!manifest) {
    if (unlessMissing(() => statSync(folder))?.isDirectory() === false) {
      return { ...bare(id), unusable: "the name of a file, where its folder would be" };
    }
    return contentsOf(folder, true).some(isDataName) && folder !== layout.pending ? foreign(id, "a folder") : undefined;
  }
  const setting = otherSetting(manifest, urlForTable(id, url));
  return {
    ...bare(id),
    ...manifest.table,
    id,
    onlyReplaceable: setting && `already there, and was written ${setting}`,
  };
}

/** How the table was written, such as "with header=false", if the URL asks for something else. */
function otherSetting(manifest: Manifest, url: FileUrl): string | undefined {
  const asked = { ...url.options, format: formatOf(url) };
  const differing = (["format", "delimiter", "header", "spreadsheetSafe", "compression"] as const).find(
    (key) => asked[key] !== undefined && manifest[key] !== undefined && asked[key] !== manifest[key],
  );
  if (differing) return `with ${optionName(differing)}=${manifest[differing]}`;
  const { partitionBy = [], keepPartitionColumns = false, nullText = "" } = manifest;
  if (asked.partitionBy && String(asked.partitionBy).toLowerCase() !== String(partitionBy).toLowerCase())
    return partitionBy.length > 0 ? `with partition_by=${partitionBy}` : "without partition_by";
  if ((asked.keepPartitionColumns ?? keepPartitionColumns) !== keepPartitionColumns)
    return `with keep_partition_columns=${keepPartitionColumns}`;
  return (asked.nulls?.[0] ?? nullText) === nullText ? undefined : `with null=${nullText}`;
}

const bare = (id: TableId): ExistingTable => ({ id, columns: [], referencedBy: [], attachments: [], denied: [] });
const foreign = (id: TableId, what: string) => ({
  ...bare(id),
  onlyReplaceable: `${what} that Tableferry didn't write`,
});
