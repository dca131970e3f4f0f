import type { Position, Row } from "@tableferry/sdk";
import { OPERATION_NAMES } from "../job/shape/options.js";
import type { Piece, Records } from "./pieces.js";

interface Positioned {
  /**
   * With `follow`: what to `ack` once this record and all before it are safe. It moves on with the last record of a
   * transaction, or of the first copy. It isn't enumerable, so JSON and copies of the record leave it out.
   */
  readonly position?: Position;
}

interface Timed extends Positioned {
  /** ISO 8601 in UTC, to the microsecond. */
  eventTime?: string;
  /** The event time is behind the watermark. */
  late?: true;
  watermark?: undefined;
}

export interface RowRecord<Input> extends Timed {
  table: string;
  /** With `follow`. */
  cdcOperation?: (typeof OPERATION_NAMES)[number];
  input: Input;
}

/** A row and the path of its table. */
export interface ReadRecord extends RowRecord<Row> {}

/** With `follow`: the table has lost all its rows, or has gone. */
export interface TableRecord extends Timed {
  table: string;
  cdcOperation: "TRUNCATE" | "DROP";
  input?: undefined;
}

/** With event time: from here on, a record with an earlier time is late. */
export interface WatermarkRecord extends Positioned {
  watermark: string;
  table?: undefined;
  cdcOperation?: undefined;
  input?: undefined;
}

export type AnyRecord<Input = Row> = RowRecord<Input> | TableRecord | WatermarkRecord;

/** Yields each record of a piece. The last comes with the piece's position, if it has one. */
export function* recordsOf(piece: Piece): Generator<[AnyRecord, Position?]> {
  if (!("table" in piece)) return yield [piece];
  const { table, content, stamps, position } = piece;
  const count = typeof content === "string" ? 1 : content.rowCount;
  let row = 0;
  for (const record of unstamped(table, content)) {
    const stamp = stamps?.[row];
    if (stamp) record.eventTime = stamp.eventTime;
    if (stamp?.late) record.late = true;
    yield [record, ++row === count ? position : undefined];
    if (stamp?.watermark) yield [{ watermark: stamp.watermark }];
  }
}

function* unstamped(table: string, content: Records["content"]): Generator<ReadRecord | TableRecord> {
  if (typeof content === "string") return yield { table, cdcOperation: content };
  const { operations } = content;
  let row = 0;
  for (const input of content.rows())
    yield operations ? { table, cdcOperation: OPERATION_NAMES[operations[row++] as number], input } : { table, input };
}
