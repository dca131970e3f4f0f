// Turns a term into another type, and holds it to a type's limits.

import { isUtf8 } from "node:buffer";
import { floatText, integerRange, type LogicalType, splitArrayBounds } from "@tableferry/sdk";
import { shortestFloat32 } from "@tableferry/sdk/internal";
import { invalid, shortened, unsupported } from "../errors.js";
import { type ValueType, valueTypeOf } from "../tree.js";
import * as calendar from "../values/calendar.js";
import { slice } from "../values/code-points.js";
import { Decimal } from "../values/decimal.js";
import { EvaluationFailure, fail } from "../values/failure.js";
import { abs, type Integer, multiply, powerOfTen, remainder, within64Bits } from "../values/integer.js";
import type { Interval } from "../values/interval.js";
import { JsonNode } from "../values/json.js";
import { codecOf, finiteFloat, type Value } from "../values/value.js";
import { decimalOf, digitsOf, MICROSECONDS, precisionOf, textOf, widest } from "./limits.js";
import { applied, type Compute, constantTerm, folded, type Term, termOf } from "./term.js";

type Moment = calendar.Moment;

const same = (value: Value) => value;
const unreadable = (type: string) => fail(`casts a value that can't be read as ${type}`);

function decimalToInteger(value: Decimal): Integer {
  return value.isFinite ? within64Bits(value.toPlaces(0).units) : unreadable("integer");
}

/** The three parts of a number such as 20240229. */
function pairsOf(value: Integer): [number, number, number] {
  const number = Number(value);
  return [Math.floor(number / 10_000), Math.floor(number / 100) % 100, number % 100];
}

function integerToDate(value: Integer): number {
  const parts = pairsOf(value);
  const isDate = parts[0] >= 1 && parts[0] <= 9999 && calendar.isRealDate(...parts);
  return isDate ? calendar.dateOf(...parts) : unreadable("date");
}

function integerToTime(value: Integer): number {
  const text = pairsOf(value).map((part) => calendar.padded(part, 2));
  return calendar.parseTime(text.join(":")) ?? unreadable("time");
}

const fromMilliseconds = (value: Integer) => calendar.sinceEpoch(multiply(value, 1e6));

function utf8(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : fail("casts bytes that aren't UTF-8 to text");
}

const FROM_MOMENT = {
  date: ({ day }: Moment) => day,
  time: ({ day, time }: Moment) => (Number.isFinite(day) ? time : unreadable("time")),
  timestamp: same,
  instant: same,
};

/** By the type that is cast, and then by its new type. Casts to and from text aren't listed. */
const CONVERSIONS: Partial<Record<ValueType, Partial<Record<ValueType, Compute>>>> = {
  boolean: { integer: Number, decimal: (value: boolean) => new Decimal(Number(value), 0), float: Number },
  integer: {
    boolean: (value: Integer) => value !== 0,
    decimal: (value: Integer) => new Decimal(value, 0),
    // Adding 0 turns -0 into 0.
    float: (value: Integer) => Number(value) + 0,
    date: integerToDate,
    time: integerToTime,
    timestamp: fromMilliseconds,
    instant: fromMilliseconds,
  },
  decimal: {
    integer: decimalToInteger,
    float: (value: Decimal) => (value.isFinite ? finiteFloat(value.toFloat()) : value.toFloat()),
  },
  float: {
    integer: (value: number) => decimalToInteger(Math.abs(value) < 2 ** 53 ? Decimal.fromFloat(value) : exactly(value)),
    decimal: Decimal.fromFloat,
  },
  date: { time: () => 0, timestamp: calendar.midnight, instant: calendar.midnight },
  timestamp: FROM_MOMENT,
  instant: FROM_MOMENT,
  time: { interval: (time: number) => ({ months: 0, days: 0, time }) },
  interval: { time: ({ time }: Interval) => calendar.modulo(Number(remainder(time, calendar.DAY)), calendar.DAY) },
  uuid: { bytes: (value: string) => Buffer.from(value.replaceAll("-", ""), "hex") },
  bytes: {
    uuid: (value: Buffer) => codecOf("uuid").parse(value.toString("hex")) ?? unreadable("uuid"),
    json: (value: Buffer) => fromText("json")(utf8(value)),
  },
};

