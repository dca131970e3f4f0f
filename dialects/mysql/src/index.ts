import { type Dialect, sqlDialect } from "@tableferry/sdk";
import { catalog } from "./catalog.js";
import { MysqlClient } from "./client.js";
import { read } from "./reader.js";
import { syntax } from "./syntax.js";
import { target } from "./target.js";

/** MySQL 8 and MariaDB 10.5 and later, as a source and a sink. */
const mysql: Dialect = sqlDialect({
  name: "mysql",
  schemes: ["mysql", "mariadb"],
  module: import.meta.url,
  syntax,
  connect: MysqlClient.connect,
  catalog,
  read,
  target,
});

export default mysql;
