// Reads what the Go package bridge writes: a row of values, each after a tag.

const [ABSENT, NULL, FALSE, TRUE, NUMBER, TEXT, LIST, OBJECT] = [0, 1, 2, 3, 4, 5, 6, 7];

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Tape {
  #bytes;
  #view;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get hasMore() {
    return this.#at < this.#bytes.length;
  }

  /** @returns {any} the next value, whose type the reader knows from its place */
  next() {
    const tag = this.#bytes[this.#at++];
    switch (tag) {
      case NUMBER:
        this.#at += 8;
        return this.#view.getFloat64(this.#at - 8, true);
      case TEXT:
        return this.#text(this.#count());
      case LIST:
        return this.#list(this.#count());
      case OBJECT:
        return Object.fromEntries(Array.from({ length: this.#count() }, () => [this.next(), this.next()]));
      case FALSE:
      case TRUE:
        return tag === TRUE;
      case NULL:
        return null;
      case ABSENT:
        return undefined;
    }
    throw new Error(`client.wasm does not belong to this page: it has written the tag ${tag}`);
  }

  #count() {
    this.#at += 4;
    return this.#view.getUint32(this.#at - 4, true);
  }

  /** @param {number} length */
  #text(length) {
    this.#at += length;
    return length === 0 ? "" : decoder.decode(this.#bytes.subarray(this.#at - length, this.#at));
  }

  /** @param {number} length */
  #list(length) {
    const items = [];
    while (items.length < length) items.push(this.next());
    return items;
  }
}
