import { edgesOf, newContext } from "./canvas.js";
import { outlineOf } from "./outline.js";

/**
 * @typedef {import("../../../../../js/src/tickwire.js").TileMap} TileMap
 * @typedef {import("./outline.js").Eye} Eye
 */

/** The map still shows through, so that the player can find the way. */
const DARK = "rgb(5 7 14 / 68%)";
/** The shade is soft, so it is worked out at this many pixels along the view's longer side, and stretched. */
const PIXELS = 320;
/** In tiles: the width of a shadow's soft edge, and how far light enters a wall. */
const [SOFTNESS, WALL_DEPTH] = [0.3, 0.85];
/** Light fades between these shares of an eye's radius. The server drops an object at the second. */
const [FADE_START, FADE_END] = [0.85, 1.1];
/** The light is painted this many pixels beyond the view, or the blur would darken the view's edges. */
const RIM = 16;
/** A ray costs by its length, so even an endless sight ends about this many tiles outside the map. */
const BEYOND_MAP = 100;

const light = newContext(1, 1);
const shade = newContext(1, 1);

/**
 * Darkens what no eye sees.
 * @param {CanvasRenderingContext2D} context without a transform
 * @param {import("./canvas.js").View} view
 * @param {TileMap} map
 * @param {Eye[]} eyes
 */
export function paintShade(context, view, map, eyes) {
  const coarseness = Math.ceil(Math.max(view.width, view.height) / PIXELS);
  const [width, height] = [view.width, view.height].map((side) => Math.ceil(side / coarseness) + 2 * RIM);
  const scale = view.scale / coarseness;
  for (const { canvas } of [light, shade]) Object.assign(canvas, { width, height }); // which also resets their contexts

  light.setTransform(scale, 0, 0, -scale, view.originX / coarseness + RIM, view.originY / coarseness + RIM);
  const { left, right, bottom, top } = edgesOf(view);
  for (const { x, y, radius } of eyes) {
    const nearest = Math.hypot(Math.max(left - x, 0, x - right), Math.max(bottom - y, 0, y - top));
    const farthest = Math.hypot(Math.max(x - left, right - x), Math.max(y - bottom, top - y)) + RIM / scale;
    const reach = Math.min(radius, farthest / FADE_START, map.width + map.height + BEYOND_MAP);
    if (nearest < reach * FADE_END) paintLight(map, { x, y, radius: reach }, 0.25 / scale);
  }

  // Not every browser has a canvas filter, but each blurs shadows. So the light is drawn out of view, and its shadow in view.
  shade.fillStyle = DARK;
  shade.fillRect(0, 0, width, height);
  shade.globalCompositeOperation = "destination-out";
  shade.shadowColor = "black";
  shade.shadowBlur = Math.min(Math.max(SOFTNESS * scale, 2), RIM / 2);
  shade.shadowOffsetX = width;
  shade.drawImage(light.canvas, -width, 0);

  context.imageSmoothingEnabled = true;
  context.imageSmoothingQuality = "low";
  context.drawImage(shade.canvas, -RIM * coarseness, -RIM * coarseness, width * coarseness, height * coarseness);
}

/**
 * @param {TileMap} map
 * @param {Eye} eye
 * @param {number} precision in tiles
 */
function paintLight(map, { x, y, radius }, precision) {
  const corners = outlineOf(map, { x, y, radius: radius * FADE_END }, precision);
  const outline = new Path2D();
  for (const corner of corners) outline.lineTo(corner.x, corner.y);
  const glow = light.createRadialGradient(x, y, radius * FADE_START, x, y, radius * FADE_END);
  glow.addColorStop(0, "black");
  glow.addColorStop(1, "transparent");

  light.save();
  light.fillStyle = light.strokeStyle = glow;
  light.fill(outline);
  light.clip(wallsAround(map, corners));
  light.lineWidth = 2 * WALL_DEPTH;
  light.lineJoin = light.lineCap = "round";
  light.stroke(outline);
  light.restore();
}

/**
 * Returns the solid tiles that rays have met, and the solid ones beside those, such as the corners of a room.
 * @param {TileMap} map
 * @param {import("./outline.js").Corner[]} corners
 */
function wallsAround(map, corners) {
  const walls = new Path2D();
  /** @type {Set<number>} */
  const added = new Set();
  for (const { column, row } of corners.filter(({ face }) => face !== Infinity)) {
    for (let y = row - 1; y <= row + 1; y++) {
      for (let x = column - 1; x <= column + 1; x++) {
        if (!map.isSolid(x, y) || added.has(y * map.width + x)) continue;
        added.add(y * map.width + x);
        walls.rect(x, y, 1, 1);
      }
    }
  }
  return walls;
}
