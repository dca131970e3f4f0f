// `--metrics`: the HTTP server that lives as long as the job.

import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { type Options, TableferryError } from "@tableferry/core";
import type { Terminal } from "../output/terminal.js";
import { JobMetrics } from "./job-metrics.js";

const LOOPBACK = "127.0.0.1";

const LISTEN_PROBLEMS: Record<string, [cause: string, hint: string]> = {
  EADDRINUSE: ["the port is in use", "Choose another port, or stop what has it, which may be this very job."],
  EACCES: ["this user may not open the port", "Choose a port above 1023."],
};

/** Listens first, so that a bad address stops the job before it writes. */
export async function withMetrics(
  address: string,
  terminal: Terminal,
  options: Options,
  work: (options: Options) => Promise<unknown>,
): Promise<unknown> {
  const metrics = new JobMetrics();
  const server = createServer((request, response) => void answer(request, response, metrics));
  await listen(server, address);
  server.on("error", ({ message }) => terminal.warn(`The metrics' server met an error: ${message}`));
  terminal.note(`Serving metrics at ${originOf(server)}/metrics`);
  const onEvent: Options["onEvent"] = (event) => {
    metrics.update(event);
    options.onEvent?.(event);
  };
  try {
    return await work({ ...options, onEvent });
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

async function listen(server: Server, address: string): Promise<void> {
  const [, bracketed, named, port] = /^(?:\[([^\]]+)\]:|([^\s:/[\]]+):)?(\d{1,5})$/.exec(address.trim()) ?? [];
  if (port === undefined || Number(port) > 65_535) {
    throw new TableferryError("INVALID_JOB", `--metrics can't be ${address}`, {
      hint: "Give a port, such as 9464, for this machine alone. For others too, give a host: 0.0.0.0:9464 or [::]:9464.",
    });
  }
  const host = bracketed ?? named ?? LOOPBACK;
  try {
    await once(server.listen(Number(port), host), "listening");
  } catch (cause) {
    const { code = "", message } = cause as NodeJS.ErrnoException;
    const [why, hint] = LISTEN_PROBLEMS[code] ?? [message, "Give one of this machine's own addresses, or only a port."];
    throw new TableferryError("INVALID_JOB", `--metrics can't listen on port ${port} of ${host}: ${why}`, {
      hint,
      cause,
    });
  }
}

function originOf(server: Server): string {
  const { address, family, port } = server.address() as AddressInfo;
  return `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
}

async function answer({ url = "" }: IncomingMessage, response: ServerResponse, metrics: JobMetrics): Promise<void> {
  const send = (status: number, text: string, type = "text/plain; charset=utf-8") =>
    void response.writeHead(status, { "content-type": type }).end(text);
  const [path] = url.split("?");
  if (path === "/metrics") return send(200, await metrics.text(), metrics.contentType);
  if (path !== "/healthz") return send(404, "Try /metrics or /healthz.\n");
  const problems = metrics.problems();
  send(problems.length > 0 ? 503 : 200, `${problems.join("\n") || "ok"}\n`);
}
