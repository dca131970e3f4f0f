import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { RowBatch } from "./row-batch.js";

/** By default, smaller buffers are left to the collector. */
const LEAST_BYTES = 1 << 16;

let closedPort: MessagePort | undefined;

/**
 * Frees a buffer now, unless it is a part of a larger one, and empties every view of it. The collector would free one
 * that has been in use for a while only after 64 MiB more had piled up.
 */
export function freeMemory({ buffer, byteLength }: ArrayBufferView, leastBytes = LEAST_BYTES): void {
  if (byteLength < leastBytes || byteLength !== buffer.byteLength) return;
  if (!closedPort) {
    closedPort = new MessageChannel().port1;
    closedPort.close();
  }
  // A closed port takes over what is transferred to it, and drops it.
  closedPort.postMessage(null, [buffer as ArrayBuffer]);
}

export function freeBatch({ data, cells }: RowBatch): void {
  freeMemory(data);
  freeMemory(cells);
}
