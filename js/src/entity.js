// Entities as a page sees them.

import { NOTHING } from "./decode/component.js";

/**
 * @typedef {import("./tickwire.js").Fields} Fields
 * @typedef {{id: number, store: string, asset: string | null, components: Record<string, Fields>}} Entity
 */

/**
 * Makes an entity whose components are plain properties.
 * @param {number} id
 * @returns {Entity}
 */
export function newEntity(id, components = Object.create(NOTHING)) {
  return { id, store: "", asset: null, components };
}

/** One component of one entity. Its fields become an object only when somebody reads them. */
export class Part {
  /** @type {Fields | undefined} */
  fields;
  /** @type {Fields | undefined} the fields before the change that is being shown */
  old;
  /** @type {number[]} its row in each of the component's channels, or -1 */
  rows = [];

  /**
   * @param {Entity} entity
   * @param {import("./decode/component.js").Component} component
   * @param {PropertyDescriptor} property which shows it among the entity's components
   */
  constructor(entity, component, property) {
    this.entity = entity;
    this.component = component;
    this.property = property;
  }

  read() {
    return (this.fields ??= this.component.read(this.rows));
  }

  /**
   * Call this before a shown row of the part changes.
   * @param {Part[] | undefined} changes if given, gets the part once, with its `old` fields
   */
  expire(changes) {
    if (changes && !this.old) {
      this.old = this.read();
      changes.push(this);
    }
    this.fields = undefined;
  }
}

/** @type {Map<string, PropertyDescriptor>} by the component's name */
const properties = new Map();

/** The `components` of a replica's entity. It has a getter for each, and no other properties, not even inherited ones. */
export class Components {
  /** @type {Part[]} */
  #parts = [];

  /** Vue wraps whatever calls itself "Object" in a Proxy, through which the getters could not reach #parts. */
  get [Symbol.toStringTag]() {
    return "Components";
  }

  /** With this, Node's console shows the fields instead of the getters. */
  [Symbol.for("nodejs.util.inspect.custom")]() {
    return { ...this };
  }

  static {
    Object.setPrototypeOf(this.prototype, null);
    Reflect.deleteProperty(this.prototype, "constructor");
  }

  /**
   * Returns a component's property. All entities of all replicas share it, since V8 makes an object slow whose getter
   * differs from that of another object with the same keys.
   * @param {string} name
   */
  static property(name) {
    /** @type {PropertyDescriptor} */
    const property = properties.get(name) ?? {
      enumerable: true,
      configurable: true,
      /** @this {Components} */
      get() {
        const parts = this.#parts;
        for (let i = 0; i < parts.length; i++) if (parts[i].property === property) return parts[i].read();
        return undefined;
      },
    };
    properties.set(name, property);
    return property;
  }

  /** @param {Entity} entity */
  static partsOf({ components }) {
    return /** @type {Components} */ (/** @type {unknown} */ (components)).#parts;
  }
}
