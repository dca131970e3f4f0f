import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { onTestFinished } from "vitest";

/** A list that gathers the statements which this thread's dialects send, until the test ends. */
export function sentSql() {
  const sent = [];
  const onSql = ({ sql }) => sent.push(sql);
  subscribe("tableferry:sql", onSql);
  onTestFinished(() => unsubscribe("tableferry:sql", onSql));
  return sent;
}
