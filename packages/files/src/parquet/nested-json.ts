import { jsonValue } from "@tableferry/sdk/internal";
import type { SchemaTree } from "hyparquet";
import { isListLike, isMapLike } from "hyparquet/src/schema.js";
import { leafOf, type Stored } from "./read-values.js";

type Print = (value: unknown) => string;

/**
 * Whether the column contains a `VARIANT`, which is unsupported because the library would round its numbers and times.
 */
export const hasVariant = ({ element, children }: SchemaTree): boolean =>
  element.logical_type?.type === "VARIANT" || children.some(hasVariant);

/** Prints the lists, maps and structs of a column as JSON, with the values inside as `read` prints them. */
export function jsonPrinter(node: SchemaTree): Print {
  if (node.element.repetition_type !== "REPEATED") return orNull(itemPrinter(node));
  const print = listOf(itemPrinter(node));
  // A repeated field can't be NULL or hold one, but the library gives one for an empty list.
  return (values) => print(((values ?? []) as unknown[]).filter((value) => value !== null && value !== undefined));
}

/** Prints a list that Tableferry wrote as the canonical array that it was. */
export function arrayPrinter(node: SchemaTree): Print {
  const element = node.children[0]?.children[0];
  if (element) return orNull(listOf(arrayPrinter(element)));
  const { type, canonical } = leafOf(node.element);
  return (value) => {
    const cell = Buffer.from(canonical(value as Stored));
    if (type.kind === "boolean" || type.kind === "integer" || type.kind === "float") return jsonValue(cell, type);
    if (type.kind === "bytes") return JSON.stringify(`\\x${cell.toString("hex")}`);
    return JSON.stringify(
      type.kind === "instant" ? cell.toString().replace(/(?<=\d)( BC)?$/, "+00$1") : cell.toString(),
    );
  };
}

const orNull =
  (print: Print): Print =>
  (value) =>
    value === null || value === undefined ? "null" : print(value);
const listOf =
  (print: Print): Print =>
  (values) =>
    `[${Array.from(values as unknown[], orNull(print)).join(",")}]`;

function itemPrinter(node: SchemaTree): Print {
  const [inner] = node.children;
  if (!inner) {
    const { type, canonical } = leafOf(node.element);
    return (value) => jsonValue(Buffer.from(canonical(value as Stored)), type);
  }
  if (isListLike(node))
    return listOf(inner.children.length === 1 ? jsonPrinter(inner.children[0] as SchemaTree) : itemPrinter(inner));
  if (isMapLike(node)) {
    const [key, value] = inner.children.map(fieldPrinter) as [Print, Print];
    const quoted = (text: string) => (text.startsWith('"') ? text : JSON.stringify(text));
    return (pairs) => `{${(pairs as unknown[]).map((pair) => `${quoted(key(pair))}:${value(pair)}`)}}`;
  }
  const fields = node.children.map((child) => ({
    name: JSON.stringify(child.element.name),
    print: fieldPrinter(child),
  }));
  return (struct) => `{${fields.map(({ name, print }) => `${name}:${print(struct)}`)}}`;
}

function fieldPrinter(node: SchemaTree): Print {
  const print = jsonPrinter(node);
  return (struct) => print((struct as Record<string, unknown>)[node.element.name]);
}
