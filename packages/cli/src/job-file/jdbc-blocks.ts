import type { SaveMode, TargetConfig } from "@tableferry/core";
import { badValuePolicies, pairs } from "../job-from-flags.js";
import type { SinkBlock, SourceBlock } from "./blocks.js";
import { ROUTE, SINK, SOURCE, TABLE } from "./options/jdbc.js";
import { type OptionsOf, type ParseContext, readOptions, required } from "./read-options.js";
import { readShapeRules } from "./shape-rules.js";
import type { Entry } from "./tree.js";

export const narrowedTypes = (narrow?: boolean) => (narrow ? { "tinyint(1)": "boolean" } : undefined);

/** A connection's properties, with `format` added for a `file:` URL. */
function propertiesOf(given: Map<string, string> | undefined, format: string | undefined) {
  const properties = given && Object.fromEntries(given);
  return format === undefined ? properties : { ...properties, format: format.toLowerCase() };
}

export function readJdbcSource({ value, at }: Entry, context: ParseContext): SourceBlock {
  const { shape, others } = readShapeRules(readOptions(value, SOURCE, context), context);
  const { output, tables, path, narrowIntegers, format, ...options } = others;
  if (tables && path !== undefined)
    throw context.source.error(
      at,
      "this source has both a table_path and a table_list",
      "Move the path into the list.",
    );
  if (tables?.length === 0)
    throw context.source.error(
      at,
      "this source's table_list is empty",
      "List a table, or leave the list out to read all.",
    );
  const listed = tables?.map((node) =>
    node.kind === "text" ? { path: node.text } : readOptions(node, TABLE, context),
  );
  return {
    at,
    output,
    defaults: { defaultTypes: narrowedTypes(narrowIntegers) },
    config: {
      ...options,
      ...shape,
      properties: propertiesOf(options.properties, format),
      url: required(options.url, "url", at, context),
      fallbackPassword: process.env.TABLEFERRY_SOURCE_PASSWORD,
      tables: listed ?? (path === undefined ? undefined : [path]),
    },
  };
}

export function readJdbcSink({ value, at }: Entry, context: ParseContext): SinkBlock {
  const options = readOptions(value, SINK, context);
  const { user, password, properties, connectTimeoutSeconds, silenceSeconds, dialect, input, retries } = options;
  const query = options.query?.trim() || undefined;
  if (options.generateSql === false && query === undefined) {
    const hint = "Add a query, or set generate_sink_sql = true.";
    throw context.source.error(at, "this sink has no query, and generate_sink_sql is false", hint);
  }
  const config: TargetConfig = {
    user,
    password,
    connectTimeoutSeconds,
    silenceSeconds,
    dialect,
    properties: propertiesOf(properties, options.format),
    url: required(options.url, "url", at, context),
    fallbackPassword: process.env.TABLEFERRY_TARGET_PASSWORD,
    ...valueRules(options, at, context),
    ...(query === undefined ? tableOptions(options, at, context) : { query, expand: options.expand }),
  };
  if (query !== undefined && (options.mode ?? saveMode(options)) !== "append")
    context.warn(at, "this sink has a query, so its save mode has no effect.");
  if (options.customSql !== undefined && config.customSql === undefined)
    context.warn(at, "custom_sql runs only under data_save_mode = CUSTOM_PROCESSING, in a sink with no query.");
  return { kind: "target", at, input, retries, config };
}

type ValueOptions = Pick<OptionsOf<typeof SINK>, "types" | "onBadValue" | "maxRejects">;

export function valueRules({ types, onBadValue, maxRejects }: ValueOptions, at: number, { source }: ParseContext) {
  return source.within(at, () => ({
    types: types && pairs(types, "type", "FROM=TO"),
    onBadValue: onBadValue && badValuePolicies(onBadValue),
    maxRejects,
  }));
}

const NAME_CASES = { original: undefined, uppercase: "upper", lowercase: "lower" } as const;

function tableOptions(options: OptionsOf<typeof SINK>, at: number, context: ParseContext): Partial<TargetConfig> {
  const { database, schema, expand, schemaChanges, includeSchemaChanges, excludeSchemaChanges } = options;
  const { primaryKey, fieldCase, schemaSaveMode, dataSaveMode } = options;
  const routes = options.routes?.map((node) => {
    const { from, into } = readOptions(node, ROUTE, context);
    return {
      from: required(from, "source-table", node.at, context),
      into: required(into, "sink-table", node.at, context),
    };
  });
  return {
    database,
    schema,
    routes,
    expand,
    schemaChanges,
    includeSchemaChanges,
    excludeSchemaChanges,
    into: withAffixes(options),
    mode: options.mode ?? saveMode(options),
    customSql:
      dataSaveMode === "custom_processing" ? required(options.customSql, "custom_sql", at, context) : undefined,
    upsertIfKeyed: options.mode === undefined && options.upsert !== false,
    createTables: schemaSaveMode !== "error_when_schema_not_exist" && schemaSaveMode !== "ignore",
    names: options.names ?? NAME_CASES[fieldCase ?? "original"],
    // An empty list means the source's own key, as in SeaTunnel. That is also our default.
    primaryKey: primaryKey?.length && primaryKey.join() !== "${primary_key}" ? primaryKey : undefined,
    indexes: options.indexes !== false && !options.noIndexes,
    foreignKeys: options.noForeignKeys ? false : undefined,
    definitions: options.definitions,
    triggers: options.triggers,
  };
}

function withAffixes({ into, prefix = "", suffix = "" }: OptionsOf<typeof SINK>): string | undefined {
  if (!prefix && !suffix) return into || undefined;
  const path = into || "${table_name}";
  const start = path.lastIndexOf(".") + 1;
  return path.slice(0, start) + prefix + path.slice(start) + suffix;
}

export function saveMode({
  schemaSaveMode,
  dataSaveMode,
}: Pick<OptionsOf<typeof SINK>, "schemaSaveMode" | "dataSaveMode">): SaveMode {
  if (schemaSaveMode === "recreate_schema") return "replace";
  if (dataSaveMode === "drop_data") return "truncate";
  return dataSaveMode === "error_when_data_exists" ? "create" : "append";
}
