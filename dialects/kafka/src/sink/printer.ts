import type { ValueJson } from "./row-json.js";

/** One change, with its rows as JSON. `r` is a row of a first copy. */
export interface Change {
  op: "r" | "c" | "u" | "d" | "t";
  before?: string;
  after?: string;
  time: number;
  sequence?: string;
  barrier?: string;
}

export interface Printer {
  valueJson?: ValueJson;
  /** Undefined if the format has no way to say it. */
  print(change: Change): string | undefined;
}
