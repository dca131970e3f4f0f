import { parseArgs } from "node:util";
import { hidePasswords } from "@tableferry/core/internal";
import { writeJsonLine } from "./json-log.js";

/** Prints what is wrong with a command line. Its parsing has stopped there, so the log's format is looked for afresh. */
export function printUsageError(text: string, args: string[]): void {
  const { values } = parseArgs({ args, strict: false, options: { "log-format": { type: "string" } } });
  const isJson = `${values["log-format"]}`.toLowerCase() === "json";
  if (isJson) writeJsonLine("error", text);
  else process.stderr.write(hidePasswords(text));
}
