// Compares arrays, maps and rows, which arrive as JSON. The job file's parser reads that with all its digits.
import { splitArrayBounds, TableferryError } from "@tableferry/sdk";
import { parseHocon } from "../job-file/hocon.js";
import type { FieldType } from "../job-file/schema/field-type.js";
import { readCell } from "../job-file/schema/read-cell.js";
import { SourceText } from "../job-file/source-text.js";
import type { Node } from "../job-file/tree.js";
import { compare } from "./numbers.js";

function parse(json: string): { node: Node; source: SourceText } {
  // In a list, since a job can't be a single value.
  const source = new SourceText("the value", `[${splitArrayBounds(json)[1]}]`);
  const { items } = parseHocon(source) as Extract<Node, { kind: "list" }>;
  return { node: items[0] ?? { kind: "null", at: 0 }, source };
}

/** False also if a value can't be read as it was asked for. */
function attempt(check: () => boolean): boolean {
  try {
    return check();
  } catch (error) {
    if (error instanceof TableferryError) return false;
    throw error;
  }
}

export function isOfType(json: string, type: FieldType): boolean {
  return attempt(() => {
    const { node, source } = parse(json);
    return readCell(node, type, source) !== null;
  });
}

/** With a type, both sides are brought to one spelling first, and a row may be written as a list. */
export function equalsNested(json: string, wanted: Node, type: FieldType | undefined): boolean {
  return attempt(() => {
    const actual = parse(json);
    if (!type) return isSame(actual.node, wanted, actual.source.text);
    const respelled = (node: Node) => parse(readCell(node, type, actual.source) ?? "null");
    const { node, source } = respelled(actual.node);
    return isSame(node, respelled(wanted).node, source.text);
  });
}

/** `json` is the text of `actual`, which shows whether a value is a string. The order of an object's members is free. */
function isSame(actual: Node, wanted: Node, json: string): boolean {
  if (actual.kind === "text" && wanted.kind === "text")
    return actual.text === wanted.text || (json[actual.at] !== '"' && compare(actual.text, wanted.text) === 0);
  if (actual.kind === "list" && wanted.kind === "list") {
    const { items } = wanted;
    return (
      actual.items.length === items.length && actual.items.every((item, at) => isSame(item, items[at] as Node, json))
    );
  }
  if (actual.kind !== "block" || wanted.kind !== "block") return actual.kind === "null" && wanted.kind === "null";
  const members = new Map(actual.entries.map(({ key, value }) => [key, value]));
  const expected = new Map(wanted.entries.map(({ key, value }) => [key, value]));
  return (
    members.size === expected.size &&
    [...members].every(([key, value]) => expected.has(key) && isSame(value, expected.get(key) as Node, json))
  );
}
