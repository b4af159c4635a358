import { expect } from "../bytes.js";
import { BLOCK, signed } from "./bits.js";
import { EXACT } from "./channel.js";
import { EMPTY, addSequence, costOf, readEdit } from "./sequence.js";

/**
 * @typedef {import("./bits.js").Bits} Bits
 * @typedef {import("./feed.js").Member} Member
 * @typedef {{values: number[], sequences: import("./sequence.js").Sequence[], cost: number}} Baseline its cost is also that of a row that starts from it
 */

/** A checksum covers this many slots of a list. */
const WINDOW = 4096;

/** The rows of the block of slots that is advancing, and one lane's differences for them. */
const [blockRows, differences] = [new Int32Array(BLOCK), new Int32Array(BLOCK)];

/**
 * Returns the slots of a list that a tick's checksum covers.
 * @param {number} length
 * @param {number} tick
 */
export function windowOf(length, tick) {
  const start = (Math.floor(tick / 32) % Math.max(1, Math.ceil(length / WINDOW))) * WINDOW;
  return [start, Math.min(start + WINDOW, length)];
}

/**
 * Removes a slot by moving the list's last item into it, and returns what it held.
 * @template T
 * @param {T[]} list
 * @param {number} slot
 */
export function removeSlot(list, slot) {
  const item = list[slot];
  list[slot] = list[list.length - 1];
  list.pop();
  return item;
}

/** The entities that one feed has in one channel. */
export class Group {
  /** @type {Member[]} by slot */
  #members = [];
  /** @type {number[]} by slot, the row in the channel */
  #rows = [];
  /** @type {Map<number, Baseline>} by origin */
  #baselines = new Map();
  #channel;
  #budget;

  /**
   * @param {import("./channel.js").Channel} channel
   * @param {import("./budget.js").Budget} budget
   */
  constructor(channel, budget) {
    this.#channel = channel;
    this.#budget = budget;
  }

