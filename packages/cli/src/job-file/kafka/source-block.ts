import type { SourceBlock } from "../blocks.js";
import { KAFKA_SOURCE } from "../options/kafka.js";
import { type OptionsOf, type ParseContext, readOptions, required } from "../read-options.js";
import { logicalType, typeText } from "../schema/field-type.js";
import { type DeclaredSchema, readSchema } from "../schema/read-schema.js";
import { readShapeRules } from "../shape-rules.js";
import { nestedTypesOf } from "../transforms/nested-types.js";
import type { Entry } from "../tree.js";
import { schemaProperty } from "../url-properties.js";
import { kafkaConnection } from "./connection.js";

const DEFAULT_GROUP = "SeaTunnel-Consumer-Group";
const LATEST_TIME = Date.UTC(9999, 0);

export function readKafkaSource({ value, at }: Entry, context: ParseContext): SourceBlock {
  const options = readOptions(value, KAFKA_SOURCE, context);
  const { output, excludeColumns, onBadMessage, decimalEncoding, timeUnit, truncations } = options;
  const topic = required(options.topic, "topic", at, context);
  checkFormat(options, at, context);
  const schema = options.schema && readSchema(options.schema, context);
  if (!schema) context.warn(at, "this source has no schema, so the columns are those that its messages have.");
  const parameters = {
    start: startOf(options, at, context),
    schema: schema && schemaParameter(schema, context),
    // In SeaTunnel, a schema also selects the columns.
    only_schema: schema && true,
    on_bad_message: onBadMessage,
    decimal_encoding: decimalEncoding,
    time_unit: timeUnit,
    truncations,
  };
  const tables = options.isPattern ? [{ match: { table: topic } }] : topic.split(",").map((name) => `"${name.trim()}"`);
  const { shape } = readShapeRules(options, context);
  const config = { ...shape, ...kafkaConnection(options, parameters, at, context), tables, excludeColumns };
  const nested = schema && nestedTypesOf(schema.columns);
  return {
    at,
    output,
    config,
    nested,
    defaults: { primaryKey: schema?.primaryKey },
    log: { readers: 1, endsByDefault: true },
  };
}

function checkFormat(options: OptionsOf<typeof KAFKA_SOURCE>, at: number, { source }: ParseContext): void {
  const { format = "json", decimalEncoding, timeUnit, truncations } = options;
  const refuse = (name: string) => source.error(at, `${name} has no meaning in the format ${format}`, "Leave it out.");
  if (decimalEncoding && format !== "debezium_json") throw refuse("decimal_encoding");
  if (timeUnit && format !== "debezium_json") throw refuse("time_unit");
  if (truncations && (format === "json" || format === "maxwell_json")) throw refuse("truncations");
}

function startOf(options: OptionsOf<typeof KAFKA_SOURCE>, at: number, context: ParseContext): string {
  const { startMode = "group_offsets", startOffsets, startTime, group } = options;
  const idle = (name: string, mode: string) => context.warn(at, `${name} has no effect unless start_mode is ${mode}.`);
  if (group !== undefined && startMode !== "group_offsets") idle("consumer.group", "group_offsets");
  if (startOffsets && startMode !== "specific_offsets") idle("start_mode.offsets", "specific_offsets");
  if (startTime !== undefined && startMode !== "timestamp") idle("start_mode.timestamp", "timestamp");
  switch (startMode) {
    case "group_offsets":
      return `group:${group ?? DEFAULT_GROUP}`;
    case "specific_offsets":
      return [...required(startOffsets, "start_mode.offsets", at, context)].map((pair) => pair.join(":")).join();
    case "timestamp":
      return new Date(Math.min(required(startTime, "start_mode.timestamp", at, context), LATEST_TIME)).toISOString();
    default:
      return startMode;
  }
}

function schemaParameter({ at, id, indexes, columns }: DeclaredSchema, { source }: ParseContext): string {
  const refuse = (place: number, what: string, hint: string) =>
    source.error(place, `${what} is not supported in a Kafka source`, hint, "NOT_SUPPORTED");
  if (id) throw refuse(at, "schema.table", "A table is named after its topic. Name the target with the sink's table.");
  if (indexes.length > 0) throw refuse(at, "schema.constraintKeys", "Create the target table first.");
  const fields = columns.map(({ at: place, name, type, nullable, length, scale, defaultValue }) => {
    if (nullable === false || length || scale || defaultValue)
      throw refuse(place, "a column's nullable, length, scale or default", "Create the target table first.");
    const plain = { json: "json", text: "string" }[logicalType(type).kind as string];
    return [name, plain ?? typeText(type)] as const;
  });
  return schemaProperty(fields);
}
