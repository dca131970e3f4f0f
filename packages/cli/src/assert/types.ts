// Whether a column has one of SeaTunnel's types.
import type { Column, LogicalType } from "@tableferry/sdk";
import { type FieldType, isNested, typeText } from "../job-file/schema/field-type.js";
import { parseFieldType } from "../job-file/schema/parse-field-type.js";

/** The type that a source's `schema` gave the column, where its logical type can't show it. */
export function declaredType({ nativeType }: Column): FieldType | undefined {
  try {
    const type = parseFieldType(nativeType);
    return isNested(type) || type.name === "null" ? type : undefined;
  } catch {
    return undefined;
  }
}

/** The names that match the column. The first is the one to show. */
export function namesOfType(column: Column): string[] {
  const declared = declaredType(column);
  return declared ? [typeText(declared)] : typeNames(column.type, column.nativeType);
}

export function hasType(column: Column, type: FieldType): boolean {
  return namesOfType(column).includes(typeText(type));
}

/**
 * A JSON column says nothing of what is inside it, so a map, an array or a row there is checked in each value. So is
 * the type `null`, which any column has while it holds nothing else.
 */
export function isCheckedByValue(column: Column, type: FieldType): boolean {
  if (type.name === "null") return true;
  return column.type.kind === "json" && isNested(type) && !declaredType(column);
}

function typeNames(type: LogicalType, nativeType: string): string[] {
  switch (type.kind) {
    case "integer": {
      const bits = type.bits + (type.signed ? 0 : 1);
      const name = ["tinyint", "smallint", "int", "bigint"].find((_, at) => bits <= 8 << at) ?? "decimal(20,0)";
      return nativeType === "tinyint(1)" ? [name, "boolean"] : [name];
    }
    case "decimal":
      return [`decimal(${type.precision ?? 38},${type.scale ?? (type.precision === undefined ? 18 : 0)})`];
    case "float":
      return [type.bits === 32 ? "float" : "double"];
    case "instant":
      return ["timestamp", "timestamp_tz"];
    case "interval":
      return type.maxHours === undefined ? ["string"] : ["time"];
    case "bits":
      return [type.length === 1 ? "boolean" : "bytes"];
    case "spatial":
      return ["bytes"];
    case "boolean":
    case "bytes":
    case "date":
    case "time":
    case "timestamp":
      return [type.kind];
    case "array":
      return typeNames(type.element, "").map((element) => `array<${element}>`);
    case "json":
    case "uuid":
      return ["string", type.kind];
    default:
      return ["string"];
  }
}
