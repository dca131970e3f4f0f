import { type ForeignKey, spellOption, tableKey } from "@tableferry/sdk";
import type { InspectedTarget } from "./inspect-target.js";
import { type KeyEnd, orphanError } from "./key-checks.js";
import { areCompared, parentsAmong, type RepairedTable } from "./repaired-table.js";

const tablesOf = ({ table, references }: ForeignKey) => JSON.stringify([tableKey(table), tableKey(references)]);

/**
 * Decides whether a repair may leave rows without a parent. A following job writes the source's orphans, so between
 * tables that one job follows, a repair does too. They could otherwise never be made equal.
 */
export class OrphanPolicy {
  readonly warnings = new Set<string>();

  constructor(private readonly target: InspectedTarget) {}

  /** Throws if the key may not be broken. */
  check(key: ForeignKey, end: KeyEnd): void {
    const tables = [...this.target.tables.values()].flatMap(({ table }) => table ?? []);
    const children = tables.filter(({ target }) =>
      target.foreignKeys?.some((each) => tablesOf(each) === tablesOf(key)),
    );
    // A child that the repair has written is the source's, but one that loses its parent may be an extra row.
    if (end === "parent" && children.some(({ check }) => check.allowExtra)) {
      const cause = `It may be an extra row that ${spellOption("allowExtra", true)} keeps.`;
      throw orphanError(key, `${cause} Correct it in the target, or repair without that option.`);
    }
    const job = this.#jobWithSameOrphans(key, children, parentsAmong(tables)(key));
    if (job === undefined) throw orphanError(key);
    const orphans = `Rows of ${key.table.name} now refer to no row of ${key.references.name}, by ${key.name}`;
    this.warnings.add(`${orphans}. The job ${job} copies the source's orphans, so the repair does too.`);
  }

  /** An orphan is the source's only if the values at both ends of the key are compared with the source. */
  #jobWithSameOrphans(key: ForeignKey, children: RepairedTable[], parents: RepairedTable[]): string | undefined {
    if (children.length === 0 || parents.length === 0) return undefined;
    if (!children.every((child) => areCompared(child, key.columns))) return undefined;
    if (!parents.every((parent) => areCompared(parent, key.referencedColumns))) return undefined;
    const [first, ...others] = [...children, ...parents].map((table) => this.#followers(table));
    return first?.find((job) => others.every((jobs) => jobs.includes(job)));
  }

  #followers({ check }: RepairedTable): string[] {
    const jobs = this.target.tables.get(check)?.jobs ?? [];
    return jobs.flatMap(({ name, hasSameRules }) => (hasSameRules ? name : []));
  }
}
