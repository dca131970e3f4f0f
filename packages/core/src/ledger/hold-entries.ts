// What a job does about a hold between its streams, and the ledger calls that a stream shares. `hold.ts` has the steps.
import { encode, KEYS } from "./format.js";
import { History, removing } from "./history.js";
import { type HoldAnswer, type HoldRequest, holdLocks } from "./hold.js";
import type { JobLease } from "./job-lease.js";

/**
 * Call it once a copy has its snapshot. A verify then takes its own right away, which leaves little room in between
 * for a change that needs yet another copy.
 */
export async function pauseDuringCopy(lease: JobLease): Promise<void> {
  const request = await readRequest(lease);
  if (request) await answer(lease, { id: request.id, state: "paused" });
}

/** Ends a hold that is in one of these states, so that the job may write again. Its verify then asks afresh. */
export async function endHold(lease: JobLease, ...states: HoldAnswer["state"][]): Promise<void> {
  const request = lease.history.get<HoldRequest>(KEYS.hold);
  const answered = lease.history.get<HoldAnswer>(KEYS.holdAnswer);
  if (!request || answered?.id !== request.id || !states.includes(answered.state)) return;
  for (const name of Object.values(holdLocks(request.id))) {
    // Without the right to end another login's connection, changing the claim waits for it.
    await lease.use(async ({ ledger }) => ledger.seize?.(name), 0).catch(() => {});
  }
  await lease.changeClaim();
  await lease.update(removing([KEYS.hold, KEYS.holdAnswer]));
}

export async function readRequest(lease: JobLease): Promise<HoldRequest | undefined> {
  return new History(await lease.use(({ ledger }) => ledger.entries(lease.claim.job, [KEYS.hold]))).get(KEYS.hold);
}

export function answer(lease: JobLease, answered: HoldAnswer): Promise<void> {
  return lease.update({ [KEYS.holdAnswer]: encode(answered) });
}
