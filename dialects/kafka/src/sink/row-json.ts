import { UNAVAILABLE } from "@tableferry/changelog/internal";
import { type Column, isBinary, type LogicalType, type RowBatch } from "@tableferry/sdk";
import { jsonValue } from "@tableferry/sdk/internal";

const PLACEHOLDERS = [`"${UNAVAILABLE}"`, `"${Buffer.from(UNAVAILABLE).toString("base64")}"`];

export type ValueJson = (cell: Buffer | null, type: LogicalType) => string;

/** Prints a table's rows as JSON objects. A batch may lack some of the columns. */
export class RowJson {
  readonly #leads: string[];
  readonly #places = new WeakMap<object, number[]>();

  constructor(
    private readonly columns: readonly Column[],
    private readonly valueJson: ValueJson = jsonValue,
  ) {
    this.#leads = columns.map(({ name }, at) => `${at > 0 ? "," : "{"}${JSON.stringify(name)}:`);
  }

  isWhole(batch: RowBatch): boolean {
    return !this.#placesIn(batch).includes(-1);
  }

  /** In an update's new row, a column that the batch lacks is `unchanged`. Otherwise it is NULL. */
  print(batch: RowBatch, row: number, unchanged = false): string {
    let json = "";
    for (const [at, place] of this.#placesIn(batch).entries()) {
      const { type } = this.columns[at] as Column;
      const missing = unchanged ? PLACEHOLDERS[isBinary(type) ? 1 : 0] : "null";
      json += this.#leads[at];
      json += place < 0 ? missing : unlikePlaceholder(this.valueJson(batch.cell(row, place), type));
    }
    return `${json}}`;
  }

  #placesIn({ schema }: RowBatch): number[] {
    let places = this.#places.get(schema);
    places ??= this.columns.map(({ name }) => schema.columns.findIndex((column) => column.name === name));
    this.#places.set(schema, places);
    return places;
  }
}

/** A value that happens to be the placeholder is spelt with an escape, by which Tableferry tells the two apart. */
function unlikePlaceholder(json: string): string {
  return PLACEHOLDERS.includes(json) ? `"\\u00${json.charCodeAt(1).toString(16)}${json.slice(2)}` : json;
}
