import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { type ConnectOptions, TableferryError } from "@tableferry/sdk";
import type { FileOptions } from "../options.js";
import { CHUNK_BYTES, type StoredFile, storedChunks } from "./stored-file.js";

/** Anything may unpack to this much. */
const ALWAYS_ALLOWED = 64 << 20;
/** From this size on, a file that packs too well is unpacked ahead of its reader. */
const SUSPECT_BYTES = 1 << 18;
/** Only a run of a few bytes, repeated without end, packs better than this with gzip. */
const MOST_PACKED = 1000;
/** Four bytes of Zstandard may stand for 128 KiB, and the library unpacks at once all that it is given. */
const ZSTD_STEP = 512;

const allowedBytes = (packed: number, mostRatio: number) => Math.max(ALWAYS_ALLOWED, packed * mostRatio);

/** Throws if `packed` bytes stand for more than real data would. */
export function checkUnpackedSize(label: string, packed: number, unpacked: number, mostRatio = MOST_PACKED): void {
  if (unpacked <= allowedBytes(packed, mostRatio)) return;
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

/** Unpacked bytes, and how many of the file's it has taken to get this far. */
type Unpacking = AsyncGenerator<{ chunk: Buffer; packed: number }>;

/** The file's bytes, decompressed if it has a `packing`. */
export async function* chunksOf(file: StoredFile, options: FileOptions, signal: AbortSignal): AsyncGenerator<Buffer> {
  if (!file.packing) return yield* storedChunks(file, signal);
  const unpack = () => (file.packing === "gzip" ? gunzip : unzstd)(storedChunks(file, signal));
  const { maxUnpackRatio: mostRatio = MOST_PACKED } = options;
  let unpacked = 0;
  let hasLookedAhead = false;
  try {
    for await (const { chunk, packed } of unpack()) {
      unpacked += chunk.length;
      checkUnpackedSize(file.label, packed, unpacked, mostRatio);
      // Parsing up to the limit takes far longer than unpacking up to it.
      if (!hasLookedAhead && unpacked > Math.max(SUSPECT_BYTES, packed * mostRatio)) {
        await lookAhead(unpack(), file, mostRatio);
        hasLookedAhead = true;
      }
      yield chunk;
    }
  } catch (error) {
    throw cannotUnpack(error, file, file.packing);
  }
}

/**
 * The same for a reader that keeps none of the bytes. A gzip file of its own only gets a warning then, unless the options
 * set a limit: gzip can't pack much better than the usual one, and neither memory nor the disk fills.
 */
export async function* streamedChunksOf(
  file: StoredFile,
  options: FileOptions,
  { signal, warn }: Pick<ConnectOptions, "signal" | "warn">,
): AsyncGenerator<Buffer> {
  if (file.packing !== "gzip" || file.spooled || options.maxUnpackRatio !== undefined)
    return yield* chunksOf(file, options, signal);
  let left = allowedBytes(file.size, MOST_PACKED);
  for await (const chunk of chunksOf(file, { maxUnpackRatio: Number.MAX_SAFE_INTEGER }, signal)) {
    if (left >= 0 && chunk.length > left)
      warn(`${file.label} unpacks to over ${MOST_PACKED} times its size. The option max_unpack_ratio sets a limit.`);
    left -= chunk.length;
    yield chunk;
  }
}

async function lookAhead(unpacking: Unpacking, { label }: StoredFile, mostRatio: number): Promise<void> {
  let unpacked = 0;
  for await (const { chunk, packed } of unpacking) {
    unpacked += chunk.length;
    checkUnpackedSize(label, packed, unpacked, mostRatio);
    if (unpacked > ALWAYS_ALLOWED) return;
  }
}

async function* gunzip(chunks: AsyncIterable<Buffer>): Unpacking {
  const stream = createGunzip({ chunkSize: CHUNK_BYTES });
  pipeline(Readable.from(chunks, { objectMode: false }), stream, () => {});
  for await (const chunk of stream) yield { chunk, packed: stream.bytesWritten };
}

async function* unzstd(chunks: AsyncIterable<Buffer>): Unpacking {
  const { Decompress } = await import("fzstd");
  const blocks: { chunk: Buffer; packed: number }[] = [];
  let packed = 0;
  const decoder = new Decompress(({ buffer, byteOffset, length }) => {
    for (let at = 0; at < length; at += CHUNK_BYTES)
      blocks.push({ chunk: Buffer.from(buffer, byteOffset + at, Math.min(CHUNK_BYTES, length - at)), packed });
  });
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ZSTD_STEP) {
      const step = chunk.subarray(at, at + ZSTD_STEP);
      packed += step.length;
      decoder.push(step);
      yield* blocks.splice(0);
    }
  }
  decoder.push(new Uint8Array(0), true);
  yield* blocks;
}
