/** Compresses bytes as one gzip member or one Zstandard frame. A file may have many of either. */
export async function compressorFor(codec: "none" | "gzip" | "zstd"): Promise<(bytes: Uint8Array) => Uint8Array> {
  if (codec === "none") return (bytes) => bytes;
  if (codec === "gzip") {
    // Node's zlib finds no match shorter than four bytes, which makes a Parquet column of rising ids twice as large.
    const { gzipSync } = await import("fflate");
    return (bytes) => gzipSync(bytes, { level: 3, mtime: 0 });
  }
  const zstd = await (await import("@hpcc-js/wasm-zstd")).Zstd.load();
  return (bytes) => zstd.compress(bytes);
}
