// The entry point of the thread that observes half of a large table. Any message stops it.

import { parentPort, workerData } from "node:worker_threads";
import { TableferryError } from "@tableferry/sdk";
import { SqliteClient } from "../client.js";
import type { Answer, Assignment } from "./in-halves.js";
import { observeRows } from "./observe-rows.js";

const { address, sql, hints }: Assignment = workerData;
const controller = new AbortController();
parentPort?.on("message", () => controller.abort()).unref();
const answer = (message: Answer) => parentPort?.postMessage(message);

let client: SqliteClient | undefined;
try {
  client = new SqliteClient(address, { role: "source", signal: controller.signal, warn() {} });
  answer({ findings: await observeRows(client, sql, hints) });
} catch (error) {
  answer({ error: TableferryError.from(error).toJSON() });
} finally {
  await client?.close();
}
