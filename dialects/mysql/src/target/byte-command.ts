// Sends a statement that is already bytes, through mysql2's internals: a command's `start` and the connection's
// `writePacket`. The driver takes only strings, and turning bytes into one and back would cost more than making them.
import mysql from "mysql2";

/** The room that a statement needs before it, for its packet's header. */
export const HEADER_ROOM = 7;

interface Packet {
  buffer: Buffer;
  constructor: new (id: number, buffer: Buffer, start: number, end: number) => Packet;
}

interface Connection {
  writePacket(packet: Packet): void;
}

interface Command {
  start(packet: unknown, connection: Connection): unknown;
}

export type OnResult = (error: mysql.QueryError | null, result: unknown, fields: mysql.FieldPacket[]) => void;

const { createQuery } = mysql as unknown as { createQuery(sql: string, onResult: OnResult): mysql.Query & Command };

/** A command for the statement that follows `HEADER_ROOM` in `bytes`. They mustn't change until it has ended. */
export function commandFor(bytes: Buffer, onResult: OnResult): mysql.Query {
  const command = createQuery("", onResult);
  const { start } = command as Command;
  (command as Command).start = (packet, connection) => {
    const { writePacket } = connection;
    // The packet of an empty statement is just the header, whose length depends on the server.
    connection.writePacket = (header) => {
      const whole = bytes.subarray(HEADER_ROOM - header.buffer.length);
      header.buffer.copy(whole);
      writePacket.call(connection, new header.constructor(0, whole, 0, whole.length));
    };
    try {
      return start.call(command, packet, connection);
    } finally {
      connection.writePacket = writePacket;
    }
  };
  return command;
}
