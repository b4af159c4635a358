import { messageOf } from "./error.js";
import { Frame, contentOf, frameOf, readBatch } from "./frames.js";

const ACK_MS = 250;

/** Takes keyframes and batches to the replica, acknowledges them, and asks for a keyframe after a fault. */
export class Downlink {
  /** The tick of the last frame. */
  tick = 0;
  /** Once this is set, the replica stays as it is. Frames are still read for their outcomes. */
  isFrozen = false;

  #acked = -1;
  #ackedAt = -Infinity;
  #hasKeyframe = false;
  /** @type {number | undefined} */
  #epoch;
  /** This counts the epochs of all rooms so far, since two rooms may have the same one. */
  #world = 0;
  #replica;
  #timing;
  #send;

  /**
   * @param {import("./replica.js").Replica} replica
   * @param {import("./frames.js").Timing} timing is kept up to date
   * @param {(frame: Uint8Array) => void} send
   */
  constructor(replica, timing, send) {
    this.#replica = replica;
    this.#timing = timing;
    this.#send = send;
  }

  /**
   * Starts on a new connection.
   * @param {import("./frames.js").Welcome} welcome
   * @param {boolean} hasMoved
   */
  restart(welcome, hasMoved) {
    for (const name of welcome.otherComponents) this.#replica.knownNames.add(name);
    [this.#acked, this.#ackedAt, this.#hasKeyframe] = [-1, -Infinity, false];
    if (hasMoved) this.#epoch = undefined;
  }

  /**
   * Throws if the frame is damaged before its sections, since outcomes would be lost that only a new connection repeats.
   * @param {Uint8Array} frame a Keyframe or a Batch
   * @returns {import("./frames.js").Batch & {isShown: boolean, fault?: string}}
   */
  take(frame) {
    const reader = contentOf(frame);
    const start = frame[0] === Frame.KEYFRAME ? { epoch: reader.varint(), tick: reader.varint(), catalog: reader.block() } : undefined;
    const batch = readBatch(reader, this.#timing);
    this.tick = start?.tick ?? this.tick + 1;
    this.#hasKeyframe ||= start !== undefined;
    if (start && start.epoch !== this.#epoch) [this.#epoch, this.#world] = [start.epoch, this.#world + 1];
    let isShown = false;
    let fault;
    try {
      if (start && !this.isFrozen) this.#replica.keyframe(this.#world, start.catalog);
      if (this.#hasKeyframe && !this.#replica.needsKeyframe && !this.isFrozen) {
        this.#replica.apply(this.tick, reader, batch.checksum, batch.isPartial);
        isShown = !batch.isPartial;
      }
    } catch (thrown) {
      fault = `tick ${this.tick} cannot be applied: ${messageOf(thrown)}`;
      this.#send(frameOf(Frame.RESYNC));
    }
    if (batch.wantsAck || performance.now() - this.#ackedAt >= ACK_MS) this.acknowledge();
    return { ...batch, isShown, fault };
  }

  /** The server takes an Ack's delay as the round trip, so no timer calls this. */
  acknowledge() {
    if (!this.#hasKeyframe || this.#acked === this.tick) return;
    [this.#acked, this.#ackedAt] = [this.tick, performance.now()];
    this.#send(frameOf(Frame.ACK, this.tick));
  }
}
