import { Components, newEntity } from "./entity.js";
import { Table } from "./table.js";

/**
 * @typedef {import("./decode/view.js").View} View
 * @typedef {import("./entity.js").Entity} Entity
 * @typedef {import("./tickwire.js").Fields} Fields
 *
 * @typedef {object} Listener
 * @property {(component: string, topic: string) => boolean} wants if not, no object need be made of the fields
 * @property {(component: string, topic: string, entity: Entity, fields: Fields, now?: Fields) => void} report
 *   hears that an entity has gained or lost a component, or that this has changed from `fields` to `now`
 * @property {(entity: Entity) => void} renamed hears that an entity has another asset name
 */

/** The entities that a replica shows. They follow a view each time that it is whole. */
export class Entities {
  /** @type {Map<number, Entity>} */
  byId = new Map();

  /** @type {Map<string, Table>} by the component's name */
  #tables = new Map();
  /** @type {Set<number>} the entities that have lost a component in this frame */
  #diminished = new Set();
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** @param {string[]} names of components */
  having(names) {
    if (names.length === 0) return [...this.byId.values()];
    const [fewest, ...others] = names.map((name) => this.#tables.get(name)?.parts ?? new Map()).sort((a, b) => a.size - b.size);
    /** @type {Entity[]} */
    const found = [];
    for (const { entity } of fewest.values()) if (others.every((parts) => parts.has(entity.id))) found.push(entity);
    return found;
  }

  /**
   * Shows what has changed in a view. All removals come before the additions and changes.
   * @param {View} view
   */
  show(view) {
    for (const { name, moved, channels } of view.components) {
      for (const id of moved) if (!channels[0].rowOf.has(id)) this.#remove(this.#table(name), id);
    }
    const entityOf = (/** @type {number} */ id) => this.byId.get(id) ?? this.#add(id, view);
    for (const component of view.components) this.#table(component.name).publish(component, entityOf);
    for (const id of view.arrived) this.#rename(id, view);
    view.arrived.clear();
    view.budget.settle();
    this.#dropEmpty();
  }

  /**
   * Has the next `show` compare all that is shown with a keyframe's view, so that only the differences are reported.
   * @param {View} view
   */
  carryOver(view) {
    const components = new Map(view.components.map((component) => [component.name, component]));
    for (const table of this.#tables.values()) {
      const component = components.get(table.name);
      for (const id of table.parts.keys()) {
        if (component) component.moved.add(id);
        else this.#remove(table, id);
      }
    }
  }

  clear() {
    for (const table of this.#tables.values()) for (const id of table.parts.keys()) table.remove(id);
    this.byId.clear();
  }

  /**
   * @param {number} id
   * @param {View} view
   */
  #add(id, view) {
    const components = /** @type {Entity["components"]} */ (/** @type {unknown} */ (new Components()));
    const entity = Object.assign(newEntity(id, components), view.originOf(id));
    this.byId.set(id, entity);
    return entity;
  }

  /**
   * An asset's name can be withheld from all but the owner, so it changes when the player gains or loses an entity.
   * @param {number} id
   * @param {View} view
   */
  #rename(id, view) {
    const entity = this.byId.get(id), origin = view.originOf(id);
    if (!entity || !origin || (entity.store === origin.store && entity.asset === origin.asset)) return;
    this.#listener.renamed(Object.assign(entity, origin));
  }

  /**
   * @param {Table} table
   * @param {number} id
   */
  #remove(table, id) {
    table.remove(id);
    this.#diminished.add(id);
  }

  /** An entity that trades its last component for another stays the same object, so this comes after the additions. */
  #dropEmpty() {
    for (const id of this.#diminished) {
      const entity = this.byId.get(id);
      if (entity && Components.partsOf(entity).length === 0) this.byId.delete(id);
    }
    this.#diminished.clear();
  }

  /** @param {string} name */
  #table(name) {
    let table = this.#tables.get(name);
    if (!table) this.#tables.set(name, (table = new Table(name, this.#listener)));
    return table;
  }
}
