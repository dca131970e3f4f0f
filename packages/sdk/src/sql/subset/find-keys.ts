// The steps of a subset, on sets of keys. Each key crosses each link once in each direction, whatever the graph.

import type { SubsetLink } from "../../contracts/subset.js";
import type { KeyQueries, Side } from "./key-queries.js";
import { KeySet } from "./key-set.js";
import type { Scratch } from "./scratch.js";

/** Finds the keys of each table's rows. */
export async function findKeys(queries: KeyQueries, scratch: Scratch): Promise<KeySet[]> {
  const search = new Search(queries, scratch);
  const { tables, links } = queries.subset;
  const stepOf = (at: number) => tables[at]?.step;
  await search.takeStartingRows();
  await search.follow(
    links.filter(({ parent }) => stepOf(parent) === 1),
    "parent",
    "child",
  );
  await search.follow(
    links.filter(({ child }) => stepOf(child) !== 3),
    "child",
    "parent",
  );
  await search.takeFittingRows(links.filter(({ child }) => stepOf(child) === 3));
  return search.sets;
}

class Search {
  readonly sets: KeySet[];
  /** For each link: how many of its child's keys, from the first on, have come down along it. */
  readonly #cameDown = new Map<SubsetLink, number>();

  constructor(
    private readonly queries: KeyQueries,
    private readonly scratch: Scratch,
  ) {
    this.sets = queries.subset.tables.map(() => new KeySet(scratch));
  }

  async takeStartingRows(): Promise<void> {
    for (const [at, set] of this.sets.entries()) {
      const table = this.queries.table(at);
      const take = (key: string) => (table.described.isUnique ? set.append(key) : set.add(key));
      if (table.start) await this.queries.eachRow(table, [table.start], take);
    }
  }

  /** Adds the rows that these links lead to, and so on, until there are no new ones. */
  async follow(links: readonly SubsetLink[], from: Side, to: Side): Promise<void> {
    // A row that has come down along a link needn't go back up, since its parent is there.
    const crossed = new Map(this.#cameDown);
    const pending = new Set(links);
    for (const link of pending) {
      pending.delete(link);
      const before = this.#setOf(link[to]).size;
      const first = crossed.get(link) ?? 0;
      crossed.set(link, this.#setOf(link[from]).size);
      await this.#cross(link, from, to, first);
      if (this.#setOf(link[to]).size === before) continue;
      for (const next of links) if (next[from] === link[to]) pending.add(next);
    }
  }

  /**
   * Step 3. A table starts with the rows that fit one of its links, and then loses those that don't fit another. In a
   * cycle, that goes on until no table loses a row.
   */
  async takeFittingRows(links: readonly SubsetLink[]): Promise<void> {
    const waiting = new Set(links.map(({ child }) => child));
    const usable = () => links.filter(({ child, parent }) => !waiting.has(child) && !waiting.has(parent));
    while (waiting.size > 0) {
      const first = this.#bestFirstLink(links, waiting);
      const { child } = first;
      await this.#cross(first, "parent", "child", 0);
      const set = this.#setOf(child);
      const unlinked = this.queries.refersToNothing(first);
      if (unlinked) await this.queries.eachRow(this.queries.table(child), [unlinked], (key) => set.add(key));
      waiting.delete(child);

      const pending = new Set(usable().filter((link) => link !== first && [link.child, link.parent].includes(child)));
      for (const link of pending) {
        pending.delete(link);
        if (!(await this.#dropMisfits(link))) continue;
        for (const next of usable()) if (next.parent === link.child) pending.add(next);
      }
    }
  }

  /** Of the links from a waiting table to one that has its rows, the one that is likely to give the fewest. */
  #bestFirstLink(links: readonly SubsetLink[], waiting: ReadonlySet<number>): SubsetLink {
    const blocked = new Set(links.filter(({ parent }) => waiting.has(parent)).map(({ child }) => child));
    const rank = (link: SubsetLink) => (blocked.has(link.child) ? 2 : 0) + (this.queries.refersToNothing(link) ? 1 : 0);
    // A parent with many rows has few children for each.
    const size = (link: SubsetLink) => this.#setOf(link.parent).size;
    const possible = links.filter(({ child, parent }) => waiting.has(child) && !waiting.has(parent));
    return possible.sort((a, b) => rank(a) - rank(b) || size(b) - size(a))[0] as SubsetLink;
  }

  /** Adds the rows that the link leads to, from the `first` key of its other table on. */
  async #cross(link: SubsetLink, from: Side, to: Side, first: number): Promise<void> {
    const reached = this.#setOf(link[to]);
    const comesOnce = to === "child" && link.hasOneParent && this.queries.table(link.child).described.isUnique;
    const areNew = comesOnce && reached.size === (this.#cameDown.get(link) ?? 0);
    for (const keys of this.#setOf(link[from]).chunks(this.queries.table(link[from]).keysPerStatement, first)) {
      // Many children share a parent, and this set is quicker to ask. It has at most a parent for each key.
      const parents = new Set<string>();
      await this.queries.eachPair(link, from, keys, [to], (key) => {
        if (areNew) return reached.append(key);
        if (!parents.has(key)) reached.add(key);
        if (to === "parent" && link.hasOneParent) parents.add(key);
      });
    }
    if (areNew) this.#cameDown.set(link, reached.size);
  }

  /** Drops the children that refer to a row outside the subset. Returns whether there were any. */
  async #dropMisfits(link: SubsetLink): Promise<boolean> {
    const { queries } = this;
    const table = queries.table(link.child);
    const children = this.#setOf(link.child);
    const parents = this.#setOf(link.parent);
    const unlinked = queries.refersToNothing(link);
    const fitting = new KeySet(this.scratch);
    const keep = (key: string) => (table.described.isUnique || children.has(key)) && fitting.add(key);
    for (const keys of children.chunks(table.keysPerStatement)) {
      await queries.eachPair(link, "child", keys, ["child", "parent"], (child, parent) => {
        if (parents.has(parent)) keep(child);
      });
      if (!unlinked) continue;
      await queries.eachRow(table, [table.among(keys), unlinked], keep);
    }
    this.sets[link.child] = fitting;
    return fitting.size < children.size;
  }

  #setOf(table: number): KeySet {
    return this.sets[table] as KeySet;
  }
}
