import { Frame } from "./frames.js";

/**
 * @typedef {import("./wasm.js").Game} Game
 * @typedef {"welcome" | "rules" | "frame" | "message" | "sent" | "disconnect" | "leave"} Kind
 */

/** Past this many calls or bytes of batches, a new keyframe is quicker for the wasm than catching up. */
const [MAX_CALLS, MAX_BYTES] = [600, 1 << 20];

/** The calls that wait for the wasm, in order. */
export class Backlog {
  /** Whether frames have been dropped, so that only a keyframe can follow. */
  hasGap = false;

  /** @type {{kind: Kind, run: (game: Game) => void}[]} */
  #calls = [];
  #bytes = 0;

  /**
   * Reports whether a keyframe or a batch follows from the frames before it.
   * @param {Uint8Array} frame
   */
  admits(frame) {
    this.hasGap &&= frame[0] !== Frame.KEYFRAME;
    return !this.hasGap;
  }

  /**
   * Keeps a call, with a copy of its frame.
   * @param {Kind} kind
   * @param {(game: Game, frame: Uint8Array) => unknown} call
   * @param {Uint8Array} frame
   */
  add(kind, call, frame) {
    const kept = new Uint8Array(frame);
    if (kind === "sent") this.forget(kind); // An input replaces the one before.
    this.#calls.push({ kind, run: (game) => call(game, kept) });
    if (kind === "frame" && ((this.#bytes += kept.length) > MAX_BYTES || this.#calls.length > MAX_CALLS)) {
      this.forget(kind);
      [this.hasGap, this.#bytes] = [true, 0];
    }
  }

  /** @param {Kind} kind */
  forget(kind) {
    this.#calls = this.#calls.filter((call) => call.kind !== kind);
  }

  /** @param {Game} game */
  replay(game) {
    for (const { run } of this.#calls.splice(0)) run(game);
  }
}
