import { contentOf } from "./frames.js";

/** The notifications and messages that the server has sent in one session. */
export class Inbox {
  /** The number of the last message. */
  heard = 0;

  /** @type {import("./frames.js").Notification[]} These wait until the entities show their tick. */
  #held = [];

  /**
   * Reports whether a Message is new. After a resume the server repeats some.
   * @param {Uint8Array} frame
   */
  admits(frame) {
    const before = this.heard;
    this.heard = Math.max(before, contentOf(frame).varint());
    return this.heard > before;
  }

  /**
   * @param {import("./frames.js").Notification[]} notifications those of a frame
   * @param {number[]} predicted the places of those that the page has heard already
   */
  hold(notifications, predicted) {
    const skipped = new Set(predicted);
    notifications.forEach((notification, place) => skipped.has(place) || this.#held.push(notification));
  }

  release() {
    return this.#held.splice(0);
  }
}