/** A float that has no fraction. */
const exactly = (value: number) => new Decimal(Number.isFinite(value) ? BigInt(value) : value, 0);

const isFloat32 = (type: LogicalType) => type.kind === "float" && type.bits === 32;

/** The canonical form of values with these limits, other than bytes. */
export function canonicalText(limits: LogicalType): (value: Value) => string {
  if (isFloat32(limits)) return (value) => floatText(shortestFloat32(value as number));
  const scale = limits.kind === "decimal" ? limits.scale : undefined;
  if (scale === undefined) return codecOf(valueTypeOf(limits)).text;
  return (value) => (value as Decimal).toPlaces(Math.max(scale, (value as Decimal).scale)).toString();
}

function fromText(type: ValueType): (text: string) => Value {
  const { parse } = codecOf(type);
  const keepsSpaces = type === "text" || type === "bytes" || type === "json";
  return (text) => parse(keepsSpaces ? text : text.trim()) ?? unreadable(type);
}

function conversion({ type: from, limits }: Term, to: ValueType): Compute | undefined {
  if (to === "other" || limits.kind === "spatial") return undefined;
  if (from === "text") return fromText(to);
  if (to === "text" && from === "boolean") return String;
  if (to === "text") return from === "bytes" || from === "other" ? utf8 : canonicalText(limits);
  if (to === "json" && limits.kind === "array") return (value: Buffer) => splitArrayBounds(utf8(value))[1];
  if (to === "decimal" && isFloat32(limits)) return (value: number) => Decimal.fromFloat(shortestFloat32(value));
  return CONVERSIONS[from]?.[to];
}

/** The longest canonical form of each type that has one. */
const TEXT_LENGTHS: Partial<Record<ValueType, number>> = {
  boolean: 5,
  float: 25,
  date: 13,
  time: 18,
  timestamp: 32,
  instant: 32,
  uuid: 36,
};

function limitsAs(term: Term, to: ValueType): LogicalType {
  const digits = digitsOf(term);
  if (to === "decimal") return decimalOf(digits);
  // A number may have a sign, a point and a zero before it, or be "-Infinity".
  if (to === "text") return textOf(TEXT_LENGTHS[term.type] ?? Math.max(9, digits.whole + digits.fraction + 3));
  if (term.type === "integer") return widest(to, 3);
  return widest(to, term.type === "text" ? MICROSECONDS : precisionOf([term]));
}

/** A literal as a value of another type, if it can be read as one. */
export function readAs({ type, constant, isLiteral }: Term, to: ValueType): Term | undefined {
  if (!isLiteral) return undefined;
  if (constant === null) return constantTerm(widest(to), null);
  if (to === "boolean" && (constant === 0 || constant === 1) && type === "integer")
    return constantTerm(widest(to), constant === 1);
  if (type !== "text" || to === "bytes" || to === "other") return undefined;
  const text = constant as string;
  // Read as a date, it would lose its time.
  if (to === "date" && text.includes(":")) return undefined;
  try {
    const value = fromText(to)(text);
    if (value instanceof Decimal) return decimalTerm(value);
    return constantTerm(widest(to, /\.\d{7}|nanosecond/i.test(text) ? 9 : MICROSECONDS), value);
  } catch (error) {
    if (error instanceof EvaluationFailure) return undefined;
    throw error;
  }
}

export function decimalTerm(value: Decimal): Term {
  const whole = Math.max(0, String(abs(value.units)).length - value.scale);
  return constantTerm(value.isFinite ? decimalOf({ whole, fraction: value.scale }) : widest("decimal"), value);
}

