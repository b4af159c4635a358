// Turns the cells and sequences of a component's channels into its fields.

import { scratch } from "../bytes.js";
import { ALL, BOOL, DOUBLE, ENTITY, ENUM, FLOAT, INT, OWNER, STRING, TEAM } from "./catalog.js";
import { Channel, EXACT, isSeries } from "./channel.js";
import { ZERO_HIGH, ZERO_LOW } from "./sequence.js";

/**
 * @typedef {import("./catalog.js").Field} Field
 * @typedef {import("./sequence.js").Sequence} Sequence
 * @typedef {import("../tickwire.js").Fields} Fields
 * @typedef {(rows: number[]) => unknown} FieldReader gets an entity's row in each channel, or -1 where it has none
 */

/** What fields inherit from, so that one named "constructor" or "__proto__" is like any other. */
export const NOTHING = Object.create(null);

export class Component {
  /** @type {Set<number>} the entities that have joined or left a channel since the last state was shown */
  moved = new Set();

  #names;
  #readers;
  #isVector;

  /**
   * @param {import("./catalog.js").Schema} schema
   * @param {import("./budget.js").Budget} budget
   */
  constructor({ name, fields }, budget) {
    const [open, ...restricted] = [ALL, OWNER, TEAM].map((audience) => fields.filter((field) => field.audience === audience));
    const overlay = open.filter((field) => field.kind === ENTITY);
    const plain = [open, ...[...restricted, overlay].filter((some) => some.length > 0)];
    const exact = plain
      .map((some) => some.filter((field) => field.precision > 0).map((field) => ({ ...field, precision: 0 })))
      .filter((some) => some.length > 0);
    this.name = name;
    this.fields = fields;
    /** The public channel comes first. */
    this.channels = [...plain, ...exact].map((some) => new Channel(some, this.moved, budget));
    this.plain = this.channels.slice(0, plain.length);
    this.exact = this.channels.slice(plain.length);
    this.#names = fields.map((field) => field.name);
    this.#readers = fields.map((field) => readerOf(field, this.channels));
    this.#isVector = fields.length === 3 && this.#names.join() === "x,y,z";
  }

  /**
   * Makes the object of an entity's shown fields.
   * @param {number[]} rows
   * @returns {Fields}
   */
  read(rows) {
    const readers = this.#readers;
    // Positions are read most, and a literal is made several times as fast as an object with computed keys.
    if (this.#isVector) return { x: readers[0](rows), y: readers[1](rows), z: readers[2](rows) };
    const fields = Object.create(NOTHING);
    for (let i = 0; i < readers.length; i++) fields[this.#names[i]] = readers[i](rows);
    return fields;
  }
}

/**
 * A field is in no channel, in one, or also in an overlay or an exact channel.
 * @param {Field} field
 * @param {Channel[]} channels
 * @returns {FieldReader}
 */
function readerOf({ name, kind, isList }, channels) {
  const [first, second] = channels.flatMap((channel, number) =>
    channel.slots.filter(({ field }) => field.name === name).map(({ field, place }) => slotReader(field, channel, number, place)));
  if (!second) return first ?? (() => undefined);
  if (kind !== ENTITY || !isList) return (rows) => second(rows) ?? first(rows);
  return (rows) => {
    const [ids, overlay] = /** @type {[unknown[], unknown[] | undefined]} */ ([first(rows), second(rows)]);
    return overlay ? ids.map((id, i) => overlay[i] ?? id) : ids;
  };
}

/**
 * @param {Field} field
 * @param {Channel} channel
 * @param {number} number of the channel among its component's
 * @param {number} place of the field in the channel
 * @returns {FieldReader}
 */
function slotReader(field, { shown, lanes, series }, number, place) {
  if (isSeries(field)) return (rows) => (rows[number] < 0 ? undefined : valueOfSequence(field, shown.sequences[rows[number] * series.length + place]));
  return (rows) => {
    if (rows[number] < 0) return undefined;
    const at = rows[number] * lanes + place, value = shown.values[at];
    if (field.precision > 0 && shown.steps[at] !== EXACT) return valueOfQuanta(field, value);
    return valueOfWord(field, value, field.kind === DOUBLE ? shown.values[at + 1] : 0);
  };
}

/**
 * @param {Field} field
 * @param {Sequence} sequence
 */
function valueOfSequence(field, sequence) {
  if (field.kind === STRING) {
    const strings = /** @type {import("./sequence.js").Text[]} */ (sequence).map((text) => text.string);
    return field.isList ? strings : (strings[0] ?? "");
  }
  const words = /** @type {number[]} */ (sequence);
  const items = [];
  for (let i = 0; i < words.length; i += 2) {
    const low = words[i], high = words[i + 1];
    if (field.precision === 0) items.push(valueOfWord(field, low, high));
    else if (high === ZERO_HIGH) items.push(valueOfQuanta(field, low ^ ZERO_LOW));
    else items.push(narrowed(field, doubleOf(low, high)));
  }
  return field.isList ? items : (items[0] ?? null);
}

/**
 * @param {Field} field
 * @param {number} low
 * @param {number} high
 */
function valueOfWord({ kind, values }, low, high) {
  switch (kind) {
    case BOOL:
      return low !== 0;
    case INT:
      return low;
    case ENUM:
      return values[low] ?? "";
    case FLOAT:
      scratch.setInt32(0, low);
      return scratch.getFloat32(0);
    case DOUBLE:
      return doubleOf(low, high);
    default:
      return (high >>> 0) * 2 ** 32 + (low >>> 0) || null;
  }
}

/**
 * @param {Field} field
 * @param {number} quanta
 */
function valueOfQuanta(field, quanta) {
  return narrowed(field, field.precision < 1 ? quanta / (1 / field.precision) : quanta * field.precision);
}

/**
 * @param {Field} field
 * @param {number} value
 */
function narrowed({ kind }, value) {
  return kind === FLOAT ? Math.fround(value) : value;
}

/**
 * @param {number} low
 * @param {number} high
 */
function doubleOf(low, high) {
  scratch.setInt32(0, high);
  scratch.setInt32(4, low);
  return scratch.getFloat64(0);
}
