import { inspect } from "node:util";
import type { TableferryError } from "@tableferry/core";
import { groupBy } from "@tableferry/sdk";
import type { Terminal } from "./terminal.js";
import { grouped } from "./text.js";

const MOST_SHOWN = 50;

export function printError(terminal: Terminal, error: TableferryError): void {
  // One cause, such as a server that went away, may fail many tables.
  const causes = [
    ...groupBy(error.problems ?? [error], ({ message, table }) => message.replace(`${table}: `, "")).values(),
  ];
  for (const [first, ...alike] of causes.slice(0, MOST_SHOWN)) {
    if (!first) continue;
    const others = alike.flatMap(({ table }) => table ?? []);
    // Each table's hint may have the statement that fixes that table.
    const hints = new Set([first, ...alike].flatMap(({ hint }) => hint ?? []));
    const hint = shortList([...hints], "\n  ") || undefined;
    const stack = terminal.flags.verbose ? stacksOf(first) : undefined;
    const { message, code, table, column } = first;
    if (terminal.log) {
      const otherTables = others.length > 0 ? others : undefined;
      terminal.log("error", message, { code, table, column, otherTables, hint, stack });
      continue;
    }
    terminal.say(`error: ${message} [${code}]`, "red");
    if (others.length > 0) terminal.say(`  The same for ${shortList(others, ", ")}.`, "red");
    if (hint) terminal.say(`  ${hint}`);
    if (stack) terminal.say(stack, "dim");
  }
  if (causes.length > MOST_SHOWN)
    terminal.say(`... and ${grouped(causes.length - MOST_SHOWN)} more. --json lists them all.`);
}

/** Only the stacks, since a driver's error object may also hold its connection's settings. */
function stacksOf(error: TableferryError): string {
  const both = [error, error.cause].filter(Boolean);
  return both.map((each) => (each instanceof Error ? each.stack : inspect(each))).join("\n");
}

function shortList(items: readonly string[], separator: string): string {
  const more = items.length > MOST_SHOWN ? [`and ${grouped(items.length - MOST_SHOWN)} more`] : [];
  return [...items.slice(0, MOST_SHOWN), ...more].join(separator);
}
