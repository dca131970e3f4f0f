import { type Column, decimalDigits, evaluator } from "@tableferry/sdk";
import type { MysqlClient } from "../client.js";
import { characterSet, quote, syntax } from "../syntax.js";

function literal(value: string | null, { type, collation }: Column, mariadb: boolean): string {
  const text = value === null ? "NULL" : quote.literal(value);
  switch (type.kind) {
    case "integer":
      return `CAST(${text} AS ${type.signed ? "SIGNED" : "UNSIGNED"})`;
    case "decimal": {
      const { whole = 35, fraction = 30 } = decimalDigits(type) ?? {};
      return `CAST(${text} AS DECIMAL(${whole + fraction},${fraction}))`;
    }
    case "float":
      return `${text} * 1e0`;
    case "bytes":
      return `UNHEX(${text})`;
    case "bits":
      return `CONV(${text}, 2, 10) + 0`;
    case "date":
      return `CAST(${text} AS DATE)`;
    case "timestamp":
    case "instant":
      return `CAST(${text} AS DATETIME(${type.precision}))`;
    case "interval":
      return `CAST(${text} AS TIME(${type.precision}))`;
    default:
      if (type.kind === "json" && !mariadb) return `CAST(${text} AS JSON)`;
      return `CONVERT(${text} USING ${characterSet(collation)})${collation ? ` COLLATE ${collation}` : ""}`;
  }
}

export const evaluate = (client: MysqlClient) =>
  evaluator(syntax, client, (value, column) => literal(value, column, client.facts.mariadb));
