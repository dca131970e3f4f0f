import type { Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { abortedError, type Position, type TableferryError } from "@tableferry/sdk";
import type { PostgresClient } from "../client.js";
import { DatabaseError } from "../driver.js";
import { translate } from "../errors.js";
import { quote } from "../syntax.js";
import { FrameBuffer } from "./frame-buffer.js";
import { toLsn } from "./position.js";
import { positionLost } from "./slots.js";

const MOST_WAITING_BYTES = 1 << 20;
const COPY_BOTH = "W".charCodeAt(0);
const NOWHERE = "0".repeat(16);
/** The server's timestamps count from the year 2000. */
export const EPOCH_MILLISECONDS = 946_684_800_000;
/** The SQLSTATEs for a missing slot or publication, an invalid slot, and a log file that has been removed. */
const LOST_STATES = ["42704", "55000", "58P01"];

/** A replication connection's socket: it receives frames and sends status updates. It pauses while frames pile up. */
export class ReplicationSocket {
  /** How far the log has been read. Unlike an `ack`, reporting it doesn't let the server discard anything. */
  received: Position = NOWHERE;
  failure: TableferryError | undefined;
  #flushed: Position = NOWHERE;
  readonly #socket: Socket;
  #frames = new FrameBuffer();
  #wake = () => {};
  #heard = Date.now();
  #started = false;
  readonly #timer: NodeJS.Timeout;

  /**
   * `onSilence` is called when nothing has arrived for long. It rejects unless the server has a reason to be silent.
   */
  constructor(
    private readonly sender: PostgresClient,
    onSilence: () => Promise<void>,
  ) {
    this.#socket = sender.takeSocket((bytes) => {
      if (this.failure) return;
      this.#frames.add(bytes);
      this.#heard = Date.now();
      if (!this.#frames.hasFrame) return;
      if (this.#frames.length >= MOST_WAITING_BYTES) this.#socket.pause();
      this.#wake();
    });
    this.#socket.on("error", (error) => this.fail(error));
    this.#socket.on("close", () =>
      this.fail(
        sender.options.signal.aborted ? abortedError() : new Error("the server closed the replication connection"),
      ),
    );
    const silence = sender.address.silenceSeconds * 1000;
    this.#timer = setInterval(
      () => {
        this.report(true);
        if (this.#socket.isPaused()) this.#heard = Date.now();
        if (Date.now() - this.#heard < silence) return;
        this.#heard = Date.now();
        const { bytesRead } = this.#socket;
        // If this process was the one that stalled, the bytes arrive while the server is being asked.
        onSilence().catch((error) => this.#socket.bytesRead === bytesRead && this.fail(error));
      },
      Math.min(1000, silence / 4),
    );
  }

  async start(name: string, from: Position): Promise<void> {
    const options = `proto_version '1', publication_names '${quote.name(name)}'`;
    this.#write("Q", Buffer.from(`START_REPLICATION SLOT ${quote.name(name)} LOGICAL ${toLsn(from)} (${options})\0`));
    while (!this.#started) {
      await this.wait(1000);
      const frame = this.take(1);
      if (frame[0] === COPY_BOTH) this.#started = true;
      else if (frame.length > 0) this.other(frame);
    }
  }

  /** Waits until a whole frame has arrived, or the time is up. */
  async wait(milliseconds: number): Promise<void> {
    if (this.#frames.hasFrame || this.failure) return;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
    // Node reads a busy socket many times in a row. Decoding between those reads would keep a writer's answers waiting.
    await nextTurn();
  }

  /**
   * The whole frames that have arrived. They are returned before a failure is thrown, since the last may be the
   * server's own error. They are valid until the next call.
   */
  take(most?: number): Buffer {
    if (this.failure && !this.#frames.hasFrame) throw this.failure;
    this.#socket.resume();
    return this.#frames.take(most);
  }

  /** Handles a frame that isn't data: throws for an error or a shutdown, and ignores notices and changed settings. */
  other(frame: Buffer): void {
    const { label } = this.sender.address;
    const type = frame.toString("latin1", 0, 1);
    if (type === "c" || type === "C")
      throw translate(new Error("the server is shutting down"), label, "CONNECTION_LOST");
    if (type !== "E") return;
    const fields = frame.toString("utf8", 5).split("\0");
    const field = (letter: string) => fields.find((text) => text[0] === letter)?.slice(1);
    const error = Object.assign(new DatabaseError(field("M") ?? "", frame.length, "error"), {
      code: field("C"),
      detail: field("D"),
      hint: field("H"),
    });
    throw LOST_STATES.includes(error.code ?? "")
      ? positionLost(error.message, error)
      : translate(error, label, "CONNECTION_LOST");
  }

  ack(position: Position): void {
    if (position <= this.#flushed) return;
    this.#flushed = position;
    this.report(false);
  }

  report(wantReply: boolean): void {
    if (!this.#started || this.failure) return;
    const status = Buffer.alloc(34, "r");
    status.write(this.received + this.#flushed + this.#flushed, 1, "hex");
    status.writeBigInt64BE(BigInt(Date.now() - EPOCH_MILLISECONDS) * 1000n, 25);
    status[33] = Number(wantReply);
    this.#write("d", status);
  }

  fail(cause: unknown): void {
    this.failure ??= translate(cause, this.sender.address.label, "CONNECTION_LOST");
    clearInterval(this.#timer);
    this.#wake();
  }

  /** Closes cleanly, so that the server reads the last status update. Whatever it still sends is discarded. */
  async close(): Promise<void> {
    if (this.failure?.code === "CONNECTION_LOST") this.#socket.destroy();
    this.fail(abortedError());
    this.#frames = new FrameBuffer();
    this.#socket.resume();
    await this.sender.close();
  }

  #write(type: string, body: Buffer): void {
    const head = Buffer.alloc(5, type);
    head.writeUInt32BE(body.length + 4, 1);
    if (this.#socket.writable) this.#socket.write(Buffer.concat([head, body]));
  }
}
