// Load this module with import(), so that other formats don't pay for its library.
import { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import { type StoredFile, storedChunks } from "./stored-file.js";
import { cannotUnpack, checkUnpackedSize } from "./unpack.js";

export interface ZipMember {
  name: string;
  size: number;
  chunks(): AsyncGenerator<Buffer>;
}

class Ranges extends yauzl.RandomAccessReader {
  constructor(
    private readonly file: StoredFile,
    private readonly signal: AbortSignal,
  ) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(storedChunks(this.file, this.signal, start, end), { objectMode: false });
  }
}

/**
 * The files in a zip, which is refused unread if their stated sizes are too large. A member that exceeds its stated
 * size fails. Nothing stays open between reads.
 */
export async function zipMembers(file: StoredFile, mostRatio: number | undefined, signal: AbortSignal) {
  const members: ZipMember[] = [];
  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(new Ranges(file, signal), file.size, { autoClose: false });
    let total = 0;
    for await (const entry of zip.eachEntry()) {
      total += entry.uncompressedSize;
      checkUnpackedSize(file.label, file.size, total, mostRatio);
      const chunks = () => contentsOf(zip, entry, file);
      if (!entry.fileName.endsWith("/")) members.push({ name: entry.fileName, size: entry.uncompressedSize, chunks });
    }
  } catch (error) {
    throw cannotUnpack(error, file, "a zip file");
  }
  return members;
}

async function* contentsOf(zip: yauzl.ZipFile, entry: yauzl.Entry, file: StoredFile): AsyncGenerator<Buffer> {
  try {
    let checksum = 0;
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error(`the checksum of ${entry.fileName} is wrong`);
  } catch (error) {
    throw cannotUnpack(error, file, "a zip file");
  }
}
