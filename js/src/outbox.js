import { Writer } from "./bytes.js";
import { TickwireError } from "./error.js";
import { Frame } from "./frames.js";

/**
 * @typedef {(fault: TickwireError | undefined) => void} Settle hears a frame's outcome
 *
 * @typedef {object} Entry
 * @property {number} number
 * @property {Uint8Array} frame
 * @property {Settle | undefined} settle
 * @property {boolean} isSent
 */

/** The commands, inputs and messages of one session: their numbers and their outcomes. */
export class Outbox {
  /** @type {Entry[]} those without an answer, in order */
  pending = [];
  /** The last number whose outcome is known. */
  answered = 0;

  /** @type {(() => void)[]} the outcomes that wait until the entities show their effect */
  #outcomes = [];
  #history;

  /** @param {import("./history.js").History} history hears of the commands that succeed */
  constructor(history) {
    this.#history = history;
  }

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
      if (refusal === undefined && frame[0] === Frame.COMMAND) this.#history.add({ number, frame, tick });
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
}
