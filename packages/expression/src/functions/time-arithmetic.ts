// The clock, and sums and differences of times.

import { invalid, shortened } from "../errors.js";
import { MICROSECONDS, precisionOf, widest } from "../evaluate/limits.js";
import { applied, type Term } from "../evaluate/term.js";
import type { ValueType } from "../tree.js";
import {
  addDays,
  addMonths,
  civil,
  DAY,
  dateOf,
  dayOfWeek,
  finite,
  type Moment,
  midnight,
  modulo,
  sinceEpoch,
} from "../values/calendar.js";
import { add, type Integer, multiply, remainder, within64Bits } from "../values/integer.js";
import { difference, type Interval, later, scaled, sum, UNITS, unitNamed } from "../values/interval.js";
import type { Value } from "../values/value.js";
import { argument, type Compile, constantText, type Definition, define, strict } from "./definition.js";

const MOMENTS: ValueType[] = ["timestamp", "instant"];

function clock(names: string, gives: ValueType, meaning: string, part: (now: Moment) => Value): Definition {
  const compile: Compile = () => (cursor) => {
    cursor.now ??= Date.now();
    return part(sinceEpoch(multiply(cursor.now, 1e6)));
  };
  return define(names, [], gives, meaning, compile, { isVolatile: true });
}

/** The result has as many digits of a second as any argument. */
const finest = (type?: ValueType) => ({
  limits: (args: Term[]) => widest(type ?? argument(args, 0).type, precisionOf(args)),
});
const OF_MOMENTS = { over: MOMENTS, ...finest() };

const laterInDay = (time: number, interval: Interval) => modulo(time + Number(remainder(interval.time, DAY)), DAY);
const opposite = (interval: Interval) => scaled(interval, -1);
const daysBetween = (a: number, b: number) => finite(b) - finite(a);

/** Without an argument, the unit is a day. */
function unitOf(arg: Term | undefined, subject: Term): Interval {
  const name = arg ? constantText(arg, "the unit") : "day";
  const unit = unitNamed(name);
  if (!unit)
    throw invalid(`${shortened(name)} is no unit of time`, undefined, `Use one of ${Object.keys(UNITS).join(", ")}.`);
  if (subject.type === "time" && unit.time === 0) throw invalid(`a time of day has no ${name}`);
  return unit;
}

const dateAdd: Compile = (args) => {
  const subject = argument(args, 0);
  const unit = unitOf(args[2], subject);
  const compute = (value: Moment | number, count: Integer) => {
    const interval = scaled(unit, count);
    if (typeof value !== "number") return later(value, interval);
    if (subject.type === "time") return laterInDay(value, interval);
    const moment = later(midnight(value), interval);
    return unit.time === 0 ? moment.day : moment;
  };
  return applied(compute, args.slice(0, 2));
};

function limitsOfDateAdd(args: Term[]) {
  const subject = argument(args, 0);
  const { time } = unitOf(args[2], subject);
  if (time === 0) return subject.limits;
  const precision = Math.max(precisionOf(args), time === 1 ? 9 : MICROSECONDS);
  return widest(subject.type === "date" ? "timestamp" : subject.type, precision);
}

/** The start of the unit that the moment is in. A week starts on Monday. */
function startOf(moment: Moment, unit: Interval): Moment {
  const { day, time } = moment;
  if (!Number.isFinite(day)) return moment;
  if (unit.time !== 0) return { day, time: time - (time % Number(unit.time)) };
  if (unit.months === 0) return midnight(unit === UNITS.week ? day - dayOfWeek(day) + 1 : day);
  const { year, month } = civil(day);
  return midnight(dateOf(year, month - ((month - 1) % unit.months), 1));
}

function dateTrunc(subject: Term, unitArg: Term | undefined) {
  const unit = unitOf(unitArg, subject);
  if (subject.type === "date") return applied((date: number) => startOf(midnight(date), unit).day, [subject]);
  return applied((moment: Moment) => startOf(moment, unit), [subject]);
}

function boundariesBetween(first: Moment, second: Moment, unit: Interval): Integer {
  const a = startOf(first, unit);
  const b = startOf(second, unit);
  const days = daysBetween(a.day, b.day);
  const length = Number(unit.time);
  if (length !== 0) return within64Bits(add(multiply(days, DAY / length), (b.time - a.time) / length));
  if (unit.months === 0) return days / unit.days;
  const start = civil(a.day);
  const end = civil(b.day);
  return ((end.year - start.year) * 12 + end.month - start.month) / unit.months;
}

