import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { TableferryError } from "@tableferry/sdk";
import type { FileOptions } from "../options.js";
import { CHUNK_BYTES, type StoredFile, storedChunks } from "./stored-file.js";

/** Anything may unpack to this much. */
const ALWAYS_ALLOWED = 64 << 20;
/** Only a run of a few bytes, repeated without end, packs better than this with gzip. */
const MOST_PACKED = 1000;
/** Four bytes of Zstandard may stand for 128 KiB, and the library unpacks at once all that it is given. */
const ZSTD_STEP = 512;

/** Throws if `packed` bytes stand for more than real data would. */
export function checkUnpackedSize(label: string, packed: number, unpacked: number, mostRatio = MOST_PACKED): void {
  if (unpacked <= Math.max(ALWAYS_ALLOWED, packed * mostRatio)) return;
  throw new TableferryError("LIMIT_EXCEEDED", `${label} unpacks to over ${mostRatio} times its size`, {
    hint: "If you trust the file, raise the limit with the option max_unpack_ratio.",
  });
}

export function cannotUnpack(error: unknown, { label }: StoredFile, kind: string): TableferryError {
  if (error instanceof TableferryError) return error;
  return new TableferryError("BAD_VALUE", `${label} can't be unpacked: ${(error as Error).message}`, {
    hint: `It is cut short, or isn't ${kind}. Get it again.`,
    cause: error,
  });
}

/** The file's bytes, decompressed if it has a `packing`. */
export async function* chunksOf(file: StoredFile, options: FileOptions, signal: AbortSignal): AsyncGenerator<Buffer> {
  if (!file.packing) return yield* storedChunks(file, signal);
  let packed = 0;
  let unpacked = 0;
  async function* counted() {
    for await (const chunk of storedChunks(file, signal)) {
      packed += chunk.length;
      yield chunk;
    }
  }
  try {
    for await (const chunk of file.packing === "gzip" ? gunzipped(counted()) : unzstd(counted())) {
      unpacked += chunk.length;
      checkUnpackedSize(file.label, packed, unpacked, options.maxUnpackRatio);
      yield chunk;
    }
  } catch (error) {
    throw cannotUnpack(error, file, file.packing);
  }
}

function gunzipped(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  return pipeline(Readable.from(chunks, { objectMode: false }), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}

async function* unzstd(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { Decompress } = await import("fzstd");
  const blocks: Buffer[] = [];
  const decoder = new Decompress(({ buffer, byteOffset, length }) => {
    for (let at = 0; at < length; at += CHUNK_BYTES)
      blocks.push(Buffer.from(buffer, byteOffset + at, Math.min(CHUNK_BYTES, length - at)));
  });
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ZSTD_STEP) {
      decoder.push(chunk.subarray(at, at + ZSTD_STEP));
      yield* blocks.splice(0);
    }
  }
  decoder.push(new Uint8Array(0), true);
  yield* blocks;
}
