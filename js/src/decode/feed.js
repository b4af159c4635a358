import { decodeText, expect } from "../bytes.js";
import { Cost } from "./budget.js";
import { Group, removeSlot, windowOf } from "./group.js";
import { Checksum } from "./hash.js";

/**
 * @typedef {import("./bits.js").Bits} Bits
 * @typedef {{store: string, asset: string | null}} Origin
 *
 * @typedef {object} Member an entity in a feed's roster
 * @property {number} id
 * @property {number} index
 * @property {number} origin its place in `origins`
 * @property {Origin[]} origins of the feed
 * @property {number} groups how many of the feed's groups it is in
 */

/** An entity's id is its generation times this, plus its index. */
const INDEXES = 2 ** 24;
const GENERATIONS = 2 ** 29;

/** One of the parts that a view is the union of. */
export class Feed {
  /** @type {Origin[]} */
  #origins = [];
  /** @type {Member[]} */
  #roster = [];
  /** @type {Map<number, Group>} by channel */
  #groups = new Map();
  /** What the feed, its origins and its empty groups take of the budget. */
  #cost = 0;
  #view;

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.#view = view;
    this.#spend(Cost.FEED);
  }

  /** @param {Bits} bits a section's body */
  update(bits) {
    const { channels, budget } = this.#view;
    const gone = bits.take(1) ? this.#readRoster(bits) : [];
    for (let last = -1; bits.take(1); ) {
      const number = bits.number(channels.length - 1);
      expect(number > last, "groups are out of order");
      last = number;
      let group = this.#groups.get(number);
      if (!group) {
        this.#spend(Cost.FEED);
        this.#groups.set(number, (group = new Group(channels[number], budget)));
      }
      group.read(bits, this.#roster, this.#origins.length);
    }
    expect(gone.every((member) => member.groups === 0), "an entity leaves a feed but not its groups");
    bits.finish();
  }

  close() {
    for (const group of this.#groups.values()) group.close();
    for (const member of this.#roster) this.#leave(member);
    this.#view.budget.release(this.#cost);
  }

  /** @param {number} tick */
  checksum(tick) {
    const checksum = new Checksum();
    for (const { id } of this.#roster.slice(...windowOf(this.#roster.length, tick))) checksum.add(id | 0, (id / 2 ** 32) | 0);
    for (const [number, group] of [...this.#groups].sort(([a], [b]) => a - b)) group.addTo(checksum, number, tick);
    return checksum.value;
  }

  /**
   * Returns those who have left.
   * @param {Bits} bits
   */
  #readRoster(bits) {
    const { budget, homes, arrived, catalog } = this.#view;
    const gone = Array.from(bits.rows(this.#roster.length)).reverse().map((slot) => removeSlot(this.#roster, slot));
    for (const member of gone) this.#leave(member);

    const limit = Math.min(2 * catalog.maxEntities + 1, INDEXES);
    const count = bits.number(limit - this.#roster.length);
    budget.spend(count * Cost.ENTITY);
    const [indexes, generations, origins, guests] = [bits.gaps(count, limit), bits.column(count), bits.column(count), bits.column(count)];
    for (let left = bits.number(); left > 0; left--) {
      const [store, asset] = [bits.text(), bits.text()];
      this.#spend(Cost.TEXT + store.length + asset.length);
      this.#origins.push({ store: decodeText(store), asset: decodeText(asset) || null });
    }
    for (let i = 0; i < count; i++) {
      const [index, generation, origin] = [indexes[i], generations[i] >>> 0, origins[i]];
      expect(index > 0 && generation < GENERATIONS && this.#origins[origin] && guests[i] >>> 0 <= 1, "a roster has a bad entity");
      const member = { id: generation * INDEXES + index, index, origin, origins: this.#origins, groups: 0 };
      this.#roster.push(member);
      if (guests[i]) continue;
      homes.set(member.id, member);
      arrived.add(member.id);
    }
    return gone;
  }

  /** @param {Member} member which an earlier section of this frame may have brought into another feed */
  #leave(member) {
    const { budget, homes } = this.#view;
    if (homes.get(member.id) === member) homes.delete(member.id);
    budget.release(Cost.ENTITY);
  }

  /** @param {number} bytes */
  #spend(bytes) {
    this.#view.budget.spend(bytes);
    this.#cost += bytes;
  }
}
