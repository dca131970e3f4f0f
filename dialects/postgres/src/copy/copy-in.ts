import type { Writable } from "node:stream";
import type pg from "pg";

const DONE = Buffer.from([99, 0, 0, 0, 4]);
const BINARY_HEADER = Buffer.from("PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0", "latin1");
const BINARY_TRAILER = Buffer.from([0xff, 0xff]);

function sendData(socket: Writable, bytes: Uint8Array, onSent?: (error: unknown) => void): void {
  const header = Buffer.from([100, 0, 0, 0, 0]);
  header.writeUInt32BE(bytes.length + 4, 1);
  socket.write(header);
  socket.write(bytes, onSent);
}

/** A `COPY FROM STDIN`. Data may follow the statement at once, since a server that has rejected it ignores the data. */
export class CopyIn implements pg.Submittable {
  /** Resolves to the number of rows that the server stored. */
  readonly ended: Promise<number>;
  readonly #ready: Promise<Writable>;
  #start: (socket: Writable) => void = () => {};
  #settle: (error?: Error) => void = () => {};
  #rows = 0;

  /** With `waits`, no data is sent until the server asks for it, which a pooler needs. */
  constructor(
    private readonly text: string,
    private readonly binary: boolean,
    private readonly waits: boolean,
  ) {
    this.#ready = new Promise<Writable>((resolve) => {
      this.#start = resolve;
    }).then((socket) => {
      if (binary) sendData(socket, BINARY_HEADER);
      return socket;
    });
    this.ended = new Promise((resolve, reject) => {
      this.#settle = (error) => (error ? reject(error) : resolve(this.#rows));
    });
  }

  submit(connection: pg.Connection): void {
    // For a small table, sending the statement and the rows in one packet saves both sides a good part of the work.
    connection.stream.cork();
    process.nextTick(() => connection.stream.uncork());
    connection.query(this.text);
    if (!this.waits) this.#start(connection.stream);
  }

  /** Resolves once the socket is done with `bytes`, so that their memory can be reused. */
  async write(bytes: Uint8Array): Promise<void> {
    const socket = await this.#ready;
    await new Promise((resolve) => {
      socket.cork();
      sendData(socket, bytes, resolve);
      socket.uncork();
    });
  }

  async end(): Promise<number> {
    const socket = await this.#ready;
    socket.cork();
    if (this.binary) sendData(socket, BINARY_TRAILER);
    socket.write(DONE);
    socket.uncork();
    return this.ended;
  }

  handleCopyInResponse(connection: pg.Connection): void {
    this.#start(connection.stream);
  }

  handleRowDescription(): void {}
  handleDataRow(): void {}

  handleCommandComplete({ text }: { text: string }): void {
    if (text.startsWith("COPY ")) this.#rows = Number(text.slice(5));
  }

  handleError(error: Error): void {
    this.#settle(error);
  }

  handleReadyForQuery(): void {
    this.#settle();
  }
}
