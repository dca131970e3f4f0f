import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Dialect, spellOption, TableferryError } from "@tableferry/sdk";
import { officialPackage, packagesForScheme } from "@tableferry/sdk/internal";
import type { Options } from "./events.js";
import type { Connection } from "./job.js";

/** The dialect that a connection names, or else the one for its URL's scheme. It connects to nothing. */
export async function findDialect({ url, dialect }: Connection, options: Options): Promise<Dialect> {
  if (typeof dialect === "object") return dialect;
  if (dialect !== undefined) return loadDialect(dialect, options);

  const scheme = schemeOf(url);
  if (!scheme) {
    throw new TableferryError("INVALID_URL", "a database URL must start with its scheme", { hint: schemeHint(url) });
  }
  const given = options.dialects?.find((each) => each.schemes.includes(scheme));
  if (given) return given;
  const packages = packagesForScheme(scheme);
  const installed = packages.find((name) => locate(name, options));
  if (installed) return loadDialect(installed, options);
  const official = officialPackage(scheme);
  throw new TableferryError("DIALECT_NOT_FOUND", `no dialect is installed for ${scheme}: URLs`, {
    // Any other scheme may be a typing mistake, and anyone may own the package of that name.
    hint: official
      ? `Run: npm install ${official}\n  If Tableferry came from tarballs or git, install that package's tarball instead.`
      : `Check the scheme. If it is right, install a dialect named ${packages.at(-1)}, or name another with ${spellOption("dialect")}.`,
  });
}

const schemeOf = (url: string) => /^(?:jdbc:)?([a-z][a-z\d+.-]+):/i.exec(url)?.[1]?.toLowerCase();

/** The file of Tableferry's own dialect for a URL, if there is one and it is installed. */
export function locateOfficialDialect(url: string, options: Pick<Options, "resolveFrom">): string | undefined {
  const name = officialPackage(schemeOf(url) ?? "");
  return name && locate(name, options);
}

/** Imports the default export of a package, or of a file given by its path. */
export async function loadDialect(name: string, options: Pick<Options, "resolveFrom"> = {}): Promise<Dialect> {
  const file = locate(name, options);
  const dialect = file && (await import(pathToFileURL(file).href)).default;
  if (typeof dialect?.openSource === "function") return dialect;
  const message = file ? `the default export of ${name} is not a dialect` : `${name} is not installed`;
  const hint = file ? "Check the package's name." : howToGet(name);
  throw new TableferryError("DIALECT_NOT_FOUND", message, { hint });
}

function howToGet(name: string): string {
  if (name.startsWith(".") || isAbsolute(name)) return "Check the path, and that the dialect is built.";
  return existsSync(name) ? `For the file, write ./${name}` : `Run: npm install ${name}`;
}

function locate(name: string, { resolveFrom }: Pick<Options, "resolveFrom">): string | undefined {
  // While the program's last `stat` is of a pipe or a socket, Node's module loader follows no symlinks, and so can't
  // find a dialect's driver under pnpm. A `stat` of anything else ends that.
  statSync(process.execPath, { throwIfNoEntry: false });
  for (const base of [join(process.cwd(), "package.json"), resolveFrom ?? import.meta.url, import.meta.url]) {
    try {
      return createRequire(base).resolve(name);
    } catch {
      // It isn't installed there.
    }
  }
  return undefined;
}

/** It repeats the text only if that can hold no password. */
function schemeHint(url: string): string {
  if (/@|password/i.test(url)) return "Write it as SCHEME://user@host/database.";
  if (/\.([ct]sv|jsonl?|ndjson|parquet|xlsx|txt|zip|tar|tgz|gz|zst)$|^-$|\/$/i.test(url))
    return `Write it as file:${url}`;
  const forFile = url.includes("=")
    ? ""
    : `, for a database file as SCHEME:${url}, or for files of rows as file:${url}`;
  return `Write it as SCHEME://user@host/database${forFile}.`;
}
