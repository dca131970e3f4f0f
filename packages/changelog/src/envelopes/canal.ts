import { itemOf, shown } from "../input.js";
import { JsonObject } from "../json/read-object.js";
import { canalColumn } from "./canal-types.js";
import { Envelope, memberNames, memberText, type Op, type Origin, tablePath, withOldValues } from "./envelope.js";

const HINT = "A change in canal-json has a type, and a list of rows as data. Check the format.";
const OPS = new Map<string, Op | undefined>([
  ["INSERT", "c"],
  ["INIT", "c"],
  ["UPDATE", "u"],
  ["DELETE", "d"],
  ["TRUNCATE", "t"],
  ["QUERY", undefined],
  ["TIDB_WATERMARK", undefined],
]);

/** Canal's flat message. It has several rows, and for an update, only the old values that differ. */
export class CanalEnvelope extends Envelope {
  readonly #old = new JsonObject(this.input.file);
  #op: Op | undefined;
  #rows: number[] = [];
  #oldRows: number[] = [];
  #types: string | undefined;

  protected parse(): Op | undefined {
    const outer = this.outer.scan(this.line);
    const type = memberText(outer, "type", "string")?.toUpperCase();
    if (type === undefined) throw this.error(`the ${itemOf(this.input.file)} has no type`, HINT);
    const op = OPS.get(type);
    this.#op = op;
    if (op === "t") return op;
    if (memberText(outer, "isDdl", "boolean") === "true") return undefined;
    if (!OPS.has(type)) throw this.error(`the type ${shown(type)} is none of INSERT, UPDATE and DELETE`, HINT);
    if (!op) return undefined;
    this.#rows = outer.elements(outer.names.indexOf("data"));
    this.#oldRows = outer.elements(outer.names.indexOf("old"));
    this.count = this.#rows.length;
    if (this.count === 0) throw this.error(`a change of the type ${type} has no list of rows as data`, HINT);
    this.#readTypes();
    return op;
  }

  row(side: "before" | "after", index: number): boolean {
    const isOwn = side === (this.#op === "d" ? "before" : "after");
    const old = this.#op === "u" ? this.#oldRows[index] : undefined;
    if (!isOwn && old === undefined) return false;
    this.cells.scan(this.line, this.#rows[index]);
    // An update that changed nothing has null for its old values.
    if (isOwn || this.outer.kindAt(old as number) === "null") return true;
    this.cells.scan(withOldValues(this.cells, this.#old.scan(this.line, old)));
    return true;
  }

  origin(): Origin {
    const time = Number(memberText(this.outer, "es", "number")) || Number(memberText(this.outer, "ts", "number"));
    return { table: tablePath(this.outer, ["database", "table"]), time: time || undefined };
  }

  key(): string[] | undefined {
    return memberNames(this.outer, "pkNames");
  }

  #readTypes(): void {
    const types = memberText(this.outer, "mysqlType", "object");
    if (types === this.#types) return;
    this.#types = types;
    const declared = Object.entries(JSON.parse(types ?? "{}"));
    this.fields = new Map(declared.map(([name, type]) => [name, canalColumn(String(type))]));
  }
}
