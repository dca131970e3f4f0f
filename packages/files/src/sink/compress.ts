import { gzipSync } from "node:zlib";

/** Compresses bytes as one gzip member or one Zstandard frame. A file may have many of either. */
export async function compressorFor(codec: "none" | "gzip" | "zstd"): Promise<(bytes: Uint8Array) => Uint8Array> {
  if (codec === "none") return (bytes) => bytes;
  if (codec === "gzip") return (bytes) => gzipSync(bytes);
  const zstd = await (await import("@hpcc-js/wasm-zstd")).Zstd.load();
  return (bytes) => zstd.compress(bytes);
}
