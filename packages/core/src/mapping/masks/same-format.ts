// The masks that keep a value's format. Each is a permutation, so distinct values stay distinct.
import { type CalendarType, parseCalendar } from "@tableferry/sdk";
import type { Permutations } from "./permutation.js";

const DIGITS = "0123456789";
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
/** 26 ** 18 is within the sizes that can be permuted. */
const CHUNK = 18;
const DAY_MILLISECONDS = 86_400_000;

/** The first magnitudes that some integer type doesn't hold, above zero and below it. */
const POSITIVE_LIMITS = [7, 8, 15, 16, 23, 24, 31, 32, 63, 64].map((bits) => 1n << BigInt(bits));
const NEGATIVE_LIMITS = [7, 15, 23, 31, 63].map((bits) => (1n << BigInt(bits)) + 1n);

function permuteSymbols(symbols: string, alphabet: string, permutations: Permutations): string {
  const radix = BigInt(alphabet.length);
  let result = "";
  for (let at = 0; at < symbols.length; at += CHUNK) {
    const chunk = symbols.slice(at, at + CHUNK);
    const number = [...chunk].reduce((sum, symbol) => sum * radix + BigInt(alphabet.indexOf(symbol)), 0n);
    const permuted = permutations.apply(number, radix ** BigInt(chunk.length));
    const places = permuted.toString(alphabet.length).padStart(chunk.length, "0");
    result += alphabet === DIGITS ? places : [...places].map((place) => alphabet[Number.parseInt(place, 36)]).join("");
  }
  return result;
}

/** Replaces the digits of a text, or its letters if it has no digits. */
export function permuteText(text: string, permutations: Permutations): string {
  const hasDigits = /\d/.test(text);
  const pattern = hasDigits ? /\d/g : /[a-z]/gi;
  const symbols = text.match(pattern)?.join("").toLowerCase() ?? "";
  const permuted = permuteSymbols(symbols, hasDigits ? DIGITS : LETTERS, permutations);
  let next = 0;
  return text.replace(pattern, (old) => {
    const symbol = permuted.charAt(next++);
    return old === old.toLowerCase() ? symbol : symbol.toUpperCase();
  });
}

/** Keeps the sign and the number of digits, and fits every integer type that holds the original. Zero stays. */
export function permuteInteger(text: string, permutations: Permutations): string {
  const [, sign = "", digits = "", rest = ""] = /^(-?)0*(\d{0,20})(\d*)$/.exec(text) ?? [];
  if (digits === "") return "0";
  const magnitude = BigInt(digits);
  let low = 10n ** BigInt(digits.length - 1);
  let high = low * 10n;
  for (const limit of sign ? NEGATIVE_LIMITS : POSITIVE_LIMITS) {
    if (limit > low && limit <= magnitude) low = limit;
    if (limit < high && limit > magnitude) high = limit;
  }
  const permuted = low + permutations.apply(magnitude - low, high - low);
  return `${sign}${permuted}${permuteSymbols(rest, DIGITS, permutations)}`;
}

/** Permutes both sides of the point. The fraction goes without trailing zeros, in which engines differ. */
export function permuteDecimal(text: string, permutations: Permutations): string {
  const [, sign = "", whole, fraction = ""] = /^(-?)(\d+)(?:\.(\d*?)0*)?$/.exec(text) ?? [];
  // NaN and the infinities say nothing of anybody.
  if (whole === undefined) return text;
  const permuted = sign + permuteInteger(sign + whole, permutations).replace("-", "");
  if (fraction === "") return permuted;
  // Reversed, a fraction has no leading zero, just as an integer.
  const reversed = (digits: string) => [...digits].reverse().join("");
  return `${permuted}.${reversed(permuteInteger(reversed(fraction), permutations))}`;
}

/** Moves a date to another day of its year, within the type's range. The time of day stays. */
export function permuteDay(text: string, { range }: CalendarType, permutations: Permutations): string {
  const parts = parseCalendar(text);
  if (!parts) return text;
  const [year = ""] = text.split("-");
  const rest = text.slice(year.length + 6);
  if (!parts.real) return `${year}-00-00${rest}`;
  // The calendar repeats after 400 years, which keeps `Date` within its range.
  const like = 2000 + ((parts.bc ? 1 - parts.year : parts.year) % 400);
  const first = Date.UTC(like, 0, 1);
  const days = BigInt((Date.UTC(like + 1, 0, 1) - first) / DAY_MILLISECONDS);
  let day = BigInt((Date.parse(`${like}-${parts.monthDay}`) - first) / DAY_MILLISECONDS);
  for (;;) {
    day = permutations.apply(day, days, `year ${like}`);
    const moved = `${year}-${new Date(first + Number(day) * DAY_MILLISECONDS).toISOString().slice(5, 10)}${rest}`;
    if (!range || (moved >= range[0] && moved <= range[1]) || moved === text) return moved;
  }
}
