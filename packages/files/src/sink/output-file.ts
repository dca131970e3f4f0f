import { writeSync } from "node:fs";
import { type FileHandle, open, rm } from "node:fs/promises";

const FLUSH_BYTES = 8 << 20;
const COPY_BYTES = 1 << 20;

/** A new file. It is flushed in the background while it is written, so that little is left to wait for at its end. */
export class OutputFile {
  size = 0;
  #flushed = 0;
  #flushing: Promise<void> | undefined;
  #failure: unknown;

  private constructor(
    readonly path: string,
    private readonly handle: FileHandle,
  ) {}

  static async create(path: string): Promise<OutputFile> {
    return new OutputFile(path, await open(path, "wx"));
  }

  /** The caller may reuse the chunks once this returns. */
  write(chunks: Iterable<Uint8Array>): void {
    for (const chunk of chunks) {
      for (let done = 0; done < chunk.length; ) done += writeSync(this.handle.fd, chunk, done);
      this.size += chunk.length;
    }
    if (this.#flushing || this.size - this.#flushed < FLUSH_BYTES) return;
    this.#flushed = this.size;
    this.#flushing = this.handle.datasync().then(
      () => {
        this.#flushing = undefined;
      },
      // Keep the error, since the system reports a failed write only once.
      (error) => {
        this.#failure = error;
      },
    );
  }

  /** Appends a byte range of another file. */
  async copy(path: string, start = 0, end = Infinity): Promise<void> {
    const source = await open(path);
    const buffer = Buffer.allocUnsafe(COPY_BYTES);
    try {
      for (let at = start; at < end; ) {
        const { bytesRead } = await source.read(buffer, 0, Math.min(COPY_BYTES, end - at), at);
        if (bytesRead === 0) break;
        this.write([buffer.subarray(0, bytesRead)]);
        at += bytesRead;
      }
    } finally {
      await source.close();
    }
  }

  async finish(chunks: Iterable<Uint8Array> = []): Promise<void> {
    this.write(chunks);
    await this.#flushing;
    if (this.#failure) throw this.#failure;
    await this.handle.datasync();
    await this.handle.close();
  }

  async discard(): Promise<void> {
    await this.handle.close().catch(() => {});
    await rm(this.path, { force: true });
  }
}
