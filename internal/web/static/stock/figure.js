import { isTeleport } from "../../../../js/src/playback.js";
import { Glide, SNAP } from "./glide.js";
import { Trail } from "./trail.js";

/**
 * @typedef {import("../../../../js/src/tickwire.js").Entity} Entity
 * @typedef {import("../../../../js/src/tickwire.js").Fields} Fields
 *
 * @typedef {object} Beat The time of one frame, in milliseconds.
 * @property {number} start when the frame before was drawn
 * @property {number} tickMs
 */

/** A glide lasts this much longer, so that it does not stop before the frame in which the next one begins. */
const OVERLAP_MS = 10;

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
  /** @type {Fields | undefined} the Position that was last seen */
  #position;
  /** How far the end of a path moved when it last did. */
  #step = 0;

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
   * Catches up with the shown entity, which already moves from tick to tick. The figure itself glides only where that
   * is not enough: along a path, and for the time that a Shape's `smooth` asks for.
   * @param {"y" | "z"} axis the field of Position that points up
   * @param {Beat} [beat] without one, it snaps
   */
  update(axis, beat) {
    const { Shape = DOT, Position, [this.#colliderName]: collider } = this.entity.components;
    if (Shape !== this.#dressedFrom[0] || collider !== this.#dressedFrom[1]) this.#dress(Shape, collider);
    else if (Position === this.#position) return;
    this.#position = Position;
    const [x, y] = Position ? [Position.x, Position[axis]] : lastPoint(Shape.points);
    let span = beat && (this.trail || Shape.smooth > 0) ? spanOf(Shape.smooth, beat) : SNAP;
    if (this.trail && !this.trail.to(Shape.points, !beat || this.#leaps(Shape, beat) ? SNAP : span)) span = SNAP;
    if (Position && Shape.smooth < 0) span = SNAP;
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
   * Whether the end of a path that glides from tick to tick has been teleported.
   * @param {Fields} shape
   * @param {Beat} beat
   */
  #leaps({ points, size, smooth }, { tickMs }) {
    const [[x, y], [oldX, oldY], lastStep] = [lastPoint(points), lastPoint(this.trail?.points ?? []), this.#step];
    const step = Math.hypot(x - oldX, y - oldY);
    if (step > 0) this.#step = this.trail?.points.length ? step : 0;
    return smooth < 0 && isTeleport(step, lastStep, size, this.entity.components.Velocity, 1000 / tickMs);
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
function spanOf(smooth, { start, tickMs }) {
  if (smooth < 0) return { start, end: start + tickMs + OVERLAP_MS };
  return smooth > 0 && smooth < Infinity ? { start, end: start + 1000 * smooth + OVERLAP_MS } : SNAP;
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
