// SeaTunnel's types, and the logical types that hold them.
import type { LogicalType } from "@tableferry/sdk";
import { ONE_WORD_TYPES } from "@tableferry/sdk/internal";

/** A declared type, as plain data. `digits` are those of a time's fraction. */
export type FieldType =
  | { name: keyof typeof ONE_WORD_TYPES; digits?: number }
  | { name: "decimal"; precision?: number; scale?: number }
  | { name: "array"; element: FieldType }
  | { name: "map"; key: FieldType; value: FieldType }
  | { name: "row"; fields: [name: string, type: FieldType][] };

export function isNested({ name }: FieldType): boolean {
  return name === "array" || name === "map" || name === "row";
}

/** The type's one spelling, which `parseFieldType` reads back. */
export function typeText(type: FieldType): string {
  switch (type.name) {
    case "decimal":
      return type.precision === undefined ? "decimal" : `decimal(${type.precision},${type.scale ?? 0})`;
    case "array":
      return `array<${typeText(type.element)}>`;
    case "map":
      return `map<${typeText(type.key)},${typeText(type.value)}>`;
    case "row":
      return `{${type.fields.map(([name, field]) => `${JSON.stringify(name)}:${typeText(field)}`)}}`;
    default:
      return type.digits === undefined ? type.name : `${type.name}(${type.digits})`;
  }
}

/** Maps and rows are JSON objects. An array is JSON too, unless it holds strings, booleans, integers or floats. */
export function logicalType(type: FieldType): LogicalType {
  switch (type.name) {
    case "decimal":
      return { kind: "decimal", precision: type.precision, scale: type.scale };
    case "array": {
      const element = logicalType(type.element);
      return /^(text|boolean|integer|float)$/.test(element.kind) ? { kind: "array", element } : { kind: "json" };
    }
    case "map":
    case "row":
      return { kind: "json" };
    default: {
      const plain = ONE_WORD_TYPES[type.name];
      return "precision" in plain ? { ...plain, precision: type.digits ?? plain.precision } : plain;
    }
  }
}
