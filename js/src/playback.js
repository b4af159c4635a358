// What is shown of the confirmed objects. overlay.js lays the predicted ones over it.

import { newEntity } from "./entity.js";
import { Playhead } from "./playhead.js";

/**
 * @typedef {import("./entity.js").Entity} Entity
 * @typedef {import("./tickwire.js").Fields} Fields
 *
 * @typedef {object} Change
 * @property {Entity} entity the confirmed one
 * @property {string} name of a component
 * @property {Fields | undefined} fields undefined if the entity has lost the component
 */

/** A step this many times an object's size, its last step and what its Velocity explains is a teleport. */
const TELEPORT = 3;
/** While nobody draws, as in a hidden tab, older ticks than these are applied at once. */
const MAX_QUEUED = 128;

/** An object as it is shown, with its move from one tick to the next. */
class Track {
  /** @type {Fields | undefined} the Position that the move starts from */
  from;
  /** @type {Fields | undefined} */
  to;
  /** @type {Fields | undefined} the Shape that the move ends with */
  shape;
  /** The degrees by which the object turns in the move. */
  turn = 0;
  /** The tick at which the move ends. */
  end = -1;
  /** The length of the last move, in units a tick. */
  pace = 0;

  /** @param {Entity} entity */
  constructor(entity) {
    this.entity = entity;
  }

  /** @param {number} left how much of the move is still to come, from 1 to 0 */
  place(left) {
    const { from, to, shape, turn, entity: { components } } = this;
    if (from && to && from !== to) {
      components.Position = left === 0 ? to
        : { x: to.x + (from.x - to.x) * left, y: to.y + (from.y - to.y) * left, z: to.z + (from.z - to.z) * left };
    }
    if (shape && turn !== 0) components.Shape = left === 0 ? shape : { ...shape, rotation: shape.rotation - turn * left };
  }
}

/**
 * Plays a world's changes back a little late and at a steady pace. Between two ticks the entities are as the later
 * tick has them, except for their Position and their Shape's rotation, which are on their way.
 */
export class Playback {
  /** @type {Map<number, Entity>} */
  entities = new Map();
  /** Changes whenever more than positions and rotations may have changed. */
  version = 0;

  /** @type {Map<number, Track>} */
  #tracks = new Map();
  /** @type {Track[]} */
  #moving = [];
  /** @type {Change[]} */
  #changes = [];
  /** @type {{tick: number, changes: Change[]}[]} */
  #queue = [];
  /** The moves run from tick #start to tick #end. */
  #start;
  #end;
  #playhead;
  #tickRate;

  /**
   * @param {Iterable<Entity>} confirmed
   * @param {number} tick
   * @param {number} tickRate
   * @param {number} now in milliseconds
   */
  constructor(confirmed, tick, tickRate, now) {
    this.#start = this.#end = this.tick = tick;
    this.#tickRate = tickRate;
    this.#playhead = new Playhead(tickRate, tick, now);
    for (const entity of confirmed) for (const name in entity.components) this.note(entity, name);
    this.#apply(tick, this.#changes.splice(0));
  }

  /**
   * Notes that a component of a confirmed entity has changed.
   * @param {Entity} entity
   * @param {string} name
   */
  note(entity, name) {
    this.#changes.push({ entity, name, fields: entity.components[name] });
  }

  /**
   * Queues the noted changes as those of a tick.
   * @param {number} tick
   * @param {number} now
   */
  endTick(tick, now) {
    const newest = this.#queue.at(-1)?.tick ?? this.#end;
    this.#queue.push({ tick, changes: this.#changes });
    this.#changes = [];
    if (tick > newest) {
      this.#playhead.arrive(tick, now);
    } else { // The room has gone back.
      while (this.#queue.length > 0) this.#applyNext();
      this.#start = tick;
      this.#playhead = new Playhead(this.#tickRate, tick, now);
    }
    if (this.#queue.length > MAX_QUEUED) this.#applyNext();
  }

  /** @param {number} now */
  advance(now) {
    this.tick = Math.max(this.#playhead.advance(now), this.#start);
    while (this.tick > this.#end) this.#applyNext();
    const left = this.tick < this.#end ? (this.#end - this.tick) / (this.#end - this.#start) : 0;
    for (const track of this.#moving) track.place(left);
  }

  #applyNext() {
    const [{ tick, changes }] = this.#queue.splice(0, 1);
    this.#apply(tick, changes);
  }

  /**
   * @param {number} tick
   * @param {Change[]} changes
   */
  #apply(tick, changes) {
    for (const track of this.#moving) track.place(0);
    [this.#start, this.#end, this.#moving] = [this.#end, tick, []];
    this.version++;
    /** @type {Entity[]} */
    const diminished = [];
    for (const { entity, name, fields } of changes) {
      const track = this.#tracks.get(entity.id) ?? this.#add(entity.id);
      const shown = track.entity;
      if ((name === "Position" || name === "Shape") && fields && shown.components[name]) this.#startMove(track);
      shown.store = entity.store;
      shown.asset = entity.asset;
      if (fields) shown.components[name] = fields;
      else if (delete shown.components[name]) diminished.push(shown);
    }
    for (const { id, components } of diminished) {
      if (Object.keys(components).length === 0 && this.entities.delete(id)) this.#tracks.delete(id);
    }
    this.#moving = this.#moving.filter((track) => this.#aim(track));
  }

  /** @param {number} id */
  #add(id) {
    const track = new Track(newEntity(id));
    this.#tracks.set(id, track);
    this.entities.set(id, track.entity);
    return track;
  }

  /** @param {Track} track whose entity is about to change */
  #startMove(track) {
    if (track.end === this.#end) return;
    if (track.end !== this.#start) track.pace = 0;
    track.end = this.#end;
    track.from = track.entity.components.Position;
    track.shape = track.entity.components.Shape;
    this.#moving.push(track);
  }

  /**
   * Gives a move its end, and reports whether the object glides there.
   * @param {Track} track whose entity has changed
   */
  #aim(track) {
    const { Position: to, Shape: shape, Velocity: velocity } = track.entity.components;
    const { from, pace: lastPace } = track;
    if (!from || !to || shape?.smooth >= 0) return false;
    const turn = shape && track.shape ? shape.rotation - track.shape.rotation : 0;
    track.to = to;
    track.shape = shape;
    track.turn = turn - 360 * Math.round(turn / 360);
    track.pace = length(to.x - from.x, to.y - from.y, to.z - from.z) / (this.#end - this.#start);
    return !isTeleport(track.pace, lastPace, shape?.size ?? 1, velocity, this.#tickRate);
  }
}

/**
 * This is the rule of space.IsTeleport in Go.
 * @param {number} step in units a tick
 * @param {number} lastStep
 * @param {number} size
 * @param {Fields | undefined} velocity
 * @param {number} tickRate
 */
export function isTeleport(step, lastStep, size, velocity, tickRate) {
  const travel = velocity ? length(velocity.x, velocity.y, velocity.z) / tickRate : 0;
  return !(step <= TELEPORT * Math.max(size, lastStep, travel));
}

/**
 * This is several times as fast as Math.hypot.
 * @param {number} x
 * @param {number} y
 * @param {number} z
 */
function length(x, y, z) {
  return Math.sqrt(x * x + y * y + z * z);
}
