import { type ChangeSink, type ForeignKey, type Statement, TableferryError, type TableSchema } from "@tableferry/sdk";
import type { FinishRequest } from "../finish/request.js";
import { KEYS } from "../ledger/format.js";
import { removing } from "../ledger/history.js";
import type { JobLease } from "../ledger/job-lease.js";
import { withCounters } from "../mapping/design-column.js";
import { withSource } from "../source/connect.js";
import { relatedRowsOf } from "./apply/pending-cascades.js";
import type { TableReplica } from "./apply/table-replica.js";
import type { FollowedPipeline } from "./followed-pipeline.js";
import { keysAmong } from "./foreign-key-handling.js";

/** Warns of each foreign key that its rows don't satisfy, since the changes weren't checked against it. */
export async function checkBypassedKeys(
  { lease, context }: FollowedPipeline,
  replicas: readonly TableReplica[],
  dropped: readonly ForeignKey[],
) {
  const isBroken = ({ target }: TableReplica, key: ForeignKey) =>
    lease.use(async ({ changes }) => {
      const columns = key.columns.flatMap((name) => target.columns.find((column) => column.name === name) ?? []);
      const parent = { id: key.references, columns: [] };
      const reference = { table: target, columns, parent, parentColumns: key.referencedColumns, collated: true };
      const transaction = await (changes as ChangeSink).begin({ checkReferences: false });
      const orphans = await relatedRowsOf(transaction).orphans(reference, 1);
      await transaction.commit();
      return orphans.length > 0;
    });
  const keysOf = keysAmong(replicas);
  for (const replica of replicas) {
    for (const key of keysOf(replica)) {
      if (dropped.includes(key) || !(await isBroken(replica, key))) continue;
      const what = `Rows of ${replica.checkpoint.label} have no parent by the foreign key ${key.name}`;
      context.warn(`${what}. Correct them, or drop the key: a dump of the target may not load as it is.`);
    }
  }
}

/** Moves each identity counter in the target past its rows and past the source's own counter. */
export async function advanceCounters(
  { source, lease, context }: FollowedPipeline,
  replicas: readonly TableReplica[],
): Promise<void> {
  const counted = replicas.filter(
    ({ target, checkpoint }) => !checkpoint.end && target.columns.some((column) => column.identity),
  );
  if (counted.length === 0) return;
  const ids = counted.map((replica) => replica.source.id);
  const sources = await withSource(source, context, (connection) => connection.describeTables(ids));
  const tables = counted.map((replica, at) =>
    withCounters(replica.target, (column) =>
      sources[at]?.columns.find(({ name }) => replica.targetColumn(name) === column),
    ),
  );
  const ahead = tables.filter((table, at) => isAhead(table, (counted[at] as TableReplica).target));
  const advance = (known: readonly TableSchema[]) =>
    lease.use(({ ddl }) => {
      const statements = tables.flatMap((table) => ddl.advanceIdentities(table, { isAhead: known.includes(table) }));
      return ddl.execute(statements, lease.claim);
    });
  try {
    await advance(ahead);
  } catch (thrown) {
    const { code, message } = TableferryError.from(thrown);
    if (code !== "PERMISSION_DENIED" || ahead.length === 0) throw thrown;
    await advance([]);
    context.warn(`The target may give out ids that the source has used, since its counters can't be set: ${message}`);
  }
}

/** Whether the source has used up ids that the target never saw, as for a row that was inserted and deleted again. */
function isAhead(wanted: TableSchema, target: TableSchema): boolean {
  return wanted.columns.every(({ identity }, at) => {
    const own = target.columns[at]?.identity?.next;
    return !identity || (identity.next !== undefined && own !== undefined && BigInt(identity.next) > BigInt(own));
  });
}

/** The followed tables, and how the job made each. */
export function madeTables({ history }: JobLease): FinishRequest["tables"] {
  const followed = history.checkpoints.filter(({ end }) => !end);
  return new Map(
    followed.map(({ source, target, origin, native }) => {
      const designed = origin === "created" ? "translated" : undefined;
      return [source, { target, made: native ? "natively" : designed }];
    }),
  );
}

/** Drops the triggers and events of an earlier cut-over, which would act on the changes. The next makes them again. */
export async function undoCutOver({ lease, context }: FollowedPipeline): Promise<boolean> {
  const statements = lease.history.get<Statement[]>(KEYS.undoCutOver);
  if (!statements) return false;
  context.warn(
    "The target's triggers and events are dropped while changes are applied. The next cut-over makes them again.",
  );
  await lease.use(({ ddl }) => ddl.execute(statements, lease.claim));
  await lease.update(removing([KEYS.undoCutOver]));
  return true;
}
