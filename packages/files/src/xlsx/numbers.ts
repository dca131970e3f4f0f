// A sheet stores dates and times as numbers of days. Only a cell's format tells them from other numbers.

import { clockOf, fromEpoch } from "@tableferry/changelog/internal";
import { plainDecimal } from "@tableferry/sdk";
import { fitsInt64, type ValueKind } from "../source/infer-types.js";

/** A cell's value in its canonical form. */
export interface Cell {
  kind: ValueKind;
  text: string;
}

/** What a format makes of a number. `digits` pads it with zeros, as for a postal code. */
export type NumberStyle = "number" | "date" | "timestamp" | "time" | "duration" | { digits: number };

const DAY = 86_400_000;
/** From day 0 to 1970, for the days after February 1900. */
const EPOCH_1900 = 25_569;
const EPOCH_1904 = 24_107;
/** The first day of the year 10000, which no spreadsheet shows. */
const END_DAY = 2_958_466;

export function styleOfFormat(id: number, code: string | undefined): NumberStyle {
  if (code === undefined) return builtInStyle(id);
  if (/^0{2,30}$/.test(code)) return { digits: code.length };
  const bare = code.replace(/"[^"]*"|[\\_*]./g, "");
  if (/\[(h+|m+|s+)\]/i.test(bare)) return "duration";
  const letters = bare.replace(/\[[^\]]*\]|general|am\/pm|a\/p/gi, "");
  const hasClock = /[hs]/i.test(letters);
  if (/[dy]/i.test(letters)) return hasClock ? "timestamp" : "date";
  if (hasClock) return "time";
  return /m/i.test(letters) ? "date" : "number";
}

function builtInStyle(id: number): NumberStyle {
  const within = (...ranges: [number, number][]) => ranges.some(([first, last]) => id >= first && id <= last);
  if (id === 22) return "timestamp";
  if (id === 46) return "duration";
  if (within([18, 21], [32, 33], [45, 47])) return "time";
  return within([14, 17], [27, 36], [50, 58]) ? "date" : "number";
}

export function numberCell(stored: string, style: NumberStyle, from1904: boolean): Cell {
  const value = Number(stored);
  if (!Number.isFinite(value)) return { kind: "text", text: stored };
  // A fraction is stored with 17 digits, of which the shortest that give the same float are the ones that were typed.
  const text = /^(?:0|-?[1-9]\d*)$/.test(stored) ? stored : (plainDecimal(String(value)) as string);
  if (typeof style === "object" && /^\d+$/.test(text)) return { kind: "text", text: text.padStart(style.digits, "0") };
  if (typeof style === "object" || style === "number" || Math.abs(value) >= END_DAY)
    return { kind: !text.includes(".") && fitsInt64(text) ? "integer" : "float", text };

  // A spreadsheet shows nothing finer than a millisecond, and its floats hold little more.
  const milliseconds = Math.round(value * DAY);
  const clock = clockOf(BigInt(milliseconds) * 1_000_000n);
  if (style === "duration" || (style === "time" && value < 0)) return { kind: "text", text: clock };
  if (style === "time" && milliseconds < DAY) return { kind: "time", text: clock };
  return calendarCell(milliseconds, style === "date", from1904);
}

function calendarCell(milliseconds: number, showsDate: boolean, from1904: boolean): Cell {
  const day = Math.floor(milliseconds / DAY);
  // Excel counts a 29 February 1900, which no calendar has.
  if (day === 60 && !from1904) return { kind: "text", text: "1900-02-29" };
  const epoch = from1904 ? EPOCH_1904 : EPOCH_1900 - (day > 0 && day < 60 ? 1 : 0);
  const since1970 = milliseconds - epoch * DAY;
  const seconds = Math.floor(since1970 / 1000);
  if (showsDate && milliseconds % DAY === 0) return { kind: "date", text: fromEpoch(seconds) };
  const fraction = String(since1970 - 1000 * seconds)
    .padStart(3, "0")
    .replace(/0+$/, "");
  return { kind: "timestamp", text: fromEpoch(seconds, fraction) };
}
