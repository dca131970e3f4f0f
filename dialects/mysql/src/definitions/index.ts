import type { Column, LogicalType, SourceDefinitions, TableSchema } from "@tableferry/sdk";
import type { MysqlClient } from "../client.js";
import { reading } from "../expressions/reading.js";
import { quote } from "../syntax.js";
import { evaluate } from "./evaluate.js";
import { databaseDefinitions } from "./of-database.js";
import { tableDefinitions } from "./of-tables.js";
import { inPlainMode } from "./show-create.js";
import { unseenDefinitions } from "./unseen.js";

export function definitions(client: MysqlClient): SourceDefinitions {
  return {
    reading,
    evaluate: (...args) => inPlainMode(client, () => evaluate(client)(...args)),
    ofTables: (tables) => tableDefinitions(client, tables),
    ofDatabase: async () => [
      ...(await databaseDefinitions(client)),
      ...(await inPlainMode(client, () => unseenDefinitions(client))),
    ],
    applicationTypes: (table) => applicationTypes(client, table),
    native: () => inPlainMode(client, async () => (await import("./native.js")).nativeSchema(client)),
  };
}

/** The type that the column stands for, and a condition for the values that don't fit it. */
function intended(column: Column, mariadb: boolean): { type: LogicalType; misfit: string } | undefined {
  const name = quote.name(column.name);
  const { type, nativeType } = column;
  if (/^tinyint\(1\)/.test(nativeType)) {
    const hasOtherDefault =
      column.default && !(column.default.kind === "literal" && /^[01]$/.test(column.default.value));
    return hasOtherDefault || column.identity
      ? undefined
      : { type: { kind: "boolean" }, misfit: `${name} NOT IN (0, 1)` };
  }
  if (type.kind === "integer" && type.bits === 64 && !type.signed)
    return { type: { ...type, signed: true }, misfit: `${name} > 9223372036854775807` };
  // MariaDB keeps a document's text, with its spaces and repeated keys.
  if (type.kind !== "json" || mariadb) return undefined;
  const misfit = `INSTR(${name}, ${quote.literal("\\u0000")}) > 0`;
  return { type: { kind: "json", parsedNumbers: "decimal", noNul: true }, misfit };
}

async function applicationTypes(client: MysqlClient, { id, columns, foreignKeys = [] }: TableSchema) {
  const isId = ({ identity, name }: Column) => identity || foreignKeys.some((key) => key.columns.includes(name));
  const candidates = columns.flatMap((column) => {
    const found = intended(column, client.facts.mariadb);
    return found && (found.type.kind !== "integer" || isId(column)) ? { column: column.name, ...found } : [];
  });
  if (candidates.length === 0) return [];
  const counts = candidates.map(({ misfit }, at) => `MAX(${misfit}) AS c${at}`);
  const [row] = await client.query(`SELECT ${counts.join(", ")} FROM ${quote.table(id)}`);
  return candidates.filter((_, at) => row?.[`c${at}`] !== "1").map(({ column, type }) => ({ column, type }));
}
