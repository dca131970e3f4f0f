import { type FloatType, plainDecimal } from "@tableferry/sdk";
import { Unreadable } from "./unreadable.js";

export interface NumberStyle {
  decimalSeparator?: "." | ",";
  ambiguousPoints?: boolean;
}

const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([, '’\u00a0\u202f])\d{3}(?:\1\d{3})*(?:\.\d+)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([. '’\u00a0\u202f])\d{3}(?:\1\d{3})*(?:,\d+)?$/,
};
const WHICH_SEPARATOR = "Say which sign comes before the fraction, with ?decimal_separator=, or ?decimal_separator=.";

/**
 * Parses a number into plain digits, `NaN` or an infinity. Thousands separators are accepted only if the decimal
 * separator is known.
 */
export function readNumber(typed: string, { decimalSeparator, ambiguousPoints }: NumberStyle): string | Unreadable {
  const text = typed.replace(/^\u2212/, "-");
  const special = /^(?:nan|([+-]?)inf(?:inity)?)$/i.exec(text);
  if (special) {
    const [, sign] = special;
    if (sign === undefined) return "NaN";
    return sign === "-" ? "-Infinity" : "Infinity";
  }
  if (decimalSeparator !== undefined) return withSeparator(text, decimalSeparator) ?? new Unreadable("is not a number");
  const plain = plainDecimal(text);
  if (plain !== undefined && ambiguousPoints && GROUPED[","].test(text))
    return new Unreadable("may have a decimal point or a point between thousands", WHICH_SEPARATOR);
  if (plain !== undefined) return plain;
  const readable = withSeparator(text, ",") ?? withSeparator(text, ".");
  return readable
    ? new Unreadable("has a decimal comma or a sign between thousands", WHICH_SEPARATOR)
    : new Unreadable("is not a number");
}

function withSeparator(text: string, separator: "." | ","): string | undefined {
  const between = GROUPED[separator].exec(text)?.[1];
  const bare = between ? text.replaceAll(between, "") : text;
  if (separator === ".") return plainDecimal(bare);
  return bare.includes(".") ? undefined : plainDecimal(bare.replace(",", "."));
}

/** Whether the nearest float, printed with as many digits, gives these plain digits back. */
export function survivesAsFloat(plain: string, bits: FloatType["bits"]): boolean {
  const digits = plain.replace(/[-.]/g, "").replace(/^0+/, "");
  let count = digits.length;
  while (digits[count - 1] === "0") count--;
  if (count === 0) return true;
  const value = Math.abs(bits === 32 ? Math.fround(Number(plain)) : Number(plain));
  if (count > 100 || value === 0 || value === Infinity) return false;
  // The shortest digits aren't always the nearest of their length.
  return [value.toExponential(count - 1), value.toExponential()].some(
    (printed) => printed.replace(/\.|e.*/g, "") === digits.slice(0, count),
  );
}
