// The protocol's basic types.

import { decompress } from "./decode/lz4.js";

/** The most that a frame holds once its blocks are unpacked. */
const MAX_UNPACKED = 2 ** 30;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

/** Turns the bytes of a number into the number, and back. */
export const scratch = new DataView(new ArrayBuffer(8));

/**
 * Throws unless a frame is as the protocol demands.
 * @param {unknown} condition
 * @param {string} fault
 * @returns {asserts condition}
 */
export function expect(condition, fault) {
  if (!condition) throw new Error(`a damaged frame: ${fault}`);
}

/**
 * A game's strings need not be valid UTF-8. What is not becomes U+FFFD.
 * @param {Uint8Array} bytes
 */
export function decodeText(bytes) {
  return bytes.length === 0 ? "" : decoder.decode(bytes);
}

/** Reads a frame from its start. Every method throws if the frame ends too soon. */
export class Reader {
  #bytes;
  #at = 0;
  #unpacked = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    // Node's Buffer is a Uint8Array whose slice does not copy.
    this.#bytes = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** The number of unread bytes. */
  get left() {
    return this.#bytes.length - this.#at;
  }

  byte() {
    expect(this.left > 0, "it ends too soon");
    return this.#bytes[this.#at++];
  }

  /** The result is exact up to 2^53. */
  varint() {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = this.byte();
      expect(weight < 2 ** 63 || byte < 2, "a varint has over 64 bits");
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }

  /** The sign is taken apart from the rest, so that the result is exact from -2^53 to 2^53. */
  zigzag() {
    const first = this.byte();
    const half = ((first & 127) >> 1) + (first < 128 ? 0 : this.varint() * 64);
    return first & 1 ? -half - 1 : half;
  }

  /** Reads the number of some items, each of which takes at least a byte. */
  count(max = Infinity) {
    const count = this.varint();
    expect(count <= max && count <= this.left, "a count is too large");
    return count;
  }

  uint32() {
    return this.#view(4).getUint32(0, true);
  }

  double() {
    return this.#view(8).getFloat64(0, true);
  }

  /**
   * The result shares the frame's memory.
   * @param {number} length
   */
  take(length) {
    expect(length <= this.left, "it ends too soon");
    return this.#bytes.subarray(this.#at, (this.#at += length));
  }

  rest() {
    return this.take(this.left);
  }

  /** Reads a text without decoding it. */
  bytes() {
    return this.take(this.varint());
  }

  text() {
    return decodeText(this.bytes());
  }

  /** Reads a block, and returns its unpacked content. */
  block() {
    const head = this.varint();
    if (head % 2 === 0) return this.take(head / 2);
    const length = this.varint();
    expect((this.#unpacked += length) <= MAX_UNPACKED, "its blocks are too large");
    const content = decompress(this.take((head - 1) / 2), length);
    expect(content, "a block is not lz4 of the stated length");
    return content;
  }

  /** @param {number} length */
  #view(length) {
    for (let i = 0; i < length; i++) scratch.setUint8(i, this.byte());
    return scratch;
  }
}

/** Builds a frame. Its methods can be chained. */
export class Writer {
  #bytes = new Uint8Array(64);
  #length = 0;

  /** @param {number} byte */
  byte(byte) {
    this.#reserve(1);
    this.#bytes[this.#length++] = byte;
    return this;
  }

  /** @param {number} value a whole number from 0 */
  varint(value) {
    for (; value > 127; value = Math.floor(value / 128)) this.byte(128 + (value % 128));
    return this.byte(value);
  }

  /** @param {number} value */
  float(value) {
    scratch.setFloat32(0, value, true);
    return this.raw(new Uint8Array(scratch.buffer, 0, 4));
  }

  /** @param {number} value */
  double(value) {
    scratch.setFloat64(0, value, true);
    return this.raw(new Uint8Array(scratch.buffer));
  }

  /** @param {string | Uint8Array} text */
  text(text) {
    const bytes = typeof text === "string" ? encoder.encode(text) : text;
    return this.varint(bytes.length).raw(bytes);
  }

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.#length);
    this.#length += bytes.length;
    return this;
  }

  finish() {
    return this.#bytes.subarray(0, this.#length);
  }

  /** @param {number} more bytes */
  #reserve(more) {
    if (this.#length + more <= this.#bytes.length) return;
    const old = this.#bytes;
    this.#bytes = new Uint8Array(2 * (this.#length + more));
    this.#bytes.set(old);
  }
}