  /**
   * Reads the group's part of a section.
   * @param {Bits} bits
   * @param {Member[]} roster
   * @param {number} origins how many the feed has
   */
  read(bits, roster, origins) {
    const leaving = bits.rows(this.#rows.length);
    for (let i = leaving.length - 1; i >= 0; i--) this.#remove(leaving[i]);
    if (this.#channel.lanes > 0) this.#advance(bits, bits.rows(this.#rows.length));
    this.#edit(bits, 0);
    for (let left = bits.number(origins); left > 0; left--) this.#readBaseline(bits, bits.number(origins - 1));
    const joining = bits.number(roster.length);
    if (joining > 0) this.#join(bits, roster, joining);
  }

  close() {
    while (this.#rows.length > 0) this.#remove(this.#rows.length - 1);
    for (const baseline of this.#baselines.values()) this.#budget.release(baseline.cost);
  }

  /**
   * @param {import("./hash.js").Checksum} checksum
   * @param {number} number of the channel
   * @param {number} tick
   */
  addTo(checksum, number, tick) {
    const { lanes, series, next: { values, steps, sequences } } = this.#channel;
    const [start, end] = windowOf(this.#rows.length, tick);
    for (let slot = start; slot < end; slot++) {
      const row = this.#rows[slot];
      checksum.add(this.#members[slot].index, number);
      for (let at = row * lanes; at < (row + 1) * lanes; at++) checksum.add(values[at], steps[at] & 0xffff);
      for (let i = 0; i < series.length; i++) addSequence(checksum, series[i], sequences[row * series.length + i]);
    }
  }

  /** @param {number} slot */
  #remove(slot) {
    const member = removeSlot(this.#members, slot);
    member.groups--;
    this.#channel.leave(member.id, removeSlot(this.#rows, slot));
  }

  /**
   * @param {Bits} bits
   * @param {Int32Array} slots
   */
  #advance(bits, slots) {
    const channel = this.#channel, rows = this.#rows;
    for (let start = 0; start < slots.length; start += BLOCK) {
      const count = Math.min(BLOCK, slots.length - start);
      for (let i = 0; i < count; i++) channel.touch((blockRows[i] = rows[slots[start + i]]));
      for (let lane = 0; lane < channel.lanes; lane++) readLane(bits, channel, lane, count);
    }
  }

  /**
   * Reads the edits of each series.
   * @param {Bits} bits
   * @param {number} first the slot that the Rows count from
   */
  #edit(bits, first) {
    const { series, next: { sequences } } = this.#channel;
    for (let i = 0; i < series.length; i++) {
      for (const slot of bits.rows(this.#rows.length - first)) {
        const row = this.#rows[first + slot], at = row * series.length + i;
        sequences[at] = readEdit(bits, series[i], sequences[at], this.#budget);
        this.#channel.touch(row);
      }
    }
  }

  /**
   * @param {Bits} bits
   * @param {number} origin
   */
  #readBaseline(bits, origin) {
    const { lanes, series, rowCost } = this.#channel;
    this.#budget.spend(rowCost - (this.#baselines.get(origin)?.cost ?? 0));
    const values = Array.from({ length: lanes }, () => signed(bits.number()));
    const sequences = series.map((field) => readEdit(bits, field, EMPTY, this.#budget));
    const cost = series.reduce((sum, field, i) => sum + costOf(field, sequences[i]), rowCost);
    this.#baselines.set(origin, { values, sequences, cost });
  }

  /**
   * @param {Bits} bits
   * @param {Member[]} roster
   * @param {number} count
   */
  #join(bits, roster, count) {
    const channel = this.#channel, { lanes, series, next } = channel, first = this.#rows.length;
    for (const slot of bits.gaps(count, roster.length)) {
      const member = roster[slot], baseline = this.#baselines.get(member.origin);
      expect(baseline, "an entity joins a group without a baseline");
      this.#budget.spend(baseline.cost);
      const row = channel.join(member.id);
      for (let i = 0; i < lanes; i++) next.values[row * lanes + i] = baseline.values[i];
      for (let i = 0; i < series.length; i++) next.sequences[row * series.length + i] = baseline.sequences[i];
      member.groups++;
      this.#members.push(member);
      this.#rows.push(row);
    }
    for (let lane = 0; lane < lanes; lane++) {
      const [offsets, steps] = [bits.column(count), bits.column(count)];
      for (let i = 0; i < count; i++) {
        const at = this.#rows[first + i] * lanes + lane;
        next.values[at] += signed(offsets[i]);
        next.steps[at] = signed(steps[i]);
      }
    }
    this.#edit(bits, first);
  }
}

/**
 * Reads a Lane for the first `count` of blockRows.
 * @param {Bits} bits
 * @param {import("./channel.js").Channel} channel
 * @param {number} lane
 * @param {number} count
 */
function readLane(bits, { lanes, next: { values, steps } }, lane, count) {
  if (!bits.take(1)) {
    for (let i = 0; i < count; i++) steps[blockRows[i] * lanes + lane] = 0;
    return;
  }
  const isPredicted = bits.take(1) === 1;
  const escapes = bits.rows(count);
  for (let i = 0; i < escapes.length; i++) {
    const at = blockRows[escapes[i]] * lanes + lane;
    steps[at] = bits.take(1) ? EXACT : 0;
    values[at] = bits.take(32);
  }
  bits.column(count, differences);
  // Each round does the slots up to the next one that has escaped.
  for (let round = 0, i = 0; round <= escapes.length; round++, i++) {
    for (const end = round < escapes.length ? escapes[round] : count; i < end; i++) {
      const at = blockRows[i] * lanes + lane, old = steps[at];
      const step = (signed(differences[i]) + (isPredicted && old !== EXACT ? old : 0)) | 0;
      steps[at] = step;
      values[at] += step;
    }
  }
}
