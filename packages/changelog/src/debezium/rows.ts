import {
  ABSENT_CELL,
  type BatchSchema,
  type ChangeBuffer,
  type Column,
  OPERATIONS,
  type Operation,
  spellOption,
} from "@tableferry/sdk";
import type { Input } from "../input.js";
import { JsonCells } from "../json/read-cells.js";
import type { Envelope } from "./envelope.js";
import { type Encoding, encodingOf } from "./fields.js";
import { decodeUndeclared } from "./undeclared.js";

/** Debezium's placeholder for a large value that an update didn't change and the log doesn't carry. */
const UNAVAILABLE = "__debezium_unavailable_value";
const PLACEHOLDERS = [UNAVAILABLE, Buffer.from(UNAVAILABLE).toString("base64")].flatMap((text) =>
  [`"${text}"`, `["${text}"]`].map((json) => Buffer.from(json)),
);
const wholeRowsHint = () =>
  `Set REPLICA IDENTITY FULL on the source. To apply the changes, a key is enough: the target's, or ${spellOption("primaryKey")}.`;

/** Turns the changes of one file into rows. */
export class ChangeRows {
  readonly #cells: JsonCells;
  readonly #inKey: boolean[] | undefined;
  #fields: Envelope["fields"];
  #encodings: (Encoding | undefined)[] = [];

  constructor(
    private readonly envelope: Envelope,
    private readonly schema: BatchSchema,
    private readonly input: Input,
    private readonly buffer: ChangeBuffer,
  ) {
    const { columns, key } = schema;
    this.#cells = new JsonCells(envelope.cells, columns, input);
    this.#inKey = key && columns.map(({ name }) => key.includes(name));
  }

  add(op: "c" | "r" | "u" | "d"): void {
    const { envelope } = this;
    if (envelope.fields !== this.#fields) {
      this.#fields = envelope.fields;
      const fields = this.schema.columns.map(({ name }) => envelope.fields?.get(name));
      this.#encodings = fields.map((field) => field && encodingOf(field));
    }
    if (op === "u" || op === "d") {
      if (envelope.row("before")) this.#row(op === "u" ? OPERATIONS.UPDATE_BEFORE : OPERATIONS.DELETE);
      else if (!this.#inKey) throw envelope.error("the update has no old row", wholeRowsHint());
    }
    if (op === "d") return;
    envelope.row("after");
    // Debezium delivers at least once, and a snapshot may show a row again. With a key, both are upserts.
    this.#row(op === "u" || this.#inKey ? OPERATIONS.UPDATE_AFTER : OPERATIONS.INSERT);
  }

  #row(operation: Operation): void {
    const object = this.envelope.cells;
    const isOld = operation === OPERATIONS.UPDATE_BEFORE || operation === OPERATIONS.DELETE;
    const builder = this.buffer.row(this.schema, operation);
    for (const [at, column] of this.schema.columns.entries()) {
      const member = this.#cells.memberOf(at);
      const isNull = object.kind(member) === "null";
      if (isNull && this.#inKey?.[at])
        throw object.error(
          `the ${isOld ? "old" : "new"} row has no ${column.name}, which is in the key`,
          `Name the source's key with ${spellOption("primaryKey")}.`,
        );
      // Outside its key, an old row may hold only placeholder values.
      if (isOld && this.#inKey?.[at] === false) builder.mark(ABSENT_CELL, 0);
      else if (isNull) builder.add(null);
      else if (this.#isUnavailable(member)) {
        if (operation !== OPERATIONS.UPDATE_AFTER)
          throw object.error(`the value of ${column.name} is unavailable`, wholeRowsHint());
        builder.mark(ABSENT_CELL, 0);
      } else {
        const value = this.#decode(at, column, member);
        if (value === undefined) this.#cells.add(at, builder);
        else builder.add(value);
      }
    }
    builder.endRow();
  }

  #decode(at: number, column: Column, member: number): string | Uint8Array | undefined {
    const object = this.envelope.cells;
    const reader = this.#cells.readers[at];
    const encoding = this.#encodings[at];
    const kind = object.kind(member);
    const parsed = encoding
      ? encoding.decode?.(object.text(member), kind === "string")
      : decodeUndeclared(column, kind, () => object.text(member), this.input.options);
    if (parsed === undefined || typeof parsed === "string" || parsed instanceof Uint8Array) return parsed;
    if (reader) return reader.settle(parsed, object.text(member), object.line);
    throw object.error(`the value of ${column.name} ${parsed.reason}`, "Correct the value.");
  }

  #isUnavailable(member: number): boolean {
    const { bytes, starts, ends } = this.envelope.cells;
    const length = (ends[member] as number) - (starts[member] as number);
    return PLACEHOLDERS.some(
      (each) => each.length === length && each.compare(bytes, starts[member], ends[member]) === 0,
    );
  }
}
