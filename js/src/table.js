import { Components, Part } from "./entity.js";

/**
 * @typedef {import("./decode/component.js").Component} Component
 * @typedef {import("./entity.js").Entity} Entity
 * @typedef {import("./tickwire.js").Fields} Fields
 * @typedef {import("./entities.js").Listener} Listener
 */

/** @param {string} component */
export function topicsOf(component) {
  return { added: `added ${component}`, changed: `changed ${component}`, removed: `removed ${component}` };
}

/** The shown entities that have a component of one name. It outlasts keyframes, whose catalogs may differ. */
export class Table {
  /** @type {Map<number, Part>} by entity */
  parts = new Map();

  #property;
  #topics;
  #listener;

  /**
   * @param {string} name
   * @param {Listener} listener
   */
  constructor(name, listener) {
    this.name = name;
    this.#property = Components.property(name);
    this.#topics = topicsOf(name);
    this.#listener = listener;
  }

  /**
   * Takes the component from an entity, if that has it.
   * @param {number} id
   */
  remove(id) {
    const part = this.parts.get(id);
    if (!part) return;
    this.parts.delete(id);
    const siblings = Components.partsOf(part.entity);
    siblings.splice(siblings.indexOf(part), 1);
    delete part.entity.components[this.name];
    part.component.channels.forEach(({ parts }, i) => {
      if (part.rows[i] >= 0) parts[part.rows[i]] = undefined;
    });
    this.#report(this.#topics.removed, part);
  }

  /**
   * Shows what has been added and changed. The entities that have lost the component must have been removed.
   * @param {Component} component
   * @param {(id: number) => Entity} entityOf
   */
  publish(component, entityOf) {
    const { channels, moved } = component;
    const isHeard = this.#listener.wants(this.name, this.#topics.changed);
    /** @type {Part[]} */
    const changes = [];
    for (const id of moved) this.parts.get(id)?.expire(changes);
    for (const channel of channels) channel.publish(isHeard ? changes : undefined);
    for (const id of moved) {
      if (!channels[0].rowOf.has(id)) continue;
      const known = this.parts.get(id);
      const part = known ?? this.#add(entityOf(id), component);
      part.component = component;
      part.rows = channels.map(({ rowOf, parts }) => {
        const row = rowOf.get(id) ?? -1;
        if (row >= 0) parts[row] = part;
        return row;
      });
      if (!known) this.#report(this.#topics.added, part);
    }
    if (moved.size > 0) moved.clear();
    for (const part of changes) {
      const old = /** @type {Fields} */ (part.old);
      part.old = undefined;
      // An entity that passes to another feed, or comes again in a keyframe, has often not changed.
      if (areEqual(old, part.read())) part.fields = old;
      else this.#listener.report(this.name, this.#topics.changed, part.entity, old, part.fields);
    }
  }

  /**
   * @param {string} topic
   * @param {Part} part which has been added or removed
   */
  #report(topic, part) {
    if (this.#listener.wants(this.name, topic)) this.#listener.report(this.name, topic, part.entity, part.read());
  }

  /**
   * @param {Entity} entity
   * @param {Component} component
   */
  #add(entity, component) {
    const part = new Part(entity, component, this.#property);
    this.parts.set(entity.id, part);
    Components.partsOf(entity).push(part);
    Object.defineProperty(entity.components, this.name, this.#property);
    return part;
  }
}

/**
 * @param {Fields} a
 * @param {Fields} b
 */
function areEqual(a, b) {
  for (const name in a) {
    const x = a[name], y = b[name];
    if (Object.is(x, y)) continue;
    if (!Array.isArray(x) || !Array.isArray(y) || x.length !== y.length || !x.every((item, i) => Object.is(item, y[i]))) return false;
  }
  return Object.keys(a).join() === Object.keys(b).join();
}
