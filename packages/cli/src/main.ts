import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import {
  acceptCopyFlags,
  addCopyFlags,
  addEngineFlags,
  addIdentityFlags,
  addOutputFlags,
  addReadFlags,
  addSourceFlags,
  addVerifyFlags,
  addWorkerFlags,
  caughtUpFlag,
  type Flags,
  hideFlags,
  metricsFlag,
  noVerifyFlag,
  reportFlag,
  restartFlag,
  todoFlag,
  variableFlag,
  verifyFlag,
} from "./flags.js";
import { preload } from "./preload.js";

const EXAMPLES = `
URLs:
  postgres://user@host/database   mysql://user@host/database   mssql://user@host/database   sqlite:path/to/file.db
  file:folder   file:orders.csv   and with their packages, duckdb:path/to/file.duckdb and kafka://host
  knex:production is that environment of a knexfile.
  A password may be in the URL, or in TABLEFERRY_SOURCE_PASSWORD and TABLEFERRY_TARGET_PASSWORD.

Examples:
  tableferry migrate mysql://app@db1/shop postgres://app@db2/shop
  tableferry copy mysql://app@db1/shop postgres://app@db2/reports orders customers
  tableferry plan postgres://app@db2/shop sqlite:shop.db 'order*' customers`;

const STREAMING = ["--until-caught-up", "--include-schema-changes", "--exclude-schema-changes"];
const NOT_FOR_PLAN = [...STREAMING, "--rows-per-second", "--retries", "--strict"];
const NOT_FOR_VERIFY = [
  ...STREAMING,
  "--follow",
  "--changes-only",
  "--schema-changes",
  "--mode",
  "--expand",
  "--no-indexes",
  "--no-foreign-keys",
  "--target-triggers",
  "--definitions",
  "--schema-only",
  "--strict",
  "--name",
  "--restart",
  "--cursor",
  "--lookback",
];

/** Runs the command line, and gives the exit code. */
export async function main(argv: string[]): Promise<number> {
  let exitCode = 0;
  let complaint = "";
  const program = new Command("tableferry")
    .description("Copy many tables between PostgreSQL, MySQL, MariaDB, SQL Server, SQLite and files in one job.")
    .version(createRequire(import.meta.url)("../package.json").version)
    .addHelpText("after", EXAMPLES)
    .configureOutput({
      writeErr(text) {
        complaint += text;
      },
    })
    .showHelpAfterError("Run with --help to see the usage.")
    .exitOverride();

  const command = (usage: string, description: string) =>
    program
      .command(usage)
      .description(description)
      .action(async function (this: Command) {
        // A dialect that the user names may replace an official one.
        preload(this.opts<Flags>().dialect ? [] : this.args);
        // Loaded only now, so that --help starts quickly.
        const { execute } = await import("./execute.js");
        exitCode = await execute(this.name(), this.args, this.opts<Flags>());
      });

  const dryRun = ["--dry-run", "show the plan and change nothing"] as const;
  const scan = ["--scan", "read the source and count the values that the target can't hold, changing nothing"] as const;
  for (const [name, description] of [
    ["migrate", "move a database for its application: copy --definitions full --target-triggers off --verify --strict"],
    ["copy", "copy tables; all of them when none is named"],
  ] as const) {
    const copy = command(`${name} <source> <target> [tables...]`, description);
    addEngineFlags(addCopyFlags(copy)).optionsGroup("Options:").addOption(verifyFlag());
    if (name === "migrate") copy.addOption(noVerifyFlag());
    addOutputFlags(
      copy
        .addOption(metricsFlag())
        .addOption(todoFlag())
        .addOption(reportFlag())
        .option(...dryRun)
        .option(...scan),
    );
  }
  addOutputFlags(
    addEngineFlags(command("run <job-file>", "run a job file"))
      .optionsGroup("Options:")
      .addOption(variableFlag())
      .addOption(restartFlag())
      .addOption(caughtUpFlag())
      .addOption(verifyFlag())
      .addOption(metricsFlag())
      .addOption(todoFlag())
      .addOption(reportFlag())
      .option(...dryRun)
      .option(...scan),
  );
  const plan = command("plan <source-or-job-file> [target] [tables...]", "show what would happen and change nothing");
  addOutputFlags(
    hideFlags(addCopyFlags(plan), NOT_FOR_PLAN)
      .optionsGroup("Options:")
      .addOption(variableFlag())
      .option("--sql", "print only the DDL, as a script in the order in which it would run")
      .addOption(todoFlag())
      .addOption(reportFlag())
      .option(...scan),
  );
  const verify = command("verify <source-or-job-file> [target] [tables...]", "compare the contents of both sides");
  addOutputFlags(
    addVerifyFlags(
      hideFlags(addCopyFlags(verify, "with required, read the source at one point in time"), NOT_FOR_VERIFY)
        .optionsGroup("Options:")
        .addOption(variableFlag())
        .addOption(reportFlag()),
    ),
  );
  for (const [name, description] of [
    ["status", "show the jobs in a target's ledger, or one of them"],
    ["forget", "remove a job from its target's ledger"],
  ] as const) {
    const job = command(`${name} <target-or-source-or-job-file> [name-or-target] [tables...]`, description).usage(
      "TARGET [NAME] | SOURCE TARGET [TABLE...] | JOB_FILE",
    );
    addIdentityFlags(job).optionsGroup("Options:").addOption(variableFlag());
    if (name === "status") {
      job.option("--check", "exit with 1 if a job has failed, has no heartbeat, or is too far behind");
      job.option("--max-lag <time>", "with --check: how far behind a job may be, such as 30s");
    }
    addOutputFlags(job);
    acceptCopyFlags(job);
  }
  acceptCopyFlags(plan);
  acceptCopyFlags(verify);
  addOutputFlags(
    addSourceFlags(command("tables <source> [tables...]", "list tables with key, estimated rows and split column")),
  );
  const read = command("read <source> [tables...]", "print rows or changes as JSON Lines");
  hideFlags(addOutputFlags(addReadFlags(read)), ["--json"]);
  addOutputFlags(command("validate <job-file>", "check a job file without connecting").addOption(variableFlag()));
  const worker = command("worker", "copy splits for the jobs of a Temporal task queue");
  hideFlags(addOutputFlags(addWorkerFlags(worker)), ["--json", "--knexfile"]);
  const demo = command("demo", "make a sample SQLite shop, then plan, migrate and verify it");
  hideFlags(addOutputFlags(demo), ["--knexfile"]);
  const create = command("create-dialect <name> [folder]", "write a package for a new database, ready to test");
  create.option("--tarballs <folder>", "take Tableferry's packages from this folder, and not from a registry");

  try {
    await program.parseAsync(argv, { from: "user" });
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (complaint) (await import("./output/usage-error.js")).printUsageError(complaint, argv);
    return error.exitCode === 0 ? 0 : 2;
  }
}
