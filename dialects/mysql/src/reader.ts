import { BatchBuilder, BatchQueue, type BatchSchema, NULL_CELL, type RowBatch } from "@tableferry/sdk";
import type { QueryOptions } from "mysql2";
import type { MysqlClient } from "./client.js";
import { HEADER_BYTES, isWholeRow, RowPackets } from "./reader/row-packets.js";

/** The size of a row in several packets isn't known at first, so room is made for any. Unwritten pages cost nothing. */
const LONGEST_ROW = 256 << 20;
const NULL_VALUE = 0xfb;
/** Put in place of the zero bytes between cells, so that one quick search can show that no text contains a NUL. */
const FILLER = 1;

export function read(client: MysqlClient, sql: string, schema: BatchSchema): AsyncIterable<RowBatch> {
  const builder = BatchBuilder.reusing(schema);
  const queue = new BatchQueue(() => packets.resume());

  function sendIfFull(): void {
    if (!builder.full) return;
    packets.pause();
    queue.push(builder.take());
  }

  /** Consecutive rows are copied at once, packet headers included. */
  function addRows(bytes: Buffer, from: number): number {
    let at = from;
    while (isWholeRow(bytes, at)) {
      const end = markRows(builder, bytes, at);
      builder.reserve(end - at);
      builder.length += bytes.copy(builder.data, builder.length, at, end);
      at = end;
      sendIfFull();
    }
    return at;
  }

  /** Where the row that is coming in pieces starts in the builder. */
  let rowStart: number | undefined;
  function addPiece(piece: Buffer, toCome: number): void {
    builder.reserve(rowStart === undefined ? Math.min(piece.length + toCome, LONGEST_ROW) : piece.length);
    rowStart ??= builder.length;
    builder.length += piece.copy(builder.data, builder.length);
    if (toCome > 0) return;
    markRow(builder, builder.data, rowStart, 0);
    rowStart = undefined;
    sendIfFull();
  }

  // After a failure, the rest of the rows pass as pieces, and are dropped.
  const packets = new RowPackets(client.driver, {
    takeRows(bytes, at) {
      let end = at;
      queue.attempt(() => {
        end = addRows(bytes, at);
      });
      return end;
    },
    takePiece: (piece, toCome) => queue.attempt(() => addPiece(piece, toCome)),
  });
  const options = { sql, rowsAsArray: true, disableEval: true } as QueryOptions;
  const finished = client.send(options, (query) => packets.watch(query));
  return queue.until(finished.then(() => builder.take()));
}

/** Marks whole rows for the place that they will have once they are appended. Returns where they end in `bytes`. */
function markRows(builder: BatchBuilder, bytes: Buffer, from: number): number {
  const shift = builder.length - from;
  let at = from;
  do {
    bytes[at] = bytes[at + 1] = bytes[at + 2] = bytes[at + 3] = FILLER;
    at = markRow(builder, bytes, at + HEADER_BYTES, shift);
  } while (isWholeRow(bytes, at) && !builder.full);
  return at;
}

/** The row is at `offset` in `bytes`, and `shift` bytes further on in the builder. Returns where it ends. */
function markRow(builder: BatchBuilder, bytes: Buffer, offset: number, shift: number): number {
  let at = offset;
  for (let left = builder.schema.columns.length; left > 0; left--) {
    let length = bytes[at++] as number;
    if (length === NULL_VALUE) {
      builder.mark(NULL_CELL, 0);
      continue;
    }
    if (length === 0) bytes[at - 1] = FILLER;
    else if (length > NULL_VALUE) {
      let size = 8;
      if (length === 0xfc) size = 2;
      else if (length === 0xfd) size = 3;
      length = bytes.readUIntLE(at, Math.min(size, 6));
      at += size;
    }
    builder.mark(at + shift, at + shift + length);
    at += length;
  }
  builder.endRow();
  return at;
}
