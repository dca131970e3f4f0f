import type { BatchBuilder, Column } from "@tableferry/sdk";
import type { Input } from "../input.js";
import { CellReader } from "../values/cell-reader.js";
import { Unreadable } from "../values/unreadable.js";
import type { JsonObject } from "./read-object.js";

function sampledKind({ untyped, nativeType, type }: Column): string | undefined {
  const wouldConvert = ["integer", "decimal", "float", "boolean"].includes(type.kind);
  return untyped && wouldConvert && (nativeType === "number" || nativeType === "boolean") ? nativeType : undefined;
}

/** Adds the members of the object that was scanned last to a builder, as cells. */
export class JsonCells {
  readonly readers: (CellReader | undefined)[];
  /** For a column whose type comes from a sample of messages: the kind of JSON that they all had. */
  readonly #sampledKinds: (string | undefined)[];
  #members: number[] = [];
  #shape = -1;
  readonly #warned = new Set<string>();

  constructor(
    private readonly object: JsonObject,
    private readonly columns: readonly Column[],
    private readonly input: Input,
  ) {
    this.readers = columns.map((column) => CellReader.of(column, input));
    this.#sampledKinds = columns.map((column) => (input.file.holdsMessages ? sampledKind(column) : undefined));
  }

  /** The index of the column's member in the object, or -1 if it lacks one. */
  memberOf(column: number): number {
    if (this.#shape !== this.object.shape) {
      const members = new Map(this.object.names.map((name, at) => [name, at]));
      this.#members = this.columns.map(({ name }) => members.get(name) ?? -1);
      this.#shape = this.object.shape;
    }
    return this.#members[column] as number;
  }

  add(column: number, builder: BatchBuilder): void {
    const { object } = this;
    const member = this.memberOf(column);
    const kind = object.kind(member);
    const reader = this.readers[column];
    const isDocument = reader?.column.type.kind === "json";
    // In a JSON column that can't be NULL, `null` is the document itself.
    const nullDocument = isDocument && member >= 0 && !reader.column.nullable && !reader.column.unchecked;
    if (kind === "null" && !nullDocument) builder.add(null);
    else if (object.hasNonFinite && this.#addNonFinite(column, member, builder)) return;
    else if (isDocument) this.#copy(member, 0, builder);
    else if (reader && (this.#sampledKinds[column] ?? kind) !== kind) this.#addOtherKind(member, reader, builder);
    else if (kind === "string") this.#addString(member, reader, builder);
    else if (
      !reader ||
      reader.isCanonical(object.bytes, object.starts[member] as number, object.ends[member] as number, true)
    )
      this.#copy(member, 0, builder);
    else builder.add(reader.settle(reader.parse(object.json(member)), object.json(member), object.line));
  }

  /** Adds a value with NaN or an infinity in it to a column that has no such numbers. False for any other. */
  #addNonFinite(column: number, member: number, builder: BatchBuilder): boolean {
    const { name, type } = this.columns[column] as Column;
    if (type.kind === "float" || type.kind === "decimal" || type.kind === "integer") return false;
    const json = this.object.json(member);
    if (json === "NaN") {
      this.#warnOnce(`${name} holds NaN among values that aren't numbers, which is read as NULL.`);
      builder.add(null);
      return true;
    }
    const valid = json.replace(/"(?:[^"\\]|\\.)*"|NaN|-?Infinity/g, (token) =>
      token[0] === '"' ? token : `"${token}"`,
    );
    if (valid === json || (type.kind !== "json" && type.kind !== "array")) return false;
    this.#warnOnce(`${name} has NaN or an infinity, which JSON can hold only as a string.`);
    builder.add(valid);
    return true;
  }

  #addOtherKind(member: number, reader: CellReader, builder: BatchBuilder): void {
    const reason = `is not a ${reader.column.nativeType}, as those of the first messages are`;
    builder.add(reader.settle(new Unreadable(reason), this.object.json(member), this.object.line));
  }

  #warnOnce(message: string): void {
    if (!this.#warned.has(message)) this.input.warn(`${this.input.file.label}: ${message}`);
    this.#warned.add(message);
  }

  #addString(member: number, reader: CellReader | undefined, builder: BatchBuilder): void {
    const { object } = this;
    const { bytes } = object;
    const start = (object.starts[member] as number) + 1;
    const end = (object.ends[member] as number) - 1;
    let plain = !reader || reader.isCanonical(bytes, start, end);
    for (let at = start; at < end && plain; at++) plain = bytes[at] !== 92;
    if (plain) this.#copy(member, 1, builder);
    else builder.add(reader ? reader.read(object.text(member), object.line) : object.text(member));
  }

  #copy(member: number, quotes: number, builder: BatchBuilder): void {
    const { bytes, starts, ends } = this.object;
    const start = (starts[member] as number) + quotes;
    const end = (ends[member] as number) - quotes;
    builder.reserve(end - start);
    const { data, length } = builder;
    // A call to `copy` costs more than a short loop.
    if (end - start > 64) bytes.copy(data, length, start, end);
    else for (let at = start; at < end; at++) data[length + at - start] = bytes[at] as number;
    builder.length += end - start;
    builder.mark(length, builder.length);
  }
}
