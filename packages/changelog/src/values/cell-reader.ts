import { type Column, isJson, type LogicalType, spellOption, splitArrayBounds } from "@tableferry/sdk";
import { errorAt, type Input, shown } from "../input.js";
import { type NumberStyle, readNumber, survivesAsFloat } from "./numbers.js";
import { readCalendar, readInterval, readTime } from "./times.js";
import { type Parsed, Unreadable } from "./unreadable.js";

const AS_WRITTEN: LogicalType["kind"][] = ["text", "enum", "bits", "other"];
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
const CLOCK_SHAPE = Buffer.from("9999-19-39 29:59:59.999999999");
const BOOLEAN = /^(?:(1|t|true|y|yes)|0|f|false|n|no)$/i;

/** Parses one column's values from text. Core checks whether they are within the type's limits. */
export class CellReader {
  readonly #style: NumberStyle;
  readonly #plainFractions: boolean;
  #hasWarned = false;

  /** Undefined for a column whose text needs no parsing. */
  static of(column: Column, input: Input, ambiguousPoints = false): CellReader | undefined {
    return AS_WRITTEN.includes(column.type.kind) ? undefined : new CellReader(column, input, ambiguousPoints);
  }

  private constructor(
    readonly column: Column,
    private readonly input: Input,
    ambiguousPoints: boolean,
  ) {
    const decimalSeparator = input.manifest ? "." : input.options.decimalSeparator;
    this.#style = { decimalSeparator, ambiguousPoints };
    this.#plainFractions = decimalSeparator === "." || (decimalSeparator === undefined && !ambiguousPoints);
  }

  /**
   * A fast check, without allocating, that the bytes are already canonical. False only means that they must be parsed.
   * A JSON number always has a decimal point, whatever the options say.
   */
  isCanonical(data: Buffer, start: number, end: number, isJsonNumber = false): boolean {
    const { type } = this.column;
    const fractions = this.#plainFractions || isJsonNumber;
    if (type.kind === "integer" || type.kind === "decimal")
      return isPlainNumber(data, start, end, fractions && type.kind === "decimal");
    if (type.kind === "float")
      return end - start <= (type.bits === 32 ? 6 : 15) && isPlainNumber(data, start, end, fractions);
    if (type.kind === "date") return end - start === 10 && isPlainCalendar(data, start, end);
    return type.kind === "timestamp" && (end - start === 19 || end - start > 20) && isPlainCalendar(data, start, end);
  }

