// Frees unique values that wrong rows hold and other rows need, as when two rows have swapped theirs.
import { randomUUID } from "node:crypto";
import { type ChangeTransaction, type Column, type ForeignKey, uniqueKeys } from "@tableferry/sdk";
import type { RepairedTable } from "./repaired-table.js";
import type { BatchChoice, Fate, WrongRows } from "./wrong-rows.js";

/** Late enough to be unused, and within every type's range. */
const LATE_TIME = Date.UTC(2037, 11, 31);
const DAY = 86_400_000;

/** Gives a different value for each number, which rows are unlikely to have. */
function spareValues({ type, nullable }: Column): ((number: number) => string | null) | undefined {
  if (nullable) return () => null;
  switch (type.kind) {
    case "integer":
      return (number) =>
        String(BigInt(type.range?.[1] ?? 2n ** BigInt(type.bits - Number(type.signed)) - 1n) - BigInt(number));
    case "decimal":
      return (number) => String(10n ** BigInt((type.precision ?? 30) - (type.scale ?? 0)) - 1n - BigInt(number));
    case "text":
      return (number) => `~repair~${number.toString(36)}`.slice(-(type.length ?? type.maxBytes ?? Infinity));
    case "uuid":
      return () => randomUUID();
    case "date":
      return (number) => new Date(LATE_TIME - number * DAY).toISOString().slice(0, 10);
    case "timestamp":
    case "instant":
      return (number) => new Date(LATE_TIME - number * 1000).toISOString().slice(0, 19).replace("T", " ");
    default:
      return undefined;
  }
}

/** One column of each unique key, which can hold a spare value for a moment. `keysInForce` are those that check or act. */
export function parkableColumns(
  table: RepairedTable,
  keysInForce: { own: ForeignKey[]; incoming: ForeignKey[] },
): string[] {
  const { target, key, compared } = table;
  const isFree = (column: Column) =>
    compared.includes(column.name) &&
    !key.includes(column.name) &&
    spareValues(column) !== undefined &&
    !keysInForce.incoming.some(({ referencedColumns }) => referencedColumns.includes(column.name)) &&
    (column.nullable || !keysInForce.own.some(({ columns }) => columns.includes(column.name)));
  const names = uniqueKeys(target).flatMap((unique) => {
    if (key.every((name) => unique.includes(name))) return [];
    const free = target.columns.filter((column) => unique.includes(column.name) && isFree(column));
    return (free.find(({ nullable }) => nullable) ?? free[0])?.name ?? [];
  });
  return [...new Set(names)];
}

/** Gives these columns spare values, in the target's rows with these fates. */
export async function parkValues(
  transaction: ChangeTransaction,
  wrong: WrongRows,
  fates: readonly Fate[],
  { columns: parked = [], except }: BatchChoice,
): Promise<void> {
  const { key, target } = wrong.table;
  const spares = parked.map((name) => spareValues(target.columns.find((column) => column.name === name) as Column));
  let number = 0;
  for (const batch of wrong.batches(fates, { columns: [...key, ...parked], key, except })) {
    // Spare values are canonical.
    for (const column of batch.schema.columns.slice(key.length)) column.verbatim = undefined;
    for (let row = 0; row < batch.rowCount; row++, number++) {
      for (const [at, spare] of spares.entries()) batch.set(row, key.length + at, spare?.(number) ?? null);
    }
    await transaction.update(batch);
  }
}
