// The rules of an Assert sink, as read from a job file.

import type { Index } from "@tableferry/sdk";
import type { VALUE_RULE } from "../job-file/options/checks.js";
import type { FieldType } from "../job-file/schema/field-type.js";
import type { Node } from "../job-file/tree.js";

/** One rule. `place` gives its `file:line:column`, for messages. */
export interface Rule<Type> {
  type: Type;
  value: string;
  place(): string;
}

export interface ValueRule extends Rule<(typeof VALUE_RULE.honoured.type)[0][number] | "equals_to"> {
  /** For `equals_to`: an array, a map or a row, in place of `value`. */
  nested?: Node;
}

export interface FieldRules {
  name: string;
  type?: FieldType;
  values: ValueRule[];
  place(): string;
}

/** What is left out isn't compared. */
export interface ColumnRule {
  name: string;
  type: FieldType;
  nullable?: boolean;
  length?: number;
  comment?: string;
  /** In canonical form. */
  defaultValue?: string;
}

/** What a table's description must say. Each list is the whole of its kind, in any order. */
export interface CatalogRule {
  catalog?: string;
  path?: string;
  primaryKey?: { name?: string; columns?: string[] };
  indexes?: Index[];
  columns?: ColumnRule[];
  place(): string;
}

/** The rules for one table, or for every table if there is no `path`. */
export interface TableAssertions {
  path?: string;
  rows: Rule<"min_row" | "max_row">[];
  fields: FieldRules[];
  catalog?: CatalogRule;
  place(): string;
}

export interface Assertions {
  tableNames?: string[];
  tables: TableAssertions[];
  place(): string;
}
