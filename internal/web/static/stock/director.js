/**
 * @typedef {{x: number, y: number, z: number, size: number}} Camera size is half the height seen
 * @typedef {import("./scene.js").Scene} Scene
 * @typedef {import("./figure.js").Figure} Figure
 */

/** The camera closes about two thirds of the way to its goal in these times. */
const [FOLLOW_MS, ZOOM_MS] = [180, 120];
const SURVEY_MS = 200;
/** Around the world's edge, in pixels. */
const MARGIN = 56;
/** The player's own object is at most this many pixels across. */
const LARGEST = 44;
const MAX_ZOOM = 20;
/** Of a map that the camera moves over, it shows about this many tiles along the screen's shorter side. */
const TILES_IN_VIEW = 20;
/** The most pixels across a tile. */
const LARGEST_TILE = 64;

/**
 * Chooses where to look. It shows the whole world if the player's object is then big enough to
 * play with, and otherwise follows that object, as far as the world's edge. A map is the world.
 */
export class Director {
  #scene;
  #x = 0;
  #y = 0;
  #size = 10;
  #zoom = 1;
  #time = -Infinity;
  #surveyedAt = -Infinity;
  /** Around all that has been seen. It never shrinks, so the picture does not breathe. */
  #world = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
  }

  /** @returns {Camera} */
  get camera() {
    return { x: this.#x, y: 0, z: 0, [this.#scene.axis]: this.#y, size: this.#size };
  }

  /** @param {number} factor above 1 to come closer */
  zoomBy(factor) {
    this.#zoom = clamp(this.#zoom * factor, 1 / MAX_ZOOM, MAX_ZOOM);
  }

  /**
   * @param {number} time
   * @param {number} width of the screen
   * @param {number} height
   */
  advance(time, width, height) {
    if (time - this.#surveyedAt > SURVEY_MS) this.#survey(time);
    const [own, map] = [this.#scene.own, this.#scene.quilt?.map];
    const { left, right, bottom, top } = map ? { left: 0, right: map.width, bottom: 0, top: map.height } : this.#world;
    if (left > right || width === 0 || height === 0) return;
    const scale = this.#zoom * (map ? this.#chooseMapScale(map, width, height) : this.#chooseScale(width, height));
    const aim = map ? keepOnMap : keepInside;
    const margin = map ? 0 : MARGIN;
    const x = aim(own?.x.at(time), left, right, (width / 2 - margin) / scale);
    const y = aim(own?.y.at(time), bottom, top, (height / 2 - margin) / scale);
    if (!Number.isFinite(x + y + 1 / scale)) return;
    const [follow, zoom] = [FOLLOW_MS, ZOOM_MS].map((ms) => 1 - Math.exp((this.#time - time) / ms));
    this.#x += (x - this.#x) * follow;
    this.#y += (y - this.#y) * follow;
    this.#size += (height / 2 / scale - this.#size) * zoom;
    this.#time = time;
  }

  /**
   * A module's camera that follows an object stands where the last tick has put that. This returns
   * one that stands where the object is drawn, or the two would judder against each other.
   * @param {Camera} camera
   * @param {number} time
   * @returns {Camera}
   */
  steady(camera, time) {
    const { axis, figures, own } = this.#scene;
    if (camera.x === this.#x && camera[axis] === this.#y) return camera;
    const isUnder = (/** @type {Figure} */ figure) =>
      this.#scene.placesOf(figure).some((at) => at && Math.abs(at.x - camera.x) + Math.abs(at[axis] - camera[axis]) < 1e-3);
    const followed = own && isUnder(own) ? own : figures.find(isUnder);
    return followed ? { ...camera, x: followed.x.at(time), [axis]: followed.y.at(time) } : camera;
  }

  /**
   * @param {number} width
   * @param {number} height
   * @returns {number} pixels a unit
   */
  #chooseScale(width, height) {
    const { own, figures } = this.#scene;
    const sight = own?.entity.components.Sight?.radius;
    if (sight > 0) return scaleForSight(sight, width, height);
    const { left, right, bottom, top } = this.#world;
    const whole = Math.min(Math.max(width - 2 * MARGIN, 1) / (right - left), Math.max(height - 2 * MARGIN, 1) / (top - bottom));
    const unit = Math.abs((own ?? figures.at(-1))?.shape.size) || 1;
    const smallest = own ? clamp(Math.min(width, height) / 42, 13, 24) : 0;
    return clamp(whole, smallest / unit, LARGEST / unit);
  }

  /**
   * @param {import("../../../../js/src/tickwire.js").TileMap} map
   * @param {number} width
   * @param {number} height
   * @returns {number} pixels a tile
   */
  #chooseMapScale(map, width, height) {
    const { own } = this.#scene;
    const sight = own?.entity.components.Sight?.radius;
    const whole = Math.min(width / map.width, height / map.height, LARGEST_TILE);
    const close = sight > 0 ? scaleForSight(sight, width, height) : Math.min(width, height) / TILES_IN_VIEW;
    if (!own || whole > 0.75 * close) return whole;
    // Pixel art looks best when each of its pixels covers the same number of the screen's.
    const crisp = (Math.round((close * devicePixelRatio) / map.tileWidth) * map.tileWidth) / devicePixelRatio;
    const scale = crisp > 0.75 * close && crisp < 1.35 * close ? crisp : close;
    // It comes somewhat closer if the map then fills the screen, as a long level does on an upright phone.
    const filling = Math.max(width / map.width, height / map.height);
    return filling <= 2 * close ? Math.max(scale, filling) : scale;
  }

  /** @param {number} time */
  #survey(time) {
    const world = this.#world;
    this.#surveyedAt = time;
    for (const { x, y, shape, trail, box } of this.#scene.figures) {
      const radius = Math.abs(shape.size) / 2;
      const { left, right, bottom, top } = trail ? box : { left: x.target, right: x.target, bottom: y.target, top: y.target };
      if (!Number.isFinite(left + right + bottom + top + radius)) continue;
      world.left = Math.min(world.left, left - radius);
      world.right = Math.max(world.right, right + radius);
      world.bottom = Math.min(world.bottom, bottom - radius);
      world.top = Math.max(world.top, top + radius);
    }
  }
}

/**
 * @param {number} radius
 * @param {number} width
 * @param {number} height
 */
function scaleForSight(radius, width, height) {
  return Math.sqrt(width * height) / (2.2 * radius);
}

/**
 * Is like keepInside, but follows a place that leaves the map, as a jump or a fall may.
 * @type {typeof keepInside}
 */
function keepOnMap(place, least, most, reach) {
  const middle = keepInside(place, least, most, reach);
  if (place === undefined) return middle;
  const room = reach - clamp(2 * Math.max(least - place, place - most), 0, reach / 2); // how far from the middle it may be
  return clamp(middle, place - room, place + room);
}

/**
 * Returns the middle of a view that is near a place, and sees no more of the outside than it must.
 * @param {number | undefined} place
 * @param {number} least
 * @param {number} most
 * @param {number} reach from the view's middle to its edge
 */
function keepInside(place, least, most, reach) {
  return place === undefined || most - least <= 2 * reach ? (least + most) / 2 : clamp(place, least + reach, most - reach);
}

/**
 * @param {number} n
 * @param {number} least
 * @param {number} most
 */
function clamp(n, least, most) {
  return Math.max(least, Math.min(most, n));
}
