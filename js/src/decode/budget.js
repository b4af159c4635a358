import { expect } from "../bytes.js";

/** About how many bytes the parts of a view take, with the objects that are made of them. */
export const Cost = { FEED: 512, ENTITY: 512, ROW: 256, LANE: 32, SERIES: 64, ITEM: 24, TEXT: 256 };

const MAX_BYTES = 2 ** 30;

/** Bounds the memory of a view. A few bits can stand for millions of entities, so a frame's length does not. */
export class Budget {
  #spent = 0;
  #released = 0;

  /**
   * Call this before the memory is taken. A negative amount is given back at once.
   * @param {number} bytes
   */
  spend(bytes) {
    expect((this.#spent += bytes) <= MAX_BYTES, "the view would take over 1 GiB");
  }

  /**
   * Notes memory that stays in use until the next state is shown.
   * @param {number} bytes
   */
  release(bytes) {
    this.#released += bytes;
  }

  /** Gives back what has been released. */
  settle() {
    this.#spent -= this.#released;
    this.#released = 0;
  }
}
