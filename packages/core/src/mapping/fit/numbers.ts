import type { DecimalType, FloatType, IntegerType, LogicalType, RowBatch } from "@tableferry/sdk";
import { decimalDigits, floatText, integerRange, plainDecimal } from "@tableferry/sdk";
import { shortestFloat32 } from "@tableferry/sdk/internal";
import { wideEnough } from "../types/wide-enough.js";
import { type Compiled, type Fitted, Misfit, misfitNear, type ValueFit } from "./value-fit.js";

const NUMERIC_SOURCES = ["boolean", "integer", "decimal", "float", "bits", "text", "enum", "other"];
export const MINUS = 45;
export const POINT = 46;
export const ZERO = 48;
export const NINE = 57;
const isSpecial = (text: string) => text === "NaN" || text === "Infinity" || text === "-Infinity";

/** Removes trailing zeros from a number's fraction. */
export function trimZeros(plain: string): string {
  return plain.includes(".") ? plain.replace(/\.?0*$/, "") : plain;
}

/** Makes a converter that passes a cell to `fit` as a decimal without an exponent, or as NaN or an infinity. */
function viaDigits(source: LogicalType, fit: (plain: string) => Fitted): (cell: Buffer) => Fitted {
  return (cell) => {
    const text = cell.toString();
    if (isSpecial(text)) return fit(text);
    if (source.kind === "bits") return text ? fit(String(BigInt(`0b${text}`))) : new Misfit("is not a number");
    const short = source.kind === "float" && source.bits === 32 ? String(shortestFloat32(Number(text))) : text;
    const plain = plainDecimal(short.trim());
    if (plain === undefined) return new Misfit("is not a number");
    // As a number, the text `007` would come back as `7`.
    const changesSpelling = plain !== text && ["text", "enum", "other"].includes(source.kind);
    return changesSpelling ? misfitNear("would not read the same as a number", fit(plain)) : fit(plain);
  };
}

function hasOddValues(source: LogicalType, target: DecimalType | FloatType): boolean {
  if (source.kind === "integer") return target.unsigned === true && source.signed;
  if (source.kind !== "decimal" && source.kind !== "float") return true;
  return (["noNaN", "noInfinity", "unsigned"] as const).some((limit) => target[limit] && !source[limit]);
}

/** Fast checks that cells are plain decimals with at most this many whole and fraction digits. */
function withinDigits(whole: number, fraction: number, signed: boolean): Pick<ValueFit, "passes" | "allPass"> {
  // Small integers keep the arithmetic out of floats.
  const most = { whole: Math.min(whole, 2 ** 29), fraction: fraction === 0 ? -1 : Math.min(fraction, 2 ** 29), signed };
  return {
    passes: (data, start, end) => isWithin(data, start, end, most),
    allPass: (batch, column) => areWithin(batch, column, most),
  };
}

interface DigitLimits {
  whole: number;
  /** -1 where even a point is too much. */
  fraction: number;
  signed: boolean;
}

function isWithin(data: Buffer, start: number, end: number, { whole, fraction, signed }: DigitLimits): boolean {
  const first = signed && data[start] === MINUS ? start + 1 : start;
  let point = end;
  for (let at = first; at < end; at++) {
    const byte = data[at] as number;
    if ((byte ^ ZERO) <= 9) continue;
    if (byte !== POINT || point !== end) return false;
    point = at;
  }
  return point > first && point - first <= whole && end - point - 1 <= fraction;
}

function areWithin({ data, cells, rowCount, schema }: RowBatch, column: number, most: DigitLimits): boolean {
  const stride = 2 * schema.columns.length;
  for (let row = 0, at = 2 * column; row < rowCount; row++, at += stride) {
    const start = cells[at] as number;
    if (start >= 0 && !isWithin(data, start, cells[at + 1] as number, most)) return false;
  }
  return true;
}

/** True if every value of the column ends in a digit, and so none is `NaN` or infinite. */
function endInDigits({ data, cells, rowCount, schema }: RowBatch, column: number): boolean {
  const stride = 2 * schema.columns.length;
  for (let row = 0, at = 2 * column; row < rowCount; row++, at += stride) {
    if ((cells[at] as number) >= 0 && (data[(cells[at + 1] as number) - 1] as number) > NINE) return false;
  }
  return true;
}

/** Fits a decimal to a fixed-point type. `min` and `max` are in units of `10 ** -scale`. */
function fitScaled(plain: string, scale: number, min: bigint, max: bigint): Fitted {
  const format = (units: bigint) => plainDecimal(`${units}e${-scale}`) as string;
  if (plain === "NaN") return new Misfit("is not a number");
  if (isSpecial(plain)) return new Misfit("is infinite", format(plain.startsWith("-") ? min : max));
  const [whole = "", fraction = ""] = (plainDecimal(`${plain}e${scale}`) as string).split(".");
  const awayFromZero = plain.startsWith("-") ? -1n : 1n;
  const units = BigInt(whole) + (fraction >= "5" ? awayFromZero : 0n);
  if (units < min || units > max) return new Misfit("is out of range", format(units < min ? min : max));
  return /[1-9]/.test(fraction) ? new Misfit("would be rounded", format(units)) : format(units);
}