/** The term as a value of this type, with the limits that follow from its own. */
export function converted(term: Term, to: ValueType): Term {
  if (term.type === to) return term;
  const literal = readAs(term, to);
  if (literal) return literal;
  const compute = conversion(term, to);
  if (!compute) throw unsupported(`${term.limits.kind} can't be cast to ${to}`);
  const limits = limitsAs(term, to);
  // A text may have more digits of a second than its new type.
  const round = term.type === "text" && to !== "decimal" ? rounder(limits) : undefined;
  const plain = termOf(limits, term.nullable, applied(compute, [term]));
  const result = folded(round ? termOf(limits, term.nullable, applied(round, [plain])) : plain, [term]);
  if (term.isLiteral && term.type === "text" && result.constant === undefined)
    throw invalid(`'${shortened(term.constant as string)}' can't be read as ${to}`);
  return result;
}

/** What drops the part of a value that is finer or longer than the type. */
function rounder(type: LogicalType): Compute | undefined {
  switch (type.kind) {
    case "decimal": {
      const { scale } = type;
      return scale === undefined ? undefined : (value: Decimal) => value.toPlaces(scale);
    }
    case "float":
      if (type.bits === 64) return undefined;
      return (value: number) => (Number.isFinite(value) ? finiteFloat(Math.fround(value)) : value);
    case "text":
      return type.length === undefined ? undefined : (value: string) => slice(value, 0, type.length);
    case "time":
      return (value: number) => calendar.roundTime(value, type.precision);
    case "timestamp":
    case "instant":
      return (value: Moment) =>
        calendar.addNanoseconds(value, calendar.roundTime(value.time, type.precision) - value.time);
    case "interval":
      return (value: Interval) => {
        const seconds = new Decimal(value.time, 9).toPlaces(type.precision);
        return { ...value, time: seconds.toPlaces(9).units };
      };
    default:
      return undefined;
  }
}

/** What fails for a number that is too large for the type. */
function rangeCheck(type: LogicalType): Compute | undefined {
  if (type.kind === "integer" && type.bits < 64) {
    const [least, most] = integerRange(type).map(Number) as [number, number];
    return (value: Integer) =>
      value >= least && value <= most ? value : fail(`overflows an integer of ${type.bits} bits`);
  }
  if (type.kind !== "decimal" || type.precision === undefined) return undefined;
  const bound = powerOfTen(type.precision);
  const reason = `overflows decimal(${type.precision},${type.scale})`;
  return (value: Decimal) => (abs(value.units) >= bound ? fail(reason) : value);
}

/** `CAST`: the result has exactly this type. */
export function cast(term: Term, type: LogicalType): Term {
  if (type.kind === "array") return castToArray(term, type);
  const to = valueTypeOf(type);
  // Rounding a text's time to microseconds first would round it twice, or lose what the type has room for.
  const parses = term.type === "text" && !term.isLiteral && to !== "text";
  let result = parses ? termOf(type, term.nullable, applied(fromText(to), [term])) : converted(term, to);
  for (const step of [rounder(type), rangeCheck(type)]) {
    if (step) result = termOf(type, term.nullable, applied(step, [result]));
  }
  return folded(termOf(type, term.nullable, result.run), [term]);
}

/** Casts each item of a JSON array. */
function castToArray(term: Term, type: LogicalType & { kind: "array" }): Term {
  const elementType = valueTypeOf(type.element);
  const steps = [fromText(elementType), rounder(type.element), rangeCheck(type.element)];
  const textOfElement = canonicalText(type.element);
  const element = (item: JsonNode) => {
    const text = elementType === "json" && item.kind !== "null" ? item.json : item.text;
    if (text === null) return "null";
    if (item.kind === "array" && elementType !== "json") return unreadable("an array of one dimension");
    const value = steps.reduce<Value>((soFar, step) => step?.(soFar as never) ?? soFar, text);
    if (elementType === "boolean") return String(value);
    const isNumber = elementType === "integer" || (elementType === "float" && Number.isFinite(value));
    return isNumber ? textOfElement(value) : JSON.stringify(textOfElement(value));
  };
  const compute = (json: string) => {
    const array = JsonNode.of(json);
    return array.kind === "array" ? Buffer.from(`[${array.children().map(element).join(",")}]`) : unreadable("array");
  };
  return folded(termOf(type, term.nullable, applied(compute, [converted(term, "json")])), [term]);
}
