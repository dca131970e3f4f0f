import type { LeftBehindItem } from "@tableferry/core";
import { groupBy } from "@tableferry/sdk";
import type { Terminal } from "./terminal.js";
import { escapeControls, grouped, shownName } from "./text.js";

/** With more items than this, those of one kind and one reason share a line. */
const MOST_LINES = 20;
const MOST_NAMES = 5;

export interface WithItems {
  tables: readonly { source: string; leftBehindItems?: LeftBehindItem[] }[];
  leftBehindItems?: LeftBehindItem[];
}

/** An item, and the label of its table if it has one. */
export type PlacedItem = LeftBehindItem & { table?: string };

export function placedItems({ tables, leftBehindItems = [] }: WithItems): PlacedItem[] {
  const sorted = tables.toSorted((a, b) => (a.source < b.source ? -1 : 1));
  const ofTables = sorted.flatMap(({ source: table, leftBehindItems: own = [] }) =>
    own.map((item) => ({ ...item, table })),
  );
  return [...ofTables, ...leftBehindItems];
}

export const describeItem = ({ table, kind, name, reason }: PlacedItem) =>
  `${table === undefined ? "" : `${shownName(table)}: `}${kind} ${name}: ${reason}`;

function linesOf(items: readonly PlacedItem[]): string[] {
  if (items.length <= MOST_LINES) return items.map(describeItem);
  return [...groupBy(items, ({ kind, reason }) => `${kind} ${reason}`).values()].map((same) => {
    if (same.length === 1) return describeItem(same[0]);
    const names = same
      .slice(0, MOST_NAMES)
      .map(({ table, name }) => (table === undefined ? name : `${name} of ${table}`));
    const more = same.length > MOST_NAMES ? ` and ${grouped(same.length - MOST_NAMES)} more` : "";
    return `${same[0].kind} (${grouped(same.length)}): ${same[0].reason}. ${names.join("; ")}${more}`;
  });
}

/** What changes behaviour is a warning, and so is printed even under `--quiet`. */
export function printLeftBehind(terminal: Terminal, result: WithItems): void {
  const all = placedItems(result);
  const block = (title: string, items: readonly PlacedItem[]) =>
    ["", title, ...linesOf(items).map((line) => `  ${escapeControls(line)}`)].join("\n");
  const speed = all.filter(({ affects }) => affects === "speed");
  const behaviour = all.filter(({ affects }) => affects === "behaviour");
  if (speed.length > 0) terminal.note(block("Left behind, with no change of behaviour:", speed));
  if (behaviour.length > 0)
    terminal.say(block("warning: Left behind, so the target behaves differently:", behaviour), "yellow");
  const isGrouped = Math.max(speed.length, behaviour.length) > MOST_LINES;
  if (isGrouped && !terminal.flags.todo) terminal.note("--todo FILE writes each of them to a script.");
}
