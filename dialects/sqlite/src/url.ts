import { resolve } from "node:path";
import { TableferryError } from "@tableferry/sdk";

/** The file that `sqlite:PATH`, `sqlite://PATH` or `jdbc:sqlite:PATH` names. */
export function parseUrl(url: string, warn: (message: string) => void): string {
  const [, path = "", query] = /^(?:jdbc:)?sqlite3?:(?:file:)?(?:\/\/)?(.*?)(?:\?(\w+=.*))?$/is.exec(url) ?? [];
  if (path === "" || path === ":memory:") {
    throw new TableferryError("INVALID_URL", "a SQLite URL must name a file", { hint: "Write it as sqlite:shop.db." });
  }
  for (const pair of query?.split("&") ?? []) warn(`The URL parameter ${pair.split("=")[0]} has no effect on SQLite.`);
  return resolve(path);
}
