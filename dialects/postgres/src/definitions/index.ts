import type { SourceDefinitions } from "@tableferry/sdk";
import type { PostgresClient } from "../client.js";
import { reading } from "../expressions/reading.js";
import { evaluate } from "./evaluate.js";
import { databaseDefinitions } from "./of-database.js";
import { tableDefinitions } from "./of-tables.js";

export function definitions(client: PostgresClient): SourceDefinitions {
  return {
    reading,
    evaluate: evaluate(client),
    ofTables: (tables) => tableDefinitions(client, tables),
    ofDatabase: () => databaseDefinitions(client),
    native: async () => (await import("./native.js")).nativeSchema(client),
  };
}
