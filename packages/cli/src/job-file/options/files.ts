import { BAD_VALUES, NO_MASK_KEY, NO_SUBSET, SHAPE } from "./shape.js";
import { INPUT, type OptionTable, OUTPUT, words } from "./table.js";

const FORMATS = ["csv", "json", "jsonl", "parquet", "debezium_json"] as const;

const FILE = {
  path: ["text", "path"],
  format: [FORMATS, "file_format_type", "format"],
  delimiter: ["text", "field_delimiter", "delimiter"],
  encoding: ["text", "encoding"],
  compression: [["none", "gzip", "snappy"], "compress_codec", "compression"],
} as const;

const AS_TEXT = "Convert it in a query.";
const REFUSED = {
  file_format_type: { unless: FORMATS, hint: "Use csv, json or parquet. For text, use csv with a field_delimiter." },
  row_delimiter: { unless: ["\n", "\r\n"], hint: "Rows end at a line's end." },
  datetime_format: { unless: ["yyyy-MM-dd HH:mm:ss"], hint: `Times are ISO 8601. ${AS_TEXT}` },
  time_format: { unless: ["HH:mm:ss"], hint: `Times are ISO 8601. ${AS_TEXT}` },
} as const;

export const FILE_COLUMN = {
  title: "a schema's column",
  honoured: { name: ["text", "name"], type: ["text", "type"] },
  ignored: words("nullable columnLength columnScale comment"),
  refused: { defaultValue: "Give the target's column the default." },
} as const satisfies OptionTable;

export const DATE_ORDERS: Record<string, string | undefined> = {
  "yyyy-MM-dd": undefined,
  "dd/MM/yyyy": "dmy",
  "dd.MM.yyyy": "dmy",
  "MM/dd/yyyy": "mdy",
};

export const FILE_SOURCE = {
  title: "a LocalFile source",
  honoured: {
    ...FILE,
    ...OUTPUT,
    ...SHAPE,
    fields: ["map", "schema.fields"],
    declared: ["blocks", "schema.columns"],
    columns: ["list", "read_columns", "columns"],
    excludeColumns: ["list", "exclude-column"],
    header: ["flag", "csv_use_header_line", "header"],
    headerRows: ["whole", "skip_header_row_number"],
    skipRows: ["whole", "skip_rows"],
    dateFormat: ["text", "date_format"],
    dateOrder: [["dmy", "mdy"], "date_order"],
    decimalSeparator: ["text", "decimal_separator"],
  },
  ignored: words("parallelism schema.comment enable_file_split file_split_size"),
  refused: {
    ...REFUSED,
    ...NO_MASK_KEY,
    ...NO_SUBSET,
    date_format: { unless: Object.keys(DATE_ORDERS), hint: "Set date_order to dmy or mdy." },
    parse_partition_from_path: { unless: ["false"], hint: "Folder names give no columns." },
    archive_compress_codec: { unless: ["none"], hint: "Unpack the archive first." },
    "file_filter_*": "Put the files in a folder of their own.",
    filename_extension: "Put the files in a folder of their own.",
    null_format: "NULL is an empty field.",
    quote_char: { unless: ['"'], hint: "Fields are quoted as in RFC 4180." },
    escape_char: "Fields are quoted as in RFC 4180.",
    tables_configs: "Write one LocalFile block for each table.",
    "schema.table": "A table is named after its file. Name the target with the sink's table.",
    "schema.primaryKey": "Set the sink's primary_keys.",
    "schema.constraintKeys": "Create the target table first.",
  },
  inner: { declared: FILE_COLUMN },
} as const satisfies OptionTable;

export const FILE_SINK = {
  title: "a LocalFile sink",
  honoured: {
    ...FILE,
    ...INPUT,
    ...BAD_VALUES,
    columns: ["list", "sink_columns"],
    header: ["flag", "enable_header_write", "header"],
    rowDelimiter: ["text", "row_delimiter"],
    spreadsheetSafe: ["flag", "spreadsheet_safe"],
    into: ["text", "into"],
    schemaSaveMode: [
      ["create_schema_when_not_exist", "recreate_schema", "error_when_schema_not_exist", "ignore"],
      "schema_save_mode",
    ],
    dataSaveMode: [["append_data", "drop_data", "error_when_data_exists"], "data_save_mode"],
    mode: [["create", "replace", "truncate", "append"], "mode"],
  },
  ignored: words(`parallelism tmp_path batch_size is_enable_transaction file_name_expression filename_time_format
    partition_dir_expression is_partition_field_write_in_file create_empty_file_when_no_data multi_table_sink_replica`),
  refused: {
    ...REFUSED,
    date_format: { unless: ["yyyy-MM-dd"], hint: `Dates are ISO 8601. ${AS_TEXT}` },
    have_partition: { unless: ["false"], hint: "Write one sink for each part, and filter its source." },
    partition_by: "Write one sink for each part, and filter its source.",
    custom_filename: { unless: ["false"], hint: "For one table, end the path with the file's name." },
    single_file_mode: { unless: ["false"], hint: "For one table, end the path with the file's name." },
    filename_extension: "For one table, end the path with the file's name.",
    csv_string_quote_mode: { unless: ["minimal"], hint: "Fields are quoted where they must be." },
    "parquet_avro_write_*": "Parquet files have the standard logical types.",
  },
} as const satisfies OptionTable;
