const HEADER_BYTES = 5;
const SPARE_BYTES = 1 << 19;
/** A buffer that has grown past this for a huge row isn't used again. */
const MOST_KEPT_BYTES = 4 << 20;

/** Gathers a socket's bytes into whole frames. It alternates between two buffers, and so leaves no garbage. */
export class FrameBuffer {
  /** The bytes that are waiting. */
  length = 0;
  #filling: Buffer = Buffer.alloc(0);
  #taken: Buffer = Buffer.alloc(0);

  get hasFrame(): boolean {
    return this.#endOfFrame(0) <= this.length;
  }

  add(bytes: Buffer): void {
    const length = this.length + bytes.length;
    if (length > this.#filling.length) {
      // A huge frame gets all its room at once.
      const larger = Buffer.allocUnsafe(Math.max(length, this.#endOfFrame(0)) + SPARE_BYTES);
      this.#filling.copy(larger, 0, 0, this.length);
      this.#filling = larger;
    }
    this.#filling.set(bytes, this.length);
    this.length = length;
  }

  /** Removes the whole frames, or the first `most` of them. They are valid until the next call. */
  take(most = Infinity): Buffer {
    let end = 0;
    for (let count = 0; count < most && this.#endOfFrame(end) <= this.length; count++) end = this.#endOfFrame(end);
    const data = this.#filling;
    if (end === 0) return data.subarray(0, 0);
    const rest = data.subarray(end, this.length);
    this.#filling = this.#taken;
    this.#taken = data.length > MOST_KEPT_BYTES ? Buffer.alloc(0) : data;
    this.length = 0;
    this.add(rest);
    return data.subarray(0, end);
  }

  /** Where the frame at `start` ends, or else its header, if that is incomplete. */
  #endOfFrame(start: number): number {
    if (start + HEADER_BYTES > this.length) return start + HEADER_BYTES;
    return start + 1 + this.#filling.readUInt32BE(start + 1);
  }
}
