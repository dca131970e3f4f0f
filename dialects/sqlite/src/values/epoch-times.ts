// Many applications store a time as an integer that counts from 1970. Only the user can say in which unit.

import { type CalendarType, type Column, type LogicalType, parseCalendar } from "@tableferry/sdk";

/** For each unit, the digits that it has below a second. */
export const TIME_UNITS = { s: 0, ms: 3, us: 6, ns: 9 } as const;
export type TimeUnit = keyof typeof TIME_UNITS;

/** The start of year 1 and the end of year 9999. */
const FIRST_SECOND = -62_135_596_800n;
const LAST_SECOND = 253_402_300_799n;

export const isCalendar = (type: LogicalType | undefined): type is CalendarType =>
  type?.kind === "date" || type?.kind === "timestamp" || type?.kind === "instant";

/** The text that a column of this declared type would hold for the count. One that is out of range stays as it is. */
export function fromEpoch(count: bigint, unit: TimeUnit, declared: LogicalType | undefined): string | bigint {
  const digits = TIME_UNITS[unit];
  const perSecond = 10n ** BigInt(digits);
  const rest = ((count % perSecond) + perSecond) % perSecond;
  const seconds = (count - rest) / perSecond;
  if (seconds < FIRST_SECOND || seconds > LAST_SECOND) return count;
  const whole = new Date(Number(seconds) * 1000).toISOString().slice(0, 19).replace("T", " ");
  const text = whole + `.${String(rest).padStart(digits, "0")}`.replace(/\.?0*$/, "");
  if (declared?.kind === "date") return text.replace(/ 00:00:00$/, "");
  return declared?.kind === "instant" ? `${text}+00:00` : text;
}

/** A cursor's bound as a count. SQLite sorts every integer below all text, so a bound in text would skip them all. */
export function epochBound(text: string, { options }: Column): string | undefined {
  const parts = options?.timeUnit ? parseCalendar(text) : undefined;
  if (!parts?.real) return undefined;
  const digits = TIME_UNITS[options?.timeUnit as TimeUnit];
  const seconds = Date.parse(`${String(parts.year).padStart(4, "0")}-${parts.monthDay}T${parts.time}Z`) / 1000;
  return String(BigInt(seconds) * 10n ** BigInt(digits) + BigInt(parts.fraction.padEnd(digits, "0").slice(0, digits)));
}
