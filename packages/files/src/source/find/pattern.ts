// Load this module with import(), so that a plain path doesn't pay for its library.
import { relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { type Entry, entriesBelow, entryAt } from "./entries.js";

/** The files that a pattern such as `logs/*.csv` matches, and the folder in which its wildcards begin. */
export function matchPattern(pattern: string): { folder: Entry; files: Entry[] } | undefined {
  const { base, glob, prefix } = picomatch.scan(pattern.replaceAll(sep, "/"), { nonegate: true });
  const folder = entryAt(resolve(prefix + base), base);
  if (folder?.kind !== "folder") return undefined;
  const matches = picomatch(glob, { nonegate: true });
  const partsOf = ({ path }: Entry) => relative(folder.path, path).split(sep);
  const depth = glob.includes("**") ? Infinity : glob.split("/").length;
  const entries = entriesBelow(folder, (entry) => partsOf(entry).length < depth);
  const files = entries.filter((entry) => entry.kind === "file" && matches(partsOf(entry).join("/")));
  return files.length > 0 ? { folder, files } : undefined;
}
