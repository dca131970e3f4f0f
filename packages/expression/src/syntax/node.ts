// An expression as it was written, before its names and types are checked.

import type { Literal } from "../tree.js";

/** `at` is its offset in the text. */
export type Node = { at: number } & (
  | Literal
  | { kind: "name"; name: string; isQuoted: boolean }
  /** An operator or a function, by its name in lower case. */
  | { kind: "call"; name: string; args: Node[] }
  | { kind: "cast"; operand: Node; type: TypeName }
  | { kind: "array"; items: Node[] }
);

export interface TypeName {
  name: string;
  /** The numbers in its parentheses. */
  sizes: number[];
  isArray?: boolean;
}

export const callNode = (at: number, name: string, ...args: Node[]): Node => ({ kind: "call", at, name, args });

export const textNode = (at: number, value: string): Node => ({ kind: "literal", at, type: "text", value });
