import { expect } from "./bytes.js";
import { View } from "./decode/view.js";
import { Entities } from "./entities.js";
import { MapReader, checkMapParts, mayBeMapPart } from "./mapreader.js";
import { nearest } from "./nearest.js";
import { topicsOf } from "./table.js";

/**
 * @typedef {import("./entity.js").Entity} Entity
 * @typedef {import("./tickwire.js").Fields} Fields
 */

/** A built-in component gets this before its name if the game has a component of that name. */
const YIELDED = "Builtin";

/**
 * What the player sees, as of the last whole frame. It queues the handlers of changes, and leaves it to its owner to
 * run them. `keyframe` and `apply` throw if a frame is damaged, and then nothing that is shown has changed.
 */
export class Replica {
  tick = 0;
  /** @type {{note(entity: Entity, component: string): void} | undefined} hears of each change */
  playback;
  /** @type {Set<string>} the components that the game is known to have, in this room or another */
  knownNames = new Set();

  /** @type {View | undefined} the view that frames are applied to */
  #next;
  /** @type {View | undefined} the view that the entities show; after a keyframe it is the older one until that is whole */
  #shown;
  #nextEpoch = 0;
  #shownEpoch = 0;
  #entities = new Entities({
    wants: (name, topic) => this.playback !== undefined || this.#handlers.has(topic) || mayBeMapPart(name),
    report: (name, topic, entity, fields, now) => {
      if (now) this.#handlers.queue(topic, entity, fields, now);
      else this.#handlers.queue(topic, entity, fields);
      this.#maps.note(entity);
      this.playback?.note(entity, name);
    },
    renamed: (entity) => {
      for (const name in entity.components) this.playback?.note(entity, name);
    },
  });
  #handlers;
  #maps;

  /** @param {import("./handlers.js").Handlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
    this.#maps = new MapReader(handlers);
  }

  get entities() {
    return this.#entities.byId;
  }

  get needsKeyframe() {
    return !this.#next;
  }

  get map() {
    return this.#maps.map;
  }

  /**
   * Starts over. `apply` takes the keyframe's sections.
   * @param {number} epoch
   * @param {Uint8Array} catalog
   */
  keyframe(epoch, catalog) {
    this.#next = undefined;
    const view = new View(catalog);
    checkMapParts((builtin) => view.components.find(({ name }) => name === nameIn(view, builtin))?.fields);
    [this.#next, this.#nextEpoch] = [view, epoch];
  }

  /**
   * @param {number} tick
   * @param {import("./bytes.js").Reader} sections
   * @param {number | undefined} checksum
   * @param {boolean} isPartial
   */
  apply(tick, sections, checksum, isPartial) {
    const view = this.#next;
    this.#next = undefined;
    expect(view, "a batch has no keyframe before it");
    view.readSections(sections);
    expect(checksum === undefined || checksum === view.checksum(tick), "its checksum differs");
    if (!isPartial) for (const channel of view.channels) channel.verify();
    this.#next = view;
    if (isPartial) return;
    if (view !== this.#shown) this.#adopt(view);
    this.tick = tick;
    this.#entities.show(view);
    this.#maps.endTick((builtin) => this.nameOf(builtin));
  }

  /**
   * Returns the name that a built-in component has in this game.
   * @param {string} builtin
   */
  nameOf(builtin) {
    return nameIn(this.#shown, builtin);
  }

  /** @param {...string} names of components */
  query(...names) {
    for (const name of names) this.#checkName(name);
    return this.#entities.having(names);
  }

  /**
   * @param {string} name
   * @param {(entity: Entity, added: Fields) => void} handler
   */
  onAdded(name, handler) {
    for (const entity of this.query(name)) handler(entity, entity.components[name]);
    return this.#handlers.add(topicsOf(name).added, handler);
  }

  /**
   * @param {string} name
   * @param {(entity: Entity, old: Fields, now: Fields) => void} handler
   */
  onChanged(name, handler) {
    this.#checkName(name);
    return this.#handlers.add(topicsOf(name).changed, handler);
  }

  /**
   * @param {string} name
   * @param {(entity: Entity, old: Fields) => void} handler
   */
  onRemoved(name, handler) {
    this.#checkName(name);
    return this.#handlers.add(topicsOf(name).removed, handler);
  }

  /**
   * Refuses a misspelt name. One that is like no known name passes, since a reload may bring its component.
   * @param {string} name
   */
  #checkName(name) {
    if (this.knownNames.has(name)) return;
    if (typeof name !== "string") throw new TypeError(`a component's name must be a string, not ${typeof name}`);
    const meant = nearest(name, this.knownNames);
    if (meant) throw new RangeError(`the game has no component "${name}" (did you mean "${meant}"?)`);
  }

  /** @param {View} view of a keyframe that has become whole */
  #adopt(view) {
    if (this.#nextEpoch !== this.#shownEpoch) this.#entities.clear();
    this.#entities.carryOver(view);
    for (const { name } of view.components) this.knownNames.add(name);
    [this.#shown, this.#shownEpoch] = [view, this.#nextEpoch];
  }
}

/**
 * @param {View | undefined} view
 * @param {string} builtin
 * @returns {string}
 */
function nameIn(view, builtin) {
  const yielded = YIELDED + builtin;
  return view?.components.some(({ name }) => name === yielded) ? nameIn(view, yielded) : builtin;
}
