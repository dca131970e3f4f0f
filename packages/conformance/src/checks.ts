import { AssertionError } from "node:assert";
import { TableferryError } from "@tableferry/sdk";
import { CATALOG_CHECKS } from "./catalog-checks.js";
import { CHANGE_CHECKS } from "./change-checks.js";
import { type Check, CheckContext, type ConformanceOptions, type Tier } from "./check-context.js";
import { LEDGER_CHECKS } from "./ledger-checks.js";
import { LIFECYCLE_CHECKS } from "./lifecycle-checks.js";
import { SCHEMA_CHANGE_CHECKS } from "./schema-change-checks.js";
import { SNAPSHOT_CHECKS } from "./snapshot-checks.js";
import { SPLIT_CHECKS } from "./split-checks.js";
import { StatementLog } from "./statement-log.js";
import { TARGET_CHECKS } from "./target-checks.js";
import { VALUE_CHECKS } from "./value-checks.js";

export const CHECKS: Check[] = [
  ...CATALOG_CHECKS,
  ...SPLIT_CHECKS,
  ...SNAPSHOT_CHECKS,
  ...VALUE_CHECKS,
  ...TARGET_CHECKS,
  ...LEDGER_CHECKS,
  ...CHANGE_CHECKS,
  ...SCHEMA_CHANGE_CHECKS,
  ...LIFECYCLE_CHECKS,
];

function tierOf({ needs }: Check): Tier {
  if (needs === "changes") return "changes";
  return needs === undefined || needs === "splits" || needs === "snapshot" ? "source" : "target";
}

/** Where a check expected another error: the one that came, which the assertion's own message hides. */
function wrongError(error: Error): string {
  if (!(error instanceof AssertionError && error.actual instanceof Error)) return "";
  const { code, message } = TableferryError.from(error.actual);
  return `\nThe error was ${code}: ${message}`;
}

/** Runs a check in a database of its own, and rejects if it fails. Returns the reason if it was skipped. */
export async function runCheck(check: Check, options: ConformanceOptions): Promise<string | undefined> {
  const unknown = Object.keys(options.skip ?? {}).find((name) => !CHECKS.some((each) => each.name === name));
  if (unknown) throw new Error(`There is no check named "${unknown}" to skip.`);
  if (options.skip?.[check.name]) return options.skip[check.name];
  if (options.tiers && !options.tiers.includes(tierOf(check))) return `the tier ${tierOf(check)} isn't asked for`;
  const database = await options.createDatabase();
  const context = new CheckContext(options, database.url);
  const log = new StatementLog();
  try {
    if (!(await context.has(check.needs))) return `the dialect has no ${check.needs}`;
    const outcome = await check.run(context);
    return typeof outcome === "string" ? outcome : undefined;
  } catch (error) {
    if (error instanceof Error) error.message += wrongError(error) + log.report(context.warnings);
    throw error;
  } finally {
    log.close();
    await database.close();
  }
}

/** Runs the conformance suite without a test runner, and gives the checks that failed. `only` picks checks by name. */
export async function checkDialect(
  options: ConformanceOptions,
  only = /./,
): Promise<{ check: string; message: string }[]> {
  const failures: { check: string; message: string }[] = [];
  for (const check of CHECKS.filter(({ name }) => only.test(name))) {
    await runCheck(check, options).catch((error: Error) =>
      failures.push({ check: check.name, message: error.message }),
    );
  }
  return failures;
}
