import type { SinkBlock, SourceBlock } from "./blocks.js";
import { saveMode, valueRules } from "./jdbc-blocks.js";
import { DATE_ORDERS, FILE_COLUMN, FILE_SINK, FILE_SOURCE, FILE_TABLE } from "./options/files.js";
import { type OptionsOf, type ParseContext, readOptions, required } from "./read-options.js";
import { typeText } from "./schema/field-type.js";
import { readFieldType } from "./schema/parse-field-type.js";
import { readTableId } from "./schema/read-schema.js";
import { readTablesConfigs } from "./schema/tables-configs.js";
import { readShapeRules } from "./shape-rules.js";
import type { Entry, Node } from "./tree.js";
import { formatName, schemaProperty, urlProperties } from "./url-properties.js";

type TableOptions = OptionsOf<typeof FILE_TABLE>;
type FileOptions = Pick<TableOptions, "format" | "delimiter" | "encoding" | "compression">;

const urlOf = (path: string) => `file:${path.replace(/^file:(\/\/)?/, "")}`;

const CSV_NAME = /\.[ct]sv(\.gz|\.zst)?$/i;
const OTHER_NAME = /\.(jsonl|ndjson|parquet)(\.gz|\.zst)?$/i;

function propertiesOf({ format, delimiter, encoding, compression }: FileOptions, more: Record<string, unknown>) {
  return urlProperties({ format: format && formatName(format), delimiter, encoding, compression, ...more });
}

/** One source for each of `tables_configs`, or else just one. */
export function readFileSource({ value, at }: Entry, context: ParseContext): SourceBlock[] {
  const { output, tables: entries, ...shared } = readOptions(value, FILE_SOURCE, context);
  return readTablesConfigs({ at, options: shared, entries }, FILE_TABLE, context).map((table) => ({
    at: table.at,
    output,
    config: sourceConfig(table.options, entries !== undefined, table.at, context),
  }));
}

function sourceConfig(
  options: TableOptions,
  isListed: boolean,
  at: number,
  context: ParseContext,
): SourceBlock["config"] {
  const { excludeColumns, format, dateFormat, headerRows, nullFormat } = options;
  const path = required(options.path, "path", at, context);
  const fields = fieldsOf(options, context);
  const dateOrder = Object.entries(DATE_ORDERS).find(([form]) => form.toLowerCase() === dateFormat?.toLowerCase())?.[1];
  const mayHaveHeader = format ? format === "csv" || format === "excel" : CSV_NAME.test(path);
  // In SeaTunnel, a schema also selects the columns, in the order that the `?`s of a sink's query follow.
  const selected = options.columns ? undefined : (options.readColumns ?? fields?.map(([name]) => name));
  // Partition columns follow those. Only the source can add them, since the job doesn't name them.
  const isPlainFile = (CSV_NAME.test(path) || OTHER_NAME.test(path)) && !/[=*]/.test(path);
  const mayHavePartitions = options.partitions !== false && !isPlainFile && !format?.endsWith("_json");
  const isOneTable = isListed || readsAsOneTable(options);
  const properties = propertiesOf(options, {
    delimiter: delimiterOf(options, fields !== undefined, at, context),
    // In SeaTunnel, the first line names the columns only if the job says so, and the skipped lines are the header.
    header: options.header ?? (mayHaveHeader && (fields || headerRows) ? false : undefined),
    skip_rows: options.skipRows ?? headerRows,
    quote: options.quote === '"' ? undefined : options.quote,
    escape: options.escape,
    null: nullFormat === undefined ? undefined : JSON.stringify([nullFormat, ""]),
    infer_types: options.inferTypes,
    date_order: options.dateOrder ?? dateOrder,
    century_start: options.centuryStart,
    decimal_separator: options.decimalSeparator,
    sheet: options.sheet ?? (format === "excel" ? "[1]" : undefined),
    schema: fields && schemaProperty(fields),
    columns: mayHavePartitions && selected ? JSON.stringify(selected) : undefined,
    table_name: tableNameOf(options, at, context),
    partitions: partitionsOf(options, isOneTable, at, context),
    recursive: isOneTable || undefined,
    name_pattern: namePatternOf(options),
    archive: options.archive === "none" ? undefined : options.archive?.slice(0, 3),
    max_unpack_ratio: options.maxUnpackRatio,
  });
  const columns = options.columns ?? (mayHavePartitions ? undefined : selected);
  return { ...readShapeRules(options, context).shape, url: urlOf(path), properties, columns, excludeColumns };
}

function tableNameOf({ table }: TableOptions, at: number, context: ParseContext): string | undefined {
  if (table === undefined) return undefined;
  const { name } = readTableId(table, at, context);
  if (name !== table) context.warn(at, `files have no database or schema, so the table ${table} is named ${name}.`);
  return name;
}

/** Which partition folders give columns. Those in the path itself do if it is read as in SeaTunnel, or on request. */
function partitionsOf(options: TableOptions, isOneTable: boolean, at: number, context: ParseContext) {
  const { format, partitions, path = "" } = options;
  if (partitions === false || format?.endsWith("_json")) return partitions;
  const isFile = CSV_NAME.test(path) || OTHER_NAME.test(path) || /[\\/][^\\/=]*\.\w+$/.test(path);
  const folder = path
    .split(/[\\/]/)
    .slice(0, isFile ? -1 : undefined)
    .find((name) => name.indexOf("=") > 0);
  if (folder === undefined) return partitions;
  if (partitions || isOneTable) return "all";
  context.warn(at, `the folder ${folder} in this path adds no column. With parse_partition_from_path = true it does.`);
  return undefined;
}

