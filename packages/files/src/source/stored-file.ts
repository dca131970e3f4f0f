import { type BigIntStats, fstatSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { abortedError, TableferryError } from "@tableferry/sdk";
import { fileError, unlessMissing } from "../errors.js";

/** Small enough for the margin that a batch keeps for one more chunk. */
const CHUNK_BYTES = 1 << 16;

/** A file as it was when it was listed. `stamp` changes if the file does. */
export interface StoredFile {
  path: string;
  /** For messages. */
  label: string;
  size: number;
  stamp: string;
}

export const stampOf = ({ ino, size, mtimeNs }: BigIntStats): string => `${ino}-${size}-${mtimeNs}`;

export function changed(label: string): TableferryError {
  return new TableferryError("SOURCE_CHANGED", `${label} has changed since the job began`, {
    hint: "Run the job again when nothing is writing there.",
  });
}

export function expectUnchanged(file: StoredFile): void {
  const now = unlessMissing(() => statSync(file.path, { bigint: true }));
  if (!now || stampOf(now) !== file.stamp) throw changed(file.label);
}

/**
 * The file's bytes, decompressed if its name ends in `.gz`. Fails rather than yield bytes written after it was listed.
 */
export async function* chunksOf(file: StoredFile, signal: AbortSignal): AsyncGenerator<Buffer> {
  const stored = storedChunks(file, signal);
  if (!/\.gz$/i.test(file.path)) return yield* stored;
  try {
    yield* pipeline(Readable.from(stored), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } catch (error) {
    if (error instanceof TableferryError) throw error;
    throw new TableferryError("BAD_VALUE", `${file.label} can't be unpacked: ${(error as Error).message}`, {
      hint: "It is cut short, or isn't gzip. Get it again.",
    });
  }
}

async function* storedChunks(file: StoredFile, signal: AbortSignal): AsyncGenerator<Buffer> {
  const fail = (error: unknown) => Promise.reject(fileError(error, file.path));
  expectUnchanged(file);
  const handle = await open(file.path).catch(fail);
  try {
    for (let left = file.size; left > 0; ) {
      if (signal.aborted) throw abortedError();
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES))).catch(fail);
      if (bytesRead === 0 || stampOf(fstatSync(handle.fd, { bigint: true })) !== file.stamp) throw changed(file.label);
      left -= bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await handle.close();
  }
}
