// What each mask rule makes of a value. `check-mask.ts` says which columns a rule goes with.
import type { LogicalType } from "@tableferry/sdk";
import type { Mask } from "../../job/shape/format.js";
import { KeyedHash } from "./keyed-hash.js";
import { address, firstName, lastName, token, words } from "./made-up-words.js";
import { Permutations } from "./permutation.js";
import { permuteDay, permuteDecimal, permuteInteger, permuteText } from "./same-format.js";

export const EMAIL_DOMAIN = "@example.com";
/** With 80 bits, a billion values are distinct but for a chance of one in two million. */
export const EMAIL_TOKEN_LENGTH = 16;
const HASH_LENGTH = 32;
/** A number keeps the start that makes it look like one. */
const PHONE_PREFIX = /^(\+\d|00\d|\(?0)(?=.*\d)/;
/** A string, with a colon if it is a key, or a number. */
const JSON_TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|-?\d[\d.]*(?:[eE][+-]?\d+)?/g;

export type Masker = (data: Buffer, start: number, end: number) => string | Uint8Array | null;
type TextMasker = (text: string) => string;

/** Thrown for a value that its rule would leave readable. */
export class Unmaskable {
  constructor(readonly reason: string) {}
}

/** The masks under one key. */
export class Masks {
  readonly #hash: KeyedHash;
  readonly #permutations: Permutations;

  constructor(secret: string) {
    this.#hash = new KeyedHash(secret, "values");
    this.#permutations = new Permutations(secret);
  }

  compile(mask: Mask, type: LogicalType): Masker {
    if (mask.rule === "null") return () => null;
    if (type.kind === "bytes")
      return (data, start, end) => Buffer.from(this.#hash.of(data.subarray(start, end)).slice(0, mask.room), "binary");
    const masker = this.#forType(mask, type);
    return (data, start, end) => masker(data.toString("utf8", start, end));
  }

  #forType(mask: Mask, type: LogicalType): TextMasker {
    const permutations = this.#permutations;
    switch (type.kind) {
      case "integer":
        return (text) => permuteInteger(text, permutations);
      case "decimal":
        return (text) => permuteDecimal(text, permutations);
      case "date":
      case "timestamp":
      case "instant":
        return (text) => permuteDay(text, type, permutations);
      case "uuid":
        return (text) => this.#uuid(text);
      case "json":
        return this.#forJson(this.#forText(mask));
      case "array":
        return this.#forArray(mask, type.element);
      default: {
        const masker = this.#forText(mask);
        // Engines differ in whether they give a fixed-length column's padding.
        return type.kind === "text" && type.fixed ? (text) => masker(text.replace(/ +$/, "")) : masker;
      }
    }
  }

  /** The empty text stays, since an application tells it from any other. */
  #forText({ rule, room = Infinity }: Mask): TextMasker {
    const masker = this.#forRule(rule, room);
    const keepsLength = rule === "digits" || rule === "phone";
    return (text) => {
      const result = text && masker(text);
      return result.length > room && !keepsLength ? result.slice(0, room) : result;
    };
  }

  #forRule(rule: Mask["rule"], room: number): TextMasker {
    const hash = this.#hash;
    const asDigits: TextMasker = (text) => {
      const hasOtherSymbols = (/\d/.test(text) ? /(?![0-9])\p{Nd}/u : /(?![a-zA-Z])[\p{L}\p{N}]/u).test(text);
      if (hasOtherSymbols)
        throw new Unmaskable("replaces only the digits 0 to 9, or else the letters A to Z, and the value has others");
      return permuteText(text, this.#permutations);
    };
    switch (rule) {
      case "email": {
        const length = Math.min(EMAIL_TOKEN_LENGTH, room - EMAIL_DOMAIN.length);
        return (text) => token(hash.of(text), length) + EMAIL_DOMAIN;
      }
      case "name":
        return (text) => {
          const bytes = hash.of(text);
          return `${firstName(bytes)} ${lastName(bytes)}`;
        };
      case "first_name":
        return (text) => firstName(hash.of(text));
      case "last_name":
        return (text) => lastName(hash.of(text));
      case "address":
        return (text) => address(hash.of(text));
      case "text":
        return (text) => words(hash.of(text), characterCount(text));
      case "digits":
        return asDigits;
      case "phone":
        return (text) => {
          const [prefix = ""] = PHONE_PREFIX.exec(text) ?? [];
          return prefix + asDigits(text.slice(prefix.length));
        };
      case "uuid":
        return (text) => this.#uuid(text);
      default:
        return (text) => hash.hex(text).slice(0, HASH_LENGTH);
    }
  }

  /** Masks every string and number, and keeps the structure and its keys. */
  #forJson(masker: TextMasker): TextMasker {
    return (text) =>
      text.replace(JSON_TOKENS, (found, colon) => {
        if (colon) return found;
        if (found.startsWith('"')) return JSON.stringify(masker(JSON.parse(found)));
        const [digits = "", exponent] = found.split(/[eE]/);
        return permuteDecimal(digits, this.#permutations) + (exponent ? `e${exponent}` : "");
      });
  }

  #forArray(mask: Mask, element: LogicalType): TextMasker {
    const masker = this.#forJson(this.#forType(mask, element));
    // Bounds, such as `[0:1]=`, go in front.
    return (text) => text.replace(/^((?:\[-?\d+:-?\d+\])+=)?(.*)$/s, (_, bounds = "", json) => bounds + masker(json));
  }

  #uuid(text: string): string {
    const hex = this.#hash.hex(text);
    const variant = "89ab".charAt(Number.parseInt(hex.charAt(16), 16) & 3);
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-${variant}${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
  }
}

function characterCount(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);
}
