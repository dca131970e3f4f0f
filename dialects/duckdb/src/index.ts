import { type Dialect, sqlDialect } from "@tableferry/sdk";
import { catalog } from "./catalog.js";
import { DuckdbClient } from "./client.js";
import { read } from "./reader.js";
import { snapshot } from "./snapshot.js";
import { syntax } from "./syntax.js";
import { target } from "./target.js";
import { logicalType, nativeType } from "./types.js";

/** DuckDB files, as a source and a sink. */
const duckdb: Dialect = sqlDialect({
  // It gives no `module`, so that jobs stay on one thread. The driver can't share an open database between threads, and
  // nothing stops a process from opening a file twice, which would corrupt it.
  name: "duckdb",
  schemes: ["duckdb"],
  inProcess: true,
  syntax,
  syntaxFor: (client) => client.syntax,
  connect: DuckdbClient.connect,
  catalog,
  types: { logical: logicalType, native: nativeType },
  read,
  snapshot,
  target,
});

export default duckdb;
