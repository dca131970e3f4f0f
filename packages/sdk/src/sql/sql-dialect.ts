import type { Dialect, Endpoint } from "../dialect.js";
import { abortedError, causeOf, driverError } from "../driver-error.js";
import { type ErrorCode, TableferryError } from "../error.js";
import type { SqlClient } from "./client.js";
import { fullTarget } from "./default-target.js";
import type { ClientOptions, SqlDialectDefinition } from "./definition.js";
import { parseQuery } from "./parse-query.js";
import { sqlSink } from "./sink.js";
import { sqlSource } from "./source.js";
import { formatTablePath, parseTablePath } from "./table-path.js";

/** Builds a source and a sink, with splits, upserts and schema expansion, from what differs between SQL databases. */
export function sqlDialect<Client extends SqlClient>(definition: SqlDialectDefinition<Client>): Dialect {
  const { name, schemes, module, syntax } = definition;

  async function connect(endpoint: Endpoint, options: ClientOptions): Promise<Client> {
    if (options.signal.aborted) throw abortedError();
    const client = await definition.connect(endpoint, options).catch((error) => {
      throw asOurs(error, "CONNECTION_FAILED", `the ${name} database`);
    });
    // The catalog is handed this very object, so its methods are wrapped in place.
    const [query, close] = [client.query.bind(client), client.close.bind(client)];
    const onAbort = () => void client.close();
    let closed: Promise<void> | undefined;
    options.signal.addEventListener("abort", onAbort);
    client.close = () => {
      options.signal.removeEventListener("abort", onAbort);
      closed ??= close();
      return closed;
    };
    client.query = <Row>(sql: string) =>
      query<Row>(sql).catch((error) => {
        throw options.signal.aborted ? abortedError() : asOurs(error, "QUERY_FAILED", client.location.label);
      });
    return client;
  }

  return {
    name,
    schemes,
    module,
    parseTablePath: (text) => parseTablePath(syntax, text),
    formatTablePath: (id) => formatTablePath(syntax, id),
    parseQuery: (sql, tablePath) => parseQuery(syntax, sql, tablePath),
    openSource: async (endpoint, options) =>
      sqlSource(definition, await connect(endpoint, { ...options, role: "source" })),
    async openSink(endpoint, options) {
      const client = await connect(endpoint, { ...options, role: "target" });
      return sqlSink(syntax, client, fullTarget(definition, client));
    },
  };
}

function asOurs(cause: unknown, code: ErrorCode, label: string): TableferryError {
  return cause instanceof TableferryError ? cause : driverError(code, label, causeOf(cause), { cause });
}