const dateDiff: Compile = (args) => {
  const unit = unitOf(args[2], argument(args, 0));
  const asMoment = (value: Moment | number) => (typeof value === "number" ? { day: 0, time: value } : value);
  return applied(
    (a: Moment | number, b: Moment | number) => boundariesBetween(asMoment(a), asMoment(b), unit),
    args.slice(0, 2),
  );
};

const DATED = { over: ["date" as const, ...MOMENTS] };

export const TIME_ARITHMETIC: Definition[] = [
  clock("current_timestamp, now", "instant", "When the row is evaluated, to the millisecond", (now) => now),
  clock("localtimestamp, utc_timestamp", "timestamp", "The same, in UTC", (now) => now),
  clock("current_date", "date", "Its day", ({ day }) => day),
  clock("current_time, localtime", "time", "Its time of day", ({ time }) => time),

  define("+", ["date", "integer"], "date", "Later by days", strict(addDays)),
  define(
    "-",
    ["date", "integer"],
    "date",
    "Earlier by days",
    strict((date: number, days: Integer) => addDays(date, -days)),
  ),
  define(
    "-",
    ["date", "date"],
    "integer",
    "The days from the second to the first",
    strict((a: number, b: number) => daysBetween(b, a)),
  ),
  define("+", ["T", "interval"], "T", "Later. A day that the month lacks becomes its last", strict(later), OF_MOMENTS),
  define(
    "-",
    ["T", "interval"],
    "T",
    "Earlier",
    strict((moment: Moment, by: Interval) => later(moment, opposite(by))),
    OF_MOMENTS,
  ),
  define("-", ["T", "T"], "interval", "The days and the time from the second to the first", strict(difference), {
    over: MOMENTS,
    ...finest("interval"),
  }),
  define("+", ["time", "interval"], "time", "Later, around the clock", strict(laterInDay), finest()),
  define(
    "-",
    ["time", "interval"],
    "time",
    "Earlier, around the clock",
    strict((time: number, by: Interval) => laterInDay(time, opposite(by))),
    finest(),
  ),
  define("+", ["interval", "interval"], "interval", "The sum", strict(sum), finest()),
  define(
    "-",
    ["interval", "interval"],
    "interval",
    "The difference",
    strict((a: Interval, b: Interval) => sum(a, opposite(b))),
    finest(),
  ),
  define("*", ["interval", "integer"], "interval", "So many times as long", strict(scaled), finest()),
  define(
    "*",
    ["integer", "interval"],
    "interval",
    "The same",
    strict((factor: Integer, interval: Interval) => scaled(interval, factor)),
    finest("interval"),
  ),
  define("negate", ["interval"], "interval", "With the other sign, as `-x`", strict(opposite), finest()),

  define(
    "dateadd, timestampadd",
    ["T", "integer", "text?"],
    "T",
    "Later by so many of a unit, or days. A date becomes a timestamp for a unit below a day",
    dateAdd,
    { over: [...DATED.over, "time"], limits: limitsOfDateAdd },
  ),
  define(
    "add_months",
    ["T", "integer"],
    "T",
    "Later by months",
    strict(({ day, time }: Moment, months: Integer) => ({ day: addMonths(day, months), time })),
    OF_MOMENTS,
  ),
  define(
    "add_seconds",
    ["T", "integer"],
    "T",
    "Later by seconds",
    strict((moment: Moment, seconds: Integer) => later(moment, scaled(UNITS.second, seconds))),
    OF_MOMENTS,
  ),
  define(
    "datediff",
    ["T", "T", "text?"],
    "integer",
    "How many boundaries of a unit, or midnights, lie from the first to the second",
    dateDiff,
    { over: [...MOMENTS, "time"] },
  ),
  define("days_between", ["date", "date"], "integer", "The days from the first to the second", strict(daysBetween)),
  define(
    "date_trunc",
    ["T", "text?"],
    "T",
    "The start of its unit, or day. A week starts on Monday",
    (args) => dateTrunc(argument(args, 0), args[1]),
    DATED,
  ),
  define(
    "date_trunc",
    ["text", "T"],
    "T",
    "The same, in PostgreSQL's order",
    (args) => dateTrunc(argument(args, 1), args[0]),
    DATED,
  ),
];
