import { INPUT, type OptionTable, OUTPUT, type Refusal } from "./table.js";

/** What every transform has. An entry of `table_transform` has a `table_path` and the transform's own options. */
export const COMMON = {
  ...INPUT,
  ...OUTPUT,
  match: ["text", "table_match_regex"],
  tables: ["blocks", "table_transform"],
} as const;

function transform<const Own extends OptionTable["honoured"]>(
  name: string,
  own: Own,
  more: { refused?: Record<string, Refusal>; inner?: Record<string, OptionTable> } = {},
) {
  const title = `a ${name} transform`;
  return { title, honoured: { ...COMMON, ...own }, ignored: ["parallelism"], refused: {}, ...more };
}

export const REPLACEMENT = {
  title: "a replacement in names",
  honoured: { from: ["text", "replace_from"], to: ["text", "replace_to"], isRegex: ["flag", "is_regex"] },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const SPECIFIC = {
  title: "a specific new name",
  honoured: { from: ["text", "field_name"], to: ["text", "target_name"] },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

export const JSON_COLUMN = {
  title: "a JsonPath column",
  honoured: {
    from: ["text", "src_field"],
    paths: ["any", "path"],
    names: ["any", "dest_field"],
    types: ["any", "dest_type"],
    onError: [["fail", "skip", "skip_row"], "column_error_handle_way"],
  },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

const NAMES = {
  letterCase: [["upper", "lower"], "convert_case"],
  prefix: ["text", "prefix"],
  suffix: ["text", "suffix"],
  replacements: ["blocks", "replacements_with_regex"],
} as const;

export const TRANSFORMS = {
  Sql: transform(
    "Sql",
    { query: ["text", "query"] },
    { refused: { engine: { unless: ["zeta", "internal"], hint: "Leave it out." } } },
  ),
  Filter: transform("Filter", { include: ["list", "include_fields", "fields"], exclude: ["list", "exclude_fields"] }),
  FieldMapper: transform("FieldMapper", { fields: ["map", "field_mapper"] }),
  FieldRename: transform(
    "FieldRename",
    { ...NAMES, specific: ["blocks", "specific"] },
    { inner: { replacements: REPLACEMENT, specific: SPECIFIC } },
  ),
  TableRename: transform("TableRename", NAMES, { inner: { replacements: REPLACEMENT } }),
  Copy: transform("Copy", { fields: ["map", "fields"], from: ["text", "src_field"], to: ["text", "dest_field"] }),
  Replace: transform("Replace", {
    fields: ["list", "replace_field", "replace_fields"],
    pattern: ["text", "pattern"],
    replacement: ["text", "replacement"],
    isRegex: ["flag", "is_regex"],
    onlyFirst: ["flag", "replace_first"],
  }),
  Split: transform("Split", {
    separator: ["text", "separator"],
    field: ["text", "split_field"],
    names: ["list", "output_fields"],
  }),
  JsonPath: transform(
    "JsonPath",
    { columns: ["blocks", "columns"], onError: [["fail", "skip"], "row_error_handle_way"] },
    { inner: { columns: JSON_COLUMN } },
  ),
  FilterRowKind: transform("FilterRowKind", { include: ["list", "include_kinds"], exclude: ["list", "exclude_kinds"] }),
  RowKindExtractor: transform("RowKindExtractor", {
    name: ["text", "custom_field_name"],
    form: [["short", "full"], "transform_type"],
  }),
  Metadata: transform("Metadata", { fields: ["map", "metadata_fields"] }),
} as const satisfies Record<string, OptionTable>;
