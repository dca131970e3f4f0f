/**
 * The types that every dialect maps to and from. A field states a limit of the column, so a type
 * with no fields holds everything of its kind. Each kind has one canonical byte form, given below.
 * All but `bytes` and `spatial` are UTF-8 text.
 */
export type LogicalType =
  /** `1` or `0`. */
  | { kind: "boolean" }
  | IntegerType
  | DecimalType
  | FloatType
  | TextType
  /** The bytes themselves. A `fixed` column pads shorter values. */
  | { kind: "bytes"; length?: number; fixed?: boolean }
  /** A string of `0` and `1`. */
  | { kind: "bits"; length?: number; fixed?: boolean }
  | CalendarType
  /** `HH:MM:SS[.fraction]`, up to `24:00:00`. */
  | { kind: "time"; precision: number; endsBeforeMidnight?: boolean }
  | IntervalType
  /** 36 characters in lower case. */
  | { kind: "uuid" }
  | JsonType
  /** The label. */
  | { kind: "enum"; values: readonly string[]; charset?: TextType["charset"] }
  /**
   * A JSON array, nested for each dimension. Finite integers and floats are numbers, booleans are
   * booleans and other elements are strings. Bounds that don't start at 1 go in front: `[0:1]=[7,8]`.
   * With `dimensions`, every element is nested that deep, and no array has bounds.
   */
  | { kind: "array"; element: LogicalType; dimensions?: number }
  /** A little-endian SRID in four bytes, then well-known binary. */
  | { kind: "spatial" }
  /** The server's own text. As a target, it takes any value and leaves the parsing to the server. */
  | OtherType;

/** A type that only its own engine knows. Its values are the server's text. */
export interface OtherType {
  kind: "other";
  fractionDigits?: number;
  /** The text is extended well-known binary in hexadecimal, so a `spatial` value is converted to that. */
  extendedWkb?: boolean;
}

/** Decimal digits with an optional `-`. */
export interface IntegerType {
  kind: "integer";
  bits: number;
  signed: boolean;
  /** If set, the column holds only 0 and this range, which is narrower than `bits` allows. */
  range?: readonly [number, number];
}

/** Plain digits with an optional `-` and `.`, or `NaN`, `Infinity` or `-Infinity`. */
export interface DecimalType {
  kind: "decimal";
  precision?: number;
  scale?: number;
  /** The column stores fractions as 64-bit floats, so it holds only those that survive the round trip. */
  storedAsFloat?: boolean;
  unsigned?: boolean;
  noNaN?: boolean;
  noInfinity?: boolean;
}

/** Text that parses to the value at this width, or `NaN`, `Infinity` or `-Infinity`. */
export interface FloatType {
  kind: "float";
  bits: 32 | 64;
  /** The column rounds to this many places. */
  scale?: number;
  unsigned?: boolean;
  noNaN?: boolean;
  noInfinity?: boolean;
}

/** The characters themselves. */
export interface TextType {
  kind: "text";
  /** In code points. */
  length?: number;
  /** In bytes of UTF-8. */
  maxBytes?: number;
  /** The column pads or strips trailing spaces. */
  fixed?: boolean;
  noNul?: boolean;
  /** The characters that it holds, as the inside of a regular expression's `[...]`. ASCII is always included. */
  characters?: string;
  /** The column stores text that looks like a number as that number, so `007` becomes `7`. */
  convertsNumerals?: boolean;
  /** The column is known to hold bytes that aren't UTF-8. */
  malformed?: boolean;
  /**
   * The column's character set, if it has bytes that don't come back from Unicode. A value that lost a character on
   * the way is followed by the byte FF and its stored bytes. In a change, one that only lost its spelling has FE.
   */
  charset?: string;
}

/**
 * `YYYY-MM-DD`, followed by ` HH:MM:SS[.fraction]` unless it is a date, and by ` BC` before year 1.
 * Or `infinity` or `-infinity`. A timestamp is a wall-clock time, and an instant is in UTC.
 */
export interface CalendarType {
  kind: "date" | "timestamp" | "instant";
  /** Fraction digits; 0 for a date. */
  precision: number;
  /** The first and last value, with years of four digits. */
  range?: readonly [string, string];
  /** The column rounds to multiples of this within each minute, and prints them to the nearest millisecond. */
  tickMilliseconds?: number;
  /** The column also holds dates that no calendar has, such as `0000-00-00` and `2021-02-30`. */
  zeroDates?: boolean;
}

/** `[N years] [N mons] [N days] [-]H:MM:SS[.fraction]`, with any part left out and each signed by itself. */
export interface IntervalType {
  kind: "interval";
  precision: number;
  /** The column holds only the `H:MM:SS` part, up to this many hours either way. */
  maxHours?: number;
  /** The column drops whatever is finer than this. */
  unit?: "year" | "month" | "day" | "hour" | "minute";
  /** The column also holds `infinity` and `-infinity`. */
  infinite?: boolean;
}

/** The document's text. */
export interface JsonType {
  kind: "json";
  /** The column parses documents, so it drops repeated keys and stores numbers as this type. */
  parsedNumbers?: "decimal" | "float";
  noNul?: boolean;
  maxDepth?: number;
  charset?: TextType["charset"];
}

/** The lowest and highest value of an integer type. */
export function integerRange(type: IntegerType): [bigint, bigint] {
  if (type.range) return [0n, BigInt(type.range[1])];
  const span = 1n << BigInt(type.bits - (type.signed ? 1 : 0));
  return [type.signed ? -span : 0n, span - 1n];
}

/** The digits on each side of the point, or nothing for an unbounded decimal. A scale may be negative. */
export function decimalDigits(type: DecimalType | IntegerType): { whole: number; fraction: number } | undefined {
  if (type.kind === "integer") return { whole: String(integerRange(type)[1]).length, fraction: 0 };
  if (type.precision === undefined) return undefined;
  const scale = type.scale ?? 0;
  return { whole: Math.max(0, type.precision - scale), fraction: Math.max(0, scale) };
}

/** The most that a text type holds, in characters and in bytes of UTF-8. */
export function textCapacity(type: TextType): { characters: number; bytes: number } {
  const length = type.length ?? Infinity;
  const maxBytes = type.maxBytes ?? Infinity;
  return { characters: Math.min(length, maxBytes), bytes: Math.min(length * 4, maxBytes) };
}

/** Whether the canonical form is bytes, and not UTF-8 text. */
export function isBinary(type: LogicalType): boolean {
  return type.kind === "bytes" || type.kind === "spatial";
}
