import { Writer } from "./bytes.js";
import { TickwireError } from "./error.js";
import { Frame, contentOf } from "./frames.js";
import { readValue } from "./values.js";

/** How many succeeded commands, and how many bytes of them, are remembered for a rollback. */
const [MAX_REMEMBERED, MAX_REMEMBERED_BYTES] = [4000, 2 ** 20];

/**
 * @typedef {(fault: TickwireError | undefined) => void} Settle hears a frame's outcome
 *
 * @typedef {object} Entry
 * @property {number} number
 * @property {Uint8Array} frame
 * @property {Settle | undefined} settle
 * @property {boolean} isSent
 *
 * @typedef {{number: number, frame: Uint8Array, tick: number}} Success with the tick of the frame that answered it
 */

/** The commands, inputs and messages of one session: their numbers, their outcomes, and what a rollback undoes. */
export class Outbox {
  /** @type {Entry[]} those without an answer, in order */
  pending = [];
  /** The last number whose outcome is known. */
  answered = 0;

  /** @type {(() => void)[]} the outcomes that wait until the entities show their effect */
  #outcomes = [];
  /** @type {Success[]} */
  #successes = [];
  #successBytes = 0;
  /** @type {Success | undefined} the newest success that is no longer remembered */
  #forgotten;

  /**
   * @param {number} type
   * @param {Uint8Array} content what follows the number
   * @param {Settle} [settle]
   */
  add(type, content, settle) {
    const number = this.answered + this.pending.length + 1;
    const entry = { number, frame: new Writer().byte(type).varint(number).raw(content).finish(), settle, isSent: false };
    this.pending.push(entry);
    return entry;
  }

  /**
   * @param {number} answered the last number that has run
   * @param {Map<number, string>} refusals
   * @param {number} tick
   */
  answer(answered, refusals, tick) {
    if (answered <= this.answered) return;
    if (answered > this.answered + this.pending.length) throw new Error("it answers a command that was never sent");
    for (const { number, frame, settle } of this.pending.splice(0, answered - this.answered)) {
      const refusal = refusals.get(number);
      if (refusal === undefined && frame[0] === Frame.COMMAND) this.#remember({ number, frame, tick });
      if (settle) this.#outcomes.push(() => settle(refusal === undefined ? undefined : new TickwireError("refused", refusal)));
    }
    this.answered = answered;
  }

  /** Tells of the outcomes that have come. */
  settle() {
    for (const tell of this.#outcomes.splice(0)) tell();
  }

  /**
   * Gives everything an outcome, since the session is over.
   * @param {string} reason
   * @param {boolean} mayHaveRun whether what was sent may have run
   */
  abandon(reason, mayHaveRun) {
    this.settle();
    for (const { settle, isSent } of this.pending.splice(0)) {
      settle?.(isSent && mayHaveRun
        ? new TickwireError("unknown", `the command's outcome is unknown: ${reason}`)
        : new TickwireError("not-sent", `the command has not run: ${reason}`));
    }
  }

  /**
   * @param {{tick: number, kept: number}} wentBack the last tick and the last command that still stand
   * @returns {import("./tickwire.js").Rollback}
   */
  rollback({ tick, kept }) {
    const isUndone = (/** @type {Success | undefined} */ success) => success !== undefined && success.number > kept && success.tick > tick;
    return { tick, undone: this.#successes.filter(isUndone).map(readCommand), incomplete: isUndone(this.#forgotten) };
  }

  /** @param {Success} success */
  #remember(success) {
    this.#successes.push(success);
    this.#successBytes += success.frame.length;
    while (this.#successes.length > MAX_REMEMBERED || this.#successBytes > MAX_REMEMBERED_BYTES) {
      this.#forgotten = /** @type {Success} */ (this.#successes.shift());
      this.#successBytes -= this.#forgotten.frame.length;
    }
  }
}

/** @param {Success} success */
function readCommand({ frame }) {
  const reader = contentOf(frame);
  reader.varint();
  return { command: reader.text(), params: /** @type {Record<string, import("./tickwire.js").Value>} */ (readValue(reader)) };
}
