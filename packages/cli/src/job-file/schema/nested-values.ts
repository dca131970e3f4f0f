// Builds the JSON of an array, a map or a row from canonical cells. Bytes are given in hexadecimal.
import { jsonValue } from "@tableferry/sdk/internal";
import { type FieldType, logicalType } from "./field-type.js";

function asJson(cell: string | null, type: FieldType): string {
  if (cell === null) return "null";
  return jsonValue(Buffer.from(cell, type.name === "bytes" ? "hex" : "utf8"), logicalType(type));
}

export function jsonArray(cells: (string | null)[], element: FieldType): string {
  return `[${cells.map((cell) => asJson(cell, element))}]`;
}

/** Of two members with one name, the later counts. */
export function jsonObject(members: [name: string, cell: string | null, type: FieldType][]): string {
  const byName = new Map(members.map(([name, cell, type]) => [name, `${JSON.stringify(name)}:${asJson(cell, type)}`]));
  return `{${[...byName.values()]}}`;
}

/** A map's key as a member's name. */
export function mapKey(cell: string | null, type: FieldType): string {
  const json = asJson(cell, type);
  return json.startsWith('"') ? JSON.parse(json) : json;
}
