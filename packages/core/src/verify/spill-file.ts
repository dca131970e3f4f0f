// A temporary file that all of a process's threads can write to. It has no name, so that not even a kill leaves it
// behind. A target's rows may be what a mask should have hidden, so it is encrypted with a key that only memory holds.
import { createCipheriv, randomBytes, randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, TableferryError } from "@tableferry/sdk";
import { freeMemory } from "@tableferry/sdk/internal";

const BLOCK_BYTES = 16;
/** The cipher allocates each result. Small ones that are freed at once all get the same memory. */
const PIECE_BYTES = 1 << 16;
/** Less than this isn't worth freeing early. */
const SMALL_BYTES = 1 << 10;

/** This much stays in memory, so that a few rows need no file. */
const MEMORY_BYTES = 8 << 20;

/** It is plain data, which can be sent to a thread. */
export interface Spill {
  /** The open file, or why there is none. That is an error only once the file is needed. */
  file: { descriptor: number } | { problem: string };
  secret: Uint8Array;
  /** One number in shared memory: how many bytes have been given out. Those before 0 are in memory. */
  size: BigInt64Array;
}

export function openSpill(): Spill {
  const size = new BigInt64Array(new SharedArrayBuffer(8)).fill(BigInt(-MEMORY_BYTES));
  return { file: openNameless(), secret: new Uint8Array(randomBytes(32)), size };
}

function openNameless(): Spill["file"] {
  try {
    const path = join(tmpdir(), `tableferry-${randomUUID()}`);
    const descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return { descriptor };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

export function closeSpill(spill: Spill | undefined): void {
  if (spill && "descriptor" in spill.file) closeSync(spill.file.descriptor);
}

/** Writes the parts one after another, and gives the position of the first. Undefined if the caller is to keep them. */
export function appendToSpill(spill: Spill, parts: readonly Uint8Array[]): number | undefined {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const start = Number(Atomics.add(spill.size, 0, BigInt(length)));
  if (start < 0) return undefined;
  let position = start;
  for (const part of parts) {
    writeSpill(spill, position, part);
    position += part.length;
  }
  return start;
}

export function writeSpill(spill: Spill, position: number, bytes: Uint8Array): void {
  crypt(spill, position, bytes, (piece, at) => {
    for (let done = 0; done < piece.length; ) {
      done += withFile(spill, (file) => writeSync(file, piece, done, piece.length - done, position + at + done));
    }
  });
}

/** Fills `bytes`. */
export function readSpill(spill: Spill, position: number, bytes: Uint8Array): void {
  const { length } = bytes;
  const read = withFile(spill, (file) => readSync(file, bytes, 0, length, position));
  if (read < length) throw new TableferryError("INTERNAL", "a temporary file is shorter than what was written to it");
  crypt(spill, position, bytes, (piece, at) => piece.copy(bytes, at));
}

/** In counter mode this also decrypts, and can start at any position. */
function crypt(
  { secret }: Spill,
  position: number,
  bytes: Uint8Array,
  onPiece: (piece: Buffer, at: number) => void,
): void {
  const counter = Buffer.alloc(BLOCK_BYTES);
  counter.writeBigUInt64BE(BigInt(Math.floor(position / BLOCK_BYTES)), 8);
  const cipher = createCipheriv("aes-256-ctr", secret, counter);
  cipher.update(Buffer.alloc(position % BLOCK_BYTES));
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    const piece = cipher.update(bytes.subarray(at, at + PIECE_BYTES));
    onPiece(piece, at);
    freeMemory(piece, SMALL_BYTES);
  }
  // This frees the cipher's own memory, which the collector doesn't count.
  cipher.final();
}

function withFile<Result>({ file }: Spill, work: (descriptor: number) => Result): Result {
  try {
    if ("problem" in file) throw new Error(file.problem);
    return work(file.descriptor);
  } catch (cause) {
    throw new TableferryError("DISK_FULL", `the rows that differ can't be kept in ${tmpdir()}: ${messageOf(cause)}`, {
      hint: "Set TMPDIR to a folder that can be written and has room.",
      cause,
    });
  }
}
