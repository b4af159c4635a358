import { newContext } from "./canvas.js";
import { WALL, isBareWall, paintWall } from "./walls.js";

/**
 * @typedef {import("../../../../../js/src/tickwire.js").TileMap} TileMap
 * @typedef {import("../../../../../js/src/tickwire.js").Layer} Layer
 * @typedef {import("./tiles.js").Tiles} Tiles
 *
 * @typedef {object} Level How finely patches are painted.
 * @property {number} span the tiles along a patch's side
 * @property {import("./tiles.js").CellSize} [cell] without one, patches are only sketched
 * @property {number} step the tiles along the side of a sketch's pixel
 *
 * @typedef {object} Subject What all patches of a map are painted from.
 * @property {TileMap} map
 * @property {Tiles} tiles
 * @property {number} reach how many cells a tile may jut out of its own
 */

/** A patch that lacks a picture looks again after this long. */
const RETRY_MS = 30;
/** Stamping a tile takes about as long as looking at this many cells. */
const STAMP_COST = 16;
/** Cells that are smaller than this many pixels are too many to animate. */
const LEAST_ANIMATED = 8;

/** A square of the map, with all of its layers in one picture. */
export class Patch {
  /** The time from which the picture is out of date. */
  staleAt = 0;
  /** The time of the last frame that showed it. */
  shownAt = 0;

  #context = newContext(1, 1);
  #subject;
  #level;

  /**
   * @param {Subject} subject
   * @param {Level} level
   * @param {number} x of its lower left tile
   * @param {number} y
   */
  constructor(subject, level, x, y) {
    this.#subject = subject;
    this.#level = level;
    this.x = x;
    this.y = y;
    this.span = level.span;
  }

  get canvas() {
    return this.#context.canvas;
  }

  /**
   * Brings the picture up to date.
   * @param {number} time
   * @returns {number} the work that this took, in cells looked at
   */
  paint(time) {
    const { cell } = this.#level;
    this.staleAt = Infinity;
    if (!cell) return this.sketch(time);
    this.#clear(this.span * cell.width, this.span * cell.height);
    let work = 0;
    for (const layer of this.#subject.map.layers) work += layer.visible ? this.#paintLayer(layer, cell, time) : 0;
    return work + this.#paintWalls(cell);
  }

  /**
   * Paints a rough picture quickly, in which each tile has its average colour.
   * @param {number} time
   * @returns {number} the work, as for paint
   */
  sketch(time) {
    const [{ map, tiles }, { span, step }] = [this.#subject, this.#level];
    const side = span / step;
    const colors = new Float32Array(4 * side * side); // premultiplied, from the top row down
    /** @type {(opacity: number, colorAt: (x: number, y: number) => number[] | undefined) => void} */
    const cover = (opacity, colorAt) => {
      for (let row = 0, at = 0; row < side; row++) {
        for (let column = 0; column < side; column++, at += 4) {
          const color = colorAt(this.x + column * step, this.y + (side - 1 - row) * step);
          if (color) for (let i = 0; i < 4; i++) colors[at + i] = opacity * color[i] + colors[at + i] * (1 - (opacity * color[3]) / 255);
        }
      }
    };
    for (const layer of map.layers.filter(({ visible }) => visible)) {
      const [dx, dy] = [Math.round(layer.offsetX), Math.round(layer.offsetY)];
      cover(layer.opacity, (x, y) => {
        const cell = layer.cellAt(x - dx, y - dy);
        return cell === 0 ? undefined : this.#artOf(tiles.of(cell), layer, time)?.average;
      });
    }
    cover(1, (x, y) => (isBareWall(map, tiles, x, y) ? WALL : undefined));

    const image = new ImageData(side, side);
    for (let i = 0; i < colors.length; i++) image.data[i] = (i & 3) === 3 ? colors[i] : (255 * colors[i]) / colors[i | 3];
    this.#clear(side, side);
    this.#context.putImageData(image, 0, 0);
    return side * side * (map.layers.length + 1);
  }

  /**
   * @param {Layer} layer
   * @param {import("./tiles.js").CellSize} size
   * @param {number} time
   */
  #paintLayer(layer, size, time) {
    const { map, tiles, reach } = this.#subject;
    const columns = range(this.x - layer.offsetX, this.span, reach, map.width);
    const rows = range(this.y - layer.offsetY, this.span, reach, map.height);
    if (map.renderOrder.startsWith("left")) columns.reverse();
    if (map.renderOrder.endsWith("down")) rows.reverse();
    const left = Math.round(layer.offsetX * size.width) - this.x * size.width;
    const bottom = Math.round(-layer.offsetY * size.height) + (this.y + this.span) * size.height;
    let work = rows.length * columns.length;
    this.#context.globalAlpha = layer.opacity;
    for (const y of rows) {
      for (const x of columns) {
        const cell = layer.cellAt(x, y);
        const tile = cell === 0 ? null : this.#frameOf(tiles.of(cell), size, time);
        const art = this.#artOf(tile, layer, time);
        if (!tile || !art) continue;
        const stamp = tile.stamp(art, cell, size);
        this.#context.drawImage(stamp.canvas, left + x * size.width + stamp.x, bottom - y * size.height + stamp.y);
        work += STAMP_COST;
      }
    }
    this.#context.globalAlpha = 1;
    return work;
  }

  /** @param {import("./tiles.js").CellSize} size */
  #paintWalls({ width, height }) {
    const { map, tiles } = this.#subject;
    let work = this.span * this.span;
    for (let y = this.y; y < this.y + this.span; y++) {
      for (let x = this.x; x < this.x + this.span; x++) {
        if (!isBareWall(map, tiles, x, y)) continue;
        paintWall(this.#context, map, x, y, { left: (x - this.x) * width, top: (this.y + this.span - 1 - y) * height, width, height });
        work += STAMP_COST;
      }
    }
    return work;
  }

  /**
   * Returns the tile to show for one that may be animated, and notes when that changes.
   * @param {import("./tiles.js").Tile | null} tile
   * @param {import("./tiles.js").CellSize} size
   * @param {number} time
   */
  #frameOf(tile, size, time) {
    if (!tile?.period) return tile;
    const plays = size.shrink === 1 || size.width >= LEAST_ANIMATED;
    const { number, until } = tile.frameAt(plays ? time : 0);
    if (plays) this.staleAt = Math.min(this.staleAt, until);
    return this.#subject.tiles.of(number);
  }

  /**
   * Returns a tile's art, or else notes that its picture is on the way.
   * @param {import("./tiles.js").Tile | null} tile
   * @param {Layer} layer
   * @param {number} time
   */
  #artOf(tile, layer, time) {
    const art = tile?.art(layer.tint);
    if (tile && !art && !tile.isMissing) this.staleAt = Math.min(this.staleAt, time + RETRY_MS);
    return art;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #clear(width, height) {
    if (this.canvas.width === width && this.canvas.height === height) this.#context.clearRect(0, 0, width, height);
    else Object.assign(this.canvas, { width, height });
  }
}

/**
 * Lists the columns or rows of the map whose tiles may reach into a stretch of it.
 * @param {number} start
 * @param {number} span
 * @param {number} reach
 * @param {number} size of the map
 */
function range(start, span, reach, size) {
  const [first, end] = [Math.max(0, Math.floor(start) - reach), Math.min(size, Math.ceil(start) + span + reach)];
  return Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);
}
