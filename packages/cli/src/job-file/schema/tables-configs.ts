import type { OptionTable } from "../options/table.js";
import { type OptionsOf, type ParseContext, readOptions } from "../read-options.js";
import type { Node } from "../tree.js";

/**
 * The options of each table of a source: those of each `tables_configs` entry, with the block's own as their defaults.
 * Without that list, the block is the one table.
 */
export function readTablesConfigs<Table extends OptionTable>(
  block: { at: number; options: OptionsOf<Table>; entries: Node[] | undefined },
  table: Table,
  context: ParseContext,
): { at: number; options: OptionsOf<Table> }[] {
  const { at, options, entries } = block;
  if (!entries) return [{ at, options }];
  if (entries.length === 0) throw context.source.error(at, "this source's tables_configs is empty", "List a table.");
  return entries.map((node) => ({ at: node.at, options: { ...options, ...readOptions(node, table, context) } }));
}
