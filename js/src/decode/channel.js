import { expect } from "../bytes.js";
import { Cost } from "./budget.js";
import { DOUBLE, ENTITY, STRING } from "./catalog.js";
import { EMPTY, costOf } from "./sequence.js";

/**
 * @typedef {import("./catalog.js").Field} Field
 * @typedef {import("./sequence.js").Sequence} Sequence
 * @typedef {import("../entity.js").Part} Part
 */

/** The step of a cell whose value is not a number of quanta. */
export const EXACT = -32767;

/** @param {Field} field */
export const isSeries = (field) => field.isList || field.kind === STRING || field.kind === ENTITY;

/** The cells and sequences of a channel's rows. A row has the same place for as long as its entity is in a group. */
export class Rows {
  /** A row's lanes lie side by side, in these two. */
  values = new Int32Array();
  steps = new Int16Array();
  /** @type {Sequence[]} a row's series lie side by side */
  sequences = [];
}

/**
 * Holds some fields of a component for the entities of all feeds, twice. Sections write to `next`, and `publish`
 * copies what they have changed to `shown`. So a partial or a damaged frame shows nothing.
 */
export class Channel {
  next = new Rows();
  shown = new Rows();
  /** @type {Map<number, number>} each entity's row in `next` */
  rowOf = new Map();
  /** @type {(Part | undefined)[]} for each row, the component of an entity that shows it */
  parts = [];
  lanes = 0;
  /** @type {Field[]} */
  series = [];

  /** The rows that have changed since the last `publish`, and for each row whether it is among them. */
  #changed = new Int32Array();
  #changedCount = 0;
  #isChanged = new Uint8Array();
  /** @type {number[]} */
  #free = [];
  /** @type {number[]} rows that are free once they are no longer shown */
  #left = [];
  #moved;
  #budget;

  /**
   * @param {Field[]} fields
   * @param {Set<number>} moved gets the entities that join and leave
   * @param {import("./budget.js").Budget} budget
   */
  constructor(fields, moved, budget) {
    /** Each field with its first lane, or its place among the series. */
    this.slots = fields.map((field) => {
      if (isSeries(field)) return { field, place: this.series.push(field) - 1 };
      const place = this.lanes;
      this.lanes += field.kind === DOUBLE ? 2 : 1;
      return { field, place };
    });
    /** What a row takes of the budget, without its sequences' items. */
    this.rowCost = Cost.ROW + this.lanes * Cost.LANE + this.series.length * Cost.SERIES;
    this.#moved = moved;
    this.#budget = budget;
  }

  /**
   * Gives an entity a row, which the caller pays for and fills. The entity may still have the row of a feed that it is leaving.
   * @param {number} id
   */
  join(id) {
    const row = this.#free.pop() ?? this.#append();
    this.rowOf.set(id, row);
    this.#moved.add(id);
    this.touch(row);
    return row;
  }

  /**
   * @param {number} id
   * @param {number} row
   */
  leave(id, row) {
    if (this.rowOf.get(id) === row) this.rowOf.delete(id);
    this.#moved.add(id);
    this.#left.push(row);
    this.#budget.release(this.rowCost);
    this.series.forEach((field, i) => this.#budget.release(costOf(field, this.next.sequences[row * this.series.length + i])));
  }

  /**
   * Notes that a row of `next` may have changed.
   * @param {number} row
   */
  touch(row) {
    if (this.#isChanged[row]) return;
    this.#isChanged[row] = 1;
    this.#changed[this.#changedCount++] = row;
  }

  /** Checks that every row in use has an entity of its own. */
  verify() {
    expect(this.rowOf.size === this.parts.length - this.#free.length - this.#left.length, "an entity is in a channel twice");
  }

  /**
   * Shows the changed rows.
   * @param {Part[] | undefined} changes gets the parts that change, if anybody wants to hear of them
   */
  publish(changes) {
    const { lanes, parts, next: { values, steps, sequences }, shown } = this;
    const { values: shownValues, steps: shownSteps, sequences: shownSequences } = shown;
    const series = this.series.length, changed = this.#changed, isChanged = this.#isChanged;
    const count = this.#changedCount;
    // If many rows have changed, it is quicker to copy all cells at once.
    const isDense = count > parts.length / 8;
    for (let i = 0; i < count; i++) {
      const row = changed[i];
      isChanged[row] = 0;
      let lane = row * lanes, place = row * series;
      const lanesEnd = lane + lanes, seriesEnd = place + series;
      // Of a shown step, it only matters whether it is EXACT.
      while (lane < lanesEnd && values[lane] === shownValues[lane] && (steps[lane] === EXACT) === (shownSteps[lane] === EXACT)) lane++;
      while (place < seriesEnd && sequences[place] === shownSequences[place]) place++;
      if (lane === lanesEnd && place === seriesEnd) continue;
      parts[row]?.expire(changes);
      for (; !isDense && lane < lanesEnd; lane++) {
        shownValues[lane] = values[lane];
        shownSteps[lane] = steps[lane];
      }
      for (; place < seriesEnd; place++) shownSequences[place] = sequences[place];
    }
    if (isDense) {
      shownValues.set(values);
      shownSteps.set(steps);
    }
    this.#changedCount = 0;
    if (this.#left.length > 0) for (const row of this.#left.splice(0)) this.#vacate(row);
  }

  /** @param {number} row */
  #vacate(row) {
    const series = this.series.length;
    for (const { sequences } of [this.next, this.shown]) sequences.fill(EMPTY, row * series, (row + 1) * series);
    this.parts[row] = undefined;
    this.#free.push(row);
  }

  #append() {
    const row = this.parts.push(undefined) - 1;
    for (let i = 0; i < this.series.length; i++) {
      this.next.sequences.push(EMPTY);
      this.shown.sequences.push(EMPTY);
    }
    if (row === this.#changed.length) {
      const capacity = 2 * row + 8;
      this.#changed = grown(this.#changed, new Int32Array(capacity));
      this.#isChanged = grown(this.#isChanged, new Uint8Array(capacity));
      for (const rows of [this.next, this.shown]) {
        rows.values = grown(rows.values, new Int32Array(capacity * this.lanes));
        rows.steps = grown(rows.steps, new Int16Array(capacity * this.lanes));
      }
    }
    return row;
  }
}

/**
 * @template {Int32Array | Int16Array | Uint8Array} T
 * @param {T} old
 * @param {T} larger
 */
function grown(old, larger) {
  larger.set(old);
  return larger;
}
