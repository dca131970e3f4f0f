// `--log-format json`: each line on standard error is one object.

import { StringDecoder } from "node:string_decoder";
import { hidePasswords } from "@tableferry/core/internal";
import { escapeControls } from "./text.js";

export type Level = "info" | "warning" | "error";
export type LogFields = Record<string, string | number | string[] | undefined>;

const writeRaw = process.stderr.write.bind(process.stderr);

export function writeJsonLine(level: Level, text: string, fields: LogFields = {}): void {
  const message = text.trim().replace(/^(error|warning): /, "");
  if (message === "") return;
  const record = { time: new Date().toISOString(), level, message, ...fields };
  const json = JSON.stringify(record, (_, value) => (typeof value === "string" ? hidePasswords(value) : value));
  writeRaw(`${escapeControls(json)}\n`);
}

/** Turns what others write into records too: Node's warnings, a driver's or a knexfile's console, and a crash. */
export function captureStandardError(): void {
  const decoder = new StringDecoder();
  process.stderr.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
    writeJsonLine("warning", decoder.write(chunk));
    return writeRaw("", rest.find((each) => typeof each === "function") as () => void);
  };
  process.on("uncaughtException", (error) => {
    writeJsonLine("error", String(error?.message ?? error), { code: "INTERNAL", stack: error?.stack });
    process.exit(1);
  });
}
