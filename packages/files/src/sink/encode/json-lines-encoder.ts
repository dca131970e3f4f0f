// Common values are written straight from a batch's bytes. The others go through `jsonValue`, which is far slower.

import type { LogicalType, RowBatch } from "@tableferry/sdk";
import { escapeJsonControls, jsonValue, withRoom } from "@tableferry/sdk/internal";
import type { Manifest } from "../../manifest.js";
import type { LineEncoder } from "./encoder.js";
import { putAll } from "./put-bytes.js";
import { type PutValue, quickWriter } from "./quick-json.js";

const NULL = Buffer.from("null");
const END_OF_ROW = Buffer.from("}\n");
/** No quick writer adds more than this to a cell's length. */
const MOST_ADDED = 4;

interface Field {
  name: string;
  type: LogicalType;
  /** The name, with the brace or comma before it and the colon after it. */
  lead: Buffer;
  putQuickly: PutValue | undefined;
  warnsOfNull: boolean;
}

export class JsonLinesEncoder implements LineEncoder {
  readonly #fields: Field[];
  #out: Buffer = Buffer.alloc(0);
  #length = 0;

  constructor(
    { table }: Manifest,
    private readonly warn: (message: string) => void,
  ) {
    this.#fields = table.columns.map(({ name, type, nullable }, at) => ({
      name,
      type,
      lead: Buffer.from(escapeJsonControls(`${at > 0 ? "," : "{"}${JSON.stringify(name)}:`)),
      putQuickly: quickWriter(type),
      warnsOfNull: nullable && type.kind === "json",
    }));
  }

  header(): Buffer {
    return Buffer.alloc(0);
  }

  encode({ data, cells, rowCount }: RowBatch): Buffer {
    this.#length = 0;
    for (let row = 0, at = 0; row < rowCount; row++) {
      for (const field of this.#fields) {
        const start = cells[at++] as number;
        const end = cells[at++] as number;
        this.#put(field.lead);
        if (start < 0) this.#put(NULL);
        else this.#putValue(field, data, start, end);
      }
      this.#put(END_OF_ROW);
    }
    return this.#out.subarray(0, this.#length);
  }

  #put(bytes: Buffer): void {
    this.#length = putAll(bytes, this.#reserve(bytes.length), this.#length);
  }

  #putValue(field: Field, data: Buffer, start: number, end: number): void {
    const length = field.putQuickly?.(data, start, end, this.#reserve(end - start + MOST_ADDED), this.#length);
    if (length !== undefined) {
      this.#length = length;
      return;
    }
    const value = escapeJsonControls(jsonValue(data.subarray(start, end), field.type));
    this.#length += this.#reserve(Buffer.byteLength(value)).write(value, this.#length);
    if (!field.warnsOfNull || value.trim() !== "null") return;
    field.warnsOfNull = false;
    this.warn(
      `The column ${field.name} holds JSON's null, which JSON Lines can't tell from NULL. CSV and Parquet can.`,
    );
  }

  #reserve(bytes: number): Buffer {
    this.#out = withRoom(this.#out, this.#length, bytes);
    return this.#out;
  }
}
