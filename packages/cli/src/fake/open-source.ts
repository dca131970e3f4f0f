import { setImmediate, setTimeout } from "node:timers/promises";
import { digest } from "@tableferry/core/internal";
import {
  abortedError,
  BatchBuilder,
  type Column,
  type Endpoint,
  type ReadRequest,
  type RowBatch,
  type Source,
  type SourceOptions,
  type Split,
  TableferryError,
  type TableSchema,
  tableKey,
} from "@tableferry/sdk";
import { fixedSnapshot } from "@tableferry/sdk/internal";
import { logicalType, typeText } from "../job-file/schema/field-type.js";
import { type Catalog, changeSupport, START } from "./changes.js";
import type { FakeColumn, FakeTable } from "./fake-table.js";
import { rowWriter } from "./rows.js";

/** Raise it whenever the same settings give other rows, so that an unfinished job starts its tables over. */
const ROWS_VERSION = 1;
const BYTES_PER_CELL = 12;

export function openSource({ url, properties = {} }: Endpoint, { signal }: SourceOptions): Source {
  const tables: FakeTable[] = JSON.parse(properties.tables ?? "[]");
  const isChangelog = properties.changelog !== undefined;
  const byKey = new Map(tables.map((table) => [tableKey(table.id), { table, schema: schemaOf(table) }]));
  const catalog: Catalog = {
    version: digest([...byKey.values()].map(({ schema }) => schema.version)),
    find: (id) => byKey.get(tableKey(id)),
  };
  const tableOf = ({ table }: ReadRequest) => catalog.find(table)?.table as FakeTable;
  const schema = shared(tables.map(({ id }) => id.schema));

  return {
    location: {
      label: url,
      server: url,
      database: shared(tables.map(({ id }) => id.database)),
      searchPath: schema === undefined ? undefined : [schema],
    },
    listTables: async () => tables.map(({ id }) => ({ id, kind: "table" })),
    describeTables: async (ids) => ids.map((id) => catalog.find(id)?.schema),
    describeQuery: () => Promise.reject(new TableferryError("NOT_SUPPORTED", "FakeSource can't run a query")),
    hasOnlyTables: true,
    async parts(request) {
      const { rowCount: rows, splitCount } = tableOf(request);
      const size = { rows, bytes: rows * request.columns.length * BYTES_PER_CELL };
      if (isChangelog || splitCount <= 1) return { splits: [{ kind: "all" }], size };
      const range = (_: unknown, at: number): Split => ({ kind: "range", from: [`${at}`], to: [`${at + 1}`] });
      return { splits: Array.from({ length: splitCount }, range), size };
    },
    async *read(request, split) {
      if (!isChangelog) yield* readSplit(tableOf(request), request, split, signal);
    },
    // The rows never change, so every reader sees the same ones.
    snapshot: fixedSnapshot(START),
    changes: isChangelog ? changeSupport(catalog) : undefined,
    close: async () => {},
  };
}

/** The name that all the tables have at one level, which a target's names then leave out. */
function shared(names: (string | undefined)[]): string | undefined {
  return new Set(names).size === 1 ? names[0] : undefined;
}

function schemaOf(table: FakeTable): TableSchema {
  const { id, comment, primaryKey, primaryKeyName, indexes } = table;
  const version = digest([ROWS_VERSION, { ...table, pause: undefined }]);
  return { id, comment, primaryKey, primaryKeyName, indexes, version, columns: table.columns.map(columnOf) };
}

function defaultOf({ constant, isNow, type }: FakeColumn): Column["default"] {
  if (isNow) return type.name.startsWith("timestamp") ? { kind: "now" } : undefined;
  return constant === undefined ? undefined : { kind: "literal", value: constant };
}

function columnOf(column: FakeColumn): Column {
  const { name, type, nullable, length, comment } = column;
  const logical = logicalType(type);
  return {
    name,
    type: logical.kind === "text" || logical.kind === "bytes" ? { ...logical, length } : logical,
    nativeType: typeText(type),
    nullable,
    default: defaultOf(column),
    comment,
  };
}

async function* readSplit(
  table: FakeTable,
  request: ReadRequest,
  split: Split,
  signal: AbortSignal,
): AsyncGenerator<RowBatch> {
  const { rowCount, splitCount, readers, pause } = table;
  const first = split.kind === "range" ? Number(split.from) : 0;
  const last = split.kind === "range" ? Number(split.to) : splitCount;
  const startOf = (at: number) => (at === splitCount ? rowCount : Math.floor((rowCount * at) / splitCount));
  // An abort only cuts the pause short. The loop then throws.
  if (first >= readers && pause > 0) await setTimeout(pause, undefined, { signal }).catch(() => {});

  const builder = new BatchBuilder({ table: request.table, columns: request.columns });
  const write = rowWriter(table, request.columns);
  const end = startOf(last);
  for (let row = startOf(first); row < end; ) {
    if (signal.aborted) throw abortedError();
    while (row < end && !builder.full) write(row++, builder);
    yield builder.take();
    // Nothing else here waits, and a signal needs a turn of the event loop.
    if (row < end) await setImmediate();
  }
}
