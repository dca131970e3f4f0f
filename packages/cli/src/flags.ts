import type { ExpansionMode, SaveMode, SchemaChangeBehavior, SnapshotMode } from "@tableferry/core";
import { type Command, InvalidArgumentError, Option } from "commander";

export interface Flags {
  exclude?: string[];
  excludeColumn?: string[];
  where?: string;
  filter?: string[];
  set?: string[];
  rename?: string[];
  mask?: string[];
  maskAll?: boolean;
  maxRejects?: number;
  query?: string;
  subset?: string[];
  link?: string[];
  format?: string;
  visibleRowsOnly?: boolean;
  parallelism?: number;
  splitSize?: number;
  partitionColumn?: string;
  rowsPerSecond?: number;
  mode?: SaveMode;
  expand?: ExpansionMode;
  schemaChanges?: SchemaChangeBehavior;
  into?: string;
  names?: "keep" | "lower" | "upper";
  primaryKey?: string;
  indexes?: boolean;
  foreignKeys?: boolean;
  definitions?: "basic" | "full";
  targetTriggers?: "fire" | "off";
  schemaOnly?: boolean;
  strict?: boolean;
  todo?: string;
  tarballs?: string;
  report?: string;
  sql?: boolean;
  type?: string[];
  onBadValue?: string[];
  name?: string;
  restart?: boolean;
  follow?: boolean;
  untilCaughtUp?: boolean;
  changesOnly?: boolean;
  includeSchemaChanges?: string;
  excludeSchemaChanges?: string;
  verify?: boolean;
  silenceTimeout?: number;
  snapshot?: SnapshotMode;
  retries?: number;
  cursor?: string;
  lookback?: string;
  eventTime?: string;
  maxOutOfOrderness?: string;
  idleness?: string;
  engine?: "local" | "temporal";
  taskQueue?: string;
  sourceServer?: string[];
  targetServer?: string[];
  variable?: string[];
  dialect?: string[];
  knexfile?: string;
  dryRun?: boolean;
  scan?: boolean;
  allowExtra?: boolean;
  live?: boolean;
  repair?: boolean;
  deleteExtra?: boolean;
  force?: boolean;
  metrics?: string;
  check?: boolean;
  maxLag?: string;
  logFormat?: "text" | "json";
  json?: boolean;
  quiet?: boolean;
  verbose?: boolean;
}

export const CHOICES = {
  logFormat: ["text", "json"],
  mode: ["create", "replace", "truncate", "append", "upsert"],
  expand: ["disabled", "check", "try_expand", "expand"],
  schemaChanges: ["lenient", "evolve", "try_evolve", "ignore", "exception"],
  format: [
    "csv",
    "jsonl",
    "json",
    "parquet",
    "xlsx",
    "text",
    "debezium-json",
    "canal-json",
    "maxwell-json",
    "ogg-json",
  ],
  names: ["keep", "lower", "upper"],
  definitions: ["basic", "full"],
  targetTriggers: ["fire", "off"],
  snapshot: ["auto", "required", "none"],
  onBadValue: ["fail", "null", "nearest", "skip"],
} as const;

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

function count(value: string): number {
  const number = Number(value.replaceAll("_", ""));
  if (Number.isSafeInteger(number) && number > 0) return number;
  throw new InvalidArgumentError("It must be a whole number above 0.");
}

const countOrZero = (value: string) => (value === "0" ? 0 : count(value));

function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((value) => {
    const plain = (text: string) => text.toLowerCase().replace("-", "_");
    const chosen = choices.find((each) => plain(each) === plain(value));
    if (chosen) return chosen;
    throw new InvalidArgumentError(`Use one of ${choices.join(", ")}.`);
  });
}

export function variableFlag(): Option {
  return new Option("-i, --variable <key=value>", "a value for ${key} in the job file (repeatable)").argParser(
    repeated,
  );
}

export function restartFlag(): Option {
  return new Option("--restart", "start over, and first remove what an unfinished run wrote");
}

export function caughtUpFlag(): Option {
  return new Option("--until-caught-up", "with --follow: end once all that was committed before the start has come");
}

function retriesFlag(description: string): Option {
  return new Option("--retries <n>", description).argParser(countOrZero);
}

function formatFlag(): Option {
  return choice(
    "--format <format>",
    "the format of a kafka: URL, or of a file: URL whose extension doesn't tell it",
    CHOICES.format,
  );
}

function rateFlag(): Option {
  return new Option("--rows-per-second <n>", "read no faster than this").argParser(count);
}

function parallelismFlag(): Option {
  return new Option("--parallelism <n>", "splits to work on at once (default: the cores, at most 8)").argParser(count);
}

