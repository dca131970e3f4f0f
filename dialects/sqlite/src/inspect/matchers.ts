// Whether a type holds a stored value. Every value of a table is asked, so the usual ones pass a quick test first.

import {
  type CalendarType,
  type DecimalType,
  decimalDigits,
  isJson,
  type LogicalType,
  parseCalendar,
  plainDecimal,
} from "@tableferry/sdk";
import { isCalendar } from "../values/epoch-times.js";
import type { Stored } from "../values.js";

type Matcher = (value: Stored) => boolean;

/** A float keeps this many decimal digits. */
const FLOAT_DIGITS = 15;

const DAYS_TO_28 = "(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])";
const LATER_DAYS = "(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31";
/** Any day but a leap day. */
const USUAL_DATE = `(?!0000)\\d{4}-(?:${DAYS_TO_28}|${LATER_DAYS})`;
const CLOCK = "(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d";
const TIME = new RegExp(`^${CLOCK}(?:\\.\\d+)?$`);
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** The pattern of an optional point with at most this many digits. */
const fractionUpTo = (digits: number) => (digits > 0 ? `(?:\\.\\d{1,${digits}})?` : "");

/** Matches most of the text that the type holds, and only ASCII. It is quicker than the type's `matcher`. */
export function usualText(type: LogicalType): RegExp | undefined {
  if (type.kind === "decimal") return usualDecimal(type);
  return isCalendar(type) ? usualCalendar(type) : undefined;
}

function usualDecimal(type: DecimalType): RegExp {
  const { whole = Infinity, fraction = Infinity } = decimalDigits(type) ?? {};
  const wholePart = whole > 0 ? `|-?[1-9]\\d{0,${Math.min(whole, 100) - 1}}` : "";
  return new RegExp(`^(?:0${wholePart})${fractionUpTo(Math.min(fraction, 100))}$`);
}

function usualCalendar({ kind, precision }: CalendarType): RegExp {
  return new RegExp(`^${USUAL_DATE}${afterDate(kind, CLOCK + fractionUpTo(precision))}$`);
}

/** The pattern of what follows the date, given that of the time of day. */
function afterDate(kind: CalendarType["kind"], time: string): string {
  const zone = kind === "instant" ? "(?:Z|\\+00:00)" : "";
  return kind === "date" ? "" : `[ T]${time}${zone}`;
}

export function matcher(type: LogicalType): Matcher {
  switch (type.kind) {
    case "boolean":
      return (value) => value === 0n || value === 1n;
    case "integer":
      return (value) => typeof value === "bigint";
    case "float":
      return (value) => typeof value === "number";
    case "decimal":
      return decimalMatcher(type);
    case "date":
    case "timestamp":
    case "instant":
      return calendarMatcher(type);
    case "time":
      return (value) => typeof value === "string" && value.length <= 9 + type.precision && TIME.test(value);
    case "uuid":
      return (value) => typeof value === "string" && UUID.test(value);
    case "json":
      return (value) =>
        typeof value === "bigint" || Number.isFinite(value) || (typeof value === "string" && isJson(value));
    case "text": {
      const { length } = type;
      if (length === undefined) return (value) => typeof value === "string";
      return (value) => typeof value === "string" && (value.length <= length || [...value].length <= length);
    }
    default:
      return Buffer.isBuffer;
  }
}

function decimalMatcher(type: DecimalType): Matcher {
  const { whole = Infinity, fraction = Infinity } = decimalDigits(type) ?? {};
  const usual = usualDecimal(type);
  // A float that is the nearest to a decimal of so few digits is printed as that decimal.
  const places = Math.min(fraction, 6);
  const unit = 10 ** places;
  const limit = 10 ** Math.min(whole, FLOAT_DIGITS - places);
  const isUsualNumber = (value: number) => Math.abs(value) < limit && Math.round(value * unit) / unit === value;

  return (value) => {
    if (typeof value === "object") return false;
    if (typeof value === "string" ? usual.test(value) : isUsualNumber(Number(value))) return true;
    if (value === "NaN" || value === "Infinity" || value === "-Infinity") return true;
    const plain = plainDecimal(String(value));
    if (plain === undefined || (typeof value === "string" && plain !== value)) return false;
    const [left = "", right = ""] = plain.replace(/^-?0?/, "").split(".");
    return left.length <= whole && right.length <= fraction;
  };
}

function calendarMatcher(type: CalendarType): Matcher {
  const { kind, precision } = type;
  const usual = usualCalendar(type);
  const shape = new RegExp(`^\\d{4}-\\d\\d-\\d\\d${afterDate(kind, "[\\d:.]+")}$`);
  return (value) => {
    if (typeof value !== "string") return false;
    if (usual.test(value)) return true;
    const parts = shape.test(value) ? parseCalendar(value) : undefined;
    return parts?.real === true && parts.fraction.length <= precision;
  };
}
