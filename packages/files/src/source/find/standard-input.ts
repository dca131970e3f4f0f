import { randomUUID } from "node:crypto";
import { addAbortSignal } from "node:stream";
import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";
import { abortedError, TableferryError } from "@tableferry/sdk";
import type { StoredFile } from "../stored-file.js";
import { Spool } from "./spool.js";

/** Worker threads share the process's open files, and find the spool under this key. */
const KEY = "tableferry.files.stdin";
let saved: Promise<StoredFile> | undefined;

/** All of standard input, which is read when it is first asked for. */
export async function standardInput(signal: AbortSignal): Promise<StoredFile> {
  const inherited = getEnvironmentData(KEY) as StoredFile | undefined;
  if (inherited) return inherited;
  saved ??= save(signal);
  return saved;
}

async function save(signal: AbortSignal): Promise<StoredFile> {
  if (process.stdin.isTTY) {
    throw new TableferryError("INVALID_URL", "file:- is standard input, and nothing is piped into it", {
      hint: "Pipe rows into the command, or name a file.",
    });
  }
  const bytes = await new Spool().add(addAbortSignal(signal, process.stdin)).catch((error) => {
    throw signal.aborted ? abortedError() : error;
  });
  // No other run has the same stamp, so none keeps the rows of this one.
  const file = { ...bytes, path: "stdin", label: "standard input", stamp: randomUUID() };
  setEnvironmentData(KEY, file);
  return file;
}
