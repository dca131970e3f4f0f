import type { TableResult } from "../../job/events.js";
import type { ValueNotes } from "../../job/plan-format.js";

export const noNotes = (): ValueNotes => ({ bad: Object.create(null), srids: Object.create(null) });

/** Counts a bad value. Only the column's first is described. */
export function noteBadValue({ bad }: ValueNotes, column: string, describe: () => string): void {
  const note = bad[column] ?? { count: 0, example: describe() };
  note.count++;
  bad[column] = note;
}

/** Merges `more` into `total`, and returns `total`. */
export function addNotes(total: ValueNotes, more: ValueNotes): ValueNotes {
  for (const [column, { count, example }] of Object.entries(more.bad)) {
    const earlier = total.bad[column];
    total.bad[column] = { count: count + (earlier?.count ?? 0), example: earlier?.example ?? example };
  }
  for (const [column, srids] of Object.entries(more.srids)) {
    total.srids[column] = [...new Set([...(total.srids[column] ?? []), ...srids])];
  }
  return total;
}

/** The bad values in the form that results and plans have. */
export function badValuesOf({ bad }: ValueNotes): TableResult["alteredValues"] {
  return Object.entries(bad).map(([column, found]) => ({ column, ...found }));
}
