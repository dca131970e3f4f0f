import type { RowBatch } from "@tableferry/sdk";
import type { OutputFile } from "../output-file.js";

/** Encodes the bytes of one file. What a call returns must be written before the next call. */
export interface Encoder {
  /** The file's first bytes. Without `header`, the file is only meant to be passed to `append`. */
  start(header: boolean): Promise<Uint8Array[]>;
  /** The batch has the manifest's columns. */
  encode(batch: RowBatch): Promise<Iterable<Uint8Array>>;
  /** Appends the rows of a file that has the same manifest and was started without a header. */
  append(path: string, to: OutputFile): Promise<void>;
  end(): Iterable<Uint8Array>;
}

/** Encodes a line-based format, whose files can simply be concatenated. */
export interface LineEncoder {
  header(): Buffer;
  encode(batch: RowBatch): Buffer;
}
