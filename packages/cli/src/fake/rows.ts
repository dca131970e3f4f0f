import { type BatchBuilder, type Column, isBinary, tableKey } from "@tableferry/sdk";
import { Dice } from "./dice.js";
import { domainOf } from "./domains.js";
import type { FakeColumn, FakeTable } from "./fake-table.js";

type CellOf = (row: number) => string | null;

/** Gives a function that adds the row of a number to a batch. A cell doesn't depend on which others are read. */
export function rowWriter(table: FakeTable, columns: readonly Column[]): (row: number, builder: BatchBuilder) => void {
  const cells = columns.map(({ name, type }) => ({ cellOf: cellsOf(table, name), inHex: isBinary(type) }));
  return (row, builder) => {
    for (const { cellOf, inHex } of cells) {
      const cell = cellOf(row);
      builder.add(inHex && cell !== null ? Buffer.from(cell, "hex") : cell);
    }
    builder.endRow();
  };
}

function cellsOf({ id, seed, columns, listed, values }: FakeTable, name: string): CellOf {
  const at = columns.findIndex((column) => column.name === name);
  if (listed) return (row) => listed[row % listed.length]?.cells[at] ?? null;
  const column = columns[at] as FakeColumn;
  const { constant, countsEvery } = column;
  if (constant !== undefined) return () => constant;
  const { random, distinct } = domainOf(column, values);
  if (countsEvery && distinct) return (row) => distinct.at(Math.floor(row / countsEvery) % distinct.count);
  const dice = new Dice(`${seed} ${tableKey(id)} ${name}`);
  return (row) => {
    dice.startRow(row);
    return random(dice);
  };
}
