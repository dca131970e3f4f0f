import { crc32 } from "node:zlib";
import { type ChangelogFormat, ChangeRows, envelopeOf } from "@tableferry/changelog/internal";
import {
  ChangeBuffer,
  type ChangeEvent,
  type Column,
  type FollowedTable,
  type Position,
  spellOption,
  TableferryError,
} from "@tableferry/sdk";
import { linesOf } from "../jsonl/read-lines.js";
import type { InputFile } from "../source/input-file.js";

const COUNT_DIGITS = 16;

/** A position without a checksum. It sorts just before `positionAfter` the same number of lines. */
export const countedPosition = (lines: number): Position => String(lines).padStart(COUNT_DIGITS, "0");
/**
 * The position after this many lines. Their checksum distinguishes a log that has grown from another of the same name.
 */
export const positionAfter = (lines: number, checksum: number): Position =>
  `${countedPosition(lines)}-${checksum.toString(16)}`;

/** Yields the changes after the table's position, each line as a transaction. `today` are the log's current columns. */
export async function* changesOf(
  inputs: readonly InputFile[],
  { table, position: from }: FollowedTable,
  today: readonly Column[],
  label: string,
  keepsInserts = false,
): AsyncGenerator<ChangeEvent[]> {
  const added = today.filter(({ name }) => !table.columns.some((column) => column.name === name));
  const columns = [...table.columns, ...added];
  const schema = { table: table.id, columns, key: table.key };
  const buffer = new ChangeBuffer();
  const done = Number(from.slice(0, COUNT_DIGITS));
  let count = 0;
  let checksum = 0;
  let position = from;
  for (const input of inputs) {
    const envelope = envelopeOf(input.options.format as ChangelogFormat, input);
    const rows = new ChangeRows(envelope, schema, buffer, keepsInserts);
    for await (const lines of linesOf(input)) {
      for (const line of lines) {
        checksum = crc32(line.bytes, checksum);
        if (++count === done && positionAfter(count, checksum) !== from) throw rewritten(label, done);
        if (count <= done) continue;
        const op = envelope.open(line);
        const start = position;
        position = positionAfter(count, checksum);
        if (!op) continue;
        buffer.add({ type: "begin", position: start, time: envelope.origin().time ?? Date.now() });
        if (added.length > 0) {
          const changes = added.splice(0).map((column) => ({ kind: "add" as const, column, fill: null }));
          buffer.add({ type: "schema", table: { ...table, columns }, changes });
        }
        if (op === "t") buffer.add({ type: "truncate", tables: [table.id] });
        else rows.add(op);
        buffer.add({ type: "commit", position });
        if (buffer.full) yield buffer.take();
      }
    }
  }
  if (count < done) throw rewritten(label, done);
  buffer.add({ type: "settled", position, time: Date.now() });
  yield buffer.take();
}

function rewritten(label: string, lines: number): TableferryError {
  return new TableferryError(
    "POSITION_LOST",
    `${label} no longer starts with the ${lines} lines that the job has applied`,
    {
      hint: `To apply it as a new changelog, give the job a new ${spellOption("name")} and ${spellOption("mode", "append")}. To empty the table first, pass ${spellOption("restart", true)}.`,
    },
  );
}
