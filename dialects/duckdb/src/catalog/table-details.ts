import type { TableSchema } from "@tableferry/sdk";

/** What a table has beyond its `TableSchema`, and would lose if it were made again from that alone. */
export interface TableDetails {
  checks: { sql: string; columns: string[] }[];
  /** The names of those `indexes` that are `UNIQUE` constraints. */
  uniqueConstraints: string[];
  expressionIndexes: { name: string; unique: boolean; keys: string }[];
  /** Whether a foreign key refers to it. */
  referenced: boolean;
}

export function detailsOf({ options }: TableSchema): TableDetails {
  const none = { checks: [], uniqueConstraints: [], expressionIndexes: [], referenced: false };
  return options?.details ? JSON.parse(options.details) : none;
}
