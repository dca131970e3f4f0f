// Folders such as `year=2024`, each of which gives one column's value for all the rows below it.

import { normalize, sep } from "node:path";

/** Hive's name for NULL, which Spark and DuckDB know too. */
export const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

export type Partitions = ReadonlyMap<string, string | null>;

export const isPartitionFolder = (name: string): boolean => name.indexOf("=") > 0;

/** The values that a relative path's folders give. Its other folders give none. */
export function partitionsOf(folders: string): Partitions {
  const names = normalize(folders).split(sep).filter(isPartitionFolder);
  return new Map(
    names.map((name) => {
      const at = name.indexOf("=");
      const value = name.slice(at + 1);
      return [percentDecoded(name.slice(0, at)), value === NULL_PARTITION ? null : percentDecoded(value)];
    }),
  );
}

/** A name that isn't percent-encoded UTF-8, such as `50% off`, stays as it is. */
function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
