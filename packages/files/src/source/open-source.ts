import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, relative, sep } from "node:path";
import { isChangelogFormat } from "@tableferry/changelog/internal";
import {
  abortedError,
  type Endpoint,
  type ReadRequest,
  type Source,
  type SourceOptions,
  spellOption,
  TableferryError,
} from "@tableferry/sdk";
import { changelogSupport } from "../changelog/changes.js";
import { positionAfter } from "../changelog/stream.js";
import { unlessMissing } from "../errors.js";
import { isPartitionFolder } from "../partition-folder.js";
import { type FileUrl, parseFileUrl } from "../url.js";
import type { FileTable } from "./file-table.js";
import { keepArchives } from "./find/archives.js";
import { tablesAt } from "./list-tables.js";
import { changed } from "./stored-file.js";

/** Opens files as a source. They have no snapshot, but reading a file that has changed fails, which is as safe. */
export async function openSource(endpoint: Endpoint, options: SourceOptions): Promise<Source> {
  const url = parseFileUrl(endpoint);
  const releaseArchives = keepArchives();
  let tables = await tablesAt(url, options).catch((error) => {
    releaseArchives();
    throw error;
  });
  const isStandardInput = url.label === "file:-" && !existsSync(url.path);
  async function find(name: string): Promise<FileTable | undefined> {
    const [first, second] = tables.values();
    if (tables.has(name)) return tables.get(name);
    // If the URL names one file, that is the table, whatever name is asked for. A sheet is known by its own.
    if (!second && first?.files[0]?.path === url.path && first.format !== "xlsx") return first;
    if (!isPartitionFolder(name)) return undefined;
    // A partition folder that is asked for by name is a table by itself.
    const apart = { ...url, options: { ...url.options, partitions: "false" as const } };
    return (await tablesAt(apart, { ...options, warn() {} })).get(name);
  }
  async function current({ table: { name }, version }: ReadRequest): Promise<FileTable> {
    // The request may come from a connection that listed the files later than this one.
    if ((await find(name))?.version !== version) tables = await tablesAt(url, options);
    const table = await find(name);
    if (table && (version === undefined || table.version === version)) return table;
    throw changed(table?.label ?? name);
  }
  function changelog(): FileTable {
    const [table] = tables.values();
    if (table) return table;
    throw new TableferryError("TABLE_NOT_FOUND", `there is no changelog in ${url.label}`, { hint: "Check the path." });
  }

  return {
    location: { label: isStandardInput ? "file:-" : `file:${url.path}`, server: `file:${url.path}` },
    listTables: async () => [
      ...[...tables.keys()].map((name) => ({ id: { name }, kind: "table" as const })),
      ...partitionFolders(url, tables).map((name) => ({ id: { name }, kind: "partition" as const })),
    ],
    async describeTables(ids) {
      const schemas = [];
      for (const id of ids) {
        const table = await find(id.name);
        const files = table?.files.flatMap(({ path }) => unlessMissing(() => realpathSync.native(path)) ?? []);
        schemas.push(table && { ...(await table.describe()), id, files });
      }
      return schemas;
    },
    describeQuery: () => Promise.reject(noSql("query")),
    check: async (requests) => requests.map(({ where }) => (where === undefined ? undefined : noSql("where"))),
    hasOnlyTables: true,
    async parts(request) {
      const table = await current(request);
      const bytes = table.files.reduce((sum, { size }) => sum + size, 0);
      const whole = table.files.length <= 1 || isChangelogFormat(table.format);
      return {
        splits: whole
          ? [{ kind: "all" }]
          : table.files.map((_, at) => ({ kind: "range", from: [`${at}`], to: [`${at + 1}`] })),
        size: { rows: await table.estimateRows(), bytes },
      };
    },
    async *read(request, split) {
      if (request.where !== undefined) throw noSql("where");
      const table = await current(request);
      const files = split.kind === "range" ? table.files.slice(Number(split.from), Number(split.to)) : table.files;
      for await (const batch of table.read(files, request)) {
        if (options.signal.aborted) throw abortedError();
        yield batch;
      }
    },
    snapshot: {
      open: async () => ({ token: "", position: positionAfter(0, 0), staysOpen: true, seal: async () => {} }),
      join: async () => {},
    },
    changes: isChangelogFormat(url.options.format) ? changelogSupport(changelog) : undefined,
    close: async () => releaseArchives(),
  };
}

/** The partition folders right below the URL's own. */
function partitionFolders({ path, options }: FileUrl, tables: Map<string, FileTable>): string[] {
  const table = tables.get(basename(path));
  if (!table || table.isWritten || options.recursive || options.archive) return [];
  const parents = table.files.map((file) => relative(path, dirname(file.path)).split(sep)[0] as string);
  return [...new Set(parents)].filter(isPartitionFolder);
}

function noSql(option: "where" | "query"): TableferryError {
  return new TableferryError("NOT_SUPPORTED", `${spellOption(option)} is SQL, which files can't run`, {
    hint: "Copy the file into a database, such as sqlite:scratch.db, and filter there.",
  });
}
