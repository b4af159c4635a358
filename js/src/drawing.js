import { Playback } from "./playback.js";

/** Gives the objects as they are drawn. Its playback begins when the page first asks, so a page that never draws pays nothing. */
export class Drawing {
  /** @type {Playback | undefined} */
  #playback;
  /** @type {import("./overlay.js").Shown | undefined} */
  #shown;
  #tickRate = 0;
  #replica;
  #session;

  /**
   * @param {import("./replica.js").Replica} replica
   * @param {import("./session.js").Session} session
   */
  constructor(replica, session) {
    this.#replica = replica;
    this.#session = session;
  }

  /**
   * Brings the shown objects up to date. They then hold still until the caller's code has run to its end.
   * @param {number} now the time of the frame
   */
  show(now) {
    if (this.#shown) return this.#shown;
    const replica = this.#replica;
    const playback = (replica.playback = this.#playback ??= new Playback(replica.entities.values(), replica.tick, this.#tickRate, now));
    playback.advance(now);
    this.#session.setDrawn(playback.tick);
    queueMicrotask(() => (this.#shown = undefined));
    return (this.#shown = this.#session.sidecar.layOver(playback));
  }

  /**
   * Takes the tick that the replica has come to show.
   * @param {number} tickRate
   * @param {boolean} hasMoved whether the tick is the first in another room
   */
  endTick(tickRate, hasMoved) {
    if (hasMoved || tickRate !== this.#tickRate) this.#replica.playback = this.#playback = this.#shown = undefined;
    this.#tickRate = tickRate;
    this.#playback?.endTick(this.#replica.tick, performance.now());
  }
}
