import { isDeepStrictEqual } from "node:util";
import type { ColumnChange, ForeignKey, TableSchema } from "@tableferry/sdk";
import { foreignKeysWith, tableKey } from "@tableferry/sdk";
import { isIncluded } from "../job/schema-change-kinds.js";
import { isAppendOnly } from "../job/shape/format.js";
import { asMadeKey, storingCheckpoints } from "../ledger/checkpoint.js";
import { NameAllocator } from "../plan/target/name-allocator.js";
import { hasUniqueKey } from "../plan/target/new-tables.js";
import { readsChangelog, withSource } from "../source/connect.js";
import { changesRows } from "../source/source-log.js";
import type { SchemaPolicy } from "./apply/evolve.js";
import type { TableReplica } from "./apply/table-replica.js";
import type { FollowState } from "./follow-state.js";
import type { FollowedPipeline } from "./followed-pipeline.js";
import { oneForEachTarget } from "./merged-tables.js";
import { addingKey, alterChild, dropIfInForce, refusalIn, restoreSuspendedKeys } from "./suspended-foreign-keys.js";

/**
 * `keep`: the source doesn't have the key, and the job may not drop it. `restore`: it was taken off, and needn't be.
 * `skip`: the target lacks the unique key that it refers to.
 */
export interface KeyChange {
  kind: "add" | "drop" | "keep" | "restore" | "skip";
  replica: TableReplica;
  key: ForeignKey;
}

const endsOf = (key: ForeignKey) =>
  JSON.stringify([tableKey(key.table), key.columns, tableKey(key.references), key.referencedColumns]);
/** Engines report `RESTRICT` and no action differently, and both refuse the change. */
const identityOf = (key: ForeignKey) =>
  endsOf(key) + JSON.stringify([key.onDelete, key.onUpdate].map((action) => changesRows(action) && action));
const nameOf = ({ kind, key }: KeyChange) => kind + identityOf(key);

const isCreated = ({ checkpoint }: TableReplica) => checkpoint.origin === "created";
const hasMade = ({ checkpoint }: TableReplica, key: ForeignKey) =>
  checkpoint.madeKeys?.some((made) => isDeepStrictEqual(made, asMadeKey(key)));

/** The keys on these columns of the table that may be taken off so that the columns can change. */
export function keysBlockingChange(
  { keys, replicas }: FollowState,
  { target }: TableReplica,
  columns: readonly string[],
) {
  // Cascades may depend on keys that are enforced.
  if (keys.mode === "enforce") return [];
  const created = new Set(replicas.filter(isCreated).map((replica) => tableKey(replica.target.id)));
  const followed = new Set(replicas.map((replica) => tableKey(replica.target.id)));
  const onColumns = [...new Set(columns.flatMap((name) => foreignKeysWith(target, name)))];
  return onColumns.filter((key) => created.has(tableKey(key.table)) && followed.has(tableKey(key.references)));
}

/** What would give one table the keys that its source has now. */
function changesFor(replica: TableReplica, sourceKeys: readonly ForeignKey[], links: Links, policy: SchemaPolicy) {
  const { behavior, config, sameDialect } = policy;
  const changes: KeyChange[] = [];
  const wanted = new Map<string, ForeignKey>();
  for (const sourceKey of sourceKeys) {
    const parent = links.bySource.get(tableKey(sourceKey.references));
    const key = parent && translate(sourceKey, replica, parent, sameDialect);
    if (key && hasUniqueKey(parent.target, key.referencedColumns)) wanted.set(endsOf(key), key);
    else if (key) changes.push({ kind: "skip", replica, key });
  }

  const identities = new Set([...wanted.values()].map(identityOf));
  const mayDrop = (behavior === "evolve" || behavior === "try_evolve") && isIncluded("drop.column", config);
  for (const key of replica.targetKeys) {
    const isSurplus = links.targets.has(tableKey(key.references)) && !identities.has(identityOf(key));
    const drops = isSurplus && mayDrop && hasMade(replica, key);
    if (isSurplus) changes.push({ kind: drops ? "drop" : "keep", replica, key });
    if (!drops) wanted.delete(endsOf(key));
  }
  return [...changes, ...[...wanted.values()].map((key): KeyChange => ({ kind: "add", replica, key }))];
}

/** The followed tables, by the `tableKey` of each end. */
interface Links {
  bySource: ReadonlyMap<string, TableReplica>;
  targets: ReadonlySet<string>;
}

/** Gives the tables that the job created the foreign keys that their sources have now. */
export class KeyMirror {
  /** The changes that this run has tried, and that are still outstanding. */
  #tried = new Set<string>();

  constructor(private readonly pipeline: FollowedPipeline) {}

