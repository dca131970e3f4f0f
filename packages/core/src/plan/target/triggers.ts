import { type ExistingTable, spellOption, TableferryError, type TriggersOff } from "@tableferry/sdk";
import type { CopyPlanning } from "./planning.js";
import { isNew, type TargetTable } from "./target-table.js";

/** Sets how each existing table is written without its triggers, or reports that it can't be. */
export async function turnTriggersOff(tables: readonly TargetTable[], planning: CopyPlanning): Promise<void> {
  const { config, problems, resume } = planning;
  if (config.triggers !== "off") return;
  for (const table of tables) {
    const { existing, label } = table;
    if (isNew(table) || !existing?.triggers?.length) continue;
    const off = await triggersOffFor(existing, label, planning, resume.follows);
    if (off instanceof TableferryError) problems.add(off);
    else table.triggersOff = off;
  }
}

/** How the table is written without its triggers, or why it can't be. */
export async function triggersOffFor(
  table: ExistingTable,
  label: string,
  { ddl, dialect }: Pick<CopyPlanning, "ddl" | "dialect">,
  follows = false,
): Promise<TriggersOff | TableferryError> {
  const unknown = {
    unavailable: `the ${dialect.name} dialect can't turn them off`,
    hint: "Drop them until the job has ended.",
  };
  const found = (await ddl.definitions?.withoutTriggers(table)) ?? unknown;
  // Changes are written in transactions of many tables, which only a session's setting covers.
  const isPerTable = "after" in found && found.after.length > 0 && follows;
  const off = isPerTable ? { ...unknown, unavailable: "they can't be turned off for changes" } : found;
  if ("before" in off) return off;
  const message = `the triggers of ${label} would fire (${table.triggers?.join(", ")}), since ${off.unavailable}`;
  const hint = `${off.hint} Or let them fire, with ${spellOption("triggers", "fire")}.`;
  return new TableferryError("UNSAFE_TARGET", message, { table: label, hint });
}
