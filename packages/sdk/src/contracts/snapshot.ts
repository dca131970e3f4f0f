import type { Position } from "./changes.js";
import type { ReadRequest } from "./read-request.js";

/**
 * Lets several connections to a source read the same point in time. If they can't, a call rejects with `NO_SNAPSHOT`.
 * If that has a `LOCK_TIMEOUT` as its `cause`, a job that follows changes tries again.
 */
export interface SnapshotSupport {
  /**
   * Prepares a snapshot of what `requests` read, for at most `readers` other connections. This connection reads no
   * rows.
   */
  open(requests: readonly ReadRequest[], readers: number, options?: SnapshotOptions): Promise<Snapshot>;
  /**
   * Makes this connection's reads see the snapshot from now on. A read fails with `SOURCE_CHANGED` if its table has
   * since been rewritten or swapped, and with `NO_SNAPSHOT` if the snapshot is gone.
   */
  join(token: string): Promise<void>;
}

/** The options of `SnapshotSupport.open`. */
export interface SnapshotOptions {
  /** The snapshot must have a `position`. Only asked of a source that has `changes`. */
  positioned?: boolean;
}

/** A snapshot that is being opened. */
export interface Snapshot {
  /** What readers pass to `join`. It may be sent to other threads. */
  token: string;
  /** The snapshot sees exactly the transactions before this position in the log. */
  position?: Position;
  /** How many connections may join, if fewer than were asked for. */
  readers?: number;
  /** Connections may also join after `seal`, from any machine, for as long as the one that opened it lives. */
  staysOpen?: boolean;
  /** Nobody can commit to the database while it is read. */
  blocksWriters?: boolean;
  /** With `blocksWriters`: a hint on how to set the database up so that it doesn't. */
  howToUnblock?: string;
  /** What it doesn't cover, such as "the MyISAM table shop.log". */
  gap?: string;
  /** If `seal` rejects with `NO_SNAPSHOT`, a snapshot for a single reader would still succeed, and is opened next. */
  fallsBackToOneReader?: boolean;
  /**
   * Called as soon as the readers have joined. Releases any lock, and rejects if they may not all see the same data.
   */
  seal(): Promise<void>;
}
