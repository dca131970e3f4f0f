import type { Line, Place } from "../input.js";
import { JsonObject } from "../json/read-object.js";
import type { Field } from "./fields.js";

const HINT =
  "debezium-json has a change on each line, with op, before and after. For plain rows, use ?format=jsonl in the URL.";

/** Parses the lines of a changelog one at a time, with or without the `schema` and `payload` wrapper. */
export class Envelope {
  /** The row that was last selected with `row`. */
  readonly cells: JsonObject;
  /** The columns that the line's schema declares. It stays the same object until they change. */
  fields: ReadonlyMap<string, Field> | undefined;
  readonly #outer: JsonObject;
  readonly #inner: JsonObject;
  readonly #source: JsonObject;
  #change: JsonObject;
  #line: Line = { bytes: Buffer.alloc(0), number: 0 };
  #schema: Buffer | undefined;

  constructor(file: Place) {
    this.cells = new JsonObject(file);
    this.#inner = new JsonObject(file);
    this.#source = new JsonObject(file);
    this.#outer = new JsonObject(file);
    this.#change = this.#outer;
  }

  /** Parses a line and returns its operation. Undefined for a tombstone or a message. */
  open(line: Line): "c" | "r" | "u" | "d" | "t" | undefined {
    if (line.bytes.length < 16 && line.bytes.toString().trim() === "null") return undefined;
    this.#line = line;
    const outer = this.#outer.scan(line);
    const payload = outer.names.includes("op") ? -1 : outer.names.indexOf("payload");
    if (payload >= 0 && outer.kind(payload) === "null") return undefined;
    this.#change = payload < 0 ? outer : this.#inner.scan(line, outer.starts[payload]);
    this.#readSchema(outer.names.indexOf("schema"));
    const member = this.#change.names.indexOf("op");
    if (member < 0) throw this.error("the line has no op", HINT);
    const op = this.#change.text(member);
    if (op === "m") return undefined;
    if (op !== "c" && op !== "r" && op !== "u" && op !== "d" && op !== "t")
      throw this.error(`the op ${this.#change.json(member).slice(0, 20)} is none of c, r, u, d and t`, HINT);
    const needed = op === "d" ? "before" : "after";
    if (op !== "t" && this.#change.kind(this.#change.names.indexOf(needed)) === "null")
      throw this.error(`a change with the op ${op} has no ${needed}`, HINT);
    return op;
  }

  /** Selects the change's old or new row into `cells`. False if the change doesn't have it. */
  row(name: "before" | "after"): boolean {
    const member = this.#change.names.indexOf(name);
    const kind = this.#change.kind(member);
    if (kind === "null") return false;
    if (kind !== "object") throw this.error(`${name} isn't an object`, HINT);
    this.cells.scan(this.#line, this.#change.starts[member]);
    return true;
  }

  /** The table that was changed and when, in epoch milliseconds, as far as the line says. */
  origin(): { table?: string; time?: number } {
    const change = this.#change;
    const member = change.names.indexOf("source");
    const source = change.kind(member) === "object" ? this.#source.scan(this.#line, change.starts[member]) : undefined;
    const get = (object: JsonObject | undefined, name: string, kind: string) =>
      object?.kind(object.names.indexOf(name)) === kind ? object.text(object.names.indexOf(name)) : undefined;
    const path = ["db", "schema", "table"].map((name) => get(source, name, "string"));
    const time = Number(get(source, "ts_ms", "number")) || Number(get(change, "ts_ms", "number"));
    return { table: path[2] && path.filter(Boolean).join("."), time: time || undefined };
  }

  error(what: string, hint: string) {
    return this.#outer.error(what, hint);
  }

  #readSchema(member: number): void {
    const outer = this.#outer;
    const bytes =
      outer.kind(member) === "object" ? outer.bytes.subarray(outer.starts[member], outer.ends[member]) : undefined;
    if (bytes && this.#schema?.equals(bytes)) return;
    this.#schema = bytes;
    this.fields = undefined;
    if (!bytes) return;
    const listed = (parent: { fields?: unknown } | undefined): Field[] =>
      Array.isArray(parent?.fields) ? parent.fields.filter((field) => typeof field?.field === "string") : [];
    const row = listed(JSON.parse(bytes.toString())).find(({ field }) => field === "after" || field === "before");
    this.fields = new Map(listed(row).map((field) => [field.field, field]));
  }
}
