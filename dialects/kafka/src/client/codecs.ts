// Fills two gaps in the client's decompression.

import { compressionsAlgorithms } from "@platformatic/kafka";
import { decompress as decompressZstd } from "fzstd";

/** Java's producer wraps snappy's blocks in frames: this, two version numbers, and then each block after its length. */
const FRAMED = Buffer.from("\x82SNAPPY\0", "latin1");
const FRAME_HEADER = FRAMED.length + 8;

const { snappy, zstd } = compressionsAlgorithms;
const decompressBlock = snappy.decompressSync;

function decompressSnappy(data: Buffer): Buffer {
  if (!FRAMED.equals(data.subarray(0, FRAMED.length))) return decompressBlock(data);
  const blocks: Buffer[] = [];
  for (let at = FRAME_HEADER; at < data.length; ) {
    const end = at + 4 + data.readUInt32BE(at);
    blocks.push(decompressBlock(data.subarray(at + 4, end)));
    at = end;
  }
  return Buffer.concat(blocks);
}

Object.assign(snappy, { decompressSync: decompressSnappy });
// Node has zstd only from version 22.
if (!zstd.available) Object.assign(zstd, { decompressSync: (data: Buffer) => Buffer.from(decompressZstd(data)) });
