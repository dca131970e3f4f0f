import { TextDecoder } from "node:util";
import { TableferryError } from "@tableferry/sdk";
import { Parser } from "saxen";
import type { ZipMember } from "../source/zip.js";

/** A cell holds 32,767 characters, so nothing in a workbook comes near this. */
const LONGEST_TOKEN = 1 << 20;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

export type Attributes = Record<string, string | undefined>;

/** Tags are named without their namespace's prefix. Attributes are as they are written. */
export interface XmlHandler {
  open?(tag: string, attributes: () => Attributes): void;
  text?(text: string): void;
  close?(tag: string): void;
}

/** The library's own decoder breaks characters beyond U+FFFF, and keeps XML's line ends. */
export function decodeXml(text: string): string {
  if (!/[&\r]/.test(text)) return text;
  return text.replace(/\r\n?|&#x([\da-f]+);|&#(\d+);|&(\w+);/gi, (whole, hex, decimal, name) => {
    if (whole[0] === "\r") return "\n";
    if (name) return Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] as string) : whole;
    return String.fromCodePoint(hex ? Number.parseInt(hex, 16) : Number(decimal));
  });
}

export function notAWorkbook(label: string, why: string): TableferryError {
  return new TableferryError("BAD_VALUE", `${label} can't be read as a workbook: ${why}`, {
    hint: "Open it in a spreadsheet, and save it as .xlsx without a password.",
  });
}

/** Parses a part of a workbook, and pauses after each chunk, so that the caller can pass on what its handler found. */
export async function* parseInSteps(part: ZipMember, label: string, handler: XmlHandler): AsyncGenerator<void> {
  const local = (name: string) => name.slice(name.indexOf(":") + 1);
  let sinceTag = 0;
  const parser = new Parser()
    .on("openTag", (name, attributes) => {
      sinceTag = 0;
      handler.open?.(local(name), attributes);
    })
    .on("closeTag", (name) => handler.close?.(local(name)))
    .on("text", (text) => handler.text?.(decodeXml(text)))
    .on("cdata", (text) => handler.text?.(text))
    .on("error", (error) => {
      throw error;
    });
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    for await (const chunk of part.chunks()) {
      sinceTag += chunk.length;
      if (sinceTag > LONGEST_TOKEN) throw new Error("a text is longer than any cell's");
      parser.write(decoder.decode(chunk, { stream: true }));
      yield;
    }
    parser.end();
  } catch (error) {
    throw error instanceof TableferryError
      ? error
      : notAWorkbook(label, `in ${part.name}, ${(error as Error).message}`);
  }
  yield;
}

export async function parseWhole(part: ZipMember, label: string, handler: XmlHandler): Promise<void> {
  for await (const _ of parseInSteps(part, label, handler));
}

/** Collects a string that may be made of several runs. Phonetic hints aren't part of it. */
export class RichText {
  #text = "";
  #inText = false;
  #inHint = false;

  open(tag: string): void {
    if (tag === "rPh") this.#inHint = true;
    this.#inText = tag === "v" || (tag === "t" && !this.#inHint);
  }

  text(text: string): void {
    if (!this.#inText) return;
    this.#text += text;
    if (this.#text.length > LONGEST_TOKEN) throw new Error("a text is longer than any cell's");
  }

  close(tag: string): void {
    if (tag === "rPh") this.#inHint = false;
    this.#inText = false;
  }

  take(): string {
    const text = this.#text;
    this.#text = "";
    // This is how a workbook spells the characters that XML can't hold.
    return text.replace(/_x([\da-fA-F]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  }
}
