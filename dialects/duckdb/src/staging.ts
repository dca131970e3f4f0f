import { type Column, type Staging, spellOption, TableferryError, type TableId } from "@tableferry/sdk";
import type { DuckdbClient } from "./client.js";
import { printedText } from "./values/printing.js";

/** `=` follows a collation, and takes a month for 30 days. Bytes do neither. */
const exactly = (value: string, column: Column) => `encode(${printedText(value, column)})`;

export function staging(client: DuckdbClient): Partial<Staging> {
  const { quote } = client;

  async function rowId(id: TableId): Promise<string[]> {
    const names = await client.columnNames(id);
    if (!names.some((name) => name.toLowerCase() === "rowid")) return ["rowid"];
    const message = `${id.name} has no key, and its column rowid hides the one that tells its rows apart`;
    throw new TableferryError("NOT_SUPPORTED", message, {
      hint: `Give the table a key, or leave the column out with ${spellOption("excludeColumns")}.`,
    });
  }

  return {
    // Its key comes after its rows, which is much quicker.
    create: ({ id, schema: { table, columns } }) => [
      `CREATE TEMPORARY TABLE ${quote.name(id.name)} AS SELECT ${quote.columns(columns)} FROM ${quote.table(table)} LIMIT 0`,
    ],
    seal: ({ id, schema: { key = [] } }) => [
      `CREATE UNIQUE INDEX ${quote.name(`${id.name}_key`)} ON ${quote.table(id)} (${quote.names(key)})`,
    ],

    sameKey(target, staged, column) {
      const equal = `${target} = ${staged}`;
      const isLoose = column.collation !== undefined || column.type.kind === "interval";
      return isLoose ? `${equal} AND ${exactly(target, column)} = ${exactly(staged, column)}` : equal;
    },

    likeness: (alias, columns) =>
      columns.map((column) => {
        const value = exactly(`${alias}.${quote.name(column.name)}`, column);
        return `coalesce('='::BLOB || ${value}, ''::BLOB)`;
      }),
    rowId,
  };
}
