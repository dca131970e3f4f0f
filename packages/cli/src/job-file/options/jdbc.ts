import { CHOICES } from "../../flags.js";
import { BAD_VALUES, NO_MASK_KEY, SHAPE, SUBSET } from "./shape.js";
import { INPUT, type OptionTable, OUTPUT, words } from "./table.js";

export const CONNECTION = {
  url: ["text", "url", "base-url"],
  user: ["text", "user", "username"],
  password: ["text", "password"],
  properties: ["map", "properties"],
  connectTimeoutSeconds: ["count", "connection_check_timeout_sec"],
  silenceSeconds: ["count", "silence-timeout"],
  dialect: ["text", "dialect-package"],
} as const;

export const SCHEMA_CHANGES = {
  schemaChanges: [CHOICES.schemaChanges, "schema.change.behavior", "schema-changes"],
  includeSchemaChanges: ["list", "include.schema.changes", "include-schema-changes"],
  excludeSchemaChanges: ["list", "exclude.schema.changes", "exclude-schema-changes"],
} as const;

const KERBEROS = { use_kerberos: { unless: ["false"], hint: "Log in with a user and a password." } } as const;

const TUNING = words("driver dialect compatible_mode parallelism socket_timeout_ms connect_timeout_ms");

export const TABLE = {
  title: "a table entry",
  honoured: {
    path: ["text", "table_path"],
    query: ["text", "query"],
    where: ["text", "where_condition", "where"],
    columns: ["list", "columns"],
    regex: ["flag", "use_regex"],
    partitionColumn: ["text", "partition_column", "partition-column"],
    partitionCount: ["count", "partition_num"],
    partitionLowerBound: ["text", "partition_lower_bound"],
    partitionUpperBound: ["text", "partition_upper_bound"],
    splitSize: ["count", "split.size", "split-size"],
    cursor: ["text", "cursor"],
    lookback: ["text", "lookback"],
  },
  ignored: words(`fetch_size use_select_count skip_analyze split.even-distribution.* split.sample-sharding.threshold
    split.inverse-sampling.rate split.string_split_mode*`),
  refused: {},
} as const satisfies OptionTable;

export const SOURCE = {
  title: "a Jdbc source",
  honoured: {
    ...CONNECTION,
    ...TABLE.honoured,
    ...OUTPUT,
    ...SHAPE,
    ...SUBSET,
    format: ["text", "format"],
    tables: ["blocks", "table_list", "table-list"],
    exclude: ["list", "exclude"],
    excludeColumns: ["list", "exclude-column"],
    visibleRowsOnly: ["flag", "visible-rows-only"],
    narrowIntegers: ["flag", "int_type_narrowing"],
  },
  ignored: [...TUNING, ...TABLE.ignored, "decimal_type_narrowing", "enable_concurrent_read"],
  refused: {
    ...KERBEROS,
    ...NO_MASK_KEY,
    handle_blob_as_string: { unless: ["false"], hint: "Convert the column in the query." },
  },
  inner: { tables: TABLE },
} as const satisfies OptionTable;

export const ROUTE = {
  title: "a route",
  honoured: { from: ["text", "source-table", "from"], into: ["text", "sink-table", "into"] },
  ignored: ["description"],
  refused: { "replace-symbol": "Write ${table_name} in sink-table." },
} as const satisfies OptionTable;

export const SINK = {
  title: "a Jdbc sink",
  honoured: {
    ...CONNECTION,
    ...INPUT,
    format: ["text", "format"],
    query: ["text", "query"],
    generateSql: ["flag", "generate_sink_sql"],
    database: ["text", "database"],
    schema: ["text", "schema"],
    into: ["text", "table", "into"],
    prefix: ["text", "tablePrefix"],
    suffix: ["text", "tableSuffix"],
    routes: ["blocks", "route"],
    fieldCase: [["original", "uppercase", "lowercase"], "field_ide"],
    names: [CHOICES.names, "names"],
    primaryKey: ["list", "primary_keys", "primary-key"],
    indexes: ["flag", "create_index"],
    noIndexes: ["flag", "no-indexes"],
    noForeignKeys: ["flag", "no-foreign-keys"],
    definitions: [CHOICES.definitions, "definitions"],
    triggers: [CHOICES.targetTriggers, "target-triggers"],
    upsert: ["flag", "enable_upsert"],
    schemaSaveMode: [
      ["create_schema_when_not_exist", "recreate_schema", "error_when_schema_not_exist", "ignore"],
      "schema_save_mode",
    ],
    dataSaveMode: [["append_data", "drop_data", "error_when_data_exists", "custom_processing"], "data_save_mode"],
    customSql: ["text", "custom_sql"],
    mode: [CHOICES.mode, "mode"],
    expand: [CHOICES.expand, "existing-table.schema-expansion.mode", "expand"],
    ...SCHEMA_CHANGES,
    types: ["list", "type"],
    ...BAD_VALUES,
    retries: ["whole", "max_retries"],
  },
  ignored: [
    ...TUNING,
    ...words(`batch_size batch_interval_ms is_exactly_once xa_data_source_class_name max_commit_attempts
      transaction_timeout_sec auto_commit use_copy_statement multi_table_sink_replica is_primary_key_updated
      support_upsert_by_query_primary_key_exist`),
  ],
  refused: {
    ...KERBEROS,
    support_upsert_by_insert_only: { unless: ["false"], hint: "Set enable_upsert = false." },
    table_options: "Create the table first, with the options that you want.",
  },
  inner: { routes: ROUTE },
} as const satisfies OptionTable;
