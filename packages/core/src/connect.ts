import {
  type ConnectOptions,
  type Dialect,
  type Endpoint,
  type Sink,
  type Source,
  TableferryError,
} from "@tableferry/sdk";
import type { Connection, SourceConfig } from "./job.js";

/** Only the plain data that a connection needs, which can go to another thread. */
export function endpointOf({
  url,
  user,
  password,
  fallbackPassword,
  properties,
  connectTimeoutSeconds,
}: Connection): Endpoint {
  return { url, user, password, fallbackPassword, properties, connectTimeoutSeconds };
}

export function openSource(dialect: Dialect, config: SourceConfig, { signal, warn }: ConnectOptions): Promise<Source> {
  return dialect.openSource(endpointOf(config), { signal, warn, visibleRowsOnly: config.visibleRowsOnly });
}

export async function openSink(
  dialect: Dialect,
  config: Connection,
  { signal, warn }: ConnectOptions,
  inspectOnly = false,
): Promise<Sink> {
  if (dialect.openSink) return dialect.openSink(endpointOf(config), { signal, warn, inspectOnly });
  throw new TableferryError("NOT_SUPPORTED", `the ${dialect.name} dialect can't be a target`, {
    hint: "Use it only as a source.",
  });
}
