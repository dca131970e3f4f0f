/** Copies a short run of bytes, which a loop does faster than a call into the runtime. Returns the output's new end. */
export function putBytes(data: Buffer, start: number, end: number, out: Buffer, at: number): number {
  for (let next = start; next < end; next++) out[at + next - start] = data[next] as number;
  return at + end - start;
}

export const putAll = (bytes: Buffer, out: Buffer, at: number) => putBytes(bytes, 0, bytes.length, out, at);
