// Time zones, by their offset from UTC or by their name.

import { invalid, shortened } from "../errors.js";
import { addNanoseconds, DAY, finite, HOUR, MINUTE, type Moment, SECOND } from "./calendar.js";

/** How many nanoseconds its clocks are ahead of UTC at an instant. */
export type Zone = (instant: Moment) => number;

const OFFSET = /^(?:Z|(?:UTC|GMT|UT)?([+-])(\d\d?)(?::?([0-5]\d)(?::([0-5]\d))?)?|UTC|GMT|UT)$/i;
/** The days from 1970 that a `Date` holds, less a margin. */
const LAST_DAY = 99_999_990;

/** As in ISO 8601 and Java, `UTC+8` is east of Greenwich. */
export function parseOffset(text: string): number | undefined {
  const match = OFFSET.exec(text);
  if (!match) return undefined;
  const [, sign, hours = 0, minutes = 0, seconds = 0] = match;
  const offset = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND;
  if (offset > 18 * HOUR) return undefined;
  return sign === "-" ? -offset : offset;
}

function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  } catch {
    throw invalid(`${shortened(timeZone)} is no time zone`, undefined, "Use a name such as Europe/Paris, or UTC+8.");
  }
}

const named = new Map<string, Zone>();

export function zoneNamed(name: string): Zone {
  const offset = parseOffset(name);
  if (offset !== undefined) return () => offset;
  const known = named.get(name.toLowerCase());
  if (known) return known;
  const format = offsetFormat(name);
  const zone: Zone = ({ day, time }) => {
    const milliseconds = Math.max(-LAST_DAY, Math.min(finite(day), LAST_DAY)) * 86_400_000 + Math.floor(time / 1e6);
    const text = format.format(milliseconds);
    return parseOffset(text.slice(text.indexOf("GMT"))) as number;
  };
  named.set(name.toLowerCase(), zone);
  return zone;
}

export const toLocal = (instant: Moment, zone: Zone) => addNanoseconds(instant, zone(instant));

/** As in PostgreSQL, a time that the clocks skip or repeat is the later of the two instants that it could be. */
export function fromLocal(local: Moment, zone: Zone): Moment {
  const before = zone(addNanoseconds(local, -DAY));
  const after = zone(addNanoseconds(local, DAY));
  const instant = addNanoseconds(local, -after);
  return zone(instant) === after ? instant : addNanoseconds(local, -before);
}
