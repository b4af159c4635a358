/**
 * @typedef {object} Span The time of a glide, in milliseconds. It snaps unless end is after start.
 * @property {number} start
 * @property {number} end
 */

/** @type {Span} */
export const SNAP = { start: 0, end: 0 };

/** A number on its way to a target. A new target is approached from where the number is, so it never jumps. */
export class Glide {
  target = 0;
  #from = 0;
  #span = SNAP;

  /** @param {number} time */
  at(time) {
    const { start, end } = this.#span;
    if (time >= end) return this.target;
    return time <= start ? this.#from : this.#from + ((this.target - this.#from) * (time - start)) / (end - start);
  }

  /**
   * @param {number} target
   * @param {Span} span
   */
  to(target, span) {
    if (target === this.target && span !== SNAP) return;
    this.#from = this.at(span.start);
    this.target = target;
    this.#span = Number.isFinite(this.#from) ? span : SNAP;
  }

  /**
   * Moves the whole glide.
   * @param {number} distance
   */
  shift(distance) {
    this.#from += distance;
    this.target += distance;
  }
}
