// The Go package client/shown has the same playhead, for the Go client.

/** The most that the playhead waits for late ticks, beyond the usual gap between two arrivals. */
const MAX_BUFFER_MS = 150;
/** This covers arrivals that are a little later than any seen so far. */
const MARGIN_MS = 2;
/** The playhead closes about two thirds of the way to its goal in this time, and jumps if it is this far behind. */
const STEER_MS = 250;
/** The playhead runs at most this much slower or faster than time. */
const [SLOWER, FASTER] = [0.1, 0.25];
/** How many arrivals say what the link's delay is, and how many say what its jitter and loss are. */
const [TRANSITS, WAITS] = [32, 128];

/**
 * Chooses the fractional tick to draw. It moves at a steady pace, just far enough behind the newest tick that the next
 * one nearly always arrives in time. Its fields count in ticks.
 */
export class Playhead {
  #tickMs;
  #newest = 0;
  #gap = 1;
  /** @type {number[]} each recent arrival's time, less its tick */
  #transits = [];
  /** @type {number[]} the buffer that each recent arrival needed in order to be in time */
  #waits = [];
  /** The playhead's goal is the time, less this delay. */
  #delay = 0;
  #tick = 0;
  #time = 0;

  /**
   * @param {number} tickRate
   * @param {number} tick the newest
   * @param {number} now in milliseconds
   */
  constructor(tickRate, tick, now) {
    this.#tickMs = 1000 / tickRate;
    this.#newest = this.#tick = tick;
    this.#time = now / this.#tickMs;
    this.#delay = this.#time - tick;
  }

  /**
   * Notes the arrival of a later tick.
   * @param {number} tick
   * @param {number} now
   */
  arrive(tick, now) {
    const [time, gap] = [now / this.#tickMs, tick - this.#newest];
    const wait = time - this.#newest - Math.min(...this.#transits);
    // No buffer would hide a stall or a pause, and the link's delay may be another after it.
    if (wait > Math.min(gap, this.#gap) + MAX_BUFFER_MS / this.#tickMs) this.#transits.length = 0;
    else remember(this.#waits, wait, WAITS);
    remember(this.#transits, time - tick, TRANSITS);
    [this.#newest, this.#gap] = [tick, gap];
    this.#delay = Math.min(...this.#transits) + secondLongest(this.#waits) + MARGIN_MS / this.#tickMs;
  }

  /**
   * Returns the tick to draw now. It never goes back, and never passes the newest tick.
   * @param {number} now
   */
  advance(now) {
    const time = Math.max(now / this.#tickMs, this.#time);
    const [passed, steer] = [time - this.#time, STEER_MS / this.#tickMs];
    const behind = time - this.#delay - (this.#tick + passed);
    const change = behind > steer ? behind : Math.max(-SLOWER, Math.min(FASTER, behind / Math.max(steer, passed))) * passed;
    this.#tick = Math.min(this.#tick + passed + change, this.#newest);
    this.#time = time;
    return this.#tick;
  }
}

/**
 * @param {number[]} recent
 * @param {number} value
 * @param {number} most
 */
function remember(recent, value, most) {
  if (recent.push(value) > most) recent.shift();
}

/**
 * Leaves out the longest wait, so that a single hiccup does not lengthen the buffer. The result is at least one tick.
 * @param {number[]} waits
 */
function secondLongest(waits) {
  let [longest, second] = [1, 1];
  for (const wait of waits) {
    second = Math.max(second, Math.min(wait, longest));
    longest = Math.max(longest, wait);
  }
  return second;
}
