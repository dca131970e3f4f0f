import { nearest } from "@tableferry/sdk/internal";
import { SOURCE_ONLY } from "./options/shape.js";
import type { OptionTable, Refusal, ValueKind } from "./options/table.js";
import type { SourceText } from "./source-text.js";
import type { Entry, Node } from "./tree.js";

type ValueOf<Kind extends ValueKind> = Kind extends readonly (infer Word)[]
  ? Word
  : {
      text: string;
      count: number;
      whole: number;
      flag: boolean;
      list: string[];
      map: Map<string, string>;
      block: Node;
      blocks: Node[];
      any: Node;
    }[Extract<Kind, string>];

export type OptionsOf<Table extends OptionTable> = {
  -readonly [Name in keyof Table["honoured"]]?: ValueOf<Table["honoured"][Name][0]>;
};

export interface ParseContext {
  source: SourceText;
  warn(at: number, message: string): void;
  /** An unknown option is an error. */
  strict?: boolean;
}

const simplify = (name: string) => name.toLowerCase().replaceAll("-", "_");
const matches = (name: string, simple: string) =>
  name.endsWith("*") ? simple.startsWith(simplify(name.slice(0, -1))) : simple === simplify(name);

export function required<Value>(value: Value | undefined, name: string, at: number, { source }: ParseContext): Value {
  if (value === undefined || value === "") throw source.error(at, `this block has no ${name}`, `Add ${name} = ...`);
  return value;
}

/** For a text that must be given, and may be empty. */
export function requiredOrEmpty(text: string | undefined, name: string, at: number, context: ParseContext): string {
  return text === "" ? text : required(text, name, at, context);
}

/**
 * Reads a block's options by its option table. `a { b = 1 }` and `a.b = 1` are the same option, and the last of two
 * wins.
 */
export function readOptions<Table extends OptionTable>(
  node: Node,
  table: Table,
  context: ParseContext,
): OptionsOf<Table> {
  const { source } = context;
  const { title } = table;
  if (node.kind === "null") return {};
  if (node.kind !== "block") throw source.error(node.at, `${title} must be a block`, "Write its options inside { }.");
  const honoured = Object.entries(table.honoured).flatMap(([name, [kind, ...spellings]]) =>
    spellings.map((spelling) => ({ name, kind, spelling })),
  );
  const result: Record<string, unknown> = {};

  function visit(entry: Entry): void {
    const { key, at, value } = entry;
    const simple = simplify(key);
    const option = honoured.find(({ spelling }) => matches(spelling, simple));
    const inMap = honoured.find(({ kind, spelling }) => kind === "map" && simple.startsWith(`${spelling}.`));
    const inBlock = honoured.find(({ kind, spelling }) => isTree(kind) && simple.startsWith(`${simplify(spelling)}.`));
    const refusal = Object.entries(table.refused).find(([name]) => matches(name, simple))?.[1];
    if (value.kind === "null") return;
    if (refusal) refuse(entry, refusal, title, source);
    if (inMap) {
      const map = (result[inMap.name] as Map<string, unknown> | undefined) ?? new Map();
      result[inMap.name] = map.set(key.slice(inMap.spelling.length + 1), readValue(value, "text", key, source));
    } else if (option && isTree(option.kind)) {
      result[option.name] = merged(result[option.name] as Node | undefined, value);
    } else if (inBlock && !option) {
      const entries = [{ ...entry, key: key.slice(inBlock.spelling.length + 1) }];
      result[inBlock.name] = merged(result[inBlock.name] as Node | undefined, { kind: "block", at, entries });
    } else if (value.kind === "block" && option?.kind !== "blocks") {
      for (const inner of value.entries) visit({ ...inner, key: `${key}.${inner.key}` });
    } else if (option) {
      result[option.name] = readValue(value, option.kind, key, source);
    } else if (!refusal && !table.ignored.some((name) => matches(name, simple))) {
      const shown = key.slice(0, 100);
      if (SOURCE_ONLY.some((name) => simplify(name) === simple.split(".", 1)[0]))
        throw source.error(at, `${title} has no option ${shown}`, "Put it directly into the source's block.");
      const spellings = honoured.map(({ spelling }) => spelling);
      const match = nearest(shown, [...spellings, ...table.ignored.filter((name) => !name.endsWith("*"))]);
      const hint = match ? `Did you mean ${match.word}?` : "";
      if (context.strict || nearest(simplify(shown), spellings.map(simplify))?.edits === 1)
        throw source.error(at, `${title} has no option ${shown}`, hint || "Leave it out.");
      context.warn(at, `${title} has no option ${shown}, so it has no effect. ${hint}`.trim());
    }
  }
  for (const entry of node.entries) visit(entry);
  return result as OptionsOf<Table>;
}

const isTree = (kind: ValueKind) => kind === "block" || kind === "any";

/** Two blocks of one name are one block. Any other value replaces the earlier one. */
function merged(earlier: Node | undefined, later: Node): Node {
  if (earlier?.kind !== "block" || later.kind !== "block") return later;
  return { ...earlier, entries: earlier.entries.concat(later.entries) };
}

function refuse({ key, at, value }: Entry, refusal: Refusal, title: string, source: SourceText): void {
  if (typeof refusal === "string")
    throw source.error(at, `the option ${key} is not supported in ${title}`, refusal, "NOT_SUPPORTED");
  const text = String(readValue(value, "text", key, source));
  if (refusal.unless.some((allowed) => [text, text.trim()].map(simplify).includes(simplify(allowed)))) return;
  throw source.error(at, `${key} = ${text.slice(0, 100)} is not supported in ${title}`, refusal.hint, "NOT_SUPPORTED");
}

function readValue(node: Node, kind: ValueKind, key: string, source: SourceText): unknown {
  const fail = (expected: string): never => {
    throw source.error(node.at, `${key} must be ${expected}`);
  };
  if (kind === "blocks") {
    if (node.kind === "list") return node.items;
    return node.kind === "block" ? [node] : fail("a list of blocks: [{ ... }]");
  }
  if (kind === "map") return fail("a block: { name = value }");
  if (kind === "block" || kind === "any") return node;
  if (kind === "list" && node.kind === "list") return node.items.map((item) => readValue(item, "text", key, source));
  if (node.kind !== "text") return fail("a single value");

  const word = node.text.trim().toLowerCase();
  switch (kind) {
    case "text":
      return node.text;
    case "list":
      // A list given as text, as from a variable: `a,b` or `[a, b]`. A comma inside parentheses is part of a type.
      return node.text
        .trim()
        .replace(/^\[(.*)\]$/s, "$1")
        .split(/,(?![^(]{0,64}\))/)
        .map((item) => item.trim().replace(/^(["'])(.*)\1$/s, "$2"))
        .filter(Boolean);
    case "count":
      return /^0*[1-9]\d{0,14}(\.0+)?$/.test(word) ? Number(word) : fail("a whole number above 0");
    case "whole":
      return /^\d{1,15}(\.0+)?$/.test(word) ? Number(word) : fail("a whole number");
    case "flag":
      return /^(true|yes|on)$/.test(word) || (/^(false|no|off)$/.test(word) ? false : fail("true or false"));
    default:
      return kind.find((choice) => choice === simplify(word)) ?? fail(`one of ${kind.join(", ").toUpperCase()}`);
  }
}
