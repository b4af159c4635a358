// Plain blocks, for the solid tiles that have no picture to show.

/** @typedef {import("../../../../../js/src/tickwire.js").TileMap} TileMap */

/** In the form of a tile's average colour. */
export const WALL = [78, 92, 124, 255];
const [BODY, TOP, SIDE, BOTTOM] = [`rgb(${WALL.slice(0, 3)})`, "#8e9fc7", "#64749a", "#37415b"];

/**
 * Whether a tile is solid, and either no layer has anything there or a picture for it is missing.
 * @param {TileMap} map
 * @param {import("./tiles.js").Tiles} tiles
 * @param {number} x
 * @param {number} y
 */
export function isBareWall(map, tiles, x, y) {
  if (!map.isSolid(x, y)) return false;
  let isEmpty = true;
  for (const layer of map.layers) {
    const cell = layer.cellAt(x, y);
    if (cell === 0) continue;
    if (layer.visible && (tiles.of(cell)?.isMissing ?? true)) return true;
    isEmpty = false;
  }
  return isEmpty;
}

/**
 * Paints a block that joins its solid neighbours, and has a bevel towards the open ones.
 * @param {CanvasRenderingContext2D} context
 * @param {TileMap} map
 * @param {number} x of the tile
 * @param {number} y
 * @param {{left: number, top: number, width: number, height: number}} place in pixels
 */
export function paintWall(context, map, x, y, { left, top, width, height }) {
  const bevel = Math.ceil(width / 16);
  /** @type {(color: string, ...rectangle: [number, number, number, number]) => void} */
  const fill = (color, ...rectangle) => {
    context.fillStyle = color;
    context.fillRect(...rectangle);
  };
  fill(BODY, left, top, width, height);
  if (!map.isSolid(x - 1, y)) fill(SIDE, left, top, bevel, height);
  if (!map.isSolid(x + 1, y)) fill(SIDE, left + width - bevel, top, bevel, height);
  if (!map.isSolid(x, y + 1)) fill(TOP, left, top, width, bevel);
  if (!map.isSolid(x, y - 1)) fill(BOTTOM, left, top + height - 2 * bevel, width, 2 * bevel);
}