  /** The changes that are still to be tried. */
  async find({ replicas, keys, schemaPolicy }: FollowState): Promise<KeyChange[]> {
    const { source, context } = this.pipeline;
    const { behavior, config, ddl } = schemaPolicy;
    const altersTables = behavior !== "ignore" && behavior !== "exception";
    const hasKeys = config.foreignKeys !== false && !ddl.limits.noForeignKeys && !readsChangelog(source);
    const children = oneForEachTarget(replicas).filter(
      (each) => hasKeys && isCreated(each) && !isAppendOnly(each.shape) && (altersTables || each.checkpoint.lacksKeys),
    );
    const ids = children.map((replica) => replica.source.id);
    const tables = ids.length > 0 ? await withSource(source, context, (each) => each.describeTables(ids)) : [];
    const links = {
      bySource: new Map(replicas.map((replica) => [tableKey(replica.source.id), replica])),
      targets: new Set(replicas.map((replica) => tableKey(replica.target.id))),
    };
    const changes = children.flatMap((replica, at) =>
      tables[at] ? changesFor(replica, tables[at].foreignKeys ?? [], links, schemaPolicy) : [],
    );
    for (const replica of keys.mode === "bypass" ? replicas : []) {
      for (const key of replica.checkpoint.suspended ?? []) changes.push({ kind: "restore", replica, key });
    }
    this.#tried = new Set(changes.map(nameOf).filter((name) => this.#tried.has(name)));
    return changes.filter((change) => !this.#tried.has(nameOf(change)));
  }

  /** Every table must be at the same position in the log, or a new key's rows may not satisfy it. */
  async apply(changes: readonly KeyChange[], { replicas, keys, schemaPolicy }: FollowState): Promise<void> {
    const { lease, context } = this.pipeline;
    for (const change of changes) {
      const { kind, key, replica } = change;
      const { source, label } = replica.checkpoint;
      const description = `the foreign key ${key.name} was ${kind === "drop" ? "dropped" : "added"}`;
      if (kind === "keep") {
        const what = `${label} keeps the foreign key ${key.name}, which its source doesn't have`;
        const advice =
          keys.mode === "enforce"
            ? "It acts on the changes, so drop it now."
            : "Drop it before the cut-over if the rows may break it.";
        context.warn(`${what}. ${advice}`);
      } else if (kind === "skip") {
        const cause = `${key.references.name} has no unique key on ${key.referencedColumns.join(", ")} in the target`;
        context.warn(`${label} lacks the foreign key ${key.name}, because ${cause}.`);
      } else if (kind !== "restore") {
        const altering = kind === "add" ? this.#add(change, schemaPolicy.sameDialect) : this.#drop(change);
        const refusal = await altering.catch(refusalIn);
        if (refusal) context.warn(`Skipped in ${source}: ${description}, and the target refused: ${refusal}.`);
        else context.emit({ type: "schema-change", table: source, description });
      }
      this.#tried.add(nameOf(change));
    }
    const restoring = changes.flatMap(({ kind, replica }) => (kind === "restore" ? replica.checkpoint : []));
    await restoreSuspendedKeys(lease, [...new Set(restoring)], context.warn);
    const completed = replicas.flatMap(({ checkpoint }) => (checkpoint.lacksKeys ? checkpoint : []));
    for (const checkpoint of completed) checkpoint.lacksKeys = undefined;
    if (completed.length > 0) await lease.update(storingCheckpoints(completed));
  }

  /** A change that the target refused may succeed once a table has been copied again, or a key taken off. */
  tryAllAgain(): void {
    this.#tried.clear();
  }

  async #drop({ key, replica }: KeyChange): Promise<undefined> {
    await dropIfInForce(this.pipeline.lease, key);
    const { checkpoint } = replica;
    if (!checkpoint.suspended?.includes(key)) return;
    checkpoint.suspended = checkpoint.suspended.filter((each) => each !== key);
    await this.pipeline.lease.update(storingCheckpoints([checkpoint]));
  }

  async #add({ key, replica }: KeyChange, sameDialect: boolean): Promise<undefined> {
    const { checkpoint } = replica;
    if (!hasMade(replica, key)) checkpoint.madeKeys = [...(checkpoint.madeKeys ?? []), asMadeKey(key)];
    await this.pipeline.lease.update(storingCheckpoints([checkpoint]));
    await alterChild(this.pipeline.lease, key, async (ddl, table) => {
      const names = new NameAllocator(ddl.limits);
      for (const taken of await ddl.takenNames([table.id])) names.reserve(taken.table, taken.name);
      for (const { name } of [...(table.foreignKeys ?? []), ...(checkpoint.suspended ?? [])])
        names.reserve(table.id, name);
      const named = { ...key, name: names.allocate(table.id, key.name) };
      const [parent] = await ddl.describeTables([key.references]);
      const collating = collationChanges(key, table, parent);
      return [
        ...(collating.length > 0 && !sameDialect ? ddl.alterTable(table, collating) : []),
        ...addingKey(ddl, table, named),
      ];
    });
  }
}

/** A target may give the text of keys a collation of its own, which a column that was in no key doesn't have yet. */
function collationChanges(key: ForeignKey, child: TableSchema, parent: TableSchema | undefined): ColumnChange[] {
  return key.columns.flatMap((name, at): ColumnChange[] => {
    const from = child.columns.find((column) => column.name === name);
    const collation = parent?.columns.find((column) => column.name === key.referencedColumns[at])?.collation;
    return from && collation && from.collation !== collation
      ? [{ kind: "change", from, to: { ...from, collation } }]
      : [];
  });
}

/** The source's key in the target's terms, if the target has all its columns. */
function translate(key: ForeignKey, child: TableReplica, parent: TableReplica, sameDialect: boolean) {
  const namesIn = (replica: TableReplica, names: string[]) =>
    names.flatMap((name) => replica.targetColumn(name)?.name ?? []);
  const columns = namesIn(child, key.columns);
  const referencedColumns = namesIn(parent, key.referencedColumns);
  if (columns.length !== key.columns.length || referencedColumns.length !== columns.length) return undefined;
  const name = child.rules.names.fromSource(key.name);
  const options = sameDialect ? key.options : undefined;
  return { ...key, name, table: child.target.id, columns, references: parent.target.id, referencedColumns, options };
}
