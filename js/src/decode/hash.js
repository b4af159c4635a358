// The two hashes of the checksum.

/** The checksum of one feed. It takes in thousands of words at a time, so it works on halves and not on BigInts. */
export class Checksum {
  /** The two halves of the state. The low one is the result. */
  #state = new Int32Array(2);

  get value() {
    return this.#state[0];
  }

  /**
   * Takes in a 64-bit word.
   * @param {number} low
   * @param {number} high
   */
  add(low, high) {
    const state = this.#state;
    low ^= state[0];
    high ^= state[1];
    // The factor is 0x9E3779B9_7F4A7C15. The carry is the high half of the product of the low halves.
    const a = low >>> 16, b = low & 0xffff;
    const middle = a * 0x7c15 + ((b * 0x7c15) >>> 16);
    const carry = a * 0x7f4a + (middle >>> 16) + ((b * 0x7f4a + (middle & 0xffff)) >>> 16);
    state[1] = carry + Math.imul(low, 0x9e3779b9) + Math.imul(high, 0x7f4a7c15);
    state[0] = Math.imul(low, 0x7f4a7c15) ^ state[1];
  }
}

const [P1, P2, P3, P4, P5] = [0x9e3779b185ebca87n, 0xc2b2ae3d27d4eb4fn, 0x165667b19e3779f9n, 0x85ebca77c2b2ae63n, 0x27d4eb2f165667c5n];

/** @type {(x: bigint) => bigint} */
const wrap = (x) => BigInt.asUintN(64, x);
/** @type {(x: bigint, bits: bigint) => bigint} */
const rotate = (x, bits) => wrap(x << bits) | (wrap(x) >> (64n - bits));
/** @type {(sum: bigint, word: bigint) => bigint} */
const round = (sum, word) => wrap(rotate(sum + word * P2, 31n) * P1);

/**
 * Returns the XXH64 of some bytes, with the seed 0.
 * @param {Uint8Array} bytes
 */
export function xxh64(bytes) {
  const { length } = bytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset, length);
  let at = 0;
  const word = () => view.getBigUint64((at += 8) - 8, true);
  let hash = P5;
  if (length >= 32) {
    let sums = [P1 + P2, P2, 0n, -P1];
    while (at + 32 <= length) sums = sums.map((sum) => round(sum, word()));
    hash = rotate(sums[0], 1n) + rotate(sums[1], 7n) + rotate(sums[2], 12n) + rotate(sums[3], 18n);
    for (const sum of sums) hash = (hash ^ round(0n, sum)) * P1 + P4;
  }
  hash += BigInt(length);
  while (at + 8 <= length) hash = rotate(hash ^ round(0n, word()), 27n) * P1 + P4;
  if (at + 4 <= length) hash = rotate(hash ^ (BigInt(view.getUint32((at += 4) - 4, true)) * P1), 23n) * P2 + P3;
  while (at < length) hash = rotate(hash ^ (BigInt(bytes[at++]) * P5), 11n) * P1;
  hash = wrap(hash);
  hash = wrap((hash ^ (hash >> 33n)) * P2);
  hash = wrap((hash ^ (hash >> 29n)) * P3);
  return hash ^ (hash >> 32n);
}
