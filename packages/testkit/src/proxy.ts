import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A running proxy. */
export interface Proxy {
  /** The database's URL, by way of the proxy. */
  url: string;
  /** The most connections that were open at once, and those that are open now. */
  connections: { most: number; open: number };
  close(): Promise<void>;
}

/** The faults that a proxy is to cause. */
export interface ProxyOptions {
  /** Cuts each connection that has carried this many bytes. */
  cutAfterBytes?: number;
}

/** Forwards a port on loopback to a test server, to count and to cut its connections. */
export async function startProxy(url: string, { cutAfterBytes = Infinity }: ProxyOptions = {}): Promise<Proxy> {
  const target = new URL(url);
  const clients = new Set<Socket>();
  const connections = { most: 0, open: 0 };
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    let carried = 0;
    clients.add(client);
    connections.most = Math.max(connections.most, ++connections.open);
    client.on("close", () => {
      clients.delete(client);
      connections.open--;
    });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      from.pipe(to);
      from.on("error", () => {}).on("close", () => to.destroySoon());
      from.on("data", (chunk) => {
        carried += chunk.length;
        if (carried >= cutAfterBytes) for (const socket of [from, to]) socket.destroy();
      });
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: Object.assign(new URL(url), { hostname: "127.0.0.1", port: String((server.address() as AddressInfo).port) })
      .href,
    connections,
    async close() {
      for (const client of clients) client.destroy();
      await once(server.close(), "close");
    },
  };
}
