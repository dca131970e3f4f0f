import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { type Manifest, storedColumns } from "../../manifest.js";
import { compressorFor } from "./compress.js";
import { CsvEncoder } from "./csv-encoder.js";
import type { Encoder, LineEncoder } from "./encoder.js";
import { JsonLinesEncoder } from "./json-lines-encoder.js";
import { TextEncoder } from "./text-encoder.js";

/** The encoder takes batches of the manifest's `storedColumns`. */
export async function encoderFor(whole: Manifest, warn: (message: string) => void): Promise<Encoder> {
  const manifest = { ...whole, table: { ...whole.table, columns: storedColumns(whole) } };
  if (manifest.format === "parquet") return (await import("../../parquet/write/encoder.js")).parquetEncoder(manifest);
  const lines = lineEncoder(manifest, warn);
  // Each batch is compressed by itself. Node can run gzip on another thread.
  const { compression } = manifest;
  const compress =
    compression === "gzip" ? promisify(gzip) : await compressorFor(compression === "zstd" ? "zstd" : "none");
  const pack = async (text: Buffer) => [await compress(text)];
  return {
    start: async (header) => (header ? pack(lines.header()) : []),
    encode: (batch) => pack(lines.encode(batch)),
    append: (path, to) => to.copy(path),
    end: () => [],
  };
}

function lineEncoder(manifest: Manifest, warn: (message: string) => void): LineEncoder {
  if (manifest.format === "text") return new TextEncoder(manifest, warn);
  return manifest.format === "csv" ? new CsvEncoder(manifest) : new JsonLinesEncoder(manifest, warn);
}
