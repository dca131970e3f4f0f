import type { BatchSchema } from "../../batch/row-batch.js";
import type { SqlClient } from "../connection/client.js";
import { quoting, type SqlSyntax, valueLiteral } from "../syntax/syntax.js";
import { insertLoad } from "./insert-load.js";
import { RowLoads } from "./row-load.js";
import type { FullTarget, TableLoad } from "./target.js";

/** Loads a table with whichever kind of `INSERT` the target takes. */
export function plainLoad(
  syntax: SqlSyntax,
  client: SqlClient,
  { bind, oneRowInserts }: Pick<FullTarget, "bind" | "oneRowInserts">,
  schema: BatchSchema,
): TableLoad {
  if (bind) return new RowLoads(syntax, client, bind).insert(schema);
  return insertLoad(quoting(syntax), schema, {
    literal: (text, column) => valueLiteral(syntax, text, column),
    send: (sql) => client.query(sql),
    maxLength: oneRowInserts ? 0 : undefined,
  });
}
