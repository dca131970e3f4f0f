// Rewrites the kinds of changes whose rows haven't all been kept, so that they still say what becomes of the result.
import { OPERATIONS } from "@tableferry/sdk";
import { IGNORED, KEPT, UNDECIDED } from "./row-fates.js";

const { INSERT, UPDATE_BEFORE, UPDATE_AFTER, DELETE } = OPERATIONS;

/** In place of an operation: the row is to be passed over. */
export const NO_OPERATION = 255;

export interface Consumer {
  /** Every change is a new row. */
  appendsOnly: boolean;
  /** Set for a target, which can't take half an update. With `hasKey` it can take the new row alone. */
  target?: { hasKey: boolean };
}

/** An update that leaves the filter becomes a delete, and one that enters it an insert. */
export function rewriteOperations(operations: Uint8Array, fates: Uint8Array, { appendsOnly, target }: Consumer): void {
  const isKept = (row: number) => fates[row] === KEPT || fates[row] === UNDECIDED;
  for (let row = 0; row < operations.length; row++) {
    const operation = operations[row];
    if (appendsOnly) operations[row] = isKept(row) ? INSERT : NO_OPERATION;
    else if (operation === UPDATE_BEFORE) {
      const after = row + 1;
      if (isKept(row) && !isKept(after)) {
        const whenIgnored = target ? NO_OPERATION : UPDATE_BEFORE;
        operations[row] = fates[after] === IGNORED ? whenIgnored : DELETE;
      }
      if (isKept(after) && !isKept(row))
        operations[after] = fates[row] === IGNORED && target?.hasKey !== false ? UPDATE_AFTER : INSERT;
      for (const each of [row, after]) if (!isKept(each)) operations[each] = NO_OPERATION;
      row++;
    } else if (!isKept(row))
      // With no old row, the target may have one under the same key.
      operations[row] = operation === UPDATE_AFTER && fates[row] !== IGNORED ? DELETE : NO_OPERATION;
  }
}
