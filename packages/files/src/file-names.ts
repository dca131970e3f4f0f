// What a file's name says about its contents.

import type { Format } from "./options.js";

const WRITTEN = new Map<string, Format>([
  ["csv", "csv"],
  ["tsv", "csv"],
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["parquet", "parquet"],
]);
const READ = new Map<string, Format>([...WRITTEN, ["json", "json"], ["xlsx", "xlsx"], ["xlsm", "xlsx"]]);

export type Packing = "gzip" | "zstd";

export function packingOfName(name: string): Packing | undefined {
  if (/\.t?gz$/i.test(name)) return "gzip";
  return /\.zst$/i.test(name) ? "zstd" : undefined;
}

/** In lower case, and without a final `.gz` or `.zst`. */
export const extensionOf = (name: string): string => /\.(\w+?)(?:\.gz|\.zst)?$/i.exec(name)?.[1]?.toLowerCase() ?? "";

export const withoutExtension = (name: string): string => name.replace(/(?<=.)\.\w+?(\.gz|\.zst)?$/i, "");

export const formatOfName = (name: string): Format | undefined => READ.get(extensionOf(name));

/** The same, among the formats that a target can have. */
export const writtenFormatOfName = (name: string): Format | undefined => WRITTEN.get(extensionOf(name));

export function archiveOfName(name: string): "zip" | "tar" | undefined {
  const extension = extensionOf(name);
  if (extension === "zip") return "zip";
  return extension === "tar" || extension === "tgz" ? "tar" : undefined;
}
