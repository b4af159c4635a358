/** Objects are drawn this much late, so that they keep moving if the next tick is. */
const MARGIN_MS = 20;
/** A tick that is this far from its time means a pause or another connection, and not jitter. */
const RESET_MS = 250;
const ADAPTATION = 0.1;

/** Says when each tick would have arrived over a network without jitter. */
export class TickClock {
  #offset = Infinity;

  /** @param {number} tickRate */
  constructor(tickRate) {
    this.tickMs = 1000 / tickRate;
  }

  /**
   * Notes an arrival, and returns the time from which the tick's glides are counted.
   * @param {number} tick
   * @param {number} now
   */
  arrive(tick, now) {
    const offset = now - tick * this.tickMs;
    const error = offset - this.#offset;
    this.#offset = Math.abs(error) > RESET_MS ? offset : this.#offset + error * ADAPTATION;
    return Math.max(now, tick * this.tickMs + this.#offset + MARGIN_MS);
  }
}
