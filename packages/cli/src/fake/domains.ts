// The values that a type can have under a table's settings, in canonical form.
import { floatText } from "@tableferry/sdk";
import { shortestFloat32 } from "@tableferry/sdk/internal";
import type { FieldType } from "../job-file/schema/field-type.js";
import { jsonArray, jsonObject, mapKey } from "../job-file/schema/nested-values.js";
import type { Dice } from "./dice.js";
import type { FakeColumn, TimePart, ValueSettings } from "./fake-table.js";

export interface Domain {
  /** Bytes are in hexadecimal. */
  random(dice: Dice): string | null;
  /** For a key: `count` values that differ in any database, whatever its collation. */
  distinct?: { count: number; at(index: number): string };
}

const LOWER_CASE = "abcdefghijklmnopqrstuvwxyz";
const LETTERS = LOWER_CASE + LOWER_CASE.toUpperCase();
const DIGITS = "0123456789";
const HEX_DIGITS = "0123456789abcdef";
const DATE_PARTS: TimePart[] = ["year", "month", "day"];
const CLOCK_PARTS: TimePart[] = ["hour", "minute", "second"];

export function domainOf(column: Pick<FakeColumn, "type" | "length" | "scale">, settings: ValueSettings): Domain {
  const { type, length, scale } = column;
  const template = (settings.templates as Record<string, string[] | undefined>)[type.name];
  if (template) return oneOf(template);
  switch (type.name) {
    case "null":
      return { random: () => null };
    case "boolean":
      return oneOf(["0", "1"]);
    case "string":
      return words(length ?? settings.stringLength);
    case "bytes":
      return spelled(words(length ?? settings.bytesLength), (text) => Buffer.from(text).toString("hex"));
    case "json":
      return spelled(words(settings.stringLength), (text) => JSON.stringify(text));
    case "uuid":
      return uuids();
    case "tinyint":
    case "smallint":
    case "int":
    case "bigint":
      return integers(settings.ranges[type.name]);
    case "float":
    case "double":
      return floats(settings.ranges[type.name], type.name === "float", scale);
    case "decimal":
      return decimals(type.precision ?? 38, type.scale ?? 18);
    case "date":
      return times(DATE_PARTS, settings);
    case "time":
      return times(CLOCK_PARTS, settings);
    case "timestamp":
    case "timestamp_tz":
      return times([...DATE_PARTS, ...CLOCK_PARTS], settings);
    default:
      return nested(type as NestedType, settings);
  }
}

function oneOf(values: string[]): Domain {
  const unlike = [...new Map(values.map((value) => [value.toLowerCase().trimEnd(), value])).values()];
  return {
    random: (dice) => dice.pick(values),
    distinct: { count: unlike.length, at: (index) => unlike[index] as string },
  };
}

function spelled({ random, distinct }: Domain, spell: (text: string) => string): Domain {
  return {
    random: (dice) => spell(random(dice) as string),
    distinct: distinct && { count: distinct.count, at: (index) => spell(distinct.at(index)) },
  };
}

function words(length: number): Domain {
  const base = LOWER_CASE.length;
  const letter = (digit: string) => LOWER_CASE[Number.parseInt(digit, base)] as string;
  return {
    random: (dice) => dice.word(LETTERS, length),
    distinct: {
      count: base ** length,
      at: (index) => (length === 0 ? "" : index.toString(base).replace(/./g, letter).padStart(length, "a")),
    },
  };
}

function uuids(): Domain {
  const uuid = (digits: string) => digits.replace(/^(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-8$4-");
  return {
    random: (dice) => uuid(dice.word(HEX_DIGITS, 30)),
    distinct: { count: Infinity, at: (index) => uuid(index.toString(16).padStart(30, "0")) },
  };
}

function integers([min, max]: [string, string]): Domain {
  const low = BigInt(min);
  const count = BigInt(max) - low + 1n;
  const distinct = { count: Number(count), at: (index: number) => String(low + BigInt(index)) };
  const first = Number(low);
  const isSmall = count <= 2 ** 32 && Math.abs(first) < 2 ** 52;
  if (isSmall) return { random: (dice) => String(first + dice.below(distinct.count)), distinct };
  return { random: (dice) => String(low + dice.bigBelow(count)), distinct };
}

function floats(range: [string, string], isSingle: boolean, scale: number | undefined): Domain {
  const min = Number(range[0]);
  const max = Number(range[1]);
  return {
    random(dice) {
      const share = dice.fraction();
      // Not `max - min`, which can overflow.
      const drawn = min * (1 - share) + max * share;
      const rounded = scale === undefined ? drawn : Number(drawn.toFixed(scale));
      const value = Math.min(max, Math.max(min, rounded));
      return floatText(isSingle ? shortestFloat32(value) : value);
    },
  };
}

function decimals(precision: number, scale: number): Domain {
  function withPoint(digits: string): string {
    const whole = digits.slice(0, precision - scale).replace(/^0+/, "") || "0";
    return scale === 0 ? whole : `${whole}.${digits.slice(-scale)}`;
  }
  return {
    random: (dice) => withPoint(dice.word(DIGITS, precision)),
    distinct: { count: 10 ** precision, at: (index) => withPoint(String(index).padStart(precision, "0")) },
  };
}

const SEPARATORS = { year: "", month: "-", day: "-", hour: " ", minute: ":", second: ":" };

function times(parts: TimePart[], { timeParts }: ValueSettings): Domain {
  const choices = parts.map((part, at) => {
    const separator = at === 0 ? "" : SEPARATORS[part];
    return [...new Set(timeParts[part])].map((each) => separator + String(each).padStart(part === "year" ? 4 : 2, "0"));
  });
  function at(index: number): string {
    let text = "";
    let rest = index;
    for (const values of choices.toReversed()) {
      text = values[rest % values.length] + text;
      rest = Math.floor(rest / values.length);
    }
    return text;
  }
  return {
    random: (dice) => choices.reduce((text, values) => text + dice.pick(values), ""),
    distinct: { count: choices.reduce((count, values) => count * values.length, 1), at },
  };
}

type NestedType = Extract<FieldType, { name: "array" | "map" | "row" }>;

function nested(type: NestedType, settings: ValueSettings): Domain {
  const inner = (each: FieldType) => domainOf({ type: each }, settings);
  if (type.name === "array") {
    const { random } = inner(type.element);
    const size = { length: settings.arraySize };
    return {
      random: (dice) =>
        jsonArray(
          Array.from(size, () => random(dice)),
          type.element,
        ),
    };
  }
  if (type.name === "row") {
    const fields = type.fields.map(([name, field]) => ({ name, field, domain: inner(field) }));
    return {
      random: (dice) => jsonObject(fields.map(({ name, field, domain }) => [name, domain.random(dice), field])),
    };
  }
  const keys = inner(type.key);
  const values = inner(type.value);
  const size = { length: settings.mapSize };
  return {
    random: (dice) =>
      jsonObject(Array.from(size, () => [mapKey(keys.random(dice), type.key), values.random(dice), type.value])),
  };
}
