import type { BatchBuilder } from "@tableferry/sdk";

const LF = 10;
const CR = 13;
const SPACE = 32;
const NONE = -1;
const FIELD = 0;
const BARE = 1;
const QUOTED = 2;
const CLOSED = 3;
const TRAILING = 4;
/** What an escaped letter stands for in a file without quotes, as databases dump them. */
const CONTROLS = new Map(
  Object.entries({ t: 9, n: LF, r: CR, b: 8, f: 12, v: 11, 0: 0, Z: 26 }).map(([letter, byte]) => [
    letter.charCodeAt(0),
    byte,
  ]),
);
/** The most fields that are kept of a record. Any more are only counted. */
export const MOST_FIELDS = 1 << 16;

export interface CsvSyntax {
  /** Empty if a line is one field. */
  delimiter: string;
  /** Empty if fields are never quoted. By default it is `"`. */
  quote?: string;
  /** Takes the special meaning from a delimiter, a quote, a line break or itself. */
  escape?: string;
  /** Spaces after a delimiter aren't part of the field. */
  padded?: boolean;
  /** The number of lines before the first record. */
  skipLines?: number;
}

/** A streaming CSV parser. It writes each record's fields into a builder, unquoted, wherever the chunks are cut. */
export class CsvRecords {
  /** Once `next` or `finish` has returned true: the record's fields, as offsets in the builder's `data`. */
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  /** The field has quotes or an escape, so it is what it says, and never NULL. */
  readonly quoted: boolean[] = [];
  count = 0;
  /** The line on which the record starts. */
  firstLine = 1;
  /** The line that is being read. */
  line = 1;
  /** Where the record starts in the builder's `data`. */
  start = 0;
  /** An opening quote in this record had spaces before it. */
  spacedQuote = false;
  fault: { line: number; unclosed: boolean } | undefined;
  readonly #delimiter: number;
  readonly #quote: number;
  readonly #escape: number;
  readonly #padded: boolean;
  readonly #skipLines: number;
  #chunk: Buffer = Buffer.alloc(0);
  #at = 0;
  #state = FIELD;
  #fieldStart = 0;
  #quoteLine = 0;
  #inRecord = false;
  #afterCr = false;
  #afterEscape = false;
  #hasEscapes = false;

  constructor(
    { delimiter, quote = '"', escape: escaper = "", padded = false, skipLines = 0 }: CsvSyntax,
    readonly out: BatchBuilder,
  ) {
    this.#delimiter = delimiter.codePointAt(0) ?? NONE;
    this.#quote = quote.codePointAt(0) ?? NONE;
    // A quote that escapes itself is the standard.
    this.#escape = escaper === quote ? NONE : (escaper.codePointAt(0) ?? NONE);
    this.#padded = padded;
    this.#skipLines = skipLines;
  }

  /** The line of a quote that is still open. */
  get openQuote(): number | undefined {
    return this.#state === QUOTED ? this.#quoteLine : undefined;
  }

  /** The bytes so far of an unfinished record. */
  get pending(): number {
    return this.#inRecord ? this.out.length - this.start + this.count : 0;
  }

  feed(chunk: Buffer): void {
    this.#chunk = chunk;
    this.#at = 0;
  }

