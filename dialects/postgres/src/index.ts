import { type Dialect, sqlDialect } from "@tableferry/sdk";
import { catalog } from "./catalog.js";
import { changes } from "./changes/index.js";
import { PostgresClient } from "./client.js";
import { definitions } from "./definitions/index.js";
import { read } from "./reader.js";
import { snapshot } from "./snapshot.js";
import { physical } from "./splits.js";
import { syntax } from "./syntax.js";
import { target } from "./target.js";
import { logicalType, nativeType } from "./types.js";
import { whereFollowable, withCurrentLimits } from "./versions.js";

/** PostgreSQL 12 and later, as a source and a sink. */
const postgres: Dialect = sqlDialect({
  name: "postgres",
  schemes: ["postgres", "postgresql"],
  module: import.meta.url,
  syntax,
  connect: PostgresClient.connect,
  catalog,
  types: { logical: (name, client) => logicalType(name, client.facts), native: nativeType },
  read,
  definitions,
  physical,
  snapshot,
  changes: (client, reconnect) =>
    whereFollowable(withCurrentLimits(changes(client, reconnect), client.facts), client.facts.version),
  session: (client) => client.session,
  target,
});

export default postgres;
