import { errorAt, type Line, shown } from "@tableferry/changelog/internal";
import { type InputFile, MAX_ROW_BYTES, withLineNumber } from "../source/input-file.js";

const LF = 10;
const CR = 13;
const QUOTE = 34;
const COMMA = 44;
const BACKSLASH = 92;
const OPEN_ARRAY = 91;
const CLOSE_ARRAY = 93;
const OPEN = 123;
const CLOSE = 125;

/** Yields, in groups, the objects of a JSON array, or objects that follow one another. Each may span many lines. */
export async function* documentsOf(input: InputFile): AsyncGenerator<Line[]> {
  const splitter = new Splitter(input);
  try {
    for await (const chunk of input.text()) yield splitter.split(chunk);
  } catch (error) {
    throw withLineNumber(error, input, splitter.line);
  }
  splitter.finish();
}

/** Finds where each object ends. What is inside it is checked later, when it is scanned. */
class Splitter {
  line = 1;
  #firstLine = 1;
  #inArray = false;
  #depth = 0;
  #inString = false;
  #previous = 0;
  readonly #held: Buffer[] = [];
  #heldBytes = 0;

  constructor(private readonly input: InputFile) {}

  split(chunk: Buffer): Line[] {
    const objects: Line[] = [];
    let start = 0;
    let previous = this.#previous;
    for (let at = 0; at < chunk.length; at++) {
      let byte = chunk[at] as number;
      if (byte === CR || (byte === LF && previous !== CR)) {
        if (this.#inString) throw this.#error(this.line, "the line ends inside a string", "Check its quotes.");
        this.line++;
      } else if (this.#inString) {
        // An escaped backslash escapes nothing.
        if (previous === BACKSLASH) byte = 0;
        else if (byte === QUOTE) this.#inString = false;
      } else if (this.#depth === 0) {
        if (this.#startsObject(chunk, at)) start = at;
      } else if (byte === QUOTE) this.#inString = true;
      else if (byte === OPEN) this.#depth++;
      else if (byte === CLOSE && --this.#depth === 0) objects.push(this.#take(chunk.subarray(start, at + 1)));
      previous = byte;
    }
    this.#previous = previous;
    if (this.#depth > 0) this.#hold(chunk.subarray(start));
    return objects;
  }

  finish(): void {
    const hint = "The file is cut short, or a bracket is missing.";
    if (this.#depth > 0) throw this.#error(this.#firstLine, "an object opens and never closes", hint);
    if (this.#inArray) throw this.#error(this.line, "the array never closes", hint);
  }

  #startsObject(chunk: Buffer, at: number): boolean {
    const byte = chunk[at] as number;
    if (byte === OPEN) {
      this.#depth = 1;
      this.#firstLine = this.line;
    } else if (byte === (this.#inArray ? CLOSE_ARRAY : OPEN_ARRAY)) {
      this.#inArray = !this.#inArray;
    } else if (byte !== 32 && byte !== 9 && byte !== LF && !(byte === COMMA && this.#inArray)) {
      const what = `${shown(chunk.toString("utf8", at, at + 20))} is where an object should start`;
      throw this.#error(this.line, what, "Each row must be a JSON object, by itself or in an array.");
    }
    return byte === OPEN;
  }

  #take(end: Buffer): Line {
    this.#heldBytes = 0;
    return {
      bytes: this.#held.length > 0 ? Buffer.concat([...this.#held.splice(0), end]) : end,
      number: this.#firstLine,
    };
  }

  #hold(part: Buffer): void {
    this.#held.push(part);
    this.#heldBytes += part.length;
    if (this.#heldBytes <= MAX_ROW_BYTES) return;
    const hint = "If the rows are in an array inside it, take that out first, as with jq -c '.KEY[]'.";
    throw errorAt(
      this.input.file,
      this.#firstLine,
      "the object is larger than the limit of 256 MiB",
      hint,
      "LIMIT_EXCEEDED",
    );
  }

  #error(line: number, what: string, hint: string) {
    return errorAt(this.input.file, line, what, hint);
  }
}
