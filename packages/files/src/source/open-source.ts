import { existsSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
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
import { fixedSnapshot } from "@tableferry/sdk/internal";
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
  function find(name: string): FileTable | undefined {
    const [first, second] = tables.values();
    if (tables.has(name)) return tables.get(name);
    // If the URL names one file, that is the table, whatever name is asked for. A sheet is known by its own.
    return !second && first?.files[0]?.path === url.path && first.format !== "xlsx" ? first : undefined;
  }
  async function current({ table: { name }, version }: ReadRequest): Promise<FileTable> {
    // The request may come from a connection that listed the files later than this one.
    if (find(name)?.version !== version) tables = await tablesAt(url, options);
    const table = find(name);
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
    async listTables() {
      warnOfPartitionNames(url, tables, options);
      return [...tables.keys()].map((name) => ({ id: { name }, kind: "table" }));
    },
    async describeTables(ids) {
      const schemas = [];
      for (const id of ids) {
        const table = find(id.name);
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
    snapshot: fixedSnapshot(positionAfter(0, 0)),
    changes: isChangelogFormat(url.options.format) ? changelogSupport(changelog) : undefined,
    close: async () => releaseArchives(),
  };
}

/** Warns of subfolders that are read as tables, and are named like partitions. */
function warnOfPartitionNames(url: FileUrl, tables: Map<string, FileTable>, { warn }: SourceOptions): void {
  if (url.options.partitions !== undefined) return;
  const isSubfolder = ({ isWritten, files: [first] }: FileTable, name: string) =>
    !isWritten && first?.path.startsWith(join(url.path, name, sep));
  const [name] = [...tables].find(([each, table]) => isPartitionFolder(each) && isSubfolder(table, each)) ?? [];
  if (name === undefined) return;
  warn(
    `Each folder such as ${name} is read as a table. To read them as one, with the column ${name.split("=", 1)}, add ?partitions=true to the URL, or parse_partition_from_path = true to a job file. With false, they stay tables.`,
  );
}

function noSql(option: "where" | "query"): TableferryError {
  return new TableferryError("NOT_SUPPORTED", `${spellOption(option)} is SQL, which files can't run`, {
    hint: "Copy the file into a database, such as sqlite:scratch.db, and filter there.",
  });
}
