/** No byte of an lz4 block stands for more bytes than this. */
const MAX_RATIO = 255;

/**
 * Unpacks a raw lz4 block. It returns nothing if the block is damaged, or does not give exactly `length` bytes.
 * @param {Uint8Array} block
 * @param {number} length
 */
export function decompress(block, length) {
  if (length > block.length * MAX_RATIO) return undefined;
  const out = new Uint8Array(length);
  let [from, to] = [0, 0];
  /** Reads the rest of a length whose first four bits are `count`. A block that ends within it gives NaN. */
  const extend = (/** @type {number} */ count) => {
    if (count === 15) do count += block[from]; while (block[from++] === 255);
    return count;
  };
  while (from < block.length) {
    const token = block[from++];
    const literals = extend(token >> 4);
    if (!(from + literals <= block.length && to + literals <= length)) return undefined;
    for (const end = to + literals; to < end; ) out[to++] = block[from++];
    if (from === block.length) break;
    const distance = block[from++] + block[from++] * 256;
    const end = to + extend(token & 15) + 4;
    if (!(distance > 0 && distance <= to && end <= length)) return undefined;
    for (; to < end; to++) out[to] = out[to - distance];
  }
  return to === length ? out : undefined;
}
