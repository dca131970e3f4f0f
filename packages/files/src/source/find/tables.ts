import { basename, dirname, join, relative, sep } from "node:path";
import { isChangelogFormat } from "@tableferry/changelog/internal";
import { type SourceOptions, TableferryError } from "@tableferry/sdk";
import { archiveOfName, formatOfName, withoutExtension } from "../../file-names.js";
import { type Manifest, readManifest } from "../../manifest.js";
import type { FileOptions } from "../../options.js";
import { isPartitionFolder, partitionsOf } from "../../partition-folder.js";
import type { FileUrl } from "../../url.js";
import type { StoredFile } from "../stored-file.js";
import { membersOf } from "./archives.js";
import { dataFiles, isPlainlyData, warnOfUnread } from "./choose-files.js";
import { type Entry, entriesBelow, entriesOf, entryAt } from "./entries.js";
import { standardInput } from "./standard-input.js";

/** The files of one table, in order. */
export interface FoundTable {
  name: string;
  label: string;
  files: StoredFile[];
  manifest?: Manifest;
  /** The table's own folder, if it was found as one. */
  folder?: string;
  /** It is named after its one file, or after its folder. */
  isFile?: boolean;
}

type Context = Pick<SourceOptions, "warn" | "signal" | "intoOneTable">;

