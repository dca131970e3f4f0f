// Checks that a job's rules go with the tables that it follows, and that no change of schema takes a mask away.
import { type LoggedTable, spellOption } from "@tableferry/sdk";
import type { TablePlan } from "../job/plan-format.js";
import type { Problems } from "../job/problems.js";
import { isAppendOnly, maskedSources, shapedName } from "../job/shape/format.js";
import type { Checkpoint, InheritedMasks } from "../ledger/checkpoint.js";
import type { TableRules } from "../mapping/column-rules.js";
import type { ShapeRules } from "../mapping/shape/shape-rules.js";
import type { TableShapes } from "../mapping/shape/table-shapes.js";
import type { Planning } from "../plan/target/planning.js";
import { sourceChanged } from "../source/source-log.js";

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

interface MaskedTable {
  label: string;
  /** What the ledger has of it. */
  before: Pick<Checkpoint, "table" | "inheritedMasks">;
  now: LoggedTable;
  shapes: TableShapes;
  rules: TableRules;
}

/** Reports each column that has no rule, and may have the values of one that was masked. */
export function checkMasksRemain(
  { label, before, now, shapes, rules }: MaskedTable,
  { masks }: ShapeRules,
  problems: Problems,
): void {
  const { table, inheritedMasks = {} } = before;
  const has = ({ columns }: LoggedTable, name: string) => columns.some((column) => column.name === name);
  const gone = table.columns.find(({ name }) => shapes.isMasked(name) && !has(now, name));
  for (const { name } of now.columns.filter((column) => !shapes.mayTakeMasked(column.name))) {
    if (rules.isExcluded(name, now.columns)) continue;
    const pattern = Object.hasOwn(inheritedMasks, name) ? inheritedMasks[name] : undefined;
    const wasInherited = masks.patterns.some((each) => each.pattern === pattern);
    if (!wasInherited && !(gone && !has(table, name))) continue;
    const cause = wasInherited
      ? `${name} was masked as a reference to ${pattern}, and no longer is one`
      : `${name} is new, and may be the masked column ${gone?.name} under another name`;
    const keep = spellOption("mask", { [`${table.id.name}.${name}`]: "keep" });
    const wayOut = wasInherited ? `Declare the reference with ${spellOption("links")}` : "Give it a rule";
    const hint = `${wayOut}, or pass ${keep} to let its values through.`;
    problems.report("SCHEMA_CHANGED", `${label}: ${cause}`, { table: label, column: name, hint });
  }
}

/** The inherited masks of the columns whose values a copy would give the target. */
export function inheritedInUse(shapes: TableShapes, table: LoggedTable): InheritedMasks | undefined {
  const masked = shapes.fits(table) ? maskedSources(shapes.of(table)) : [];
  return shapes.inheritedMasks({ columns: table.columns.filter(({ name }) => masked.includes(name)) });
}

/** A plan reads the catalog anew, so it may lack a foreign key from which a column had its mask a moment ago. */
export function checkPlanMasks({ source, read, shape }: TablePlan, inherited: InheritedMasks = {}): void {
  const masked = maskedSources(shape);
  const isExposed = (name: string) => shapedName(shape, name) !== undefined && !masked.includes(name);
  const column = read.columns.find(({ name }) => Object.hasOwn(inherited, name) && isExposed(name));
  if (column) throw sourceChanged(`${column.name} of ${source} has just lost the foreign key that gave it its mask`);
}
