import { errorAt } from "@tableferry/changelog/internal";
import type { Manifest } from "../manifest.js";
import type { FileOptions } from "../url.js";
import { asUtf8, Undecodable } from "./decode-text.js";
import { chunksOf, type StoredFile } from "./stored-file.js";

export const MAX_ROW_BYTES = 256 << 20;

/** One file to read, with its options and manifest. */
export interface InputFile {
  file: StoredFile;
  options: FileOptions;
  /** Set for a file that Tableferry wrote, whose layout needn't be detected. */
  manifest?: Manifest;
  warn(message: string): void;
  /** Its text as UTF-8, from the start. */
  text(): AsyncIterable<Buffer>;
}

export function inputFileOf(parts: Omit<InputFile, "text">, signal: AbortSignal): InputFile {
  const { file, options, manifest, warn } = parts;
  const onGuess = () =>
    warn(`${file.label} isn't UTF-8, and is read as Windows-1252. The option encoding names another.`);
  return { ...parts, text: () => asUtf8(chunksOf(file, signal), manifest ? "utf-8" : options.encoding, onGuess) };
}

/** Adds the file and line number to a decoding error, which comes without them. */
export function withLineNumber(error: unknown, { file }: InputFile, line: number): unknown {
  return error instanceof Undecodable ? errorAt(file, line, error.message, error.hint) : error;
}
