import { CHOICES } from "../../flags.js";
import { type OptionTable, words } from "./table.js";

export const ENV = {
  title: "env",
  honoured: {
    parallelism: ["count", "parallelism", "execution.parallelism"],
    name: ["text", "job.name", "name"],
    jobMode: [["batch", "streaming"], "job.mode"],
    checkpointInterval: ["count", "checkpoint.interval", "execution.checkpoint.interval"],
    rowsPerSecond: ["count", "read_limit.rows_per_second", "rows-per-second"],
    bytesPerSecond: ["count", "read_limit.bytes_per_second"],
    restart: ["flag", "restart"],
    verify: ["flag", "verify"],
    strict: ["flag", "strict"],
    schemaOnly: ["flag", "schema-only"],
    follow: ["flag", "follow"],
    untilCaughtUp: ["flag", "until-caught-up"],
    snapshot: [CHOICES.snapshot, "snapshot"],
    retries: ["whole", "retries"],
    eventTime: ["text", "event-time"],
    maxOutOfOrderness: ["text", "max-out-of-orderness"],
    idleness: ["text", "idleness"],
    dialect: ["list", "dialect"],
    knexfile: ["text", "knexfile"],
    dryRun: ["flag", "dry-run"],
    scan: ["flag", "scan"],
    allowExtra: ["flag", "allow-extra"],
    logFormat: [CHOICES.logFormat, "log-format"],
    json: ["flag", "json"],
    quiet: ["flag", "quiet"],
    verbose: ["flag", "verbose"],
  },
  ignored: words(`job.retry.* checkpoint.* execution.* min-pause jars flink.* spark.* savemode.execute.location
    tag_filter.* custom_parameters.*`),
  refused: { "shade.identifier": "Give passwords as variables, such as ${DB_PASSWORD}." },
} as const satisfies OptionTable;
