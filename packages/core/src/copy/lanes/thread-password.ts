// A function can't be sent to a worker thread, so the thread asks the main one to call it.

import { once } from "node:events";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { type ErrorData, TableferryError } from "@tableferry/sdk";
import type { PasswordFunction } from "../../job/job.js";
import { callPassword } from "../../source/password.js";

type Answer = { password: string } | { error: ErrorData };

/** On the main thread: a port to transfer to a worker thread. Each request on it brings a port for the answer. */
export function servePassword(password: PasswordFunction): MessagePort {
  const { port1: requests, port2: forThread } = new MessageChannel();
  requests.on("message", async (reply: MessagePort) => {
    const answer: Answer = await callPassword(password).then(
      (text) => ({ password: text }),
      (error) => ({ error: TableferryError.from(error).toJSON() }),
    );
    reply.postMessage(answer);
    reply.close();
  });
  requests.unref();
  return forThread;
}

/** On a worker thread: the function that the port stands for. */
export function passwordThrough(port: MessagePort): PasswordFunction {
  return async () => {
    const { port1: answers, port2: reply } = new MessageChannel();
    port.postMessage(reply, [reply]);
    const [answer] = (await once(answers, "message")) as [Answer];
    if ("error" in answer) throw TableferryError.fromJSON(answer.error);
    return answer.password;
  };
}
