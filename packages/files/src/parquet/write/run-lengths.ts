// Parquet's hybrid of run lengths and packed bits, which it uses for levels and for dictionary indexes.

type Numbers = Uint8Array | Uint32Array;

/** Shorter runs are packed. They would save little, and break up the patterns that compression finds. */
const SHORTEST_RUN = 32;

export const bitWidth = (largest: number): number => Math.max(1, 32 - Math.clz32(largest));

export function encodeRuns(numbers: Numbers, width: number): Buffer {
  const count = numbers.length;
  const out = Buffer.allocUnsafe(Math.ceil((count * width) / 8) + Math.ceil(count / 2) + 64);
  let length = 0;
  let unwritten = 0;
  // Bits are packed in groups of eight numbers, so a run can start only after a whole group.
  for (let at = 0; at < count; ) {
    let value = numbers[at] as number;
    let end = at + 1;
    while (end < count && numbers[end] === value) end++;
    if (end - at < SHORTEST_RUN) {
      at += 8;
      continue;
    }
    length = putPacked(numbers.subarray(unwritten, at), width, out, length);
    length = putVarint(2 * (end - at), out, length);
    for (let bits = 0; bits < width; bits += 8, value >>>= 8) out[length++] = value;
    at = end;
    unwritten = end;
  }
  return out.subarray(0, putPacked(numbers.subarray(unwritten), width, out, length));
}

/** Packs numbers from the lowest bit up, padded to whole groups of eight. */
export function packBits(numbers: Numbers, width: number, out: Buffer, at: number): number {
  const end = at + Math.ceil(numbers.length / 8) * width;
  let length = at;
  let pending = 0;
  let bits = 0;
  for (let next = 0; next < numbers.length; next++) {
    pending |= (numbers[next] as number) << bits;
    for (bits += width; bits >= 8; bits -= 8, pending >>>= 8) out[length++] = pending;
  }
  for (; length < end; pending = 0) out[length++] = pending;
  return end;
}

function putPacked(numbers: Numbers, width: number, out: Buffer, at: number): number {
  if (numbers.length === 0) return at;
  return packBits(numbers, width, out, putVarint(2 * Math.ceil(numbers.length / 8) + 1, out, at));
}

function putVarint(value: number, out: Buffer, at: number): number {
  let length = at;
  for (let rest = value; rest > 0; rest >>>= 7) out[length++] = (rest & 127) | (rest > 127 ? 128 : 0);
  return length;
}
