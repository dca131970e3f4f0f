// The options of the sinks that only look at rows: Console and Assert.
import { CONSTRAINT_TYPES } from "./schema.js";
import { INPUT, type OptionTable, words } from "./table.js";

export const CONSOLE = {
  title: "a Console sink",
  honoured: { ...INPUT, prints: ["flag", "log.print.data"] },
  ignored: words("parallelism log.print.delay.ms multi_table_sink_replica"),
  refused: {},
} as const satisfies OptionTable;

export const ROW_RULE = {
  title: "a row rule",
  honoured: { type: [["min_row", "max_row"], "rule_type"], value: ["whole", "rule_value"] },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const VALUE_RULE = {
  title: "a field_value rule",
  honoured: {
    type: [["not_null", "null", "min", "max", "min_length", "max_length"], "rule_type"],
    value: ["text", "rule_value"],
    equalsTo: ["any", "equals_to"],
  },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const FIELD_RULE = {
  title: "a field rule",
  honoured: { name: ["text", "field_name"], type: ["any", "field_type"], values: ["blocks", "field_value"] },
  ignored: [],
  refused: {},
  inner: { values: VALUE_RULE },
} as const satisfies OptionTable;

export const IDENTIFIER_RULE = {
  title: "a table_identifier_rule",
  honoured: { catalog: ["text", "catalog_name"], path: ["text", "table"] },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const PRIMARY_KEY_RULE = {
  title: "a primary_key_rule",
  honoured: { name: ["text", "primary_key_name"], columns: ["list", "primary_key_columns"] },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const CONSTRAINT_COLUMN_RULE = {
  title: "a column of a constraint_key_rule",
  honoured: { name: ["text", "constraint_key_column_name"], order: [["asc", "desc"], "constraint_key_sort_type"] },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const CONSTRAINT_RULE = {
  title: "a constraint_key_rule",
  honoured: {
    name: ["text", "constraint_key_name"],
    type: [CONSTRAINT_TYPES, "constraint_key_type"],
    columns: ["blocks", "constraint_key_columns"],
  },
  ignored: [],
  refused: {},
  inner: { columns: CONSTRAINT_COLUMN_RULE },
} as const satisfies OptionTable;

export const COLUMN_RULE = {
  title: "a column_rule",
  honoured: {
    name: ["text", "name"],
    type: ["any", "type"],
    length: ["whole", "column_length"],
    nullable: ["flag", "nullable"],
    defaultValue: ["any", "default_value"],
    comment: ["text", "comment"],
  },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const CATALOG_RULE = {
  title: "a catalog_table_rule",
  honoured: {
    identifier: ["block", "table_identifier_rule"],
    primaryKey: ["block", "primary_key_rule"],
    constraints: ["blocks", "constraint_key_rule"],
    columns: ["blocks", "column_rule"],
  },
  ignored: [],
  refused: {},
  inner: {
    identifier: IDENTIFIER_RULE,
    primaryKey: PRIMARY_KEY_RULE,
    constraints: CONSTRAINT_RULE,
    columns: COLUMN_RULE,
  },
} as const satisfies OptionTable;

export const TABLE_RULES = {
  title: "a tables_configs entry",
  honoured: {
    path: ["text", "table_path"],
    rows: ["blocks", "row_rules"],
    fields: ["blocks", "field_rules"],
    catalog: ["block", "catalog_table_rule"],
  },
  ignored: [],
  refused: {},
  inner: { rows: ROW_RULE, fields: FIELD_RULE, catalog: CATALOG_RULE },
} as const satisfies OptionTable;

export const ASSERT = {
  title: "an Assert sink",
  honoured: {
    ...INPUT,
    rows: ["blocks", "rules.row_rules"],
    fields: ["blocks", "rules.field_rules"],
    catalog: ["block", "rules.catalog_table_rule"],
    tableNames: ["list", "rules.table-names"],
    tables: ["blocks", "rules.tables_configs"],
  },
  ignored: words("parallelism multi_table_sink_replica"),
  refused: {},
  inner: { rows: ROW_RULE, fields: FIELD_RULE, catalog: CATALOG_RULE, tables: TABLE_RULES },
} as const satisfies OptionTable;
