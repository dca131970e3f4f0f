import type { Column, LogicalType } from "@tableferry/sdk";
import { wideEnough } from "../types/wide-enough.js";
import { fitBits, fitBytes, fitSpatial, fitUuid, toExtendedWkb } from "./binary.js";
import { fitCalendar } from "./calendar.js";
import { charsetOf, fitCharacters, fitStoredBytes, withoutCharset } from "./charset.js";
import { fitClock } from "./clock.js";
import { fitArray, fitJson } from "./json.js";
import { fitBoolean, fitDecimal, fitFloat, fitInteger } from "./numbers.js";
import { fitText } from "./text.js";
import { type Compiled, Misfit } from "./value-fit.js";

/**
 * Builds the conversion between two types. Servers round and truncate silently, so every loss must be caught here.
 * `trusted` means that the source database enforces its column's type.
 */
export function compileFit(source: LogicalType, target: LogicalType, trusted = true): Compiled {
  const charset = charsetOf(source);
  if (charset) return fitCharacters(charset, target, compileFit(withoutCharset(source), target, trusted));
  switch (target.kind) {
    case "boolean":
      return fitBoolean(source, trusted);
    case "integer":
      return fitInteger(source, target, trusted);
    case "decimal":
      return fitDecimal(source, target, trusted);
    case "float":
      return fitFloat(source, target, trusted);
    case "text":
      return fitText(source, target, trusted);
    case "bytes":
      return fitBytes(source, target, trusted);
    case "bits":
      return fitBits(source, target, trusted);
    case "date":
    case "timestamp":
    case "instant":
      return fitCalendar(source, target, trusted);
    case "time":
    case "interval":
      return fitClock(source, target, trusted);
    case "uuid":
      return fitUuid(source, trusted);
    case "json":
      return fitJson(source, target, trusted);
    case "enum":
      return fitEnum(source, target, trusted);
    case "array":
      return fitArray(source, elementFit(source, target.element), trusted);
    case "spatial":
      return fitSpatial(source);
    case "other":
      if (target.extendedWkb && source.kind === "spatial") return { convert: toExtendedWkb };
      if (target.fractionDigits !== undefined) return fitFractions(target.fractionDigits);
      return source.kind === "text" && source.malformed ? fitText(source, { kind: "text" }, trusted) : null;
  }
}

/** Refuses too many fraction digits. The server rounds them, so the nearest value is the unchanged text. */
function fitFractions(digits: number): Compiled {
  const longer = new RegExp(`\\.\\d{${digits}}0*[1-9]`);
  return { convert: (cell) => (longer.test(cell.toString()) ? new Misfit("would be rounded", cell.toString()) : cell) };
}

function fitEnum(source: LogicalType, target: Extract<LogicalType, { kind: "enum" }>, trusted: boolean): Compiled {
  if (!["enum", "text", "other", "integer"].includes(source.kind)) return undefined;
  const labels = new Set(target.values);
  // MySQL stores an unknown label as the empty string, even if the enum doesn't list that.
  const passes =
    trusted && wideEnough(target, source) ? (_: Buffer, start: number, end: number) => end > start : undefined;
  return {
    passes,
    convert: (cell) => (labels.has(cell.toString()) ? cell : new Misfit("is not one of the column's labels")),
  };
}

/** The fit for array elements, which are JSON scalars and so always text. The server checks bytes and booleans. */
function elementFit(source: LogicalType, element: LogicalType): Compiled {
  if (element.kind === "bytes" || element.kind === "boolean") return null;
  const from = source.kind === "array" ? source.element : undefined;
  if (from?.kind === "interval" && element.kind === "interval") return compileFit(from, element);
  if (from && wideEnough(element, from) && from.kind !== "text") return null;
  if (from?.kind === "text" || from?.kind === "float") return compileFit(from, element, from.kind === "text");
  const isNumber = element.kind === "integer" || element.kind === "float" || element.kind === "decimal";
  return compileFit({ kind: isNumber ? "decimal" : "text" }, element, false);
}

/** The fit between two columns. A `verbatim` column needs none. */
export function columnFit(source: Column, target: Column): Compiled {
  const fit = source.verbatim ? null : compileFit(source.type, target.type, !source.unchecked);
  return source.asStored && source.codePage ? fitStoredBytes(source.codePage, fit) : fit;
}
