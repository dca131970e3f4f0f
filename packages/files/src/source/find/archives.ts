import { join, posix } from "node:path";
import { ReadableStream } from "node:stream/web";
import { type ConnectOptions, TableferryError } from "@tableferry/sdk";
import { archiveOfName, packingOfName } from "../../file-names.js";
import { isManifestName } from "../../manifest.js";
import type { FileOptions } from "../../options.js";
import type { StoredFile } from "../stored-file.js";
import { cannotUnpack, chunksOf } from "../unpack.js";
import { warnOfUnread } from "./choose-files.js";
import { isListed, isListedFolder, naturally } from "./entries.js";
import { Spool } from "./spool.js";

interface Member {
  name: string;
  /** A link has none. */
  chunks?: () => AsyncIterable<Uint8Array>;
}

interface Unpacked {
  files: StoredFile[];
  unread: { label: string }[];
}

/** The archives that this thread has unpacked, into one spool. They are kept for as long as any source is open. */
const unpacked = new Map<string, Promise<Unpacked>>();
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
export async function membersOf(
  archive: StoredFile,
  options: FileOptions,
  { signal, warn }: Pick<ConnectOptions, "signal" | "warn">,
): Promise<StoredFile[]> {
  const key = JSON.stringify([archive.path, archive.label, archive.stamp]);
  const members = unpacked.get(key) ?? turn.then(() => unpack(archive, options, signal));
  unpacked.set(key, members);
  turn = members.catch(() => unpacked.delete(key));
  const { files, unread } = await members;
  warnOfUnread(unread, "being links or having .. in their paths", "Unpack the archive to read them.", warn);
  return files;
}

async function unpack(archive: StoredFile, options: FileOptions, signal: AbortSignal): Promise<Unpacked> {
  const kind = archiveOfName(archive.path) ?? options.archive;
  // A tar archive that was added to may hold a name twice, and the later one counts.
  const files = new Map<string, StoredFile>();
  const unread: Unpacked["unread"] = [];
  try {
    const members: Iterable<Member> | AsyncIterable<Member> =
      kind === "zip"
        ? await (await import("../zip.js")).zipMembers(archive, options.maxUnpackRatio, signal)
        : tarMembers(archive, options, signal);
    for await (const { name, chunks } of members) {
      const folders = posix.dirname(name).split("/");
      if (!folders.every((part) => part === "." || part === ".." || isListedFolder(part))) continue;
      if (isManifestName(posix.basename(name))) throw holdsExport(archive);
      if (!isListed(posix.basename(name))) continue;
      if (!chunks || folders.includes("..")) {
        unread.push({ label: `${name} in ${archive.label}` });
        continue;
      }
      spool ??= new Spool();
      const bytes = await spool.add(chunks());
      const path = join(archive.path, name);
      const label = join(archive.label, name);
      files.set(path, { ...bytes, path, label, stamp: archive.stamp, packing: packingOfName(name) });
    }
  } catch (error) {
    throw cannotUnpack(error, archive, `a ${kind} archive`);
  }
  return { files: [...files.values()].sort((one, other) => naturally(one.path, other.path)), unread };
}

function holdsExport({ label }: StoredFile): TableferryError {
  return new TableferryError(
    "NOT_SUPPORTED",
    `${label} holds a Tableferry manifest, which can't be read in an archive`,
    {
      hint: "Unpack it first, so that its tables keep their types, keys and values.",
    },
  );
}

async function* tarMembers(archive: StoredFile, options: FileOptions, signal: AbortSignal): AsyncGenerator<Member> {
  const { createTarDecoder } = await import("modern-tar");
  const bytes = ReadableStream.from<Uint8Array>(chunksOf(archive, options, signal));
  for await (const { header, body } of bytes.pipeThrough(createTarDecoder({ strict: true }))) {
    if (header.type === "file") yield { name: header.name, chunks: () => body };
    if (header.type === "link" || header.type === "symlink") yield { name: header.name };
    // The next entry comes only once this one has been read or given up.
    await body.cancel();
  }
}
