/**
 * How an honoured option's value is read. A list of words is a choice among them, in any case. `block`, `blocks` and
 * `any` are handed on as they were parsed.
 */
export type ValueKind =
  "text" | "count" | "whole" | "flag" | "list" | "map" | "block" | "blocks" | "any" | readonly string[];

/** A refused option's hint, and any values for which it is accepted after all. */
export type Refusal = string | { unless: readonly string[]; hint: string };

/**
 * The options of one kind of block. Names match in any case, and with `-` for `_`. A `*` stands for the rest of a name.
 */
export interface OptionTable {
  /** The block's name in messages. */
  title: string;
  /** The supported options, by their name in the code: the kind of value, then the spellings in a file. */
  honoured: Record<string, readonly [ValueKind, ...string[]]>;
  /** Options that only tune the JVM, or ask for what Tableferry always does. */
  ignored: readonly string[];
  /** Options that aren't supported, and would change the result if they were ignored. */
  refused: Record<string, Refusal>;
  /** The option table for each option that holds blocks. */
  inner?: Record<string, OptionTable>;
}

export const words = (list: string) => list.split(/\s+/);

export const OUTPUT = { output: ["text", "plugin_output", "result_table_name"] } as const;
export const INPUT = { input: ["list", "plugin_input", "source_table_name"] } as const;
