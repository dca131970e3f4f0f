import { type Column, plainDecimal } from "@tableferry/sdk";
import type { ValueOptions } from "../input.js";
import type { JsonKind } from "../json/read-object.js";
import { readBase64 } from "../values/cell-reader.js";
import { type Parsed, Unreadable } from "../values/unreadable.js";
import { clock, days, epoch, geometry, NANOS, scaledDecimal, variableDecimal } from "./connect-fields.js";

const WHICH_UNIT = "Say what the number counts, with ?time_unit=ms, us or ns.";

/**
 * Decodes a value from a line that has no schema, assuming Debezium's encoding for the column's type. Undefined if it
 * is to be read as plain JSON.
 */
export function decodeUndeclared(
  column: Column,
  kind: JsonKind,
  text: () => string,
  options: ValueOptions,
): Parsed | undefined {
  const { type } = column;
  switch (type.kind) {
    case "decimal":
      if (kind === "object") return variableDecimal(text());
      return kind === "string" ? decimal(text(), type.precision && (type.scale ?? 0), options) : undefined;
    case "date":
      return kind === "number" ? days(text()) : undefined;
    case "time":
    case "timestamp":
    case "instant":
      return kind === "number" ? time(text(), type, options) : undefined;
    case "interval":
      return kind === "number" ? clock(NANOS.us)(text()) : undefined;
    case "spatial":
      return kind === "object" ? geometry(text()) : undefined;
    default:
      return undefined;
  }
}

function decimal(text: string, scale: number | undefined, { decimalEncoding }: ValueOptions): Parsed | undefined {
  const mayBeBase64 = text !== "" && !/^-?(nan|infinity)$/i.test(text) && readBase64(text) !== undefined;
  if (decimalEncoding === "string" || (decimalEncoding === undefined && !mayBeBase64)) return undefined;
  if (decimalEncoding === undefined && plainDecimal(text) !== undefined)
    return new Unreadable(
      "may be digits or base64",
      "Say which with ?decimal_encoding=string or ?decimal_encoding=base64",
    );
  if (scale !== undefined) return scaledDecimal(text, scale);
  return new Unreadable(
    "is base64, and its scale is unknown",
    `Declare the source's type: ?schema={"COLUMN":"decimal(10,2)"}`,
  );
}

/**
 * Decodes a time given as a number. Debezium picks the unit from the source column's precision. The target's may
 * differ, so an implausible result is rejected.
 */
function time(
  text: string,
  { kind, precision }: { kind: string; precision: number },
  { timeUnit }: ValueOptions,
): Parsed {
  const unit = timeUnit ?? unitFor(precision);
  const value = (kind === "time" ? clock : epoch)(NANOS[unit])(text);
  if (timeUnit || Number(text) === 0) return value;
  const tooSmall = kind === "time" ? /^00:0(0|1:[0-2])/ : /^19(69|70)-/;
  const tooLarge = kind === "time" ? /^(\d{3}|[3-9]\d|2[5-9])/ : /^\d{5}| BC$/;
  const doubtful = typeof value !== "string" || tooLarge.test(value) || (unit !== "ms" && tooSmall.test(value));
  return doubtful ? new Unreadable(`may not be in ${unit}, as the column's precision suggests`, WHICH_UNIT) : value;
}

function unitFor(precision: number): keyof typeof NANOS {
  if (precision <= 3) return "ms";
  return precision <= 6 ? "us" : "ns";
}
