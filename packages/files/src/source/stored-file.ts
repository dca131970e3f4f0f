import { type BigIntStats, fstatSync, read, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { promisify } from "node:util";
import { abortedError, TableferryError } from "@tableferry/sdk";
import { fileError, unlessMissing } from "../errors.js";
import type { Packing } from "../file-names.js";
import type { Partitions } from "../partition-folder.js";

/** Small enough for the margin that a batch keeps for one more chunk. */
export const CHUNK_BYTES = 1 << 16;

/** A file as it was when it was listed. `stamp` changes if the file does. */
export interface StoredFile {
  path: string;
  /** For messages. */
  label: string;
  size: number;
  stamp: string;
  packing?: Packing;
  /** For standard input and a member of an archive, whose `path` is only a name: where the bytes are kept. */
  spooled?: { descriptor: number; offset: number };
  partitions?: Partitions;
}

export interface OpenFile {
  /** Throws if the file has changed. `allocate` gives the buffer to fill. */
  slice(start: number, end: number, allocate?: (length: number) => Buffer<ArrayBuffer>): Promise<Buffer<ArrayBuffer>>;
  close(): Promise<void>;
}

export const stampOf = ({ ino, size, mtimeNs }: BigIntStats): string => `${ino}-${size}-${mtimeNs}`;

export function changed(label: string): TableferryError {
  return new TableferryError("SOURCE_CHANGED", `${label} has changed since the job began`, {
    hint: "Run the job again when nothing is writing there.",
  });
}

/** The file as it is now. */
export function storedFileAt(path: string): StoredFile {
  const stats = statSync(path, { bigint: true });
  return { path, label: path, size: Number(stats.size), stamp: stampOf(stats) };
}

export function expectUnchanged(file: StoredFile): void {
  if (file.spooled) return;
  const now = unlessMissing(() => statSync(file.path, { bigint: true }));
  if (!now || stampOf(now) !== file.stamp) throw changed(file.label);
}

export async function openFile(file: StoredFile): Promise<OpenFile> {
  const fail = (error: unknown) => Promise.reject(fileError(error, file.path));
  expectUnchanged(file);
  const handle = file.spooled ? undefined : await open(file.path).catch(fail);
  const { descriptor, offset } = file.spooled ?? { descriptor: handle?.fd as number, offset: 0 };
  return {
    async slice(start, end, allocate = Buffer.allocUnsafeSlow) {
      if (start < 0 || end > file.size) throw new Error("it ends too soon");
      const bytes = allocate(end - start);
      for (let done = 0; done < bytes.length; ) {
        const reading = promisify(read)(descriptor, bytes, done, bytes.length - done, offset + start + done);
        const { bytesRead } = await reading.catch(fail);
        if (bytesRead === 0) throw changed(file.label);
        done += bytesRead;
      }
      if (handle && stampOf(fstatSync(descriptor, { bigint: true })) !== file.stamp) throw changed(file.label);
      return bytes;
    },
    close: async () => handle?.close(),
  };
}

/** The file's bytes as they are stored. Fails rather than yield bytes written after it was listed. */
export async function* storedChunks(file: StoredFile, signal: AbortSignal, start = 0, end = file.size) {
  const opened = await openFile(file);
  try {
    for (let at = start; at < end; at += CHUNK_BYTES) {
      if (signal.aborted) throw abortedError();
      yield await opened.slice(at, Math.min(end, at + CHUNK_BYTES));
    }
  } finally {
    await opened.close();
  }
}
