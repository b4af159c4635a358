import { Glide, SNAP } from "./glide.js";

/** @typedef {readonly number[]} Points x, y pairs */

/** A path that loses more points than this at once has not crawled. */
const MAX_CRAWL = 16;

/**
 * A path between ticks. One that gains points at one end and loses them at the other, as a snake
 * does, crawls: its ends slide along its own line, and its corners stay put. One whose points have
 * all moved is blended. Any other change snaps.
 */
export class Trail {
  /** @type {Points} as the server has them */
  points = [];
  /** @type {number[]} the points from tail to head, after those that the tail has yet to leave */
  #line = [];
  #tail = new Glide(); // counted in points of the line
  #head = new Glide();
  /** @type {Points | undefined} */
  #blendedFrom;
  #blend = new Glide();

  /**
   * @param {Points} points
   * @param {import("./glide.js").Span} span
   * @returns {boolean} whether the path glides there
   */
  to(points, span) {
    const old = this.points;
    this.points = points = points.length % 2 === 0 ? points : points.slice(0, -1);
    if (old.length === points.length && startsWith(points, old, 0)) return true;
    if (span !== SNAP && (this.#crawl(points, span) || this.#crawl(reversed(points), span) || this.#turnAndCrawl(old, span))) return true;

    const shown = this.at(span.start);
    const blends = span !== SNAP && old.length === points.length;
    this.#lay(points);
    if (blends) {
      this.#blendedFrom = shown.length === old.length ? shown : old;
      this.#blend.to(0, SNAP);
      this.#blend.to(1, span);
    }
    return blends;
  }

  /**
   * @param {number} time
   * @returns {Points} from tail to head
   */
  at(time) {
    const [from, blend] = [this.#blendedFrom, this.#blend.at(time)];
    if (from && blend < 1) return this.#line.map((n, i) => from[i] + (n - from[i]) * blend);
    const [tail, head] = [this.#tail.at(time), this.#head.at(time)];
    if (tail === 0 && 2 * head + 2 === this.#line.length) return this.#line;
    return this.#pointAt(tail).concat(this.#line.slice(2 * Math.floor(tail) + 2, 2 * Math.ceil(head)), this.#pointAt(head));
  }

  /** @param {number} index with a fraction */
  #pointAt(index) {
    const [before, after] = [2 * Math.floor(index), 2 * Math.ceil(index)];
    return [0, 1].map((axis) => this.#line[before + axis] + (this.#line[after + axis] - this.#line[before + axis]) * (index % 1));
  }

  /** @param {Points} points */
  #lay(points) {
    this.#line = [...points];
    this.#blendedFrom = undefined;
    this.#tail.to(0, SNAP);
    this.#head.to(points.length / 2 - 1, SNAP);
  }

  /**
   * Crawls if the points go on from the newer half of the line, or more of it.
   * @param {Points} points from tail to head
   * @param {import("./glide.js").Span} span
   */
  #crawl(points, span) {
    const lost = countLost(this.#line.slice(2 * this.#tail.target), points);
    if (lost === undefined) return false;
    const [passed, tail] = [Math.floor(this.#tail.at(span.start)), this.#tail.target + lost];
    this.#line = this.#line.slice(2 * passed, 2 * tail).concat(points);
    this.#blendedFrom = undefined;
    this.#tail.shift(-passed);
    this.#head.shift(-passed);
    this.#tail.to(tail - passed, span);
    this.#head.to(this.#line.length / 2 - 1, span);
    return true;
  }

  /**
   * Starts the crawl of a path whose head is its first point.
   * @param {Points} old
   * @param {import("./glide.js").Span} span
   */
  #turnAndCrawl(old, span) {
    if (countLost(reversed(old), reversed(this.points)) === undefined) return false;
    this.#lay(reversed(old));
    return this.#crawl(reversed(this.points), span);
  }
}

/**
 * @param {Points} old
 * @param {Points} points
 * @returns {number | undefined} how many points the tail has lost, if the rest begin the new path
 */
function countLost(old, points) {
  for (let lost = 0; old.length > 0 && lost <= Math.min(MAX_CRAWL, old.length / 4); lost++) {
    if (startsWith(points, old, 2 * lost)) return lost;
  }
  return undefined;
}

/**
 * @param {Points} points
 * @param {Points} old
 * @param {number} skipped numbers at the start of old
 */
function startsWith(points, old, skipped) {
  return old.every((n, i) => i < skipped || n === points[i - skipped]);
}

/** @param {Points} points */
function reversed(points) {
  return points.map((_, i) => points[(points.length - 1 - i) ^ 1]);
}