export function addWorkerFlags(command: Command): Command {
  return command
    .addOption(taskQueueFlag())
    .addOption(parallelismFlag())
    .option("--source-server <url>", "a server that may get the source password (repeatable; default: any)", repeated)
    .option("--target-server <url>", "a server that may get the target password (repeatable; default: any)", repeated);
}

function taskQueueFlag(): Option {
  return new Option("--task-queue <name>", "Temporal's task queue (default: tableferry)");
}

export function addEngineFlags(command: Command): Command {
  return command
    .optionsGroup("Many machines:")
    .addOption(choice("--engine <engine>", "copy here (default), or on Temporal's workers", ["local", "temporal"]))
    .addOption(taskQueueFlag());
}

export function verifyFlag(): Option {
  return new Option("--verify", "then compare the target with the source as the copy saw it");
}

/** The flags that only `verify` has. */
export function addVerifyFlags(command: Command): Command {
  return command
    .option("--live", "compare while the source is written to, and a running job follows it")
    .option("--allow-extra", "count the rows that only the target has, and don't fail for them")
    .option("--repair", "insert, update and delete the rows that differ, and check them again")
    .option("--dry-run", "with --repair: show what it would write, and change nothing")
    .option("--delete-extra", "with --repair: also delete rows that may only lie outside a filter")
    .option("--force", "with --repair: write even if most of a table's rows differ");
}

export function noVerifyFlag(): Option {
  return new Option("--no-verify", "don't compare, as after a verify --live");
}

export function metricsFlag(): Option {
  return new Option("--metrics <[host:]port>", "serve Prometheus's /metrics, and /healthz (default host: 127.0.0.1)");
}

export function todoFlag(): Option {
  return new Option("--todo <file>", "write an SQL script of what is left behind");
}

export function reportFlag(): Option {
  return new Option("--report <file>", "write the result as one HTML page");
}

export function addSourceFlags(command: Command): Command {
  return command
    .optionsGroup("What to read:")
    .option("--exclude <table>", "leave out a table or a pattern (repeatable)", repeated)
    .option("--exclude-column <pattern>", "leave out columns, such as '*.ssn' (repeatable)", repeated)
    .option("--where <sql>", "read only the rows that meet this condition")
    .option("--query <sql>", "read this query in place of a table")
    .option("--subset <table=sql>", "read these rows, what belongs to them and what they need (repeatable)", repeated)
    .option(
      "--link <column=column>",
      "for --subset: a key that the schema lacks, as 'a.b_id=b.id' (repeatable)",
      repeated,
    )
    .option("--visible-rows-only", "read a table even though row-level security hides some of its rows")
    .addOption(formatFlag())
    .optionsGroup("Changing rows:")
    .option("--filter <table=condition>", "keep only the rows for which it is true (repeatable)", repeated)
    .option("--set <table.column=expression>", "replace a column, or add one (repeatable)", repeated)
    .option("--rename <table.column=name>", "give a column another name (repeatable)", repeated)
    .option(
      "--mask <table.column=rule>",
      "replace values, under TABLEFERRY_MASK_KEY, such as '*.email=email' (repeatable)",
      repeated,
    )
    .option("--mask-all", "refuse a text, JSON or bytes column that has no --mask rule")
    .optionsGroup("How to read:")
    .option("--partition-column <name>", "split by this column in place of the key");
}

/** Adds the flags that identify a job, besides its URLs and tables. */
export function addIdentityFlags(command: Command): Command {
  return command
    .optionsGroup("Which job:")
    .option("--name <job>", "the job's name")
    .option("--into <name>", "with SOURCE TARGET: the --into of a job that has no name")
    .addOption(formatFlag());
}

/** Hides flags from the help. They are still accepted, so that a copy's arguments can be reused as they are. */
export function hideFlags(command: Command, flags: readonly string[]): Command {
  for (const option of command.options) if (flags.includes(option.long ?? "")) option.hideHelp();
  return command;
}

/** Makes a command accept the rest of a copy's flags, without listing them in its help. */
export function acceptCopyFlags(command: Command): Command {
  const own = new Set(command.options.map(({ long }) => long));
  const { options } = addEngineFlags(addCopyFlags(command.createCommand()))
    .addOption(verifyFlag())
    .addOption(noVerifyFlag())
    .addOption(metricsFlag())
    .addOption(todoFlag())
    .addOption(reportFlag());
  for (const option of options) if (!own.has(option.long)) command.addOption(option.hideHelp());
  return command;
}

