// Reads rows through mysql2's internals: a query's `row` state is replaced to get raw packets.
import { BatchBuilder, BatchQueue, type BatchSchema, NULL_CELL, type RowBatch } from "@tableferry/sdk";
import type { QueryOptions } from "mysql2";
import type { MysqlClient } from "./client.js";

interface Packet {
  buffer: Buffer;
  offset: number;
  end: number;
  isEOF(): boolean;
}
type State = (this: unknown, packet: Packet, connection: unknown) => State | null;
interface Command {
  row: State;
  /** Takes each part of a packet of 16 MiB or more. The packet then comes empty. */
  onPart?(part: Buffer): void;
}
interface Parser {
  _pushLargePacketPart(part: Buffer): void;
}

/** The size of a row in parts isn't known until it ends, so room is made for any. Unwritten pages cost nothing. */
const LONGEST_ROW = 256 << 20;

export function read(client: MysqlClient, sql: string, schema: BatchSchema): AsyncIterable<RowBatch> {
  const builder = new BatchBuilder(schema);
  const width = schema.columns.length;
  const queue = new BatchQueue(() => client.driver.resume());

  // Consecutive rows in one socket buffer form a run, which is copied at once, packet headers included.
  let run: Buffer | undefined;
  let runStart = 0;
  let runEnd = 0;
  const copyRun = () => {
    if (run === undefined) return;
    builder.reserve(runEnd - runStart);
    builder.length += run.copy(builder.data, builder.length, runStart, runEnd);
    run = undefined;
  };

  function addRow({ buffer, offset, end }: Packet): void {
    if (buffer !== run || offset < runEnd) {
      copyRun();
      run = buffer;
      runStart = offset;
    }
    // Overwrite the zero bytes between cells, so that one quick search can show that no text contains a NUL.
    for (let at = offset > runStart ? runEnd : offset; at < offset; at++) buffer[at] = 1;
    runEnd = end;
    markRow(buffer, offset, builder.length - runStart);
  }

  /** Where the row that is coming in parts starts in the builder. */
  let partsStart: number | undefined;
  function addPart(part: Buffer): void {
    copyRun();
    builder.reserve(partsStart === undefined ? LONGEST_ROW : part.length);
    partsStart ??= builder.length;
    builder.length += part.copy(builder.data, builder.length);
  }

  function endParts(start: number): void {
    partsStart = undefined;
    markRow(builder.data, start, 0);
  }

  /** The row is at `offset` in `buffer`, and `shift` bytes further on in the builder. */
  function markRow(buffer: Buffer, offset: number, shift: number): void {
    for (let column = 0, at = offset; column < width; column++) {
      let length = buffer[at++] as number;
      if (length === 0xfb) {
        builder.mark(NULL_CELL, 0);
        continue;
      }
      if (length === 0) buffer[at - 1] = 1;
      else if (length > 0xfb) {
        let size = 8;
        if (length === 0xfc) size = 2;
        else if (length === 0xfd) size = 3;
        length = buffer.readUIntLE(at, Math.min(size, 6));
        at += size;
      }
      builder.mark(at + shift, at + shift + length);
      at += length;
    }
    builder.endRow();
    if (builder.full || runEnd - runStart > 1 << 19) {
      copyRun();
      client.driver.pause();
      queue.push(builder.take());
    }
  }

  divertParts(client);
  const finished = client.send({ sql, rowsAsArray: true, disableEval: true } as QueryOptions, (command) => {
    const states = command as unknown as Command;
    states.onPart = (part) => queue.attempt(() => addPart(part));
    const parseRow = states.row;
    states.row = function row(packet, connection) {
      if (packet.isEOF()) return parseRow.call(this, packet, connection);
      queue.attempt(() => (partsStart === undefined ? addRow(packet) : endParts(partsStart)));
      return row;
    };
  });
  return queue.until(finished.then(copyRun).then(() => builder.take()));
}

/** The driver would keep all the parts of a large packet, and then join them into a second copy. */
function divertParts({ driver }: MysqlClient): void {
  const connection = driver as unknown as { packetParser: Parser; _command?: Command };
  const parser = connection.packetParser;
  const keep = (Object.getPrototypeOf(parser) as Parser)._pushLargePacketPart;
  parser._pushLargePacketPart = (part) => {
    const onPart = connection._command?.onPart;
    onPart?.(part);
    keep.call(parser, onPart ? Buffer.alloc(0) : part);
  };
}
