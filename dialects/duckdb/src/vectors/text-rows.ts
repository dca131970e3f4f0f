import type { DuckDBDataChunk, DuckDBResult, DuckDBTypeId } from "@duckdb/node-api";
import duckdb from "@duckdb/node-bindings";
import type { TextRow } from "@tableferry/sdk";
import { api } from "../driver.js";
import { StringReader } from "./read-strings.js";

/** All rows of a catalog or control query. */
export async function textRows(result: DuckDBResult): Promise<TextRow[]> {
  const names = result.columnNames();
  const chunks = await result.fetchAllChunks();
  return chunks.flatMap((chunk) => {
    const columns = names.map((_, at) => textsOf(chunk, at, result.columnTypeId(at)));
    const rowAt = (row: number) => Object.fromEntries(names.map((name, at) => [name, columns[at]?.[row] ?? null]));
    return Array.from({ length: chunk.rowCount }, (_, row) => rowAt(row));
  });
}

function textsOf(chunk: DuckDBDataChunk, at: number, type: DuckDBTypeId): (string | null)[] {
  if (type !== api.DuckDBTypeId.VARCHAR) return chunk.getColumnValues(at).map((value) => value?.toString() ?? null);
  // The driver drops a byte order mark from the start of a string, which would change a name or a split's bound.
  const reader = new StringReader(duckdb.data_chunk_get_vector(chunk.chunk, at), chunk.rowCount);
  return Array.from({ length: chunk.rowCount }, (_, row) => reader.text(row));
}
