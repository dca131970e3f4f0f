import { realpathSync } from "node:fs";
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
import { fileError } from "../errors.js";
import { type FileUrl, parseFileUrl } from "../url.js";
import { FileTable } from "./file-table.js";
import { findTables } from "./find-tables.js";
import { changed } from "./stored-file.js";

/** Opens files as a source. They have no snapshot, but reading a file that has changed fails, which is as safe. */
export async function openSource(endpoint: Endpoint, options: SourceOptions): Promise<Source> {
  const url = parseFileUrl(endpoint);
  let tables = tablesAt(url, options);
  /** If the URL names one file, that is the table, whatever name is asked for. */
  const find = (name: string) =>
    tables.get(name) ?? [...tables.values()].find(({ files }) => files[0]?.path === url.path);
  function current({ table: { name }, version }: ReadRequest): FileTable {
    // The request may come from a connection that listed the files later than this one.
    if (find(name)?.version !== version) tables = tablesAt(url, options);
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
    location: { label: `file:${url.path}`, server: `file:${url.path}` },
    listTables: async () => [...tables.keys()].map((name) => ({ id: { name }, kind: "table" })),
    async describeTables(ids) {
      const schemas = [];
      for (const id of ids) {
        const schema = await find(id.name)?.describe();
        schemas.push(
          schema && { ...schema, id, files: find(id.name)?.files.map(({ path }) => realpathSync.native(path)) },
        );
      }
      return schemas;
    },
    describeQuery: () => Promise.reject(noSql("query")),
    check: async (requests) => requests.map(({ where }) => (where === undefined ? undefined : noSql("where"))),
    hasOnlyTables: true,
    async parts(request) {
      const table = current(request);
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
      const table = current(request);
      const files = split.kind === "range" ? table.files.slice(Number(split.from), Number(split.to)) : table.files;
      for await (const batch of table.read(files, { table: request.table, columns: request.columns })) {
        if (options.signal.aborted) throw abortedError();
        yield batch;
      }
    },
    snapshot: {
      open: async () => ({ token: "", position: positionAfter(0, 0), staysOpen: true, seal: async () => {} }),
      join: async () => {},
    },
    changes: isChangelogFormat(url.options.format) ? changelogSupport(changelog) : undefined,
    close: async () => {},
  };
}

function tablesAt(url: FileUrl, options: SourceOptions): Map<string, FileTable> {
  const tables = new Map<string, FileTable>();
  try {
    for (const found of findTables(url, options.warn)) {
      const twin = tables.get(found.name);
      if (twin) {
        throw new TableferryError("NAME_CLASH", `${twin.label} and ${found.label} are both the table ${found.name}`, {
          hint: "Name one of them in the URL.",
        });
      }
      tables.set(found.name, new FileTable(found, url.options, options));
    }
  } catch (error) {
    throw fileError(error, url.path);
  }
  return tables;
}

function noSql(option: "where" | "query"): TableferryError {
  return new TableferryError("NOT_SUPPORTED", `${spellOption(option)} is SQL, which files can't run`, {
    hint: "Copy the file into a database, such as sqlite:scratch.db, and filter there.",
  });
}
