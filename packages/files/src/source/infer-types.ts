// Finds a type that holds every value of a column exactly.

import { readCalendar, readNumber, shown, survivesAsFloat, Unreadable } from "@tableferry/changelog/internal";
import { type Column, type LogicalType, parseCalendar } from "@tableferry/sdk";
import { typeName } from "../type-name.js";
import { type InputFile, textColumn } from "./input-file.js";

export type ValueKind =
  "integer" | "decimal" | "float" | "date" | "timestamp" | "instant" | "time" | "boolean" | "text" | "blank";

/** In each list, a kind holds the values of those before it. */
const WIDENINGS: ValueKind[][] = [
  ["integer", "decimal", "float"],
  ["date", "timestamp"],
];
const FLOAT_DIGITS = 15;
/** A sign of + and leading zeros mark codes, and so does an e with neither a fraction nor a sign. */
const NUMBER = /^-?(?:0|[1-9][\d.,'’ \u00a0\u202f]*)(?:[.,]\d+)?(?:e[+-]\d+|(?<=[.,]\d+)e\d+)?$/i;
const CLOCK = /^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?$/;

export class ColumnProfile {
  kind: ValueKind = "blank";
  #allFloats = true;
  #hasNanoseconds = false;
  /** The two values that made the column text, if one of them isn't. */
  #unlike: [string, string] | undefined;
  #first = "";

  note(kind: ValueKind, text: string): void {
    if (kind === "blank") return;
    if (this.kind === "blank") {
      this.kind = kind;
      this.#first = text;
    } else if (kind !== this.kind) {
      this.kind = wider(this.kind, kind);
      if (this.kind === "text") this.#unlike ??= [this.#first, text];
    }
    if (kind === "integer" || kind === "decimal" || kind === "float") {
      const mayLoseDigits = text.length > FLOAT_DIGITS || kind === "float";
      if (mayLoseDigits && this.#allFloats) this.#allFloats = survives(text);
    } else if (text.length > FLOAT_DIGITS) {
      this.#hasNanoseconds ||= /:\d\d[.,]\d{7}/.test(text);
    }
  }

  /** The column stays untyped, so a target's own type still wins. */
  column(name: string, input?: InputFile): Column {
    if (this.#unlike && !input?.options.schema?.some(([declared]) => declared === name))
      input?.warn(
        `The column ${name} is text, since it has values as unlike as ${this.#unlike.map(shown).join(" and ")}.`,
      );
    const type = this.#type();
    return type ? { ...textColumn(name), type, nativeType: typeName(type) } : textColumn(name);
  }

  #type(): LogicalType | undefined {
    const { kind } = this;
    if (kind === "blank" || kind === "text") return undefined;
    if (kind === "boolean") return { kind };
    if (kind === "integer") return { kind, bits: 64, signed: true };
    if (kind === "float" && this.#allFloats) return { kind, bits: 64, noNaN: true, noInfinity: true };
    if (kind === "float" || kind === "decimal") return { kind: "decimal", noNaN: true, noInfinity: true };
    return kind === "date" ? { kind, precision: 0 } : { kind, precision: this.#hasNanoseconds ? 9 : 6 };
  }
}

function wider(one: ValueKind, other: ValueKind): ValueKind {
  const kinds = WIDENINGS.find((each) => each.includes(one) && each.includes(other));
  return kinds?.findLast((kind) => kind === one || kind === other) ?? "text";
}

function survives(text: string): boolean {
  const plain = readNumber(text, {});
  return typeof plain === "string" && survivesAsFloat(plain, 64);
}

export const fitsInt64 = (digits: string): boolean =>
  digits.length < 19 || (digits.length <= 20 && BigInt.asIntN(64, BigInt(digits)) === BigInt(digits));

/** Tells what each text of a column spells. One that an option could settle is text, with a warning. */
export function textKinds({ file, options, warn }: InputFile, column: string, ambiguousPoints: boolean) {
  const { decimalSeparator, dateOrder, centuryStart } = options;
  const unsettled = (text: string, option: string): ValueKind => {
    warn(`${file.label}: ${column} stays text, since ${shown(text)} can be read only with the option ${option}.`);
    return "text";
  };

  function numberKind(text: string): ValueKind {
    const plain = readNumber(text, { decimalSeparator, ambiguousPoints });
    if (plain instanceof Unreadable) return plain.settledBy ? unsettled(text, "decimal_separator") : "text";
    if (/e/i.test(text)) return "float";
    return plain.includes(".") || !fitsInt64(plain) ? "decimal" : "integer";
  }

  function calendarKind(text: string): ValueKind {
    let hasZone = true;
    const onNoZone = () => {
      hasZone = false;
    };
    const canonical = readCalendar(text, { kind: "instant", precision: 9 }, dateOrder, onNoZone, centuryStart);
    if (canonical instanceof Unreadable || !parseCalendar(canonical)?.real || /[.,]\d{10}/.test(text)) return "text";
    if (hasZone) return "instant";
    return text.includes(":") ? "timestamp" : "date";
  }

  return (text: string): ValueKind => {
    if (text === "") return "blank";
    if (/^(?:0|-?[1-9]\d{0,17})$/.test(text)) return "integer";
    if (/^\d{4}([-/])\d\d\1\d\d(?:$|[ T])/.test(text)) return calendarKind(text);
    if (/^\d\d?([-/.])\d\d?\1(?:\d{4}|\d\d)(?:$|,? )/.test(text))
      return dateOrder ? calendarKind(text) : unsettled(text, "date_order");
    if (NUMBER.test(text) && text !== "-0") return numberKind(text);
    if (CLOCK.test(text)) return "time";
    return /^(?:true|false)$/i.test(text) ? "boolean" : "text";
  };
}