  read(text: string, line: number): string | Uint8Array | null {
    const { kind } = this.column.type;
    const bare = kind === "json" ? text : text.trim();
    // Programs that quote every field quote a missing number too.
    if (bare === "" && kind !== "bytes") return null;
    return this.settle(this.parse(bare, this.#style), text, line);
  }

  /**
   * Returns a parsed value. For an unreadable one it throws, unless the value may be left to the job's `onBadValue`
   * policy.
   */
  settle(parsed: Parsed, text: string, line: number): string | Uint8Array {
    if (!(parsed instanceof Unreadable)) return parsed;
    const { name, type, lenient } = this.column;
    // The brackets make it invalid for every type but bytes, so core will treat it as a bad value.
    if (lenient && !parsed.settledBy && type.kind !== "bytes" && type.kind !== "spatial") return `<${text}>`;
    const orNull = this.input.hasNullOption ? " If it means NULL, name it in the option null." : "";
    const hint =
      parsed.settledBy?.replace("COLUMN", () => name) ??
      parsed.hint ??
      `Correct the value, or give the column another type. In a copy, ${spellOption("onBadValue", "null")} writes NULL in its place.${orNull}`;
    throw errorAt(this.input.file, line, `the value ${shown(text)} of ${name} ${parsed.reason}`, hint);
  }

  parse(text: string, style: NumberStyle = {}): Parsed {
    const { type } = this.column;
    const { dateOrder, centuryStart } = this.input.options;
    switch (type.kind) {
      case "boolean": {
        const match = BOOLEAN.exec(text);
        if (!match) return new Unreadable("is neither true nor false");
        return match[1] ? "1" : "0";
      }
      case "integer": {
        // Some databases use integers as their booleans.
        if (/^(true|false)$/i.test(text)) return text.length === 4 ? "1" : "0";
        const plain = readNumber(text, style);
        return plain instanceof Unreadable ? plain : plain.replace(/\.0*$/, "");
      }
      case "decimal":
        return readNumber(text, style);
      case "float": {
        const plain = readNumber(text, style);
        if (plain instanceof Unreadable || !/\d$/.test(plain)) return plain;
        if (Number(plain) === 0 && text.startsWith("-") && !/[1-9]/.test(plain)) return "-0";
        if (this.input.manifest || survivesAsFloat(plain, type.bits)) return String(Number(plain));
        const hint = `To have it rounded, declare ?schema={"COLUMN":"decimal"} and pass ${spellOption("onBadValue", "nearest")}.`;
        return new Unreadable(`has more digits than a float of ${type.bits} bits keeps`, hint);
      }
      case "date":
      case "timestamp":
      case "instant":
        return readCalendar(text, type, dateOrder, () => this.#warnOfUtc(), centuryStart);
      case "time":
        return readTime(text);
      case "interval":
        return readInterval(text);
      case "uuid": {
        const digits = /^\{?([\da-f]{8})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{12})\}?$/.exec(
          text.toLowerCase(),
        );
        return digits?.slice(1).join("-") ?? new Unreadable("is not a UUID");
      }
      case "json":
        return isJson(text) ? text : new Unreadable("is not JSON");
      case "array": {
        const [, json] = splitArrayBounds(text);
        return json.startsWith("[") && isJson(json) ? text : new Unreadable("is not a JSON array");
      }
      case "bytes":
      case "spatial": {
        const hex = /^\\x([\da-fA-F]*)$/.exec(text)?.[1];
        if (hex !== undefined && hex.length % 2 === 0) return Buffer.from(hex, "hex");
        // Some programs print bytes as `0x...`, which would pass for base64.
        if (/^0x[\da-fA-F]{6,}$/.test(text) && !this.input.manifest)
          return new Unreadable("starts with 0x, where hexadecimal digits need \\x");
        return readBase64(text) ?? new Unreadable("is neither base64 nor \\x and hexadecimal digits");
      }
      default:
        return text;
    }
  }

  #warnOfUtc(): void {
    const { file, warn } = this.input;
    if (!this.#hasWarned)
      warn(`${file.label}: ${this.column.name} has times without a time zone, which are taken as UTC.`);
    this.#hasWarned = true;
  }
}

export function readBase64(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, "base64");
  return bytes.toString("base64") === text ? bytes : undefined;
}

function isPlainNumber(data: Buffer, start: number, end: number, fractions: boolean): boolean {
  const first = data[start] === MINUS ? start + 1 : start;
  if (first >= end) return false;
  if (data[first] === ZERO && (first > start || (first + 1 < end && data[first + 1] !== POINT))) return false;
  let point = fractions;
  for (let at = first; at < end; at++) {
    const byte = data[at] as number;
    if (byte === POINT && point && at > first && at < end - 1) point = false;
    else if (byte < ZERO || byte > NINE) return false;
  }
  return true;
}

function isPlainCalendar(data: Buffer, start: number, end: number): boolean {
  if (end - start > CLOCK_SHAPE.length || data[start] === ZERO) return false;
  for (let at = start; at < end; at++) {
    const byte = data[at] as number;
    const most = CLOCK_SHAPE[at - start] as number;
    if (most >= ZERO && most <= NINE ? byte < ZERO || byte > most : byte !== most) return false;
  }
  const pair = (at: number) => (data[start + at] as number) * 10 + (data[start + at + 1] as number) - 11 * ZERO;
  return pair(5) <= 12 && pair(8) <= 31 && (end - start === 10 || pair(11) <= 23);
}
