import { type Column, isJson, type LogicalType } from "@tableferry/sdk";
import { errorAt, type Input, type Line } from "../input.js";
import { type JsonKind, JsonObject } from "../json/read-object.js";
import type { Parsed } from "../values/unreadable.js";

/** Create, update, delete and truncate. */
export type Op = "c" | "u" | "d" | "t";

/** A column's type, and how to decode its values. Any that `decode` gives nothing for is read as plain JSON. */
export interface Encoding {
  type: LogicalType;
  /** `text` is a string's characters, or the JSON of any other value. */
  decode?(text: string, isString: boolean): Parsed | undefined;
}

export type DeclaredColumn = Encoding & { nativeType: string };

/** Where a change comes from, as far as its line says. */
export interface Origin {
  table?: string;
  /** In epoch milliseconds. */
  time?: number;
  /** From Tableferry: the series that the change is in, and its number there. A repeat has the same. */
  sequence?: string;
  /** From Tableferry, for a truncation: each partition's end just before it. */
  barrier?: string;
}

/** Parses the lines or messages of one format, one at a time. */
export abstract class Envelope {
  /** The row that was last selected with `row`. */
  readonly cells: JsonObject;
  /** The columns that the line declares. It stays the same object until they change. */
  fields: ReadonlyMap<string, DeclaredColumn> | undefined;
  /** How many rows the line changes. */
  count = 1;
  /** A column that an update's new row lacks is unchanged, and not NULL. */
  readonly omitsUnchanged: boolean = false;
  protected readonly outer: JsonObject;
  protected line: Line = { bytes: Buffer.alloc(0), number: 0 };
  readonly #wanted: RegExp | undefined;

  constructor(readonly input: Input) {
    this.cells = new JsonObject(input.file);
    this.outer = new JsonObject(input.file);
    const { table } = input.options;
    const source = table?.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, ".*");
    this.#wanted = source === undefined ? undefined : new RegExp(`(^|\\.)${source}$`, "i");
  }

  /** Parses a line and returns its operation. Undefined for one that changes no row of the wanted table. */
  open(line: Line): Op | undefined {
    if (line.bytes.length < 16 && line.bytes.toString().trim() === "null") return undefined;
    this.line = line;
    const op = this.parse();
    return op && this.#wanted?.test(this.origin().table ?? "") === false ? undefined : op;
  }

  protected abstract parse(): Op | undefined;

  /** Selects the old or new version of one of the line's rows into `cells`. False if the line doesn't have it. */
  abstract row(side: "before" | "after", index: number): boolean;

  abstract origin(): Origin;

  /** The names of the key's columns, from the line or from the object that is its message's key. */
  abstract key(messageKey?: JsonObject): string[] | undefined;

  /** Decodes a value whose column the line doesn't declare. Undefined if it is to be read as plain JSON. */
  decodeUndeclared(column: Column, kind: JsonKind, text: () => string): Parsed | undefined {
    // A document may come in a string. A column of mixed values is JSON too, and keeps its strings.
    const mayHoldDocument = column.type.kind === "json" && kind === "string" && column.nativeType !== "json";
    return mayHoldDocument && isJson(text()) ? text() : undefined;
  }

  error(what: string, hint: string) {
    return errorAt(this.input.file, this.line.number, what, hint);
  }
}

/** The value of a member, if it is of this kind. */
export function memberText(object: JsonObject | undefined, name: string, kind: JsonKind): string | undefined {
  const member = object?.names.indexOf(name) ?? -1;
  return object?.kind(member) === kind ? object.text(member) : undefined;
}

/** A member that is a list of names. */
export function memberNames(object: JsonObject, name: string): string[] | undefined {
  const names: unknown[] = JSON.parse(memberText(object, name, "array") ?? "[]");
  return names.length > 0 && names.every((each) => typeof each === "string") ? names : undefined;
}

/** The path of the table that an object names in these members, the last of which is the table itself. */
export function tablePath(object: JsonObject | undefined, members: readonly string[]): string | undefined {
  const path = members.map((name) => memberText(object, name, "string"));
  return path.at(-1) && path.filter(Boolean).join(".");
}

/** A whole old row, from the new row and an object with the old values of the columns that changed. */
export function withOldValues(row: JsonObject, old: JsonObject): Line {
  const values = new Map(row.names.map((name, at) => [name, row.json(at)]));
  for (const [at, name] of old.names.entries()) values.set(name, old.json(at));
  const members = [...values].map(([name, json]) => `${JSON.stringify(name)}:${json}`);
  return { bytes: Buffer.from(`{${members.join(",")}}`), number: row.line };
}
