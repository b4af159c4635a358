// The page's copy of the replica, kept up to date from the Go client's news.

import { MapReader } from "./mapreader.js";
import { Item } from "./news.js";

/**
 * @typedef {import("./tape.js").Tape} Tape
 * @typedef {import("./tickwire.js").Fields} Fields
 * @typedef {{id: number, store: string, asset: string | null, components: Record<string, Fields>}} Entity
 *
 * @typedef {object} Schema
 * @property {string} name
 * @property {string[]} fields
 * @property {string} added the topic of its handlers, like the next two
 * @property {string} changed
 * @property {string} removed
 */

/** @param {string} component */
export function topicsOf(component) {
  return { added: `added ${component}`, changed: `changed ${component}`, removed: `removed ${component}` };
}

/** What components and fields inherit from, so that one named "constructor" or "__proto__" is like any other. */
const NOTHING = Object.create(null);

/**
 * @param {number} id
 * @returns {Entity}
 */
export function newEntity(id) {
  return { id, store: "", asset: null, components: Object.create(NOTHING) };
}

/** A built-in component gets this before its name if the game has a component of that name. */
const YIELDED = "Builtin";

export class World {
  /** @type {Map<number, Entity>} */
  entities = new Map();
  /** Whether the game has had predicted rules. */
  isPredicted = false;
  /** @type {import("./playback.js").Playback | undefined} hears of each change, once the page draws */
  playback;

  /** @type {Schema[]} */
  #schemas = [];
  /** @type {Set<Entity>} */
  #diminished = new Set();
  #handlers;

  /** @param {import("./handlers.js").Handlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
    this.maps = new MapReader(handlers);
  }

  /**
   * Returns the name that a built-in component has in this game.
   * @param {string} builtin
   * @returns {string}
   */
  nameOf(builtin) {
    return this.#schemas.some(({ name }) => name === YIELDED + builtin) ? this.nameOf(YIELDED + builtin) : builtin;
  }

  /**
   * Reads a piece of news about the world.
   * @param {number} item
   * @param {Tape} tape
   */
  read(item, tape) {
    switch (item) {
      case Item.SCHEMA:
        return this.#readSchema(tape);
      case Item.ADDED:
        return this.#readAdded(tape);
      case Item.CHANGED:
        return this.#readChanged(tape);
      case Item.REMOVED:
        return this.#readRemoved(tape);
      case Item.RENAMED:
        return this.#readRenamed(tape);
      case Item.PREDICTED:
        this.isPredicted = true;
    }
  }

  /** Removes every entity, since the next room's ids mean other things. */
  clear() {
    this.playback = undefined;
    for (const entity of this.entities.values()) {
      for (const name in entity.components) this.#remove(entity, name);
    }
    this.#diminished.clear();
    this.entities.clear();
  }

  /** @param {Tape} tape */
  #readSchema(tape) {
    const [id, name, fields] = [tape.next(), tape.next(), tape.next()];
    this.#schemas[id] = { name, fields, ...topicsOf(name) };
  }

  /** @param {Tape} tape */
  #readAdded(tape) {
    const id = tape.next();
    const schema = this.#schemas[tape.next()];
    const entity = this.entities.get(id) ?? newEntity(id);
    this.entities.set(id, entity);
    entity.store = tape.next();
    entity.asset = tape.next() || null;
    entity.components[schema.name] = readFields(tape, schema);
    this.#handlers.queue(schema.added, entity, entity.components[schema.name]);
    this.#note(entity, schema.name);
  }

  /** @param {Tape} tape */
  #readChanged(tape) {
    const entity = /** @type {Entity} */ (this.entities.get(tape.next()));
    const schema = this.#schemas[tape.next()];
    const old = entity.components[schema.name];
    entity.components[schema.name] = readFields(tape, schema);
    this.#handlers.queue(schema.changed, entity, old, entity.components[schema.name]);
    this.#note(entity, schema.name);
  }

  /** @param {Tape} tape */
  #readRemoved(tape) {
    const entity = /** @type {Entity} */ (this.entities.get(tape.next()));
    this.#remove(entity, this.#schemas[tape.next()].name);
  }

  /**
   * @param {Entity} entity
   * @param {string} name of a component
   */
  #remove(entity, name) {
    this.#handlers.queue(topicsOf(name).removed, entity, entity.components[name]);
    delete entity.components[name];
    this.#diminished.add(entity);
    this.#note(entity, name);
  }

  /** @param {Tape} tape */
  #readRenamed(tape) {
    const entity = /** @type {Entity} */ (this.entities.get(tape.next()));
    entity.asset = tape.next() || null;
    for (const name in entity.components) this.playback?.note(entity, name);
  }

  /**
   * @param {Entity} entity
   * @param {string} name of the component that has changed
   */
  #note(entity, name) {
    this.maps.note(entity);
    this.playback?.note(entity, name);
  }

  /**
   * Forgets the entities that have lost their last component, and brings the map and the playback up to date.
   * @param {number} tick
   */
  endTick(tick) {
    for (const entity of this.#diminished) {
      if (Object.keys(entity.components).length === 0) this.entities.delete(entity.id);
    }
    this.#diminished.clear();
    this.maps.endTick((builtin) => this.nameOf(builtin));
    this.playback?.endTick(tick, performance.now());
  }
}

/**
 * @param {Tape} tape
 * @param {Schema} schema
 * @returns {Fields}
 */
function readFields(tape, schema) {
  const fields = Object.create(NOTHING);
  for (const name of schema.fields) fields[name] = tape.next();
  return fields;
}
