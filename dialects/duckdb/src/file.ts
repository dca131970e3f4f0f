// Checks a database's file before the driver opens it. This process must not open the file: closing it again would
// release the lock that DuckDB holds on it.

import { execFile } from "node:child_process";
import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { type ClientOptions, driverError, type ErrorCode } from "@tableferry/sdk";
import type { Address } from "./url.js";

export interface DatabaseFile {
  /** The same for every path to the file, even before it exists. */
  realPath: string;
  exists: boolean;
  readOnly: boolean;
}

export async function checkFile(
  { path, readOnly }: Address,
  role: ClientOptions["role"],
  label: string,
): Promise<DatabaseFile> {
  const fail = (code: ErrorCode, message: string, hint: string) => driverError(code, label, message, { hint });
  const exists = existsSync(path);
  if (!exists && role === "source") throw fail("DATABASE_NOT_FOUND", "the file doesn't exist", "Check the path.");
  if (!existsSync(dirname(path))) throw fail("DATABASE_NOT_FOUND", "its folder doesn't exist", "Create the folder.");
  if (exists && statSync(path).isDirectory()) throw fail("CONNECTION_FAILED", "it is a folder", "Name a file.");

  // To open another kind of file, DuckDB may download an extension, before any setting can tell it not to.
  const kind = exists ? await kindOf(path) : undefined;
  if (kind === "sqlite") throw fail("CONNECTION_FAILED", "it is a SQLite file", `Write its URL as sqlite:${path}.`);
  if (kind === "other") throw fail("CONNECTION_FAILED", "it isn't a DuckDB file", "Check the path.");

  const writable = isWritable(dirname(path)) && (!exists || isWritable(path));
  if (role === "target" && readOnly) {
    throw fail("INVALID_URL", `${label} is a target, so it can't be read-only`, "Leave access_mode out of the URL.");
  }
  if (role === "target" && !writable) {
    throw fail("PERMISSION_DENIED", `${label} can't be written`, "Check the rights on the file and its folder.");
  }
  const realPath = exists ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
  return { realPath, exists, readOnly: readOnly || !writable };
}

const HEADER_BYTES = 16;
const PRINT_HEADER = `const header = Buffer.alloc(${HEADER_BYTES});
  const length = fs.readSync(fs.openSync(process.argv[1]), header);
  process.stdout.write(header.subarray(0, length));`;

/** The files that have been seen to be DuckDB's, so that only a file's first connection starts a process. */
const duckdbFiles = new Set<string>();

/** Another process reads the header. Undefined if it can't, or if the file has none yet, which is left to DuckDB. */
async function kindOf(path: string): Promise<"duckdb" | "sqlite" | "other" | undefined> {
  const { dev, ino, birthtimeNs } = statSync(path, { bigint: true });
  const identity = `${dev} ${ino} ${birthtimeNs} ${path}`;
  if (duckdbFiles.has(identity)) return "duckdb";
  const env = { ...process.env, NODE_OPTIONS: "", ELECTRON_RUN_AS_NODE: "1" };
  const reading = promisify(execFile)(process.execPath, ["-e", PRINT_HEADER, path], { env, encoding: "latin1" });
  const { stdout: header } = await reading.catch(() => ({ stdout: "" }));
  if (header === "") return undefined;
  if (header === "SQLite format 3\0") return "sqlite";
  if (header.slice(8, 12) !== "DUCK") return "other";
  duckdbFiles.add(identity);
  return "duckdb";
}

/** The name that DuckDB will give the database in a file that doesn't exist yet. */
export function futureName(path: string): string {
  const stem = basename(path).split(".").find(Boolean) ?? "";
  return /^(main|temp|system)$/i.test(stem) ? `${stem}_db` : stem;
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
