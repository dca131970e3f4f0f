import { closeSync, openSync, readSync } from "node:fs";
import { type ErrorCode, TableferryError } from "@tableferry/core";
import { encodingOfStart } from "@tableferry/sdk/internal";

export const MAX_BYTES = 16 << 20;

/** A job file's text, which turns offsets into errors with a line and a column. */
export class SourceText {
  constructor(
    readonly name: string,
    readonly text: string,
  ) {}

  static read(path: string): SourceText {
    const fail = (cause: string, hint: string) => new TableferryError("INVALID_JOB", `${path}: ${cause}`, { hint });
    let bytes: Buffer;
    try {
      bytes = readAtMost(path, MAX_BYTES + 1);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw fail(whyUnreadable(code), "Check the job file's path.");
    }
    if (bytes.length > MAX_BYTES)
      throw fail("the file is larger than the limit of 16 MiB", "Name tables by patterns, or divide the job.");
    const { encoding = "utf-8" } = encodingOfStart(bytes);
    if (encoding === "utf-32") throw fail("the file is UTF-32, which can't be read", "Save it as UTF-8.");
    try {
      return new SourceText(path, new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n"));
    } catch {
      const lossy = new SourceText(path, new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n"));
      throw lossy.error(
        lossy.text.indexOf("\ufffd"),
        `this is not valid ${encoding.toUpperCase()}`,
        "Save the file as UTF-8.",
      );
    }
  }

  /** An offset as `file:line:column`. */
  place(offset: number): string {
    let line = 1;
    let start = 0;
    for (let at = this.text.indexOf("\n"); at >= 0 && at < offset; at = this.text.indexOf("\n", at + 1)) {
      line++;
      start = at + 1;
    }
    return `${this.name}:${line}:${offset - start + 1}`;
  }

  /** An error at this offset. It doesn't quote the line, which may hold a password. */
  error(offset: number, cause: string, hint?: string, code: ErrorCode = "INVALID_JOB"): TableferryError {
    return new TableferryError(code, `${this.place(offset)}: ${cause}`, { hint });
  }

  /** Gives an error that `work` throws the place of this offset. */
  within<Result>(offset: number, work: () => Result): Result {
    try {
      return work();
    } catch (thrown) {
      if (!(thrown instanceof TableferryError)) throw thrown;
      throw this.error(offset, thrown.message, thrown.hint, thrown.code);
    }
  }
}

/** Reads up to `limit` bytes. The file may be a pipe, whose size can't be checked first. */
function readAtMost(path: string, limit: number): Buffer {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(limit);
    let length = 0;
    for (let read = 1; read > 0 && length < limit; length += read)
      read = readSync(file, buffer, length, limit - length, null);
    return buffer.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

function whyUnreadable(code: string | undefined): string {
  if (code === "ENOENT") return "there is no such file";
  return code === "EISDIR" ? "it is a folder" : `it can't be read (${code})`;
}
