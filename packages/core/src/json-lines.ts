import { decodeValue, floatText, type LogicalType, type RowBatch, splitArrayBounds } from "@tableferry/sdk";

/** A line for each row: `{"table":"public.customers","input":{"id":1}}`. */
export function jsonLines(table: string, batch: RowBatch): string {
  const head = `{"table":${JSON.stringify(table)},"input":{`;
  const columns = batch.schema.columns.map(({ name, type }, at) => ({
    lead: `${at > 0 ? "," : ""}${JSON.stringify(name)}:`,
    type,
  }));
  let lines = "";
  for (let row = 0; row < batch.rowCount; row++) {
    lines += head;
    for (const [at, { lead, type }] of columns.entries()) lines += lead + jsonValue(batch.cell(row, at), type);
    lines += "}}\n";
  }
  // JSON lets these through, and a terminal would act on some of them.
  return lines.replace(/[\x7f-\x9f\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function jsonValue(cell: Buffer | null, type: LogicalType): string {
  if (cell === null) return "null";
  switch (type.kind) {
    case "integer":
      return cell.toString();
    case "bytes":
    case "spatial":
      return `"${cell.toString("base64")}"`;
    case "json":
      // Inside a document, a raw line break or tab can only be spacing.
      return cell.toString().replace(/[\n\r\t]/g, " ");
    case "array": {
      const text = cell.toString();
      return splitArrayBounds(text)[0] ? JSON.stringify(text) : text;
    }
    default: {
      const value = decodeValue(cell, type);
      if (typeof value !== "number") return JSON.stringify(value);
      return Number.isFinite(value) ? floatText(value) : `"${value}"`;
    }
  }
}
