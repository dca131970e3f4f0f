import { CONNECTION, SCHEMA_CHANGES } from "./jdbc.js";
import { NO_MASK_KEY, SHAPE, SUBSET } from "./shape.js";
import { type OptionTable, OUTPUT, words } from "./table.js";

export const TABLE_CONFIG = {
  title: "a table-names-config entry",
  honoured: { table: ["text", "table"], primaryKey: ["list", "primaryKeys"] },
  ignored: ["snapshotSplitColumn"],
  refused: {},
} as const satisfies OptionTable;

const MODES = ["initial", "latest", "snapshot_only"] as const;

export const CDC = {
  title: "a CDC source",
  honoured: {
    ...CONNECTION,
    ...OUTPUT,
    ...SHAPE,
    ...SUBSET,
    databases: ["list", "database-names"],
    schemas: ["list", "schema-names"],
    tables: ["list", "table-names"],
    databasePattern: ["text", "database-pattern"],
    tablePattern: ["text", "table-pattern"],
    tableConfigs: ["blocks", "table-names-config"],
    startupMode: [MODES, "startup.mode"],
    changesOnly: ["flag", "changes-only"],
    serverId: ["text", "server-id"],
    slotName: ["text", "slot.name", "debezium.slot.name"],
    evolves: ["flag", "schema-changes.enabled", "debezium.include.schema.changes"],
    schemaChanges: SCHEMA_CHANGES.schemaChanges,
    behavior: [["strict", "evolve", "ignore"], "schema-changes.behavior"],
    includeSchemaChanges: ["list", "schema-changes.include", "include.schema.changes"],
    excludeSchemaChanges: ["list", "schema-changes.exclude", "exclude.schema.changes"],
    readers: ["count", "incremental.parallelism"],
    narrowIntegers: ["flag", "int_type_narrowing"],
    splitSize: ["count", "split-size"],
    exclude: ["list", "exclude"],
    excludeColumns: ["list", "exclude-column"],
    visibleRowsOnly: ["flag", "visible-rows-only"],
  },
  ignored: words(`driver parallelism exactly_once decoding.plugin.name snapshot.split.size snapshot.fetch.size
    server-time-zone connect.timeout.ms connect.max-retries connection.pool.size chunk-key.* sample-sharding.threshold
    inverse-sampling.rate require-replica-identity-full startup.timestamp startup.specific-offset.* stop.timestamp
    stop.specific-offset.* debezium.heartbeat.* debezium.snapshot.locking.mode debezium.max.* debezium.poll.*
    debezium.publication.* debezium.plugin.name`),
  refused: {
    ...NO_MASK_KEY,
    "startup.mode": { unless: MODES, hint: "Use initial, latest or snapshot-only." },
    "stop.mode": {
      unless: ["never"],
      hint: "Run with --until-caught-up, which ends at the log's end as of the start.",
    },
    format: { unless: ["default"], hint: "Use a Console sink, which prints each change as a JSON record." },
    "debezium.snapshot.mode": { unless: ["initial"], hint: "Use startup.mode." },
    "debezium.snapshot.select.*": "The log has the changes of whole tables, so the first copy can't be filtered.",
    "debezium.skipped.operations": { unless: ["none"], hint: "Every insert, update and delete is applied." },
    "debezium.column.*": "Leave columns out with exclude-column.",
    "debezium.table.*": "Choose tables with table-names, table-pattern and exclude.",
    "debezium.database.ssl*": "Put the TLS options in the URL.",
  },
  inner: { tableConfigs: TABLE_CONFIG },
} as const satisfies OptionTable;
