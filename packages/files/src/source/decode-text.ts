import { isAscii, isUtf8 } from "node:buffer";
import { TextDecoder } from "node:util";
import { TableferryError } from "@tableferry/sdk";
import { encodingOfStart } from "@tableferry/sdk/internal";

/** Bytes that aren't valid text. All earlier lines have been yielded, so the parser knows the line number. */
export class Undecodable extends Error {
  constructor(
    message: string,
    readonly hint = "Name the file's encoding, as in ?encoding=windows-1252, or save it as UTF-8.",
  ) {
    super(message);
  }
}

const HEAD_BYTES = 4;
const LF = 10;
const CR = 13;

/** Converts text to UTF-8 without a byte-order mark. `onGuess` is called if it is assumed to be Windows-1252. */
export async function* asUtf8(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  given: string | undefined,
  onGuess: () => void,
): AsyncGenerator<Buffer> {
  let decoder: Decoder | undefined;
  let head = Buffer.alloc(0);
  for await (const chunk of chunks) {
    if (decoder) {
      yield* decoder.decode(chunk, false);
      continue;
    }
    head = Buffer.concat([head, chunk]);
    if (head.length < HEAD_BYTES) continue;
    decoder = new Decoder(head, given, onGuess);
    yield* decoder.decode(head, false);
  }
  yield* decoder ? decoder.decode(Buffer.alloc(0), true) : new Decoder(head, given, onGuess).decode(head, true);
}

class Decoder {
  /** Undefined for as long as the text is all ASCII. */
  #encoding: string | undefined;
  #isGuess = false;
  #markBytes: number;
  #held: Buffer = Buffer.alloc(0);
  #other: TextDecoder | undefined;

  constructor(
    head: Buffer,
    given: string | undefined,
    private readonly onGuess: () => void,
  ) {
    const { encoding, markBytes } = encodingOfStart(head);
    if (encoding === "utf-32") throw new Undecodable("the file is UTF-32, which can't be read");
    this.#markBytes = markBytes;
    this.#encoding = markBytes > 0 || given === undefined ? encoding : standardName(given);
  }

  *decode(chunk: Buffer, last: boolean): Generator<Buffer> {
    const all = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk.subarray(this.#markBytes);
    this.#markBytes = 0;
    if (this.#encoding !== undefined && this.#encoding !== "utf-8" && !this.#isGuess)
      return yield* this.#convert(all, last);
    const whole = last ? all.length : this.#judgedLength(all);
    const bytes = all.subarray(0, whole);
    this.#held = all.subarray(whole);
    if (isAscii(bytes)) return yield bytes;
    if (!this.#isGuess && isUtf8(bytes)) {
      this.#encoding = "utf-8";
      return yield bytes;
    }
    // UTF-8 lines among others mean that two files were joined, and neither encoding would be right.
    const utf8Line = firstLine(bytes, isUtf8);
    if (!this.#isGuess && (this.#encoding || utf8Line !== undefined)) {
      yield bytes.subarray(
        0,
        firstLine(bytes, (line) => !isUtf8(line)),
      );
      throw new Undecodable("the line isn't UTF-8, as the rest of the file is");
    }
    if (!this.#isGuess) this.onGuess();
    this.#isGuess = true;
    this.#encoding = "windows-1252";
    yield* this.#convert(bytes.subarray(0, utf8Line), last);
    if (utf8Line === undefined) return;
    const hint = "Save the whole file in one encoding. If it is all in one, name that, as in ?encoding=windows-1252.";
    throw new Undecodable("the line is UTF-8, and an earlier one isn't", hint);
  }

  /** How much can be judged now: whole characters, and whole lines where only those tell the encoding. */
  #judgedLength(bytes: Buffer): number {
    const lines = this.#isGuess ? Math.max(bytes.lastIndexOf(LF), bytes.lastIndexOf(CR)) + 1 : 0;
    return lines || wholeCharacters(bytes);
  }

  *#convert(bytes: Buffer, last: boolean): Generator<Buffer> {
    this.#other ??= new TextDecoder(this.#encoding, { fatal: true, ignoreBOM: true });
    let text: string;
    try {
      // Without `stream`, Node 20 takes Windows-1252 for Latin-1.
      text = this.#other.decode(bytes, { stream: true }) + (last ? this.#other.decode() : "");
    } catch {
      const loose = new TextDecoder(this.#encoding).decode(bytes);
      yield Buffer.from(loose.slice(0, Math.max(0, loose.indexOf("\ufffd"))));
      throw new Undecodable(`the line isn't ${this.#encoding?.toUpperCase()}`);
    }
    yield Buffer.from(text);
  }
}

/** The offset of the first line beyond ASCII that passes the test. */
function firstLine(bytes: Buffer, passes: (line: Buffer) => boolean): number | undefined {
  for (let start = 0, at = 0, seen = 0; at <= bytes.length; at++) {
    const byte = bytes[at] ?? LF;
    seen |= byte;
    if (byte !== LF && byte !== CR) continue;
    if (seen >= 0x80 && passes(bytes.subarray(start, at))) return start;
    start = at + 1;
    seen = 0;
  }
  return undefined;
}

/** The length without a last character that may continue in the next chunk. */
function wholeCharacters(bytes: Buffer): number {
  for (let at = bytes.length - 1; at >= Math.max(0, bytes.length - 3) && (bytes[at] as number) >= 0x80; at--)
    if ((bytes[at] as number) >= 0xc0) return at;
  return bytes.length;
}

function standardName(encoding: string): string {
  try {
    return new TextDecoder(encoding.replace(/^utf-?16-?/, "utf-16")).encoding;
  } catch {
    throw new TableferryError("INVALID_URL", `there is no encoding ${encoding}`, {
      hint: "Use a name such as utf-8, utf-16le, windows-1252 or shift_jis.",
    });
  }
}
