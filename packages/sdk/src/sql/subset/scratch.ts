import { createCipheriv, createDecipheriv, hash, randomBytes, randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../errors/driver-error.js";
import { TableferryError } from "../../errors/error.js";

const MEMORY_BYTES = 8 << 20;
const CIPHER = "aes-256-ctr";

/** Where some text lies in a `Scratch`. */
export interface Stored {
  start: number;
  length: number;
}

/**
 * Room for a subset's keys: in memory up to a bound, and past it in a temporary file that has no name, so that a kill
 * leaves nothing. Keys may be personal data, so they are encrypted or hashed with a secret that only this object has.
 */
export class Scratch {
  readonly #memory: Buffer;
  readonly #secret = randomBytes(32);
  readonly #salt = randomUUID();
  #file: number | undefined;
  #end = 0;

  constructor(memoryBytes = MEMORY_BYTES) {
    this.#memory = Buffer.alloc(memoryBytes);
  }

  /** Gives the start of a new area, which is all zeros. No area lies partly in memory. */
  allocate(length: number): number {
    const fits = this.#end + length <= this.#memory.length;
    const start = fits ? this.#end : Math.max(this.#end, this.#memory.length);
    this.#end = start + length;
    return start;
  }

  read(start: number, length: number): Buffer {
    if (start < this.#memory.length) return this.#memory.subarray(start, start + length);
    const bytes = Buffer.allocUnsafe(length).fill(0);
    this.#withFile((file) => readSync(file, bytes, 0, length, start));
    return bytes;
  }

  write(start: number, bytes: Buffer): void {
    if (start < this.#memory.length) return void bytes.copy(this.#memory, start);
    for (let done = 0; done < bytes.length; ) {
      done += this.#withFile((file) => writeSync(file, bytes, done, bytes.length - done, start + done));
    }
  }

  store(text: string): Stored {
    const length = Buffer.byteLength(text);
    const start = this.allocate(length);
    this.write(start, createCipheriv(CIPHER, this.#secret, counterFor(start)).update(text));
    return { start, length };
  }

  load({ start, length }: Stored): string {
    return createDecipheriv(CIPHER, this.#secret, counterFor(start)).update(this.read(start, length)).toString();
  }

  hash(text: string): Buffer {
    return hash("sha256", this.#salt + text, "buffer");
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #withFile(work: (file: number) => number): number {
    try {
      if (this.#file === undefined) {
        const path = join(tmpdir(), `tableferry-${randomUUID()}`);
        this.#file = openSync(path, "wx+", 0o600);
        unlinkSync(path);
      }
      return work(this.#file);
    } catch (cause) {
      throw new TableferryError("DISK_FULL", `the subset's keys can't be kept in ${tmpdir()}: ${messageOf(cause)}`, {
        hint: "Set TMPDIR to a folder that can be written and has room.",
        cause,
      });
    }
  }
}

/** Each area has counters of its own, since it has a start of its own. */
function counterFor(start: number): Buffer {
  const counter = Buffer.alloc(16);
  counter.writeBigUInt64BE(BigInt(start));
  return counter;
}
