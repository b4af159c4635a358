import { NUMBER_MASK } from "../../../../../js/src/map.js";
import { isMissing, pictureOf } from "../sprites.js";
import { newContext } from "./canvas.js";

/**
 * @typedef {import("../../../../../js/src/tickwire.js").TileMap} TileMap
 * @typedef {import("../../../../../js/src/tickwire.js").Tileset} Tileset
 * @typedef {{id: number, milliseconds: number}} Frame
 * @typedef {{image: string, x: number, y: number, width: number, height: number}} Source a rectangle of a picture
 *
 * @typedef {object} Art A tile's pixels, tinted.
 * @property {HTMLCanvasElement} canvas
 * @property {number[]} average red, green and blue times alpha, and alpha, all from 0 to 255
 * @property {Map<number, Stamp>} stamps by flips and shrink
 *
 * @typedef {{canvas: HTMLCanvasElement, x: number, y: number}} Stamp placed from its cell's lower left corner, with y down
 * @typedef {{shrink: number, width: number, height: number}} CellSize in pixels, when the art is `shrink` times smaller
 */

const [FLIP_HORIZONTAL, FLIP_VERTICAL, FLIP_DIAGONAL] = [1 << 31, 1 << 30, 1 << 29];

/** The tiles of a map's tilesets, by what a cell holds. */
export class Tiles {
  /** @type {Map<number, Tile | null>} */
  #byNumber = new Map();
  #map;

  /** @param {TileMap} map */
  constructor(map) {
    this.#map = map;
  }

  /**
   * @param {number} cell
   * @returns {Tile | null} null if no tileset has the tile
   */
  of(cell) {
    const number = cell & NUMBER_MASK;
    let tile = this.#byNumber.get(number);
    if (tile === undefined) this.#byNumber.set(number, (tile = this.#find(number)));
    return tile;
  }

  /** @param {number} number */
  #find(number) {
    const set = this.#map.tilesets.findLast(({ first }) => first <= number);
    if (!set) return null;
    const id = number - set.first;
    const source = set.image && id < set.count ? cutFromGrid(set, id) : set.cutouts.get(id);
    return source ? new Tile(this.#map, set, source, set.animations.get(id) ?? []) : null;
  }
}

/**
 * @param {Tileset} set
 * @param {number} id
 * @returns {Source}
 */
function cutFromGrid({ image, tileWidth: width, tileHeight: height, columns, margin, spacing }, id) {
  return { image, x: margin + (id % columns) * (width + spacing), y: margin + Math.floor(id / columns) * (height + spacing), width, height };
}

/** One tile of a tileset. Each has a canvas of its own, so that scaling never blends in its neighbours in the picture. */
export class Tile {
  /** @type {Map<string, Art>} by tint */
  #arts = new Map();
  #map;
  #set;
  #source;
  #frames;

  /**
   * @param {TileMap} map
   * @param {Tileset} set
   * @param {Source} source
   * @param {readonly Frame[]} frames
   */
  constructor(map, set, source, frames) {
    this.#map = map;
    this.#set = set;
    this.#source = source;
    this.#frames = frames;
    /** How long its animation takes, or 0. */
    this.period = frames.reduce((sum, frame) => sum + frame.milliseconds, 0);
  }

