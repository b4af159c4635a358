import { expect } from "../bytes.js";
import { Bits } from "./bits.js";
import { Budget } from "./budget.js";
import { readCatalog } from "./catalog.js";
import { Component } from "./component.js";
import { Feed } from "./feed.js";

const [UPDATE, OPEN, CLOSE] = [0, 1, 2];

/** What a keyframe and the batches after it have said. Once a method has thrown, only the `shown` rows are of use. */
export class View {
  budget = new Budget();
  /** @type {Map<number, import("./feed.js").Member>} each entity, as a member of the feed in which it is no guest */
  homes = new Map();
  /** @type {Set<number>} the entities that have got a home since the last state was shown */
  arrived = new Set();

  #feeds = new Map([[0, new Feed(this)]]);

  /** @param {Uint8Array} catalog */
  constructor(catalog) {
    this.catalog = readCatalog(catalog);
    this.components = this.catalog.components.map((schema) => new Component(schema, this.budget));
    /** By number. */
    this.channels = [...this.components.flatMap(({ plain }) => plain), ...this.components.flatMap(({ exact }) => exact)];
  }

  /** @param {import("../bytes.js").Reader} reader whose remaining bytes are sections */
  readSections(reader) {
    const updated = new Set();
    while (reader.left > 0) {
      const head = reader.varint();
      const [number, kind] = [Math.floor(head / 4), head % 4];
      expect(!updated.has(number), "a feed has two sections");
      updated.add(number);
      expect(kind === OPEN ? !this.#feeds.has(number) : kind === UPDATE || (kind === CLOSE && number > 0), "a section has the wrong kind");
      if (kind === OPEN) this.#feeds.set(number, new Feed(this));
      const feed = this.#feeds.get(number);
      expect(feed, "a section's feed is not open");
      if (kind === CLOSE) {
        feed.close();
        this.#feeds.delete(number);
      } else {
        feed.update(new Bits(reader.block()));
      }
    }
  }

  /** @param {number} id */
  originOf(id) {
    const member = this.homes.get(id);
    return member?.origins[member.origin];
  }

  /** @param {number} tick */
  checksum(tick) {
    let sum = 0;
    for (const feed of this.#feeds.values()) sum = (sum + feed.checksum(tick)) >>> 0;
    return sum;
  }
}
