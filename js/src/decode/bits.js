// The codes of a section's body.

import { Reader, expect } from "../bytes.js";

/** Columns and lanes come in blocks of this many numbers. */
export const BLOCK = 1024;

/** @param {number} zigzag of 32 bits */
export const signed = (zigzag) => (zigzag >>> 1) ^ -(zigzag & 1);

/** Reads a section's body: its text area and its bits. */
export class Bits {
  /** The high half of the last `wide`. */
  high = 0;

  #texts;
  /** The bits, with zeros after them so that a read near the end needs no check of its own. */
  #view;
  #at = 0;
  #end;

  /** @param {Uint8Array} body */
  constructor(body) {
    const reader = new Reader(body);
    this.#texts = new Reader(reader.bytes());
    this.#end = reader.left * 8;
    const padded = new Uint8Array(reader.left + 8);
    padded.set(reader.rest());
    this.#view = new DataView(padded.buffer);
  }

  /** Checks that the body is used up. */
  finish() {
    const left = this.#end - this.#at;
    expect(left < 8 && this.take(left) === 0 && this.#texts.left === 0, "a section is longer than its content");
  }

  /**
   * Returns some bits as a signed 32-bit number.
   * @param {number} count up to 32
   */
  take(count) {
    const bits = this.#peek();
    this.#skip(count);
    return count === 0 ? 0 : (bits >>> (32 - count)) | 0;
  }

  /** Reads a Number of up to 64 bits. It returns the low half, and leaves the other in `high`. */
  wide() {
    const length = this.#golomb(0) >>> 0;
    expect(length <= 64, "a number has over 64 bits");
    this.high = length > 32 ? (1 << (length - 33)) | this.take(length - 33) : 0;
    return length > 32 ? this.take(32) : length && (1 << (length - 1)) | this.take(length - 1);
  }

  /** Reads a Number that is at most `max`. */
  number(max = 2 ** 32 - 1) {
    const number = this.wide() >>> 0;
    expect(this.high === 0 && number <= max, "a number is too large");
    return number;
  }

  /** The result shares the frame's memory. */
  text() {
    return this.#texts.take(this.number());
  }

  /**
   * Reads a Column. A number from 2^31 comes out negative.
   * @param {number} count
   */
  column(count, into = new Int32Array(count)) {
    for (let start = 0; start < count; start += BLOCK) {
      const end = Math.min(start + BLOCK, count);
      if (end - start <= 2) for (let i = start; i < end; i++) into[i] = this.number();
      else if (this.take(1)) this.#golombs(this.take(5), into, start, end);
      else into.fill(0, start, end);
    }
    return into;
  }

  /**
   * Reads Gaps whose numbers are below `limit`.
   * @param {number} count
   * @param {number} limit
   */
  gaps(count, limit) {
    const numbers = this.column(count);
    for (let i = 0, next = 0; i < count; i++, next++) {
      numbers[i] = next += signed(numbers[i]);
      expect(next >= 0 && next < limit, "an index or a slot is out of range");
    }
    return numbers;
  }

  /**
   * Reads Rows, and returns the slots in ascending order. The caller must not change them.
   * @param {number} count of the slots that there are
   */
  rows(count) {
    if (count === 0 || !this.take(1)) return NONE;
    const isInverted = this.take(1);
    const listed = this.column(this.number(count));
    for (let i = 0, next = 0; i < listed.length; i++, next++) {
      listed[i] = next += listed[i] >>> 0;
      expect(next < count, "a slot is out of range");
    }
    return isInverted ? allBut(listed, count) : listed;
  }

  /** Returns the next 32 bits. */
  #peek() {
    const byte = this.#at / 8, shift = this.#at & 7;
    return (this.#view.getInt32(byte) << shift) | (this.#view.getUint8(byte + 4) >> (8 - shift));
  }

  /** @param {number} count */
  #skip(count) {
    expect((this.#at += count) <= this.#end, "a section ends too soon");
  }

  /** @param {number} k */
  #golomb(k) {
    const zeros = Math.clz32(this.#peek());
    this.#skip(zeros);
    expect(zeros + k <= 32 && this.take(1), "a code has over 32 bits");
    const value = 2 ** (zeros + k) + (this.take(zeros + k) >>> 0) - 2 ** k;
    expect(value < 2 ** 32, "a code has over 32 bits");
    return value | 0;
  }

  /**
   * Most of a frame is read here. One load holds any code of up to 25 bits, and #golomb reads the others.
   * @param {number} k
   * @param {Int32Array} into
   * @param {number} start
   * @param {number} end
   */
  #golombs(k, into, start, end) {
    const view = this.#view, last = Math.min(this.#end, 2 ** 30);
    let at = this.#at;
    for (let i = start; i < end; i++) {
      const bits = view.getInt32(at >>> 3) << (at & 7);
      const length = 2 * Math.clz32(bits) + k + 1;
      if (length <= 25 && at + length <= last) {
        into[i] = (bits >>> (32 - length)) - (1 << k);
        at += length;
      } else {
        this.#at = at;
        into[i] = this.#golomb(k);
        at = this.#at;
      }
    }
    this.#at = at;
  }
}

const NONE = new Int32Array();
/** 0, 1, 2 and so on. Often every slot of a large group advances, and that then costs no new list. */
let counting = NONE;

/**
 * @param {Int32Array} listed in ascending order
 * @param {number} count
 */
function allBut(listed, count) {
  if (listed.length === 0 && count <= counting.length) return counting.subarray(0, count);
  const slots = new Int32Array(count - listed.length);
  for (let slot = 0, passed = 0; slot < count; slot++) {
    if (passed < listed.length && listed[passed] === slot) passed++;
    else slots[slot - passed] = slot;
  }
  if (listed.length === 0) counting = slots;
  return slots;
}
