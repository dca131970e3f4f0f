import { parseCalendar } from "@tableferry/sdk";
import {
  type FakeColumn,
  NUMBER_TYPES,
  type NumberType,
  type TimePart,
  type ValueSettings,
} from "../../fake/fake-table.js";
import type { FAKE_TABLE } from "../options/fake.js";
import type { OptionsOf, ParseContext } from "../read-options.js";
import type { FieldType } from "../schema/field-type.js";
import { formOf, singleCell } from "../schema/read-cell.js";

type Options = OptionsOf<typeof FAKE_TABLE>;

const DEFAULT_SIZE = 5;
const MAX_ROW_SIZE = 16 << 20;
const HIGHEST = {
  tinyint: "127",
  smallint: "32767",
  int: "2147483647",
  bigint: "9223372036854775807",
  float: "3.4028234e38",
  double: "1.7976931348623157e308",
};
/** Each part's option, what it may be, and what it is drawn from without a template. No part follows the clock. */
const TIME_PARTS = {
  year: { option: "date.year.template", allowed: [1, 9999], usual: [2020, 2029] },
  month: { option: "date.month.template", allowed: [1, 12], usual: [1, 12] },
  day: { option: "date.day.template", allowed: [1, 31], usual: [1, 28] },
  hour: { option: "time.hour.template", allowed: [0, 23], usual: [0, 23] },
  minute: { option: "time.minute.template", allowed: [0, 59], usual: [0, 59] },
  second: { option: "time.second.template", allowed: [0, 59], usual: [0, 59] },
} as const;

/** Reads how values are made up, and checks that these columns can hold them. */
export function readValueSettings(
  options: Options,
  columns: FakeColumn[],
  at: number,
  context: ParseContext,
): ValueSettings {
  const types = ["string", ...NUMBER_TYPES] as const;
  const ranges = NUMBER_TYPES.map((type) => [type, readRange(type, options, at, context)]);
  const settings: ValueSettings = {
    stringLength: options.stringLength ?? DEFAULT_SIZE,
    bytesLength: options.bytesLength ?? DEFAULT_SIZE,
    arraySize: options.arraySize ?? DEFAULT_SIZE,
    mapSize: options.mapSize ?? DEFAULT_SIZE,
    ranges: Object.fromEntries(ranges),
    templates: Object.fromEntries(types.map((type) => [type, readTemplate(type, options, at, context)])),
    timeParts: readTimeParts(options, at, context),
  };
  checkSizes(columns, settings, at, context);
  return settings;
}

function readNumber(text: string, type: NumberType, option: string, at: number, { source }: ParseContext): string {
  const cell = singleCell({ kind: "text", at, text }, { name: type });
  if (cell !== undefined) return cell;
  const cause = `${type}.${option} has ${JSON.stringify(text.slice(0, 100))}, which is not a value of that type`;
  throw source.error(at, cause, formOf({ name: type }));
}

function readRange(type: NumberType, options: Options, at: number, context: ParseContext): [string, string] {
  const min = readNumber(options[`${type}Min`] ?? "0", type, "min", at, context);
  const max = readNumber(options[`${type}Max`] ?? HIGHEST[type], type, "max", at, context);
  const areFinite = Number.isFinite(Number(min)) && Number.isFinite(Number(max));
  const valueFrom = type.endsWith("int") ? BigInt : Number;
  if (areFinite && valueFrom(min) <= valueFrom(max)) return [min, max];
  const cause = `${type}.min = ${min} and ${type}.max = ${max} are no range`;
  throw context.source.error(at, cause, "Give two finite numbers, with the lower one as min.");
}

function readTemplate(type: NumberType | "string", options: Options, at: number, context: ParseContext) {
  const { source } = context;
  const template = options[`${type}Template`];
  const mode = options[`${type}Mode`];
  if (!template?.length) {
    if (mode !== "template") return undefined;
    throw source.error(at, `${type}.fake.mode is template, and there is none`, `Add ${type}.template = [...].`);
  }
  if (mode === "range")
    throw source.error(at, `${type}.fake.mode is range, and ${type}.template is set`, "Leave out one of them.");
  if (type === "string") return template;
  if ((options[`${type}Min`] ?? options[`${type}Max`]) !== undefined)
    context.warn(at, `${type}.template gives the values, so ${type}.min and ${type}.max have no effect.`);
  return template.map((text) => readNumber(text, type, "template", at, context));
}

function readTimeParts(options: Options, at: number, { source }: ParseContext): ValueSettings["timeParts"] {
  const entries = Object.entries(TIME_PARTS).map(([part, { option, allowed, usual }]) => {
    const given = options[part as TimePart];
    if (!given?.length) return [part, Array.from({ length: usual[1] - usual[0] + 1 }, (_, step) => usual[0] + step)];
    if (given.every((text) => /^\d+$/.test(text) && Number(text) >= allowed[0] && Number(text) <= allowed[1]))
      return [part, [...new Set(given.map(Number))]];
    throw source.error(at, `${option} must have whole numbers from ${allowed.join(" to ")}`);
  });
  const parts: ValueSettings["timeParts"] = Object.fromEntries(entries);
  const padded = (number: number, width = 2) => String(number).padStart(width, "0");
  const lastDay = padded(Math.max(...parts.day));
  const impossible = parts.year
    .flatMap((year) => parts.month.map((month) => `${padded(year, 4)}-${padded(month)}-${lastDay}`))
    .find((date) => !parseCalendar(date)?.real);
  if (impossible === undefined) return parts;
  const hint = "List only days that every month in date.month.template has.";
  throw source.error(at, `the date templates would give ${impossible}, which is no day`, hint);
}

function checkSizes(columns: FakeColumn[], settings: ValueSettings, at: number, { source }: ParseContext): void {
  const longest = settings.templates.string?.reduce((most, text) => Math.max(most, [...text].length), 0);
  function sizeOf(type: FieldType, length?: number): number {
    if (type.name === "array") return settings.arraySize * (sizeOf(type.element) + 1);
    if (type.name === "map") return settings.mapSize * (sizeOf(type.key) + sizeOf(type.value) + 1);
    if (type.name === "row") return type.fields.reduce((sum, [name, field]) => sum + name.length + sizeOf(field), 0);
    if (type.name === "string" || type.name === "json") return longest ?? length ?? settings.stringLength;
    if (type.name === "decimal") return type.precision ?? 38;
    return type.name === "bytes" ? (length ?? settings.bytesLength) : 8;
  }
  const madeUp = columns.filter(({ constant }) => constant === undefined);
  const short = madeUp.find(({ type, length = Infinity }) => type.name === "string" && length < (longest ?? 0));
  if (short)
    throw source.error(at, `string.template has a value that is too long for ${short.name}`, "Raise its columnLength.");
  if (madeUp.reduce((sum, { type, length }) => sum + sizeOf(type, length), 0) > MAX_ROW_SIZE)
    throw source.error(at, "a row would be larger than the limit of 16 MiB", "Lower the sizes and lengths.");
}
