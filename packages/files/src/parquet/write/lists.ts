// Arrays as Parquet's lists, in which two levels tell where each element belongs.

import { type Column, jsonTokens, type LogicalType, spellOption, TableferryError } from "@tableferry/sdk";
import type { SchemaElement } from "hyparquet";
import type { Storage } from "./storage.js";

export interface ListSink {
  addLevels(definition: number, repetition: number): void;
  addValue(data: Buffer, start: number, end: number): void;
}

/** A list's elements as a column. A geometry in an array is the server's text, and stays so. */
export const elementOf = (name: string, type: LogicalType): Pick<Column, "name" | "type"> => ({
  name,
  type: type.kind === "spatial" ? { kind: "text" } : type,
});

/** The schema of a column whose values are nested in this many lists. */
export function listSchema({ name, nullable }: Column, dimensions: number, leaf: Storage["element"]): SchemaElement[] {
  const schema: SchemaElement[] = [];
  let field: SchemaElement = { name, repetition_type: nullable ? "OPTIONAL" : "REQUIRED" };
  for (let depth = 0; depth < dimensions; depth++) {
    schema.push({ ...field, converted_type: "LIST", logical_type: { type: "LIST" }, num_children: 1 });
    schema.push({ name: "list", repetition_type: "REPEATED", num_children: 1 });
    field = { name: "element", repetition_type: "OPTIONAL" };
  }
  return [...schema, { ...leaf, ...field }];
}

/** Takes a canonical array apart into levels and values. */
export function shredList(text: string, column: Column, to: ListSink): void {
  const { element, dimensions = 0 } = column.type as Extract<LogicalType, { kind: "array" }>;
  const outermost = Number(column.nullable);
  let depth = 0;
  let repetition = 0;
  let previous = "";
  for (const token of jsonTokens(text)) {
    if (token === "[") {
      if (++depth > dimensions) throw wrongShape(text, column);
    } else if (token === "]") {
      depth--;
      if (previous === "[") to.addLevels(outermost + 2 * depth, repetition);
    } else if (token === ",") {
      repetition = depth;
    } else if (token === "null") {
      to.addLevels(outermost + 2 * depth - 1, repetition);
    } else {
      // A colon belongs to bounds, which a list can't keep.
      if (depth !== dimensions || token === ":") throw wrongShape(text, column);
      const value = elementCell(token, element);
      to.addLevels(outermost + 2 * depth, repetition);
      to.addValue(value, 0, value.length);
    }
    previous = token;
  }
}

/** An element in the canonical form that it would have as a cell. */
function elementCell(token: string, { kind }: LogicalType): Buffer {
  const text: string = token.startsWith('"') ? JSON.parse(token) : token;
  if (kind === "boolean") return Buffer.from(/^[1t]/i.test(text) ? "1" : "0");
  if (kind === "bytes" && text.startsWith("\\x")) return Buffer.from(text.slice(2), "hex");
  return Buffer.from(kind === "instant" ? text.replace(/\+00(:00)?/, "") : text);
}

function wrongShape(text: string, { name }: Column): TableferryError {
  const asText = spellOption("types", { [`*.${name}`]: "text" }, { quoted: true });
  return new TableferryError(
    "BAD_VALUE",
    `${name} holds ${text.slice(0, 60)}, which is shaped unlike its Parquet list`,
    {
      column: name,
      hint: `Write the table anew, with the column as text: ${spellOption("mode", "replace")} ${asText}.`,
    },
  );
}
