/**
 * @typedef {import("../../../../../js/src/tickwire.js").Client} Client
 * @typedef {import("../../../../../js/src/tickwire.js").Entity} Entity
 * @typedef {import("./outline.js").Eye} Eye
 */

/** From the middle of a tile to just outside each of its sides. */
const SIDES = [[-0.501, 0], [0.501, 0], [0, -0.501], [0, 0.501]];

/**
 * Lists the places from which the player and its team see, by the server's rules.
 * @param {Client} client
 * @param {import("../figure.js").Figure[]} figures
 * @param {number} time
 * @returns {Eye[]}
 */
export function eyesOf(client, figures, time) {
  return figures
    .filter(({ entity }) => entity.components.Sight?.radius > 0 && seesForPlayer(client, entity))
    .map(({ entity, x, y }) => ({ x: x.at(time), y: y.at(time), radius: entity.components.Sight.radius }))
    .flatMap((eye) => (client.map?.isSolid(eye.x, eye.y) ? leaveWall(client.map, eye) : eye));
}

/**
 * An object sees for its owner's team, or else for its owner. Without an owner, it sees for its own team.
 * @param {Client} client
 * @param {Entity} entity
 */
function seesForPlayer({ entities, player }, entity) {
  const owner = entity.components.Player ? entity : entities.get(entity.components.Owner?.player);
  const team = entities.get(player)?.components.Team?.id;
  return owner?.id === player || (team !== undefined && (owner ?? entity).components.Team?.id === team);
}

/**
 * An eye inside a solid tile looks out of each of that tile's open sides.
 * @param {import("../../../../../js/src/tickwire.js").TileMap} map
 * @param {Eye} eye
 */
function leaveWall(map, { x, y, radius }) {
  return SIDES.map(([dx, dy]) => ({ x: Math.floor(x) + 0.5 + dx, y: Math.floor(y) + 0.5 + dy, radius })).filter((eye) => !map.isSolid(eye.x, eye.y));
}