export function addCopyFlags(
  command: Command,
  snapshotHelp = "read one point in time: where possible (default), or else fail, or never",
): Command {
  return addSourceFlags(command)
    .addOption(rateFlag())
    .addOption(parallelismFlag())
    .option("--split-size <rows>", "intended rows in a split (default: from the row width)", count)
    .optionsGroup("The target:")
    .addOption(
      choice("--mode <mode>", "what to do with a table that exists; create loads it only if it is empty", CHOICES.mode),
    )
    .addOption(choice("--expand <mode>", "check or widen the columns of a table that exists", CHOICES.expand))
    .option("--into <name>", "the target table, or a template such as 'raw.${table_name}'")
    .addOption(choice("--names <case>", "the case of table and column names", CHOICES.names))
    .option("--primary-key <columns>", "the key of a created table, an upsert or a comparison, with commas between")
    .option("--no-indexes", "create no unique keys or plain indexes")
    .option("--no-foreign-keys", "create no foreign keys")
    .addOption(
      choice("--target-triggers <setting>", "whether its triggers run on the job's writes", CHOICES.targetTriggers),
    )
    .optionsGroup("The schema:")
    .addOption(
      choice(
        "--definitions <level>",
        "full also carries checks, defaults, views, triggers and the like",
        CHOICES.definitions,
      ),
    )
    .option("--schema-only", "copy no rows")
    .option("--strict", "exit with 4 if rows are rejected, or anything that changes behaviour is left behind")
    .optionsGroup("Recovery:")
    .option("--name <job>", "what the job goes by (default: its source, target and tables)")
    .addOption(restartFlag())
    .addOption(choice("--snapshot <mode>", snapshotHelp, CHOICES.snapshot))
    .addOption(retriesFlag("tries after a lost connection or a deadlock (default: 10)"))
    .option(
      "--silence-timeout <seconds>",
      "how long a server may be silent before it is asked whether it is at work (default: 60)",
      count,
    )
    .option("--cursor <column>", "upsert only the rows at or past the last run's highest value")
    .option("--lookback <amount>", "start this much before the cursor, such as 1000 or 15m")
    .optionsGroup("Changes:")
    .option("--follow", "after the copy, apply the source's changes until stopped")
    .addOption(caughtUpFlag())
    .option("--changes-only", "with --follow: copy no rows, and apply the changes from now on")
    .addOption(
      choice(
        "--schema-changes <behavior>",
        "how to follow schema changes (default: lenient); ignore and exception turn expansion off",
        CHOICES.schemaChanges,
      ),
    )
    .option("--include-schema-changes <kinds>", "follow only these, such as add.column,alter.column.type")
    .option("--exclude-schema-changes <kinds>", "skip these, such as drop.table")
    .optionsGroup("Types and values:")
    .option("--type <from=to>", "the target's type for a source type or a table.column (repeatable)", repeated)
    .option(
      "--on-bad-value <[column=]setting>",
      "fail, null, nearest or skip, for values that the target can't hold (repeatable)",
      repeated,
    )
    .option("--max-rejects <n>", "how many rows of a table skip may set aside (default: 1000)", countOrZero);
}

export function addReadFlags(command: Command): Command {
  return addSourceFlags(command)
    .addOption(rateFlag())
    .option("--split-size <rows>", "with event time: intended rows in a split (default: from the row width)", count)
    .optionsGroup("Changes:")
    .option("--follow", "after the rows, print the source's changes until stopped")
    .addOption(caughtUpFlag())
    .option("--name <job>", "with --follow: keep the source's log, and go on where the last read of this name stopped")
    .option("--restart", "with --name: start afresh, with the first copy")
    .addOption(retriesFlag("with --follow: tries after a lost connection (default: without end)"))
    .optionsGroup("Event time:")
    .option("--event-time <expression>", "each record's time: a column, an expression, or @commit for the commit time")
    .option("--max-out-of-orderness <time>", "how far an event time may lag without being late (default: 10s)")
    .option("--idleness <time>", "let the watermark go on without a table that is silent for this long");
}

function knexfileFlag(): Option {
  return new Option("--knexfile <file>", "the knexfile for knex:ENV URLs (default: the one in this folder)");
}

export function addOutputFlags(command: Command): Command {
  return command
    .optionsGroup("Options:")
    .option("--dialect <package>", "use this dialect package for the URL schemes that it serves (repeatable)", repeated)
    .addOption(knexfileFlag())
    .option("--json", "print the result as one JSON object")
    .addOption(choice("--log-format <format>", "json makes each line on standard error an object", CHOICES.logFormat))
    .option("--quiet", "print only data, warnings and errors")
    .option("--verbose", "show the stack trace of an error");
}