  /** Parses the next record. False if the chunk ends first. */
  next(): boolean {
    if (!this.#inRecord && !this.#begin()) return false;
    const chunk = this.#chunk;
    const out = this.out;
    const delimiter = this.#delimiter;
    const quote = this.#quote;
    const escaper = this.#escape;
    const end = chunk.length;
    out.reserve(end - this.#at + 1);
    const { data } = out;
    let at = this.#at;
    let to = out.length;
    let state = this.#state;
    if (this.#afterEscape && at < end) to = this.#unescape(chunk[at++] as number, to);
    while (at < end) {
      let byte = chunk[at++] as number;
      if (byte === escaper && state <= QUOTED) {
        if (state === FIELD) state = BARE;
        if (at < end) to = this.#unescape(chunk[at++] as number, to);
        else this.#afterEscape = true;
      } else if (state === QUOTED) {
        if (byte === quote) state = CLOSED;
        else {
          if (byte === CR || (byte === LF && (to === this.#fieldStart || data[to - 1] !== CR))) this.line++;
          data[to++] = byte;
        }
      } else if (byte === delimiter || byte === LF || byte === CR) {
        this.#endField(to, state);
        state = FIELD;
        if (byte === delimiter) continue;
        this.line++;
        this.#afterCr = byte === CR;
        this.#inRecord = false;
        break;
      } else if (byte === quote && state === CLOSED) {
        data[to++] = byte;
        state = QUOTED;
      } else if (state >= CLOSED) {
        if (byte !== SPACE) this.fault ??= { line: this.line, unclosed: false };
        state = TRAILING;
      } else if (byte === quote && state === FIELD) {
        this.spacedQuote ||= to > this.#fieldStart;
        to = this.#fieldStart;
        this.#quoteLine = this.line;
        state = QUOTED;
      } else if (byte === SPACE && state === FIELD) {
        if (!this.#padded || this.count === 0) data[to++] = byte;
      } else {
        data[to++] = byte;
        state = BARE;
        for (; at < end; at++) {
          byte = chunk[at] as number;
          if (byte === delimiter || byte <= CR || byte === escaper) break;
          data[to++] = byte;
        }
      }
    }
    this.#at = at;
    this.#state = state;
    out.length = to;
    return !this.#inRecord;
  }

  /** Ends the text. True if that completes a last record which had no line end. */
  finish(): boolean {
    if (!this.#inRecord) return false;
    if (this.#afterEscape) this.out.data[this.out.length++] = this.#escape;
    if (this.#state === QUOTED) this.fault ??= { line: this.#quoteLine, unclosed: true };
    this.#endField(this.out.length, this.#state);
    this.#inRecord = false;
    return true;
  }

  text(field: number): string {
    return this.out.data.toString("utf8", this.starts[field], this.ends[field]);
  }

  /** Whether the record has only delimiters, or only white space. */
  get isEmpty(): boolean {
    if (this.out.length > this.start && this.count > 1) return false;
    for (let field = 0; field < Math.min(this.count, MOST_FIELDS); field++) if (this.quoted[field]) return false;
    for (let at = this.start; at < this.out.length; at++) {
      const byte = this.out.data[at];
      // Some old programs end a file with Ctrl-Z.
      if (byte !== SPACE && byte !== 9 && byte !== 26) return false;
    }
    return true;
  }

  #begin(): boolean {
    for (; this.#at < this.#chunk.length; this.#at++) {
      const byte = this.#chunk[this.#at];
      const endsCrLf = this.#afterCr && byte === LF;
      this.#afterCr = byte === CR;
      if (endsCrLf) continue;
      if (this.line > this.#skipLines) {
        this.start = this.out.length;
        this.#fieldStart = this.start;
        this.count = 0;
        this.firstLine = this.line;
        this.fault = undefined;
        this.spacedQuote = false;
        this.#inRecord = true;
        return true;
      }
      if (byte === LF || byte === CR) this.line++;
    }
    return false;
  }

  /** Writes what an escape and this byte stand for. Before any other byte, the escape is an ordinary character. */
  #unescape(byte: number, at: number): number {
    const { data } = this.out;
    const isSpecial =
      byte === this.#escape || byte === this.#quote || byte === this.#delimiter || byte === LF || byte === CR;
    const control = this.#quote === NONE ? CONTROLS.get(byte) : undefined;
    let to = at;
    if (isSpecial || control !== undefined) this.#hasEscapes = true;
    else data[to++] = this.#escape;
    data[to++] = control ?? byte;
    if (byte === LF) this.line++;
    this.#afterEscape = false;
    return to;
  }

  #endField(end: number, state: number): void {
    const field = this.count++;
    if (field < MOST_FIELDS) {
      this.starts[field] = this.#fieldStart;
      this.ends[field] = end;
      this.quoted[field] = state >= QUOTED || this.#hasEscapes;
    }
    this.#hasEscapes = false;
    this.#fieldStart = end;
  }
}
