// Lists folders.

import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../../errors.js";
import { formatOfName, packingOfName } from "../../file-names.js";
import { isDataName } from "../../manifest.js";
import { type StoredFile, stampOf } from "../stored-file.js";

export type Entry = StoredFile & { kind: "file" | "folder" | "other" };

/** The names of temporary files that editors, browsers and other programs leave while they write. */
const TEMPORARY = /^~\$|(~|\.(tmp|temp|part|partial|crdownload|inprogress|swp|bak))$/i;

/** The names of what describes the data beside it. */
const NOTE = /^(readme|licen[cs]e)\b|\.(md|pdf|html?)$/i;

export const naturally = new Intl.Collator("en", { numeric: true }).compare;

export const isListed = (name: string): boolean => isDataName(name) && !TEMPORARY.test(name);

/** A folder such as `_date=2024` isn't hidden: it is a partition by a column whose name starts with `_`. */
export const isListedFolder = (name: string): boolean => isDataName(name) || /^_(?!tableferry)[^=]*=/.test(name);

export function entryAt(path: string, label: string): Entry | undefined {
  const stats = unlessMissing(() => statSync(path, { bigint: true }));
  if (!stats) return undefined;
  let kind: Entry["kind"] = "other";
  if (stats.isFile()) kind = "file";
  else if (stats.isDirectory()) kind = "folder";
  return { path, label, kind, size: Number(stats.size), stamp: stampOf(stats), packing: packingOfName(path) };
}

/** A folder's entries in the natural order of their names, without hidden ones and temporary files. */
export function entriesOf({ path, label }: Entry): Entry[] {
  const all = readdirSync(path).sort(naturally);
  // Beside other data, `_old=1` is more likely something set aside than a partition.
  const hasOtherData = all.some((name) => isListed(name) && (formatOfName(name) || !NOTE.test(name)));
  const names = all.filter(hasOtherData ? isDataName : isListedFolder);
  return names.flatMap((name) => {
    const entry = entryAt(join(path, name), join(label, name));
    return entry && (entry.kind === "folder" || isListed(name)) ? entry : [];
  });
}

function descend(entries: Entry[], enters: (folder: Entry) => boolean, above: string[]): Entry[] {
  return entries.flatMap((entry) => {
    if (entry.kind !== "folder" || !enters(entry)) return entry;
    // A link may lead back to a folder above.
    const real = realpathSync.native(entry.path);
    return above.includes(real) ? [] : descend(entriesOf(entry), enters, [...above, real]);
  });
}

/** What is in a folder, and in those below it that `enters` takes. */
export function entriesBelow(folder: Entry, enters: (folder: Entry) => boolean): Entry[] {
  return descend(entriesOf(folder), enters, [realpathSync.native(folder.path)]);
}
