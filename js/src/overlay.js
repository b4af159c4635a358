import { newEntity } from "./entity.js";

/**
 * @typedef {import("./tickwire.js").Entity} Entity
 * @typedef {import("./entity.js").Entity} Actor
 *
 * @typedef {object} Shown The objects as they are drawn.
 * @property {ReadonlyMap<number, Entity>} entities
 * @property {number} tick the fractional tick at which other players' objects are shown
 * @property {number} version changes whenever more than positions and rotations may have changed
 */

/**
 * Lays the predicted objects over the playback of the confirmed ones. The Go type bridge.Overlay writes what it reads.
 * @implements {Shown}
 */
export class Overlay {
  /** @type {Map<number, Entity>} */
  entities = new Map();
  tick = 0;
  /** It counts down, so that it never equals a playback's version. */
  version = 0;

  /** @type {Map<number, Actor>} the objects that the wasm shows */
  #actors = new Map();
  /** @type {Map<number, number>} by an actor's id; 0 for a spawn that is not confirmed */
  #confirmedIds = new Map();
  /** @type {Set<number>} the confirmed objects that the prediction speaks for */
  #covered = new Set();
  /** @type {Set<number>} those, and the ones that have ended and are still in the playback */
  #hidden = new Set();
  /** @type {Shown | undefined} the playback, if neither it nor the cast has changed since they were merged */
  #merged;
  #mergedVersion = 0;

  /** @param {number} id of a shown object */
  confirmedId(id) {
    return this.#confirmedIds.get(id) ?? id;
  }

  /** @param {import("./tape.js").Tape} tape */
  read(tape) {
    const covered = tape.next();
    if (covered) this.#cast(covered, tape.next());
    while (tape.hasMore) {
      const [{ components }, name, fields] = [/** @type {Actor} */ (this.#actors.get(tape.next())), tape.next(), tape.next()];
      if (fields) components[name] = fields;
      else delete components[name];
    }
  }

  /**
   * @param {Shown} playback
   * @param {ReadonlyMap<number, unknown>} confirmed
   * @returns {Shown}
   */
  layOver(playback, confirmed) {
    this.tick = playback.tick;
    if (playback === this.#merged && playback.version === this.#mergedVersion) return this;
    [this.#merged, this.#mergedVersion] = [playback, playback.version];
    this.version--;
    // The playback is late. It must not bring back an object whose end the prediction has already shown.
    for (const id of this.#hidden) {
      if (!this.#covered.has(id) && (confirmed.has(id) || !playback.entities.has(id))) this.#hidden.delete(id);
    }
    this.entities.clear();
    for (const entity of playback.entities.values()) if (!this.#hidden.has(entity.id)) this.entities.set(entity.id, entity);
    for (const actor of this.#actors.values()) this.entities.set(actor.id, actor);
    return this;
  }

  /**
   * @param {number[]} covered
   * @param {[id: number, confirmedId: number | null, store: string, asset: string][]} actors
   */
  #cast(covered, actors) {
    const earlier = this.#actors;
    [this.#actors, this.#confirmedIds, this.#covered, this.#merged] = [new Map(), new Map(), new Set(covered), undefined];
    for (const id of covered) this.#hidden.add(id);
    for (const [id, confirmedId, store, asset] of actors) {
      const actor = earlier.get(id) ?? newEntity(id);
      this.#actors.set(id, Object.assign(actor, { store, asset: asset || null }));
      this.#confirmedIds.set(id, confirmedId ?? 0);
    }
  }
}
