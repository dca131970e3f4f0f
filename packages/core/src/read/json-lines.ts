import { escapeJsonControls, jsonValue } from "@tableferry/sdk/internal";
import { OPERATION_NAMES } from "../job/shape/options.js";
import type { Piece, Records, Stamp } from "./pieces.js";

/** A line for each record: `{"table":"public.customers","input":{"id":1}}`. */
export function jsonLines(pieces: readonly Piece[]): string {
  const lines = pieces.map((piece) => ("table" in piece ? recordLines(piece) : watermarkLine(piece.watermark)));
  return escapeJsonControls(lines.join(""));
}

const watermarkLine = (watermark: string | undefined) => (watermark ? `{"watermark":"${watermark}"}\n` : "");

function recordLines({ table, content, stamps }: Records): string {
  const head = `{"table":${JSON.stringify(table)},`;
  if (typeof content === "string") return `${head}"cdcOperation":"${content}"${lineEnd(stamps?.[0])}`;
  const { schema, operations, rowCount } = content;
  const columns = schema.columns.map(({ name, type }, at) => ({
    lead: `${at > 0 ? "," : ""}${JSON.stringify(name)}:`,
    type,
  }));
  const heads = OPERATION_NAMES.map((name) => `${head}${operations ? `"cdcOperation":"${name}",` : ""}"input":{`);
  let lines = "";
  for (let row = 0; row < rowCount; row++) {
    lines += heads[operations?.[row] ?? 0];
    for (const [at, { lead, type }] of columns.entries()) lines += lead + jsonValue(content.cell(row, at), type);
    lines += `}${lineEnd(stamps?.[row])}`;
  }
  return lines;
}

function lineEnd(stamp: Stamp | undefined): string {
  if (!stamp) return "}\n";
  return `,"eventTime":"${stamp.eventTime}"${stamp.late ? ',"late":true' : ""}}\n${watermarkLine(stamp.watermark)}`;
}
