import { Frame, contentOf, frameOf } from "./frames.js";

/** The protocol's limits on how far a sender may run ahead of a missing frame. */
export const [MAX_AHEAD, MAX_WAITING_BYTES] = [256, 64 * 1024];
export const MAX_FRAMES_IN_DATAGRAM = 3;
/** The protocol allows 250 ms. */
const RECEIPT_MS = 200;

/** Puts the frames of the stream and of datagrams in order, and tells the sender what is missing. */
export class Receiver {
  /** The first number that is lacking. */
  #have = 0;
  #want = 0;
  /** The highest end of any Numbered so far. */
  #end = 0;
  #serial = 0;
  #datagrams = 0;
  /** @type {Map<number, Uint8Array>} */
  #waiting = new Map();
  #waitingBytes = 0;
  #receiptAt = -Infinity;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #write;
  #deliver;

  /**
   * @param {(frame: Uint8Array) => void} write puts a frame on the stream
   * @param {(frame: Uint8Array) => void} deliver hears each frame once, in order
   */
  constructor(write, deliver) {
    this.#write = write;
    this.#deliver = deliver;
  }

  /** @param {Uint8Array} frame */
  takeBare(frame) {
    this.#have++;
    this.#deliver(frame);
    this.#deliverWaiting();
  }

  /**
   * Throws if the frame breaks the protocol.
   * @param {Uint8Array} numbered
   */
  takeNumbered(numbered) {
    const reader = contentOf(numbered);
    const [serial, first] = [reader.varint(), reader.varint()];
    if (first > this.#have + MAX_AHEAD) throw new Error("a datagram is too far ahead");
    let end = first;
    for (; reader.left > 0; end++) {
      const frame = reader.bytes();
      if (frame.length === 0 || end - first === MAX_FRAMES_IN_DATAGRAM) throw new Error("a datagram is damaged");
      if (end < this.#have || this.#waiting.has(end)) continue;
      this.#waiting.set(end, frame);
      this.#waitingBytes += frame.length;
    }
    const showsGap = first > Math.max(this.#have, this.#end);
    if (showsGap) this.#want = first;
    if (serial > 0) this.#datagrams++;
    this.#serial = Math.max(this.#serial, serial);
    this.#end = Math.max(this.#end, end);
    // A hidden page's timers are slow, so a Receipt that is due goes out without one.
    const isDue = showsGap || performance.now() - this.#receiptAt >= RECEIPT_MS;
    if (!isDue) this.#timer ??= setTimeout(() => this.#sendReceipt(), this.#receiptAt + RECEIPT_MS - performance.now());
    this.#deliverWaiting();
    if (this.#waitingBytes > MAX_WAITING_BYTES) throw new Error("too many datagrams wait for a missing one");
    if (isDue) this.#sendReceipt();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #deliverWaiting() {
    for (let frame; (frame = this.#waiting.get(this.#have)); ) {
      this.#waiting.delete(this.#have++);
      this.#waitingBytes -= frame.length;
      this.#deliver(frame);
    }
  }

  #sendReceipt() {
    this.stop();
    this.#receiptAt = performance.now();
    this.#write(frameOf(Frame.RECEIPT, this.#have, this.#want, this.#serial, this.#datagrams));
  }
}