/** In SeaTunnel, all that is below the path is one table. Without these options, a subfolder is a table, as in a URL. */
function readsAsOneTable({ format, table, namePattern, extension, archive = "none" }: TableOptions): boolean {
  return Boolean(table || namePattern || extension) || archive !== "none" || format === "text" || format === "excel";
}

function namePatternOf({ namePattern, extension }: TableOptions): string | undefined {
  const ending = extension && `.*\\.${extension.replace(/^\./, "").replace(/\W/g, "\\$&")}`;
  return namePattern && ending ? `(?=(?:${namePattern})$)${ending}` : namePattern || ending || undefined;
}

function delimiterOf(
  { format, delimiter, header }: TableOptions,
  hasSchema: boolean,
  at: number,
  context: ParseContext,
) {
  if (delimiter !== undefined && format === "text" && !hasSchema && !header) {
    context.warn(at, "field_delimiter has no effect without a schema: each line is one value of the column content.");
    return undefined;
  }
  // SeaTunnel takes it for a regular expression, so a bar is written with a backslash.
  return delimiter?.replace(/^\\(?=\W$)/, "");
}

function fieldsOf(
  { declared, fields }: TableOptions,
  context: ParseContext,
): [name: string, type: string][] | undefined {
  const textOf = (type: Node) =>
    type.kind === "text" && !type.text.includes("{") ? type.text : typeText(readFieldType(type, context));
  if (declared) {
    return declared.map((node) => {
      const { name, type } = readOptions(node, FILE_COLUMN, context);
      warnOfDetails(node, context);
      return [required(name, "name", node.at, context), textOf(required(type, "type", node.at, context))];
    });
  }
  if (fields && fields.kind !== "block")
    throw context.source.error(fields.at, "schema.fields must be a block: { name = type }");
  const named = fields?.entries.map(({ key, value }) => [key, textOf(value)] as const) ?? [];
  return named.length > 0 ? [...new Map(named)] : undefined;
}

/** A file's column has only a name and a type, and may always be NULL. */
function warnOfDetails(column: Node, context: ParseContext): void {
  if (column.kind !== "block") return;
  for (const { key, value, at } of column.entries) {
    const isDetail = FILE_COLUMN.ignored.some((name) => name.toLowerCase() === key.toLowerCase());
    const allowsNull = key.toLowerCase() === "nullable" && value.kind === "text" && /^(true|yes|on)$/i.test(value.text);
    if (isDetail && !allowsNull && value.kind !== "null")
      context.warn(at, `${key} has no effect on a file's column. If the target needs it, create that table first.`);
  }
}

/** The properties for `partition_by`, whose folders are always named `column=value`. */
function partitionProperties(options: OptionsOf<typeof FILE_SINK>, at: number, { source }: ParseContext) {
  const { partitionBy = [], hasPartitions = partitionBy.length > 0, partitionFolder } = options;
  if (hasPartitions !== partitionBy.length > 0)
    throw source.error(at, "have_partition and partition_by contradict each other", "Set both, or neither.");
  if (!hasPartitions) return {};
  const usual = partitionBy.map((_, index) => `\${k${index}}=\${v${index}}`).join("/");
  if (partitionFolder && partitionFolder.replace(/\/$/, "") !== usual) {
    const cause = `partition_dir_expression = ${partitionFolder.slice(0, 100)} is not supported`;
    throw source.error(at, cause, `Leave it out. The folders are ${usual}.`, "NOT_SUPPORTED");
  }
  return { partition_by: JSON.stringify(partitionBy), keep_partition_columns: options.keepsPartitionColumns };
}

export function readFileSink({ value, at }: Entry, context: ParseContext): SinkBlock {
  const options = readOptions(value, FILE_SINK, context);
  const { input, columns, into, spreadsheetSafe } = options;
  // A final `/${table_name}` is dropped, since each table gets a folder of its name anyway.
  const path = required(options.path, "path", at, context).replace(/(?<=.)\/\$\{table_name\}\/?$/, "");
  const format = options.format ?? (OTHER_NAME.test(path) ? undefined : "csv");
  const rowEnd = format === "csv" ? "\r\n" : "\n";
  if (format !== "parquet" && (options.rowDelimiter ?? rowEnd) !== rowEnd)
    context.warn(at, `row_delimiter has no effect: these rows end in ${JSON.stringify(rowEnd)}.`);
  const header = options.header ?? (format === "csv" && !spreadsheetSafe ? false : undefined);
  const config = {
    url: urlOf(path),
    properties: propertiesOf(
      { ...options, format },
      {
        header,
        spreadsheet_safe: spreadsheetSafe,
        null: options.nullFormat,
        ...partitionProperties(options, at, context),
      },
    ),
    mode: options.mode ?? saveMode(options),
    createTables: options.schemaSaveMode !== "error_when_schema_not_exist",
    into,
    ...valueRules(options, at, context),
  };
  return { kind: "target", at, input, columns: columns?.length ? columns : undefined, config };
}
