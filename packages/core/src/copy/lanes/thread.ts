// The entry point of a worker thread. It owns both ends of its splits, so no batch leaves it.

import { parentPort, workerData } from "node:worker_threads";
import { TableferryError } from "@tableferry/sdk";
import { LocalLane } from "./lane.js";
import type { FromThread, ThreadData, ToThread } from "./thread-lane.js";
import { passwordThrough } from "./thread-password.js";

const { source, target, limit, passwordPorts }: ThreadData = workerData;
if (passwordPorts.source) source.config.password = passwordThrough(passwordPorts.source);
if (passwordPorts.target) target.config.password = passwordThrough(passwordPorts.target);
const send = (message: FromThread) => parentPort?.postMessage(message);
const controller = new AbortController();
const [from, to] = await Promise.all([import(source.module), import(target.module)]);
const setup = { source: { ...source, dialect: from.default }, target: { ...target, dialect: to.default }, limit };
const warn = (message: string) => send({ type: "warning", message });
const lane = new LocalLane(setup, { signal: controller.signal, warn });

parentPort?.on("message", async (message: ToThread) => {
  if (message.type === "abort") return controller.abort();
  if (message.type === "close") {
    await lane.close();
    return process.exit();
  }
  try {
    send({ type: "done", result: await lane.run(message.task, (rows) => send({ type: "rows", rows })) });
  } catch (thrown) {
    const error = TableferryError.from(thrown);
    send({ type: "failed", error: error.toJSON(), stack: (error.cause instanceof Error ? error.cause : error).stack });
  }
});
