import { Writer } from "./bytes.js";

const MAX_FRAME_BYTES = 2 ** 30;

/**
 * Returns a frame as it goes on the stream.
 * @param {Uint8Array} frame
 */
export function withLength(frame) {
  return /** @type {Uint8Array<ArrayBuffer>} */ (new Writer().text(frame).finish());
}

/** Cuts a stream into frames. It holds only bytes that have arrived, whatever length is announced. */
export class FrameSplitter {
  #length = 0;
  /** The worth of the next byte of the length, or 0 once the length is whole. */
  #scale = 1;
  /** @type {Uint8Array[]} */
  #parts = [];
  #held = 0;

  /**
   * Yields the frames that a chunk completes. It throws if a length is impossible.
   * @param {Uint8Array} chunk
   * @returns {Generator<Uint8Array>}
   */
  *split(chunk) {
    for (let at = 0; at < chunk.length; ) {
      if (this.#scale > 0) {
        this.#readLength(chunk[at++]);
        continue;
      }
      const part = chunk.subarray(at, at + this.#length - this.#held);
      at += part.length;
      this.#parts.push(part);
      this.#held += part.length;
      if (this.#held === this.#length) yield this.#takeFrame();
    }
  }

  /** @param {number} byte */
  #readLength(byte) {
    this.#length += (byte & 0x7f) * this.#scale;
    this.#scale = byte & 0x80 ? this.#scale * 128 : 0;
    if (Math.max(this.#length, this.#scale) > MAX_FRAME_BYTES) throw new Error("a frame is longer than 1 GiB");
    if (this.#scale === 0 && this.#length === 0) throw new Error("a frame is empty");
  }

  #takeFrame() {
    const [parts, length] = [this.#parts, this.#length];
    [this.#parts, this.#length, this.#held, this.#scale] = [[], 0, 0, 1];
    if (parts.length === 1) return parts[0];
    const frame = new Uint8Array(length);
    let at = 0;
    for (const part of parts) {
      frame.set(part, at);
      at += part.length;
    }
    return frame;
  }
}
