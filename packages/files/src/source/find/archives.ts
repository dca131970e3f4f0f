import { join } from "node:path";
import { ReadableStream } from "node:stream/web";
import { archiveOfName, packingOfName } from "../../file-names.js";
import type { FileOptions } from "../../options.js";
import type { StoredFile } from "../stored-file.js";
import { cannotUnpack, chunksOf } from "../unpack.js";
import { isListed, naturally } from "./entries.js";
import { Spool } from "./spool.js";

interface Member {
  name: string;
  chunks(): AsyncIterable<Uint8Array>;
}

/** The archives that this thread has unpacked, into one spool. They are kept for as long as any source is open. */
const unpacked = new Map<string, Promise<StoredFile[]>>();
let spool: Spool | undefined;
let users = 0;
/** Archives take turns, since each member must lie in one piece. */
let turn: Promise<unknown> = Promise.resolve();

/** Returns the function that lets them go. */
export function keepArchives(): () => void {
  let isHeld = true;
  users++;
  return () => {
    if (!isHeld) return;
    isHeld = false;
    if (--users > 0) return;
    unpacked.clear();
    spool?.close();
    spool = undefined;
  };
}

/** The files in a zip or a tar archive, in the natural order of their paths. */
export function membersOf(archive: StoredFile, options: FileOptions, signal: AbortSignal): Promise<StoredFile[]> {
  const key = JSON.stringify([archive.path, archive.label, archive.stamp]);
  const members = unpacked.get(key) ?? turn.then(() => unpack(archive, options, signal));
  unpacked.set(key, members);
  turn = members.catch(() => unpacked.delete(key));
  return members;
}

async function unpack(archive: StoredFile, options: FileOptions, signal: AbortSignal): Promise<StoredFile[]> {
  const kind = archiveOfName(archive.path) ?? options.archive;
  // A tar archive that was added to may hold a name twice, and the later one counts.
  const files = new Map<string, StoredFile>();
  try {
    const members: Iterable<Member> | AsyncIterable<Member> =
      kind === "zip"
        ? await (await import("../zip.js")).zipMembers(archive, options.maxUnpackRatio, signal)
        : tarMembers(archive, options, signal);
    for await (const { name, chunks } of members) {
      if (!name.split("/").every((part) => part === "." || part === "" || isListed(part))) continue;
      spool ??= new Spool();
      const bytes = await spool.add(chunks());
      const path = join(archive.path, name);
      const label = join(archive.label, name);
      files.set(path, { ...bytes, path, label, stamp: archive.stamp, packing: packingOfName(name) });
    }
  } catch (error) {
    throw cannotUnpack(error, archive, `a ${kind} archive`);
  }
  return [...files.values()].sort((one, other) => naturally(one.path, other.path));
}

async function* tarMembers(archive: StoredFile, options: FileOptions, signal: AbortSignal): AsyncGenerator<Member> {
  const { createTarDecoder } = await import("modern-tar");
  const bytes = ReadableStream.from<Uint8Array>(chunksOf(archive, options, signal));
  for await (const { header, body } of bytes.pipeThrough(createTarDecoder({ strict: true }))) {
    if (header.type === "file") yield { name: header.name, chunks: () => body };
    // The next entry comes only once this one has been read or given up.
    await body.cancel();
  }
}
