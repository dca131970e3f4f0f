import { BAD_VALUES, NO_MASK_KEY, NO_SUBSET, SHAPE } from "./shape.js";
import { INPUT, type OptionTable, OUTPUT, words } from "./table.js";

const SINK_FORMATS = ["csv", "text", "json", "jsonl", "parquet", "debezium_json"] as const;
const FORMATS = [...SINK_FORMATS, "excel"] as const;

const FILE = {
  path: ["text", "path"],
  delimiter: ["text", "field_delimiter", "delimiter"],
  encoding: ["text", "encoding"],
  compression: [["none", "gzip", "snappy", "zstd"], "compress_codec", "compression"],
} as const;

const AS_TEXT = "Convert it in a query.";
const REFUSED = {
  row_delimiter: { unless: ["\n", "\r\n"], hint: "Rows end at a line's end." },
  compress_codec: { unless: FILE.compression[0], hint: "Use gzip or zstd, or for Parquet also snappy." },
} as const;

/** The forms of times that are read without being named. */
const TIME_FORMATS = ["HH:mm:ss", "HH:mm:ss.SSS", "HH:mm:ss.SSSSSS"];
const YEAR_FIRST = ["yyyy-MM-dd", "yyyy.MM.dd", "yyyy/MM/dd"];
const DATETIME_FORMATS = [...YEAR_FIRST.map((date) => `${date} `), "yyyy-MM-dd'T'"].flatMap((date) =>
  TIME_FORMATS.map((time) => date + time),
);

export const FILE_COLUMN = {
  title: "a schema's column",
  honoured: { name: ["text", "name"], type: ["any", "type"] },
  ignored: words("nullable columnLength columnScale comment"),
  refused: { defaultValue: "Give the target's column the default." },
} as const satisfies OptionTable;

export const DATE_ORDERS: Record<string, string | undefined> = {
  ...Object.fromEntries(YEAR_FIRST.map((form) => [form, undefined])),
  "dd/MM/yyyy": "dmy",
  "dd.MM.yyyy": "dmy",
  "MM/dd/yyyy": "mdy",
};

/** The options of one table, which are also those of a source that has only one. */
export const FILE_TABLE = {
  title: "a table of a LocalFile source",
  honoured: {
    ...FILE,
    ...SHAPE,
    format: [FORMATS, "file_format_type", "format"],
    table: ["text", "schema.table"],
    fields: ["block", "schema.fields"],
    declared: ["blocks", "schema.columns"],
    readColumns: ["list", "read_columns"],
    columns: ["list", "columns"],
    excludeColumns: ["list", "exclude-column"],
    header: ["flag", "csv_use_header_line", "header"],
    headerRows: ["whole", "skip_header_row_number"],
    skipRows: ["whole", "skip_rows"],
    quote: ["text", "quote_char", "quote"],
    escape: ["text", "escape_char", "escape"],
    nullFormat: ["text", "null_format"],
    inferTypes: ["flag", "infer_types"],
    dateFormat: ["text", "date_format"],
    dateOrder: [["dmy", "mdy"], "date_order"],
    centuryStart: ["whole", "century_start"],
    decimalSeparator: ["text", "decimal_separator"],
    sheet: ["text", "sheet_name"],
    partitions: ["flag", "parse_partition_from_path"],
    namePattern: ["text", "file_filter_pattern"],
    extension: ["text", "filename_extension"],
    archive: [["none", "zip", "tar", "tar_gz"], "archive_compress_codec"],
    maxUnpackRatio: ["count", "max_unpack_ratio"],
  },
  ignored: words("parallelism schema.comment enable_file_split file_split_size"),
  refused: {
    ...REFUSED,
    ...NO_MASK_KEY,
    ...NO_SUBSET,
    file_format_type: { unless: FORMATS, hint: "Use csv, text, json, parquet or excel." },
    date_format: { unless: Object.keys(DATE_ORDERS), hint: "Set date_order to dmy or mdy." },
    datetime_format: { unless: DATETIME_FORMATS, hint: `Times start with the year, and have separators. ${AS_TEXT}` },
    time_format: { unless: TIME_FORMATS, hint: `Times are ISO 8601. ${AS_TEXT}` },
    "file_filter_modified_*": "Choose files by name, with file_filter_pattern.",
    read_partitions: "End the path with the partition's folder.",
    "schema.primaryKey": "Set the sink's primary_keys.",
    "schema.constraintKeys": "Create the target table first.",
  },
  inner: { declared: FILE_COLUMN },
} as const satisfies OptionTable;

export const FILE_SOURCE = {
  ...FILE_TABLE,
  title: "a LocalFile source",
  honoured: { ...FILE_TABLE.honoured, ...OUTPUT, tables: ["blocks", "tables_configs"] },
  inner: { ...FILE_TABLE.inner, tables: FILE_TABLE },
} as const satisfies OptionTable;

export const FILE_SINK = {
  title: "a LocalFile sink",
  honoured: {
    ...FILE,
    format: [SINK_FORMATS, "file_format_type", "format"],
    ...INPUT,
    ...BAD_VALUES,
    columns: ["list", "sink_columns"],
    header: ["flag", "enable_header_write", "header"],
    rowDelimiter: ["text", "row_delimiter"],
    spreadsheetSafe: ["flag", "spreadsheet_safe"],
    nullFormat: ["text", "null_format"],
    hasPartitions: ["flag", "have_partition"],
    partitionBy: ["list", "partition_by"],
    partitionFolder: ["text", "partition_dir_expression"],
    keepsPartitionColumns: ["flag", "is_partition_field_write_in_file"],
    into: ["text", "into"],
    schemaSaveMode: [
      ["create_schema_when_not_exist", "recreate_schema", "error_when_schema_not_exist", "ignore"],
      "schema_save_mode",
    ],
    dataSaveMode: [["append_data", "drop_data", "error_when_data_exists"], "data_save_mode"],
    mode: [["create", "replace", "truncate", "append"], "mode"],
  },
  ignored: words(`parallelism tmp_path batch_size is_enable_transaction file_name_expression filename_time_format
    create_empty_file_when_no_data multi_table_sink_replica`),
  refused: {
    ...REFUSED,
    date_format: { unless: ["yyyy-MM-dd"], hint: `Dates are ISO 8601. ${AS_TEXT}` },
    datetime_format: { unless: ["yyyy-MM-dd HH:mm:ss"], hint: `Times are ISO 8601. ${AS_TEXT}` },
    time_format: { unless: ["HH:mm:ss"], hint: `Times are ISO 8601. ${AS_TEXT}` },
    file_format_type: { unless: SINK_FORMATS, hint: "Use csv, text, json or parquet." },
    encoding: { unless: ["utf-8", "utf8"], hint: "Files are written in UTF-8." },
    custom_filename: { unless: ["false"], hint: "For one table, end the path with the file's name." },
    single_file_mode: { unless: ["false"], hint: "For one table, end the path with the file's name." },
    filename_extension: "For one table, end the path with the file's name.",
    csv_string_quote_mode: { unless: ["minimal"], hint: "Fields are quoted where they must be." },
    "parquet_avro_write_*": "Parquet files have the standard logical types.",
  },
} as const satisfies OptionTable;
