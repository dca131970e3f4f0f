import { type Column, jsonTokens, type Source } from "@tableferry/sdk";
import type { SourceTable } from "./source-table.js";
import { setColumns, untouchedColumns } from "./source-tables.js";

/** No real array is deeper, and levels of nesting are stored in a byte. */
const MOST_DIMENSIONS = 32;

/** What a column's arrays look like so far. */
class ArrayShape {
  #deepestList = 1;
  #shallowestElement = Infinity;

  note(array: string): void {
    let depth = 0;
    for (const token of jsonTokens(array)) {
      if (token === "[") this.#deepestList = Math.max(this.#deepestList, ++depth);
      else if (token === "]") depth--;
      // The `=` after bounds is at depth 0, so it rules out every number of dimensions.
      else if (token !== "," && token !== "null") this.#shallowestElement = Math.min(this.#shallowestElement, depth);
    }
  }

  get dimensions(): number | undefined {
    return this.#deepestList <= Math.min(this.#shallowestElement, MOST_DIMENSIONS) ? this.#deepestList : undefined;
  }
}

/** Scans array columns, and gives `dimensions` to each whose values all have the same. */
export async function measureArrays(source: Source, table: SourceTable): Promise<void> {
  const arrays = [...untouchedColumns(table).keys()].filter(({ type }) => type.kind === "array" && !type.dimensions);
  if (arrays.length === 0) return;

  const shapes = arrays.map(() => new ArrayShape());
  for await (const batch of source.read({ ...table.request, columns: arrays }, { kind: "all" })) {
    for (const [at, shape] of shapes.entries()) {
      for (let row = 0; row < batch.rowCount; row++) shape.note(batch.text(row, at) ?? "");
    }
  }
  const measured = (column: Column): Column => {
    const dimensions = shapes[arrays.indexOf(column)]?.dimensions;
    return dimensions && column.type.kind === "array" ? { ...column, type: { ...column.type, dimensions } } : column;
  };
  setColumns(table, table.request.columns.map(measured));
}
