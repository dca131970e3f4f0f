// Checks that a job's rules go with the tables that it follows, and that no change of schema takes a mask away.
import { type LoggedTable, spellOption } from "@tableferry/sdk";
import type { Problems } from "../job/problems.js";
import { isAppendOnly } from "../job/shape/format.js";
import type { ShapeRules } from "../mapping/shape/shape-rules.js";
import type { TableShapes } from "../mapping/shape/table-shapes.js";
import type { Planning } from "../plan/target/planning.js";
import type { TableReplica } from "./apply/table-replica.js";

/** Returns the tables that keep every change, for which the log must have whole rows. */
export async function checkShapes(
  today: ReadonlyMap<string, LoggedTable>,
  shapesOf: (label: string, table: LoggedTable) => TableShapes,
  { problems, context }: Pick<Planning, "problems" | "context">,
): Promise<LoggedTable[]> {
  const appending: LoggedTable[] = [];
  for (const [label, table] of today) {
    const check = () => {
      const shapes = shapesOf(label, table);
      const shape = shapes.of(table);
      if (shape) shapes.keyIn(shape, table.key);
      if (shape?.stages.some(({ filter }) => filter?.isVolatile && filter.sources.length > 0))
        context.warn(
          `${label}: its filter uses the clock or chance, and a row is tried against it only when it changes.`,
        );
      if (isAppendOnly(shape)) appending.push(table);
    };
    await problems.attempt(check, label);
  }
  return appending;
}

/** Reports each column that has no rule, and may have the values of one that was masked. */
export function checkMasksRemain(replica: TableReplica, now: LoggedTable, rules: ShapeRules, problems: Problems): void {
  const { shapes, checkpoint } = replica;
  const { source, table, inheritedMasks = {} } = checkpoint;
  const has = ({ columns }: LoggedTable, name: string) => columns.some((column) => column.name === name);
  const gone = table.columns.find(({ name }) => shapes?.isMasked(name) && !has(now, name));
  for (const { name } of now.columns.filter((column) => !shapes?.mayTakeMasked(column.name))) {
    if (replica.rules.isExcluded(name, now.columns)) continue;
    const pattern = Object.hasOwn(inheritedMasks, name) ? inheritedMasks[name] : undefined;
    const wasInherited = rules.masks.patterns.some((each) => each.pattern === pattern);
    if (!wasInherited && !(gone && !has(table, name))) continue;
    const cause = wasInherited
      ? `${name} was masked as a reference to ${pattern}, and no longer is one`
      : `${name} is new, and may be the masked column ${gone?.name} under another name`;
    const keep = spellOption("mask", { [`${table.id.name}.${name}`]: "keep" });
    const wayOut = wasInherited ? `Declare the reference with ${spellOption("links")}` : "Give it a rule";
    const hint = `${wayOut}, or pass ${keep} to let its values through.`;
    problems.report("SCHEMA_CHANGED", `${source}: ${cause}`, { table: source, column: name, hint });
  }
}
