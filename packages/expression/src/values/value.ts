// The form that each type's values have while an expression is evaluated: how it is read, written and compared.

import { floatText, isJson } from "@tableferry/sdk";
import { canonicalUuid } from "@tableferry/sdk/internal";
import type { ValueType } from "../tree.js";
import { calendarText, compareMoments, type Moment, parseMoment, parseTime, timeText } from "./calendar.js";
import { compareText } from "./code-points.js";
import { compareFloats, Decimal, parseSpecial } from "./decimal.js";
import { fail } from "./failure.js";
import { type Integer, parseInteger } from "./integer.js";
import { type Interval, intervalText, lengthOf, parseInterval } from "./interval.js";

interface Forms {
  boolean: boolean;
  integer: Integer;
  decimal: Decimal;
  float: number;
  text: string;
  bytes: Buffer;
  date: number;
  time: number;
  timestamp: Moment;
  instant: Moment;
  interval: Interval;
  uuid: string;
  json: string;
  /** The cell's own bytes. */
  other: Buffer;
}

export type Value = Forms[ValueType];

export interface Codec<Form = Value> {
  /** Takes the canonical form and other usual spellings. Undefined if the text is no such value. */
  parse(text: string): Form | undefined;
  /** The canonical form, for all that isn't bytes. */
  text(value: Form): string;
  /** Negative, 0 or positive. */
  compare(a: Form, b: Form): number;
}

const BOOLEANS = /^(?:(1|t|true|y|yes|on)|0|f|false|n|no|off)$/i;
const FLOAT = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

const compareNatively = <Form>(a: Form, b: Form) => (a < b ? -1 : Number(a > b));

function parseBoolean(text: string): boolean | undefined {
  const match = BOOLEANS.exec(text);
  return match ? match[1] !== undefined : undefined;
}

function parseFloatText(text: string): number | undefined {
  return FLOAT.test(text) ? finiteFloat(Number(text)) : parseSpecial(text);
}

export function finiteFloat(value: number): number {
  return Number.isFinite(value) ? value : fail("overflows a float");
}

function parseUuid(text: string): string | undefined {
  const uuid = canonicalUuid(text);
  return UUID.test(uuid) ? uuid : undefined;
}

const MOMENT: Codec<Moment> = {
  parse: parseMoment,
  text: ({ day, time }) => calendarText(day, time),
  compare: compareMoments,
};
const BYTES: Codec<Buffer> = { parse: (text) => Buffer.from(text), text: String, compare: Buffer.compare };

const CODECS: { [Type in ValueType]: Codec<Forms[Type]> } = {
  boolean: { parse: parseBoolean, text: (value) => (value ? "1" : "0"), compare: compareNatively },
  integer: { parse: parseInteger, text: String, compare: compareNatively },
  decimal: { parse: Decimal.parse, text: (value) => value.toString(), compare: (a, b) => a.compare(b) },
  float: { parse: parseFloatText, text: floatText, compare: compareFloats },
  text: { parse: (text) => text, text: (text) => text, compare: compareText },
  bytes: BYTES,
  date: { parse: (text) => parseMoment(text)?.day, text: (date) => calendarText(date), compare: compareNatively },
  time: { parse: parseTime, text: timeText, compare: compareNatively },
  timestamp: MOMENT,
  instant: MOMENT,
  interval: { parse: parseInterval, text: intervalText, compare: (a, b) => compareNatively(lengthOf(a), lengthOf(b)) },
  uuid: { parse: parseUuid, text: String, compare: compareNatively },
  json: { parse: (text) => (isJson(text) ? text : undefined), text: String, compare: compareText },
  other: BYTES,
};

export const codecOf = (type: ValueType): Codec => CODECS[type];

/** The types whose values are equal only if they are the same key of a `Set`. */
export const PRIMITIVE_TYPES: readonly ValueType[] = ["boolean", "integer", "float", "text", "date", "time", "uuid"];
