// What objects stand on: the map or a grid, and the light that shows why others vanish.

import { paintShade } from "./map/shade.js";

/** @typedef {import("./map/canvas.js").View} View */

const GRID = "rgb(160 185 255 / 5%)";
/** The least pixels between the grid's lines. */
const GRID_GAP = 36;
/** Under a map without pictures. It is light enough for shadows to show on it. */
const PLAIN_FLOOR = "rgb(130 160 230 / 15%)";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view in CSS pixels
 * @param {import("./scene.js").Scene} scene
 * @param {number} time
 */
export function paintGround(context, view, scene, time) {
  const [{ own, quilt }, { originX, originY, scale }] = [scene, view];
  if (!(scale > 0 && Number.isFinite(originX + originY + scale))) return; // A module's camera may be anywhere.
  const eyes = quilt && scene.eyes(time);
  context.save();
  if (quilt?.isPlain) {
    context.fillStyle = PLAIN_FLOOR;
    context.fillRect(originX, originY, quilt.map.width * scale, -quilt.map.height * scale);
  }
  context.fillStyle = GRID;
  if (!quilt || quilt.isPlain) fillGrid(context, view);
  if (quilt) paintMap(context, view, quilt, eyes, time);
  const sight = own?.entity.components.Sight?.radius;
  if (own && sight > 0 && !eyes) {
    context.beginPath();
    context.arc(originX + own.x.at(time) * scale, originY - own.y.at(time) * scale, sight * scale, 0, 2 * Math.PI);
    context.fill();
  }
  context.restore();
}

/**
 * Without a grid, walking over an empty floor would look like standing still.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 */
function fillGrid(context, { originX, originY, scale, width, height }) {
  const gap = scale * 2 ** Math.ceil(Math.log2(GRID_GAP / scale));
  for (let x = originX % gap; x < width; x += gap) context.fillRect(x - 0.5, 0, 1, height);
  for (let y = originY % gap; y < height; y += gap) context.fillRect(0, y - 0.5, width, 1);
}

/**
 * The map is painted in the canvas's own pixels, so that its tiles stay crisp.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view in CSS pixels
 * @param {import("./map/quilt.js").Quilt} quilt
 * @param {import("./map/outline.js").Eye[] | undefined} eyes
 * @param {number} time
 */
function paintMap(context, view, quilt, eyes, time) {
  const { width, height } = context.canvas;
  const ratio = height / view.height;
  const exact = { originX: view.originX * ratio, originY: view.originY * ratio, scale: view.scale * ratio, width, height };
  context.save();
  context.resetTransform();
  quilt.paint(context, exact, time);
  if (eyes) paintShade(context, exact, quilt.map, eyes);
  context.restore();
}
