import { type ChangeSupport, type Dialect, type LoggedTable, spellOption, tableKey } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import { invalidJob } from "../job/errors.js";
import { Problems } from "../job/problems.js";
import { shapedName } from "../job/shape/format.js";
import type { SourceTable } from "../plan/source/source-table.js";
import { sourceTables } from "../plan/source/source-tables.js";
import { changesRows } from "../source/source-log.js";
import type { Subscription } from "./subscription.js";
import type { TableReader } from "./table-reader.js";

/** Returns the job's tables, or throws if they can't be followed. `earlier` has those of the read being resumed. */
export async function checkFollow(
  subscription: Subscription,
  reader: TableReader,
  earlier?: LoggedTable[],
): Promise<SourceTable[]> {
  const { dialect, source, changes, stream } = subscription;
  const problems = new Problems();
  if (!stream.temporary && !changes.acknowledged) {
    const cause = "the server doesn't remember how far a reader has got";
    const hint = `Leave out ${spellOption("name")}. Each read then starts with a first copy.`;
    problems.report("NOT_SUPPORTED", `a read of ${source.location.label} can't have a name: ${cause}`, { hint });
  }
  const found = await sourceTables(subscription, reader.context, problems);
  const tables = earlier && problems.count === 0 ? keepEarlier(found, earlier, dialect, reader.context) : found;
  await reader.check(tables, problems);
  const ids = tables.map(({ request }) => request.table);
  for (const problem of await changes.check(ids, { wholeRows: true })) problems.add(problem);
  problems.throwIfAny();
  warnOfCascades(tables, changes, reader.context);
  return tables;
}

/** Keeps only the tables that the earlier read had. Any other has had no first copy, and its log wasn't retained. */
function keepEarlier(found: SourceTable[], earlier: LoggedTable[], dialect: Dialect, { warn }: Context): SourceTable[] {
  const unmatched = new Map(earlier.map(({ id }) => [tableKey(id), id]));
  const tables = found.filter(({ label, request }) => {
    const wasRead = unmatched.delete(tableKey(request.table));
    const advice = `${spellOption("restart")} takes it in.`;
    if (!wasRead) warn(`${label} is left out, since the earlier read of this name didn't have it. ${advice}`);
    return wasRead;
  });
  if (tables.length === 0) {
    const hint = `Use another ${spellOption("name")}, or pass ${spellOption("restart")}.`;
    throw invalidJob("the earlier read of this name had none of these tables", hint);
  }
  for (const id of unmatched.values()) {
    const label = dialect.formatTablePath(id);
    warn(`${label} has been dropped or left out, so its changes since the last read aren't given.`);
  }
  return tables;
}

function warnOfCascades(tables: readonly SourceTable[], { logsCascades }: ChangeSupport, { warn }: Context): void {
  for (const { label, schema } of logsCascades ? [] : tables) {
    for (const { name, onDelete, onUpdate } of schema.foreignKeys ?? []) {
      if ([onDelete, onUpdate].some(changesRows))
        warn(`${label}: the log doesn't have the rows that the foreign key ${name} changes, so they give no records.`);
    }
  }
}

/** The table without the columns that the log lacks, so that a row looks the same from the copy and from the log. */
export function asLogged(table: SourceTable, logged: LoggedTable, { warn }: Context): SourceTable {
  const { label, request, schema, shape } = table;
  const unlogged = request.columns.filter(({ name }) => !logged.columns.some((column) => column.name === name));
  for (const { name } of unlogged)
    warn(`${label}: the log doesn't carry the column ${name}, so the records leave it out.`);
  const left = unlogged.map(({ name }) => shapedName(shape, name));
  const columns = schema.columns.filter(({ name }) => !left.includes(name));
  return { ...table, schema: { ...schema, columns }, request: shape ? request : { ...request, columns } };
}
