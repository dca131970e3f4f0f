// Times as text, as numbers, and in other zones.

import { invalid } from "../errors.js";
import { MICROSECONDS, precisionOf, widest } from "../evaluate/limits.js";
import { applied, type Term } from "../evaluate/term.js";
import { finite, type Moment, midnight, SECOND, sinceEpoch } from "../values/calendar.js";
import { Decimal } from "../values/decimal.js";
import { fail } from "../values/failure.js";
import { type Integer, multiply } from "../values/integer.js";
import { TimeFormat } from "../values/time-format.js";
import { fromLocal, toLocal, zoneNamed } from "../values/zones.js";
import { argument, type Compile, constantText, type Definition, define, prepared, strict } from "./definition.js";

const formatted: Compile = (args) => {
  const { type } = argument(args, 0);
  const lacking = type === "date" ? "time" : type === "time" ? "date" : undefined;
  const formatOf = prepared(argument(args, 1), "a format", (pattern) => {
    const format = new TimeFormat(pattern);
    if (!lacking || !format.has(lacking)) return format;
    throw invalid(
      `the format has parts of a ${lacking}, which a ${type} lacks`,
      undefined,
      "MM is the month, and mm the minute.",
    );
  });
  const asMoment = (value: Moment | number) => {
    if (typeof value !== "number") return value;
    return type === "date" ? midnight(value) : { day: 0, time: value };
  };
  return applied((value: Moment | number, pattern: string) => {
    const moment = asMoment(value);
    finite(moment.day);
    return formatOf(pattern).write(moment);
  }, args);
};

const readFormat = (args: Term[]) => new TimeFormat(constantText(argument(args, 1), "the format"));

const parsed: Compile = (args) => {
  const format = readFormat(args);
  const type = format.typeRead();
  return applied(
    (text: string) => {
      const moment = format.read(text) ?? fail("reads a time that doesn't fit its format");
      if (type === "date") return moment.day;
      return type === "time" ? moment.time : moment;
    },
    args.slice(0, 1),
  );
};

function limitsRead(args: Term[]) {
  const isFiner = /S{7}/.test(constantText(argument(args, 1), "the format"));
  return widest(readFormat(args).typeRead(), isFiner ? 9 : MICROSECONDS);
}

const isDate: Compile = (args) => {
  const format = readFormat(args);
  format.typeRead();
  return applied((text: string) => format.read(text) !== undefined, args.slice(0, 1));
};

const zoneAt = (args: Term[], at: number) => (args[at] ? prepared(args[at], "a time zone", zoneNamed) : zoneNamed);

const fromUnixTime: Compile = (args) => {
  const formatOf = prepared(argument(args, 1), "a format", (pattern) => new TimeFormat(pattern));
  const zoneOf = zoneAt(args, 2);
  return applied((seconds: Integer, pattern: string, name = "UTC") => {
    const instant = sinceEpoch(multiply(seconds, SECOND));
    const ahead = zoneOf(name)(instant);
    return formatOf(pattern).write(
      toLocal(instant, () => ahead),
      ahead,
    );
  }, args);
};

function fromSeconds(seconds: Decimal): Moment {
  if (Number.isNaN(seconds.units)) fail("takes NaN for a time");
  return seconds.isFinite
    ? sinceEpoch(multiply(seconds.toPlaces(MICROSECONDS).units, 1000))
    : midnight(seconds.toFloat());
}

const convertZone: Compile = (args) => {
  const from = zoneAt(args, 1);
  const to = zoneAt(args, 2);
  return applied(
    (local: Moment, fromName: string, toName: string) =>
      Number.isFinite(local.day) ? toLocal(fromLocal(local, from(fromName)), to(toName)) : local,
    args,
  );
};

export const TIME_FORMATS: Definition[] = [
  define("formatdatetime, to_char", ["T", "text"], "text", "Written in a format", formatted, {
    over: ["date", "time", "timestamp", "instant"],
  }),
  define(
    "parsedatetime, to_date",
    ["text", "text"],
    "timestamp",
    "Read by a format. It is a date or a time if the format has only that, and an instant if it has an offset",
    parsed,
    { limits: limitsRead },
  ),
  define("is_date", ["text", "text"], "boolean", "Whether it can be read by the format", isDate),
  define(
    "from_unixtime",
    ["integer", "text", "text?"],
    "text",
    "Seconds since 1970, written in a format, in a zone or UTC",
    fromUnixTime,
  ),
  define(
    "to_timestamp",
    ["T"],
    "instant",
    "So many seconds after 1970",
    strict((seconds: Decimal | number) =>
      fromSeconds(typeof seconds === "number" ? Decimal.fromFloat(seconds) : seconds),
    ),
    { over: ["decimal", "float"] },
  ),
  define(
    "convert_tz",
    ["T", "text", "text"],
    "timestamp",
    "A time in the first zone, on the second's clocks. A zone is a name such as `Asia/Tokyo`, or `UTC+9`",
    convertZone,
    { over: ["timestamp", "instant"], limits: (args) => widest("timestamp", precisionOf(args)) },
  ),
];
