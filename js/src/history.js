import { contentOf } from "./frames.js";
import { readValue } from "./values.js";

const [MAX_COMMANDS, MAX_BYTES] = [4000, 2 ** 20];

/** @typedef {{number: number, frame: Uint8Array, tick: number}} Success with the tick of the frame that answered it */

/** The latest commands that have succeeded in a room, to say which of them a rollback undoes. */
export class History {
  /** @type {Success[]} */
  #successes = [];
  #bytes = 0;
  /** @type {Success[]} the newest success that is no longer remembered, if there is one */
  #forgotten = [];

  /** @param {Success} success */
  add(success) {
    this.#successes.push(success);
    this.#bytes += success.frame.length;
    while (this.#successes.length > MAX_COMMANDS || this.#bytes > MAX_BYTES) {
      this.#forgotten = this.#successes.splice(0, 1);
      this.#bytes -= this.#forgotten[0].frame.length;
    }
  }

  /**
   * Takes out the undone commands.
   * @param {{tick: number, kept: number}} wentBack the last tick and the last command that still stand
   * @returns {import("./tickwire.js").Rollback}
   */
  rollBack({ tick, kept }) {
    const isUndone = (/** @type {Success} */ success) => success.number > kept && success.tick > tick;
    const [undone, incomplete] = [this.#successes.filter(isUndone), this.#forgotten.some(isUndone)];
    this.#successes = this.#successes.filter((success) => !isUndone(success));
    for (const { frame } of undone) this.#bytes -= frame.length;
    for (const success of [...this.#forgotten, ...this.#successes]) success.tick = Math.min(success.tick, tick);
    return { tick, undone: undone.map(readCommand), incomplete };
  }

  /** Leaves it to their ticks whether the commands so far stand, since a new session's numbers mean other commands. */
  endSession() {
    for (const success of [...this.#forgotten, ...this.#successes]) success.number = Infinity;
  }
}

/** @param {Success} success */
function readCommand({ frame }) {
  const reader = contentOf(frame);
  reader.varint();
  return { command: reader.text(), params: /** @type {Record<string, import("./tickwire.js").Value>} */ (readValue(reader)) };
}
