// Takes a query's rows from the socket, through mysql2's internals: the socket, the command's state and the number of
// the next packet. The driver would make several calls for each row, and hold a huge one twice.
import type { Socket } from "node:net";
import { divertSocket } from "@tableferry/sdk";
import type { Connection, Query } from "mysql2";

/** Three bytes of size, and the packet's number. */
export const HEADER_BYTES = 4;
/** A packet of this size is continued by the next. */
const FULL_PACKET = 0xffffff;
const END = 0xfe;
const ERROR = 0xff;

interface Command extends Query {
  /** The state that takes the next packet. Null until the command is sent. */
  next: unknown;
  row: unknown;
}

/** Bytes are valid only during a call. */
export interface RowReceiver {
  /** May take packets from `at` on, for as long as each is `isWholeRow`. Returns where it stopped. */
  takeRows(bytes: Buffer, at: number): number;
  /** Takes a piece of any other row, without headers. `toCome` is `Infinity` until the row's size is known. */
  takePiece(piece: Buffer, toCome: number): void;
}

const packetSize = (bytes: Buffer, at: number) =>
  (bytes[at] as number) | ((bytes[at + 1] as number) << 8) | ((bytes[at + 2] as number) << 16);

/** Whether a whole packet is at `at`, and is plainly a row. */
export function isWholeRow(bytes: Buffer, at: number): boolean {
  const start = at + HEADER_BYTES;
  return start < bytes.length && start + packetSize(bytes, at) <= bytes.length && (bytes[start] as number) < END;
}

/** Sends rows to a receiver, and every other packet to the driver. */
export class RowPackets {
  readonly #connection: { stream: Socket; sequenceId: number };
  #command: Command | undefined;
  #driver: ReturnType<typeof divertSocket> | undefined;
  /** The start of a packet that came without the byte which says what it is. */
  #carry: Buffer | undefined;
  /** The bytes of the current packet that are still to come. */
  #left = 0;
  #isRow = false;
  #isContinued = false;

  constructor(
    connection: Connection,
    private readonly receiver: RowReceiver,
  ) {
    this.#connection = connection as unknown as { stream: Socket; sequenceId: number };
  }

  /** Call it before any of the query's answer has arrived. */
  watch(query: Query): void {
    const command = query as Command;
    this.#command = command;
    const divert = () => {
      this.#driver = divertSocket(this.#connection.stream, this.#onData);
    };
    if (command.next) divert();
    else {
      const { start } = command;
      command.start = (...args) => {
        divert();
        return start.apply(command, args);
      };
    }
    command.once("end", () => {
      this.#driver?.end();
      this.#command = undefined;
    });
  }

  pause(): void {
    if (this.#command) this.#connection.stream.pause();
  }

  resume(): void {
    if (this.#command) this.#connection.stream.resume();
  }

  get #expectsRows(): boolean {
    return this.#command?.next === this.#command?.row;
  }

  readonly #onData = (received: Buffer): void => {
    const bytes = this.#carry ? Buffer.concat([this.#carry, received]) : received;
    this.#carry = undefined;
    let at = 0;
    while (at < bytes.length && this.#command) {
      if (this.#left === 0) {
        if (this.#expectsRows && !this.#isContinued) at = this.receiver.takeRows(bytes, at);
        if (at + HEADER_BYTES >= bytes.length) {
          if (at < bytes.length) this.#carry = Buffer.from(bytes.subarray(at));
          return;
        }
        at = this.#startPacket(bytes, at);
      }
      const piece = bytes.subarray(at, at + this.#left);
      at += piece.length;
      this.#left -= piece.length;
      if (this.#isRow) this.receiver.takePiece(piece, this.#isContinued ? Infinity : this.#left);
      else this.#driver?.pass(piece);
    }
    // A server that ends the session may say why.
    if (at < bytes.length) this.#driver?.pass(bytes.subarray(at));
  };

  /** Returns where the bytes to hand on start. */
  #startPacket(bytes: Buffer, at: number): number {
    const size = packetSize(bytes, at);
    const first = bytes[at + HEADER_BYTES];
    // A row starts with the same byte as the end does if its first value has 16 MiB or more.
    const isLast = first === ERROR || (first === END && size < FULL_PACKET);
    this.#isRow = this.#isContinued || (this.#expectsRows && !isLast);
    if (!this.#isRow) {
      this.#connection.sequenceId = bytes[at + 3] as number;
      this.#left = HEADER_BYTES + size;
      return at;
    }
    this.#isContinued = size === FULL_PACKET;
    this.#left = size;
    return at + HEADER_BYTES;
  }
}
