// Decides which of a folder's files hold a table's rows.

import { isChangelogFormat } from "@tableferry/changelog/internal";
import { archiveOfName, extensionOf, formatOfName, writtenFormatOfName } from "../../file-names.js";
import type { Format } from "../../options.js";
import type { StoredFile } from "../stored-file.js";

/** A `.json`, a workbook or a `.zst` that lies beside such files is more often a note or a copy than more rows. */
export const isPlainlyData = ({ path, packing }: StoredFile): boolean =>
  writtenFormatOfName(path) !== undefined && packing !== "zstd";

function hasFormat({ path }: StoredFile, format: Format): boolean {
  const named = formatOfName(path);
  if (format === "text") return extensionOf(path) === "txt";
  const isJson = format === "json" || format === "jsonl" || isChangelogFormat(format);
  return isJson ? named === "json" || named === "jsonl" : named === format;
}

/** The files whose extension matches the format, or all files if none has a known one and a format is given. */
export function dataFiles<File extends StoredFile>(files: File[], format: Format | undefined): File[] {
  const plain = files.filter(isPlainlyData);
  if (!format) return plain.length > 0 ? plain : files.filter(({ path }) => formatOfName(path));
  const named = files.filter((file) => hasFormat(file, format));
  const notZstd = named.filter(({ packing }) => packing !== "zstd");
  if (named.length > 0) return notZstd.length > 0 ? notZstd : named;
  return plain.length > 0 && format !== "text" ? [] : files.filter(({ path }) => !archiveOfName(path));
}

export function warnOfUnread(
  unread: { label: string }[],
  why: string,
  hint: string,
  warn: (message: string) => void,
): void {
  if (unread.length === 0) return;
  const labels = unread.slice(0, 3).map(({ label }) => label);
  const more = unread.length > 3 ? ` and ${unread.length - 3} more` : "";
  warn(`Not read, ${why}: ${labels.join(", ")}${more}.${hint && ` ${hint}`}`);
}
