import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileError } from "../../errors.js";
import type { StoredFile } from "../stored-file.js";

/**
 * A temporary file for bytes that come only once or only in order, since a job reads its source more than once. It has
 * no name, so even a killed process leaves nothing behind.
 */
export class Spool {
  readonly #descriptor: number;
  #size = 0;

  constructor() {
    const path = join(tmpdir(), `tableferry-${randomUUID()}`);
    this.#descriptor = openSync(path, "wx+", 0o600);
    rmSync(path);
  }

  async add(chunks: AsyncIterable<Uint8Array>): Promise<Pick<StoredFile, "size" | "spooled">> {
    const offset = this.#size;
    for await (const chunk of chunks) {
      try {
        appendFileSync(this.#descriptor, chunk);
      } catch (error) {
        throw fileError(error, `a temporary file in ${tmpdir()}`);
      }
      this.#size += chunk.length;
    }
    return { size: this.#size - offset, spooled: { descriptor: this.#descriptor, offset } };
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
