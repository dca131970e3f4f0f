// A temporary file that all of a process's threads can write to. It has no name, so that not even a kill leaves it
// behind. A target's rows may be what a mask should have hidden, so it is encrypted with a key that only memory holds.
import { createCipheriv, randomBytes, randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, TableferryError } from "@tableferry/sdk";

const BLOCK_BYTES = 16;

/** It is plain data, which can be sent to a thread. */
export interface SpillFile {
  descriptor: number;
  secret: Uint8Array;
  /** One number in shared memory: how many bytes have been given out. */
  size: BigInt64Array;
}

export function openSpill(): SpillFile {
  return explained(() => {
    const path = join(tmpdir(), `tableferry-${randomUUID()}`);
    const descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return { descriptor, secret: new Uint8Array(randomBytes(32)), size: new BigInt64Array(new SharedArrayBuffer(8)) };
  });
}

export function closeSpill(file: SpillFile | undefined): void {
  if (file) closeSync(file.descriptor);
}

/** Writes the parts one after another, and gives the position of the first. */
export function appendToSpill(file: SpillFile, parts: readonly Uint8Array[]): number {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const start = Number(Atomics.add(file.size, 0, BigInt(length)));
  let position = start;
  for (const part of parts) {
    writeSpill(file, position, part);
    position += part.length;
  }
  return start;
}

export function writeSpill(file: SpillFile, position: number, bytes: Uint8Array): void {
  const hidden = crypt(file, position, bytes);
  for (let done = 0; done < hidden.length; ) {
    done += explained(() => writeSync(file.descriptor, hidden, done, hidden.length - done, position + done));
  }
}

export function readSpill(file: SpillFile, position: number, length: number): Buffer {
  const hidden = Buffer.allocUnsafe(length);
  const read = explained(() => readSync(file.descriptor, hidden, 0, length, position));
  if (read < length) throw new TableferryError("INTERNAL", "a temporary file is shorter than what was written to it");
  return crypt(file, position, hidden);
}

/** In counter mode this also decrypts, and can start at any position. */
function crypt({ secret }: SpillFile, position: number, bytes: Uint8Array): Buffer {
  const counter = Buffer.alloc(BLOCK_BYTES);
  counter.writeBigUInt64BE(BigInt(Math.floor(position / BLOCK_BYTES)), 8);
  const cipher = createCipheriv("aes-256-ctr", secret, counter);
  cipher.update(Buffer.alloc(position % BLOCK_BYTES));
  return cipher.update(bytes);
}

function explained<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new TableferryError("DISK_FULL", `the rows that differ can't be kept in ${tmpdir()}: ${messageOf(cause)}`, {
      hint: "Set TMPDIR to a folder that can be written and has room.",
      cause,
    });
  }
}
