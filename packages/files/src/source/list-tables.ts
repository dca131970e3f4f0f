import { type ConnectOptions, type SourceOptions, TableferryError } from "@tableferry/sdk";
import { fileError } from "../errors.js";
import { formatOfName } from "../file-names.js";
import type { FileOptions } from "../options.js";
import type { FileUrl } from "../url.js";
import { FileTable } from "./file-table.js";
import { type FoundTable, findTables } from "./find/tables.js";
import { warnOfUnfinished } from "./find/unfinished.js";
import { inputFileOf } from "./input-file.js";
import type { StoredFile } from "./stored-file.js";

type TableWithOptions = FoundTable & { options: FileOptions };

/** The tables at a URL, by name. */
export async function tablesAt(url: FileUrl, connection: SourceOptions): Promise<Map<string, FileTable>> {
  const all: TableWithOptions[] = [];
  try {
    for (const found of await findTables(url, connection)) all.push(...(await bySheet(found, url.options, connection)));
    // A copy verifies its target before it counts as finished.
    if (!connection.isTarget) warnOfUnfinished(all, connection.warn);
  } catch (error) {
    throw fileError(error, url.path);
  }
  const { tableName: given } = url.options;
  const tables = new Map<string, FileTable>();
  for (const found of all) {
    const name = given ?? found.name;
    const twin = tables.get(name);
    if (twin) {
      throw new TableferryError("NAME_CLASH", `${twin.label} and ${found.label} are both the table ${name}`, {
        hint: given ? "With the option table_name, the URL must have one table." : "Name one of them in the URL.",
      });
    }
    tables.set(name, new FileTable({ ...found, name }, found.options, connection));
  }
  return tables;
}

/** Workbooks are a table for each name of a sheet. A folder's keeps its name if each workbook gives one sheet. */
async function bySheet(found: FoundTable, options: FileOptions, { warn, signal }: ConnectOptions) {
  const isWorkbook = ({ path }: StoredFile) => (options.format ?? formatOfName(path)) === "xlsx";
  if (found.manifest || !found.files.every(isWorkbook)) return [{ ...found, options }];
  const { sheetNames } = await import("../xlsx/read.js");
  const sheets = new Map<string, StoredFile[]>();
  const filled: StoredFile[] = [];
  let hasSeveral = false;
  for (const file of found.files) {
    const names = await sheetNames(inputFileOf({ file, options, warn, signal }));
    hasSeveral ||= names.length > 1;
    if (names.length > 0) filled.push(file);
    for (const name of names) sheets.set(name, [...(sheets.get(name) ?? []), file]);
  }
  if (!found.isFile && filled.length > 0 && !hasSeveral) return [{ ...found, files: filled, options }];
  return [...sheets].map(([sheet, files]) => {
    const label = `${found.label}, sheet ${sheet}`;
    return { name: sheet, label, files, options: { ...options, sheet } };
  });
}
