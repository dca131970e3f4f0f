import { errorAt, itemOf, type Line, type Place, shown } from "../input.js";

const QUOTE = 34;
const BACKSLASH = 92;
const COMMA = 44;
const COLON = 58;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
const OPEN = 123;
const CLOSE = 125;
const OPEN_ARRAY = 91;
const WORDS = ["true", "false", "null"].map((word) => Buffer.from(word));
/** Python writes these for floats that JSON doesn't have. */
const NON_FINITE = /^(?:NaN|-?Infinity)/;
const ESCAPE = /^(?:["\\/bfnrt]|u[\da-fA-F]{4})/;

const isSpace = (byte: number) => byte <= 32 && (byte === 32 || byte === 9 || byte === 10 || byte === 13);
const ONE_OBJECT = "Each message must be one JSON object.";

export type JsonKind = "string" | "number" | "boolean" | "null" | "object" | "array";
const KINDS: (JsonKind | undefined)[] = [];
for (const [first, kind] of Object.entries({
  '"': "string",
  t: "boolean",
  f: "boolean",
  n: "null",
  "{": "object",
  "[": "array",
} as const))
  KINDS[first.charCodeAt(0)] = kind;

/**
 * Scans JSON objects one at a time, finding their members and checking their syntax. Values stay as bytes, so no digit
 * is lost.
 */
export class JsonObject {
  /** Of the last object: each member's name, and where its value lies in `bytes`. */
  readonly names: string[] = [];
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  bytes: Buffer = Buffer.alloc(0);
  line = 0;
  /** A counter that rises whenever the names differ from the previous object's. */
  shape = 0;
  /** The last object has NaN or an infinity somewhere. */
  hasNonFinite = false;
  readonly #spelt: Buffer[] = [];

  constructor(
    readonly file: Place,
    private readonly options: { takesNaN?: boolean } = {},
  ) {}

  /** Reads the line, or the object that starts at `from` in it. */
  scan({ bytes, number }: Line, from?: number): this {
    this.bytes = bytes;
    this.line = number;
    this.hasNonFinite = false;
    let at = this.#space(from ?? 0);
    if (bytes[at] !== OPEN) throw this.#notAnObject(at);
    at = this.#space(at + 1);
    let count = 0;
    let same = true;
    while (bytes[at] !== CLOSE) {
      if (count > 0) at = this.#after(COMMA, at);
      const nameEnd = this.#string(at);
      if (!this.#isSpelt(count, at, nameEnd)) {
        same = false;
        this.#spelt[count] = Buffer.from(bytes.subarray(at, nameEnd));
        this.names[count] = JSON.parse(bytes.toString("utf8", at, nameEnd));
      }
      const start = this.#after(COLON, this.#space(nameEnd));
      const end = this.#value(start);
      this.starts[count] = start;
      this.ends[count++] = end;
      at = this.#space(end);
    }
    if (from === undefined && this.#space(at + 1) < bytes.length) throw this.#unexpected(this.#space(at + 1));
    if (!same || count !== this.names.length) this.#reshape(count);
    return this;
  }

  kind(member: number): JsonKind {
    return member < 0 ? "null" : this.kindAt(this.starts[member] as number);
  }

  kindAt(start: number): JsonKind {
    return KINDS[this.bytes[start] as number] ?? "number";
  }

  /** Where each element of an array starts. Any other value has none. */
  elements(member: number): number[] {
    const starts: number[] = [];
    if (this.kind(member) !== "array") return starts;
    const end = (this.ends[member] as number) - 1;
    for (let at = this.#space((this.starts[member] as number) + 1); at < end; ) {
      starts.push(at);
      at = this.#space(this.#space(this.#value(at)) + 1);
    }
    return starts;
  }

  isNonFinite(member: number): boolean {
    return this.hasNonFinite && member >= 0 && NON_FINITE.test(this.json(member));
  }

  /** The value as it is written. */
  json(member: number): string {
    return this.bytes.toString("utf8", this.starts[member], this.ends[member]);
  }

  /** A string's characters, and any other value as it is written. */
  text(member: number): string {
    if (this.kind(member) !== "string") return this.json(member);
    const text: string = JSON.parse(this.json(member));
    if (!/\p{Surrogate}/u.test(text)) return text;
    throw this.error(
      `the value of ${this.names[member]} has half a surrogate pair, which is no character`,
      "Correct the value.",
    );
  }

  error(what: string, hint: string) {
    return errorAt(this.file, this.line, what, hint);
  }

  #isSpelt(member: number, start: number, end: number): boolean {
    const spelt = this.#spelt[member];
    if (spelt?.length !== end - start) return false;
    for (let at = start; at < end; at++) if (spelt[at - start] !== this.bytes[at]) return false;
    return true;
  }

  #reshape(count: number): void {
    this.names.length = count;
    this.#spelt.length = count;
    this.shape++;
    const seen = new Set<string>();
    for (const name of this.names) {
      if (seen.has(name)) throw this.error(`the key ${shown(name)} is there twice`, "Remove one of them.");
      seen.add(name);
    }
  }

  /** Returns where the value ends. It uses its own stack, so that deep nesting can't overflow the call stack. */
  #value(start: number): number {
    const { bytes } = this;
    if (bytes[start] !== OPEN && bytes[start] !== OPEN_ARRAY) return this.#scalar(start);
    const closers: number[] = [];
    for (let at = start; ; ) {
      if (closers.at(-1) === CLOSE) at = this.#after(COLON, this.#space(this.#string(at)));
      const byte = bytes[at];
      if (byte === OPEN || byte === OPEN_ARRAY) {
        // Each closing bracket is two past its opening one in ASCII.
        closers.push(byte + 2);
        at = this.#space(at + 1);
        if (bytes[at] !== byte + 2) continue;
      } else at = this.#space(this.#scalar(at));
      for (; bytes[at] === closers.at(-1); at = this.#space(at + 1)) {
        closers.pop();
        if (closers.length === 0) return at + 1;
      }
      at = this.#after(COMMA, at);
    }
  }

  #scalar(start: number): number {
    const { bytes } = this;
    const first = bytes[start];
    if (first === QUOTE) return this.#string(start);
    for (const word of WORDS) {
      if (word[0] !== first) continue;
      for (let at = 1; at < word.length; at++) if (bytes[start + at] !== word[at]) throw this.#unexpected(start);
      return start + word.length;
    }
    let at = first === MINUS ? start + 1 : start;
    const word =
      (bytes[at] as number) > NINE &&
      this.options.takesNaN &&
      NON_FINITE.exec(bytes.toString("latin1", start, start + 9));
    if (word) {
      this.hasNonFinite = true;
      return start + word[0].length;
    }
    at = bytes[at] === ZERO ? at + 1 : this.#digits(at);
    if (bytes[at] === POINT) at = this.#digits(at + 1);
    if (bytes[at] !== 101 && bytes[at] !== 69) return at;
    return this.#digits(bytes[at + 1] === MINUS || bytes[at + 1] === 43 ? at + 2 : at + 1);
  }

  #digits(start: number): number {
    let at = start;
    while (at < this.bytes.length && (this.bytes[at] as number) >= ZERO && (this.bytes[at] as number) <= NINE) at++;
    if (at === start) throw this.#unexpected(at);
    return at;
  }

  #string(start: number): number {
    const { bytes } = this;
    if (bytes[start] !== QUOTE) throw this.#unexpected(start);
    for (let at = start + 1; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (byte === QUOTE) return at + 1;
      if (byte < 32) throw this.#unexpected(at);
      if (byte !== BACKSLASH) continue;
      if (bytes[++at] !== QUOTE && !ESCAPE.test(bytes.toString("latin1", at, at + 5))) throw this.#unexpected(at - 1);
    }
    throw this.#unexpected(bytes.length);
  }

  #after(expected: number, at: number): number {
    if (this.bytes[at] !== expected) throw this.#unexpected(at);
    return this.#space(at + 1);
  }

  #space(start: number): number {
    let at = start;
    while (at < this.bytes.length && isSpace(this.bytes[at] as number)) at++;
    return at;
  }

  #notAnObject(at: number) {
    if (this.bytes[at] !== OPEN_ARRAY) return this.#unexpected(at);
    if (this.file.holdsMessages) return this.error("the message is an array, and not an object", ONE_OBJECT);
    return this.error(
      "the line starts an array, and not an object",
      "JSON Lines has one object on each line. jq -c '.[]' makes that of an array.",
    );
  }

  #unexpected(at: number) {
    // An object of a JSON array may span lines. A message is one, whatever it holds.
    const lines = this.file.holdsMessages ? [""] : this.bytes.toString("latin1", 0, at).split(/\r\n?|\n/);
    const byte = lines.length > 1 ? (lines.at(-1) as string).length : at;
    const what =
      at >= this.bytes.length
        ? `the ${itemOf(this.file)} ends inside its object`
        : `${shown(this.bytes.toString("utf8", at, at + 20))} at byte ${byte + 1} isn't JSON`;
    if (this.file.holdsMessages) return this.error(what, ONE_OBJECT);
    const hint = "JSON has no comments, and no comma at the end. JSON Lines has one whole object on each line.";
    return errorAt(this.file, this.line + lines.length - 1, what, hint);
  }
}
