// Exact decimals, with PostgreSQL's NaN and infinities.

import { plainDecimal } from "@tableferry/sdk";
import { divisionByZero } from "./failure.js";
import * as integer from "./integer.js";

export type Rounding = "round" | "trunc" | "floor" | "ceil";

/** The most digits that PostgreSQL's numeric has. A longer text would take long to convert. */
const MAX_DIGITS = 131_072 + 16_383;

/** The number `units / 10 ** scale`. `units` may also be NaN or an infinity. */
export class Decimal {
  constructor(
    readonly units: integer.Integer,
    readonly scale: number,
  ) {}

  /** It takes an exponent too. */
  static parse(text: string): Decimal | undefined {
    const special = parseSpecial(text);
    if (special !== undefined) return new Decimal(special, 0);
    const plain = text.length > MAX_DIGITS ? undefined : plainDecimal(text);
    if (plain === undefined) return undefined;
    const [whole, fraction = ""] = plain.split(".");
    return new Decimal(integer.fromBigInt(BigInt(whole + fraction)), fraction.length);
  }

  /** The shortest decimal that gives this float again. */
  static fromFloat(value: number): Decimal {
    return Decimal.parse(String(value)) as Decimal;
  }

  get isFinite(): boolean {
    return typeof this.units === "bigint" || Number.isFinite(this.units);
  }

  plus(other: Decimal): Decimal {
    if (!this.isFinite || !other.isFinite) return new Decimal(this.#sign + other.#sign, 0);
    const scale = Math.max(this.scale, other.scale);
    return new Decimal(integer.add(this.#unitsAt(scale), other.#unitsAt(scale)), scale);
  }

  negated(): Decimal {
    return new Decimal(-this.units, this.scale);
  }

  times(other: Decimal): Decimal {
    if (!this.isFinite || !other.isFinite) return new Decimal(this.#sign * other.#sign, 0);
    return new Decimal(integer.multiply(this.units, other.units), this.scale + other.scale);
  }

  /** Rounded to `scale` places, which are at least this number's own. */
  dividedBy(other: Decimal, scale: number): Decimal {
    if (other.units === 0 && !Number.isNaN(this.units)) divisionByZero();
    if (!this.isFinite || !other.isFinite) return new Decimal(this.#sign / other.#sign, 0);
    return new Decimal(roundedQuotient(this.#unitsAt(scale + other.scale), other.units, "round"), scale);
  }

  remainder(other: Decimal): Decimal {
    if (other.units === 0 && !Number.isNaN(this.units)) divisionByZero();
    if (!this.isFinite || Number.isNaN(other.units)) return new Decimal(Number.NaN, 0);
    if (!other.isFinite) return this;
    const scale = Math.max(this.scale, other.scale);
    return new Decimal(integer.remainder(this.#unitsAt(scale), other.#unitsAt(scale)), scale);
  }

  /** With exactly so many places. Fewer than none round to tens, hundreds and so on. */
  toPlaces(places: number, rounding: Rounding = "round"): Decimal {
    if (places === this.scale || !this.isFinite) return this;
    if (places > this.scale) return new Decimal(this.#unitsAt(places), places);
    const units = roundedQuotient(this.units, integer.powerOfTen(this.scale - places), rounding);
    return places >= 0
      ? new Decimal(units, places)
      : new Decimal(integer.multiply(units, integer.powerOfTen(-places)), 0);
  }

  compare(other: Decimal): number {
    if (!this.isFinite || !other.isFinite) return compareFloats(this.#sign, other.#sign);
    const scale = Math.max(this.scale, other.scale);
    const own = this.#unitsAt(scale);
    const others = other.#unitsAt(scale);
    return own < others ? -1 : Number(own > others);
  }

  toFloat(): number {
    const divisor = integer.POWERS_OF_TEN[this.scale];
    // Adding 0 turns -0 into 0.
    return typeof this.units === "number" && divisor ? this.units / divisor + 0 : Number(this.toString());
  }

  toString(): string {
    const { units, scale } = this;
    if (scale === 0) return String(units);
    const digits = String(integer.abs(units)).padStart(scale + 1, "0");
    return `${units < 0 ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  }

  /** -1, 0 or 1 for a finite number, which is all that counts beside one that isn't. */
  get #sign(): number {
    return this.isFinite ? Math.sign(Number(this.units)) : (this.units as number);
  }

  #unitsAt(scale: number): integer.Integer {
    return scale === this.scale ? this.units : integer.multiply(this.units, integer.powerOfTen(scale - this.scale));
  }
}

/** `round` takes a half away from zero. */
function roundedQuotient(dividend: integer.Integer, divisor: integer.Integer, rounding: Rounding): integer.Integer {
  const cut = integer.quotient(dividend, divisor);
  const rest = integer.abs(integer.remainder(dividend, divisor));
  if (rest === 0 || rounding === "trunc") return cut;
  const isNegative = dividend < 0 !== divisor < 0;
  const isHalfOrMore = integer.multiply(rest, 2) >= integer.abs(divisor);
  const goesAway = rounding === "round" ? isHalfOrMore : isNegative === (rounding === "floor");
  return goesAway ? integer.add(cut, isNegative ? -1 : 1) : cut;
}

/** NaN or an infinity, in any of PostgreSQL's spellings. */
export function parseSpecial(text: string): number | undefined {
  if (/^nan$/i.test(text)) return Number.NaN;
  if (!/^[+-]?inf(?:inity)?$/i.test(text)) return undefined;
  return text.startsWith("-") ? -Infinity : Infinity;
}

/** As in PostgreSQL, NaN is equal to itself and greater than any other number. */
export function compareFloats(a: number, b: number): number {
  if (a < b) return -1;
  if (a > b) return 1;
  return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}