  get isMissing() {
    return isMissing(this.#source.image);
  }

  /**
   * Returns the number of the tile that its animation shows at a time, and when that ends.
   * @param {number} time
   */
  frameAt(time) {
    let [index, until] = [-1, time - (time % this.period)];
    do until += this.#frames[++index].milliseconds;
    while (until <= time && index + 1 < this.#frames.length);
    return { number: this.#set.first + this.#frames[index].id, until };
  }

  /**
   * @param {string} tint "#rrggbbaa", or empty
   * @returns {Art | undefined} nothing while the picture loads, and if it is missing
   */
  art(tint) {
    const known = this.#arts.get(tint);
    const picture = known ? undefined : pictureOf(this.#source.image);
    if (!picture) return known;
    const { x, y, width, height } = this.#source;
    const context = newContext(width || picture.width, height || picture.height, { willReadFrequently: true });
    context.drawImage(picture, -x, -y);
    const pixels = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
    const average = recolor(pixels.data, channelsOf(this.#set.transparent), channelsOf(tint || "#ffffffff"));
    context.putImageData(pixels, 0, 0);
    const art = { canvas: context.canvas, average, stamps: new Map() };
    this.#arts.set(tint, art);
    return art;
  }

  /**
   * Returns one of the tile's arts, flipped as a cell says and scaled for a size of cells.
   * @param {Art} art
   * @param {number} cell
   * @param {CellSize} size
   */
  stamp(art, cell, size) {
    const key = 8 * size.shrink + (cell >>> 29);
    let stamp = art.stamps.get(key);
    if (!stamp) art.stamps.set(key, (stamp = this.#newStamp(art.canvas, cell, size)));
    return stamp;
  }

  /**
   * @param {HTMLCanvasElement} art
   * @param {number} cell
   * @param {CellSize} size
   * @returns {Stamp}
   */
  #newStamp(art, cell, size) {
    const [{ tileWidth, tileHeight }, set] = [this.#map, this.#set];
    let [fitX, fitY] = set.fitGrid ? [tileWidth / art.width, tileHeight / art.height] : [1, 1];
    if (set.keepAspect) fitX = fitY = Math.min(fitX, fitY);
    const fitted = [art.width * fitX, art.height * fitY];
    const [inX, inY] = set.fitGrid ? [(tileWidth - fitted[0]) / 2, (fitted[1] - tileHeight) / 2] : [0, 0]; // centred in its cell
    if (cell & FLIP_DIAGONAL) fitted.reverse();
    const [scaleX, scaleY] = [size.width / tileWidth, size.height / tileHeight];
    const [width, height] = [fitted[0] * scaleX, fitted[1] * scaleY].map((n) => Math.max(1, Math.round(n)));

    const context = newContext(width, height);
    context.imageSmoothingEnabled = width * height < art.width * art.height;
    context.imageSmoothingQuality = "high";
    context.translate(width / 2, height / 2);
    context.scale(cell & FLIP_HORIZONTAL ? -width : width, cell & FLIP_VERTICAL ? -height : height);
    if (cell & FLIP_DIAGONAL) context.transform(0, 1, 1, 0, 0, 0);
    context.drawImage(art, -0.5, -0.5, 1, 1);
    const [x, y] = [(set.offsetX * fitX + inX) * scaleX, (set.offsetY * fitY + inY) * scaleY];
    return { canvas: context.canvas, x: Math.round(x), y: Math.round(y) - height };
  }
}

/** @param {string} color "#rrggbb", "#rrggbbaa" or empty */
function channelsOf(color) {
  return (color.match(/\w\w/g) ?? []).map((digits) => parseInt(digits, 16));
}

/**
 * Clears the pixels of one colour, and multiplies all by another. It returns their average, as Art has it.
 * @param {Uint8ClampedArray} pixels
 * @param {number[]} transparent
 * @param {number[]} tint
 */
function recolor(pixels, transparent, tint) {
  const sums = [0, 0, 0, 0];
  for (let i = 0; i < pixels.length; i += 4) {
    if (pixels[i] === transparent[0] && pixels[i + 1] === transparent[1] && pixels[i + 2] === transparent[2]) pixels[i + 3] = 0;
    for (let channel = 0; channel < 4; channel++) pixels[i + channel] *= tint[channel] / 255;
    for (let channel = 0; channel < 3; channel++) sums[channel] += (pixels[i + channel] * pixels[i + 3]) / 255;
    sums[3] += pixels[i + 3];
  }
  return sums.map((sum) => (4 * sum) / pixels.length);
}
