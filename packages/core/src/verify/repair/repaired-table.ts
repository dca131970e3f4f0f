import { type ExistingTable, type ForeignKey, groupBy, type Statement, tableKey, uniqueKeys } from "@tableferry/sdk";
import type { TableCheck } from "../verify-plan.js";

/** What the table's own rules mean for a repair's transaction. */
export interface OwnRules {
  /** The triggers that fire. */
  triggers: string[];
  /** The statements that open and close it: to keep triggers from firing, and to check what is bypassed. */
  before: Statement[];
  after: Statement[];
}

/** What a repair knows of one target table. Columns have the target's names. */
export interface RepairedTable extends OwnRules {
  check: TableCheck;
  /** Its foreign keys include those that name a table with which it shares rows, such as a partition. */
  target: ExistingTable;
  /** The columns by which rows are matched. */
  key: string[];
  /** The target lets only one row have each key, apart from those with a NULL in it. */
  isKeyUnique: boolean;
  /** The columns that an insert fills, and of those, the ones that are compared. */
  writable: string[];
  compared: string[];
  /** The columns whose values a row loses if it is deleted and inserted again. */
  uncompared: string[];
  /** A changed row is updated by its key. */
  updatesInPlace: boolean;
}

export function repairedTable(check: TableCheck, target: ExistingTable, rules: OwnRules): RepairedTable {
  const stored = target.columns.filter(({ generated }) => !generated);
  const isStored = (name: string) => stored.some((column) => column.name === name);
  const names = check.columns.map((column) => column.target.name);
  const key = names.slice(0, check.keyLength);
  const isKeyUnique = uniqueKeys(target).some((unique) => unique.every((name) => key.includes(name)));
  const uncompared = stored.flatMap(({ name, implicit }) => (implicit || names.includes(name) ? [] : name));
  return {
    ...rules,
    check,
    target,
    key,
    isKeyUnique,
    writable: check.written.map(({ name }) => name).filter(isStored),
    compared: names.filter(isStored),
    uncompared,
    // A key that isn't unique may have no index, and each row would then cost a scan. An extra row may have it too.
    updatesInPlace: key.length > 0 && (isKeyUnique || (uncompared.length > 0 && !check.allowExtra)),
  };
}

export function areCompared({ compared }: RepairedTable, names: readonly string[]): boolean {
  return names.every((name) => compared.includes(name));
}

/** Gives those of the tables that have rows to which a foreign key may refer. */
export function parentsAmong(tables: readonly RepairedTable[]): (key: ForeignKey) => RepairedTable[] {
  const named = tables.flatMap((table) => {
    const ids = [table.target.id, ...table.target.referencedBy.map(({ references }) => references)];
    return [...new Set(ids.map(tableKey))].map((id) => ({ id, table }));
  });
  const byId = groupBy(named, ({ id }) => id);
  return ({ references }) => byId.get(tableKey(references))?.map(({ table }) => table) ?? [];
}
