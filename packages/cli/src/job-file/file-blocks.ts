import type { SinkBlock, SourceBlock } from "./blocks.js";
import { saveMode, valueRules } from "./jdbc-blocks.js";
import { DATE_ORDERS, FILE_COLUMN, FILE_SINK, FILE_SOURCE } from "./options/files.js";
import { type OptionsOf, type ParseContext, readOptions, required } from "./read-options.js";
import { readShapeRules } from "./transforms/shape-rules.js";
import type { Entry } from "./tree.js";

type FileOptions = Pick<OptionsOf<typeof FILE_SOURCE>, "format" | "delimiter" | "encoding" | "compression">;

const urlOf = (path: string) => `file:${path.replace(/^file:(\/\/)?/, "")}`;

const CSV_NAME = /\.[ct]sv(\.gz)?$/i;
const OTHER_NAME = /\.(jsonl|ndjson|parquet)(\.gz)?$/i;

function propertiesOf({ format, delimiter, encoding, compression }: FileOptions, more: Record<string, unknown>) {
  const all = {
    format: format === "json" ? "jsonl" : format?.replace("_", "-"),
    delimiter,
    encoding,
    compression,
    ...more,
  };
  return Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  );
}

export function readFileSource({ value, at }: Entry, context: ParseContext): SourceBlock {
  const options = readOptions(value, FILE_SOURCE, context);
  const { output, excludeColumns, format, dateFormat, headerRows } = options;
  const path = required(options.path, "path", at, context);
  const isCsv = format ? format === "csv" : CSV_NAME.test(path);
  const declared = options.declared?.map((node) => {
    const { name, type } = readOptions(node, FILE_COLUMN, context);
    return [required(name, "name", node.at, context), required(type, "type", node.at, context)];
  });
  const fields = declared ?? (options.fields && [...options.fields]);
  const dateOrder = Object.entries(DATE_ORDERS).find(([form]) => form.toLowerCase() === dateFormat?.toLowerCase())?.[1];
  const properties = propertiesOf(options, {
    // In SeaTunnel, the first line names the columns only if the job says so, and the skipped lines are the header.
    header: options.header ?? (isCsv && (fields || headerRows) ? false : undefined),
    skip_rows: options.skipRows ?? headerRows,
    date_order: options.dateOrder ?? dateOrder,
    decimal_separator: options.decimalSeparator,
    // Written as text, since an object would put numeric keys first.
    schema: fields && `{${fields.map((pair) => pair.map((text) => JSON.stringify(text)).join(":"))}}`,
  });
  // In SeaTunnel, a schema also selects the columns, in the order that the `?`s of a sink's query follow.
  const columns = options.columns ?? fields?.map(([name]) => name as string);
  const { shape } = readShapeRules(options, context);
  return { at, output, config: { ...shape, url: urlOf(path), properties, columns, excludeColumns } };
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
    properties: propertiesOf({ ...options, format }, { header, spreadsheet_safe: spreadsheetSafe }),
    mode: options.mode ?? saveMode(options),
    createTables: options.schemaSaveMode !== "error_when_schema_not_exist",
    into,
    ...valueRules(options, at, context),
  };
  return { kind: "target", at, input, columns: columns?.length ? columns : undefined, config };
}
