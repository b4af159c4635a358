// What an eye sees among solid tiles, as a polygon.

/**
 * @typedef {import("../../../../../js/src/tickwire.js").TileMap} TileMap
 * @typedef {{x: number, y: number, radius: number}} Eye
 *
 * @typedef {object} Corner The end of a ray.
 * @property {number} angle
 * @property {number} x
 * @property {number} y
 * @property {number} distance
 * @property {number} face the line of the grid that stopped it, as one number; Infinity if none did
 * @property {number} column of the tile in which it ends
 * @property {number} row
 */

const [LEAST_RAYS, MOST_RAYS] = [64, 1024];

/**
 * Casts rays all round, so close that no tile fits between two, and more where neighbours end on different faces.
 * @param {TileMap} map
 * @param {Eye} eye
 * @param {number} precision how far, in tiles, a shadow's edge may be from its place
 * @returns {Corner[]} anticlockwise
 */
export function outlineOf(map, eye, precision) {
  const rays = Math.min(MOST_RAYS, Math.max(LEAST_RAYS, Math.ceil(8 * eye.radius)));
  const corners = [cast(map, eye, 0)];
  /** @type {(from: Corner, to: Corner) => void} */
  const fillIn = (from, to) => {
    if (from.face === to.face || (to.angle - from.angle) * Math.max(from.distance, to.distance) < precision) return void corners.push(to);
    const middle = cast(map, eye, (from.angle + to.angle) / 2);
    fillIn(from, middle);
    fillIn(middle, to);
  };
  for (let i = 1; i <= rays; i++) fillIn(corners[corners.length - 1], cast(map, eye, (2 * Math.PI * i) / rays));
  return corners;
}

/**
 * Follows a ray from tile to tile. The eye's own tile does not stop it.
 * @param {TileMap} map
 * @param {Eye} eye
 * @param {number} angle
 * @returns {Corner}
 */
function cast(map, { x, y, radius }, angle) {
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  const [stepX, stepY] = [dx < 0 ? -1 : 1, dy < 0 ? -1 : 1];
  let [column, row] = [Math.floor(x), Math.floor(y)];
  let [distance, face] = [0, Infinity];
  while (face === Infinity && distance < radius) {
    const [lineX, lineY] = [dx < 0 ? column : column + 1, dy < 0 ? row : row + 1];
    const [toX, toY] = [Math.abs((lineX - x) / dx), Math.abs((lineY - y) / dy)];
    distance = Math.min(toX, toY, radius);
    if (toX < toY) column += stepX;
    else row += stepY;
    if (distance < radius && map.isSolid(column, row)) face = toX < toY ? 2 * lineX : 2 * lineY + 1;
  }
  return { angle, x: x + dx * distance, y: y + dy * distance, distance, face, column, row };
}
