import { type Column, type RowBatch, TableferryError } from "@tableferry/sdk";
import { withRoom } from "@tableferry/sdk/internal";
import type { Manifest } from "../../manifest.js";
import { respelling } from "./csv-encoder.js";
import type { LineEncoder } from "./encoder.js";

const NEWLINE = 10;
const RETURN = 13;

/** Encodes Hive's text files, which have no quotes. A value that would be read as two is refused. */
export class TextEncoder implements LineEncoder {
  readonly #delimiter: string;
  readonly #null: Buffer;
  /** The columns whose empty values have been reported. */
  readonly #reported = new Set<Column>();
  #out: Buffer = Buffer.alloc(0);

  constructor(
    private readonly manifest: Manifest,
    private readonly warn: (message: string) => void,
  ) {
    this.#delimiter = manifest.delimiter as string;
    this.#null = Buffer.from(manifest.nullText ?? "");
    const nested = manifest.table.columns.find(({ type }) => type.kind === "array" || type.kind === "json");
    if (nested)
      warn(`Nested values, such as those of ${nested.name}, are written as JSON, not with Hive's separators.`);
  }

  header(): Buffer {
    const { header, table } = this.manifest;
    const odd = table.columns.find(({ name }) => name.includes(this.#delimiter) || /[\r\n]/.test(name));
    if (header && odd) throw unwritable(odd, "has the delimiter or a line break in its name");
    return Buffer.from(header ? `${table.columns.map(({ name }) => name).join(this.#delimiter)}\n` : "");
  }

  encode({ data, cells, rowCount }: RowBatch): Buffer {
    const { columns } = this.manifest.table;
    const respellings = columns.map(({ type }) => respelling(type));
    const delimiter = this.#delimiter.charCodeAt(0);
    let length = 0;
    for (let row = 0, at = 0; row < rowCount; row++) {
      for (let index = 0; index < columns.length; index++, at += 2) {
        const start = cells[at] as number;
        const end = cells[at + 1] as number;
        this.#out = withRoom(this.#out, length, start < 0 ? this.#null.length + 1 : 2 * (end - start) + 16);
        const out = this.#out;
        const from = length;
        const respell = respellings[index];
        if (start < 0) length += this.#null.copy(out, length);
        else if (respell) length = respell(data, start, end, out, length);
        else {
          for (let next = start; next < end; next++) {
            const byte = data[next] as number;
            if (byte === delimiter || byte === NEWLINE || byte === RETURN)
              throw unwritable(columns[index] as Column, "has a value with the delimiter or a line break in it");
            out[length++] = byte;
          }
        }
        if (start >= 0 && length - from === this.#null.length) this.#checkNotNull(columns[index] as Column, from);
        out[length++] = delimiter;
      }
      this.#out[length - 1] = NEWLINE;
    }
    return this.#out.subarray(0, length);
  }

  #checkNotNull(column: Column, at: number): void {
    if (!this.#null.equals(this.#out.subarray(at, at + this.#null.length)) || this.#reported.has(column)) return;
    if (this.#null.length > 0) throw unwritable(column, `holds ${this.#null}, which stands for NULL`);
    this.#reported.add(column);
    if (column.nullable)
      this.warn(
        `The column ${column.name} holds empty text, which these files can't tell from NULL. With ?null=\\N they can.`,
      );
  }
}

function unwritable({ name }: Column, what: string): TableferryError {
  return new TableferryError("BAD_VALUE", `the column ${name} ${what}, which the format text can't write`, {
    column: name,
    hint: "Write csv, which has quotes.",
  });
}