const WILDCARD = /[*?[{]/;

/**
 * Finds the tables at a URL. A file, a pattern and an archive are each one table. In a folder, each subfolder and each
 * file with a manifest is a table, and the remaining files together are one, with those of partition folders.
 */
export async function findTables({ path, label, options }: FileUrl, context: Context): Promise<FoundTable[]> {
  const typed = label.slice("file:".length);
  const root = entryAt(path, typed);
  const finder = new TableFinder(options, context);
  if (typed === "-" && root?.kind !== "file") return [await finder.ofStandardInput()];
  if (typed === "-") context.warn("file:- is read as the file named -. Move that away to read standard input.");
  if (!root) {
    const matched = WILDCARD.test(typed) && (await import("./pattern.js")).matchPattern(typed);
    if (matched) return finder.ofAll(matched.folder, matched.files, typed);
    const what = WILDCARD.test(typed) ? `no file matches ${typed}` : `there is no file or folder ${path}`;
    throw new TableferryError("DATABASE_NOT_FOUND", what, { hint: "Check the path." });
  }
  if (root.kind === "other") {
    throw new TableferryError("NOT_SUPPORTED", `${path} is a pipe or a device, and can be read only once`, {
      hint: "Pipe it into the command, and read file:- with its format.",
    });
  }
  if (root.kind === "folder") return finder.inFolder(root);
  return options.archive || archiveOfName(path) ? finder.ofArchive(root) : [finder.ofFile(root)];
}

class TableFinder {
  constructor(
    private readonly options: FileOptions,
    private readonly context: Context,
  ) {}

  async ofStandardInput(): Promise<FoundTable> {
    const { format, compression } = this.options;
    if (!format) {
      throw new TableferryError("INVALID_URL", "standard input has no extension that tells its format", {
        hint: "Say what it is, as in file:-?format=csv.",
      });
    }
    const packing =
      format !== "parquet" && (compression === "gzip" || compression === "zstd") ? compression : undefined;
    const file = { ...(await standardInput(this.context.signal)), packing };
    return { name: "stdin", label: file.label, files: [file], isFile: true };
  }

  ofFile(file: Entry): FoundTable {
    const manifest = this.#manifestOfFile(file);
    const name = manifest?.table.id.name ?? withoutExtension(basename(file.path));
    return { ...this.#table(name, file.label, dirname(file.path), [file], manifest), isFile: true };
  }

  async ofArchive(archive: Entry): Promise<FoundTable[]> {
    const members = await membersOf(archive, this.options, this.context);
    const files = this.#chosen(this.options.archive ? this.#namedIn(archive, members) : this.#named(members));
    if (files.length > 0)
      return [this.#table(withoutExtension(basename(archive.path)), archive.label, archive.path, files)];
    throw new TableferryError("TABLE_NOT_FOUND", `${archive.label} holds no file to read`, {
      hint: "If its files have unusual names, say what they are, as with ?format=csv.",
    });
  }

  /** One table of all these files, with the members of any archives in their place. */
  async ofAll(folder: Entry, given: Entry[], pattern?: string): Promise<FoundTable[]> {
    const { archive } = this.options;
    const all: StoredFile[] = [];
    for (const file of given) {
      const kind = archiveOfName(file.path);
      const unpacks = kind !== undefined && (archive ? kind === archive : pattern !== undefined);
      const named = unpacks
        ? this.#namedIn(file, await membersOf(file, this.options, this.context))
        : this.#named([file]);
      for (const each of named) all.push(each);
    }
    const files = pattern === undefined ? this.#chosen(all) : all;
    if (files.length === 0) return [];
    const manifest = this.#sharedManifest(files);
    const name = manifest?.table.id.name ?? basename(folder.path);
    return [this.#table(name, pattern ?? folder.label, folder.path, files, manifest)];
  }

  async inFolder(root: Entry): Promise<FoundTable[]> {
    const { recursive, archive, format } = this.options;
    const isWritten = readManifest(root.path) !== undefined;
    if ((recursive || archive) && !isWritten) {
      const files = entriesBelow(root, () => true).filter(({ kind }) => kind === "file");
      return this.ofAll(root, files);
    }
    const joined = this.#entriesOf(root);
    if (isWritten || isChangelogFormat(format)) return this.#ofFolder(root, joined);
    const entries = this.#mayBeTables(root, joined) ? entriesOf(root) : joined;
    const folders = entries.filter(({ kind, path }) => kind === "folder" && dirname(path) === root.path);
    const written = entries.filter(
      ({ kind, path }) => kind === "file" && dirname(path) === root.path && readManifest(path),
    );
    const apart = new Set([...folders, ...written]);
    const tables = [
      ...this.#ofFolder(
        root,
        entries.filter((entry) => !apart.has(entry)),
      ),
      ...written.map((file) => this.ofFile(file)),
      ...folders.flatMap((folder) => this.#ofFolder(folder, this.#entriesOf(folder))),
    ];
    const plain = tables.filter(({ manifest, files }) => manifest || files.some(isPlainlyData));
    if (format || plain.length === 0) return tables;
    const unread = tables.flatMap((table) => (plain.includes(table) ? [] : table.files));
    warnOfUnread(unread, "being unlike the other tables' files", "Name one in the URL to read it.", this.context.warn);
    return plain;
  }

  /** A folder of files right below the URL's own is a table, even if it is named `kind=a`, unless the job says otherwise. */
  #mayBeTables(root: Entry, entries: Entry[]): boolean {
    const { partitions, tableName } = this.options;
    if (partitions !== undefined || tableName !== undefined || this.context.intoOneTable) return false;
    return entries.some(({ kind, path }) => kind === "file" && relative(root.path, path).split(sep).length === 2);
  }

  /** A folder's entries, with those of its partition folders. */
  #entriesOf(folder: Entry): Entry[] {
    const manifest = readManifest(folder.path);
    const hasPartitions = manifest
      ? manifest.partitionBy
      : this.options.partitions !== "false" && !isChangelogFormat(this.options.format);
    // A table that Tableferry wrote may have = in its name.
    return entriesBelow(
      folder,
      ({ path }) => !!hasPartitions && isPartitionFolder(basename(path)) && (!!manifest || !readManifest(path)),
    );
  }

  #ofFolder(folder: Entry, entries: Entry[]): FoundTable[] {
    const own = readManifest(folder.path);
    const files = this.#chosen(this.#named(entries.filter(({ kind }) => kind === "file")), own);
    const deeper = entries.filter(({ kind }) => kind === "folder");
    const hint = `To read all that is below a folder as one table, name it as 'file:${join(folder.label, "**")}'.`;
    warnOfUnread(deeper, "being too deep", own ? "" : hint, this.context.warn);
    if (!own && files.length === 0) return [];
    const name = own?.table.id.name ?? basename(folder.path);
    return [{ ...this.#table(name, folder.label, folder.path, files, own), folder: folder.path }];
  }

  #named<File extends StoredFile>(files: File[]): File[] {
    const { namePattern } = this.options;
    const pattern = namePattern === undefined ? undefined : new RegExp(`^(?:${namePattern})$`);
    return files.filter(({ path }) => pattern?.test(basename(path)) ?? true);
  }

  /** The pattern of names picks a whole archive by its own name, or else some of its members. */
  #namedIn(archive: StoredFile, members: StoredFile[]): StoredFile[] {
    return this.#named([archive]).length > 0 ? members : this.#named(members);
  }

  #chosen(files: StoredFile[], manifest?: Manifest): StoredFile[] {
    const chosen = new Set(dataFiles(files, manifest?.format ?? this.options.format));
    // Where there is no table, only what looks like one is worth a word.
    const matters = ({ path }: StoredFile) => chosen.size > 0 || formatOfName(path) || archiveOfName(path);
    const unread = files.filter((file) => !chosen.has(file) && matters(file));
    warnOfUnread(unread, "being unlike the table's files", "", this.context.warn);
    return [...chosen];
  }

  #manifestOfFile(file: StoredFile): Manifest | undefined {
    const written = file.spooled ? undefined : readManifest(file.path);
    if ((written?.file?.bytes ?? file.size) === file.size) return written;
    this.context.warn(`${file.label} isn't as Tableferry wrote it, so it is read without its manifest.`);
    return undefined;
  }

  #sharedManifest(files: StoredFile[]): Manifest | undefined {
    const manifests = files.map((file) => this.#manifestOfFile(file));
    const shapes = new Set(manifests.map((manifest) => manifest && JSON.stringify({ ...manifest, file: undefined })));
    if (shapes.size === 1) return manifests[0];
    const written = files[manifests.findIndex(Boolean)];
    this.context.warn(`${written?.label} is read without its manifest, since the table's other files don't share it.`);
    return undefined;
  }

  /** Gives each file the values of the partition folders between `top` and it. */
  #table(name: string, label: string, top: string, files: StoredFile[], manifest?: Manifest): FoundTable {
    const { partitions } = this.options;
    const foldersOf = (file: StoredFile) => {
      const count = manifest?.partitionBy?.length;
      if (count) return dirname(file.path).split(sep).slice(-count).join(sep);
      if (manifest || partitions === "false") return "";
      return partitions === "all" ? dirname(file.label) : relative(top, dirname(file.path));
    };
    return {
      name,
      label,
      manifest,
      files: files.map((file) => ({ ...file, partitions: partitionsOf(foldersOf(file)) })),
    };
  }
}
