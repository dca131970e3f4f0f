import { type ForeignKey, tableKey } from "@tableferry/sdk";
import type { InspectedTarget } from "./inspect-target.js";
import { orphanError } from "./key-checks.js";
import { parentsAmong, type RepairedTable } from "./repaired-table.js";

const tablesOf = ({ table, references }: ForeignKey) => JSON.stringify([tableKey(table), tableKey(references)]);
const compares = ({ compared }: RepairedTable, names: readonly string[]) =>
  names.every((name) => compared.includes(name));

/**
 * Decides whether a repair may leave rows without a parent. A following job writes the source's orphans, so between
 * tables that one job follows, a repair does too. They could otherwise never be made equal.
 */
export class OrphanPolicy {
  readonly warnings = new Set<string>();

  constructor(private readonly target: InspectedTarget) {}

  /** Throws if the key may not be broken. */
  check(key: ForeignKey): void {
    const job = this.#jobWithSameOrphans(key);
    if (job === undefined) throw orphanError(key);
    const orphans = `Rows of ${key.table.name} now refer to no row of ${key.references.name}, by ${key.name}`;
    this.warnings.add(`${orphans}. The job ${job} writes them so too.`);
  }

  /** An orphan is the source's only if its row, and the values at both ends of the key, are compared with the source. */
  #jobWithSameOrphans(key: ForeignKey): string | undefined {
    const tables = [...this.target.tables.values()].flatMap(({ table }) => table ?? []);
    const children = tables.filter(({ target }) =>
      target.foreignKeys?.some((each) => tablesOf(each) === tablesOf(key)),
    );
    const parents = parentsAmong(tables)(key);
    if (children.length === 0 || parents.length === 0) return undefined;
    if (!children.every((child) => compares(child, key.columns) && !child.check.allowExtra)) return undefined;
    if (!parents.every((parent) => compares(parent, key.referencedColumns))) return undefined;
    const [first, ...others] = [...children, ...parents].map((table) => this.#followers(table));
    return first?.find((job) => others.every((jobs) => jobs.includes(job)));
  }

  #followers({ check }: RepairedTable): string[] {
    const jobs = this.target.tables.get(check)?.jobs ?? [];
    return jobs.flatMap(({ name, hasSameRules }) => (hasSameRules ? name : []));
  }
}
