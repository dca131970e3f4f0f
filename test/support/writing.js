import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@tableferry/testkit";
import { onTestFinished } from "vitest";

/** Commits `statement(turn)` again and again on a connection of its own, until it is stopped or the test ends. */
export async function keepWriting(database, statement) {
  const connection = await connect(database.url);
  let isStopped = false;
  await connection.query(statement(0));
  const writing = (async () => {
    for (let turn = 1; !isStopped; turn++) {
      await connection.query(statement(turn));
      await sleep(5);
    }
  })().finally(() => connection.close());
  const stop = () => {
    isStopped = true;
    return writing;
  };
  onTestFinished(stop);
  return stop;
}

/** Calls `act` when this process reaches the named moment, the first time. */
export function atMoment(name, act) {
  const listener = (reached) => {
    if (reached !== name) return;
    unsubscribe("tableferry:moment", listener);
    act();
  };
  subscribe("tableferry:moment", listener);
  onTestFinished(() => unsubscribe("tableferry:moment", listener));
}
