// Connect's schema can't hold every type exactly, so the fields that Tableferry writes also carry their logical types.

import { isJson, type LogicalType } from "@tableferry/sdk";

/** The parameter of a field that holds its logical type as JSON. The number is the version of that form. */
export const EXACT_TYPE = "tableferry.type.1";

const whole = (value: unknown, least: number, most: number) =>
  Number.isInteger(value) && (value as number) >= least && (value as number) <= most ? (value as number) : undefined;
const flag = (value: unknown) => (value === true ? true : undefined);

/** The part of a type that says which values it has, without how a server stores them. Anything unknown is text. */
export function portableType(given: object, isElement = false): LogicalType {
  const type = given as Record<string, unknown>;
  const { kind } = type;
  const precision = whole(type.precision, 0, 12) ?? 6;
  switch (kind) {
    case "boolean":
    case "uuid":
    case "json":
    case "spatial":
      return { kind };
    case "integer":
      return { kind, bits: whole(type.bits, 1, 128) ?? 64, signed: type.signed !== false };
    case "decimal":
      return { kind, precision: whole(type.precision, 1, 1000), scale: whole(type.scale, -1000, 1000) };
    case "float":
      return { kind, bits: type.bits === 32 ? 32 : 64 };
    case "text":
    case "bytes":
    case "bits":
      return { kind, length: whole(type.length, 1, 2 ** 32), fixed: flag(type.fixed) };
    case "date":
    case "timestamp":
    case "instant":
      return { kind, precision, zeroDates: flag(type.zeroDates) };
    case "time":
      return { kind, precision };
    case "interval":
      return { kind, precision, maxHours: whole(type.maxHours, 1, 2 ** 32), infinite: flag(type.infinite) };
    case "array":
      return isElement ? { kind: "text" } : { kind, element: portableType(Object(type.element), true) };
    default:
      return { kind: "text" };
  }
}

export function exactType(parameters: Record<string, unknown> | undefined): LogicalType | undefined {
  const json = parameters?.[EXACT_TYPE];
  return typeof json === "string" && isJson(json) ? portableType(Object(JSON.parse(json))) : undefined;
}
