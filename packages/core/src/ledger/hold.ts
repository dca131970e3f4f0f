// How a live verify holds a running job at one position of the source's log. They talk through two of the job's
// ledger entries, and the verify writes with the job's own claim.
//
// 1. The verify asks. The job starts no more of the source's transactions, and answers `paused`.
// 2. The verify takes a snapshot of the source, and adds its position to the request.
// 3. The job applies all before that position, and answers `reached`.
// 4. The verify takes a snapshot of the target, and removes its request.
//
// A job ends a hold itself if the verify falls silent, if a table is or will be past the position, and before it
// writes again after `reached`. It first changes its claim. So a verify whose last write succeeds knows that the hold
// lasted, and a repair can't write once the job has gone on.

import type { Position } from "@tableferry/sdk";

export interface HoldRequest {
  id: string;
  /** Counts up while the verify lives. The two machines' clocks may differ. */
  heartbeat: number;
  position?: Position;
}

export interface HoldAnswer {
  id: string;
  state: "paused" | "reached" | "lost";
}

/** How often each side looks for the other's next step. */
export const HOLD_POLL_MILLISECONDS = 25;

/** The locks that a hold's connections take, so that the job can end those of a frozen process. */
export function holdLocks(id: string): { request: string; repair: string } {
  return { request: `hold ${id}`, repair: `repair ${id}` };
}
