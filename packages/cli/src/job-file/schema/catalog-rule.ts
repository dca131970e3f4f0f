import type { Index } from "@tableferry/sdk";
import type { CatalogRule, ColumnRule } from "../../assert/rules.js";
import {
  CATALOG_RULE,
  COLUMN_RULE,
  CONSTRAINT_COLUMN_RULE,
  CONSTRAINT_RULE,
  IDENTIFIER_RULE,
  PRIMARY_KEY_RULE,
} from "../options/checks.js";
import { type ParseContext, readOptions, required } from "../read-options.js";
import type { Node } from "../tree.js";
import { readFieldType } from "./parse-field-type.js";
import { readCell } from "./read-cell.js";

/** Reads an Assert sink's `catalog_table_rule`. */
export function readCatalogRule(node: Node, context: ParseContext): CatalogRule {
  const { identifier, primaryKey, constraints, columns } = readOptions(node, CATALOG_RULE, context);
  if (!(identifier ?? primaryKey ?? constraints ?? columns))
    throw context.source.error(node.at, "this catalog_table_rule is empty", "Add a rule, such as column_rule.");
  return {
    ...(identifier && readOptions(identifier, IDENTIFIER_RULE, context)),
    primaryKey: primaryKey && readOptions(primaryKey, PRIMARY_KEY_RULE, context),
    indexes: constraints?.map((each) => readConstraintRule(each, context)),
    columns: columns?.map((each) => readColumnRule(each, context)),
    place: () => context.source.place(node.at),
  };
}

function readConstraintRule(node: Node, context: ParseContext): Index {
  const { name, type, columns } = readOptions(node, CONSTRAINT_RULE, context);
  const parts = required(columns, "constraint_key_columns", node.at, context).map((column) => {
    const part = readOptions(column, CONSTRAINT_COLUMN_RULE, context);
    return { ...part, name: required(part.name, "constraint_key_column_name", column.at, context) };
  });
  return {
    name: required(name, "constraint_key_name", node.at, context),
    unique: required(type, "constraint_key_type", node.at, context) === "unique_key",
    columns: parts.map((part) => part.name),
    descending: parts.filter(({ order }) => order === "desc").map((part) => part.name),
  };
}

function readColumnRule(node: Node, context: ParseContext): ColumnRule {
  const options = readOptions(node, COLUMN_RULE, context);
  const type = readFieldType(required(options.type, "type", node.at, context), context);
  return {
    ...options,
    name: required(options.name, "name", node.at, context),
    type,
    defaultValue: (options.defaultValue && readCell(options.defaultValue, type, context.source)) ?? undefined,
  };
}
