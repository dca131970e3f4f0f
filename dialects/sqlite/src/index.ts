import { type Dialect, sqlDialect } from "@tableferry/sdk";
import { catalog } from "./catalog.js";
import { SqliteClient } from "./client.js";
import { definitions } from "./definitions/index.js";
import { read } from "./reader.js";
import { snapshot } from "./snapshot.js";
import { physical } from "./splits.js";
import { syntax } from "./syntax.js";
import { target } from "./target.js";
import { heldType, nativeType } from "./types.js";

/** SQLite files, as a source and a sink. */
const sqlite: Dialect = sqlDialect({
  name: "sqlite",
  schemes: ["sqlite", "sqlite3"],
  module: import.meta.url,
  inProcess: true,
  syntax,
  connect: SqliteClient.connect,
  catalog,
  types: { logical: heldType, native: nativeType },
  read,
  definitions,
  physical,
  snapshot,
  target,
});

export default sqlite;
