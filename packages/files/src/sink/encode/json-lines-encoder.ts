import { escapeJsonControls, jsonValue } from "@tableferry/sdk/internal";
import type { Manifest } from "../../manifest.js";
import type { LineEncoder } from "./encoder.js";

export function jsonLinesEncoder({ table }: Manifest, warn: (message: string) => void): LineEncoder {
  const columns = table.columns.map(({ name, type, nullable }, at) => ({
    name,
    type,
    at,
    lead: `${at > 0 ? "," : "{"}${JSON.stringify(name)}:`,
    watched: nullable && type.kind === "json",
  }));
  return {
    header: () => Buffer.alloc(0),
    encode(batch) {
      let lines = "";
      for (let row = 0; row < batch.rowCount; row++) {
        for (const column of columns) {
          const cell = batch.cell(row, column.at);
          const value = jsonValue(cell, column.type);
          lines += column.lead + value;
          if (!column.watched || cell === null || value.trim() !== "null") continue;
          column.watched = false;
          warn(
            `The column ${column.name} holds JSON's null, which JSON Lines can't tell from NULL. CSV and Parquet can.`,
          );
        }
        lines += "}\n";
      }
      return Buffer.from(escapeJsonControls(lines));
    },
  };
}
