import type { Socket } from "node:net";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Source } from "../../contracts/source.js";
import { driverError } from "../../errors/driver-error.js";
import { isRefusal } from "../../errors/refusal.js";
import { Lifeline } from "../../lifeline.js";
import type { FullTarget } from "../target/target.js";
import type { SqlClient } from "./client.js";

/** A connection's session on its server. The statements run on another connection of the same login. */
export interface ServerSession {
  socket: Socket;
  /**
   * A query that returns a row if this session still exists, and never for a later session with the same id. Its column
   * `working` is 0 while the session waits for its client, and otherwise 1.
   */
  state: string;
  /** The statement that ends the session. */
  end: string;
}

/** Opens another, read-only connection to the same database. */
export type Reconnect<Client> = (signal: AbortSignal) => Promise<Client>;

/**
 * The least time that a probe gets to connect, however short `silenceSeconds` is, since a loaded server is slow to
 * accept.
 */
const MIN_PROBE_SECONDS = 10;

/**
 * Closes a connection whose server has gone silent. It asks on a second connection first, so a slow statement is left
 * alone.
 */
export class Watchdog {
  readonly #life = new Lifeline();
  #waiting = 0;
  #stopWatching = () => {};

  constructor(
    private readonly client: SqlClient,
    private readonly session: ServerSession,
    private readonly reconnect: Reconnect<SqlClient>,
    private readonly seconds = 60,
  ) {
    const query = client.query.bind(client);
    client.query = <Row>(sql: string) => this.call(() => query<Row>(sql));
  }

  /** Runs a call that waits for the server, and watches for silence meanwhile. */
  async call<Result>(start: () => Promise<Result>): Promise<Result> {
    if (this.#waiting++ === 0) this.#watch();
    try {
      return await this.#life.guard(start);
    } finally {
      if (--this.#waiting === 0) this.#stopWatching();
    }
  }

  /** Wraps a source, so that the calls which reach the driver without going through `query` are watched too. */
  source(source: Source): Source {
    const { snapshot, highest, subsets } = source;
    return {
      ...source,
      describeQuery: (sql) => this.call(() => source.describeQuery(sql)),
      highest: highest && ((request, column) => this.call(() => highest(request, column))),
      read: (request, split) => {
        const batches = source.read(request, split)[Symbol.asyncIterator]();
        const watched = { next: () => this.call(() => batches.next()), return: batches.return?.bind(batches) };
        return { [Symbol.asyncIterator]: () => watched };
      },
      subsets: subsets && { ...subsets, countRows: (...args) => this.call(() => subsets.countRows(...args)) },
      snapshot: snapshot && {
        open: (...args) => this.call(() => snapshot.open(...args)),
        join: (token) => this.call(() => snapshot.join(token)),
      },
    };
  }

  /** Wraps a target in the same way. */
  target(target: FullTarget): FullTarget {
    const { bind } = target;
    return {
      ...target,
      begin: (options) => this.call(() => target.begin(options)),
      commit: () => this.call(target.commit),
      rollback: () => this.call(target.rollback),
      bind: bind && ((sql, values) => this.call(() => bind(sql, values))),
      load: (schema) => {
        const load = target.load(schema);
        return { write: (batch) => this.call(() => load.write(batch)), end: () => this.call(() => load.end()) };
      },
    };
  }

  /** Changes whenever bytes arrive, are queued or leave the queue. */
  get #traffic(): string {
    const { bytesRead, bytesWritten, writableLength } = this.session.socket;
    return `${bytesRead} ${bytesWritten} ${writableLength}`;
  }

  #watch(): void {
    let seen = this.#traffic;
    let watching = true;
    let probe: AbortController | undefined;
    const isSilent = () => watching && this.#traffic === seen;
    const timer = setTimeout(async () => {
      probe = new AbortController();
      if (isSilent()) await this.#investigate(probe, isSilent);
      seen = this.#traffic;
      if (watching) timer.refresh();
    }, this.seconds * 1000);
    this.#stopWatching = () => {
      watching = false;
      clearTimeout(timer);
      probe?.abort();
    };
  }

  async #investigate(probe: AbortController, isSilent: () => boolean): Promise<void> {
    const deadline = setTimeout(() => probe.abort(), Math.max(this.seconds, MIN_PROBE_SECONDS) * 1000);
    let other: SqlClient | undefined;
    try {
      other = await this.reconnect(probe.signal);
      // A load balancer sent the probe to another server, which knows nothing of the session.
      if (other.location.server !== this.client.location.server) return;
      const [first] = await other.query(this.session.state);
      if (first?.working === "1") return;
      // A statement may have ended just now, with its answer still on the way.
      await sleep(Math.min(this.seconds, 2) * 1000, undefined, { signal: probe.signal });
      const [state] = await other.query(this.session.state);
      if (state?.working === "1" || !isSilent()) return;
      // End the session before rejecting the calls, so that a retry doesn't wait for its locks.
      if (state) await other.query(this.session.end).catch(() => {});
      await this.#cut(state ? "the server is waiting for us" : "the server no longer has the session");
    } catch (error) {
      // A server that rejects the probe is alive, so the session may well be working.
      if (!isRefusal(error) && isSilent()) await this.#cut("a new connection gets no answer either");
    } finally {
      clearTimeout(deadline);
      await other?.close();
    }
  }

  async #cut(finding: string): Promise<void> {
    const message = `the peer went silent for ${this.seconds} s, and ${finding}`;
    const reason = driverError("CONNECTION_LOST", this.client.location.label, message, {});
    this.#life.cut(reason);
    // The client must see its socket fail before it closes, or it would try to stop a session that is gone.
    this.session.socket.destroy(reason);
    await nextTurn();
    await this.client.close();
  }
}
