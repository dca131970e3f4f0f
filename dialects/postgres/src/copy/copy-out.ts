import type { Socket } from "node:net";
import { divertSocket, type TextRow } from "@tableferry/sdk";
import type pg from "pg";
import { joinRows } from "./join-rows.js";

const DATA = 100;
const DONE = 99;
const ERROR = 69;
/** The length of a message's type and size. */
const HEADER_BYTES = 5;
/** The length of the header in a binary `COPY`'s first message. Its trailer is a message of its own. */
const BINARY_HEADER = 19;
const BINARY_TRAILER = 2;

/**
 * Receives row data, valid only during the call. `rows` rows end in `bytes`, the last of them at offset `whole`. Of the
 * row after that, `left` bytes are still to come.
 */
export type OnRows = (bytes: Buffer, whole: number, rows: number, left: number) => void;

/**
 * A `COPY TO STDOUT`, in which each message is a row. It reads those from the socket itself, since the driver would
 * allocate objects for each, and passes every other message on to the driver.
 */
export class CopyOut implements pg.Submittable {
  readonly ended: Promise<void>;
  /** The rows of a query that follows the `COPY` in its text. */
  readonly rowsAfter: TextRow[] = [];
  #names: string[] = [];
  #settle: (error?: Error) => void = () => {};
  #socket: Socket | undefined;
  #driver: ReturnType<typeof divertSocket> | undefined;
  /** The start of a message whose header was split between two reads. */
  #carry: Buffer | undefined;
  /** The bytes of the current message that are still to come. */
  #left = 0;
  /** Whether the current message is row data. */
  #isRow = false;
  /** The bytes of a binary header or trailer that are still to be skipped. */
  #skip: number;

  constructor(
    private readonly text: string,
    private readonly binary: boolean,
    private readonly onRows: OnRows,
  ) {
    this.#skip = binary ? BINARY_HEADER : 0;
    this.ended = new Promise((resolve, reject) => {
      this.#settle = (error) => (error ? reject(error) : resolve());
    });
  }

  submit(connection: pg.Connection): void {
    this.#socket = connection.stream as Socket;
    this.#driver = divertSocket(this.#socket, this.#onData);
    connection.query(this.text);
  }

  pause(): void {
    this.#socket?.pause();
  }

  resume(): void {
    this.#socket?.resume();
  }

  readonly #onData = (received: Buffer): void => {
    const chunk = this.#carry ? Buffer.concat([this.#carry, received]) : received;
    this.#carry = undefined;
    // The rows are compacted in place, overwriting the message headers between them.
    let at = 0;
    let out = 0;
    let whole = 0;
    let rows = 0;
    let rest: Buffer | undefined;
    let hasTriedJoining = false;
    while (at < chunk.length) {
      // Most rows of a read are moved at once. The code below is for those at its ends, and for other messages.
      if (!hasTriedJoining && this.#left === 0 && this.#skip === 0) {
        hasTriedJoining = true;
        const joined = joinRows(chunk, at, out, this.binary ? BINARY_TRAILER + 1 : 1);
        at += joined.bytes + HEADER_BYTES * joined.rows;
        out += joined.bytes;
        rows += joined.rows;
        whole = out;
        continue;
      }
      if (this.#left === 0) {
        const type = chunk[at];
        if (type === DONE || type === ERROR) rest = chunk.subarray(at);
        else if (at + HEADER_BYTES > chunk.length) this.#carry = Buffer.from(chunk.subarray(at));
        if (rest || this.#carry) break;
        this.#left = chunk.readUInt32BE(at + 1) + 1;
        this.#isRow = type === DATA;
        if (this.#isRow) {
          this.#left -= HEADER_BYTES;
          at += HEADER_BYTES;
          if (this.binary && this.#left - this.#skip === BINARY_TRAILER) this.#skip += BINARY_TRAILER;
        }
      }
      const end = Math.min(at + this.#left, chunk.length);
      this.#left -= end - at;
      if (!this.#isRow) this.#driver?.pass(chunk.subarray(at, end));
      else {
        const skipped = Math.min(this.#skip, end - at);
        this.#skip -= skipped;
        chunk.copyWithin(out, at + skipped, end);
        out += end - at - skipped;
        if (this.#left === 0 && end - at > skipped) {
          whole = out;
          rows++;
        }
      }
      at = end;
    }
    if (out > 0) this.onRows(chunk.subarray(0, out), whole, rows, this.#isRow ? this.#left : 0);
    if (!rest) return;
    this.#socket = undefined;
    this.#driver?.end();
    this.#driver?.pass(rest);
  };

  handleRowDescription({ fields }: { fields: { name: string }[] }): void {
    this.#names = fields.map(({ name }) => name);
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    if (this.#socket) return;
    this.rowsAfter.push(Object.fromEntries(this.#names.map((name, at) => [name, fields[at] ?? null])));
  }

  handleCommandComplete(): void {}

  handleError(error: Error): void {
    this.#settle(error);
  }

  handleReadyForQuery(): void {
    this.#settle();
  }
}
