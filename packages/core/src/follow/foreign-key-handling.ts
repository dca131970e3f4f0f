// Decides how the target's own foreign keys are kept from acting on changes, and says what may still go wrong.

import { type ChangeSink, type ChangeSupport, type ForeignKey, type ReplicaSupport, tableKey } from "@tableferry/sdk";
import { changesRows } from "../source/source-log.js";
import { CascadeGraph } from "./apply/cascade-graph.js";
import type { TableReplica } from "./apply/table-replica.js";

export interface KeyHandling extends Partial<Omit<ReplicaSupport, "foreignKeys">> {
  /** `enforce`: the target's keys stay in force, because the login, the target or the source allows nothing else. */
  mode: ReplicaSupport["foreignKeys"] | "enforce";
  logsCascades: boolean;
  /** The labels of the tables that keep the job from suspending keys. */
  notOwned: string[];
}

type InTarget = Pick<TableReplica, "target">;
/** A table that the job has written, even if its source has since been dropped. */
export type WrittenTable = Pick<TableReplica, "checkpoint" | "target">;

/** Gives a table's foreign keys that are in force and refer to one of these tables. */
export function keysAmong(replicas: readonly InTarget[]): (replica: InTarget) => ForeignKey[] {
  const followed = new Set(replicas.map(({ target }) => tableKey(target.id)));
  return ({ target }) => target.foreignKeys?.filter((key) => followed.has(tableKey(key.references))) ?? [];
}

/** The tables with a foreign key that the login couldn't take off and put back, which needs rights at both ends. */
export function notOwnedAmong<Table extends InTarget>(tables: readonly Table[]): Table[] {
  const keysOf = keysAmong(tables);
  const denied = new Set(tables.flatMap(({ target }) => (target.denied.includes("alter") ? tableKey(target.id) : [])));
  return tables.filter((table) =>
    keysOf(table).some((key) => denied.has(tableKey(key.table)) || denied.has(tableKey(key.references))),
  );
}

export function notOwnedWarning(labels: readonly string[], grant: string | undefined): string {
  const cause = `This login can neither bypass nor suspend the foreign keys of ${labels.toSorted().join(", ")}`;
  const effect = "They act on the changes, so rows may come to differ from the source's.";
  return `${cause}. ${effect} Run as the tables' owner${grant ? `, or ask an administrator to run: ${grant}` : "."}`;
}

/** `sink` is undefined for a changelog, whose writer may have left out cascades without a trace. */
export async function chooseKeyHandling(
  sink: ChangeSink | undefined,
  { logsCascades }: ChangeSupport,
  tables: readonly WrittenTable[],
): Promise<KeyHandling> {
  const knowsCascades = logsCascades || tables.every(({ checkpoint }) => checkpoint.end || checkpoint.table.cascades);
  const support = knowsCascades ? await sink?.replicaSupport?.() : undefined;
  if (!support) return { mode: "enforce", logsCascades, notOwned: [] };
  const { foreignKeys: mode, ...more } = support;
  const notOwned = mode === "suspend" ? notOwnedAmong(tables).map(({ checkpoint }) => checkpoint.label) : [];
  return { ...more, mode: notOwned.length > 0 ? "enforce" : mode, logsCascades, notOwned };
}

/** What may make the target differ from the source, or have a table copied again. */
export function keyWarnings(handling: KeyHandling, replicas: readonly TableReplica[]): string[] {
  const { mode, logsCascades, notOwned, grant, bypassesTriggers } = handling;
  const warnings: string[] = [];
  if (notOwned.length > 0) warnings.push(notOwnedWarning(notOwned, grant));
  const checked = mode === "check" ? replicas.filter(({ target }) => target.referencedBy.length > 0) : [];
  for (const { checkpoint } of checked) {
    const cause = `Foreign keys that refer to ${checkpoint.label} stay in force`;
    warnings.push(
      `${cause}. A change that they refuse, such as a cascade, stops the job. To avoid that, use tables without them.`,
    );
  }
  const fire =
    bypassesTriggers && mode === "bypass"
      ? "don't fire on the changes unless set to fire always"
      : "fire on the changes";
  for (const { checkpoint, target } of replicas) {
    if (target.triggers?.length)
      warnings.push(`${checkpoint.label} has triggers, which ${fire}: ${target.triggers.join(", ")}.`);
  }
  for (const { key, child, parent, columns, sourceFoldsText } of logsCascades ? [] : new CascadeGraph(replicas).links) {
    const { source, label } = child.checkpoint;
    if (mode === "enforce") {
      const same = child.target.foreignKeys?.find(
        (each) =>
          `${each.columns}` === `${columns?.map(({ name }) => name)}` &&
          parent &&
          tableKey(each.references) === tableKey(parent.target.id),
      );
      const lacking = (["onDelete", "onUpdate"] as const).filter(
        (event) => changesRows(key[event]) && same?.[event] !== key[event],
      );
      const actions = lacking.map((event) => `ON ${event.slice(2).toUpperCase()} ${key[event]}`).join(" and ");
      const unlogged = `The log doesn't show what ${actions} of ${key.name} does to ${source}`;
      if (actions)
        warnings.push(`${unlogged}, and ${label} has no such foreign key. Those rows won't change in the target.`);
    } else if (!columns) {
      const cause = `${label} lacks a column of the foreign key ${key.name}`;
      warnings.push(`${cause}, so it is copied again whenever ${key.references.name} cascades to it.`);
    } else if (sourceFoldsText && !parent) {
      const cause = `${key.references.name} isn't in the job, and ${label} compares text differently from its source`;
      warnings.push(`${cause}. A cascade by ${key.name} misses rows that spell their parent's key in another way.`);
    }
    if (parent?.mayLackRows && parent.source.cascades?.length) {
      const cause = `${parent.checkpoint.label} has only the rows that have changed`;
      warnings.push(`${cause}, so a cascade through its other rows doesn't reach ${label}.`);
    }
  }
  return warnings;
}
