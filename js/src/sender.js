import { Writer } from "./bytes.js";
import { Frame, contentOf } from "./frames.js";
import { MAX_AHEAD, MAX_FRAMES_IN_DATAGRAM, MAX_WAITING_BYTES } from "./receiver.js";

/** After its last frame the sender repeats the datagram twice, and then says on the stream where it has stopped. */
const [REPEATS, REPEAT_MS, SILENT_MS] = [2, 20, 60];
const PROBE_MS = 100;
/** A frame that is unconfirmed for this long shows that datagrams do not get through. */
const UNCONFIRMED_MS = 1000;
const [FIRST_REST_MS, LONGEST_REST_MS] = [2000, 60000];
/** Datagrams are used until no loss has shown for this long. */
const LOSSY_MS = 60000;
/** This covers a Numbered's type, serial and first number, and its frames' lengths. */
const HEADER_BYTES = 24;

/**
 * @typedef {{number: number, frame: Uint8Array, sentAt: number, isOnStream: boolean}} Kept
 *
 * @typedef {object} Wire
 * @property {(frame: Uint8Array) => void} write puts a frame on the stream
 * @property {(datagram: Uint8Array<ArrayBuffer>) => void} sendDatagram
 * @property {() => number} maxDatagram
 */

/** Sends frames bare on the stream, or in datagrams while the line loses packets. */
export class Sender {
  #next = 0;
  #serial = 0;
  /** The first number that the other side lacks, as of its last Receipt. */
  #have = 0;
  #lost = 0;
  /** @type {Kept[]} with consecutive numbers, up to the last frame */
  #kept = [];
  #keptBytes = 0;
  #isNumbering = false;
  /** Numbering starts once a Receipt is past this frame and this datagram. */
  #barrier = { number: 0, serial: 0 };
  #lossAt = -Infinity;
  #probeAt = 0;
  #restMs = FIRST_REST_MS;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #wire;

  /** @param {Wire} wire */
  constructor(wire) {
    this.#wire = wire;
  }

  /** @param {Uint8Array} frame */
  send(frame) {
    const now = performance.now();
    if (this.#isNumbering && !this.#canNumber(frame, now)) this.stopNumbering();
    const number = this.#next++;
    if (!this.#isNumbering) {
      this.#wire.write(frame);
      return this.#probe(now);
    }
    const kept = { number, frame, sentAt: now, isOnStream: false };
    this.#kept.push(kept);
    this.#keptBytes += frame.length;
    if (2 * frame.length + HEADER_BYTES > this.#wire.maxDatagram()) this.#putOnStream(kept);
    this.#sendNewest(REPEATS);
  }

  /** Hears a Lossy. A browser does not tell a page of the packets that it loses itself. */
  noteLoss() {
    this.#lossAt = performance.now();
    if (!this.#isNumbering) this.#probe(this.#lossAt);
  }

  /** @param {Uint8Array} receipt */
  takeReceipt(receipt) {
    const reader = contentOf(receipt);
    const [have, want, serial, arrived] = [reader.varint(), reader.varint(), reader.varint(), reader.varint()];
    if (have > this.#next) throw new Error("a receipt names a frame that was never sent");
    if (serial - arrived > this.#lost) this.#lossAt = performance.now();
    [this.#have, this.#lost] = [have, serial - arrived];
    while (this.#kept[0]?.number < have) this.#keptBytes -= this.#kept.splice(0, 1)[0].frame.length;
    for (const kept of this.#kept) if (kept.number < want) this.#putOnStream(kept);
    if (have > this.#barrier.number && serial > this.#barrier.serial) this.#isNumbering = true;
  }

  /** Puts the kept frames on the stream, as is due before a bare frame or the stream's end. */
  stopNumbering() {
    clearTimeout(this.#timer);
    for (const kept of this.#kept.splice(0)) this.#putOnStream(kept);
    this.#keptBytes = 0;
    this.#isNumbering = false;
    this.#barrier = { number: this.#next, serial: this.#serial };
  }

  /**
   * Reports whether a frame may be numbered. If datagrams have stopped getting through, it puts off the next probe.
   * @param {Uint8Array} frame
   * @param {number} now
   */
  #canNumber(frame, now) {
    if (now - this.#kept[0]?.sentAt > UNCONFIRMED_MS) {
      this.#probeAt = now + this.#restMs;
      this.#restMs = Math.min(2 * this.#restMs, LONGEST_REST_MS);
      return false;
    }
    return now - this.#lossAt < LOSSY_MS && this.#next - this.#have < MAX_AHEAD && this.#keptBytes + frame.length <= MAX_WAITING_BYTES;
  }

  /**
   * Asks for a Receipt that shows whether datagrams get through.
   * @param {number} now
   */
  #probe(now) {
    if (now - this.#lossAt >= LOSSY_MS || now < this.#probeAt) return;
    this.#probeAt = now + PROBE_MS;
    this.#wire.sendDatagram(numbered(++this.#serial, 0, []));
  }

  /**
   * Sends the newest frames that fit one datagram, and again if no other frame follows soon.
   * @param {number} repeats
   */
  #sendNewest(repeats) {
    clearTimeout(this.#timer);
    const newest = this.#kept.slice(-MAX_FRAMES_IN_DATAGRAM).map(({ frame }) => frame);
    const room = this.#wire.maxDatagram() - HEADER_BYTES;
    while (newest.length > 0 && newest.reduce((sum, frame) => sum + frame.length, 0) > room) newest.shift();
    if (this.#kept.at(-1)?.isOnStream === false) this.#wire.sendDatagram(numbered(++this.#serial, this.#next - newest.length, newest));
    this.#timer = repeats > 0
      ? setTimeout(() => this.#sendNewest(repeats - 1), REPEAT_MS)
      : setTimeout(() => this.#kept.length > 0 && this.#wire.write(numbered(0, this.#next, [])), SILENT_MS);
  }

  /** @param {Kept} kept */
  #putOnStream(kept) {
    if (!kept.isOnStream) this.#wire.write(numbered(0, kept.number, [kept.frame]));
    kept.isOnStream = true;
  }
}

/**
 * @param {number} serial
 * @param {number} first
 * @param {Uint8Array[]} frames
 */
function numbered(serial, first, frames) {
  const writer = new Writer().byte(Frame.NUMBERED).varint(serial).varint(first);
  for (const frame of frames) writer.text(frame);
  return /** @type {Uint8Array<ArrayBuffer>} */ (writer.finish());
}
