// Sequences, in which lists, strings and entities travel.

import { decodeText, expect } from "../bytes.js";
import { Cost } from "./budget.js";
import { ENTITY, STRING } from "./catalog.js";
import { xxh64 } from "./hash.js";

/**
 * A sequence never changes, so rows and baselines share them. A word takes two places: its low half, then its high half.
 * @typedef {readonly number[] | readonly Text[]} Sequence
 * @typedef {import("./catalog.js").Field} Field
 */

/** @type {Sequence} */
export const EMPTY = [];

/** The halves of the word for no quanta. */
export const [ZERO_LOW, ZERO_HIGH] = [1 << 31, 0x7ffd0000];

/** A string. It keeps its bytes, since the checksum is of those and they need not be valid UTF-8. */
export class Text {
  #bytes;
  /** @type {string | undefined} */
  #string;
  /** @type {[low: number, high: number] | undefined} */
  #hash;

  /** @param {Uint8Array} bytes which it copies */
  constructor(bytes) {
    this.#bytes = bytes.slice();
    this.cost = Cost.TEXT + bytes.length;
  }

  get string() {
    return (this.#string ??= decodeText(this.#bytes));
  }

  get hash() {
    if (this.#hash) return this.#hash;
    const hash = xxh64(this.#bytes);
    return (this.#hash = [Number(BigInt.asIntN(32, hash)), Number(BigInt.asIntN(32, hash >> 32n))]);
  }
}

/**
 * @param {Field} field
 * @param {Sequence} sequence
 */
export function costOf(field, sequence) {
  if (field.kind !== STRING) return (sequence.length / 2) * Cost.ITEM;
  return /** @type {Text[]} */ (sequence).reduce((sum, text) => sum + text.cost, 0);
}

/**
 * @param {import("./hash.js").Checksum} checksum
 * @param {Field} field
 * @param {Sequence} sequence
 */
export function addSequence(checksum, field, sequence) {
  const words = field.kind === STRING ? /** @type {Text[]} */ (sequence).flatMap((text) => text.hash) : /** @type {number[]} */ (sequence);
  checksum.add(words.length / 2, 0);
  for (let i = 0; i < words.length; i += 2) checksum.add(words[i], words[i + 1]);
}

/**
 * Reads an Edit, and returns the new sequence. The budget pays for that in place of the old one.
 * @param {import("./bits.js").Bits} bits
 * @param {Field} field
 * @param {Sequence} old
 * @param {import("./budget.js").Budget} budget
 */
export function readEdit(bits, field, old, budget) {
  const sequence = field.isList ? readSplices(bits, field, old, budget) : readLone(bits, field);
  budget.spend(costOf(field, sequence) - costOf(field, old));
  return sequence;
}

/**
 * @param {import("./bits.js").Bits} bits
 * @param {Field} field
 * @returns {Sequence}
 */
function readLone(bits, field) {
  if (field.kind === ENTITY) {
    const low = bits.wide();
    return low || bits.high ? [low, bits.high] : EMPTY;
  }
  const bytes = bits.text();
  return bytes.length > 0 ? [new Text(bytes)] : EMPTY;
}

/**
 * @param {import("./bits.js").Bits} bits
 * @param {Field} field
 * @param {Sequence} old
 * @param {import("./budget.js").Budget} budget
 */
function readSplices(bits, field, old, budget) {
  const [width, itemCost] = field.kind === STRING ? [1, Cost.TEXT] : [2, Cost.ITEM];
  /** @type {(number | Text)[]} */
  const items = [];
  let [at, reserved] = [0, 0];
  for (let splices = bits.number(); splices > 0; splices--) {
    at += bits.number() * width;
    let inserted = bits.number();
    budget.spend(inserted * itemCost);
    reserved += inserted * itemCost;
    for (; inserted > 0; inserted--) {
      if (width === 1) items.push(new Text(bits.text()));
      else pushWord(bits, field, /** @type {number[]} */ (old), /** @type {number[]} */ (items));
    }
    const [isFromEnd, count] = [bits.take(1), bits.number() * width];
    expect(at + count <= old.length, "an edit goes past the end of a list");
    for (const end = isFromEnd ? old.length - count : at + count; at < end; at++) items.push(old[at]);
  }
  budget.spend(-reserved);
  return /** @type {Sequence} */ (items);
}

/**
 * Reads a word's difference from its guess, and appends the word.
 * @param {import("./bits.js").Bits} bits
 * @param {Field} field
 * @param {readonly number[]} old
 * @param {number[]} words
 */
function pushWord(bits, field, old, words) {
  const at = words.length;
  let low = field.precision ? ZERO_LOW : 0, high = field.precision ? ZERO_HIGH : 0;
  if (at >= 4) [low, high] = [words[at - 4], words[at - 3]];
  else if (at < old.length) [low, high] = [old[at], old[at + 1]];
  const zigzag = bits.wide(), sign = -(zigzag & 1);
  const sum = (low >>> 0) + ((((zigzag >>> 1) | (bits.high << 31)) ^ sign) >>> 0);
  words.push(sum | 0, (high + ((bits.high >>> 1) ^ sign) + (sum > 0xffffffff ? 1 : 0)) | 0);
}
