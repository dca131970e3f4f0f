import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { isChangelogFormat } from "@tableferry/changelog/internal";
import { TableferryError } from "@tableferry/sdk";
import { unlessMissing } from "../errors.js";
import { isDataName, type Manifest, readManifest } from "../manifest.js";
import { type FileUrl, type Format, formatOfName } from "../url.js";
import { type StoredFile, stampOf } from "./stored-file.js";

/** The files of one table, in order. */
export interface FoundTable {
  name: string;
  label: string;
  files: StoredFile[];
  manifest?: Manifest;
}

/** The names of temporary files that editors, browsers and other programs leave while they write. */
const TEMPORARY = /^~\$|(~|\.(tmp|temp|part|partial|crdownload|inprogress|swp|bak))$/i;
const naturally = new Intl.Collator("en", { numeric: true }).compare;

/**
 * Finds the tables at a URL. A file is one table. In a folder, each subfolder and each file with a manifest is a table,
 * and the remaining files together are one.
 */
export function findTables({ path, label, options }: FileUrl, warn: (message: string) => void): FoundTable[] {
  const root = entryAt(path, label.slice("file:".length));
  if (!root) {
    throw new TableferryError("DATABASE_NOT_FOUND", `there is no file or folder ${path}`, { hint: "Check the path." });
  }
  if (root.kind === "other") {
    throw new TableferryError("NOT_SUPPORTED", `${path} is a pipe or a device, and can be read only once`, {
      hint: "Save what it gives to a file.",
    });
  }
  if (root.kind === "file") return [ofFile(root, warn)];

  function ofFolder(folder: Entry, entries: Entry[]): FoundTable[] {
    const manifest = readManifest(folder.path);
    const files = dataFiles(entries, manifest?.format ?? options.format, warn);
    const name = manifest?.table.id.name ?? basename(folder.path);
    return manifest || files.length > 0 ? [{ name, label: folder.label, files, manifest }] : [];
  }
  const entries = entriesOf(root);
  const folders = entries.filter(({ kind }) => kind === "folder");
  if (readManifest(path) || isChangelogFormat(options.format)) return ofFolder(root, entries);
  const written = entries.filter((entry) => entry.kind === "file" && readManifest(entry.path));
  return [
    ...ofFolder(
      root,
      entries.filter((entry) => entry.kind === "file" && !written.includes(entry)),
    ),
    ...written.map((file) => ofFile(file, warn)),
    ...folders.flatMap((folder) => ofFolder(folder, entriesOf(folder))),
  ];
}

type Entry = StoredFile & { kind: "file" | "folder" | "other" };

function entryAt(path: string, label: string): Entry | undefined {
  const stats = unlessMissing(() => statSync(path, { bigint: true }));
  if (!stats) return undefined;
  let kind: Entry["kind"] = "other";
  if (stats.isFile()) kind = "file";
  else if (stats.isDirectory()) kind = "folder";
  return { path, label, kind, size: Number(stats.size), stamp: stampOf(stats) };
}

function entriesOf({ path, label }: Entry): Entry[] {
  const names = readdirSync(path).filter(isDataName).sort(naturally);
  return names.flatMap((name) => entryAt(join(path, name), join(label, name)) ?? []);
}

function ofFile(file: Entry, warn: (message: string) => void): FoundTable {
  const written = readManifest(file.path);
  const manifest = (written?.file?.bytes ?? file.size) === file.size ? written : undefined;
  if (written && !manifest) warn(`${file.label} isn't as Tableferry wrote it, so it is read without its manifest.`);
  const name = manifest?.table.id.name ?? basename(file.path).replace(/(?<=.)\.\w+?(\.gz)?$/i, "");
  return { name, label: file.label, files: [file], manifest };
}

/**
 * The files whose extension matches the format, or all files if none has a known one and a format is given. Warns about
 * the rest.
 */
function dataFiles(entries: Entry[], format: Format | undefined, warn: (message: string) => void): Entry[] {
  const files = entries.filter(({ kind, path }) => kind === "file" && !TEMPORARY.test(basename(path)));
  const known = files.filter(({ path }) => formatOfName(path) !== undefined);
  const wanted = isChangelogFormat(format) ? "jsonl" : format;
  const named = wanted
    ? files.filter(({ path }) => (/\.json(\.gz)?$/i.test(path) ? "jsonl" : formatOfName(path)) === wanted)
    : known;
  const chosen = new Set(named.length === 0 && known.length === 0 && format ? files : named);
  const others = entries.filter((entry) => !chosen.has(entry) && !TEMPORARY.test(basename(entry.path)));
  if (chosen.size > 0 && others.length > 0) {
    const more = others.length > 3 ? ` and ${others.length - 3} more` : "";
    warn(
      `Not read, being unlike the table's files: ${others
        .slice(0, 3)
        .map(({ label }) => label)
        .join(", ")}${more}.`,
    );
  }
  return [...chosen];
}
