import { type Column, type LogicalType, plainDecimal } from "@tableferry/sdk";
import type { JsonObject } from "./read-object.js";

const trimmed = (plain: string | undefined) => (plain?.includes(".") ? plain.replace(/\.?0*$/, "") : plain);
const MOST_EXACT_DIGITS = 15;

/** Observes the values of one key, and infers a type that holds them all. */
class KeyProfile {
  kind: "string" | "number" | "boolean" | "json" | undefined;
  allLongs = true;
  allFloats = true;
  allFinite = true;

  note(object: JsonObject, member: number): void {
    const kind = object.kind(member);
    if (kind === "null") return;
    const finite = !object.isNonFinite(member);
    this.allFinite &&= finite;
    // Among values that aren't numbers, NaN is how pandas marks a missing one.
    if (!finite && object.json(member) === "NaN") return;
    this.kind = kind === "object" || kind === "array" || (this.kind ?? kind) !== kind ? "json" : kind;
    if (!finite || this.kind !== "number" || !(this.allLongs || this.allFloats)) return;
    const { bytes } = object;
    const start = object.starts[member] as number;
    const end = object.ends[member] as number;
    let point = false;
    let exponent = false;
    for (let at = start; at < end; at++) {
      point ||= bytes[at] === 46;
      exponent ||= (bytes[at] as number) > 57;
    }
    if (point || exponent) this.allLongs = false;
    if (end - start <= MOST_EXACT_DIGITS && !exponent) return;
    const text = object.json(member);
    this.allLongs &&= text.length <= 20 && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
    const plain = trimmed(plainDecimal(text));
    this.allFloats &&= plain !== undefined && plain === plainDecimal(String(Number(text)));
  }

  get type(): LogicalType {
    if (!this.allFinite && (this.kind ?? "number") === "number")
      return this.allFloats ? { kind: "float", bits: 64 } : { kind: "decimal" };
    if (this.kind !== "number") return { kind: this.kind === "boolean" || this.kind === "json" ? this.kind : "text" };
    if (this.allLongs) return { kind: "integer", bits: 64, signed: true };
    if (this.allFloats) return { kind: "float", bits: 64, noNaN: true, noInfinity: true };
    return { kind: "decimal", noNaN: true, noInfinity: true };
  }
}

/** Collects the keys of many objects as columns, each with a type that holds all its values exactly. */
export class JsonColumns {
  readonly #seen = new Map<string, KeyProfile>();

  note(object: JsonObject): void {
    for (let member = 0; member < object.names.length; member++) {
      const name = object.names[member] as string;
      const seen = this.#seen.get(name) ?? this.#add(name, object);
      seen.note(object, member);
    }
  }

  /** False for a key that has only been null. */
  hasValues(name: string): boolean {
    return this.#seen.get(name)?.kind !== undefined;
  }

  get columns(): Column[] {
    return [...this.#seen].map(([name, { kind = "string", type }]) => ({
      name,
      type,
      nativeType: kind,
      nullable: true,
      untyped: true,
    }));
  }

  #add(name: string, object: JsonObject): KeyProfile {
    if (this.#seen.size >= 1 << 16)
      throw object.error("the objects have over 65,536 different keys", "Nest those that aren't columns.");
    const seen = new KeyProfile();
    this.#seen.set(name, seen);
    return seen;
  }
}
