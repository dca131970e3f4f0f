// Translates plain views. One may read another, so they are made in rounds.

import type { ViewTable } from "@tableferry/expression";
import { type Definition, type TableSchema, tableKey, type ViewRule } from "@tableferry/sdk";
import { notSupported } from "../job/errors.js";
import { leftBehind } from "../job/left-behind.js";
import { type Shape, shapedName } from "../job/shape/format.js";
import { nothingTranslated } from "../plan/definitions/source-definitions.js";
import { isRefused, type Translator } from "../plan/definitions/translator.js";
import type { Planning } from "../plan/target/planning.js";
import { placeOf } from "../plan/target/route-tables.js";
import type { CopiedTable, FinishPlan, FinishTask } from "./task.js";

type View = Definition & { rule: ViewRule };

/** A view's task, with the view as each side has it. */
export interface ViewTask extends FinishTask {
  source: TableSchema;
  target: TableSchema;
  caveats: string[];
}

export class ViewFinish {
  /** The tables, and the views that have been kept so far. */
  readonly #readable: { source: TableSchema; target: TableSchema; shape?: Shape }[];
  /** The views that have no task yet, with the reason. */
  readonly #waiting = new Map<View, string>();

  constructor(
    definitions: readonly Definition[],
    tables: readonly CopiedTable[],
    private readonly planning: Planning,
    private readonly translator: Translator | undefined,
  ) {
    this.#readable = tables.map(({ source, target }) => ({
      source: source.unshaped ?? source.schema,
      target,
      shape: source.shape,
    }));
    const reason = nothingTranslated(planning.dialect);
    for (const each of definitions) if (each.rule?.form === "view") this.#waiting.set(each as View, reason);
  }

  /** The tasks of the views that read only what the target has now. */
  nextRound(): ViewTask[] {
    const { translator, planning } = this;
    const { names, ddl } = planning;
    if (!translator || !ddl.definitions) return [];
    const options = {
      tableOf: (path: readonly string[]) => this.#find(path),
      nameOf: (name: string) => names.fromSource(name),
    };
    const tasks: ViewTask[] = [];
    for (const view of [...this.#waiting.keys()]) {
      const { id: source, query } = view.rule;
      const result = translator.view(query, options);
      if (isRefused(result)) {
        this.#waiting.set(view, result.reason);
        continue;
      }
      this.#waiting.delete(view);
      const target = placeOf(source, planning);
      const statements = ddl.definitions.createView(target, result.sql);
      const { columns, isOrdered, caveats } = result;
      if (isOrdered && ddl.definitions.viewsIgnoreOrder) caveats.push("the target may give its rows in any order");
      tasks.push({
        key: `view ${tableKey(source)}`,
        definition: view,
        statements,
        needs: [],
        runsAlone: true,
        source: { id: source, columns: columns.map((column) => column.source) },
        target: { id: target, columns: columns.map((column) => column.target) },
        caveats,
      });
    }
    return tasks;
  }

  /** Lets later rounds read a view whose rows are the same on both sides. */
  keep({ source, target }: ViewTask): void {
    this.#readable.push({ source, target });
  }

  /** The views that no round has taken. */
  get items(): FinishPlan["items"] {
    return [...this.#waiting].map(([view, reason]) => ({ item: leftBehind(view, reason) }));
  }

  #find(path: readonly string[]): ViewTable {
    const [name = "", namespace] = path.toReversed();
    const inPlace = this.#readable.filter(({ source: { id } }) =>
      [undefined, id.schema ?? id.database ?? "main"].includes(namespace),
    );
    const found =
      inPlace.find(({ source }) => source.id.name === name) ??
      inPlace.find(({ source }) => source.id.name.toLowerCase() === name.toLowerCase());
    if (!found) throw notSupported(`it reads ${name}, which the target doesn't have`, "Add that to the job.");
    const columnOf = (column: string) => {
      const name = shapedName(found.shape, column);
      return name === undefined ? undefined : this.planning.names.find(found.target.columns, name);
    };
    return { columns: found.source.columns, target: found.target.id, columnOf };
  }
}
