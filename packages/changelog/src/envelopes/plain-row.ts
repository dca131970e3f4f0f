import { Envelope, type Op, type Origin } from "./envelope.js";

/** No envelope at all: each message is a new row. */
export class PlainRow extends Envelope {
  protected parse(): Op {
    this.cells.scan(this.line);
    return "c";
  }

  row(side: "before" | "after"): boolean {
    return side === "after";
  }

  origin(): Origin {
    return {};
  }

  /** Events often share a message key, so it identifies no row. */
  key(): undefined {
    return undefined;
  }

  override decodeUndeclared(): undefined {
    return undefined;
  }
}
