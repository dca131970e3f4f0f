// Turns a value that a job file spells out into its type's canonical form.
import { floatText, type IntegerType, integerRange, isJson, parseCalendar, plainDecimal } from "@tableferry/sdk";
import { canonicalTime, canonicalTimestamp, canonicalUuid, shortestFloat32 } from "@tableferry/sdk/internal";
import type { SourceText } from "../source-text.js";
import type { Node } from "../tree.js";
import { type FieldType, isNested, logicalType, typeText } from "./field-type.js";
import { jsonArray, jsonObject, mapKey } from "./nested-values.js";

const TRUTH = new Map([
  ["true", "1"],
  ["false", "0"],
]);

/** Bytes are read as base64, and given in hexadecimal. A value that the type can't hold exactly is an error. */
export function readCell(node: Node, type: FieldType, source: SourceText): string | null {
  if (node.kind === "null") return null;
  const cell = isNested(type) ? nestedCell(node, type, source) : singleCell(node, type);
  if (cell !== undefined) return cell;
  const shown = node.kind === "text" ? JSON.stringify(node.text.slice(0, 100)) : `this ${node.kind}`;
  throw source.error(node.at, `${shown} is not a value of the type ${typeText(type).slice(0, 200)}`, formOf(type));
}

/** The value of each field, from a list in their order or from a block by their names. One that is left out is NULL. */
export function fieldValues(node: Node, names: string[], source: SourceText): Node[] {
  const expected = `Give a value for each of ${names.join(", ")}.`;
  if (node.kind === "list") {
    if (node.items.length === names.length) return node.items;
    throw source.error(node.at, `this row has ${node.items.length} values for ${names.length} fields`, expected);
  }
  if (node.kind !== "block") throw source.error(node.at, "a row must be a list or a block", expected);
  const unknown = node.entries.find(({ key }) => !names.includes(key));
  if (unknown) throw source.error(unknown.at, `this row has no field ${unknown.key.slice(0, 100)}`, expected);
  return names.map((name) => node.entries.findLast(({ key }) => key === name)?.value ?? { kind: "null", at: node.at });
}

function nestedCell(node: Node, type: FieldType, source: SourceText): string | undefined {
  if (type.name === "array" && node.kind === "list") {
    const cells = node.items.map((item) => readCell(item, type.element, source));
    return jsonArray(cells, type.element);
  }
  if (type.name === "map" && node.kind === "block") {
    return jsonObject(
      node.entries.map(({ key, at, value }) => [
        mapKey(readCell({ kind: "text", at, text: key }, type.key, source), type.key),
        readCell(value, type.value, source),
        type.value,
      ]),
    );
  }
  if (type.name !== "row") return undefined;
  const names = type.fields.map(([name]) => name);
  const values = fieldValues(node, names, source);
  return jsonObject(type.fields.map(([name, field], at) => [name, readCell(values[at] as Node, field, source), field]));
}

/** Undefined if the type can't hold the value. */
export function singleCell(node: Node, declared: FieldType): string | undefined {
  if (node.kind !== "text" || declared.name === "null") return undefined;
  const type = logicalType(declared);
  const text = node.text.trim();
  switch (type.kind) {
    case "boolean":
      return TRUTH.get(text.toLowerCase());
    case "integer":
      return integerCell(text, type);
    case "decimal":
      return decimalCell(text, type.precision, type.scale);
    case "float":
      return floatCell(text, type.bits);
    case "bytes": {
      const bytes = Buffer.from(text, "base64");
      return bytes.toString("base64").replace(/=+$/, "") === text.replace(/={1,2}$/, "")
        ? bytes.toString("hex")
        : undefined;
    }
    case "date":
    case "time":
    case "timestamp":
    case "instant":
      return timeCell(text, type.kind, type.precision);
    case "uuid":
      return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.exec(canonicalUuid(text))?.[0];
    case "json":
      return isJson(text) ? text : undefined;
    default:
      return node.text;
  }
}

function integerCell(text: string, type: IntegerType): string | undefined {
  const digits = decimalCell(text, 19, 0);
  const [lowest, highest] = integerRange(type);
  return digits !== undefined && BigInt(digits) >= lowest && BigInt(digits) <= highest ? digits : undefined;
}

function decimalCell(text: string, precision: number | undefined, scale = 0): string | undefined {
  const plain = plainDecimal(text);
  if (plain === undefined || precision === undefined) return plain;
  const [whole = "", fraction = ""] = plain.split(".");
  if (whole.replace(/^-?0?/, "").length > precision - scale || /[1-9]/.test(fraction.slice(scale))) return undefined;
  return scale === 0 ? whole : `${whole}.${fraction.slice(0, scale).padEnd(scale, "0")}`;
}

function floatCell(text: string, bits: 32 | 64): string | undefined {
  if (/^(NaN|-?Infinity)$/.test(text)) return text;
  const value = bits === 32 ? shortestFloat32(Number(text)) : Number(text);
  return plainDecimal(text) !== undefined && Number.isFinite(value) ? floatText(value) : undefined;
}

function timeCell(text: string, kind: "date" | "time" | "timestamp" | "instant", digits: number): string | undefined {
  if (kind === "date") return /^\d{4}-\d\d-\d\d$/.test(text) && parseCalendar(text)?.real ? text : undefined;
  // An offset would be dropped by a type without a zone.
  if (kind !== "instant" && !/^([\d-]{10}[ T])?[\d:.]+$/.test(text)) return undefined;
  const parts = parseCalendar(kind === "time" ? `2000-01-01 ${canonicalTime(text)}` : canonicalTimestamp(text));
  if (!parts?.real || parts.bc || parts.fraction.length > digits) return undefined;
  const clock = parts.time + (parts.fraction && `.${parts.fraction}`);
  return kind === "time" ? clock : `${String(parts.year).padStart(4, "0")}-${parts.monthDay} ${clock}`;
}

/** How to write a value of the type. */
export function formOf(declared: FieldType): string {
  const type = logicalType(declared);
  if (declared.name === "null") return "Write null.";
  if (declared.name === "map") return "Write it as { key = value }.";
  if (declared.name === "array") return "Write it as [a, b].";
  if (type.kind === "integer") return `Write a whole number from ${integerRange(type).join(" to ")}.`;
  if (type.kind === "boolean") return "Write true or false.";
  if (type.kind === "bytes") return "Write bytes in base64.";
  if (type.kind === "date") return "Write a day as 2024-01-31.";
  if (type.kind === "time" || type.kind === "timestamp" || type.kind === "instant") {
    const example = { time: "13:45:00", timestamp: "2024-01-31T13:45:00", instant: "2024-01-31T13:45:00+01:00" };
    return `Write it as ${example[type.kind]}, with at most ${type.precision} digits after the seconds.`;
  }
  return "Correct the value, or declare a type that holds it.";
}
