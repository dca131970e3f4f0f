import { itemOf, shown } from "../input.js";
import { JsonObject } from "../json/read-object.js";
import { Envelope, memberNames, memberText, type Op, type Origin, tablePath, withOldValues } from "./envelope.js";

const HINT = "A change in maxwell-json has a type, and a row as data. Check the format.";
const OPS = new Map<string, Op>([
  ["insert", "c"],
  ["bootstrap-insert", "c"],
  ["update", "u"],
  ["delete", "d"],
]);
const WITHOUT_ROWS = /^(bootstrap-(start|complete)|(database|table)-(create|alter|drop)|heartbeat)$/;
/** Maxwell counts seconds, and some other writers of its format milliseconds. This many seconds is the year 5138. */
const MOST_SECONDS = 1e11;

/** Maxwell's envelope. For an update, it has only the old values that differ. */
export class MaxwellEnvelope extends Envelope {
  readonly #old = new JsonObject(this.input.file);
  #op: Op | undefined;

  protected parse(): Op | undefined {
    const outer = this.outer.scan(this.line);
    const type = memberText(outer, "type", "string")?.toLowerCase();
    if (type === undefined) throw this.error(`the ${itemOf(this.input.file)} has no type`, HINT);
    if (WITHOUT_ROWS.test(type)) return undefined;
    this.#op = OPS.get(type);
    if (!this.#op) throw this.error(`the type ${shown(type)} is none of insert, update and delete`, HINT);
    if (outer.kind(outer.names.indexOf("data")) !== "object")
      throw this.error(`a change of the type ${type} has no row as data`, HINT);
    return this.#op;
  }

  row(side: "before" | "after"): boolean {
    const { outer, cells, line } = this;
    const isOwn = side === (this.#op === "d" ? "before" : "after");
    if (!isOwn && this.#op !== "u") return false;
    cells.scan(line, outer.starts[outer.names.indexOf("data")]);
    const old = outer.names.indexOf("old");
    // An update that changed nothing has no old values.
    if (!isOwn && outer.kind(old) !== "null") cells.scan(withOldValues(cells, this.#old.scan(line, outer.starts[old])));
    return true;
  }

  origin(): Origin {
    const time = Number(memberText(this.outer, "ts", "number"));
    const milliseconds = time < MOST_SECONDS ? time * 1000 : time;
    return { table: tablePath(this.outer, ["database", "table"]), time: milliseconds || undefined };
  }

  key(messageKey?: JsonObject): string[] | undefined {
    const inKey = messageKey?.names.flatMap((name) => (name.startsWith("pk.") ? name.slice("pk.".length) : []));
    return memberNames(this.outer, "primary_key_columns") ?? inKey;
  }
}
