import type { Endpoint } from "../contracts/connection.js";
import type { Dialect } from "../contracts/dialect.js";
import { abortedError } from "../errors/driver-error.js";
import type { SqlClient } from "./connection/client.js";
import { guardClient, toDriverError } from "./connection/guard-client.js";
import { Watchdog } from "./connection/watchdog.js";
import type { ClientOptions, SqlDialectDefinition, SqlSourceDefinition } from "./definition.js";
import { sqlSource } from "./source/source.js";
import { parseQuery } from "./syntax/parse-query.js";
import { formatTablePath, parseTablePath } from "./syntax/table-path.js";
import { fullTarget } from "./target/default-target.js";
import { sqlSink } from "./target/sink.js";

/** Builds a dialect that is only a source. */
export function sqlSourceDialect<Client extends SqlClient>(definition: SqlSourceDefinition<Client>): Dialect {
  const { name, schemes, module, inProcess, syntax } = definition;
  return {
    name,
    schemes,
    module,
    inProcess,
    parseTablePath: (text) => parseTablePath(syntax, text),
    formatTablePath: (id) => formatTablePath(syntax, id),
    parseQuery: (sql, tablePath) => parseQuery(syntax, sql, tablePath),
    async openSource(endpoint, options) {
      const { client, reconnect, watchdog } = await connectWatched(definition, endpoint, {
        ...options,
        role: "source",
      });
      const source = sqlSource(definitionFor(client, definition), client, reconnect);
      return watchdog?.source(source) ?? source;
    },
  };
}

/** Builds a source and a sink, with splits, upserts and schema expansion, from what differs between SQL databases. */
export function sqlDialect<Client extends SqlClient>(definition: SqlDialectDefinition<Client>): Dialect {
  return {
    ...sqlSourceDialect(definition),
    async openSink(endpoint, options) {
      const { client, watchdog } = await connectWatched(definition, endpoint, { ...options, role: "target" });
      const own = definitionFor(client, definition);
      const target = fullTarget(own, client);
      return sqlSink(own, client, watchdog?.target(target) ?? target);
    },
  };
}

function definitionFor<Client extends SqlClient, Definition extends SqlSourceDefinition<Client>>(
  client: Client,
  definition: Definition,
): Definition {
  return definition.syntaxFor ? { ...definition, syntax: definition.syntaxFor(client) } : definition;
}

async function connect<Client extends SqlClient>(
  definition: SqlSourceDefinition<Client>,
  endpoint: Endpoint,
  options: ClientOptions,
): Promise<Client> {
  if (options.signal.aborted) throw abortedError();
  const client = await definition.connect(endpoint, options).catch((error) => {
    throw toDriverError(error, "CONNECTION_FAILED", `the ${definition.name} database`);
  });
  guardClient(client, options.signal);
  return client;
}

async function connectWatched<Client extends SqlClient>(
  definition: SqlSourceDefinition<Client>,
  endpoint: Endpoint,
  options: ClientOptions,
) {
  const client = await connect(definition, endpoint, options);
  const { newPassword } = options;
  const reconnect = async (signal: AbortSignal) => {
    // If no new password can be had, the server's answer to the old one still shows that it is alive.
    const password = await newPassword?.(signal).catch(() => undefined);
    const renewed = password === undefined ? endpoint : { ...endpoint, password };
    return connect(definition, renewed, { role: "source", signal, warn: () => {}, newPassword });
  };
  const session = definition.session?.(client);
  return {
    client,
    reconnect,
    watchdog: session && new Watchdog(client, session, reconnect, endpoint.silenceSeconds),
  };
}
