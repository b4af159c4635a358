// The map, read from the components in which the replica holds it. components/tilemap.go describes those.

/**
 * @typedef {import("./tickwire.js").Fields} Fields
 * @typedef {import("./tickwire.js").TileMap} Public
 * @typedef {import("./tickwire.js").Layer} PublicLayer
 * @typedef {{solid: readonly number[], tiles: readonly number[], starts: number[]}} Chunk starts has where each layer begins in tiles
 */

export const CHUNK_SIDE = 32;
export const NUMBER_MASK = (1 << 28) - 1;
/** The pixels of a tile, in a map without a tileset. */
const PLAIN_PIXELS = 16;

/** The chunks that the player sees. */
class Chunks {
  /** @type {(Chunk | undefined)[]} */
  #all = [];
  #width;
  #height;
  #across;

  /**
   * @param {number} width of the map
   * @param {number} height
   */
  constructor(width, height) {
    this.#width = width;
    this.#height = height;
    this.#across = Math.ceil(width / CHUNK_SIDE);
  }

  /**
   * @param {number} x of a tile
   * @param {number} y
   */
  at(x, y) {
    return x >= 0 && x < this.#width && y >= 0 && y < this.#height ? this.#all[(y >> 5) * this.#across + (x >> 5)] : undefined;
  }

  /**
   * @param {Fields} fields of a TileChunk
   * @param {boolean} isSeen
   */
  put({ x, y, solid, layers, tiles }, isSeen) {
    /** @type {number[]} */
    const starts = [];
    layers.forEach((/** @type {number} */ number, /** @type {number} */ index) => (starts[number] = index * CHUNK_SIDE * CHUNK_SIDE));
    if (x >= 0 && x < this.#across && y >= 0) this.#all[y * this.#across + x] = isSeen ? { solid, tiles, starts } : undefined;
  }
}

/** @implements {PublicLayer} */
class Layer {
  #chunks;

  /**
   * @param {Fields} fields of a TileLayer
   * @param {Chunks} chunks
   */
  constructor({ number, name, hidden, opacity, tint, offsetX, offsetY }, chunks) {
    this.#chunks = chunks;
    this.number = number;
    this.name = name;
    this.visible = !hidden;
    this.opacity = opacity;
    this.tint = tint;
    this.offsetX = offsetX;
    this.offsetY = offsetY;
  }

  /** @type {PublicLayer["cellAt"]} */
  cellAt(x, y) {
    const chunk = this.#chunks.at(x, y);
    const start = chunk?.starts[this.number];
    return chunk && start !== undefined ? chunk.tiles[start + (y & 31) * CHUNK_SIDE + (x & 31)] | 0 : 0;
  }
}

/** @implements {Public} */
export class TileMap {
  /**
   * @param {Fields} fields of the TileMap
   * @param {Fields[]} layers of each TileLayer
   * @param {Fields[]} tilesets of each TileSet
   */
  constructor({ width, height, tileWidth, tileHeight, renderOrder, background }, layers, tilesets) {
    this.width = width;
    this.height = height;
    this.tileWidth = tileWidth || PLAIN_PIXELS;
    this.tileHeight = tileHeight || PLAIN_PIXELS;
    this.renderOrder = renderOrder || "right-down";
    this.background = background;
    this.chunks = new Chunks(width, height);
    this.layers = layers.map((layer) => new Layer(layer, this.chunks)).sort((a, b) => a.number - b.number);
    this.tilesets = tilesets.map(readTileset).sort((a, b) => a.first - b.first);
  }

  /** @type {Public["isSolid"]} */
  isSolid(x, y) {
    const chunk = this.chunks.at(x, y);
    return chunk !== undefined && ((chunk.solid[y & 31] >> (x & 31)) & 1) === 1;
  }

  /** @type {Public["getTile"]} */
  getTile(x, y, layer) {
    const found = layer === undefined
      ? (this.layers.findLast((each) => each.visible && each.cellAt(x, y) !== 0) ?? this.layers[0])
      : this.layers.find(({ name, number }) => name === layer || number === layer);
    if (!found && layer !== undefined) throw new RangeError(`the map has no layer ${JSON.stringify(layer)}`);
    return (found?.cellAt(x, y) ?? 0) & NUMBER_MASK;
  }
}

/**
 * @param {Fields} fields of a TileSet
 * @returns {import("./tickwire.js").Tileset}
 */
function readTileset(fields) {
  const { first, count, image, transparent, tileWidth, tileHeight, columns, margin, spacing, offsetX, offsetY, fitGrid, keepAspect } = fields;
  const [cutouts, animations] = [new Map(), new Map()];
  for (let i = 0; i < fields.images.length; i++) {
    const [id, x, y, width, height] = fields.cutouts.slice(5 * i, 5 * i + 5);
    cutouts.set(id, { image: fields.images[i], x, y, width, height });
  }
  for (let i = 0; i < fields.frames.length; i += 3) {
    const [animated, id, milliseconds] = fields.frames.slice(i, i + 3);
    if (!animations.has(animated)) animations.set(animated, []);
    animations.get(animated).push({ id, milliseconds });
  }
  return {
    first, count, image, transparent, tileWidth, tileHeight, columns, margin, spacing, offsetX, offsetY, fitGrid, keepAspect, cutouts, animations,
  };
}
