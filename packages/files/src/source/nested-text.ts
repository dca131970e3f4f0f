// Arrays, maps and rows inside one field, as Hive and SeaTunnel write them: with one separator for each level.

import { CellReader, errorAt, shown, withDeclaredTypes } from "@tableferry/changelog/internal";
import { type Column, isJson, TableferryError } from "@tableferry/sdk";
import { jsonValue } from "@tableferry/sdk/internal";
import type { InputFile } from "./input-file.js";

export type FieldReader = Pick<CellReader, "isCanonical" | "read">;
type ToJson = (text: string, line: number) => string;

const TOKEN = /"(?:[^"\\]|\\.)*"|\w+(?:\s*\([^)]*\))?|\S/g;
const NESTED = /^\s*(array\b|map\b|\{)/i;

/**
 * The reader of a column of text files or sheets. Bytes are the field itself there, and a nested type that the schema
 * declares is either JSON or cut at `separators`.
 */
export function fieldReader(column: Column, input: InputFile, separators: string): FieldReader | undefined {
  const plain = CellReader.of(column, { ...input, hasNullOption: true });
  if (input.manifest || !plain) return plain;
  if (column.type.kind === "bytes") return { isCanonical: () => false, read: bytesOf };
  if (!NESTED.test(column.nativeType)) return plain;
  const toJson = new NestedType(column, input, separators).parse(0);
  return { isCanonical: () => false, read: (text, line) => (text.trim() === "" ? null : toJson(text, line)) };
}

const bytesOf = (text: string) =>
  /^\\x(?:[\da-f]{2})*$/.test(text) ? Buffer.from(text.slice(2), "hex") : Buffer.from(text);

/** Turns a type such as `map<string,{"id":int}>` into the function that prints its values as JSON. */
class NestedType {
  readonly #tokens: string[];

  constructor(
    private readonly column: Column,
    private readonly input: InputFile,
    private readonly separators: string,
  ) {
    this.#tokens = column.nativeType.match(TOKEN) ?? [];
  }

  parse(level: number): ToJson {
    const token = this.#next();
    if (!NESTED.test(token)) return this.#leaf(token);
    const kind = token.toLowerCase();
    let print: ToJson;
    if (kind === "{") print = this.#row(level);
    else print = kind === "map" ? this.#map(level) : this.#array(level);
    const opener = kind === "array" ? "[" : "{";
    return (text, line) => {
      if (text === "") return "null";
      return text.startsWith(opener) && isJson(text) ? text : print(text, line);
    };
  }

  #array(level: number): ToJson {
    this.#next("<");
    const element = this.parse(level + 1);
    this.#next(">");
    return (text, line) => `[${this.#split(text, level, line).map((part) => element(part, line))}]`;
  }

  #map(level: number): ToJson {
    this.#next("<");
    const key = this.parse(level + 1);
    this.#next(",");
    const value = this.parse(level + 1);
    this.#next(">");
    const pairOf = (text: string, line: number) => {
      const [name = "", ...rest] = this.#split(text, level + 1, line);
      const printed = name === "" ? '""' : key(name, line);
      return `${printed.startsWith('"') ? printed : `"${printed}"`}:${value(rest.join(this.separators[level + 1]), line)}`;
    };
    return (text, line) => `{${this.#split(text, level, line).map((pair) => pairOf(pair, line))}}`;
  }

  #row(level: number): ToJson {
    const fields: [string, ToJson][] = [];
    do {
      const name = this.#next();
      this.#next(":");
      fields.push([name.startsWith('"') ? name : `"${name}"`, this.parse(level + 1)]);
    } while (this.#next() === ",");
    return (text, line) => {
      const parts = this.#split(text, level, line);
      if (parts.length !== fields.length) throw this.#error(text, line, `doesn't have ${fields.length} fields`);
      return `{${fields.map(([name, print], at) => `${name}:${print(parts[at] as string, line)}`)}}`;
    };
  }

  #leaf(typeName: string): ToJson {
    const { name } = this.column;
    const [leaf] = withDeclaredTypes([], [[name, typeName.replaceAll('"', "")]], name) as [Column];
    const reader = fieldReader(leaf, this.input, "");
    // An array has its times and decimals as they are in a cell, and a document as `read` prints them.
    const isCell = this.column.type.kind === "array" && !["boolean", "integer", "float"].includes(leaf.type.kind);
    return (text, line) => {
      if (text === "") return "null";
      const value = reader ? reader.read(text, line) : text;
      if (value === null) return "null";
      if (!isCell) return jsonValue(Buffer.from(value), leaf.type);
      return JSON.stringify(typeof value === "string" ? value : `\\x${Buffer.from(value).toString("hex")}`);
    };
  }

  #split(text: string, level: number, line: number): string[] {
    const separator = this.separators[level];
    if (separator === undefined) throw this.#error(text, line, "is not JSON");
    return text.split(separator);
  }

  #error(text: string, line: number, what: string): TableferryError {
    const message = `the value ${shown(text)} of ${this.column.name} ${what}`;
    return errorAt(this.input.file, line, message, "Correct the value, or its type in the schema.");
  }

  #next(expected?: string): string {
    const token = this.#tokens.shift();
    if (token !== undefined && (expected ?? token) === token) return token;
    const { name, nativeType } = this.column;
    throw new TableferryError(
      "UNSUPPORTED_TYPE",
      `the schema gives ${name} the type ${nativeType}, which is malformed`,
      {
        column: name,
        hint: 'Write it like array<int>, map<string,int> or {"id":int,"name":string}.',
      },
    );
  }
}
