import { ChangelogColumns, type ChangelogFormat, envelopeOf } from "@tableferry/changelog/internal";
import { linesOf } from "../jsonl/read-lines.js";
import type { InputFile } from "../source/input-file.js";

/** Reads the whole changelog to find its columns and count its lines. So a malformed line fails before any write. */
export async function describeChangelog(inputs: readonly InputFile[]) {
  const found = new ChangelogColumns();
  let count = 0;
  for (const input of inputs) {
    const envelope = envelopeOf(input.options.format as ChangelogFormat, input);
    for await (const lines of linesOf(input)) {
      count += lines.length;
      for (const line of lines) {
        const op = envelope.open(line);
        if (op) found.note(envelope, op);
      }
    }
  }
  return { columns: found.columns, key: found.key, lines: count };
}
