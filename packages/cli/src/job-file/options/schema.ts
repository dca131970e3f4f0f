// The options of a `schema` block, which declares a table for a source that has no catalog.
import type { OptionTable } from "./table.js";

export const SCHEMA_COLUMN = {
  title: "a column of a schema",
  honoured: {
    name: ["text", "name"],
    type: ["any", "type"],
    nullable: ["flag", "nullable"],
    length: ["whole", "columnLength"],
    scale: ["whole", "columnScale"],
    defaultValue: ["any", "defaultValue"],
    comment: ["text", "comment"],
  },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const PRIMARY_KEY = {
  title: "a primaryKey",
  honoured: { name: ["text", "name"], columns: ["list", "columnNames", "columns"] },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const CONSTRAINT_COLUMN = {
  title: "a constraint's column",
  honoured: { name: ["text", "columnName"], order: [["asc", "desc"], "sortType"] },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const CONSTRAINT_TYPES = ["unique_key", "index_key", "key"] as const;

export const CONSTRAINT = {
  title: "a constraint key",
  honoured: {
    name: ["text", "constraintName"],
    type: [CONSTRAINT_TYPES, "constraintType"],
    columns: ["blocks", "constraintColumns"],
  },
  ignored: [],
  refused: {},
  inner: { columns: CONSTRAINT_COLUMN },
} as const satisfies OptionTable;

export const SCHEMA = {
  title: "a schema",
  honoured: {
    table: ["text", "table"],
    schemaFirst: ["flag", "schema_first"],
    comment: ["text", "comment"],
    fields: ["block", "fields"],
    columns: ["blocks", "columns"],
    primaryKey: ["block", "primaryKey"],
    constraints: ["blocks", "constraintKeys"],
  },
  ignored: [],
  refused: {},
  inner: { columns: SCHEMA_COLUMN, primaryKey: PRIMARY_KEY, constraints: CONSTRAINT },
} as const satisfies OptionTable;
