import { TableferryError } from "@tableferry/sdk";
import { didYouMean, ONE_WORD_TYPES } from "@tableferry/sdk/internal";
import type { ParseContext } from "../read-options.js";
import { MAX_DEPTH, type Node } from "../tree.js";
import { type FieldType, isNested } from "./field-type.js";

const NAMES = [...Object.keys(ONE_WORD_TYPES), "decimal(p,s)", "array<T>", "map<K,V>"];
const OLD_NAMES = new Map(Object.entries({ long: "bigint", short: "smallint", byte: "tinyint" }));
const TOKEN = /"(?:[^"\\]|\\.)*"|[^\s"<>(){},:=]+|\S/g;
const MAX_PRECISION = 1000;

/** Reads a type from a job file: a text such as `map<string, int>`, or a block of a row's fields. */
export function readFieldType(node: Node, context: ParseContext): FieldType {
  if (node.kind === "block") return { name: "row", fields: readFields(node, context) };
  if (node.kind === "null") return { name: "null" };
  if (node.kind === "list")
    throw context.source.error(node.at, "a type can't be a list", 'Write an array\'s type as "array<int>".');
  try {
    return parseFieldType(node.text);
  } catch (thrown) {
    const { message, hint, code } = TableferryError.from(thrown);
    throw context.source.error(node.at, message, hint, code);
  }
}

/** Reads a block of `name = type`, in its order. */
export function readFields(node: Node, context: ParseContext): [name: string, type: FieldType][] {
  if (node.kind !== "block" || node.entries.length === 0)
    throw context.source.error(node.at, "there must be a block of fields here", "Write it as { id = int }.");
  return [...new Map(node.entries.map(({ key, value }) => [key, readFieldType(value, context)]))];
}

export function parseFieldType(text: string): FieldType {
  return new TypeParser(text).whole();
}

class TypeParser {
  readonly #tokens: string[];
  #at = 0;

  constructor(private readonly text: string) {
    this.#tokens = text.match(TOKEN) ?? [];
  }

  whole(depth = 0): FieldType {
    const type = this.#type(depth);
    return this.#at === this.#tokens.length ? type : this.#fail();
  }

  #fail(cause = "can't be read", hint = 'Write it in quotes, as in "decimal(10, 2)" or "map<string, int>".'): never {
    throw new TableferryError("INVALID_JOB", `the type ${this.text.slice(0, 100)} ${cause}`, { hint });
  }

  #next(): string {
    return this.#tokens[this.#at++] ?? this.#fail();
  }

  #take(token: string): boolean {
    const found = this.#tokens[this.#at] === token;
    if (found) this.#at++;
    return found;
  }

  #expect(token: string): void {
    if (!this.#take(token)) this.#fail();
  }

  #unquoted(token: string): string {
    try {
      return token.startsWith('"') ? JSON.parse(token) : token;
    } catch {
      return this.#fail();
    }
  }

  #type(depth: number): FieldType {
    if (depth > MAX_DEPTH) this.#fail(`nests deeper than the limit of ${MAX_DEPTH}`);
    if (this.#take("{")) return this.#row(depth);
    const token = this.#next();
    if (token.startsWith('"')) return new TypeParser(this.#unquoted(token)).whole(depth + 1);
    const name = OLD_NAMES.get(token.toLowerCase()) ?? token.toLowerCase();
    if (name === "array" || name === "map") return this.#collection(name, depth);
    if (name === "decimal") return this.#decimal();
    if (!Object.hasOwn(ONE_WORD_TYPES, name)) {
      const message = `the type ${token.slice(0, 100)} is not supported`;
      const hint = didYouMean(name.slice(0, 100), NAMES, `Use one of ${NAMES.join(", ")}, or a block of fields.`);
      throw new TableferryError("NOT_SUPPORTED", message, { hint });
    }
    const plain = { name: name as keyof typeof ONE_WORD_TYPES };
    if (!name.startsWith("time") || !this.#take("(")) return plain;
    const digits = this.#number(0, 9);
    this.#expect(")");
    return { ...plain, digits };
  }

  #number(least: number, most: number): number {
    const token = this.#next();
    const number = /^\d+$/.test(token) ? Number(token) : this.#fail();
    if (number >= least && number <= most) return number;
    return this.#fail(`can't have ${token} digits there`, `Give it ${least} to ${most}.`);
  }

  #decimal(): FieldType {
    if (!this.#take("(")) return { name: "decimal" };
    const precision = this.#number(1, MAX_PRECISION);
    const scale = this.#take(",") ? this.#number(0, precision) : 0;
    this.#expect(")");
    return { name: "decimal", precision, scale };
  }

  #collection(name: "array" | "map", depth: number): FieldType {
    this.#expect("<");
    const first = this.#type(depth + 1);
    if (name === "array") {
      this.#expect(">");
      return { name, element: first };
    }
    if (isNested(first)) this.#fail("has a key that isn't a single value", "Use a key such as string or int.");
    this.#expect(",");
    const value = this.#type(depth + 1);
    this.#expect(">");
    return { name, key: first, value };
  }

  /** A row inside a type's text is HOCON or JSON. */
  #row(depth: number): FieldType {
    const fields = new Map<string, FieldType>();
    do {
      const name = this.#unquoted(this.#next());
      if (!this.#take("=") && !this.#take(":") && this.#tokens[this.#at] !== "{") this.#fail();
      fields.set(name, this.#type(depth + 1));
      this.#take(",");
    } while (!this.#take("}"));
    return { name: "row", fields: [...fields] };
  }
}
