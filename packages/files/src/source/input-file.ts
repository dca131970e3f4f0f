import { errorAt, type Place } from "@tableferry/changelog/internal";
import type { Column } from "@tableferry/sdk";
import type { Manifest } from "../manifest.js";
import type { FileOptions } from "../options.js";
import { asUtf8, Undecodable } from "./decode-text.js";
import type { StoredFile } from "./stored-file.js";
import { streamedChunksOf } from "./unpack.js";

export const MAX_ROW_BYTES = 256 << 20;

/** One file to read, with its options and manifest. */
export interface InputFile {
  file: StoredFile & Place;
  options: FileOptions;
  /** Set for a file that Tableferry wrote, whose layout needn't be detected. */
  manifest?: Manifest;
  signal: AbortSignal;
  warn(message: string): void;
  /** Its text as UTF-8, from the start. */
  text(): AsyncIterable<Buffer>;
}

export function inputFileOf(parts: Omit<InputFile, "text">): InputFile {
  const { file, manifest, warn } = parts;
  // What Tableferry wrote must read back, however well it packed.
  const options = manifest ? { maxUnpackRatio: Number.MAX_SAFE_INTEGER, ...parts.options } : parts.options;
  const encoding = manifest ? "utf-8" : options.encoding;
  const onGuess = () =>
    warn(`${file.label} isn't UTF-8, and is read as Windows-1252. The option encoding names another.`);
  return { ...parts, options, text: () => asUtf8(streamedChunksOf(file, options, parts), encoding, onGuess) };
}

/** A column that has no type of its own. */
export function textColumn(name: string): Column {
  return { name, type: { kind: "text" }, nativeType: "text", nullable: true, untyped: true };
}

/** Adds the file and line number to a decoding error, which comes without them. */
export function withLineNumber(error: unknown, { file }: InputFile, line: number): unknown {
  return error instanceof Undecodable ? errorAt(file, line, error.message, error.hint) : error;
}
