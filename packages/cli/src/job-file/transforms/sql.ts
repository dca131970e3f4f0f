import { TableferryError } from "@tableferry/core";
import { didYouMean } from "@tableferry/sdk/internal";
import type { NestedTypes } from "../blocks.js";
import { required } from "../read-options.js";
import type { FieldType } from "../schema/field-type.js";
import { expressions } from "./expressions.js";
import { pathStep, valueAt } from "./nested-types.js";
import type { Options, Place, StageReader } from "./stage-reader.js";

export function parseQuery({ query }: Options<"Sql">, place: Place) {
  const sql = required(query, "query", place.at, place);
  const readField = (column: string, fields: string[]) => fieldOf(column, fields, place.nested);
  return place.source.within(place.of("query"), () => expressions().parseSelect(sql, readField));
}

export const readSql: StageReader<"Sql"> = (options, place) => {
  const { items, where } = parseQuery(options, place);
  return {
    filter: where,
    select: items.map((item) => ("all" in item ? "*" : { name: item.name, expression: item.sql })),
  };
};

/** `column.a.b` has the type that the source's schema declares. Without one it is text. */
function fieldOf(column: string, fields: string[], nested: NestedTypes): string {
  let type = nested.get(column);
  for (const field of fields) type = type && typeOfField(type, field);
  return valueAt(column, `$${fields.map(pathStep).join("")}`, type ?? { name: "string" });
}

function typeOfField(type: FieldType, field: string): FieldType | undefined {
  if (type.name === "map") return type.value;
  if (type.name === "json") return undefined;
  const known = new Map(type.name === "row" ? type.fields : []);
  if (known.has(field)) return known.get(field);
  const hint = didYouMean(field, [...known.keys()], "Check the source's schema.");
  throw new TableferryError("COLUMN_NOT_FOUND", `there is no field ${field.slice(0, 100)}`, { hint });
}
