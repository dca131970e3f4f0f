import { OPERATIONS } from "@tableferry/sdk";
import type { FakeTable } from "../../fake/fake-table.js";
import fake from "../../fake/index.js";
import type { SourceBlock, SourcePlace } from "../blocks.js";
import { FAKE, FAKE_TABLE } from "../options/fake.js";
import { type OptionsOf, type ParseContext, readOptions, required } from "../read-options.js";
import { readSchema, readTableId } from "../schema/read-schema.js";
import { readTablesConfigs } from "../schema/tables-configs.js";
import { readShapeRules } from "../shape-rules.js";
import { nestedTypesOf } from "../transforms/nested-types.js";
import type { Entry } from "../tree.js";
import { fakeColumn } from "./columns.js";
import { readListedRows } from "./listed-rows.js";
import { withUniqueKeys } from "./unique-keys.js";
import { readValueSettings } from "./value-settings.js";

const DEFAULT_ROWS = 5;
/** A row's number must fit the 32 bits that its values are drawn from. */
const MAX_ROWS = 2 ** 32;
const MAX_SPLITS = 100_000;
const MAX_PAUSE = 2 ** 31 - 1;

/** What a table takes from the job around it. */
interface Defaults {
  name: string;
  readers: number;
  seed: number;
}

export function readFakeSource({ value, at }: Entry, context: ParseContext, place: SourcePlace): SourceBlock {
  const { shape, others } = readShapeRules(readOptions(value, FAKE, context), context);
  const { output, parallelism, tables: entries, excludeColumns, ...options } = others;
  // Two sources with the same settings get other rows, as they would by chance.
  const defaults = { name: output || "default", readers: parallelism ?? place.parallelism ?? 1, seed: place.index };
  const tables = new Map<string, FakeTable>();
  for (const entry of readTablesConfigs({ at, options, entries }, FAKE_TABLE, context)) {
    const table = readTable(entry.options, defaults, entry.at, context);
    const path = fake.formatTablePath(table.id);
    if (tables.has(path))
      throw context.source.error(entry.at, `this source has two tables named ${path}`, "Set table in each schema.");
    tables.set(path, table);
  }
  const all = [...tables.values()];
  const config = {
    url: `fake:${[...tables.keys()].map(encodeURIComponent)}`,
    dialect: fake,
    properties: { tables: JSON.stringify(all) },
    // Without this, only the tables of one database would be read.
    tables: [{ match: { table: "[^]*" } }],
    excludeColumns,
    ...shape,
  };
  const nested = nestedTypesOf(all.flatMap(({ columns }) => columns));
  if (!all.some(hasChanges)) return { at, output, config, nested };
  const properties = { ...config.properties, changelog: "true" };
  return { at, output, config: { ...config, properties }, asRows: config, nested };
}

function readTable(
  options: OptionsOf<typeof FAKE_TABLE>,
  { name, readers, seed }: Defaults,
  at: number,
  context: ParseContext,
): FakeTable {
  const { source } = context;
  const schema = readSchema(required(options.schema, "schema", at, context), context);
  const { comment, primaryKey, primaryKeyName, indexes } = schema;
  const columns = schema.columns.map((column) => fakeColumn(column, primaryKey, context));
  const listed = options.rows && readListedRows(options.rows, columns, context);

  // As in SeaTunnel, both numbers are for each reader, and every split gives all the listed rows.
  const { rowCount: rowsEach = DEFAULT_ROWS, splitCount: splitsEach = 1, pause = 0 } = options;
  const splitCount = rowsEach === 0 ? 0 : readers * Math.ceil(rowsEach / Math.ceil(rowsEach / splitsEach));
  const rowCount = listed ? listed.length * splitCount : rowsEach * readers;
  if (rowCount > MAX_ROWS)
    throw source.error(at, `this table has ${rowCount} rows, and the limit is ${MAX_ROWS}`, "Lower row.num.");
  if (splitCount > MAX_SPLITS)
    throw source.error(at, `this table has ${splitCount} splits, and the limit is ${MAX_SPLITS}`, "Lower split.num.");
  if (pause > MAX_PAUSE) throw source.error(at, `split.read-interval must be at most ${MAX_PAUSE} milliseconds`);

  const table: FakeTable = {
    id: schema.id ?? readTableId(name, at, context),
    comment,
    primaryKey,
    primaryKeyName,
    indexes,
    columns,
    seed: options.seed ?? seed,
    rowCount,
    splitCount,
    pause,
    readers,
    values: readValueSettings(options, listed ? [] : columns, at, context),
    listed,
  };
  return listed ? table : withUniqueKeys(table, schema.at, context);
}

/** Whether the rows must be applied in order: some aren't inserts, or replace an earlier row of their primary key. */
function hasChanges(table: FakeTable): boolean {
  const { listed, columns, primaryKey, rowCount } = table;
  if (!listed) return false;
  if (listed.some(({ operation }) => operation !== OPERATIONS.INSERT)) return true;
  if (!primaryKey) return false;
  const places = primaryKey.map((name) => columns.findIndex((column) => column.name === name));
  return new Set(listed.map(({ cells }) => JSON.stringify(places.map((place) => cells[place])))).size < rowCount;
}
