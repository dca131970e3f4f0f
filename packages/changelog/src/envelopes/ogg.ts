import { itemOf, shown } from "../input.js";
import { Envelope, memberNames, memberText, type Op, type Origin } from "./envelope.js";

const HINT = "A change in ogg-json has an op_type, and rows as before and after. Check the format.";
const OPS = new Map<string, Op>([
  ["I", "c"],
  ["U", "u"],
  ["D", "d"],
  ["T", "t"],
]);

/** Oracle GoldenGate's envelope. Its times name no zone, and so aren't used. */
export class OggEnvelope extends Envelope {
  override readonly omitsUnchanged = true;

  protected parse(): Op {
    const outer = this.outer.scan(this.line);
    const type = memberText(outer, "op_type", "string");
    if (type === undefined) throw this.error(`the ${itemOf(this.input.file)} has no op_type`, HINT);
    const op = OPS.get(type);
    if (!op) throw this.error(`the op_type ${shown(type)} is none of I, U, D and T`, HINT);
    const needed = op === "d" ? "before" : "after";
    if (op !== "t" && !this.row(needed)) throw this.error(`a change with the op_type ${type} has no ${needed}`, HINT);
    return op;
  }

  row(side: "before" | "after"): boolean {
    const member = this.outer.names.indexOf(side);
    if (this.outer.kind(member) === "null") return false;
    // An update whose old values aren't logged has an empty object.
    return this.cells.scan(this.line, this.outer.starts[member]).names.length > 0;
  }

  origin(): Origin {
    return { table: memberText(this.outer, "table", "string") };
  }

  key(): string[] | undefined {
    return memberNames(this.outer, "primary_keys");
  }
}
