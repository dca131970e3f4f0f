import type { Column, LogicalType } from "@tableferry/sdk";
import type { Envelope, Op } from "./envelopes/envelope.js";
import type { JsonObject } from "./json/read-object.js";
import { JsonColumns } from "./json/read-types.js";

/** Finds a table's columns and key from its changes. */
export class ChangelogColumns {
  /** The table that the changes name. */
  table: string | undefined;
  readonly #declared = new Map<string, Column>();
  readonly #found = new JsonColumns();
  #fields: Envelope["fields"];
  #key: string[] | undefined;

  /** Takes in the line that the envelope has just opened. */
  note(envelope: Envelope, op: Op, messageKey?: JsonObject): void {
    const { table } = envelope.origin();
    this.table ??= table;
    expectTable(envelope, table, this.table);
    if (envelope.fields !== this.#fields) this.#declare(envelope);
    if (op === "t") return;
    this.#key ??= envelope.key(messageKey);
    for (let index = 0; index < envelope.count; index++) {
      if (envelope.row("after", index)) this.#found.note(envelope.cells);
      if (envelope.row("before", index)) this.#found.note(envelope.cells);
    }
  }

  get columns(): Column[] {
    return [...this.#declared.values(), ...this.#found.columns.filter(({ name }) => !this.#declared.has(name))];
  }

  hasValues(name: string): boolean {
    return this.#found.hasValues(name);
  }

  /** The key that the changes name, if all its parts are columns. */
  get key(): string[] | undefined {
    const names = this.columns.map(({ name }) => name);
    return this.#key?.length && this.#key.every((name) => names.includes(name)) ? this.#key : undefined;
  }

  #declare(envelope: Envelope): void {
    this.#fields = envelope.fields;
    for (const [name, { type: own, nativeType }] of envelope.fields ?? []) {
      const earlier = this.#declared.get(name)?.type;
      const type = earlier ? widened(envelope, name, earlier, own) : own;
      this.#declared.set(name, { name, type, nativeType, nullable: true, unchecked: true });
    }
  }
}

/** Throws if a change is to another table than earlier ones, unless the user has chosen the tables. */
export function expectTable(envelope: Envelope, own: string | undefined, earlier: string | undefined): void {
  if (!own || !earlier || own === earlier || envelope.input.options.table !== undefined) return;
  const hint = `Choose one with ?table=${earlier} in the URL. If they are parts of one table, pass ?table=*.`;
  throw envelope.error(`the change is to ${own}, and earlier ones are to ${earlier}`, hint);
}

/** The type of a column whose declared type changes within the log. Throws if none holds the values of both. */
export function widened(envelope: Envelope, name: string, earlier: LogicalType, own: LogicalType): LogicalType {
  const type = commonType(earlier, own);
  if (type) return type;
  if (envelope.input.options.schema?.some(([given]) => given.toLowerCase() === name.toLowerCase())) return earlier;
  const hint = `Give it a type that holds both, such as ?schema={"${name}":"string"} in the URL.`;
  throw envelope.error(`the type of ${name} changes from ${earlier.kind} to ${own.kind}`, hint);
}

function commonType(a: LogicalType, b: LogicalType): LogicalType | undefined {
  if (JSON.stringify(a) === JSON.stringify(b)) return a;
  const both = (...kinds: string[]) => kinds.includes(a.kind) && kinds.includes(b.kind);
  if (a.kind === "integer" && b.kind === "integer" && a.signed !== b.signed) {
    const bits = Math.max(...[a, b].map((type) => (type.signed ? type.bits : 2 * type.bits)));
    return bits <= 64 ? { kind: "integer", bits, signed: true } : { kind: "decimal" };
  }
  if (a.kind === b.kind && "bits" in a && "bits" in b) return a.bits >= b.bits ? a : b;
  if (a.kind === "decimal" && b.kind === "decimal") return commonDecimal(a, b);
  if (both("integer", "decimal")) return { kind: "decimal" };
  if (a.kind !== b.kind) return undefined;
  if ("precision" in a && "precision" in b) return Number(a.precision) >= Number(b.precision) ? a : b;
  const length = (type: LogicalType) => (type as { length?: number }).length ?? Infinity;
  if (both("text", "bytes", "bits")) return length(a) >= length(b) ? a : b;
  return undefined;
}

type Decimal = Extract<LogicalType, { kind: "decimal" }>;

/** It has the most digits of the two, both before the point and after it. */
function commonDecimal(a: Decimal, b: Decimal): Decimal {
  if (a.precision === undefined || a.scale === undefined) return { kind: "decimal" };
  if (b.precision === undefined || b.scale === undefined) return { kind: "decimal" };
  const scale = Math.max(a.scale, b.scale);
  return { ...a, precision: Math.max(a.precision - a.scale, b.precision - b.scale) + scale, scale };
}

/** A changelog's key is never NULL, though its columns don't say so. */
export function withKeyRequired(columns: readonly Column[], key: readonly string[] = []): Column[] {
  return columns.map((column) => (key.includes(column.name) ? { ...column, nullable: false } : column));
}
