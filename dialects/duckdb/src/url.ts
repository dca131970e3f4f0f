import { resolve } from "node:path";
import { type Endpoint, parameterChoice, TableferryError } from "@tableferry/sdk";

/** Each with the hint for a value that DuckDB refuses. */
const SETTINGS = new Map([
  ["memory_limit", "Give a size with its unit, such as 1GB, that is more than DuckDB already holds."],
  ["threads", "Give a whole number, 1 or more."],
  ["temp_directory", "Give a folder's path. It can't change once DuckDB has spilled to disk."],
]);

export interface Address {
  path: string;
  readOnly: boolean;
  /** DuckDB's own settings, each with its value. */
  settings: [name: string, value: string][];
}

/** The file that `duckdb:PATH`, `duckdb://PATH` or `jdbc:duckdb:PATH` names. */
export function parseUrl({ url, properties }: Endpoint, warn: (message: string) => void): Address {
  const [, path = "", query] = /^(?:jdbc:)?duckdb:(?:\/\/)?(.*?)(?:\?(\w+=.*))?$/is.exec(url) ?? [];
  if (path === "" || path.startsWith(":memory:")) {
    throw new TableferryError("INVALID_URL", "a DuckDB URL must name a file", {
      hint: "Write it as duckdb:shop.duckdb.",
    });
  }
  const { access_mode: mode, ...others } = { ...Object.fromEntries(new URLSearchParams(query)), ...properties };
  for (const name of Object.keys(others)) {
    if (!SETTINGS.has(name)) warn(`The URL parameter ${name} has no effect on DuckDB.`);
  }
  return {
    path: resolve(path),
    readOnly: parameterChoice("access_mode", mode, ["read_only", "read_write"]) === "read_only",
    settings: Object.entries(others).filter(([name]) => SETTINGS.has(name)),
  };
}

export function invalidSetting(name: string, value: string, cause: unknown): TableferryError {
  const message = `the URL parameter ${name} can't be "${value}"`;
  return new TableferryError("INVALID_URL", message, { hint: SETTINGS.get(name), cause });
}
