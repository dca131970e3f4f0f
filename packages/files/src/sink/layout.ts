import { createHash, randomUUID } from "node:crypto";
import { lstatSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { unlessMissing } from "../errors.js";
import { writtenFormatOfName } from "../file-names.js";
import { isDataName, type Manifest } from "../manifest.js";
import { isPartitionFolder } from "../partition-folder.js";
import type { FileUrl } from "../url.js";

const STAGING = /^_tableferry_new_[\da-f]+$/;
const PART = /^part-(\d+-[\da-f]{8}|empty)\.(csv|jsonl|parquet|txt)(\.gz|\.zst)?$/;
/** Characters and names that some system treats as a path, a hidden file or a device, or drops from a name. */
const UNSAFE = /[\p{Cc}/\\:*?"<>|%]|^[._]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))./giu;
/**
 * Other extensions that mark a path as a file. Not any extension, since a folder may be called `shop.old` or `v1.2`.
 */
const OTHER_EXTENSION = /.\.(txt|json|dat|psv|tab|pq)(\.gz|\.zst)?$/i;
const LONGEST_NAME = 200;
const PACKED_ENDINGS: Record<string, string> = { gzip: ".gz", zstd: ".zst" };

/** The paths of a target's tables, ledger and temporary files. */
export class TargetLayout {
  readonly path: string;
  /** The path looks like a single file, by its name or because it is one. */
  readonly namesFile: boolean;
  /** The folder for the ledger and unfinished work. It is removed when it is empty. */
  readonly work: string;
  /** The folder for a single-file target's parts, until they are joined. */
  readonly pending: string;

  constructor({ path, folder }: Pick<FileUrl, "path" | "folder">) {
    this.path = path;
    const name = basename(path);
    this.namesFile = !folder && (writtenFormatOfName(name) !== undefined || OTHER_EXTENSION.test(name) || isFile(path));
    this.work = this.namesFile ? join(dirname(path), `_${name}.tableferry`) : join(path, "_tableferry");
    this.pending = join(this.work, "pending");
  }

  /** Whether the target is one file. A job of several tables makes the path a folder, whatever its name. */
  get isOneFile(): boolean {
    return this.namesFile && !isFolder(this.path);
  }

  /** The folder that takes a table's parts. */
  folderOf(table: string): string {
    if (isStaging(table)) return join(this.work, table);
    // The underscore keeps readers of the folder from taking it for a table.
    if (isRejects(table)) return join(this.path, `_${folderName(table.slice(1))}`);
    return this.isOneFile ? this.pending : join(this.path, folderName(table));
  }
}

export const isFolder = (path: string) => unlessMissing(() => statSync(path))?.isDirectory() === true;
const isFile = (path: string) => unlessMissing(() => statSync(path))?.isFile() === true;

/** Whether this is a staging table, which core loads to replace another. */
export const isStaging = (table: string) => STAGING.test(table);

/** Whether this table takes the rows that a job rejects of another. */
export const isRejects = (table: string) => table.startsWith("_tableferry_rejects_");

export const percentEncoded = (char: string) => Buffer.from(char).toString("hex").toUpperCase().replace(/../g, "%$&");
export const escapeName = (name: string) => name.replace(UNSAFE, percentEncoded);

/** A table's name as one safe path segment: never `..` or a manifest's name, and different for every table. */
export function folderName(table: string): string {
  const escaped = escapeName(table);
  if (escaped !== "" && Buffer.byteLength(escaped) <= LONGEST_NAME) return escaped;
  return `${[...escaped].slice(0, 40).join("")}%%${createHash("sha256").update(table).digest("hex").slice(0, 32)}`;
}

/** The names in a folder, in order. None if it is missing. */
export const entriesOf = (folder: string) => (unlessMissing(() => readdirSync(folder)) ?? []).sort();

/** The paths of a table folder's entries, relative to it. With `partitioned`, what is in partition folders stands for them. */
export function contentsOf(folder: string, partitioned: boolean): string[] {
  return entriesOf(folder).flatMap((name) => {
    const inner = join(folder, name);
    if (!partitioned || !isPartitionFolder(name) || !lstatSync(inner).isDirectory()) return name;
    return contentsOf(inner, true).map((each) => join(name, each));
  });
}

export const isPart = (path: string) => PART.test(basename(path));
/** Whether a reader of the folder would take this file for rows, whoever wrote it. */
export const isDataFile = (path: string) =>
  isPart(path) || (isDataName(basename(path)) && writtenFormatOfName(path) !== undefined);
/** Whether this is the part without rows that shows other programs an empty table's columns. */
export const isEmptyPart = (name: string) => name.startsWith("part-empty.");

/** A part's file name. Parts sort by split, and the random digits keep those of other runs and sources apart. */
export function partName(split: number | "empty", { format, compression = "none" }: Manifest): string {
  const stem = split === "empty" ? split : `${String(split).padStart(6, "0")}-${randomUUID().slice(0, 8)}`;
  if (format === "parquet") return `part-${stem}.parquet`;
  return `part-${stem}.${format === "text" ? "txt" : format}${PACKED_ENDINGS[compression] ?? ""}`;
}
