import { Glide, SNAP } from "./glide.js";
import { Trail } from "./trail.js";

/**
 * @typedef {import("../tickwire.js").Entity} Entity
 * @typedef {import("../tickwire.js").Fields} Fields
 *
 * @typedef {object} Beat The arrival of one or more ticks.
 * @property {number} tick
 * @property {number} ticks since the last beat
 * @property {number} tickMs
 * @property {number} now
 * @property {number} due when its glides count from
 * @property {import("./glide.js").Span} span of a glide from tick to tick
 */

/** A step this many times an object's size, and its pace so far, is a teleport. */
const TELEPORT = 3;

/** How an object without a Shape is drawn. */
const DOT = { kind: "circle", size: 1, color: "", rotation: 0, layer: 0, label: "", image: "", points: [], smooth: -1 };

/** An object as it is drawn. x and y are in the game's plane. */
export class Figure {
  x = new Glide();
  y = new Glide();
  rotation = new Glide();
  /** @type {Trail | undefined} */
  trail;
  /** @type {Fields} */
  shape = DOT;
  /** The height of a box. Its width is the shape's size. */
  height = 1;
  color = "";
  label = "";
  /** Around a path's points. */
  box = { left: 0, right: 0, bottom: 0, top: 0 };

  #colliderName;
  /** @type {(Fields | undefined)[]} the Shape and the Collider from which `shape` was made */
  #dressedFrom = [];
  #pace = 0; // units a tick
  #movedAt = -Infinity;

  /**
   * @param {Entity} entity
   * @param {string} colliderName what the built-in Collider is called in this game
   */
  constructor(entity, colliderName) {
    this.entity = entity;
    this.#colliderName = colliderName;
  }

  /** @param {Entity} entity */
  static canDraw({ components }) {
    return Boolean(components.Position) || components.Shape?.kind === "path";
  }

  /** A path without points has nothing to show, not even its label. */
  get isEmpty() {
    return this.trail?.points.length === 0;
  }

  /**
   * Catches up with the entity.
   * @param {"y" | "z"} axis the field of Position that points up
   * @param {Beat} [beat] without one, it snaps
   */
  update(axis, beat) {
    const { Shape = DOT, Position, Velocity, [this.#colliderName]: collider } = this.entity.components;
    if (Shape !== this.#dressedFrom[0] || collider !== this.#dressedFrom[1]) this.#dress(Shape, collider);
    const [x, y] = Position ? [Position.x, Position[axis]] : lastPoint(Shape.points);
    let span = beat ? spanOf(Shape.smooth, beat) : SNAP;
    if (beat && Shape.smooth < 0 && this.#isTeleport(x, y, Velocity, beat)) span = SNAP;
    if (this.trail && !this.trail.to(Shape.points, span)) span = SNAP;
    this.x.to(x, span);
    this.y.to(y, span);
    if (span === SNAP) this.rotation.to(Shape.rotation, span);
    else this.rotation.to(this.rotation.target + shortestTurn(Shape.rotation - this.rotation.target), span);
  }

  /**
   * @param {Fields} shape
   * @param {Fields | undefined} collider
   */
  #dress(shape, collider) {
    if (shape.color !== this.shape.color || !this.color) this.color = colorOf(shape, this.entity);
    this.#dressedFrom = [shape, collider];
    const outline = takesOutline(shape, collider) ? collider : undefined;
    this.shape = outline ? { ...shape, kind: outline.shape, size: outline.width } : shape;
    this.height = outline?.shape === "box" ? outline.height : this.shape.size;
    this.label = shape === DOT ? nameOf(this.entity) : shape.label;
    this.trail = shape.kind === "path" ? (this.trail ?? new Trail()) : undefined;
    if (this.trail) this.box = boxAround(shape.points);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {Fields | undefined} velocity
   * @param {Beat} beat
   */
  #isTeleport(x, y, velocity, { tick, ticks, tickMs }) {
    const pace = Math.hypot(x - this.x.target, y - this.y.target) / ticks;
    const lastPace = tick - ticks === this.#movedAt ? this.#pace : 0;
    this.#pace = pace;
    this.#movedAt = tick;
    if (pace <= TELEPORT * Math.max(this.shape.size, lastPace)) return false;
    return !velocity || pace > (TELEPORT * Math.hypot(velocity.x, velocity.y, velocity.z) * tickMs) / 1000;
  }
}

/**
 * Whether an object is drawn as its Collider: it has no Shape, or it is a box that a Shape's one size cannot describe.
 * @param {Fields} shape
 * @param {Fields | undefined} collider
 */
function takesOutline(shape, collider) {
  return shape === DOT || (shape.kind === "box" && collider?.shape === "box" && collider.width !== collider.height);
}

/**
 * @param {number} smooth
 * @param {Beat} beat
 */
function spanOf(smooth, beat) {
  if (smooth < 0) return beat.span;
  return smooth > 0 && smooth < Infinity ? { start: beat.now, end: beat.due + 1000 * smooth } : SNAP;
}

/** @param {number} degrees */
function shortestTurn(degrees) {
  return degrees - 360 * Math.round(degrees / 360);
}

/** @param {readonly number[]} points */
function lastPoint(points) {
  const end = points.length & ~1;
  return end > 0 ? points.slice(end - 2, end) : [0, 0];
}

/**
 * A canvas keeps its last colour when it is given a wrong one, so that is caught here.
 * @param {Fields} shape
 * @param {Entity} entity
 */
function colorOf(shape, { id, components }) {
  if (shape !== DOT) return CSS.supports("color", shape.color) ? shape.color : "white";
  const side = components.Team?.id ?? components.Owner?.player ?? (components.Player ? id : undefined);
  return side === undefined ? "#929db1" : `hsl(${(side * 137.5) % 360} 75% 62%)`;
}

/** @param {Entity} entity */
function nameOf({ asset, components }) {
  return components.Player?.name || components.Agent?.name || asset || "";
}

/** @param {readonly number[]} points */
function boxAround(points) {
  const box = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };
  for (let i = 0; i + 1 < points.length; i += 2) {
    box.left = Math.min(box.left, points[i]);
    box.right = Math.max(box.right, points[i]);
    box.bottom = Math.min(box.bottom, points[i + 1]);
    box.top = Math.max(box.top, points[i + 1]);
  }
  return box;
}