export function fitInteger(source: LogicalType, target: IntegerType, trusted: boolean): Compiled {
  if (!NUMERIC_SOURCES.includes(source.kind)) return undefined;
  if (trusted && (wideEnough(target, source) || (source.kind === "boolean" && !target.range))) return null;
  const [min, max] = integerRange(target);
  const quick = !target.range && (source.kind === "integer" || source.kind === "decimal");
  return {
    ...(quick && withinDigits(String(max).length - 1, 0, target.signed)),
    convert: viaDigits(source, (plain) =>
      fitScaled(plain, 0, target.range && Number(plain) !== 0 ? BigInt(target.range[0]) : min, max),
    ),
  };
}

export function fitBoolean(source: LogicalType, trusted: boolean): Compiled {
  if (!NUMERIC_SOURCES.includes(source.kind)) return undefined;
  if (trusted && source.kind === "boolean") return null;
  const asNumber = viaDigits(source, (plain) => {
    const bit = trimZeros(plain);
    return bit === "0" || bit === "1" ? bit : new Misfit("is neither 0 nor 1", plain === "NaN" ? undefined : "1");
  });
  return {
    passes: (data, start, end) => end - start === 1 && (data[start] === ZERO || data[start] === ZERO + 1),
    convert(cell) {
      const word = /^(?:(t|true)|f|false)$/i.exec(cell.toString());
      if (!word) return asNumber(cell);
      return word[1] ? "1" : "0";
    },
  };
}

export function fitDecimal(source: LogicalType, target: DecimalType, trusted: boolean): Compiled {
  if (!NUMERIC_SOURCES.includes(source.kind)) return undefined;
  if (trusted && wideEnough(target, source) && !hasOddValues(source, target)) return null;
  const { precision, scale = 0 } = target;
  const { whole = Infinity, fraction = Infinity } = decimalDigits(target) ?? {};
  const max = 10n ** BigInt(precision ?? 0) - 1n;
  const quick = (source.kind === "integer" || source.kind === "decimal") && scale >= 0 && !target.storedAsFloat;
  const onlySpecials = trusted && wideEnough(target, source) && !target.unsigned;
  return {
    ...(quick && withinDigits(whole, fraction, !target.unsigned)),
    ...(quick && onlySpecials && { allPass: endInDigits }),
    convert: viaDigits(source, (plain) => {
      if (isSpecial(plain) && !(plain === "NaN" ? target.noNaN : target.noInfinity)) return plain;
      if (precision !== undefined) return fitScaled(plain, scale, target.unsigned ? 0n : -max, max);
      if (isSpecial(plain)) return new Misfit("is not a finite number");
      if (!target.storedAsFloat) return plain;
      const short = trimZeros(plain);
      const stored = plainDecimal(String(Number(plain)));
      const asInteger = !short.includes(".") && BigInt.asIntN(64, BigInt(short)) === BigInt(short);
      return asInteger || stored === short ? plain : new Misfit("would be rounded to a float", stored);
    }),
  };
}

export function fitFloat(source: LogicalType, target: FloatType, trusted: boolean): Compiled {
  if (!NUMERIC_SOURCES.includes(source.kind)) return undefined;
  const sameWidth = source.kind === "float" && source.bits === target.bits && wideEnough(target, source);
  if (trusted && sameWidth && !hasOddValues(source, target)) return null;
  const largest = target.bits === 32 ? 3.4028234663852886e38 : Number.MAX_VALUE;

  /** `isSame` says whether the float that would be stored still equals the source's value. */
  const fit = (value: number, isSame: (stored: number) => boolean): Fitted => {
    if (Number.isNaN(value)) return target.noNaN ? new Misfit("is not a number") : "NaN";
    if (target.unsigned && value < 0) return new Misfit("is negative", "0");
    let stored = target.scale === undefined ? value : Number(value.toFixed(target.scale));
    if (target.bits === 32) stored = Math.fround(stored);
    if (Number.isFinite(stored))
      return isSame(stored) ? floatText(stored) : new Misfit("would be rounded", floatText(stored));
    if (isSame(stored) && !target.noInfinity) return String(stored);
    return new Misfit(isSame(stored) ? "is infinite" : "is out of range", String(Math.sign(value) * largest));
  };

  if (source.kind !== "float") {
    const printed = (stored: number) => String(target.bits === 32 ? shortestFloat32(stored) : stored);
    return {
      convert: viaDigits(source, (plain) =>
        fit(Number(plain), (stored) => (plainDecimal(printed(stored)) ?? printed(stored)) === trimZeros(plain)),
      ),
    };
  }
  const endsInDigit = (data: Buffer, _: number, end: number) =>
    (data[end - 1] as number) >= ZERO && (data[end - 1] as number) <= NINE;
  return {
    passes: sameWidth && !target.unsigned ? endsInDigit : undefined,
    neverFails: trusted && wideEnough(target, source) && !hasOddValues(source, target),
    convert(cell) {
      const text = cell.toString();
      const value = source.bits === 32 ? Math.fround(Number(text)) : Number(text);
      if (Number.isNaN(value) && text !== "NaN") return new Misfit("is not a number");
      return fit(value, (stored) => stored === value);
    },
  };
}
