import type { SourceConfig } from "@tableferry/core";
import type { SourceBlock } from "./blocks.js";
import { narrowedTypes } from "./jdbc-blocks.js";
import { CDC, TABLE_CONFIG } from "./options/cdc.js";
import { type OptionsOf, type ParseContext, readOptions, required } from "./read-options.js";
import { readShapeRules } from "./shape-rules.js";
import { escaped } from "./transforms/stage-reader.js";
import type { Entry } from "./tree.js";

/** SeaTunnel's names for kinds of schema change, where they differ from Flink CDC's. */
const CHANGE_NAMES = new Map([
  ["modify.column", "alter.column.type"],
  ["change.column", "rename.column"],
  ["update.columns", "column"],
]);
const changeNames = (names?: string[]) =>
  names?.length ? names.map((name) => name.toLowerCase()).map((name) => CHANGE_NAMES.get(name) ?? name) : undefined;

export function readCdcSource({ value, at }: Entry, context: ParseContext): SourceBlock {
  const options = readOptions(value, CDC, context);
  const { user, password, properties, connectTimeoutSeconds, silenceSeconds, dialect, startupMode, behavior } = options;
  const { splitSize, exclude, excludeColumns, visibleRowsOnly, slotName, output } = options;
  const url = required(options.url, "url", at, context);
  const keys = options.tableConfigs?.flatMap((node) => {
    const { table, primaryKey } = readOptions(node, TABLE_CONFIG, context);
    return primaryKey?.length ? [[required(table, "table", node.at, context), primaryKey]] : [];
  });
  const config: SourceConfig = {
    ...readShapeRules(options, context).shape,
    url,
    user,
    password,
    connectTimeoutSeconds,
    silenceSeconds,
    dialect,
    properties: properties && Object.fromEntries(properties),
    splitSize,
    exclude,
    excludeColumns,
    visibleRowsOnly,
    fallbackPassword: process.env.TABLEFERRY_SOURCE_PASSWORD,
    tables: tablesOf(options, at, context),
    primaryKeys: keys && Object.fromEntries(keys),
  };
  const defaultTypes = narrowedTypes(options.narrowIntegers);
  const changesOnly = (options.changesOnly ?? startupMode === "latest") || undefined;
  if (startupMode && Boolean(changesOnly) !== (startupMode === "latest"))
    throw context.source.error(at, "this source's changes-only contradicts its startup.mode", "Keep one of them.");
  if (startupMode === "snapshot_only") return { at, output, config, defaults: { defaultTypes } };

  const whenOn = behavior === "strict" ? "exception" : (behavior ?? "evolve");
  return {
    at,
    output,
    config: { ...config, slotName, changesOnly },
    log: { serverIds: serverIds(options.serverId, at, context), readers: options.readers ?? 1 },
    defaults: {
      defaultTypes,
      schemaChanges: options.schemaChanges ?? (options.evolves ? whenOn : "ignore"),
      includeSchemaChanges: changeNames(options.includeSchemaChanges),
      excludeSchemaChanges: changeNames(options.excludeSchemaChanges),
      // No foreign keys without a first copy, since a new row may refer to one that was never copied.
      foreignKeys: changesOnly ? false : undefined,
    },
  };
}

function tablesOf(options: OptionsOf<typeof CDC>, at: number, { source }: ParseContext): SourceConfig["tables"] {
  const { tables, tablePattern, databases, databasePattern, schemas } = options;
  if (tables && tablePattern !== undefined)
    throw source.error(at, "this source has both table-names and a table-pattern", "Keep one of them.");
  if (tables?.length === 0) throw source.error(at, "this source's table-names is empty", "List a table.");
  if (tables) return tables;
  const anyOf = (names?: string[]) => names?.map(escaped).join("|");
  const match = { database: databasePattern ?? anyOf(databases), schema: anyOf(schemas), table: tablePattern };
  return Object.values(match).some((part) => part !== undefined) ? [{ match }] : undefined;
}

function serverIds(text: string | undefined, at: number, { source }: ParseContext): [number, number] | undefined {
  if (text === undefined) return undefined;
  const [, from, to = from] = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(text) ?? [];
  const first = Number(from);
  const last = Number(to);
  if (first >= 1 && first <= last && last < 2 ** 32) return [first, last];
  throw source.error(at, "server-id must be a number from 1 to 4294967295, or a range such as 5400-5408");
}
