// In a schema that the application has made, the sequences are the only definitions that hold data.

import { outputsOf } from "../job/shape/format.js";
import { isWholeDatabase, listDefinitions } from "../plan/definitions/source-definitions.js";
import type { Planning } from "../plan/target/planning.js";
import { placeOf } from "../plan/target/route-tables.js";
import type { CopiedTable, FinishTask } from "./task.js";

/** The tasks that move each of the target's sequences up to the source's of the same name. */
export async function sequenceMoves(tables: readonly CopiedTable[], planning: Planning): Promise<FinishTask[]> {
  const { from, ddl } = planning;
  const sources = tables.map(({ source }) => source);
  const listed = await listDefinitions(from.source, sources, isWholeDatabase(from.config));
  const tasks: FinishTask[] = [];
  for (const definition of [...sources.flatMap(listed.ofTable), ...listed.ofDatabase]) {
    const { rule } = definition;
    if (rule?.form !== "sequence") continue;
    const statements = (await ddl.definitions?.advanceSequence?.({ ...rule, id: placeOf(rule.id, planning) })) ?? [];
    if (statements.length > 0) tasks.push({ key: `move ${tasks.length}`, definition, statements, needs: [] });
  }
  return tasks;
}

/** The tasks that move counters past values which the job's rules have changed. They come after the source's positions are set. */
export function counterMoves(tables: readonly CopiedTable[], { ddl }: Planning): FinishTask[] {
  const changed = tables.filter(
    ({ source: { shape } }) => shape && outputsOf(shape).some((each) => each.isChanged && each.column.identity),
  );
  return changed.map(({ source: { label }, target }) => ({
    key: `counter ${label}`,
    definition: { kind: "counter", name: target.id.name, affects: "behaviour" },
    label,
    statements: ddl.advanceIdentities(target),
    needs: [],
  }));
}
