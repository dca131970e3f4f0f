import { type ForeignKey, tableKey } from "@tableferry/sdk";
import type { InspectedTarget } from "./inspect-target.js";
import { orphanError } from "./key-checks.js";
import { parentsAmong } from "./repaired-table.js";

const tablesOf = ({ table, references }: ForeignKey) => JSON.stringify([tableKey(table), tableKey(references)]);

/**
 * Decides whether a repair may leave rows without a parent. A following job writes the source's orphans, so between
 * tables that are both followed and both compared, a repair does too. They could otherwise never be made equal.
 */
export class Orphans {
  readonly warnings = new Set<string>();

  constructor(private readonly target: InspectedTarget) {}

  /** Throws if the key may not be broken. */
  add(key: ForeignKey): void {
    const followed = [...this.target.tables.values()].flatMap(({ table, jobs }) =>
      table && jobs.some(({ hasSameRules }) => hasSameRules) ? table : [],
    );
    const keys = followed.flatMap(({ target }) => target.foreignKeys ?? []);
    const isChildFollowed = keys.some((each) => tablesOf(each) === tablesOf(key));
    if (!isChildFollowed || parentsAmong(followed)(key).length === 0) throw orphanError(key);
    const orphan = `a row of ${key.table.name} that refers to no row of ${key.references.name}, by ${key.name}`;
    this.warnings.add(`The repair has left ${orphan}, as the job that follows them would.`);
  }
}
