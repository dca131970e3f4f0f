// The parts of dates and times.

import { decimalOf, INT, precisionOf, textOf } from "../evaluate/limits.js";
import { applied, type Term } from "../evaluate/term.js";
import {
  civil,
  DAY,
  dayOfWeek,
  dayOfYear,
  finite,
  HOUR,
  MINUTE,
  MONTH_NAMES,
  type Moment,
  SECOND,
  WEEKDAY_NAMES,
} from "../values/calendar.js";
import { Decimal } from "../values/decimal.js";
import { add, multiply } from "../values/integer.js";
import { type Interval, lengthOf } from "../values/interval.js";
import { argument, type Compile, type Definition, define, strict } from "./definition.js";

const dayOf = (value: Moment | number) => (typeof value === "number" ? value : value.day);

function timeOf(value: Moment | number): number {
  if (typeof value === "number") return value;
  finite(value.day);
  return value.time;
}

const DATED = ["date", "timestamp", "instant"] as const;

function dateField(names: string, meaning: string, field: (date: number) => number): Definition {
  const compile = strict((value: Moment | number) => field(dayOf(value)));
  return define(names, ["T"], "integer", meaning, compile, { over: DATED, limits: () => INT });
}

function dateName(names: string, meaning: string, name: (date: number) => string | undefined): Definition {
  const compile = strict((value: Moment | number) => name(dayOf(value)) as string);
  return define(names, ["T"], "text", meaning, compile, { over: DATED, limits: () => textOf(9) });
}

/** The count of `unit` within the next larger unit. */
function timeField(names: string, meaning: string, unit: number, within: number): Definition {
  const compile = strict((value: Moment | number) => Math.floor((timeOf(value) % within) / unit));
  return define(names, ["T"], "integer", meaning, compile, {
    over: ["time", "timestamp", "instant"],
    limits: () => INT,
  });
}

function yearOf(date: number): number {
  const { year } = civil(date);
  return year > 0 ? year : year - 1;
}

/** A week belongs to the year of its Thursday. */
const isoWeek = (date: number) => Math.ceil(dayOfYear(date - dayOfWeek(date) + 4) / 7);

const epoch: Compile = (args) => {
  const places = precisionOf(args);
  if (argument(args, 0).type === "interval") {
    return applied((interval: Interval) => {
      // As in PostgreSQL, a year counts as 365.25 days here.
      const restOfYears = multiply(Math.trunc(interval.months / 12), 5.25 * DAY);
      return new Decimal(add(lengthOf(interval), restOfYears), 9).toPlaces(places);
    }, args);
  }
  return applied(
    ({ day, time }: Moment) => new Decimal(add(multiply(finite(day), DAY), time), 9).toPlaces(places),
    args,
  );
};
const EPOCH = {
  over: ["timestamp", "instant", "interval"] as const,
  limits: (args: Term[]) => decimalOf({ whole: 16, fraction: precisionOf(args) }),
};

const unixTimestamp = ({ day, time }: Moment) => finite(day) * 86_400 + Math.floor(time / SECOND);

export const TIME_FIELDS: Definition[] = [
  dateField("year, extract year", "The year. 1 BC is -1", yearOf),
  dateField("quarter, extract quarter", "The quarter, from 1", (date) => Math.ceil(civil(date).month / 3)),
  dateField("month, extract month", "The month, from 1", (date) => civil(date).month),
  dateField("week, extract week", "The week by ISO 8601, from 1 to 53", isoWeek),
  dateField("day, day_of_month, extract day", "The day of the month", (date) => civil(date).day),
  dateField("day_of_year, extract dayofyear, extract doy", "The day of the year, from 1", dayOfYear),
  dateField("day_of_week, extract dayofweek, extract isodow", "From 1 for Monday to 7", dayOfWeek),
  dateField("extract dow", "From 0 for Sunday to 6", (date) => dayOfWeek(date) % 7),
  dateName("monthname", "The month's name in English", (date) => MONTH_NAMES[civil(date).month - 1]),
  dateName("dayname", "The day's name in English", (date) => WEEKDAY_NAMES[dayOfWeek(date) - 1]),
  timeField("hour, extract hour", "The hour", HOUR, Infinity),
  timeField("minute, extract minute", "The minute", MINUTE, HOUR),
  timeField("second, extract second", "The second, without its fraction", SECOND, MINUTE),
  timeField("extract millisecond", "The milliseconds within the second", 1e6, SECOND),
  timeField("extract microsecond", "The microseconds within the second", 1e3, SECOND),
  define("extract epoch", ["T"], "decimal", "The seconds since 1970, or of an interval", epoch, EPOCH),
  define("unix_timestamp", ["instant"], "integer", "The whole seconds since 1970", strict(unixTimestamp)),
];
