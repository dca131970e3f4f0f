import {
  ABSENT_CELL,
  type BatchSchema,
  type ChangeBuffer,
  type Column,
  OPERATIONS,
  type Operation,
  spellOption,
} from "@tableferry/sdk";
import type { Encoding, Envelope, Op } from "./envelopes/envelope.js";
import { JsonCells } from "./json/read-cells.js";

/** Debezium's placeholder for a large value that an update didn't change and the log doesn't carry. */
export const UNAVAILABLE = "__debezium_unavailable_value";
const PLACEHOLDERS = [UNAVAILABLE, Buffer.from(UNAVAILABLE).toString("base64")].flatMap((text) =>
  [`"${text}"`, `["${text}"]`].map((json) => Buffer.from(json)),
);
const wholeRowsHint = () =>
  `Set REPLICA IDENTITY FULL on the source. To apply the changes, a key is enough: the target's, or ${spellOption("primaryKey")}.`;

/** Turns a changelog's changes into rows. */
export class ChangeRows {
  /** Set once a row has had a value in a column that the schema lacks. */
  hasMissedValue = false;
  #added = 0;
  readonly #cells: JsonCells;
  readonly #inKey: boolean[] | undefined;
  #fields: Envelope["fields"];
  #encodings: (Encoding | undefined)[] = [];
  #unknown = { shape: -1, members: [] as number[] };

  constructor(
    private readonly envelope: Envelope,
    private readonly schema: BatchSchema,
    private readonly buffer: ChangeBuffer,
    /** An insert stays one, even where there is a key. */
    private readonly keepsInserts = false,
  ) {
    const { columns, key } = schema;
    this.#cells = new JsonCells(envelope.cells, columns, envelope.input);
    this.#inKey = key && columns.map(({ name }) => key.includes(name));
  }

  /** Adds the rows of the line that the envelope has just opened. */
  add(op: Exclude<Op, "t">): void {
    const { envelope } = this;
    this.#added = 0;
    if (envelope.fields !== this.#fields) {
      this.#fields = envelope.fields;
      this.#encodings = this.schema.columns.map(({ name }) => envelope.fields?.get(name));
    }
    // A log is delivered at least once, and a snapshot may show a row again. With a key, both are upserts.
    const isUpsert = op === "u" || (this.#inKey && !this.keepsInserts);
    for (let index = 0; index < envelope.count; index++) {
      if (op !== "c") {
        if (envelope.row("before", index)) this.#row(op === "u" ? OPERATIONS.UPDATE_BEFORE : OPERATIONS.DELETE);
        else if (!this.#inKey) throw envelope.error("the update has no old row", wholeRowsHint());
      }
      if (op === "d") continue;
      envelope.row("after", index);
      this.#row(isUpsert ? OPERATIONS.UPDATE_AFTER : OPERATIONS.INSERT, op === "u" && envelope.omitsUnchanged);
    }
  }

  /** Takes back the rows of the last `add`, even if it failed. */
  undo(): void {
    this.buffer.discardRows(this.#added);
    this.#added = 0;
  }

  #row(operation: Operation, omits = false): void {
    const object = this.envelope.cells;
    const isOld = operation === OPERATIONS.UPDATE_BEFORE || operation === OPERATIONS.DELETE;
    const builder = this.buffer.row(this.schema, operation);
    this.#added++;
    this.#noteUnknown();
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
      else if (member < 0 && omits) builder.mark(ABSENT_CELL, 0);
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

  #noteUnknown(): void {
    const { cells } = this.envelope;
    if (cells.shape !== this.#unknown.shape) {
      const known = new Set(this.schema.columns.map(({ name }) => name));
      this.#unknown = { shape: cells.shape, members: cells.names.flatMap((name, at) => (known.has(name) ? [] : at)) };
    }
    for (const member of this.#unknown.members) this.hasMissedValue ||= cells.kind(member) !== "null";
  }

  #decode(at: number, column: Column, member: number): string | Uint8Array | undefined {
    const object = this.envelope.cells;
    const reader = this.#cells.readers[at];
    const encoding = this.#encodings[at];
    const kind = object.kind(member);
    const parsed = encoding
      ? encoding.decode?.(object.text(member), kind === "string")
      : this.envelope.decodeUndeclared(column, kind, () => object.text(member));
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
