import { type Dialect, sqlDialect } from "@tableferry/sdk";
import { catalog } from "./catalog.js";
import { changes } from "./changes/index.js";
import { MysqlClient } from "./client.js";
import { definitions } from "./definitions/index.js";
import { read } from "./reader.js";
import { snapshot } from "./snapshot.js";
import { syntax } from "./syntax.js";
import { target } from "./target.js";
import { logicalType, nativeType } from "./types.js";

/** MySQL and MariaDB, as a source and a sink. */
const mysql: Dialect = sqlDialect({
  name: "mysql",
  schemes: ["mysql", "mariadb"],
  module: import.meta.url,
  syntax,
  connect: MysqlClient.connect,
  catalog,
  types: {
    logical: (name, client) => logicalType(name, undefined, client.facts),
    native: (type, client) => nativeType(type, client.facts.mariadb),
  },
  read,
  definitions,
  snapshot,
  changes,
  session: (client) => client.session,
  target,
});

export default mysql;
