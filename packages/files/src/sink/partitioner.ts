import { join } from "node:path";
import { type Column, RowBatch, TableferryError, withUtcOffset } from "@tableferry/sdk";
import { type Manifest, storedColumns } from "../manifest.js";
import { NULL_PARTITION } from "../partition-folder.js";
import { escapeName, percentEncoded } from "./layout.js";

/** Rows wait until they take this much, so that few files are written, and one at a time. */
const MOST_HELD_BYTES = 24 << 20;
const MOST_FOLDERS = 10_000;
const LONGEST_FOLDER = 255;

/** Sorts the rows of one split by their partition folders. */
export class Partitioner {
  readonly #keys: number[];
  readonly #stored: Column[];
  /** Each folder's name by its values, which saves escaping them for every row. */
  readonly #folders = new Map<string, string>();
  readonly #held = new Map<string, { batch: RowBatch; rows: number[] }[]>();
  #heldBytes = 0;

  constructor(private readonly manifest: Manifest) {
    const { columns } = manifest.table;
    this.#keys = (manifest.partitionBy ?? []).map((name) => columns.findIndex((column) => column.name === name));
    this.#stored = storedColumns(manifest);
  }

  get full(): boolean {
    return this.#heldBytes >= MOST_HELD_BYTES;
  }

  /** Keeps the batch, which has the manifest's columns. */
  add(batch: RowBatch): void {
    this.#heldBytes += batch.data.length + batch.cells.byteLength;
    for (let row = 0; row < batch.rowCount; row++) {
      const folder = this.#folderOf(batch, row);
      const slices = this.#held.get(folder) ?? [];
      if (slices.length === 0) this.#held.set(folder, slices);
      if (slices.at(-1)?.batch !== batch) slices.push({ batch, rows: [] });
      slices.at(-1)?.rows.push(row);
    }
  }

  /** Gives up the rows of each folder, with the columns that its files have. */
  *take(): Generator<[folder: string, batches: RowBatch[]]> {
    for (const [folder, slices] of this.#held)
      yield [folder, slices.map(({ batch, rows }) => this.#slice(batch, rows))];
    this.#held.clear();
    this.#heldBytes = 0;
  }

  #slice(batch: RowBatch, rows: number[]): RowBatch {
    const { columns } = this.manifest.table;
    const places = this.#stored.map((column) => columns.indexOf(column));
    const cells = new Int32Array(2 * rows.length * places.length);
    let to = 0;
    for (const row of rows) {
      for (const place of places) {
        cells[to++] = batch.cells[2 * (row * columns.length + place)] as number;
        cells[to++] = batch.cells[2 * (row * columns.length + place) + 1] as number;
      }
    }
    return new RowBatch({ ...batch.schema, columns: this.#stored }, batch.data, cells, rows.length, batch.byteLength);
  }

  #folderOf(batch: RowBatch, row: number): string {
    let key = "";
    for (const at of this.#keys) {
      const text = batch.text(row, at);
      key += text === null ? "-" : `${text.length} ${text}`;
    }
    const known = this.#folders.get(key);
    if (known !== undefined) return known;
    const { table, partitionBy } = this.manifest;
    if (this.#folders.size === MOST_FOLDERS) {
      throw new TableferryError(
        "LIMIT_EXCEEDED",
        `one split has over 10,000 partitions by ${partitionBy?.join(", ")}`,
        {
          hint: "Give partition_by columns that have fewer values.",
        },
      );
    }
    const folder = join(...this.#keys.map((at) => folderOf(table.columns[at] as Column, batch.text(row, at))));
    this.#folders.set(key, folder);
    return folder;
  }
}

function folderOf({ name, type }: Column, canonical: string | null): string {
  let text = canonical ?? "";
  if (type.kind === "boolean") text = String(text === "1");
  if (type.kind === "instant") text = withUtcOffset(text);
  // DuckDB takes the word NULL for NULL. A leading underscore is escaped anyway.
  const value = escapeName(text).replace(/^n(?=ull$)|=/gi, percentEncoded);
  const folder = `${escapeName(name).replaceAll("=", percentEncoded)}=${canonical === null ? NULL_PARTITION : value}`;
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER) return folder;
  throw new TableferryError(
    "BAD_VALUE",
    `${name} holds ${text.slice(0, 40)}..., which is too long for a folder's name`,
    {
      column: name,
      hint: "Give partition_by a column that has shorter values.",
    },
  );
}
