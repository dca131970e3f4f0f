import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type Endpoint, TableferryError } from "@tableferry/sdk";
import { packingOfName, writtenFormatOfName } from "./file-names.js";
import { type FileOptions, readOptions } from "./options.js";

export interface FileUrl {
  /** Absolute. */
  path: string;
  /** The URL as it was typed, for messages. */
  label: string;
  /** The path ends in a slash, so it is a folder even if its name has an extension. */
  folder: boolean;
  options: FileOptions;
}

/** Reads `file:PATH?options`, where the path is as typed, and `file:///PATH`, where it is percent-encoded. */
export function parseFileUrl({ url, properties }: Endpoint): FileUrl {
  const [, typed = "", query] = /^file:(.*?)(?:\?(\w+=.*))?$/is.exec(url) ?? [];
  const path = typed.startsWith("///") ? decodedPath(typed) : typed.replace(/^\/\//, "");
  if (path === "") {
    throw new TableferryError("INVALID_URL", "a file: URL must name a file or a folder", {
      hint: "Write it as file:orders.csv or file:export.",
    });
  }
  const options = readOptions({ ...Object.fromEntries(new URLSearchParams(query)), ...properties });
  return { path: resolve(path), label: `file:${path}`, folder: /[\\/]$/.test(path), options };
}

/** The format that a target's URL asks for. */
export const formatOf = ({ path, folder, options }: FileUrl) =>
  options.format ?? (folder ? undefined : writtenFormatOfName(path));

/** The compression that a target's URL asks for, in a format other than Parquet. */
export const compressionOf = ({ options, path }: FileUrl) => options.compression ?? packingOfName(path) ?? "none";

/** Whether a target's URL asks for CSV that is neither compressed nor partitioned. */
export function isPlainCsv(url: FileUrl): boolean {
  return formatOf(url) === "csv" && compressionOf(url) === "none" && !url.options.partitionBy;
}

function decodedPath(typed: string): string {
  try {
    return fileURLToPath(`file:${typed.replaceAll("#", "%23").replaceAll("?", "%3F")}`);
  } catch {
    // A % that starts no escape is part of the name.
    return typed.slice(2);
  }
}
