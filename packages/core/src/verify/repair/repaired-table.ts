import { type ExistingTable, uniqueKeys } from "@tableferry/sdk";
import type { TableCheck } from "../verify-plan.js";

/** What a repair knows of one target table. Columns have the target's names. */
export interface RepairedTable {
  check: TableCheck;
  target: ExistingTable;
  /** The columns by which rows are matched. */
  key: string[];
  /** The target lets only one row have each key, apart from those with a NULL in it. */
  isKeyUnique: boolean;
  /** The columns that an insert fills, and of those, the ones that are compared. */
  writable: string[];
  compared: string[];
  /** A row that is deleted and inserted again loses nothing, since every column is compared. */
  isWhollyCompared: boolean;
  /** A changed row is updated by its key, instead of being deleted and inserted. */
  updatesInPlace: boolean;
}

export function repairedTable(check: TableCheck, target: ExistingTable): RepairedTable {
  const stored = target.columns.filter(({ generated }) => !generated).map(({ name }) => name);
  const names = check.columns.map((column) => column.target.name);
  const key = names.slice(0, check.keyLength);
  const compared = names.filter((name) => stored.includes(name));
  const isKeyUnique = uniqueKeys(target).some((unique) => unique.every((name) => key.includes(name)));
  const isWhollyCompared = compared.length === stored.length;
  return {
    check,
    target,
    key,
    isKeyUnique,
    writable: check.written.map(({ name }) => name).filter((name) => stored.includes(name)),
    compared,
    isWhollyCompared,
    // A key that isn't unique may have no index, and each row would then cost a scan.
    updatesInPlace: key.length > 0 && (isKeyUnique || !isWhollyCompared || check.allowExtra),
  };
}
