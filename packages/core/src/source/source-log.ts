import type { ChangeSupport, ConnectOptions, Dialect, LoggedTable, Source } from "@tableferry/sdk";
import { spellOption, TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import { notSupported } from "../job/errors.js";
import type { SourceConfig } from "../job/job.js";
import type { StreamEntry } from "../ledger/checkpoint.js";
import { digest } from "../ledger/format.js";
import { type End, endOf, withSource } from "./connect.js";

export function changesOf(source: Source, dialect: Dialect): ChangeSupport {
  if (source.changes) return source.changes;
  const hint = `Use ${spellOption("cursor", "COLUMN")}, which copies the rows that have changed since the last run.`;
  throw notSupported(`the ${dialect.name} dialect has no log of changes to follow`, hint);
}

/** The source's name for a stream. The digest separates names that differ only in replaced or cut characters. */
export function streamNameOf(name: string): string {
  const plain = name.toLowerCase().replace(/[^a-z\d]+/g, "_");
  return `tableferry_${plain.slice(0, 40)}_${digest(name, 8)}`;
}

/** Runs `use` with the source's change log, on a new connection. */
export function withLog<Result>(
  end: End<SourceConfig>,
  options: ConnectOptions,
  use: (changes: ChangeSupport) => Promise<Result>,
): Promise<Result> {
  return withSource(end, options, async (source) => use(changesOf(source, end.dialect)));
}

/** Rejects with `SOURCE_CHANGED` if DDL has touched one of the tables since it was described. */
export async function expectUnaltered(end: End<SourceConfig>, options: ConnectOptions, tables: readonly LoggedTable[]) {
  const now = await withLog(end, options, (changes) => changes.describe(tables.map(({ id }) => id)));
  const altered = tables.find((table, at) => JSON.stringify(table) !== JSON.stringify(now[at]));
  if (altered) throw sourceChanged(`the table ${altered.id.name} changed as its copy began`);
}

export function sourceChanged(message: string): TableferryError {
  return new TableferryError("SOURCE_CHANGED", message, { hint: "Run the job again when the source is quieter." });
}

export function tableHasGone(): TableferryError {
  const cause = sourceChanged("the catalog listed a table, and then didn't describe it");
  return new TableferryError("TABLE_NOT_FOUND", "the table has gone", { hint: "Run the job again.", cause });
}

const isMissing = ({ code }: Pick<TableferryError, "code">) =>
  code === "TABLE_NOT_FOUND" || code === "COLUMN_NOT_FOUND";

export const missesName = (error: TableferryError) => (error.problems ?? [error]).some(isMissing);

/** Whether a server missed a table or column that the job had seen. A name that is merely mistyped has no `cause`. */
export function wasOvertakenByDdl(error: TableferryError): boolean {
  return (error.problems ?? [error]).some((problem) => isMissing(problem) && problem.cause !== undefined);
}

/** Whether a foreign key's action changes the child rows. */
export const changesRows = (action: string | undefined) => action !== undefined && action !== "RESTRICT";

/** Drops the job's slot and publication. An unreachable source is only a warning, so that `forget` still works. */
export async function releaseLog({ name }: StreamEntry, config: SourceConfig, context: Context): Promise<void> {
  const source = await endOf(config, context.options);
  try {
    await withLog(source, context, (changes) => changes.release({ name }));
  } catch (thrown) {
    const { code, message } = TableferryError.from(thrown);
    if (code === "CONNECTION_FAILED" || code === "DATABASE_NOT_FOUND") {
      const advice = `If it has a slot and a publication named ${name}, drop them, or its log will fill its disk.`;
      context.warn(`The source wasn't reached (${message}). ${advice}`);
    } else if (code === "AUTHENTICATION_FAILED") {
      const command = "tableferry forget SOURCE TARGET --name NAME";
      const hint = `The source must drop the job's slot. Set TABLEFERRY_SOURCE_PASSWORD, or run: ${command}`;
      throw new TableferryError(code, message, { hint, cause: thrown });
    } else throw thrown;
  }
}

/** Drops what a source keeps for a named `read`. Returns false if there was nothing. */
export async function releaseReader(name: string, config: SourceConfig, context: Context): Promise<boolean> {
  const source = await endOf(config, context.options);
  return withLog(source, context, (changes) => changes.release({ name: streamNameOf(name) })).catch((error) =>
    ["NOT_SUPPORTED", "DATABASE_NOT_FOUND"].includes(TableferryError.from(error).code) ? false : Promise.reject(error),
  );
}
