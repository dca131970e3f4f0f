import type { Column } from "@tableferry/sdk";
import { itemOf } from "../input.js";
import { type JsonKind, JsonObject } from "../json/read-object.js";
import { declaredColumn, type Field } from "./connect-fields.js";
import { decodeUndeclared } from "./debezium-undeclared.js";
import { Envelope, memberText, type Op, type Origin, tablePath } from "./envelope.js";

const HINT = "A change in debezium-json has op, before and after. For plain rows, use ?format=jsonl in the URL.";
const TABLE_PATH = ["db", "schema", "table"];

/** Debezium's envelope, with or without the `schema` and `payload` wrapper. */
export class DebeziumEnvelope extends Envelope {
  readonly #inner = new JsonObject(this.input.file);
  readonly #source = new JsonObject(this.input.file);
  #change = this.outer;
  #schema: Buffer | undefined;

  protected parse(): Op | undefined {
    const outer = this.outer.scan(this.line);
    const payload = outer.names.includes("op") ? -1 : outer.names.indexOf("payload");
    if (payload >= 0 && outer.kind(payload) === "null") return undefined;
    this.#change = payload < 0 ? outer : this.#inner.scan(this.line, outer.starts[payload]);
    this.#readSchema(outer.names.indexOf("schema"));
    const member = this.#change.names.indexOf("op");
    if (member < 0) throw this.error(`the ${itemOf(this.input.file)} has no op`, HINT);
    const op = this.#change.text(member);
    if (op === "m") return undefined;
    if (op !== "c" && op !== "r" && op !== "u" && op !== "d" && op !== "t")
      throw this.error(`the op ${this.#change.json(member).slice(0, 20)} is none of c, r, u, d and t`, HINT);
    const needed = op === "d" ? "before" : "after";
    if (op !== "t" && this.#change.kind(this.#change.names.indexOf(needed)) === "null")
      throw this.error(`a change with the op ${op} has no ${needed}`, HINT);
    return op === "r" ? "c" : op;
  }

  row(side: "before" | "after"): boolean {
    const member = this.#change.names.indexOf(side);
    const kind = this.#change.kind(member);
    if (kind === "null") return false;
    if (kind !== "object") throw this.error(`${side} isn't an object`, HINT);
    this.cells.scan(this.line, this.#change.starts[member]);
    return true;
  }

  origin(): Origin {
    const change = this.#change;
    const member = change.names.indexOf("source");
    const source = change.kind(member) === "object" ? this.#source.scan(this.line, change.starts[member]) : undefined;
    const time = Number(memberText(source, "ts_ms", "number")) || Number(memberText(change, "ts_ms", "number"));
    return {
      table: tablePath(source, TABLE_PATH),
      time: time || undefined,
      sequence: memberText(source, "tableferry_sequence", "string"),
      barrier: memberText(source, "tableferry_barrier", "string"),
    };
  }

  key(messageKey?: JsonObject): string[] | undefined {
    const payload = messageKey?.names.includes("schema") ? memberText(messageKey, "payload", "object") : undefined;
    return payload === undefined ? messageKey?.names.slice() : Object.keys(JSON.parse(payload));
  }

  override decodeUndeclared(column: Column, kind: JsonKind, text: () => string) {
    return decodeUndeclared(column, kind, text, this.input.options) ?? super.decodeUndeclared(column, kind, text);
  }

  #readSchema(member: number): void {
    const { outer } = this;
    const bytes =
      outer.kind(member) === "object" ? outer.bytes.subarray(outer.starts[member], outer.ends[member]) : undefined;
    if (bytes && this.#schema?.equals(bytes)) return;
    this.#schema = bytes && Buffer.from(bytes);
    this.fields = undefined;
    if (!bytes) return;
    const listed = (parent: { fields?: unknown } | undefined): Field[] =>
      Array.isArray(parent?.fields) ? parent.fields.filter((field) => typeof field?.field === "string") : [];
    const row = listed(JSON.parse(bytes.toString())).find(({ field }) => field === "after" || field === "before");
    this.fields = new Map(listed(row).map((field) => [field.field, declaredColumn(field)]));
  }
}
