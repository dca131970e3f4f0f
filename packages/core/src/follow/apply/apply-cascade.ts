// Repeats one of the source's cascades in the target, down through every table that it reaches.

import type { Column, HeldRows, RelatedRows } from "@tableferry/sdk";
import type { Link } from "./cascade-graph.js";

/**
 * What happens to the matching rows: they are deleted, or some of the key's columns are set. Those are listed by their
 * source name in lower case, each with the column of the new values to take, or undefined for NULL.
 */
export type Effect = "delete" | Map<string, string | undefined>;

export interface Cascading {
  related: RelatedRows;
  /** One row, with the key's new values. */
  values?: HeldRows;
  /** The links that a change to this link's child rows may set off. */
  below(link: Link): Link[];
  /** Why a cascade from rows that aren't known here can't be repeated through the link, if it can't. */
  recopyReason(link: Link): string | undefined;
}

export const MISSING_COLUMN = "a cascade reached it by a column that the target doesn't have";

const nulls = ({ key }: Link): Effect => new Map(key.columns.map((name) => [name.toLowerCase(), undefined]));

export const effectOfDelete = (link: Link): Effect | undefined =>
  link.key.onDelete === "CASCADE" ? "delete" : (link.key.onDelete && nulls(link)) || undefined;

/** `changed` has the parent's columns that get a new value, as in an `Effect`. */
export function effectOfUpdate(link: Link, changed: Exclude<Effect, "delete">): Effect | undefined {
  const { columns, referencedColumns, onUpdate } = link.key;
  const pairs = columns.flatMap((name, at) => {
    const referenced = referencedColumns[at]?.toLowerCase() ?? "";
    return changed.has(referenced) ? [[name.toLowerCase(), changed.get(referenced)] as const] : [];
  });
  if (pairs.length === 0 || !onUpdate) return undefined;
  return onUpdate === "CASCADE" ? new Map(pairs) : nulls(link);
}

/** The target's columns that the effect sets, among the source's columns in `only`. */
function assignments({ key, columns }: Link, effect: Exclude<Effect, "delete">, only = key.columns) {
  const wanted = only.map((name) => name.toLowerCase());
  return key.columns
    .map((name) => name.toLowerCase())
    .flatMap((name, at) =>
      effect.has(name) && wanted.includes(name) ? { column: columns?.[at] as Column, from: effect.get(name) } : [],
    );
}

/**
 * When a parent's `us` becomes `US`, a child that already spells it `US` matches but doesn't change. The cascade ends
 * at such a row. Returns the new values, so that the rows which already have them are left out of `lower`'s cascade.
 */
function unchangedFor(lower: Link, link: Link, effect: Exclude<Effect, "delete">, values: HeldRows | undefined) {
  const all = assignments(link, effect, lower.key.referencedColumns);
  const set = all.flatMap(({ column, from }) => (from === undefined ? [] : { column, from }));
  return link.collated && values && set.length === all.length ? { set, values } : undefined;
}

/** Why the job's rules keep the target from telling what the cascade did, if they do. */
function whyRulesInterfere(link: Link, effect: Effect, { below }: Cascading): string | undefined {
  const { child, key } = link;
  const { shape } = child;
  if (child.siblings.length > 0) return "a cascade reached it, and its target has the rows of other tables too";
  const goesOn = below(link).some((lower) =>
    effect === "delete" ? effectOfDelete(lower) : effectOfUpdate(lower, effect),
  );
  if (goesOn && child.dropsRows) return "a cascade may have gone on through rows that the job leaves out";
  const stages = shape?.stages ?? [];
  const seesAll = shape?.transform !== undefined || stages.some(({ operations }) => operations);
  const others = stages.flatMap(({ filter, columns }) => [
    filter ?? [],
    columns.filter((each) => each.expression ?? !each.origin),
  ]);
  const usesKey = others.flat().some(({ sources }) => key.columns.some((name) => sources.includes(name)));
  return seesAll || (usesKey && effect !== "delete")
    ? "a cascade changed rows to which the job's rules apply"
    : undefined;
}

/**
 * Applies the effect to the child rows that have the values of `heldColumns` in `held`. If it can't be sure of a table's
 * rows, it returns that table's link and the reason.
 */
export async function applyCascade(
  link: Link,
  effect: Effect,
  parents: { held: HeldRows; heldColumns: readonly string[] },
  cascading: Cascading,
): Promise<{ link: Link; reason: string } | undefined> {
  const { related } = cascading;
  const unsure = whyRulesInterfere(link, effect, cascading);
  if (unsure) return { link, reason: unsure };
  const columns = link.columns as Column[];
  const match = { table: link.child.target, columns, collated: link.collated, ...parents };
  const next = [];
  for (const lower of cascading.below(link)) {
    const lowerEffect = effect === "delete" ? effectOfDelete(lower) : effectOfUpdate(lower, effect);
    if (!lowerEffect) continue;
    const except = effect === "delete" ? undefined : unchangedFor(lower, link, effect, cascading.values);
    const held = await related.holdMatching(match, lower.parentColumns ?? columns, except);
    if (held.rows > 0) next.push({ lower, lowerEffect, held });
  }

  if (effect === "delete") await related.delete(match);
  else {
    const set = assignments(link, effect);
    await related.update(match, set, set.some(({ from }) => from !== undefined) ? cascading.values : undefined);
  }

  for (const { lower, lowerEffect, held } of next) {
    const reason = lower.columns && lower.parentColumns ? cascading.recopyReason(lower) : MISSING_COLUMN;
    if (reason) return { link: lower, reason };
    const heldColumns = lower.parentColumns?.map(({ name }) => name) ?? [];
    const unsureBelow = await applyCascade(lower, lowerEffect, { held, heldColumns }, cascading);
    if (unsureBelow) return unsureBelow;
  }
  return undefined;
}
